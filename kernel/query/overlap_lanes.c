/* Overlaps and sensing. For a small box, a plain cube's bit is the whole answer. */
#include "broad/outlines.h"
#include "broad/queue.h"
#include "query/oriented.h"
#include "query/overlap.h"
#include "query/ships.h"

ALWAYS_INLINE void finish_rows(overlap_search *overlap, const int32_t *rows, unsigned lanes) {
    FOR_LANES (lane, lanes) {
        overlap->best.hits->rank[rows[lane]] = RANK_INSIDE;
        overlap->best.hits->order[rows[lane]] = 0;
        *horizon_of(overlap->best.search.rows, rows[lane]) = ROW_FINISHED;
    }
}

static void collect_any(search *self, const candidates *found) {
    overlap_search *overlap = (overlap_search *)self;
    finish_rows(overlap, found->row, overlap->test(self, found));
}

static unsigned collect_any_outline(search *self, const outlines *found) {
    lane_mask met;
    const lane_mask settled = cores_meet_outlines(self, found, &met);
    finish_rows((overlap_search *)self, found->row, mask_bits(met));
    return mask_bits(settled);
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

static float time_to_box(search *self, const candidates *box) {
    return ((overlap_search *)self)->test(self, box) ? 0.0f : NEVER;
}

/** Puts in the tile what has been read of a vector of valid rows that have no layers of their own.
 */
ALWAYS_INLINE void keep_vector(tile *rows, int at, const lane_i32 home[4], const lane_i32 center[3],
                               const lane_f32 extent[3], lane_f32 radius) {
    store_whole_quads(rows->chunk + at, home, home[3]);
    store_whole_quads(rows->center + at, center, lane_int(0));
    store_vector_quads(rows->extent + at, extent, radius);
    clear_horizons(rows, at);
}

/** A vector of boxes or spheres, and its probe. */
typedef struct aimed_rows {
    probe_aim aim;
    lane_i32 home[4], center[3];
    lane_f32 extent[3];
    lane_mask near; /**< An entity. */
} aimed_rows;

ALWAYS_INLINE void aim_rows(const overlap_search *overlap, const world_view *view,
                            const lane_size *common, int at, aimed_rows *to, probe_batch *batch) {
    const scene *seen = &overlap->asked->scene;
    const collider_arrays *from = &overlap->asked->colliders;
    const lane_rows rows = rows_at(overlap->first, at, overlap->count);
    const lane_place center = load_places(&from->position, rows);
    const lane_size size = from->halves.x ? load_sizes(&from->halves, from->half, rows) : *common;
    lane_i32 low[3], high[3];
    FOR_AXES (a) {
        to->home[a] = center.chunk[a];
        to->center[a] = center.local[a];
        to->extent[a] = size.extent[a];
    }
    to->home[3] = classes_refused_at(overlap, rows);
    cells_of_core(center.local, size.extent, low, high);
    to->near = near_entities(seen, center.chunk, low, high);
    aim_probe(seen, view, lane_numbers() + at, to->home, low, high,
              center.usable & size.valid & lane_nonzero(kinds_by_size(from->kind, &size)), &to->aim,
              batch);
}

ALWAYS_INLINE void judge_rows(overlap_search *overlap, candidate_queue *queue, int at,
                              const aimed_rows *rows) {
    const bool any_hit = overlap->best.any_hit,
               is_box = overlap->asked->colliders.kind == COLLIDER_BOX;
    const lane_probe probe = read_probe(&overlap->asked->scene, &rows->aim);
    lane_mask hit = probe.any_cube;
    lane_i32 cell[3] = {0};
    if (!is_box) {
        /* A sphere certainly meets the cube that holds its centre, but any other must be tested. */
        FOR_AXES (a) {
            cell[a] = (rows->center[a] >> GRID_BITS) - probe.corner[a];
        }
        hit = is_cube_at(&probe, cell) & mask_where(any_hit);
    } else if (!any_hit) {
        first_cell(probe.corner, probe.cubes, cell);
    }
    const lane_mask open = any_hit ? mask_not(hit) : mask_where(true),
                    cubes = probe.any_cube & mask_without(mask_where(!is_box), hit);
    const bool tests = mask_any((open & probe.any_partial) | cubes);
    if (tests && !overlap->all_read) {
        keep_vector(overlap->best.search.rows, at, rows->home, rows->center, rows->extent,
                    is_box ? lane_float(0.0f) : rows->extent[0]);
    }
    if (start_with_cubes(overlap, any_hit, at, hit, mask_not(rows->aim.active), rows->near, cell,
                         rows->center)) {
        read_vector(overlap, at);
    }
    if (tests) {
        if (!is_box) {
            queue_words(queue, &queue->cube_words, cubes, lane_numbers() + at, probe.corner,
                        probe.cubes);
        }
        queue_partial(queue, open, lane_numbers() + at, &probe);
    }
}

static void overlap_volumes(overlap_search *overlap) {
    const lane_size common =
        load_sizes(&(tuff_vectors){0}, overlap->asked->colliders.half, (lane_rows){0, LANES});
    aimed_rows aimed[AIMED_VECTORS];
    probe_batch batch;
    batch.count = 0;
    candidate_queue queue;
    begin_queue(&queue, &overlap->best.search, false);
    const world_view view = queue.view;
    for (int done = 0; done < overlap->count; done += AIMED_ROWS) {
        const int end = (int)min_i64(overlap->count, done + AIMED_ROWS);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            aim_rows(overlap, &view, &common, at, &aimed[i], &batch);
        }
        LANE_NAME(fetch_probes)(&overlap->asked->scene, &batch);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            judge_rows(overlap, &queue, at, &aimed[i]);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}

/** Gives a source the rows of each kind in turn. */
static void search_by_kind(overlap_search *overlap, const row_list *list,
                           void (*source)(search *, const row_list *)) {
    search *finder = &overlap->best.search;
    unsigned present = 0;
    for (int i = 0; i < list->count; i++) {
        present |= 1u << finder->rows->kind[list->rows[i]];
    }
    FOR_LANES (kind, present & ((1u << COLLIDER_KINDS) - 1)) {
        row_list same;
        clear_list(&same);
        for (int at = 0; present != 1u << kind && at < list->count; at += LANES) {
            const lane_i32 row = lane_load(list->rows + at);
            add_rows(&same,
                     mask_first(list->count - at) &
                         lane_equal(lane_gather(finder->rows->kind, row), (int32_t)kind),
                     row);
        }
        pad_list(&same);
        overlap->test = overlap_test_for((collider_kind)kind);
        source(finder, same.count > 0 ? &same : list);
    }
}

static NOINLINE void overlap_blocks(overlap_search *overlap) {
    const scene *seen = &overlap->asked->scene;
    const collider_kind kind = overlap->asked->colliders.kind;
    search *finder = &overlap->best.search;
    overlap->test = overlap_test_for(kind);
    if (finder->collect == collect_any && kind <= COLLIDER_BOX && !seen->skips_short_cuts) {
        finder->collect_outlines = collect_any_outline;
    }
    if (kind == COLLIDER_POINT && seen->solids && !seen->world_by_row) {
        LANE_NAME(overlap_points)(overlap);
    } else {
        overlap_volumes(overlap);
    }
    finder->collect_outlines = NULL;
    pad_list(&overlap->hard);
    search_by_kind(overlap, &overlap->hard, LANE_NAME(search_blocks_in_bounds));
}

void LANE_NAME(overlap_rows)(hit_search *best, collider_kind kind, const row_list *list) {
    overlap_search overlap;
    overlap.best = *best;
    overlap.best.search.collect = best->any_hit ? collect_any : collect_first;
    overlap.best.search.time_to_box = time_to_box;
    overlap.best.search.finishes_rows = true;
    overlap.best.search.drops_finished = best->any_hit;
    overlap.test = overlap_test_for(kind);
    LANE_NAME(overlap_blocks_of_kind)(&overlap.best.search, list);
}

/** An area is sensed by its own layers, and a solid ship by those of its sensor parts. */
static void sense_aboard(void *user, ship_tile *aboard) {
    overlap_search *outer = user, inner;
    tile_hits hits;
    inner.best = (hit_search){
        .search = {.scene = &aboard->scene, .rows = &aboard->rows, .collect = collect_layers},
        .hits = &hits};
    clear_hits(&hits, aboard->count);
    memset(inner.sensed, 0, (size_t)aboard->count * sizeof *inner.sensed);
    for (collider_kind kind = 0; kind < COLLIDER_KINDS; kind++) {
        inner.test = overlap_test_for(kind);
        LANE_NAME(search_blocks_aboard)(&inner.best.search, aboard, kind, false);
    }
    for (int at = 0; at < aboard->count; at++) {
        const int32_t row = aboard->outer_row[at];
        const ship *frame = aboard->ship[at];
        if (hits.rank[at] != RANK_NONE) {
            outer->best.hits->rank[row] = RANK_INSIDE;
            outer->best.hits->order[row] = 0;
            outer->sensed[row] |=
                frame->is_area
                    ? (int32_t)outer->asked->scene.ships->rows.collision_layers[frame->row]
                    : inner.sensed[at];
        }
    }
}

static void overlap_ships(overlap_search *overlap) {
    row_list *near = &overlap->near;
    const int count = near->count;
    clear_list(near);
    for (int i = 0; i < count; i++) {
        near->rows[near->count] = near->rows[i];
        near->count += overlap->best.search.rows->kind[near->rows[i]] != COLLIDER_INVALID;
    }
    pad_list(near);
    if (overlap->asked->scene.solids) {
        LANE_NAME(find_ship_hits)(&overlap->best, near, BY_NOTHING, LANE_NAME(overlap_rows));
    } else {
        LANE_NAME(search_ships)(&overlap->best.search, near, false, sense_aboard, overlap);
    }
}

static void overlap_entities(overlap_search *overlap) {
    row_list *near = &overlap->near;
    const int count = near->count;
    pad_list(near);
    if (overlap->asked->scene.solids) {
        /* A block is named before an entity. */
        clear_list(near);
        for (int at = 0; at < count; at += LANES) {
            const lane_i32 row = lane_load(near->rows + at);
            add_rows(near,
                     mask_first(count - at) &
                         lane_equal(lane_gather(overlap->best.hits->rank, row), RANK_NONE),
                     row);
        }
        pad_list(near);
    }
    search_by_kind(overlap, near, LANE_NAME(search_entities_in_bounds));
    if (overlap->asked->scene.ships) {
        overlap_ships(overlap);
    }
}

void LANE_NAME(overlap_tile)(const void *job, size_t first, int count) {
    const query *asked = job;
    const scene *seen = &asked->scene;
    const bool any_hit = !wants_details(&asked->out),
               has_blocks = seen->world && (seen->solids || seen->sensors);
    tile rows;
    tile_hits hits;
    overlap_search overlap;
    overlap.best = (hit_search){{.scene = seen,
                                 .rows = &rows,
                                 .collect = !seen->solids ? collect_layers
                                            : any_hit     ? collect_any
                                                          : collect_first},
                                &hits,
                                any_hit,
                                false};
    overlap.best.search.time_to_box = time_to_box;
    overlap.best.search.finishes_rows = true;
    overlap.best.search.drops_finished = any_hit;
    clear_list(&overlap.hard);
    clear_list(&overlap.near);
    overlap.asked = asked;
    overlap.first = first;
    overlap.count = count;
    overlap.all_read = asked->colliders.shapes || !any_hit || !has_blocks || seen->rule_by_row ||
                       seen->world_by_row || asked->colliders.position.form != TUFF_FORM_F64;
    if (overlap.all_read) {
        LANE_NAME(read_rows)(seen, &asked->colliders, first, 0, count, &rows);
    }
    if (!seen->solids) {
        memset(overlap.sensed, 0, (size_t)count * sizeof *overlap.sensed);
    }
    if (has_blocks && !asked->colliders.shapes) {
        overlap_blocks(&overlap);
    } else {
        clear_hits(&hits, count);
        for (int at = 0; at < count; at += LANES) {
            add_rows(&overlap.near, mask_first(count - at), lane_numbers() + at);
        }
        if (has_blocks) {
            pad_list(&overlap.near);
            search_by_kind(&overlap, &overlap.near, LANE_NAME(overlap_blocks_of_kind));
        }
    }
    if (seen->entities) {
        overlap_entities(&overlap);
    }
    LANE_NAME(write_hits)(asked, first, count, &rows, &hits);
    if (asked->sensed) {
        memcpy((char *)asked->sensed + first * sizeof *asked->sensed, overlap.sensed,
               (size_t)count * sizeof *asked->sensed);
    }
}
