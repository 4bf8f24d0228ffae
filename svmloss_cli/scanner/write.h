// Rows of text, from pieces that stand side by side.

#pragma once

#include <charconv>
#include <cmath>
#include <cstdio>
#include <string>
#include <variant>

#include "spans.h"

// The same text in every row, or a column of texts, floats or integers.
using Piece = std::variant<std::string_view, Texts, const double*, const int64_t*>;

// With the digits of Python's f"{value + 0.0:.10g}".
inline void append_float(std::string& text, double value) {
    char digits[32];
    if (value == 0) return text.push_back('0');
    if (std::isnan(value)) value = NAN;  // Python writes no sign
#if defined(__cpp_lib_to_chars) && !defined(OLD_LIBRARY)
    text.append(digits,
                std::to_chars(digits, digits + 32, value, std::chars_format::general, 10).ptr);
#else
    text.append(digits, size_t(std::snprintf(digits, 32, "%.10g", value)));
#endif
}

inline std::string joined(const std::vector<Piece>& pieces, size_t rows) {
    std::string text;
    text.reserve(rows * pieces.size() * 8);
    for (size_t row = 0; row < rows; row++) {
        for (const Piece& piece : pieces) {
            if (const auto same = std::get_if<std::string_view>(&piece)) {
                text += *same;
            } else if (const auto texts = std::get_if<Texts>(&piece)) {
                text += (*texts)[row];
            } else if (const auto floats = std::get_if<const double*>(&piece)) {
                append_float(text, (*floats)[row]);
            } else if (const auto integers = std::get_if<const int64_t*>(&piece)) {
                char digits[24];
                text.append(
                    digits,
                    size_t(std::to_chars(digits, digits + 24, (*integers)[row]).ptr - digits));
            }
        }
    }
    return text;
}
