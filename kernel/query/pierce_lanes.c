/* Piercing rays: a collector that keeps where each ray enters and leaves every piece. */
#include "query/pierce.h"

#include "broad/probe.h"
#include "query/hits.h"
#include "simd/backend.h"

/** How many rows share the pool at first. After that it follows what they have met. */
#define FIRST_GROUP_ROWS 48
/** The diagonals of a cell, and of one with an overhang on every side, rounded up. */
#define CELL_SPAN 1.8f
#define OVERHANG_SPAN 5.3f

typedef struct pierce_search {
    search search;
    const pierce_job *job;
    bool wants_blocks;
    float margins[TILE_BUFFER];
    crossing_pool pool;
} pierce_search;

/** Where a point that starts in a hull is within a touch of a sloped face that it heads out by. */
ALWAYS_INLINE wide_mask leaves_by_slope(const wide_hulls *hulls, const wide_box *point,
                                        const wide direction[3]) {
    wide_mask leaves = wide_where(false);
    for (uint32_t i = 0; i < hulls->faces; i++) {
        const wide_plane plane = hull_plane(hulls, i, false);
        leaves |= wide_greater(wide_dot(plane.normal, direction), PARALLEL) &
                  wide_greater(core_gap(&plane, point), -TOUCH);
    }
    return leaves;
}

/** Goes on from the bounds of hulls to their sloped faces. Returns the lanes that miss. */
static unsigned cross_hulls(const search *finder, const candidates *found, const lane_i32 center[3],
                            const lane_f32 unit[3], unsigned lanes, lane_interval *inside) {
    const wide zero = wide_number(0.0), no_size[3] = {zero, zero, zero};
    float entries[LANES], exits[LANES];
    unsigned missed = 0;
    lane_store_f32(entries, inside->enter);
    lane_store_f32(exits, inside->exit);
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide local[3], direction[3];
        const wide_hulls hulls = pick_hulls(finder, found, &pick, center, local);
        pick_vector(unit, &pick, direction);
        const wide_box point = wide_box_of(local, no_size);
        const slope_interval slopes = cross_slopes(&hulls, &point, direction, false);
        const wide enter = wide_from_f32(&inside->enter, &pick),
                   exit = wide_from_f32(&inside->exit, &pick),
                   entry = wide_max(wide_max(slopes.enter, enter), 0.0),
                   slack = (wide_max(enter, 0.0) + 1.0) * TIME_ROUNDING;
        wide_mask met = wide_at_most(wide_max(slopes.enter, 0.0), slopes.exit) &
                        wide_at_most(entry, wide_min(exit, slopes.exit) + slack);
        const wide_mask from_inside = met & wide_equal(entry, 0.0);
        if (wide_any(from_inside)) {
            met &= ~(from_inside & leaves_by_slope(&hulls, &point, direction));
        }
        missed |= unpick_bits(~met, &pick);
        for (int i = 0; i < pick.count; i++) {
            entries[pick.lane[i]] = (float)wide_get(wide_min(entry, NEVER), i);
            exits[pick.lane[i]] = (float)wide_get(wide_min(exit, wide_max(slopes.exit, 0.0)), i);
        }
    }
    inside->enter = lane_load_f32(entries);
    inside->exit = lane_load_f32(exits);
    return missed;
}

/** A ray that starts within a touch of a face that it heads out by has already left. */
ALWAYS_INLINE lane_mask leaves_by_face(const lane_gaps *gaps, const lane_f32 unit[3]) {
    lane_mask leaves = mask_where(false);
    FOR_AXES (a) {
        leaves |= (lane_greater(unit[a], 0.0f) & lane_less(gaps->high[a], TUFF_TOUCH)) |
                  (lane_less(unit[a], 0.0f) & lane_greater(gaps->low[a], -TUFF_TOUCH));
    }
    return leaves;
}

static void look_up_blocks(const search *finder, const candidates *found, lane_mask met,
                           int32_t blocks[LANES]) {
    const world_view view = view_of(finder->scene, finder->rows);
    const chunk_entry *entries[LANES];
    lane_i32 home[4];
    lane_gather_records(finder->rows->chunk, found->row, home);
    find_cell_entries(&view, lane_load(found->row), home, found->box.cell, met, entries);
    lane_store(blocks, index_in_chunk(found->box.cell));
    for (int i = 0; i < LANES; i++) {
        blocks[i] = entry_block(entries[i], blocks[i]);
    }
}

