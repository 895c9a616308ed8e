/* Brings hits back from ships' frames, and merges them with the rest. */
#include "query/ships.h"

typedef struct ship_hit_search {
    hit_search *best;
    hit_measure measure;
    hit_finder find;
    bool any_hit; /**< Missing chunks cannot come before a hit, so any will do. */
} ship_hit_search;

/** From a rank aboard to the one along the whole path. */
static int32_t later_rank(int32_t rank, float start) {
    float time;
    rank -= RANK_TIME;
    memcpy(&time, &rank, sizeof time);
    time += start;
    memcpy(&rank, &time, sizeof rank);
    return rank + RANK_TIME;
}

static void keep_surface(const hit_search *best, const ship_tile *aboard, const tile_hits *inner,
                         int at) {
    const int32_t row = aboard->outer_row[at];
    const float *from = inner->surface[at].real;
    float distance = from[3] + aboard->start[at];
    double normal[3];
    out_of_ship(aboard->ship[at], (const double[3]){from[0], from[1], from[2]}, normal);
    if (aboard->rows.kind[at] != COLLIDER_POINT && aboard->start[at] > 0.0f &&
        distance > LONG_CAST) {
        distance *= LONG_CAST_SCALE;
    }
    best->hits->surface[row] =
        (quad){.real = {(float)normal[0], (float)normal[1], (float)normal[2], distance}};
    if (!best->wants_points) {
        return;
    }
    const place point = place_of_point_aboard(aboard, at, inner->point_blocks[at].whole,
                                              inner->point_steps[at].whole);
    FOR_AXES (a) {
        const int64_t corner = (int64_t)best->search.rows->chunk[row].whole[a] * DIM;
        best->hits->point_blocks[row].whole[a] = (int32_t)((point.at[a] >> GRID_BITS) - corner);
        best->hits->point_steps[row].whole[a] = (int32_t)(point.at[a] & (GRID_ONE - 1));
    }
}

static void keep_hit(const ship_hit_search *self, ship_tile *aboard, const tile_hits *inner,
                     int at) {
    const hit_search *best = self->best;
    tile_hits *kept = best->hits;
    const int32_t row = aboard->outer_row[at], entity = (int32_t)aboard->ship[at]->row;
    const bool inside = inner->rank[at] < RANK_TIME;
    const int32_t face = self->measure == BY_TIME ? inner->order[at] & 3 << ORDER_FACE_SHIFT : 0,
                  order = OWNER_ENTITY << ORDER_OWNER_SHIFT | face | entity,
                  rank = inside ? inner->rank[at] : later_rank(inner->rank[at], aboard->start[at]);
    if (rank > kept->rank[row] || (rank == kept->rank[row] && order >= kept->order[row])) {
        return;
    }
    kept->rank[row] = rank;
    kept->order[row] = order;
    /* The lowest row is found only by seeing them all. */
    float *horizon = horizon_of(best->search.rows, row);
    const float ends = inside ? 0.0f : *horizon_of(&aboard->rows, at) + aboard->start[at];
    *horizon = self->any_hit ? ROW_FINISHED : ends < *horizon ? ends : *horizon;
    if (best->any_hit) {
        return;
    }
    quad owner = inner->owner[at];
    const uint32_t part = aboard->scene.blocks->pieces.pieces[owner.whole[3]].traits & PIECE_PART;
    FOR_AXES (a) {
        owner.whole[a] += aboard->rows.chunk[at].whole[a] * DIM;
    }
    owner.whole[3] = entity | (int32_t)part << ROW_BITS;
    kept->owner[row] = owner;
    if (!inside) {
        keep_surface(best, aboard, inner, at);
    }
}

static void find_aboard(void *user, ship_tile *aboard) {
    const ship_hit_search *self = user;
    tile_hits hits;
    hit_search inner = {.search = {.scene = &aboard->scene, .rows = &aboard->rows},
                        .hits = &hits,
                        .any_hit = self->any_hit,
                        .wants_points = self->best->wants_points};
    clear_hits(&hits, aboard->count);
    for (int at = 0; self->measure == BY_DISTANCE && at < aboard->count; at++) {
        /* Its limit. */
        aboard->rows.direction[at] = self->best->search.rows->direction[aboard->outer_row[at]];
    }
    for (collider_kind kind = 0; kind < COLLIDER_KINDS; kind++) {
        if (aboard->lists[kind].count > 0) {
            self->find(&inner, kind, &aboard->lists[kind]);
        }
    }
    row_list found;
    clear_list(&found);
    for (int at = 0; at < aboard->count; at += LANES) {
        add_rows(&found,
                 mask_first(aboard->count - at) & lane_less(lane_load(hits.rank + at), RANK_NONE),
                 lane_numbers() + at);
    }
    for (int i = 0; i < found.count; i++) {
        keep_hit(self, aboard, &hits, found.rows[i]);
    }
}

void LANE_NAME(find_ship_hits)(hit_search *best, const row_list *list, hit_measure measure,
                               hit_finder find) {
    ship_hit_search self = {best, measure, find, best->any_hit && !best->search.scene->missing};
    LANE_NAME(search_ships)(&best->search, list, measure == BY_TIME, find_aboard, &self);
}
