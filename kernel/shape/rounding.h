/* Bounds from doubles to floats. */
#ifndef TUFF_SHAPE_ROUNDING_H
#define TUFF_SHAPE_ROUNDING_H

#include <float.h>
#include <math.h>

/** The lowest float that is not below the value. */
static inline float float_at_least(double value) {
    if (fabs(value) > FLT_MAX) {
        return value > 0 ? INFINITY : value == -HUGE_VAL ? -INFINITY : -FLT_MAX;
    }
    float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static inline float float_at_most(double value) {
    return 0 - float_at_least(-value);
}

#endif