ALWAYS_INLINE void keep_crossings(pierce_search *self, const candidates *found, lane_mask met,
                                  lane_f32 entry, lane_f32 exit) {
    const bool is_entity = found->owner == OWNER_ENTITY;
    float entries[LANES], exits[LANES];
    int32_t owners[3][LANES], pieces[LANES], traits[LANES], blocks[LANES] = {0};
    lane_store_f32(entries, entry);
    lane_store_f32(exits, exit);
    lane_store(pieces, is_entity ? lane_int(CUBE_PIECE) : found->piece);
    lane_store(traits, is_entity ? lane_int(0) : found->traits);
    FOR_AXES (a) {
        lane_store(owners[a], !is_entity ? found->box.cell[a]
                              : a == 0   ? found->piece
                                         : lane_int(0));
    }
    if (self->wants_blocks && found->owner == OWNER_BLOCK) {
        look_up_blocks(&self->search, found, met, blocks);
    }
    FOR_LANES (lane, mask_bits(met)) {
        const int32_t row = found->row[lane];
        if (row >= self->pool.end_row) {
            continue;
        }
        if (found->owner == OWNER_MISSING) {
            float *unloaded = &self->pool.chains[row].unloaded;
            *unloaded = entries[lane] < *unloaded ? entries[lane] : *unloaded;
            continue;
        }
        add_crossing(&self->pool, row,
                     &(crossing){.entry = entries[lane],
                                 .exit = exits[lane],
                                 .owner = {owners[0][lane], owners[1][lane], owners[2][lane]},
                                 .block = (tuff_block)blocks[lane],
                                 .part = traits[lane] & PIECE_PART,
                                 .is_entity = is_entity,
                                 .is_whole = pieces[lane] == CUBE_PIECE});
    }
}

/** Returns where the rays cross the candidates. */
ALWAYS_INLINE lane_mask cross_pieces(const search *finder, const candidates *found, lane_f32 *entry,
                                     lane_f32 *exit) {
    lane_i32 center[4];
    lane_f32 unit[4], inverse[4];
    lane_gaps gaps;
    lane_gather_records(finder->rows->center, found->row, center);
    lane_gather_quads(finder->rows->direction, found->row, unit);
    lane_gather_quads(finder->rows->inverse, found->row, inverse);
    if (found->owner == OWNER_ENTITY) {
        lane_f32 margin[4];
        lane_gather_quads(finder->rows->extent, found->row, margin);
        gaps = gaps_from_box(&found->box, center, margin);
    } else {
        gaps = gaps_from_point(&found->box, center);
    }
    lane_interval inside = cross_box(&gaps, inverse);
    lane_mask met = found->live & inside.met;
    const unsigned hulls = hull_lanes(found, met);
    if (hulls) {
        met = mask_without(
            met, mask_from_bits(cross_hulls(finder, found, center, unit, hulls, &inside)));
    }
    const lane_mask from_inside = met & lane_at_most(inside.enter, 0.0f);
    if (mask_any(from_inside) && found->owner != OWNER_MISSING) {
        met = mask_without(met, from_inside & leaves_by_face(&gaps, unit));
    }
    met &= lane_at_most(inside.enter, REACH_OF(unit[3]));
    /* Adding zero turns a negative zero into zero. */
    *entry = lane_min(lane_max(inside.enter, 0.0f), unit[3]) + 0.0f;
    *exit = lane_min(lane_max(inside.exit, *entry), unit[3]) + 0.0f;
    return met;
}

static void collect_crossings(search *finder, const candidates *found) {
    lane_f32 entry, exit;
    const lane_mask met = cross_pieces(finder, found, &entry, &exit);
    if (mask_any(met)) {
        keep_crossings((pierce_search *)finder, found, met, entry, exit);
    }
}

/** A grid's cells are crossed one by one, and a prop once, from its first piece to its last. */
typedef struct ship_piercing {
    search search;
    crossing_pool *pool;
    const ship_tile *aboard;
    float resumes_at, entry[TILE_ROWS], exit[TILE_ROWS];
} ship_piercing;

