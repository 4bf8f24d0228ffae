// Reads lines by a template. Each function takes the place where something starts and returns the
// place after it, or null to decline. A block ends with a line feed, which stops every loop that
// does not watch for the end itself.

#pragma once

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "powers.h"
#include "spans.h"

enum Kind : int32_t { NOTHING, CELL_NUMBER, CELL, FILLED_CELL, JSON_NUMBER, JSON_VALUE };

// A value, and the literal bytes after it. `number` and `span` are output columns, or -1.
struct Slot {
    int32_t kind, number, span, literal_size;
};

struct Template {
    Array<const Slot> slots;
    std::string_view literals;
    char separator, point;
};

// Room for some rows. The numbers lie row by row, and the spans column by column.
struct Output {
    size_t rows;
    Array<double> numbers;
    Array<Span> spans;
};

using Place = const char*;
constexpr ptrdiff_t LONGEST_NUMBER = 60;
constexpr double SIGNS[] = {1, -1};  // a table, since a branch on the sign cannot be predicted

inline bool is_digit(char byte) { return uint8_t(byte - '0') < 10; }

inline Place after_spaces(Place p) {
    while (*p == ' ') p++;
    return p;
}

// Appends the digits to `value`, which wraps round if there are more than 19.
inline Place digits(Place p, uint64_t& value) {
    for (; is_digit(*p); p++) value = 10 * value + uint8_t(*p - '0');
    return p;
}

// The same for up to eight digits at once. Eight bytes must be there to read.
inline Place eight_digits(Place p, uint64_t& value) {
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    constexpr uint64_t EACH = 0x0101010101010101;
    uint64_t bytes;
    std::memcpy(&bytes, p, 8);
    bytes ^= '0' * EACH;
    const uint64_t others = ((bytes + 0x76 * EACH) | bytes) & 0x80 * EACH;
    const int count = others ? __builtin_ctzll(others) / 8 : 8;
    if (!count) return p;
    bytes <<= 64 - 8 * count;
    bytes = (bytes * 2561 >> 8) & 0x00FF00FF00FF00FF;
    bytes = (bytes * 6553601 >> 16) & 0x0000FFFF0000FFFF;
    value = value * uint64_t(int64_t(POWERS[count])) + (bytes * 42949672960001 >> 32);
    p += count;
#endif
    return p;
}

// Unsigned digits that the exact shortcut cannot take. False if a float cannot hold them.
inline bool rounded(Place start, Place stop, char point, double& value) {
    char copy[LONGEST_NUMBER + 1];
    const auto size = size_t(stop - start);
#if defined(__cpp_lib_to_chars) && !defined(OLD_LIBRARY)
    if (point != '.') std::replace_copy(start, stop, copy, point, '.'), start = copy;
    return std::from_chars(start, start + size, value).ec == std::errc();
#else
    char* end;
    *std::replace_copy(start, stop, copy, point, '.') = 0;
    value = std::strtod(copy, &end);  // it stops early in a locale with another point
    return end == copy + size && std::isfinite(value);
#endif
}

// mantissa / 10^places, correctly rounded, where the mantissa has too many bits for a double. The
// plain quotient is off by at most one in its last place, and the remainder shows which way.
// 0 where that does not settle it.
inline double long_quotient(uint64_t mantissa, ptrdiff_t places) {
    constexpr uint64_t LEADING_BIT = uint64_t(1) << 52;
    double quotient = double(mantissa) / POWERS[places];
    uint64_t bits;
    std::memcpy(&bits, &quotient, 8);
    const uint64_t shift = 1075 - (bits >> 52), fraction = bits % LEADING_BIT;
    if (shift > 63 || places > 18 || fraction < 2) return 0;
    // Both products wrap round, but their difference is small.
    const auto unit = int64_t(POWERS[places]);
    const auto twice = 2 * int64_t((mantissa << shift) - (LEADING_BIT + fraction) * uint64_t(unit));
    if (std::abs(twice) == unit || std::abs(twice) >= 3 * unit) return 0;
    bits += uint64_t((twice > unit) - (twice < -unit));
    std::memcpy(&quotient, &bits, 8);
    return quotient;
}

// A masked score, as Python, R and JSON write it.
inline Place minus_infinity(Place p, Place end, bool is_json, double& value) {
    const std::string_view rest(p, size_t(end - p));
    value = -HUGE_VAL;
    if (rest.substr(0, 9) == "-Infinity") return p + 9;
    return !is_json && (rest.substr(0, 4) == "-inf" || rest.substr(0, 4) == "-Inf") ? p + 4
                                                                                    : nullptr;
}

