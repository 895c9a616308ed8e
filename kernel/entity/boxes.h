/* The exact boxes of entities, read from the store into lanes. */
#ifndef TUFF_ENTITY_BOXES_H
#define TUFF_ENTITY_BOXES_H

#include "entity/coarse.h"
#include "geometry/box.h"

/** A centre as a signed chunk and grid steps, and half extents. */
typedef struct lane_entities {
    lane_i32 chunk[3], local[3];
    lane_fixed half[3];
} lane_entities;

/** Every one of `rows` must be in the store. `common`, unless it is NULL, is the bits of the half
 *  extents that they all have. */
ALWAYS_INLINE lane_entities load_entities(const tuff_entities *entities, const int32_t rows[LANES],
                                          const int32_t *common) {
    const entity_bounds bounds = bounds_of_entities(entities);
    lane_entities loaded;
    FOR_AXES (a) {
        double centers[LANES];
        UNROLLED
        for (int half = 0; half < LANES; half += WIDE) {
            double values[WIDE];
            FOR_WIDE(i) {
                values[i] = bounds.center[a][rows[half + i]];
            }
            wide_store(centers + half, wide_of(values));
        }
        lane_split_f64(centers, &loaded.chunk[a], &loaded.local[a]);
        loaded.half[a] = fixed_of(lane_from_bits(
            common ? lane_int(common[a]) : lane_gather(bounds.half[a], lane_load(rows))));
    }
    return loaded;
}

/** Measures their boxes from the corner of a chunk. Returns the lanes that lie within a search's
 *  reach of it; the others hold junk. */
ALWAYS_INLINE lane_mask boxes_from_chunk(const lane_entities *loaded, const lane_i32 chunk[3],
                                         lane_box *box) {
    lane_i32 furthest = lane_int(0);
    FOR_AXES (a) {
        /* Halved, the difference cannot overflow. */
        furthest = lane_max(furthest, lane_abs((loaded->chunk[a] >> 1) - (chunk[a] >> 1)));
        const lane_i32 steps = loaded->local[a] & (GRID_ONE - 1);
        box->cell[a] = (loaded->chunk[a] - chunk[a]) * DIM + (loaded->local[a] >> GRID_BITS);
        box->spread[a] = loaded->half[a].blocks;
        box->min[a] = steps - loaded->half[a].steps;
        box->max[a] = steps + loaded->half[a].steps;
    }
    return lane_less(furthest, SEARCH_CHUNKS / 2);
}

/** The other's box as the first one's centre sees it, grown by the first one's half extents and a
 *  margin. `near` is as for boxes_from_chunk(). */
ALWAYS_INLINE lane_gaps gaps_between(const tuff_entities *entities, const int32_t one[LANES],
                                     const int32_t other[LANES], float margin, lane_mask *near) {
    const lane_entities first = load_entities(entities, one, NULL),
                        second = load_entities(entities, other, NULL);
    const lane_fixed extra = fixed_of(lane_float(margin));
    lane_box box;
    *near = boxes_from_chunk(&second, first.chunk, &box);
    FOR_AXES (a) {
        box.spread[a] += first.half[a].blocks + extra.blocks;
        box.min[a] -= first.half[a].steps + extra.steps;
        box.max[a] += first.half[a].steps + extra.steps;
    }
    return gaps_from_point(&box, first.local);
}

/** Whether two entities overlap, of which one or both are ships and one is grown by a margin. If
 *  wanted, `push` is the normal and depth of their deepest contact, for `one`. The queries, which
 *  can ask a grid, provide it. */
bool LANE_NAME(pair_with_ship)(const tuff_entities *entities, size_t one, size_t other,
                               float margin, float push[4]);

#endif