static void keep_aboard(const ship_piercing *self, int32_t at, crossing met) {
    const int32_t row = self->aboard->outer_row[at];
    const float start = self->aboard->start[at], length = self->pool->rows->direction[row].real[3];
    met.entry = met.entry + start < length ? met.entry + start : length;
    met.exit = met.exit + start < length ? met.exit + start : length;
    met.owner[0] = (int32_t)self->aboard->ship[at]->row;
    met.is_entity = true;
    if (row < self->pool->end_row && met.entry >= self->resumes_at - OVERHANG_SPAN) {
        add_crossing(self->pool, row, &met);
    }
}

static void collect_aboard(search *finder, const candidates *found) {
    ship_piercing *self = (ship_piercing *)finder;
    float entries[LANES], exits[LANES];
    int32_t blocks[LANES];
    lane_f32 entry, exit;
    const lane_mask met = cross_pieces(finder, found, &entry, &exit);
    lane_store_f32(entries, entry);
    lane_store_f32(exits, exit);
    look_up_blocks(finder, found, met, blocks);
    FOR_LANES (lane, mask_bits(met)) {
        const int32_t at = found->row[lane];
        int32_t cell[3];
        if (self->aboard->ship[at]->is_prop) {
            self->entry[at] = entries[lane] < self->entry[at] ? entries[lane] : self->entry[at];
            self->exit[at] = exits[lane] > self->exit[at] ? exits[lane] : self->exit[at];
            continue;
        }
        FOR_AXES (a) {
            cell[a] = finder->rows->chunk[at].whole[a] * DIM + lane_get(found->box.cell[a], lane);
        }
        keep_aboard(self, at,
                    (crossing){.entry = entries[lane],
                               .exit = exits[lane],
                               .owner = {0, pack_column(cell[0], cell[2]), cell[1]},
                               .block = (tuff_block)blocks[lane],
                               .part = lane_get(found->traits, lane) & PIECE_PART,
                               .is_whole = lane_get(found->piece, lane) == CUBE_PIECE});
    }
}

static void pierce_aboard(void *user, ship_tile *aboard) {
    pierce_search *outer = user;
    ship_piercing self;
    self.search =
        (search){.scene = &aboard->scene, .rows = &aboard->rows, .collect = collect_aboard};
    self.pool = &outer->pool;
    self.aboard = aboard;
    self.resumes_at = outer->search.scene->resumes_at;
    for (int at = 0; at < aboard->count; at++) {
        const ship *frame = aboard->ship[at];
        self.entry[at] = INFINITY;
        self.exit[at] = 0.0f;
        if (frame->is_prop) {
            /* Its far side counts, however soon the ray ends. */
            *horizon_of(&aboard->rows, at) =
                (float)min_f64(REACH_OF(aboard->rows.direction[at].real[3]),
                               *horizon_of(&aboard->rows, at) + 2.0 * TUFF_MAX_PROP_SIZE);
        }
    }
    LANE_NAME(search_blocks_aboard)(&self.search, aboard, COLLIDER_POINT, true);
    for (int at = 0; at < aboard->count; at++) {
        if (self.entry[at] <= self.exit[at]) {
            keep_aboard(
                &self, at,
                (crossing){.entry = self.entry[at], .exit = self.exit[at], .is_whole = true});
        }
    }
}

/** Empties the pool, and fills it with the crossings of the listed rows, or of the first few. */
static void find_crossings(pierce_search *self, const row_list *list) {
    crossing_pool *pool = &self->pool;
    tile *rows = self->search.rows;
    const int32_t *end = list->rows + list->count;
    pool->first_row = list->rows[0];
    pool->end_row = end[-1] + 1;
    pool->is_cut = false;
    pool->used = 0;
    pool->first_free = NO_CROSSING;
    for (int32_t row = pool->first_row; row < pool->end_row; row++) {
        crossing_chain *chain = &pool->chains[row];
        *chain = (crossing_chain){
            .furthest = NO_CROSSING, .budget = chain->budget, .unloaded = INFINITY};
        *horizon_of(rows, row) = REACH_OF(rows->direction[row].real[3]);
        rows->extent[row] = (quad){{0}};
    }
    LANE_NAME(search_blocks_along_rays)(&self->search, list);
    if (!self->search.scene->entities) {
        return;
    }
    row_list open;
    clear_list(&open);
    for (const int32_t *row = list->rows; row < end && *row < pool->end_row; row++) {
        const float margin = self->margins[*row];
        rows->extent[*row] = (quad){.real = {margin, margin, margin, 0.0f}};
        open.rows[open.count++] = *row;
    }
    pad_list(&open);
    LANE_NAME(search_entities_along_paths)(&self->search, &open);
    LANE_NAME(search_ships)(&self->search, &open, true, pierce_aboard, self);
}

