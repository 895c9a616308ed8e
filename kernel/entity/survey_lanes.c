/* The first pass of a commit: checks each row, finds its group and coarse centre, and notices which
 * groups have changed. The store's arrays are padded, so whole vectors pass the last row safely. */
#include <float.h>

#include "entity/coarse.h"

#define SURVEY_ROWS 1024
#define FETCH_BYTES 2048

/** What is kept of some rows until their groups' totals are known. */
typedef struct surveyed_rows {
    _Alignas(64) int32_t chunk[3][SURVEY_ROWS];
    int32_t difference[SURVEY_ROWS]; /**< Zero where the centre is what it was. */
    int32_t group[SURVEY_ROWS];      /**< As a bit, and zero past the last row. */
} surveyed_rows;

/** Adding this leaves a double's nearest whole number in its low bits. */
#define ROUNDER 0x1.8p52

ALWAYS_INLINE void read_coordinates(const double *from, lane_i32 *chunk, lane_i32 *coarse) {
    double chunks[LANES];
    wide rounded[LANES / WIDE];
    UNROLLED
    for (int half = 0; half < LANES / WIDE; half++) {
        const wide value = wide_load(from + half * WIDE);
        wide_store(chunks + half * WIDE, value * (1.0 / DIM));
        rounded[half] = value * COARSE_ONE + ROUNDER;
    }
    *chunk = lane_floor_f64(chunks);
    *coarse = lane_low_words(rounded);
}

/** For sizes, weights and the like. -0 passes only the slow check. */
ALWAYS_INLINE lane_mask lie_within(lane_i32 one, lane_i32 other, lane_i32 third, float limit) {
    return lane_at_least(one | other | third, 0) &
           lane_at_most(lane_max(lane_max(one, other), third), lane_bits_of(lane_float(limit)));
}

ALWAYS_INLINE lane_i32 groups_of(lane_i32 largest_half, lane_i32 kind, lane_i32 layers,
                                 lane_i32 mask) {
    enum { EXPONENT_OF_ONE = 127 };
    const lane_i32 level =
        lane_min(lane_max(((largest_half >> 23) - (EXPONENT_OF_ONE - 6)) >> 1, 0), SIZE_LEVELS - 1);
    const lane_i32 mover =
        lane_select(lane_mask_admits(mask, layers), lane_int(ROLE_MOVER), ROLE_SELF_IGNORING);
    _Static_assert(ROLE_SOLID == TUFF_ENTITY_SOLID - 1 && ROLE_AREA == TUFF_ENTITY_AREA - 1, "");
    return lane_select(lane_equal(kind, TUFF_ENTITY_MOVER), mover, (kind - 1) & 1) * SIZE_LEVELS +
           level;
}

/** Stores a value, and returns the bits in which it differs from what was there. */
ALWAYS_INLINE lane_i32 replace(void *stored, lane_i32 value) {
    const lane_i32 old = lane_load(stored);
    lane_store(stored, value);
    return old ^ value;
}

ALWAYS_INLINE int32_t least_of(lane_i32 value) {
    int32_t least = INT32_MAX;
    for (unsigned lane = 0; lane < LANES; lane++) {
        least = lane_get(value, lane) < least ? lane_get(value, lane) : least;
    }
    return least;
}

/** The CPU stops fetching ahead at each page's end, so these passes do it themselves. What follows
 * a column is more of the store's block. */
ALWAYS_INLINE void fetch_ahead(const void *at, size_t element_size) {
    for (size_t line = 0; LANES > 1 && line < LANES * element_size; line += 64) {
        __builtin_prefetch((const char *)at + FETCH_BYTES + line);
    }
}

/** Returns whether all are surely in the world. */
ALWAYS_INLINE bool read_axis(const double *from, int32_t *coarse, int count, int axis,
                             surveyed_rows *out) {
    lane_mask unsure = mask_where(false);
    for (int done = 0; done < count; done += LANES) {
        lane_i32 chunk, center;
        fetch_ahead(from + done, sizeof *from);
        fetch_ahead(coarse + done, sizeof *coarse);
        read_coordinates(from + done, &chunk, &center);
        lane_store(out->chunk[axis] + done, chunk);
        lane_store(out->difference + done,
                   replace(coarse + done, center) |
                       (axis ? lane_load(out->difference + done) : lane_int(0)));
        unsure |= mask_first(count - done) & lane_within(chunk - INT32_MAX, 2);
    }
    return !mask_any(unsure);
}

