/* Points, overlaps and sensing. For a point or a small box, a plain cube's bit is the whole answer.
 */
#include "broad/queue.h"
#include "query/meets.h"

typedef struct overlap_search {
    hit_search best;
    overlap_test test;
    _Alignas(64) int32_t sensed[TILE_BUFFER];
} overlap_search;

static void collect_any(search *self, const candidates *found) {
    overlap_search *overlap = (overlap_search *)self;
    FOR_LANES (lane, overlap->test(self, found)) {
        overlap->best.hits->rank[found->row[lane]] = RANK_INSIDE;
        overlap->best.hits->order[found->row[lane]] = 0;
        *horizon_of(self->rows, found->row[lane]) = ROW_FINISHED;
    }
}

static void collect_first(search *self, const candidates *found) {
    overlap_search *overlap = (overlap_search *)self;
    lane_hits hits;
    lane_i32 center[4];
    hits.hit = mask_from_bits(overlap->test(self, found));
    if (!mask_any(hits.hit)) {
        return;
    }
    lane_gather_records(self->rows->center, found->row, center);
    hits.rank = lane_int(RANK_INSIDE);
    hits.order = order_of(found->owner, lane_int(0), found->box.cell, found->piece, center);
    /* The index keeps no order, so the lowest row is found only by seeing them all. */
    hits.horizon = lane_float(found->owner == OWNER_ENTITY ? 0.0f : ROW_FINISHED);
    LANE_NAME(keep_hits)(&overlap->best, found, &hits, false);
}

static void collect_layers(search *self, const candidates *found) {
    overlap_search *overlap = (overlap_search *)self;
    int32_t layers[LANES];
    lane_store(layers, found->layers);
    FOR_LANES (lane, overlap->test(self, found)) {
        overlap->best.hits->rank[found->row[lane]] = RANK_INSIDE;
        overlap->best.hits->order[found->row[lane]] = 0;
        overlap->sensed[found->row[lane]] |= layers[lane];
    }
}

/** Gives a vector of a list's rows their first result: a cube, or nothing. */
ALWAYS_INLINE void start_with_cubes(const hit_search *best, const row_list *list, int at,
                                    lane_mask hit, const lane_i32 cell[3],
                                    const lane_i32 center[3]) {
    tile_hits *hits = best->hits;
    const int32_t *rows = list->rows + at;
    const lane_i32 rank = lane_select(hit, lane_int(RANK_INSIDE), RANK_NONE), none = lane_int(0);
    const lane_i32 order = best->any_hit ? none : order_of(OWNER_BLOCK, none, cell, none, center);
    if (at + LANES <= list->count && rows[LANES - 1] - rows[0] == LANES - 1) {
        lane_store(hits->rank + rows[0], rank);
        lane_store(hits->order + rows[0], order);
        if (!best->any_hit) {
            store_whole_quads(hits->owner + rows[0], cell, lane_int(CUBE_PIECE));
        }
        return;
    }
    FOR_LANES (lane, mask_bits(hit)) {
        hits->rank[rows[lane]] = RANK_INSIDE;
        hits->order[rows[lane]] = lane_get(order, lane);
        hits->owner[rows[lane]] = (quad){{lane_get(cell[0], lane), lane_get(cell[1], lane),
                                          lane_get(cell[2], lane), CUBE_PIECE}};
    }
}

