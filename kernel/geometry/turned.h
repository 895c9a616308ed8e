/* Turned boxes against upright ones, in floats, by separating axes. */
#ifndef TUFF_GEOMETRY_TURNED_H
#define TUFF_GEOMETRY_TURNED_H

#include <float.h>

#include "geometry/sphere.h"

/** The world's three axes, the turned box's three, and each of the first crossed with each of the
 *  second. */
#define TURNED_SLABS 15

typedef struct lane_turned {
    lane_f32 axis[3][3]; /**< Its own three, each in the world's coordinates. */
    lane_f32 core[3];    /**< The half extents of its core. */
} lane_turned;

/** The quaternion need not have unit length. In this form a quarter turn has exact zeros. */
ALWAYS_INLINE lane_turned turned_box_of(const lane_f32 rotation[4], const lane_f32 half[3]) {
    const lane_f32 *q = rotation, ww = q[3] * q[3];
    const lane_f32 scale = 1.0f / (lane_dot(q, q) + ww), twice = scale + scale;
    lane_turned box;
    FOR_AXES (a) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        box.axis[a][a] = ((ww + q[a] * q[a]) - (q[b] * q[b] + q[c] * q[c])) * scale;
        box.axis[a][b] = (q[a] * q[b] + q[c] * q[3]) * twice;
        box.axis[a][c] = (q[a] * q[c] - q[b] * q[3]) * twice;
        box.core[a] = lane_max(half[a] - TUFF_TOUCH, 0.0f);
    }
    return box;
}

/** Two planes with a box between them. A turned box's core overlaps that box when, for every slab,
 *  `low - core` is not above zero and `high + core` not below. All is measured from the turned
 *  box's centre, in lengths of `normal`, which is at most one long and may be zero. */
typedef struct lane_slab {
    lane_f32 normal[3];
    lane_f32 low, high;
    lane_f32 core,
        margin; /**< How far the core reaches along the normal, and the rest beyond it. */
} lane_slab;

/** A dot product with the normal of slab `number`, which leaves out the parts known to be zero. */
ALWAYS_INLINE lane_f32 along_slab(int number, const lane_f32 normal[3], const lane_f32 vector[3]) {
    const int b = (number + 1) % 3, c = (number + 2) % 3;
    return number < 3   ? vector[number]
           : number < 6 ? lane_dot(normal, vector)
                        : normal[b] * vector[b] + normal[c] * vector[c];
}

/** `gaps` are those of the turned box's centre. `number` should be a constant. */
ALWAYS_INLINE lane_slab turned_slab(const lane_turned *box, const lane_gaps *gaps, int number) {
    const int world = number % 3, own = number < 6 ? world : number / 3 - 2;
    const int b = (world + 1) % 3, c = (world + 2) % 3;
    const int parts = number < 6 ? 3 : 2, others = number < 3 ? 3 : 2;
    const lane_f32 zero = lane_float(0.0f);
    lane_slab slab = {{zero, zero, zero}, gaps->low[world], gaps->high[world], zero, zero};
    if (number < 3) {
        slab.normal[world] = lane_float(1.0f);
    } else {
        const lane_f32 *axis = box->axis[own];
        slab.normal[world] = number < 6 ? axis[world] : zero;
        slab.normal[b] = number < 6 ? axis[b] : -axis[c];
        slab.normal[c] = number < 6 ? axis[c] : axis[b];
        /* By corners and not by the middle, so that the far side of a large box costs no digits. */
        UNROLLED
        for (int i = 0; i < parts; i++) {
            const int a = (b + i) % 3;
            const lane_f32 one = slab.normal[a] * gaps->low[a],
                           other = slab.normal[a] * gaps->high[a];
            slab.low = i ? slab.low + lane_min(one, other) : lane_min(one, other);
            slab.high = i ? slab.high + lane_max(one, other) : lane_max(one, other);
        }
    }
    if (number >= 3 && number < 6) {
        slab.core = box->core[own];
        slab.margin = lane_float(TUFF_TOUCH);
        return slab;
    }
    UNROLLED
    for (int i = 0; i < others; i++) {
        const int k = (own + 1 + i) % 3;
        const lane_f32 share = lane_abs(along_slab(number, slab.normal, box->axis[k]));
        slab.core = i ? slab.core + share * box->core[k] : share * box->core[k];
        slab.margin = i ? slab.margin + share : share;
    }
    slab.margin *= TUFF_TOUCH;
    return slab;
}

