#include "query/hits.h"

#include "broad/probe.h"

/** For hits that rank and order cannot tell apart. */
static bool owner_precedes(const quad *one, const quad *other) {
    for (int i = 0; i < 4; i++) {
        if (one->whole[i] != other->whole[i]) {
            return one->whole[i] < other->whole[i];
        }
    }
    return false;
}

/** With no branch, and no store whose address waits for the comparison: later loads would too. */
ALWAYS_INLINE void keep_offers(hit_search *best, const int32_t rows[LANES], unsigned lanes,
                               const tile_hits *offers, const float horizons[LANES], int columns) {
    static const size_t offsets[4] = {
        0, offsetof(tile_hits, surface) - offsetof(tile_hits, owner),
        offsetof(tile_hits, point_blocks) - offsetof(tile_hits, owner),
        offsetof(tile_hits, point_steps) - offsetof(tile_hits, owner)};
    tile_hits *kept = best->hits;
    tile *asking = best->search.rows;
    FOR_LANES (lane, lanes) {
        const int32_t row = rows[lane];
        const int64_t offered = (int64_t)offers->rank[lane] << 32 | (uint32_t)offers->order[lane],
                      old = (int64_t)kept->rank[row] << 32 | (uint32_t)kept->order[row];
        const quad *winner = &offers->owner[lane], *holder = &kept->owner[row];
        if (UNLIKELY(offered == old) && owner_precedes(winner, holder)) {
            holder = winner;
        }
        KEEP_SCALAR(winner);
        KEEP_SCALAR(holder);
        winner = offered < old ? winner : holder;
        KEEP_SCALAR(winner);
        const int64_t key = min_i64(offered, old);
        kept->rank[row] = (int32_t)(key >> 32);
        kept->order[row] = (int32_t)key;
        UNROLLED
        for (int i = 0; i < columns; i++) {
            memmove((char *)&kept->owner[row] + offsets[i], (const char *)winner + offsets[i],
                    sizeof(quad));
        }
        float *horizon = horizon_of(asking, row);
        *horizon = *horizon < horizons[lane] ? *horizon : horizons[lane];
    }
}

void LANE_NAME(keep_hits)(hit_search *best, const candidates *found, const lane_hits *hits,
                          bool with_surface) {
    const unsigned lanes = mask_bits(hits->hit);
    /* Only its first rows are used. Its layout lets one address stand for all of a hit. */
    tile_hits offers;
    float horizons[LANES];
    lane_spill(offers.rank, hits->rank);
    lane_spill(offers.order, hits->order);
    lane_spill(horizons, lane_bits_of(hits->horizon));
    store_whole_quads(offers.owner, found->box.cell, found->piece);
    if (!with_surface) {
        keep_offers(best, found->row, lanes, &offers, horizons, 1);
        return;
    }
    store_vector_quads(offers.surface, hits->normal, hits->distance);
    if (!best->wants_points) {
        keep_offers(best, found->row, lanes, &offers, horizons, 2);
        return;
    }
    const lane_fixed *point = hits->point;
    lane_store_records(offers.point_blocks, point[0].blocks, point[1].blocks, point[2].blocks,
                       lane_int(0));
    lane_store_records(offers.point_steps, point[0].steps, point[1].steps, point[2].steps,
                       lane_int(0));
    keep_offers(best, found->row, lanes, &offers, horizons, 4);
}

/** What a vector of rows came to. */
typedef struct lane_outcome {
    lane_rows rows;
    int at; /**< In the tile. */
    lane_mask valid, stopped, hit;
} lane_outcome;

