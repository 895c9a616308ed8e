/* A tile of overlaps in the making, and what their short cuts share. */
#ifndef TUFF_QUERY_OVERLAP_H
#define TUFF_QUERY_OVERLAP_H

#include "query/meets.h"

typedef struct overlap_search {
    hit_search best;
    overlap_test test;
    const query *asked;
    size_t first;
    int count;
    /** Whether the whole tile has been read. Otherwise only the rows that need it are. */
    bool all_read;
    row_list hard; /**< The rows that the short cuts cannot take. */
    row_list near; /**< Those that may meet an entity. */
    _Alignas(64) int32_t sensed[TILE_BUFFER];
} overlap_search;

/** The short cut for a tile of points in one world. */
void LANE_NAME(overlap_points)(overlap_search *overlap);

/** Makes sure that a vector of rows is in the tile. */
ALWAYS_INLINE void read_vector(overlap_search *overlap, int at) {
    if (!overlap->all_read) {
        LANE_NAME(read_rows)
        (&overlap->asked->scene, &overlap->asked->colliders, overlap->first, at,
         (int)min_i64(at + LANES, overlap->count), overlap->best.search.rows);
    }
}

/** Gives a vector of rows their first result: a cube, or nothing. Returns whether it leaves any to
 *  the sources. Those must then be read into the tile. */
ALWAYS_INLINE bool start_with_cubes(overlap_search *overlap, bool any_hit, int at, lane_mask hit,
                                    lane_mask hard, lane_mask near, const lane_i32 cell[3],
                                    const lane_i32 center[3]) {
    tile_hits *hits = overlap->best.hits;
    const lane_i32 none = lane_int(0);
    lane_store(hits->rank + at, lane_select(hit, lane_int(RANK_INSIDE), RANK_NONE));
    lane_store(hits->order + at, any_hit ? none : order_of(OWNER_BLOCK, none, cell, none, center));
    if (!any_hit) {
        store_whole_quads(hits->owner + at, cell, lane_int(CUBE_PIECE));
    }
    if (!overlap->all_read) {
        lane_store(overlap->best.search.rows->kind + at,
                   lane_int((int32_t)overlap->asked->colliders.kind));
    }
    const lane_mask left = hard | mask_without(near, hit);
    if (!UNLIKELY(mask_any(left))) {
        return false;
    }
    const lane_mask live = mask_first(overlap->count - at);
    add_rows(&overlap->hard, live & hard, lane_numbers() + at);
    add_rows(&overlap->near, live & left, lane_numbers() + at);
    return true;
}

ALWAYS_INLINE lane_i32 classes_refused_at(const overlap_search *overlap, lane_rows rows) {
    const scene *seen = &overlap->asked->scene;
    if (!seen->rule_by_row) {
        return lane_int((int32_t)seen->refused_classes);
    }
    return classes_refused(seen, load_layers(seen->row_layers, rows, seen->rule.layers),
                           load_layers(seen->row_masks, rows, seen->rule.mask));
}

#endif