static void overlap_points(hit_search *best, const row_list *list) {
    const scene *seen = best->search.scene;
    const tile *rows = best->search.rows;
    const chunk_entry *entries[TILE_BUFFER];
    _Alignas(64) int32_t places[TILE_BUFFER], bricks[2][TILE_BUFFER], cells[3][TILE_BUFFER],
        refused[TILE_BUFFER];
    candidate_queue queue;
    begin_queue(&queue, &best->search, false);
    const world_view view = queue.view;
    const int count = list->count;
    for (int at = 0; at < count; at += LANES) {
        lane_i32 home[4], cell[4];
        lane_gather_records(rows->chunk, list->rows + at, home);
        lane_gather_records(rows->center, list->rows + at, cell);
        FOR_AXES (a) {
            cell[a] >>= GRID_BITS;
            lane_store(cells[a] + at, cell[a]);
        }
        find_cell_entries(&view, lane_load(list->rows + at), home, cell, mask_where(true),
                          entries + at);
        lane_store(places + at,
                   BRICK_INDEX(cell[0] & DIM_MASK, cell[1] & DIM_MASK, cell[2] & DIM_MASK));
        lane_store(refused + at, home[3]);
    }
    for (int bitmap = 0; bitmap <= seen->usage.partial; bitmap++) {
        for (int at = 0; at < count; at += LANES) {
            UNROLLED
            for (int i = at; i < at + LANES; i++) {
                bricks[bitmap][i] = (int32_t)entries[i]->bits[bitmap]->bricks[places[i]];
            }
        }
    }
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 cell[3] = {lane_load(cells[0] + at), lane_load(cells[1] + at),
                                  lane_load(cells[2] + at)};
        const lane_i32 bit = lane_bit(BRICK_BIT(cell[0], cell[1], cell[2])),
                       classes = lane_load(refused + at);
        const lane_mask live = mask_first(count - at),
                        filled = live & lane_nonzero(lane_load(bricks[SOLID_BITS] + at) & bit);
        lane_mask typed = mask_where(false);
        if (seen->usage.partial) {
            typed = lane_nonzero(lane_load(bricks[PARTIAL_BITS] + at) & bit) &
                    (seen->sensors ? live : filled);
        }
        if (UNLIKELY(mask_any(lane_nonzero(classes)))) {
            typed |= filled & lane_nonzero(entry_flags(entries + at) & classes);
        }
        start_with_cubes(
            best, list, at, mask_without(filled, typed), cell,
            (const lane_i32[3]){cell[0] << GRID_BITS, cell[1] << GRID_BITS, cell[2] << GRID_BITS});
        if (seen->usage.partial || mask_any(typed)) {
            queue_cells(&queue, typed, lane_load(list->rows + at), cell, 0);
            queue_owners(&queue, typed, lane_load(list->rows + at), cell, seen->usage.reached);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}

/** A sphere certainly meets the cube that holds its centre, but any other must be tested. */
ALWAYS_INLINE lane_mask cube_at_center(const lane_probe *probe, const lane_i32 center[3]) {
    lane_i32 offset[3], word = lane_int(0);
    FOR_AXES (a) {
        offset[a] = (center[a] >> GRID_BITS) - probe->corner[a];
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        word |= probe->cubes[z] & lane_flag(lane_equal(offset[2], z), -1);
    }
    return lane_nonzero(word & lane_bit(offset[0] << 3 | offset[1]));
}

/** Takes the rows that fit a probe, and lists the others. */
static void overlap_small(hit_search *best, collider_kind kind, const row_list *list,
                          row_list *large) {
    const scene *seen = best->search.scene;
    const tile *rows = best->search.rows;
    probe_aim aims[AIMED_VECTORS];
    candidate_queue queue;
    begin_queue(&queue, &best->search, false);
    const world_view view = queue.view;
    for (int done = 0; done < list->count; done += AIMED_ROWS) {
        const int end = (int)min_i64(list->count, done + AIMED_ROWS);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            lane_i32 home[4], center[4], low[3], high[3];
            lane_f32 half[4];
            lane_gather_records(rows->chunk, list->rows + at, home);
            lane_gather_records(rows->center, list->rows + at, center);
            lane_gather_quads(rows->extent, list->rows + at, half);
            cells_of_core(center, half, low, high);
            aim_probe(seen, &view, lane_load(list->rows + at), home, low, high,
                      mask_first(end - at), &aims[i]);
            fetch_probe(seen, &aims[i]);
        }
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            const lane_probe probe = read_probe(seen, &aims[i]);
            const lane_i32 row = lane_load(list->rows + at);
            lane_mask hit = probe.any_cube;
            lane_i32 center[4] = {0}, cell[3] = {0};
            if (!best->any_hit || kind != COLLIDER_BOX) {
                lane_gather_records(rows->center, list->rows + at, center);
                first_cell(probe.corner, probe.cubes, cell);
            }
            if (kind != COLLIDER_BOX) {
                hit = cube_at_center(&probe, center) & mask_where(best->any_hit);
            }
            start_with_cubes(best, list, at, hit, cell, center);
            if (kind != COLLIDER_BOX) {
                queue_words(&queue, &queue.cube_words, mask_not(hit), row, probe.corner,
                            probe.cubes);
            }
            queue_partial(&queue, best->any_hit ? mask_not(hit) : mask_where(true), row, &probe);
            add_rows(large, mask_without(mask_first(end - at), aims[i].active), row);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}

static void overlap_blocks(hit_search *best, collider_kind kind, const row_list *list) {
    if (kind == COLLIDER_POINT && best->search.scene->solids) {
        overlap_points(best, list);
        return;
    }
    row_list large;
    clear_list(&large);
    overlap_small(best, kind, list, &large);
    if (large.count > 0) {
        pad_list(&large);
        LANE_NAME(search_blocks_in_bounds)(&best->search, &large);
    }
}

void LANE_NAME(overlap_tile)(const void *job, size_t first, int count) {
    const query *asked = job;
    const scene *seen = &asked->scene;
    const bool any_hit = !wants_details(&asked->out);
    tile rows;
    tile_hits hits;
    row_list lists[COLLIDER_KINDS];
    overlap_search overlap;
    overlap.best = (hit_search){{seen, &rows,
                                 !seen->solids ? collect_layers
                                 : any_hit     ? collect_any
                                               : collect_first},
                                &hits,
                                any_hit,
                                false};
    LANE_NAME(read_tile)(seen, &asked->colliders, first, count, &rows, lists);
    clear_hits(&hits, count);
    if (!seen->solids) {
        memset(overlap.sensed, 0, (size_t)count * sizeof *overlap.sensed);
    }
    for (collider_kind kind = 0; kind < COLLIDER_KINDS; kind++) {
        if (lists[kind].count == 0) {
            continue;
        }
        overlap.test = overlap_test_for(kind);
        if (seen->world && (seen->solids || seen->sensors)) {
            overlap_blocks(&overlap.best, kind, &lists[kind]);
        }
        if (seen->entities) {
            if (seen->solids) {
                keep_misses(&hits, &lists[kind]);
            }
            LANE_NAME(search_entities_in_bounds)(&overlap.best.search, &lists[kind]);
        }
    }
    LANE_NAME(write_hits)(asked, first, count, &rows, &hits);
    if (asked->sensed) {
        memcpy((char *)asked->sensed + first * sizeof *asked->sensed, overlap.sensed,
               (size_t)count * sizeof *asked->sensed);
    }
}
