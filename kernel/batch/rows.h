/* Moves a vector's worth of rows between a caller's arrays and lanes. Packed arrays go straight in;
 * strides, other forms and a batch's last few rows go through a small buffer. */
#ifndef TUFF_BATCH_ROWS_H
#define TUFF_BATCH_ROWS_H

#include "base/tasks.h"
#include "batch/arrays.h"
#include "layers/rules.h"
#include "simd/wide.h"

/** Positions this near the world's edge are checked one by one. */
#define LANE_CHUNK_LIMIT (INT32_MAX - (1 << 17))

/** Lanes from `count` on are unused, and read as zero. */
typedef struct lane_rows {
    size_t first;
    int count;
} lane_rows;

/** A signed chunk, and grid steps from its corner. Lanes that are not `usable` hold zeros. */
typedef struct lane_place {
    lane_i32 chunk[3], local[3];
    lane_mask usable;
} lane_place;

/** The vector that begins `done` rows into a tile of `count` rows. */
ALWAYS_INLINE lane_rows rows_at(size_t first, int done, int count) {
    return (lane_rows){first + (size_t)done,
                       LANES == 1 || count - done >= LANES ? LANES : count - done};
}

/* The slow forms, in rows_lanes.c. */
void LANE_NAME(read_words)(const void *array, size_t stride, lane_rows rows, int32_t out[LANES]);
unsigned LANE_NAME(check_places)(const tuff_positions *from, lane_rows rows, int32_t out[6][LANES]);
void LANE_NAME(write_elements)(void *array, size_t stride, size_t size, size_t first,
                               unsigned lanes, const int32_t values[LANES]);
void LANE_NAME(write_places)(const tuff_positions_out *to, size_t first, unsigned lanes,
                             const int32_t values[6][LANES]);

/** Starts to fetch a byte that may lie past the array's end. */
ALWAYS_INLINE void fetch_beyond(const void *array, size_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be formed there. */
    __builtin_prefetch((const void *)((uintptr_t)array + offset), 0, 2);
}

/** The same, into the nearest cache. The array may even be NULL. */
ALWAYS_INLINE void fetch_soon(const void *array, size_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)array + offset));
}

/** A tile goes through each array in a burst that is too short for the CPU to fetch ahead. */
ALWAYS_INLINE void fetch_next_tile(const void *array, size_t stride, size_t size, lane_rows rows) {
    for (size_t line = 0; LANES > 1 && line < LANES * size; line += 64) {
        fetch_beyond(array, row_offset(rows.first + TILE_ROWS, stride, size) + line);
    }
}

ALWAYS_INLINE lane_i32 load_words(const void *array, size_t stride, lane_rows rows) {
    fetch_next_tile(array, stride, 4, rows);
    if (LANES == 1 || (rows.count == LANES && is_packed(stride, 4))) {
        return lane_load((const char *)array + row_offset(rows.first, stride, 4));
    }
    int32_t words[LANES];
    if (rows.count == LANES) {
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            memcpy(&words[i], (const char *)array + (rows.first + (size_t)i) * stride, 4);
        }
        return LANE_LIST(lane_i32, LANES, words);
    }
    LANE_NAME(read_words)(array, stride, rows, words);
    return lane_load(words);
}

/** The rows' own values if there is an array, and otherwise the batch's. */
ALWAYS_INLINE lane_i32 load_layers(const tuff_layers *array, lane_rows rows, tuff_layers common) {
    return array ? load_words(array, 0, rows) : lane_int((int32_t)common);
}

ALWAYS_INLINE lane_f32 load_floats(const float *array, lane_rows rows, float common) {
    return array ? lane_from_bits(load_words(array, 0, rows)) : lane_float(common);
}

ALWAYS_INLINE void load_vectors(const tuff_vectors *from, lane_rows rows, tuff_vec3 common,
                                lane_f32 out[3]) {
    const float *const arrays[3] = {from->x, from->y, from->z};
    const float values[3] = {common.x, common.y, common.z};
    FOR_AXES (a) {
        out[a] = from->x ? lane_from_bits(load_words(arrays[a], from->stride, rows))
                         : lane_float(values[a]);
    }
}