template <bool is_json>
inline Place number(Place p, Place end, char point, double& value) {
    const bool is_negative = *p == '-';
    if ((p[is_negative] | 0x20) == 'i') return minus_infinity(p, end, is_json, value);
    const Place start = p += is_negative | (!is_json & (*p == '+'));
    uint64_t mantissa = 0, power = 0;
    p = digits(p, mantissa);
    const ptrdiff_t whole = p - start;
    ptrdiff_t places = 0, exponent = 0;
    if (*p == point) {
        const Place first = p + 1;
        p = first;
        if (end - p > 16) p = eight_digits(eight_digits(p, mantissa), mantissa);
        p = digits(p, mantissa);
        places = p - first;
        if (is_json && !places) return nullptr;
    }
    if (is_json ? !whole || (whole > 1 && *start == '0') : !(whole + places)) return nullptr;
    if ((*p | 0x20) == 'e') {
        const Place sign = p + 1, first = sign + (*sign == '-' || *sign == '+');
        p = digits(first, power);
        if (p == first || p - first > 4) return nullptr;
        exponent = *sign == '-' ? -ptrdiff_t(power) : ptrdiff_t(power);
    }
    exponent -= places;
    const bool is_small = whole + places <= 19 && -22 <= exponent && exponent <= 22;
    // The count of digits decides, since it is easier to predict than the size of the mantissa.
    const bool is_long = is_small && exponent <= 0 && whole + places > 15;
    double size = 0;
    if (!is_long && is_small && mantissa <= uint64_t(1) << 53) {
        // Both operands are exact, so the result is rounded once, and correctly.
        const auto exact = double(int64_t(mantissa));
        size = exponent <= 0 ? exact / POWERS[-exponent] : exact * POWERS[exponent];
    } else if (!is_long || (size = long_quotient(mantissa, -exponent)) == 0) {
        if (p - start > LONGEST_NUMBER || !rounded(start, p, point, value)) return nullptr;
        size = value;
    }
    // JSON's -0 is an integer, which has no sign.
    value = size * SIGNS[is_negative & !(is_json && p - start == 1 && !mantissa)];
    return p;
}

// Most scores look like -1.2345678, which needs few of the steps above. Null for others.
inline Place plain_number(Place p, Place end, double& value) {
    const bool is_negative = *p == '-';
    p += is_negative;
    if (end - p < 28 || !is_digit(p[0]) || p[1] != '.' || !is_digit(p[2])) return nullptr;
    auto mantissa = uint64_t(p[0] - '0');
    Place stop = eight_digits(p + 2, mantissa);
    double size;
    if (!is_digit(*stop)) {
        size = double(int64_t(mantissa)) / POWERS[stop - p - 2];
    } else {  // fixed offsets, so that the processor need not wait for the counts
        stop = eight_digits(p + 10, mantissa);
        if (stop == p + 18) stop = digits(p + 18, mantissa);
        if (stop - p > 20 || (size = long_quotient(mantissa, stop - p - 2)) == 0) return nullptr;
    }
    if ((*stop | 0x20) == 'e') return nullptr;
    value = size * SIGNS[is_negative];
    return stop;
}

inline Place cell_number(Place p, Place end, const Template& line, double& value) {
    char point = line.point == line.separator ? '.' : line.point;
    bool is_quoted = false;
    if (*p <= '"') {  // one test for a space and a quote, since both are rare
        p = after_spaces(p);
        if ((is_quoted = *p == '"')) p++, point = line.point;
    }
    p = number<false>(p, end, point, value);
    return p && is_quoted && *p++ != '"' ? nullptr : p;
}

inline Place cell(Place p, Place end, char separator) {
    if (*p != '"') {
        while (*p != separator && *p != '\n' && *p) p++;
        return p;
    }
    for (p++; p < end && *p; p++)
        if (*p == '"' && *++p != '"') return p;
    return nullptr;
}

inline Place json_string(Place p) {
    for (p++; *p != '"'; p++) {
        if (uint8_t(*p) < 0x20) return nullptr;
        if (*p != '\\') continue;
        const bool is_code = *++p == 'u';
        if (!is_code && !std::memchr("\"\\/bfnrt", *p, 8)) return nullptr;
        for (int i = 0; is_code && i < 4; i++)
            if (!std::memchr("0123456789abcdefABCDEF", *++p, 22)) return nullptr;
    }
    return p + 1;
}

// Any value but an object, whose keys would have to be checked for repeats.
inline Place json_value(Place p, Place end, int depth) {
    if (*p == '"') return json_string(p);
    if (*p == '[' && depth < 8) {
        if (*(p = after_spaces(p + 1)) == ']') return p + 1;
        while ((p = json_value(after_spaces(p), end, depth + 1)) && *(p = after_spaces(p)) == ',')
            p++;
        return p && *p == ']' ? p + 1 : nullptr;
    }
    double unused;
    if (*p == '-' || is_digit(*p)) return number<true>(p, end, '.', unused);
    for (const std::string_view word : {"true", "false", "null", "NaN"})
        if (std::string_view(p, size_t(end - p)).substr(0, word.size()) == word)
            return p + word.size();
    return nullptr;
}

