/* The vector test that every search of the entity index is made of. */
#ifndef TUFF_ENTITY_SEARCH_H
#define TUFF_ENTITY_SEARCH_H

#include "batch/rows.h"
#include "entity/store.h"
#include "simd/backend.h"

typedef struct lane_box {
    lane_i32 min[3], max[3], row;
} lane_box;

/** The boxes at LANES places, counted from `from`, in the sorted arrays. */
ALWAYS_INLINE lane_box sorted_boxes(const entity_index *index, const entity_group *group,
                                    uint32_t from, const void *places) {
    lane_box box;
    lane_i32 low[4], high[4];
    lane_gather_records(index->low + from, places, low);
    if (group->one_size) {
        FOR_AXES (a) {
            high[a] = low[a] + group->extent[a];
        }
    } else {
        lane_gather_records(index->high + from, places, high);
    }
    FOR_AXES (a) {
        box.min[a] = low[a];
        box.max[a] = high[a];
    }
    box.row = low[3];
    return box;
}

/** Where an entity with these layers and the sorted ones from `at` on accept each other. */
ALWAYS_INLINE lane_mask sorted_accept(const entity_index *index, uint32_t at, tuff_layers layers,
                                      tuff_layers mask) {
    return lane_rule_accepts(RULE_PHYSICS, lane_int((int32_t)layers), lane_int((int32_t)mask),
                             lane_load(index->layers + at), lane_load(index->mask + at));
}

/** How deeply they overlap: the least on any axis. Not above zero where they are apart. */
ALWAYS_INLINE lane_i32 coarse_depth(const lane_box *one, const lane_box *other) {
    lane_i32 depth = lane_int(INT32_MAX);
    FOR_AXES (a) {
        depth = lane_min(depth, lane_min(one->max[a] - other->min[a], other->max[a] - one->min[a]));
    }
    return depth;
}

#endif