/** Lists a row that the pool holds, and searches again for whatever was put off. */
static void list_row(pierce_search *self, size_t first, int32_t row, list_sink *sink) {
    crossing_pool *pool = &self->pool;
    const scene *whole = self->search.scene;
    ray_progress ray = {0};
    while (!tuff_list_pierced(self->job, pool, first, row, &ray, sink)) {
        scene rest = *whole;
        row_list alone = {.count = 1, .rows = {row}};
        pad_list(&alone);
        pool->resumed = true;
        pool->from = pool->cut;
        rest.resumes_at = pool->from.entry - PIERCE_SLACK(pool->from.entry);
        self->search.scene = &rest;
        find_crossings(self, &alone);
        self->search.scene = whole;
    }
    pool->resumed = false;
}

/** Lists the rows in order, in groups that are likely to fit the pool. */
static void pierce_rows(pierce_search *self, size_t first, const row_list *list, list_sink *sink) {
    int wanted = FIRST_GROUP_ROWS;
    for (int done = 0; done < list->count;) {
        row_list group;
        const int left = list->count - done, groups = (left + wanted - 1) / wanted, before = done;
        group.count = (left + groups - 1) / groups;
        memcpy(group.rows, list->rows + done, (size_t)group.count * sizeof *group.rows);
        pad_list(&group);
        find_crossings(self, &group);
        const int32_t end_row = self->pool.end_row, used = self->pool.used;
        while (done < list->count && list->rows[done] < end_row) {
            list_row(self, first, list->rows[done++], sink);
        }
        wanted = (done - before) * (POOL_CROSSINGS * 3 / 4) / (used + 1) + 1;
    }
}

/** Reads the budgets and margins, lists the rows that are still valid, and answers the others. */
static void read_piercing(pierce_search *self, size_t first, int count, row_list *list) {
    const tuff_piercing *piercing = &self->job->piercing;
    clear_list(list);
    for (int at = 0; at < count; at += LANES) {
        const lane_rows rows = rows_at(first, at, count);
        const float *margins = piercing->margins, margin = piercing->margin;
        const lane_size size = load_sizes(&(tuff_vectors){margins, margins, margins, 0},
                                          (tuff_vec3){margin, margin, margin}, rows);
        const lane_f32 budget = load_floats(piercing->budgets, rows, piercing->budget);
        const lane_mask valid =
            lane_equal(lane_load(self->search.rows->kind + at), COLLIDER_POINT) & size.valid &
            lane_at_least(budget, 0.0f);
        float budgets[LANES];
        lane_store_f32(budgets, lane_min(lane_select(valid, lane_abs(budget), 0.0f), FLT_MAX));
        for (int i = 0; i < rows.count; i++) {
            self->pool.chains[at + i].budget = budgets[i];
        }
        lane_store_f32(self->margins + at, size.extent[0]);
        add_rows(list, valid, lane_numbers() + at);
        FOR_LANES (lane, mask_bits(mask_without(mask_first(rows.count), valid))) {
            tuff_write_ray_end(&self->job->out, rows.first + lane,
                               &(ray_progress){.flags = TUFF_HIT_INVALID});
        }
    }
}

void LANE_NAME(pierce_tile)(const void *job, size_t first, int count, list_sink *sink) {
    const pierce_job *asked = job;
    const scene *seen = &asked->query.scene;
    tile rows;
    row_list lists[COLLIDER_KINDS];
    pierce_search self;
    self.search = (search){.scene = seen, .rows = &rows, .collect = collect_crossings};
    self.job = asked;
    self.wants_blocks = sink->columns[PIERCED_BLOCK] || asked->piercing.block_cost_count > 0;
    self.pool.piercing = &asked->piercing;
    self.pool.rows = &rows;
    self.pool.ends_early = asked->has_costs || asked->piercing.max_hits > 0;
    self.pool.block_span =
        seen->ships || seen->usage.reached & ~(1u << NEIGHBOR_SELF) ? OVERHANG_SPAN : CELL_SPAN;
    self.pool.resumed = false;
    LANE_NAME(read_tile)(seen, &asked->query.colliders, first, count, &rows, lists);
    read_piercing(&self, first, count, &lists[COLLIDER_POINT]);
    pierce_rows(&self, first, &lists[COLLIDER_POINT], sink);
}