inline Place slot_value(Place p, Place end, int32_t kind, const Template& line, double& value) {
    if (kind == CELL_NUMBER) return cell_number(p, end, line, value);
    if (kind == JSON_NUMBER) return number<true>(p, end, '.', value);
    if (kind == JSON_VALUE) return json_value(p, end, 0);
    if (kind == NOTHING) return p;
    const Place start = after_spaces(p), stop = cell(start, end, line.separator);
    return kind == FILLED_CELL && stop == start ? nullptr : stop;
}

// Whether scanning stays inside the data and the output. Only a line's last byte may be a line
// feed.
inline bool fits(std::string_view data, const Template& line, const Output& output) {
    size_t literal_size = 0;
    for (const Slot& slot : line.slots) {
        if (slot.literal_size < 1 ||
            (slot.number >= 0 && size_t(slot.number) >= output.numbers.size / output.rows) ||
            (slot.span >= 0 && size_t(slot.span) >= output.spans.size / output.rows))
            return false;
        literal_size += size_t(slot.literal_size);
    }
    return !data.empty() && data.back() == '\n' && data.size() <= INT32_MAX && literal_size &&
           literal_size == line.literals.size() && line.literals.find('\n') == literal_size - 1 &&
           (line.point == '.' || line.point == ',');
}

inline Place after_literal(Place p, std::string_view literal) {
    if (*p != literal[0]) return nullptr;
    for (size_t i = 1; i < literal.size(); i++)
        if (p[i] != literal[i]) return nullptr;
    return p + literal.size();
}

// A slot with its literal. `run` is how many slots from it on are alike: numbers for neighbouring
// columns, each with that literal. Most of a line is one such run, which needs few tests.
struct Step {
    Slot slot;
    std::string_view literal;
    size_t run;
};

inline std::vector<Step> steps_of(const Template& line) {
    std::vector<Step> steps(line.slots.size);
    std::string_view literals = line.literals;
    for (size_t at = steps.size(); at--;) {
        const Slot slot = line.slots.items[at];
        const auto literal = literals.substr(literals.size() - size_t(slot.literal_size));
        literals.remove_suffix(literal.size());
        const bool has_point =
            slot.kind == JSON_NUMBER || (slot.kind == CELL_NUMBER && line.point == '.');
        steps[at] = {slot, literal, has_point && slot.number >= 0 && slot.span < 0};
        if (!steps[at].run || at + 1 == steps.size()) continue;
        const Step& next = steps[at + 1];
        if (next.literal == literal && next.slot.number == slot.number + 1)
            steps[at].run += next.run;
    }
    return steps;
}

// Reads a run for as long as its numbers are plain, and returns how many were.
inline size_t plain_run(Place& p, Place end, const Step step, double* numbers) {
    for (size_t count = 0; count < step.run; count++) {
        Place stop = plain_number(p, end, numbers[size_t(step.slot.number) + count]);
        if (!stop || !(stop = after_literal(stop, step.literal))) return count;
        p = stop;
    }
    return step.run;
}

// How many rows were read. Empty lines are passed over, and so are spaces after a value.
inline std::optional<size_t> scan_lines(std::string_view data, const Template line,
                                        const Output output) {
    const Place first = data.data(), end = first + data.size();
    const size_t width = output.numbers.size / output.rows;
    const std::vector<Step> steps = steps_of(line);
    size_t row = 0;
    for (Place p = first; p < end;) {
        if (*p == '\n') {
            p++;
            continue;
        }
        if (row == output.rows) return {};
        double* const numbers = output.numbers.items + row * width;
        for (auto step = steps.begin(); step != steps.end();) {
            const size_t run = step->run, plain = plain_run(p, end, *step, numbers);
            step += ptrdiff_t(plain);
            if (run && plain == run) continue;
            const auto [slot, literal, _] = *step++;
            const Place start = p;
            double value = 0;
            if (!(p = slot_value(p, end, slot.kind, line, value))) return {};
            if (slot.number >= 0) numbers[slot.number] = value;
            if (slot.span >= 0)
                output.spans.items[size_t(slot.span) * output.rows + row] = {int32_t(start - first),
                                                                             int32_t(p - first)};
            if (!(p = after_literal(*p == literal[0] ? p : after_spaces(p), literal))) return {};
        }
        row++;
    }
    return row;
}
