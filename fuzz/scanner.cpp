// A libFuzzer target for the scanner; `make fuzz` runs it under the sanitizers.
// An input is a separator, a point, a count of slots, two bytes for each slot, and then the data.

#include <cassert>
#include <memory>

#include "../svmloss_cli/scanner/hinge.h"
#include "../svmloss_cli/scanner/scan.h"
#include "../svmloss_cli/scanner/write.h"

// Each number must be the one that the C library reads from the same text.
static void check_number(std::string text, double value) {
    text.erase(std::remove(text.begin(), text.end(), '"'), text.end());
    std::replace(text.begin(), text.end(), ',', '.');
    assert(std::strtod(text.c_str(), nullptr) == value);
    std::string written;
    append_float(written, value);
    char wanted[40];
    std::snprintf(wanted, sizeof wanted, "%.10g", value + 0.0);
    assert(written == wanted);
}

// The one pass must agree with the formula as it is written, up to float noise.
template <class Score>
static void check_hinge(const std::vector<double>& numbers, size_t width, size_t rows,
                        Hinge hinge) {
    std::vector<Score> scores;
    for (size_t i = 0; i < rows * width; i++)
        scores.push_back(Score(std::clamp(numbers[i], -3e38, sizeof(Score) == 4 ? 3e38 : 2e300)));
    std::vector<int64_t> labels(rows), predicted(rows);
    for (size_t row = 0; row < rows; row++) labels[row] = int64_t(row % width);
    std::vector<double> losses(rows);
    if (!hinge_losses<Score>({scores.data(), scores.size()}, {labels.data(), rows}, hinge,
                             losses.data(), predicted.data()))
        return;
    for (size_t row = 0; row < rows; row++) {
        const Score* own = &scores[row * width];
        const double right = own[labels[row]], noise = 1e-14 * (std::fabs(right) + hinge.delta);
        double least = 0, most = 0;
        for (size_t j = 0; j < width; j++) {
            if (j == size_t(labels[row])) continue;
            const double violation = own[j] - right + hinge.delta;
            least += std::pow(std::max(0.0, violation - noise), 1 + hinge.is_squared);
            most += std::pow(std::max(0.0, violation + noise), 1 + hinge.is_squared);
        }
        assert(least * (1 - 1e-14) - 1e-300 <= losses[row]);
        assert(losses[row] <= most * (1 + 1e-14) + 1e-300);
        assert(predicted[row] == std::max_element(own, own + width) - own);
    }
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
    const size_t count = size > 3 ? input[2] % 6 + 1 : 0, header = 3 + 2 * count;
    if (!count || size < header) return 0;
    std::vector<Slot> slots;
    std::string literals;
    for (size_t i = 0; i < count; i++) {
        slots.push_back({input[3 + 2 * i] % 7, int32_t(i), int32_t(i), 1});
        literals += i + 1 < count ? char(input[4 + 2 * i]) : '\n';
    }
    // No terminator and no spare room, so that a step past any end is seen.
    const size_t length = size - header + 1, room = 1 + input[2] / 6;
    const auto bytes = std::make_unique<char[]>(length);
    *std::copy(input + header, input + size, bytes.get()) = '\n';
    std::vector<double> numbers(room * count);
    std::vector<Span> spans(room * count);

    const std::string_view data(bytes.get(), length);
    const Template line{{slots.data(), count}, literals, char(input[0]), input[1] % 2 ? '.' : ','};
    const Output output{room, {numbers.data(), numbers.size()}, {spans.data(), spans.size()}};
    const size_t rows = fits(data, line, output) ? scan_lines(data, line, output).value_or(0) : 0;

    assert(count_line_ends(data) == size_t(std::count(data.begin(), data.end(), '\n')));
    const Hinge hinge{input[1] / 4 / 10.0, input[1] % 4 > 1};
    if (rows) check_hinge<float>(numbers, count, rows, hinge);
    if (rows) check_hinge<double>(numbers, count, rows, hinge);

    for (size_t i = 0; i < count; i++) {
        const Texts texts{data, {&spans[i * room], rows}};
        assert(texts.are_inside());
        std::vector<int64_t> codes(rows);
        const auto found = number_distinct(texts, codes.data());
        for (size_t row = 0; row < rows; row++) {
            assert(found[size_t(codes[row])] == texts[row]);
            if (slots[i].kind == CELL_NUMBER || slots[i].kind == JSON_NUMBER)
                check_number(std::string(texts[row]), numbers[row * count + i]);
        }
        assert(joined({texts, data, numbers.data(), codes.data()}, rows).size() >= rows * length);
    }
    return 0;
}