/** The gaps of the core's bounds. Those of the whole box's go in `whole`. */
ALWAYS_INLINE lane_gaps turned_bounds(const lane_turned *box, const lane_gaps *gaps,
                                      lane_gaps *whole) {
    lane_gaps core;
    FOR_AXES (a) {
        const lane_slab slab = turned_slab(box, gaps, a);
        const lane_f32 margin = slab.margin + slab.core * REACH_ROUNDING;
        core.low[a] = slab.low - slab.core;
        core.high[a] = slab.high + slab.core;
        whole->low[a] = core.low[a] - margin;
        whole->high[a] = core.high[a] + margin;
    }
    return core;
}

ALWAYS_INLINE lane_mask turned_meets_box(const lane_turned *box, const lane_gaps *gaps,
                                         lane_mask live) {
    lane_gaps whole;
    const lane_gaps core = turned_bounds(box, gaps, &whole);
    lane_f32 apart = lane_float(0.0f);
    live &= holds_center(&core);
    UNROLLED
    for (int i = 3; i < TURNED_SLABS; i++) {
        if (i <= 6 && i % 3 == 0 && !mask_any(live & lane_at_most(apart, 0.0f))) {
            break;
        }
        const lane_slab slab = turned_slab(box, gaps, i);
        apart = lane_max(apart, lane_max(slab.low, -slab.high) - slab.core);
    }
    return live & lane_at_most(apart, 0.0f);
}

/** `enter` is as hits are ranked: a contact that is `rounded` is later by TIE_SLACK. */
ALWAYS_INLINE lane_sweep sweep_turned_box(const lane_turned *box, const lane_gaps *gaps,
                                          const lane_f32 unit[3], const lane_f32 inverse[3],
                                          lane_f32 horizon, lane_mask live) {
    lane_gaps whole;
    const lane_gaps core = turned_bounds(box, gaps, &whole);
    const lane_interval bounds = cross_box(&core, inverse);
    lane_f32 enter = lane_float(-NEVER), exit = bounds.exit, normal[3];
    lane_sweep sweep = {.touch = touch_time(&whole, inverse)};
    live &= bounds.met;
    face_normal(bounds.axis, inverse, sweep.normal);
    normal[0] = normal[1] = normal[2] = lane_float(1.0f);
    UNROLLED
    for (int i = 3; i < TURNED_SLABS; i++) {
        if (i <= 6 && i % 3 == 0 && !mask_any(live & lane_at_most(sweep.touch, horizon))) {
            sweep.met = mask_where(false);
            return sweep;
        }
        const lane_slab slab = turned_slab(box, gaps, i);
        const lane_f32 speed = along_slab(i, slab.normal, unit),
                       pace = 1.0f / lane_max(lane_abs(speed), (float)PARALLEL),
                       reach = slab.core + ON_SLAB;
        const lane_mask forward = lane_greater(speed, 0.0f);
        const lane_f32 gap = lane_select(forward, slab.low, -slab.high) - reach, time = gap * pace;
        const lane_mask last = lane_greater(time, enter);
        FOR_AXES (a) {
            normal[a] = lane_select(last, slab.normal[a], normal[a]);
        }
        enter = lane_max(enter, time);
        exit = lane_min(exit, (lane_select(forward, slab.high, -slab.low) + reach) * pace);
        sweep.touch =
            lane_max(sweep.touch, (gap - (slab.margin + slab.core * REACH_ROUNDING)) * pace);
    }
    const lane_f32 last = lane_max(enter, bounds.enter), slack = TIE_SLACK(lane_max(last, 0.0f));
    sweep.inside = lane_less(last, 0.0f);
    sweep.met =
        live & lane_at_most(lane_max(last, 0.0f), exit) & lane_at_most(sweep.touch, horizon);
    sweep.rounded = lane_greater(enter, bounds.enter + slack);
    sweep.enter = lane_select(sweep.rounded, enter + slack, bounds.enter);
    const lane_f32 length = lane_sqrt(lane_max(lane_dot(normal, normal), FLT_MIN)),
                   scale = 1.0f /
                           lane_select(lane_greater(lane_dot(normal, unit), 0.0f), -length, length);
    FOR_AXES (a) {
        sweep.normal[a] = lane_select(sweep.rounded, normal[a] * scale, sweep.normal[a]);
    }
    return sweep;
}

#endif
