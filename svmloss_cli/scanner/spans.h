// Texts as places in a block of bytes.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

template <class Item>
struct Array {
    Item* items;
    size_t size;
    Item* begin() const { return items; }
    Item* end() const { return items + size; }
};

struct Span {
    int32_t start, end;
};

struct Texts {
    std::string_view data;
    Array<const Span> spans;

    bool are_inside() const {
        return std::all_of(spans.begin(), spans.end(), [this](Span span) {
            return 0 <= span.start && span.start <= span.end && size_t(span.end) <= data.size();
        });
    }
    std::string_view operator[](size_t row) const {
        const Span span = spans.items[row];
        return {data.data() + span.start, size_t(span.end - span.start)};
    }
};

inline size_t count_line_ends(std::string_view data) {
    constexpr size_t RUN = 240;  // a fixed length whose count fits a byte, so that it is vectorised
    size_t count = 0;
    for (; data.size() >= RUN; data.remove_prefix(RUN)) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++) in_run = uint8_t(in_run + (data[i] == '\n'));
        count += in_run;
    }
    return count + size_t(std::count(data.begin(), data.end(), '\n'));
}

// Numbers the distinct texts in order of first appearance, and returns them.
inline std::vector<std::string_view> number_distinct(const Texts& texts, int64_t* codes) {
    std::unordered_map<std::string_view, size_t> known;
    std::vector<std::string_view> found;
    size_t recent[1024] = {};  // by a cheap hash: a few short labels never need the map
    for (size_t row = 0; row < texts.spans.size; row++) {
        const std::string_view text = texts[row];
        size_t hash = 0;
        for (const char byte : text) hash = 31 * hash + uint8_t(byte);
        size_t& code = recent[hash % 1024];
        if (code >= found.size() || found[code] != text) {
            code = known.try_emplace(text, found.size()).first->second;
            if (code == found.size()) found.push_back(text);
        }
        codes[row] = int64_t(code);
    }
    return found;
}
