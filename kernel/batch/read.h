/* Reads and checks colliders a vector at a time, and moves them between lanes and a tile. */
#ifndef TUFF_BATCH_READ_H
#define TUFF_BATCH_READ_H

#include <float.h>

#include "batch/colliders.h"
#include "batch/rows.h"

/** Lanes that are not valid hold harmless numbers. */
typedef struct lane_size {
    lane_f32 extent[3];
    lane_mask valid;
} lane_size;

typedef struct lane_path {
    lane_f32 unit[3], inverse[3], length;
    lane_mask valid;
} lane_path;

/** Sizes are rounded to the grid, on which every float from a half upwards already lies. */
ALWAYS_INLINE lane_size load_sizes(const tuff_vectors *halves, tuff_vec3 common, lane_rows rows) {
    lane_size size = {.valid = mask_where(true)};
    load_vectors(halves, rows, common, size.extent);
    FOR_AXES (a) {
        size.valid &=
            lane_at_least(size.extent[a], 0.0f) & lane_at_most(size.extent[a], TUFF_MAX_SIZE);
    }
    FOR_AXES (a) {
        const lane_f32 given = lane_select(size.valid, size.extent[a], 0.0f);
        size.extent[a] = lane_select(lane_less(given, 0.5f), given + 0.5f - 0.5f, given);
    }
    return size;
}

/** Makes a direction unit length. It must be finite, and `largest` its largest part, above zero. */
ALWAYS_INLINE void set_direction(lane_path *path, const lane_f32 direction[3], lane_f32 largest) {
    lane_f32 scaled[3];
    FOR_AXES (a) {
        scaled[a] = lane_select(path->valid, direction[a] / largest, 1.0f);
    }
    const lane_f32 length = lane_sqrt(lane_dot(scaled, scaled)), shrink = 1.0f / length;
    FOR_AXES (a) {
        const lane_mask moves = lane_at_least(lane_abs(scaled[a]), MIN_DIRECTION);
        path->unit[a] = lane_select(moves, scaled[a] * shrink, 0.0f);
        path->inverse[a] = lane_select(moves, length / scaled[a], NEVER_INVERSE);
    }
}

ALWAYS_INLINE void load_sounds(const collider_arrays *from, lane_rows rows, lane_f32 direction[3],
                               lane_f32 *length) {
    float values[4][LANES] = {{0}};
    for (int i = 0; i < rows.count; i++) {
        float towards[3];
        if (!tuff_read_sound(from, rows.first + (size_t)i, towards, &values[3][i])) {
            FOR_AXES (a) {
                values[a][i] = towards[a];
            }
        }
    }
    FOR_AXES (a) {
        direction[a] = lane_load_f32(values[a]);
    }
    *length = lane_load_f32(values[3]);
}

ALWAYS_INLINE lane_path load_paths(const collider_arrays *from, lane_rows rows) {
    lane_path path;
    lane_f32 direction[3];
    if (from->has_listener) {
        load_sounds(from, rows, direction, &path.length);
    } else {
        load_vectors(&from->direction, rows, (tuff_vec3){0}, direction);
        path.length = load_floats(from->lengths, rows, from->length);
    }
    /* As integers, NaN and infinity are simply larger than every finite size. */
    const lane_i32 largest = lane_max(
        lane_max(lane_bits_of(lane_abs(direction[0])), lane_bits_of(lane_abs(direction[1]))),
        lane_bits_of(lane_abs(direction[2])));
    path.valid = lane_within(largest - 1, 0x7F7FFFFF) & lane_at_least(path.length, 0.0f) &
                 lane_at_most(path.length, TUFF_MAX_LENGTH);
    path.length = lane_select(path.valid, lane_abs(path.length), 0.0f);
    set_direction(&path, direction, lane_from_bits(largest));
    return path;
}

/** A box or sphere of no size is a point. */
ALWAYS_INLINE lane_i32 kinds_by_size(collider_kind kind, const lane_size *size) {
    const float least = kind == COLLIDER_SPHERE ? 2 * TUFF_TOUCH : 0.0f;
    return lane_flag(lane_greater(lane_largest(size->extent), least), (int32_t)kind);
}

ALWAYS_INLINE void store_vector_quads(quad *to, const lane_f32 vector[3], lane_f32 last) {
    lane_store_quads(to, (const lane_f32[4]){vector[0], vector[1], vector[2], last});
}

ALWAYS_INLINE void store_whole_quads(quad *to, const lane_i32 vector[3], lane_i32 last) {
    lane_store_records(to, vector[0], vector[1], vector[2], last);
}

/** For a vector of rows that do not travel. */
ALWAYS_INLINE void clear_horizons(tile *rows, int at) {
    UNROLLED
    for (int i = 0; i < 4; i++) {
        lane_store_f32((float *)(rows->inverse + at) + i * LANES, lane_float(0.0f));
    }
}

/** A list's rows often follow each other, and then plain loads and stores serve. */
ALWAYS_INLINE bool rows_are_adjacent(const int32_t rows[LANES]) {
    return mask_all(lane_equal(lane_load(rows) - lane_numbers(), rows[0]));
}

/** lane_gather_quads() for a vector of a list's rows. */
ALWAYS_INLINE void read_listed_quads(const quad *from, const int32_t *rows, lane_f32 out[4]) {
    if (LANES > 8 && rows_are_adjacent(rows)) {
        lane_load_quads(from + rows[0], out);
    } else {
        lane_gather_quads(from, rows, out);
    }
}

ALWAYS_INLINE void read_listed_records(const quad *from, const int32_t *rows, lane_i32 out[4]) {
    lane_f32 words[4];
    read_listed_quads(from, rows, words);
    lane_bits_of_quads(words, out);
}

ALWAYS_INLINE void clear_list(row_list *list) {
    list->count = 0;
}

ALWAYS_INLINE void add_rows(row_list *list, lane_mask mask, lane_i32 rows) {
    list->count = append_lanes(list->rows, list->count, mask, rows);
}

/** Fills the last vector with a row that is known to be in the tile. */
ALWAYS_INLINE void pad_list(row_list *list) {
    if (LANES > 1 && list->count > 0) {
        lane_store(list->rows + list->count, lane_int(list->rows[0]));
    }
}

#endif
