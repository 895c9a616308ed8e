/* The order of solids by their distance from a point, and the first in that order among the cubes
 * of a probe. */
#ifndef TUFF_GEOMETRY_DISTANCE_H
#define TUFF_GEOMETRY_DISTANCE_H

#include "geometry/box.h"

/** Squared distances are compared without these last bits, which leaves room for a column's number.
 *  So solids tie when their distances are within one part in a million. */
#define TIE_BITS 15
/** Covers those bits, and the rounding of a gap that is worked out in plain floats. */
#define DISTANCE_SLACK(distance) ((distance) * (1.0f + 0x1p-18f) + 0x1p-14f)

ALWAYS_INLINE lane_i32 distance_key(lane_f32 squared) {
    return lane_bits_of(squared) & ~TIE_BITS;
}

/** A tie goes to the lower number, which the point's own column has. Cells are counted from the
 *  point's. */
ALWAYS_INLINE lane_i32 column_number(lane_i32 x, lane_i32 z) {
    return (z & 3) << 2 | (x & 3);
}

ALWAYS_INLINE lane_i32 in_upper_half(lane_i32 coordinate) {
    return coordinate >> (GRID_BITS - 1) & 1;
}

/** Then it goes to the layer that is nearer. */
ALWAYS_INLINE lane_i32 layer_number(lane_i32 y, lane_i32 coordinate) {
    return lane_abs(y * 4 + 1 - in_upper_half(coordinate) * 2);
}

/** From a coordinate to a cell on that axis, squared. */
ALWAYS_INLINE lane_f32 squared_gap_to_cell(lane_i32 cell, lane_i32 coordinate) {
    const lane_f32 gap = lane_max(fixed_to_f32(cell, -coordinate),
                                  lane_min(fixed_to_f32(cell + 1, -coordinate), 0.0f));
    return gap * gap;
}

/** What picks the nearest of a column's eight cells. */
typedef struct lane_level {
    lane_i32 above;  /**< The bits of the point's layer and those above. */
    lane_i32 middle; /**< Twice the point's height, rounded down. */
} lane_level;

/** `bottom` is the columns' lowest cell. */
ALWAYS_INLINE lane_level level_among(lane_i32 bottom, lane_i32 coordinate) {
    const lane_i32 own = lane_min(lane_max((coordinate >> GRID_BITS) - bottom, 0), 8);
    return (lane_level){-lane_bit(own), own * 2 + in_upper_half(coordinate)};
}

/** The column must have a bit set. */
ALWAYS_INLINE lane_i32 nearest_layer(const lane_level *level, lane_i32 column) {
    const lane_i32 up = lane_lowest_bit((column & level->above) | 1 << 20),
                   down = lane_highest_bit((column & ~level->above) << 1 | 1) - 1;
    return lane_select(lane_less(up + down, level->middle) | lane_less(down, 0), up, down);
}

/** Finds the nearest of the cells in four words of columns, and returns its bit in word `*z`. Some
 *  word must have a bit set. */
ALWAYS_INLINE lane_i32 nearest_cell(const lane_i32 corner[3], const lane_i32 words[4],
                                    const lane_i32 center[3], lane_i32 *z) {
    const lane_level level = level_among(corner[1], center[1]);
    const lane_i32 first_x = corner[0] - (center[0] >> GRID_BITS),
                   first_z = corner[2] - (center[2] >> GRID_BITS);
    lane_f32 across[4];
    lane_i32 least = lane_int(INT32_MAX);
    UNROLLED
    for (int x = 0; x < 4; x++) {
        across[x] = squared_gap_to_cell(corner[0] + x, center[0]);
    }
    for (int row = 0; row < 4; row++) {
        if (!mask_any(lane_nonzero(words[row]))) {
            continue;
        }
        const lane_f32 along = squared_gap_to_cell(corner[2] + row, center[2]);
        UNROLLED
        for (int x = 0; x < 4; x++) {
            const lane_i32 column = words[row] >> 8 * x & 0xFF;
            const lane_f32 up =
                squared_gap_to_cell(corner[1] + nearest_layer(&level, column), center[1]);
            least = lane_min(least, distance_key(across[x] + up + along) |
                                        column_number(first_x + x, first_z + row) |
                                        lane_flag(lane_equal(column, 0), INT32_MAX));
        }
    }
    const lane_i32 x = (least - first_x) & 3;
    *z = ((least >> 2) - first_z) & 3;
    lane_i32 word = lane_int(0), column = lane_int(0);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        word |= lane_keep(lane_equal(*z, i), words[i]);
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        column |= word >> 8 * i & lane_flag(lane_equal(x, i), 0xFF);
    }
    return x << 3 | (nearest_layer(&level, column) & 7);
}

#endif