static bool traits_are_sound(const tuff_trait_arrays *traits, size_t first, int count) {
    const float *weights = traits->weight + first, *drags = traits->drag + first,
                *scales = traits->gravity_scale + first;
    const uint32_t *flags = traits->flags + first;
    lane_mask unsure = mask_where(false);
    for (int done = 0; done < count; done += LANES) {
        fetch_ahead(weights + done, sizeof *weights);
        fetch_ahead(drags + done, sizeof *drags);
        fetch_ahead(scales + done, sizeof *scales);
        fetch_ahead(flags + done, sizeof *flags);
        const lane_mask sound = lie_within(lane_load(weights + done), lane_load(drags + done),
                                           lane_load(scales + done) & INT32_MAX, FLT_MAX) &
                                lane_equal(lane_load(flags + done) & (int32_t)~KNOWN_TRAITS, 0);
        unsure |= mask_without(mask_first(count - done), sound);
    }
    return !mask_any(unsure);
}

/** Returns the groups that the rows are in. `doubtful` is set if any needs the slow check. */
static uint32_t read_rows(const tuff_entities *entities, size_t first, int count,
                          surveyed_rows *out, uint32_t *changed, bool *doubtful) {
    const entity_bounds bounds = bounds_of_entities(entities);
    const tuff_entity_arrays rows = entities->rows;
    const entity_index *index = &entities->index;
    bool sure = !entities->traits_shared || traits_are_sound(&entities->traits, first, count);
    FOR_AXES (a) {
        sure &= read_axis(bounds.center[a] + first, index->center[a] + first, count, a, out);
    }
    tuff_layers *const old_layers = index->layers;
    uint8_t *const old_groups = index->group;
    lane_i32 present = lane_int(0), differing = lane_int(0);
    lane_mask unsure = mask_where(false);
    for (int done = 0; done < count; done += LANES) {
        const size_t row = first + (size_t)done;
        const lane_mask live = mask_first(count - done);
        FOR_AXES (a) {
            fetch_ahead(bounds.half[a] + row, sizeof(float));
        }
        fetch_ahead(rows.collision_layers + row, sizeof(tuff_layers));
        fetch_ahead(rows.collision_mask + row, sizeof(tuff_layers));
        fetch_ahead(old_layers + row, sizeof(tuff_layers));
        const lane_i32 kind = lane_load_u8(rows.kind + row),
                       layers = lane_load(rows.collision_layers + row);
        const lane_i32 half[3] = {lane_load(bounds.half[0] + row), lane_load(bounds.half[1] + row),
                                  lane_load(bounds.half[2] + row)};
        unsure |= mask_without(live, lie_within(half[0], half[1], half[2], TUFF_MAX_SIZE) &
                                         lane_at_most(kind, TUFF_ENTITY_AREA));

        const lane_i32 group = groups_of(lane_max(lane_max(half[0], half[1]), lane_max(half[2], 0)),
                                         kind, layers, lane_load(rows.collision_mask + row));
        const lane_i32 difference = lane_load(out->difference + done) |
                                    replace(old_layers + row, layers) |
                                    (group ^ lane_load_u8(old_groups + row));
        lane_store_u8(old_groups + row, group);
        const lane_i32 bit = lane_keep(live, lane_bit(group));
        lane_store(out->group + done, bit);
        present |= bit;
        differing |= bit & ~lane_flag(lane_equal(difference, 0), -1);
    }
    const uint32_t groups = lane_bits_in_any(present);
    *changed |= first + (size_t)count > index->surveyed ? groups : lane_bits_in_any(differing);
    *doubtful = !sure || mask_any(unsure);
    return groups;
}

/** The least and greatest of the words that `keep` leaves, among the rows of one group. */
ALWAYS_INLINE void find_range(const void *words, int32_t keep, const int32_t *groups, int32_t group,
                              int count, int32_t *min, int32_t *max) {
    lane_i32 low = lane_int(INT32_MAX), high = lane_int(INT32_MIN);
    for (int done = 0; done < count; done += LANES) {
        const lane_mask member =
            groups ? lane_equal(lane_load(groups + done), group) : mask_where(true);
        const lane_i32 value = lane_load((const int32_t *)words + done) & keep;
        low = lane_min(low, groups ? lane_select(member, value, INT32_MAX) : value);
        high = lane_max(high, groups ? lane_select(member, value, INT32_MIN) : value);
    }
    *min = least_of(low);
    *max = ~least_of(~high);
}

