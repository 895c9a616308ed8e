/* The vector test that every search of the entity index is made of. */
#ifndef TUFF_ENTITY_SEARCH_H
#define TUFF_ENTITY_SEARCH_H

#include "entity/store.h"
#include "simd/backend.h"

/** How deeply a box overlaps the sorted boxes from `at` on: the least on any axis. Not above zero
 *  where they are apart. */
ALWAYS_INLINE lane_i32 coarse_depth(const entity_index *index, uint32_t at, const int32_t min[3],
                                    const int32_t max[3]) {
    lane_i32 depth = lane_int(INT32_MAX);
    FOR_AXES (a) {
        lane_i32 ahead = max[a] - lane_load(index->min[a] + at),
                 behind = lane_load(index->max[a] + at) - min[a];
        depth = lane_min(depth, lane_min(ahead, behind));
    }
    return depth;
}

ALWAYS_INLINE lane_mask sorted_accept(const entity_index *index, uint32_t at, tuff_layers layers,
                                      tuff_layers mask) {
    return lane_rule_accepts(RULE_PHYSICS, lane_int((int32_t)layers), lane_int((int32_t)mask),
                             lane_load(index->layers + at), lane_load(index->mask + at));
}

#endif
