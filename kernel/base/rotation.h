/* Rotations, in doubles. */
#ifndef TUFF_BASE_ROTATION_H
#define TUFF_BASE_ROTATION_H

#include "base/numbers.h"
#include "tuff/types.h"

/** How far a quaternion's squared length may be from 1: four typed digits are enough. */
#define UNIT_SLACK 2e-3
/** A float quaternion leaves this much where a quarter turn has a zero. */
#define ROTATION_NOISE 0x1p-22

static inline double squared_length_of(tuff_quat turn) {
    const double v[3] = {turn.x, turn.y, turn.z};
    return dot3(v, v) + (double)turn.w * turn.w;
}

static inline bool rotation_is_valid(tuff_quat turn) {
    return fabs(squared_length_of(turn) - 1) <= UNIT_SLACK;
}

/** The quaternion may have any length but zero. Quarter turns come out exact. */
static inline void rotation_matrix(tuff_quat turn, double out[3][3]) {
    const double v[3] = {turn.x, turn.y, turn.z}, w = turn.w, squared = squared_length_of(turn);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        double *row = out[i];
        row[i] = 1 - 2 * (v[j] * v[j] + v[k] * v[k]) / squared;
        row[j] = 2 * (v[i] * v[j] - v[k] * w) / squared;
        row[k] = 2 * (v[i] * v[k] + v[j] * w) / squared;
        for (int column = 0; column < 3; column++) {
            const double size = fabs(row[column]);
            row[column] = size < ROTATION_NOISE                        ? 0
                          : size > 1 - ROTATION_NOISE * ROTATION_NOISE ? row[column] / size
                                                                       : row[column];
        }
    }
}

/** The rotation `first`, followed by the reverse of `undone`. */
static inline tuff_quat rotation_within(tuff_quat undone, tuff_quat first) {
    const double x = -undone.x, y = -undone.y, z = -undone.z, w = undone.w;
    return (tuff_quat){(float)(w * first.x + x * first.w + y * first.z - z * first.y),
                       (float)(w * first.y + y * first.w + z * first.x - x * first.z),
                       (float)(w * first.z + z * first.w + x * first.y - y * first.x),
                       (float)(w * first.w - x * first.x - y * first.y - z * first.z)};
}

/** How far a box reaches along an axis, given that axis's row of its rotation matrix. */
static inline double turned_reach(const double row[3], const double half[3]) {
    return fabs(row[0]) * half[0] + fabs(row[1]) * half[1] + fabs(row[2]) * half[2];
}

#endif
