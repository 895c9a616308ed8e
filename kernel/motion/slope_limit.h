/* Which slopes a mover can walk on. */
#ifndef TUFF_MOTION_SLOPE_LIMIT_H
#define TUFF_MOTION_SLOPE_LIMIT_H

#include "simd/wide.h"

/** Lets a slope of exactly the limit through, whatever the rounding. */
#define SLOPE_SLACK 1e-6

/** By its series, because libm's cosine differs between platforms. */
static inline wide cosine_of_degrees(wide degrees) {
    static const double factors[] = {1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                     1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    const wide angle = degrees * (3.14159265358979323846 / 180.0);
    wide sum = wide_number(1.0);
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        sum = 1.0 - sum * (angle * angle * factors[i]);
    }
    return sum;
}

ALWAYS_INLINE wide_mask is_walkable(wide normal_y, wide ground_cosine) {
    return wide_greater(normal_y, SLOPE_SLACK) &
           wide_at_least(normal_y, ground_cosine - SLOPE_SLACK);
}

#endif
