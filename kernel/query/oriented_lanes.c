/* What the queries of capsules and turned boxes share. */
#include "query/oriented.h"

#include "broad/queue.h"

/** How far inside a collider, and inside a cube, a point must be to prove that they overlap. */
#define SURE_DEPTH 0x1p-13f

/** From the centre to a point just inside the collider's lowest. */
ALWAYS_INLINE void lowest_point(const tile *rows, collider_kind kind, const int32_t *row,
                                lane_f32 point[3]) {
    if (kind != COLLIDER_TURNED) {
        lane_f32 axis[4];
        read_listed_quads(rows->shape, row, axis);
        FOR_AXES (a) {
            point[a] = lane_select(lane_greater(axis[1], 0.0f), -axis[a], axis[a]);
        }
        point[1] -= axis[3] - TUFF_TOUCH;
        return;
    }
    const lane_turned box = load_turned(rows, row);
    lane_f32 reach[3];
    FOR_AXES (a) {
        reach[a] = lane_select(lane_greater(box.axis[a][1], 0.0f), -box.core[a], box.core[a]);
    }
    FOR_AXES (a) {
        point[a] =
            box.axis[0][a] * reach[0] + box.axis[1][a] * reach[1] + box.axis[2][a] * reach[2];
    }
}

/** Most things that overlap the world are sunk into its floor, and then one bit shows it. */
ALWAYS_INLINE lane_mask stands_in_cube(const tile *rows, collider_kind kind, const int32_t *row,
                                       const lane_probe *probe) {
    lane_i32 center[4], cell[3];
    lane_f32 point[3];
    lane_mask sure = probe->any_cube;
    read_listed_records(rows->center, row, center);
    lowest_point(rows, kind, row, point);
    FOR_AXES (a) {
        const lane_f32 at = lane_select(
            sure,
            lane_to_f32(center[a] - probe->corner[a] * GRID_ONE) * (float)GRID_STEP + point[a],
            0.0f);
        cell[a] = lane_truncate(at);
        sure &= lane_less(lane_abs(at - lane_to_f32(cell[a]) - 0.5f), 0.5f - SURE_DEPTH);
    }
    return sure & is_cube_at(probe, cell);
}

/** Takes the rows that fit a probe, and lists the others. */
static NOINLINE void overlap_small(hit_search *best, collider_kind kind, const row_list *list,
                                   row_list *large) {
    const scene *seen = best->search.scene;
    const tile *rows = best->search.rows;
    probe_aim aims[AIMED_VECTORS];
    probe_batch batch;
    batch.count = 0;
    row_list settled;
    candidate_queue queue;
    clear_list(&settled);
    begin_queue(&queue, &best->search, false);
    const world_view view = queue.view;
    for (int done = 0; done < list->count; done += AIMED_ROWS) {
        const int end = (int)min_i64(list->count, done + AIMED_ROWS);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            lane_i32 home[4], center[4], low[3], high[3];
            lane_f32 half[4];
            read_listed_records(rows->chunk, list->rows + at, home);
            read_listed_records(rows->center, list->rows + at, center);
            read_listed_quads(rows->extent, list->rows + at, half);
            cells_of_core(center, half, low, high);
            aim_probe(seen, &view, lane_load(list->rows + at), home, low, high,
                      mask_first(end - at), &aims[i], &batch);
        }
        LANE_NAME(fetch_probes)(seen, &batch);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            const lane_probe probe = read_probe(seen, &aims[i]);
            const lane_i32 row = lane_load(list->rows + at);
            lane_mask hit = mask_where(false);
            if (best->any_hit && mask_any(probe.any_cube)) {
                hit = kind <= COLLIDER_BOX ? probe.any_cube
                                           : stands_in_cube(rows, kind, list->rows + at, &probe);
                add_rows(&settled, hit, row);
            }
            if (mask_any(mask_without(probe.any_cube, hit))) {
                queue_words(&queue, &queue.cube_words, mask_not(hit), row, probe.corner,
                            probe.cubes);
            }
            queue_partial(&queue, mask_not(hit), row, &probe);
            add_rows(large, mask_without(mask_first(end - at), aims[i].active), row);
        }
    }
    LANE_NAME(flush_queue)(&queue);
    for (int i = 0; i < settled.count; i++) {
        best->hits->rank[settled.rows[i]] = RANK_INSIDE;
        best->hits->order[settled.rows[i]] = 0;
    }
}

void LANE_NAME(overlap_blocks_of_kind)(search *finder, const row_list *list) {
    row_list large;
    clear_list(&large);
    overlap_small((hit_search *)finder, (collider_kind)finder->rows->kind[list->rows[0]], list,
                  &large);
    if (large.count > 0) {
        pad_list(&large);
        LANE_NAME(search_blocks_in_bounds)(finder, &large);
    }
}

void LANE_NAME(offer_sweeps)(hit_search *best, const candidates *found, const lane_sweep *sweep,
                             const lane_f32 point[3]) {
    lane_i32 center[4], face = lane_int(0);
    lane_f32 unit[4];
    lane_gather_records(best->search.rows->center, found->row, center);
    lane_gather_quads(best->search.rows->direction, found->row, unit);
    const lane_f32 reach = REACH_OF(unit[3]), zero = lane_float(0.0f),
                   time = lane_abs(lane_select(sweep->inside, zero, lane_max(sweep->enter, 0.0f)));
    lane_hits hits;
    FOR_AXES (a) {
        hits.normal[a] = sweep->normal[a];
        face |= lane_flag(mask_without(lane_equal(lane_abs(sweep->normal[a]), 1.0f), sweep->inside),
                          a + 1);
    }
    hits.hit = sweep->met & (sweep->inside | lane_at_most(sweep->touch, reach));
    hits.rank = lane_select(sweep->inside, lane_int(RANK_INSIDE), lane_bits_of(time) + RANK_TIME);
    hits.order = order_of(found->owner, face, found->box.cell, found->piece, center);
    hits.horizon = lane_min(time + 2.0f * TIE_SLACK(time), reach);
    /* The index keeps no order, so the lowest row is found only by seeing them all. */
    if (found->owner != OWNER_ENTITY) {
        hits.horizon = lane_select(sweep->inside, lane_float(ROW_FINISHED), hits.horizon);
    }
    hits.distance = lane_max(sweep->touch, 0.0f);
    hits.distance *=
        lane_select(lane_greater(hits.distance, LONG_CAST), lane_float(LONG_CAST_SCALE), 1.0f);
    for (int a = 0; best->wants_points && a < 3; a++) {
        const lane_mask flat = lane_equal(face, a + 1);
        lane_fixed at =
            fixed_of(lane_select(mask_without(hits.hit, sweep->inside), point[a], zero));
        at.steps += center[a];
        hits.point[a] = clamp_into_box(&found->box, a, at, flat & lane_less(hits.normal[a], 0.0f),
                                       flat & lane_greater(hits.normal[a], 0.0f));
    }
    LANE_NAME(keep_hits)(best, found, &hits, true);
}