ALWAYS_INLINE void write_points(const query *asked, const tile *rows, const tile_hits *hits,
                                const lane_outcome *outcome, lane_mask on_surface,
                                const lane_f32 unit[3], lane_f32 distance) {
    lane_i32 home[4], center[4], blocks[4], steps[4];
    lane_place point;
    lane_load_records(rows->chunk + outcome->at, home);
    lane_load_records(rows->center + outcome->at, center);
    if (asked->colliders.travels) {
        lane_load_records(hits->point_blocks + outcome->at, blocks);
        lane_load_records(hits->point_steps + outcome->at, steps);
    }
    FOR_AXES (a) {
        point.chunk[a] = home[a];
        point.local[a] = center[a];
        if (asked->colliders.travels) {
            const lane_fixed travel = fixed_of(unit[a] * distance);
            const lane_i32 rest = lane_select(on_surface, steps[a], center[a] + travel.steps),
                           whole = lane_select(on_surface, blocks[a], travel.blocks) +
                                   (rest >> GRID_BITS);
            /* A place beyond the world becomes its edge. */
            const lane_i32 wanted = whole >> DIM_BITS, far = lane_int(1 << 20);
            const lane_i32 chunks =
                lane_min(lane_max(wanted, INT32_MIN - lane_min(home[a], INT32_MIN + far)),
                         INT32_MAX - lane_max(home[a], INT32_MAX - far));
            point.chunk[a] += chunks;
            point.local[a] = (rest & (GRID_ONE - 1)) + (whole & DIM_MASK) * GRID_ONE;
            point.local[a] = lane_select(lane_equal(chunks, wanted), point.local[a],
                                         lane_flag(lane_greater(wanted, chunks), DIM * GRID_ONE));
        }
    }
    store_places(&asked->out.point, outcome->rows, outcome->valid, &point);
}

ALWAYS_INLINE void write_surfaces(const query *asked, const tile *rows, const tile_hits *hits,
                                  const lane_outcome *outcome, lane_mask inside) {
    const lane_f32 zero = lane_float(0.0f);
    const lane_mask on_surface = mask_without(outcome->hit, inside);
    lane_f32 surface[4] = {zero, zero, zero, zero}, unit[4] = {zero, zero, zero, zero};
    if (asked->colliders.travels) {
        lane_load_quads(hits->surface + outcome->at, surface);
        lane_load_quads(rows->direction + outcome->at, unit);
        /* Adding zero turns a negative zero into zero. */
        FOR_AXES (a) {
            surface[a] = lane_select(on_surface, surface[a], zero) + 0.0f;
        }
        const lane_f32 stop = lane_min(
            lane_select(mask_without(outcome->stopped, inside), surface[3], zero), unit[3]);
        surface[3] =
            lane_select(outcome->valid, lane_select(outcome->stopped, stop, unit[3]), zero) + 0.0f;
    }
    store_elements(asked->out.distance, 0, 4, outcome->rows, lane_bits_of(surface[3]));
    store_vectors(&asked->out.normal, outcome->rows, mask_where(true), surface);
    if (asked->out.point.x) {
        write_points(asked, rows, hits, outcome, on_surface, unit, surface[3]);
    }
}

static void write_blocks(const query *asked, size_t first, const tile *rows, const tile_hits *hits,
                         const row_list *list) {
    const tuff_hits out = asked->out;
    const scene *seen = &asked->scene;
    for (const int32_t *row = list->rows; out.cell && row < list->rows + list->count; row++) {
        const int32_t *home = rows->chunk[*row].whole, *owner = hits->owner[*row].whole;
        const tuff_cell cell = {(int64_t)home[0] * DIM + owner[0],
                                (int64_t)home[1] * DIM + owner[1],
                                (int64_t)home[2] * DIM + owner[2]};
        WRITE_ROW(out.cell, first + (size_t)*row, cell);
    }
    for (const int32_t *row = list->rows; out.part && row < list->rows + list->count; row++) {
        out.part[first + (size_t)*row] =
            seen->blocks->pieces.pieces[hits->owner[*row].whole[3]].traits & PIECE_PART;
    }
    if (!out.block || list->count == 0) {
        return;
    }
    const world_view view = view_of(seen, rows);
    const chunk_entry *entries[TILE_BUFFER];
    int32_t indices[TILE_BUFFER];
    for (int at = 0; at < list->count; at += LANES) {
        lane_i32 home[4], owner[4];
        lane_gather_records(rows->chunk, list->rows + at, home);
        lane_gather_records(hits->owner, list->rows + at, owner);
        find_cell_entries(&view, lane_load(list->rows + at), home, owner, mask_where(true),
                          entries + at);
        lane_store(indices + at, index_in_chunk(owner));
    }
    for (int i = 0; i < list->count; i++) {
        const tuff_block id = entry_block(entries[i], indices[i]);
        WRITE_ROW(out.block, first + (size_t)list->rows[i], id);
    }
}

