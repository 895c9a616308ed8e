/* The colliders that have an orientation, capsules and turned boxes: their tests and collectors. */
#ifndef TUFF_QUERY_ORIENTED_H
#define TUFF_QUERY_ORIENTED_H

#include "geometry/turned.h"
#include "query/meets.h"

/* Collectors of nearest hits, which take a hit_search. */
void LANE_NAME(collect_capsule_casts)(search *self, const candidates *found);
void LANE_NAME(collect_turned_casts)(search *self, const candidates *found);

/** A source for the overlaps of a list of rows that are all of one kind, which takes a hit_search.
 *  It records some hits by itself. */
void LANE_NAME(overlap_blocks_of_kind)(search *finder, const row_list *list);

/** Offers sweeps whose `enter` is as they are to be ranked. `point` is measured from each row's
 *  start, and read only if points are wanted. */
void LANE_NAME(offer_sweeps)(hit_search *best, const candidates *found, const lane_sweep *sweep,
                             const lane_f32 point[3]);

ALWAYS_INLINE lane_turned load_turned(const tile *rows, const int32_t *row) {
    lane_f32 rotation[4], half[4];
    read_listed_quads(rows->rotation, row, rotation);
    read_listed_quads(rows->shape, row, half);
    return turned_box_of(rotation, half);
}

/** Puts doubles back in the lanes that they were picked from. */
ALWAYS_INLINE void unpick_f32(wide from, const wide_pick *pick, lane_f32 *to) {
    FOR_WIDE(i) {
        const float rounded = (float)wide_get(from, i);
        memcpy((float *)to + pick->lane[i], &rounded, sizeof rounded);
    }
}

#endif