ALWAYS_INLINE void find_bits(const tuff_layers *words, const int32_t *groups, int32_t group,
                             int count, tuff_layers *all, tuff_layers *any) {
    lane_i32 set = lane_int(0), clear = lane_int(0);
    for (int done = 0; done < count; done += LANES) {
        const lane_i32 member =
            groups ? lane_flag(lane_equal(lane_load(groups + done), group), -1) : lane_int(-1);
        const lane_i32 value = lane_load(words + done);
        set |= member & value;
        clear |= member & ~value;
    }
    *all = ~lane_bits_in_any(clear);
    *any = lane_bits_in_any(set);
}

/** `groups` is NULL where every lane of every vector is a member. */
ALWAYS_INLINE group_totals total_rows(const tuff_entities *entities, size_t first, int count,
                                      const surveyed_rows *read, const int32_t *groups,
                                      int32_t group) {
    const entity_bounds bounds = bounds_of_entities(entities);
    group_totals totals = {.count = groups ? 0 : (uint32_t)count};
    for (int done = 0; groups && done < count; done += LANES) {
        totals.count += (uint32_t)mask_count(lane_equal(lane_load(groups + done), group));
    }
    for (int a = 0; a < 3; a++) {
        find_range(read->chunk[a], -1, groups, group, count, &totals.min_chunk[a],
                   &totals.max_chunk[a]);
        find_range(bounds.half[a] + first, INT32_MAX, groups, group, count, &totals.min_half[a],
                   &totals.max_half[a]);
    }
    find_bits(entities->rows.collision_layers + first, groups, group, count, &totals.all_layers,
              &totals.any_layers);
    find_bits(entities->rows.collision_mask + first, groups, group, count, &totals.all_masks,
              &totals.any_masks);
    return totals;
}

/** Checks rows one by one, and mends the chunks of those at the world's very edge. */
static size_t find_fault(const tuff_entities *entities, size_t first, int count,
                         surveyed_rows *read) {
    const entity_bounds bounds = bounds_of_entities(entities);
    for (size_t i = 0; i < (size_t)count; i++) {
        if (tuff_row_fault(entities, first + i)) {
            return first + i;
        }
        for (int a = 0; a < 3; a++) {
            read->chunk[a][i] = (int32_t)floor_i64(bounds.center[a][first + i] * (1.0 / DIM));
        }
    }
    return SIZE_MAX;
}

void LANE_NAME(survey_entities)(tuff_entities *entities, size_t begin, size_t end,
                                row_survey *out) {
    surveyed_rows read;
    out->present = out->changed = 0;
    out->faulty = SIZE_MAX;
    for (size_t first = begin; first < end && out->faulty == SIZE_MAX; first += SURVEY_ROWS) {
        const int count = (int)min_size(SURVEY_ROWS, end - first);
        bool doubtful;
        const uint32_t groups = read_rows(entities, first, count, &read, &out->changed, &doubtful);
        if (doubtful) {
            out->faulty = find_fault(entities, first, count, &read);
        }
        FOR_GROUPS (number, groups) {
            const uint32_t bit = 1u << number;
            const group_totals totals =
                groups == bit && count % LANES == 0
                    ? total_rows(entities, first, count, &read, NULL, 0)
                    : total_rows(entities, first, count, &read, read.group, (int32_t)bit);
            out->totals[number].count *= (out->present & bit) != 0;
            out->present |= bit;
            tuff_add_totals(&out->totals[number], &totals);
        }
    }
}

void LANE_NAME(list_members)(const entity_index *index, uint32_t group, size_t first,
                             uint32_t count, uint32_t *to) {
    const uint8_t *groups = index->group;
    size_t row = first;
    uint32_t found = 0;
    /* The last few go one by one, since what follows them belongs to another group or task. */
    for (; found + LANES <= count; row += LANES) {
        found = (uint32_t)append_lanes(to, (int)found,
                                       lane_equal(lane_load_u8(groups + row), (int32_t)group),
                                       lane_numbers() + (int32_t)row);
    }
    for (; found < count; found++) {
        row = (size_t)((const uint8_t *)memchr(groups + row, (int)group, index->surveyed - row) -
                       groups);
        to[found] = (uint32_t)row++;
    }
}
