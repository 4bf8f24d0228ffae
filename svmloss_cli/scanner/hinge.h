// The usual loss and the predicted class, in one pass over the scores. core/loss.py is the
// definition. This takes the same steps in the same order, so that it gives the same bits.

#pragma once

#include <algorithm>
#include <cmath>

#include "powers.h"
#include "spans.h"

struct Hinge {
    double delta;
    bool is_squared;
};

// `denoise` of core/arrays.py, where `_add_delta` of core/loss.py calls for it.
inline double without_noise(double violation, double magnitude, double delta) {
    const double noise = 0x1p-50 * magnitude;
    if (violation == delta || !(noise < 1e-2 * (delta != 0 ? std::fabs(delta) : 1)))
        return violation;
    constexpr double SMALL[] = {1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1};
    const auto is_reached = [magnitude](double decade) { return decade <= magnitude; };
    const double power = POWERS[22 - std::count_if(SMALL, SMALL + 8, is_reached) -
                                std::count_if(POWERS, POWERS + 14, is_reached)];
    const double decimal = std::rint(violation * power) / power;
    return std::fabs(decimal - violation) <= noise ? decimal : violation;
}

// False, to decline, if a label is out of range, or a score or a loss is not finite.
template <bool is_squared>
bool hinge_rows(const double* row, size_t width, Array<const int64_t> labels, double delta,
                double* losses, int64_t* predicted) {
    constexpr double HALF_IF_RIVAL[] = {0.5, 0};
    for (const int64_t label : labels) {
        if (uint64_t(label) >= width) return false;
        const double own = row[label], magnitude = std::fabs(own) + std::fabs(delta);
        double highest = row[0];
        size_t first_highest = 0;
        double sum = 0;
        for (size_t j = 0; j < width; j++) {
            first_highest = row[j] > highest ? j : first_highest;
            highest = std::max(highest, row[j]);
            double violation = (row[j] - own) + delta;
            if (std::fabs(violation) < 1e-3 * magnitude)
                violation = without_noise(violation, magnitude, delta);
            // max(0, v) without a branch, which could not be predicted. -inf makes it NaN.
            const double term =
                (violation + std::fabs(violation)) * HALF_IF_RIVAL[j == size_t(label)];
            sum += is_squared ? term * term : term;
        }
        if (!std::isfinite(sum)) return false;
        *losses++ = sum, *predicted++ = int64_t(first_highest), row += width;
    }
    return true;
}

inline bool hinge_losses(Array<const double> scores, Array<const int64_t> labels, Hinge hinge,
                         double* losses, int64_t* predicted) {
    const auto rows = hinge.is_squared ? hinge_rows<true> : hinge_rows<false>;
    return rows(scores.items, scores.size / labels.size, labels, hinge.delta, losses, predicted);
}
