/* Which candidates their rows overlap, for each kind of collider. */
#ifndef TUFF_QUERY_MEETS_H
#define TUFF_QUERY_MEETS_H

#include "broad/probe.h"
#include "query/hits.h"

/** Returns a bit for each such lane. */
typedef unsigned (*overlap_test)(const search *finder, const candidates *found);

unsigned LANE_NAME(points_meet)(const search *finder, const candidates *found);
unsigned LANE_NAME(boxes_meet)(const search *finder, const candidates *found);
unsigned LANE_NAME(spheres_meet)(const search *finder, const candidates *found);
unsigned LANE_NAME(capsules_meet)(const search *finder, const candidates *found);
unsigned LANE_NAME(turned_boxes_meet)(const search *finder, const candidates *found);

ALWAYS_INLINE overlap_test overlap_test_for(collider_kind kind) {
    return kind == COLLIDER_POINT     ? LANE_NAME(points_meet)
           : kind == COLLIDER_BOX     ? LANE_NAME(boxes_meet)
           : kind == COLLIDER_SPHERE  ? LANE_NAME(spheres_meet)
           : kind == COLLIDER_CAPSULE ? LANE_NAME(capsules_meet)
                                      : LANE_NAME(turned_boxes_meet);
}

/** Half extents are raised to TOUCH, so that even a flat box has a margin around its core. */
ALWAYS_INLINE void load_halves(const search *finder, const int32_t *row, lane_f32 half[4]) {
    read_extents(finder, row, half);
    FOR_AXES (a) {
        half[a] = lane_max(half[a], TUFF_TOUCH);
    }
}

#endif