ALWAYS_INLINE void write_entity(const query *asked, size_t at, const int32_t owner[4]) {
    const tuff_hits *out = &asked->out;
    const size_t row = owner[3] & ROW_MASK;
    const ship *frame = ship_of_row(asked->scene.entities, row);
    WRITE_ROW(out->entity, at, asked->scene.entities->rows.id[row]);
    if (frame && !frame->is_prop) {
        const tuff_cell cell = {owner[0], owner[1], owner[2]};
        const uint8_t part = (uint8_t)(owner[3] >> ROW_BITS);
        WRITE_ROW(out->cell, at, cell);
        WRITE_ROW(out->part, at, part);
        if (out->block) {
            const tuff_block id = world_block_at(frame->grid, (int64_t[3]){cell.x, cell.y, cell.z});
            WRITE_ROW(out->block, at, id);
        }
    }
}

/** For rows that do not travel, and whose flags alone are wanted. */
static void write_overlap_flags(uint8_t *flags, size_t first, int count, const tile *rows,
                                const tile_hits *hits) {
    for (int at = 0; at < count; at += LANES) {
        store_elements(flags, 0, 1, rows_at(first, at, count),
                       lane_flag(lane_less(lane_load(hits->rank + at), RANK_NONE), TUFF_HIT) |
                           lane_flag(lane_equal(lane_load(rows->kind + at), COLLIDER_INVALID),
                                     TUFF_HIT_INVALID));
    }
}

void LANE_NAME(write_hits)(const query *asked, size_t first, int count, const tile *rows,
                           const tile_hits *hits) {
    if (!asked->colliders.travels && !wants_details(&asked->out)) {
        write_overlap_flags(asked->out.flags, first, count, rows, hits);
        return;
    }
    const tuff_hits *out = &asked->out;
    const bool detailed = wants_details(out),
               flags_inside = asked->colliders.travels && !asked->any_hit;
    row_list blocks, entities;
    clear_list(&blocks);
    clear_list(&entities);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 rank = lane_load(hits->rank + at),
                       owner = lane_load(hits->order + at) >> ORDER_OWNER_SHIFT;
        lane_outcome outcome = {.rows = rows_at(first, at, count),
                                .at = at,
                                .stopped = lane_less(rank, RANK_NONE),
                                .valid = lane_less(lane_load(rows->kind + at), COLLIDER_INVALID)};
        const lane_mask missing = outcome.stopped & lane_equal(owner, OWNER_MISSING),
                        hit = mask_without(outcome.stopped, missing),
                        inside = lane_less(rank, RANK_TIME);
        store_elements(out->flags, 0, 1, outcome.rows,
                       lane_flag(hit, TUFF_HIT) |
                           lane_flag(hit & inside, flags_inside ? TUFF_HIT_INSIDE : 0) |
                           lane_flag(missing, TUFF_HIT_UNLOADED) |
                           lane_flag(mask_not(outcome.valid), TUFF_HIT_INVALID));
        if (detailed) {
            outcome.hit = hit;
            if (out->cell) {
                fetch_next_tile(out->cell, 0, sizeof *out->cell, outcome.rows);
            }
            add_rows(&blocks, hit & lane_equal(owner, OWNER_BLOCK), lane_numbers() + at);
            add_rows(&entities, hit & lane_equal(owner, OWNER_ENTITY), lane_numbers() + at);
            write_surfaces(asked, rows, hits, &outcome, inside);
        }
    }
    if (!detailed) {
        return;
    }
    clear_rows(out->cell, sizeof *out->cell, first, count);
    clear_rows(out->block, sizeof *out->block, first, count);
    clear_rows(out->part, sizeof *out->part, first, count);
    clear_rows(out->entity, sizeof *out->entity, first, count);
    pad_list(&blocks);
    write_blocks(asked, first, rows, hits, &blocks);
    for (const int32_t *row = entities.rows; row < entities.rows + entities.count; row++) {
        write_entity(asked, first + (size_t)*row, hits->owner[*row].whole);
    }
}