/** Whether these rows' positions can go straight between their arrays and lanes. */
ALWAYS_INLINE bool are_packed_doubles(tuff_position_form form, size_t stride, lane_rows rows) {
    return form == TUFF_FORM_F64 && (LANES == 1 || (rows.count == LANES && is_packed(stride, 8)));
}

/** One axis of a full vector of positions, as doubles side by side. They may be put in `buffer`. */
ALWAYS_INLINE const void *packed_doubles(const tuff_positions *from, int axis, lane_rows rows,
                                         void *buffer) {
    const char *const arrays[3] = {from->x, from->y, from->z};
    const char *first = arrays[axis] + row_offset(rows.first, from->stride, 8);
    fetch_next_tile(arrays[axis], from->stride, 8, rows);
    if (LANES == 1 || is_packed(from->stride, 8)) {
        return first;
    }
    UNROLLED
    for (int half = 0; half < LANES; half += WIDE) {
        double values[WIDE];
        FOR_WIDE(i) {
            values[i] = read_f64(first, (size_t)(half + i) * from->stride);
        }
        wide_store((double *)buffer + half, wide_of(values));
    }
    return buffer;
}

/** Where a chunk is clear of the world's edge. */
ALWAYS_INLINE lane_mask is_inland(const lane_i32 chunk[3]) {
    return lane_less(lane_max(lane_max(chunk[0], chunk[1]), chunk[2]), LANE_CHUNK_LIMIT) &
           lane_greater(lane_min(lane_min(chunk[0], chunk[1]), chunk[2]), -LANE_CHUNK_LIMIT);
}

/** The rows with these numbers after `first`. Only doubles clear of the world's edge are usable,
 * and the other lanes hold junk. */
ALWAYS_INLINE lane_place load_listed_places(const tuff_positions *from, size_t first,
                                            const int32_t numbers[LANES]) {
    const void *const arrays[3] = {from->x, from->y, from->z};
    lane_place loaded = {.usable = mask_where(false)};
    if (from->form != TUFF_FORM_F64) {
        return loaded;
    }
    double values[3][LANES];
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const size_t offset = row_offset(first + (size_t)numbers[i], from->stride, sizeof(double));
        FOR_AXES (a) {
            values[a][i] = read_f64(arrays[a], offset);
        }
    }
    FOR_AXES (a) {
        lane_split_f64(values[a], &loaded.chunk[a], &loaded.local[a]);
    }
    loaded.usable = is_inland(loaded.chunk);
    return loaded;
}

ALWAYS_INLINE lane_place load_places(const tuff_positions *from, lane_rows rows) {
    lane_place loaded;
    if (from->form == TUFF_FORM_F64 && rows.count == LANES) {
        FOR_AXES (a) {
            double buffer[LANES];
            lane_split_f64(packed_doubles(from, a, rows, buffer), &loaded.chunk[a],
                           &loaded.local[a]);
        }
        loaded.usable = is_inland(loaded.chunk);
        if (!UNLIKELY(!mask_all(loaded.usable))) {
            return loaded;
        }
    }
    int32_t words[6][LANES];
    loaded.usable = mask_from_bits(LANE_NAME(check_places)(from, rows, words));
    FOR_AXES (a) {
        loaded.chunk[a] = lane_load(words[a]);
        loaded.local[a] = lane_load(words[3 + a]);
    }
    return loaded;
}

/** Only the cells, which is quicker. Returns where they are valid and within 2^30 of the origin. */
ALWAYS_INLINE lane_mask load_position_cells(const tuff_positions *from, lane_rows rows,
                                            lane_i32 cell[3]) {
    const int32_t limit = 1 << 30;
    if (from->form == TUFF_FORM_F64 && rows.count == LANES) {
        FOR_AXES (a) {
            double buffer[LANES];
            cell[a] = lane_floor_f64(packed_doubles(from, a, rows, buffer));
        }
    } else {
        int32_t words[6][LANES];
        const lane_mask usable = mask_from_bits(LANE_NAME(check_places)(from, rows, words));
        FOR_AXES (a) {
            cell[a] = lane_select(
                usable,
                lane_min(lane_max(lane_load(words[a]), -limit / DIM - 1), limit / DIM) * DIM +
                    (lane_load(words[3 + a]) >> GRID_BITS),
                limit);
        }
    }
    return lane_at_least((cell[0] + limit) | (cell[1] + limit) | (cell[2] + limit), 0);
}

