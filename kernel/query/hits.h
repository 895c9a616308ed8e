/* Each row's best hit so far. Hits have one total order, so it does not matter in what order, or
 * how often, they are offered: by rank, then by owner and face, then by cell in Z, X, Y order or by
 * row. */
#ifndef TUFF_QUERY_HITS_H
#define TUFF_QUERY_HITS_H

#include "broad/search.h"
#include "geometry/hull.h"
#include "query/query.h"

/* A rank is one of these, or the bits of a time added to RANK_TIME. */
enum {
    RANK_INSIDE,
    /** A ray begins within a touch of a piece's surface, which may or may not be buried. */
    RANK_ON_HULL,
    RANK_ON_BOX,
    RANK_TIME,
    RANK_NONE = INT32_MAX
};

#define ORDER_OWNER_SHIFT 29
#define ORDER_FACE_SHIFT 27

typedef struct tile_hits {
    _Alignas(64) int32_t rank[TILE_BUFFER];
    int32_t order[TILE_BUFFER];
    quad owner[TILE_BUFFER];   /**< Its cell and its piece, as in `candidates`; or as in ships.h. */
    quad surface[TILE_BUFFER]; /**< The normal, and the distance. */
    quad point_blocks[TILE_BUFFER], point_steps[TILE_BUFFER];
} tile_hits;

typedef struct lane_hits {
    lane_i32 rank, order;
    lane_f32 normal[3], distance;
    lane_f32 horizon; /**< The row's is brought in to this. */
    lane_fixed point[3];
    lane_mask hit;
} lane_hits;

/** A collector that keeps the best hit of each row. */
typedef struct hit_search {
    search search;
    tile_hits *hits;
    bool any_hit, wants_points;
} hit_search;

ALWAYS_INLINE void clear_hits(tile_hits *hits, int count) {
    for (int at = 0; at < count; at += LANES) {
        lane_store(hits->rank + at, lane_int(RANK_NONE));
    }
}

/** `face` is 0 for a slope, or an axis plus one. */
ALWAYS_INLINE lane_i32 order_of(owner_kind owner, lane_i32 face, const lane_i32 cell[3],
                                lane_i32 number, const lane_i32 center[3]) {
    lane_i32 which = number;
    if (owner != OWNER_ENTITY) {
        lane_i32 offset[3];
        FOR_AXES (a) {
            offset[a] = (cell[a] - (center[a] >> GRID_BITS) + 256) & 511;
        }
        which = offset[2] << 18 | offset[0] << 9 | offset[1];
    }
    return (int32_t)owner << ORDER_OWNER_SHIFT | face << ORDER_FACE_SHIFT | which;
}

/** Keeps those that beat their rows' best. Without `with_surface`, only their owners matter. */
void LANE_NAME(keep_hits)(hit_search *best, const candidates *found, const lane_hits *hits,
                          bool with_surface);
/** Writes a tile's results to the caller's arrays. */
void LANE_NAME(write_hits)(const query *asked, size_t first, int count, const tile *rows,
                           const tile_hits *hits);

ALWAYS_INLINE wide_hulls hulls_of(const search *finder, const candidates *found,
                                  const wide_pick *pick) {
    wide_hulls hulls;
    FOR_WIDE(i) {
        int32_t number;
        memcpy(&number, (const int32_t *)&found->piece + pick->lane[i], sizeof number);
        hulls.hull[i] = finder->scene->blocks->pieces.pieces[number].hull;
    }
    count_hull_parts(&hulls);
    return hulls;
}

/** The picked candidates' hulls, and their rows' centres as measured from them. */
ALWAYS_INLINE wide_hulls pick_hulls(const search *finder, const candidates *found,
                                    const wide_pick *pick, const lane_i32 center[3],
                                    wide local[3]) {
    FOR_AXES (a) {
        local[a] =
            wide_from_i32(&center[a], pick) * GRID_STEP - wide_from_i32(&found->box.cell[a], pick);
    }
    return hulls_of(finder, found, pick);
}

ALWAYS_INLINE void pick_vector(const lane_f32 from[3], const wide_pick *pick, wide to[3]) {
    FOR_AXES (a) {
        to[a] = wide_from_f32(&from[a], pick);
    }
}

ALWAYS_INLINE unsigned hull_lanes(const candidates *found, lane_mask mask) {
    return mask_bits(mask & lane_nonzero(found->traits & PIECE_HULL));
}

#endif