/** Writes every row's low `size` bytes, 1, 2 or 4, to an array that may be NULL. */
ALWAYS_INLINE void store_elements(void *array, size_t stride, size_t size, lane_rows rows,
                                  lane_i32 value) {
    if (!array) {
        return;
    }
    void *to = (char *)array + row_offset(rows.first, stride, size);
    fetch_next_tile(array, stride, size, rows);
    if (LANES > 1 && (rows.count < LANES || !is_packed(stride, size))) {
        int32_t values[LANES];
        lane_store(values, value);
        LANE_NAME(write_elements)(array, stride, size, rows.first, (1u << rows.count) - 1, values);
    } else if (size == 1) {
        lane_store_u8(to, value);
    } else if (size == 2) {
        lane_store_u16(to, value);
    } else {
        lane_store(to, value);
    }
}

/** Writes only the mask's rows: the others may be inputs that are still to be read. */
ALWAYS_INLINE void store_vectors(const tuff_vectors_out *to, lane_rows rows, lane_mask mask,
                                 const lane_f32 value[3]) {
    float *const arrays[3] = {to->x, to->y, to->z};
    if (!to->x) {
        return;
    }
    FOR_AXES (a) {
        lane_i32 bits = lane_bits_of(value[a]);
        if (!mask_all(mask)) {
            bits = lane_select(mask, bits, load_words(arrays[a], to->stride, rows));
        }
        store_elements(arrays[a], to->stride, 4, rows, bits);
    }
}

ALWAYS_INLINE void store_places(const tuff_positions_out *to, lane_rows rows, lane_mask mask,
                                const lane_place *value) {
    char *const arrays[3] = {to->x, to->y, to->z};
    if (!to->x) {
        return;
    }
    const lane_i32 furthest =
        lane_max(lane_max(lane_abs(value->chunk[0] | 1), lane_abs(value->chunk[1] | 1)),
                 lane_abs(value->chunk[2] | 1));
    if (are_packed_doubles(to->form, to->stride, rows) &&
        mask_all(lane_less(furthest, LANE_CHUNK_LIMIT))) {
        size_t offset = row_offset(rows.first, to->stride, 8);
        FOR_AXES (a) {
            fetch_next_tile(arrays[a], to->stride, 8, rows);
            lane_join_f64(arrays[a] + offset, mask, value->chunk[a], value->local[a]);
        }
        return;
    }
    int32_t words[6][LANES];
    FOR_AXES (a) {
        lane_store(words[a], value->chunk[a]);
        lane_store(words[3 + a], value->local[a]);
    }
    LANE_NAME(write_places)(to, rows.first, mask_bits(mask), (const int32_t(*)[LANES])words);
}

ALWAYS_INLINE void pack_floats(float *to, lane_f32 value, lane_packing packing) {
    lane_pack(to, lane_bits_of(value), packing);
}

/** Appends the mask's lanes to a list with room to spare, and returns its new length. */
ALWAYS_INLINE int append_lanes(void *list, int length, lane_mask mask, lane_i32 value) {
    lane_pack((int32_t *)list + length, value, lane_packing_of(mask));
    return length + mask_count(mask);
}

ALWAYS_INLINE lane_i32 row_numbers(lane_rows rows) {
    return lane_numbers() + (int32_t)rows.first;
}

ALWAYS_INLINE lane_mask lane_mask_admits(lane_i32 mask, lane_i32 layers) {
    return mask_without(lane_equal(mask & layers, 0), lane_equal(mask, -1));
}

/** rule_accepts(), lane by lane. `other_mask` is the audio mask under the audio rule. */
ALWAYS_INLINE lane_mask lane_rule_accepts(rule_kind kind, lane_i32 layers, lane_i32 mask,
                                          lane_i32 other_layers, lane_i32 other_mask) {
    if (kind == RULE_QUERY) {
        return lane_nonzero(layers & other_layers) & lane_equal(mask & other_layers, 0);
    }
    lane_mask admitted = lane_mask_admits(other_mask, layers);
    return kind == RULE_AUDIO ? admitted : admitted & lane_mask_admits(mask, other_layers);
}

#endif
