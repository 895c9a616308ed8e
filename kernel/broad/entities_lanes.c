/* The entity index as a source. For each group, rows become boxes of cells, those become runs of
 * the sorted records, and the records that pass a coarse test are offered with their exact boxes. A
 * path is a box for each stride, and its strides lengthen while the heights say that it is in the
 * open. */
#include "broad/search.h"
#include "entity/boxes.h"

#define QUEUE_ROWS 128
#define QUEUE_ROOM (QUEUE_ROWS + 2 * MAX_LANES)
/** How many runs ahead a scan fetches records. */
#define SCAN_AHEAD 12
/** A group up to this size is taken to be in the cache. */
#define CACHED_MEMBERS 4096
/** Covers the rounding of a row's coarse centre; and, for each block of a path, of its floats. */
#define ROW_MARGIN 4
#define PATH_MARGIN (COARSE_ONE * 0x1p-19f)

/** The rows that are still on their way through a group. Times are distances along the path. */
typedef struct wavefront {
    _Alignas(64) int32_t row[TILE_BUFFER];
    int32_t origin[3][TILE_BUFFER], reach[3][TILE_BUFFER]; /**< From the grid's origin. */
    float speed[3][TILE_BUFFER];                           /**< In coarse steps. */
    float time[TILE_BUFFER], stop[TILE_BUFFER];
    /** The shortest stride, the time to cross a column, and how many columns to add to the next. */
    float stride[TILE_BUFFER], pace[TILE_BUFFER], extra[TILE_BUFFER];
} wavefront;

typedef struct entity_search {
    /* By row of the tile. */
    /** Its coarse centre; then the tag bits that its rule forbids. */
    _Alignas(64) quad center[TILE_BUFFER];
    /** Its coarse half extents, with the group's if that has one size: in steps, or for a path as
     *  times. Then the tag bits of which a record needs one, or bit 0 for any. */
    quad reach[TILE_BUFFER];
    quad slowness[TILE_BUFFER];   /**< For a path, the time that a coarse step takes. */
    int32_t ignored[TILE_BUFFER]; /**< The store's row that it ignores, or -1. */

    /* Runs, first of keys and then of records. */
    int32_t run_row[QUEUE_ROOM], run_begin[QUEUE_ROOM], run_end[QUEUE_ROOM];
    /* Matches: a row, and the word of a record that it may meet. */
    int32_t match_row[QUEUE_ROOM], match_word[QUEUE_ROOM];
    int run_count, match_count;

    search *finder;
    const tuff_entities *entities;
    const entity_group *group;
    bool travels;
    bool tests_rule; /**< The group's totals and tags do not settle the layer rule. */
} entity_search;

/* Offering matches. */

ALWAYS_INLINE void pad_matches(entity_search *self, int count) {
    lane_store(self->match_row + count, lane_int(self->match_row[0]));
    lane_store(self->match_word + count, lane_int(self->match_word[0]));
}

/** Drops the matches that their row's rule turns down, and returns how many are left. */
static int filter_matches(entity_search *self, int count) {
    const scene *seen = self->finder->scene;
    const tuff_entity_arrays *store = &self->entities->rows;
    const tuff_layers *masks =
        seen->rule.kind == RULE_AUDIO ? store->audio_mask : store->collision_mask;
    int kept = 0;
    pad_matches(self, count);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 row = lane_load(self->match_row + at),
                       entity = lane_load(self->match_word + at) & ROW_MASK;
        const lane_mask live =
            mask_first(count - at) & rows_accept(self->finder, row,
                                                 lane_gather(store->collision_layers, entity),
                                                 lane_gather(masks, entity));
        append_lanes(self->match_row, kept, live, row);
        kept = append_lanes(self->match_word, kept, live, entity);
    }
    return kept;
}

static NOINLINE void offer_matches(entity_search *self) {
    const tuff_entities *entities = self->entities;
    const entity_group *group = self->group;
    search *finder = self->finder;
    int count = self->match_count;
    self->match_count = 0;
    if (count > 0 && self->tests_rule) {
        count = filter_matches(self, count);
    }
    if (count == 0) {
        return;
    }
    pad_matches(self, count);
    const entity_bounds bounds = bounds_of_entities(entities);
    for (int i = LANES; group->totals.count > CACHED_MEMBERS && i < count; i++) {
        FOR_AXES (a) {
            __builtin_prefetch(bounds.center[a] + (self->match_word[i] & ROW_MASK));
        }
    }
    candidates found;
    found.owner = OWNER_ENTITY;
    found.traits = lane_int(group->kind == TUFF_ENTITY_AREA ? PIECE_SENSOR : 0);
    found.layers = lane_int((int32_t)group->totals.all_layers);
    for (int at = 0; at < count; at += LANES) {
        found.row = self->match_row + at;
        found.piece = lane_load(self->match_word + at) & ROW_MASK;
        lane_store(self->match_word + at, found.piece);
        lane_i32 chunk[4];
        lane_gather_records(finder->rows->chunk, found.row, chunk);
        const lane_entities loaded = load_entities(entities, self->match_word + at,
                                                   group->one_size ? group->totals.max_half : NULL);
        found.live = mask_first(count - at) & boxes_from_chunk(&loaded, chunk, &found.box);
        if (group->kind == TUFF_ENTITY_SOLID) {
            found.traits = lane_flag(
                lane_nonzero(lane_gather(entities->traits.flags, found.piece) & TUFF_TRAIT_ONE_WAY),
                PIECE_ONE_WAY);
        } else if (group->kind == TUFF_ENTITY_AREA &&
                   group->totals.all_layers != group->totals.any_layers) {
            found.layers = lane_gather(entities->rows.collision_layers, found.piece);
        }
        finder->collect(finder, &found);
    }
}

ALWAYS_INLINE int add_matches(entity_search *self, int count, lane_mask mask, lane_i32 row,
                              lane_i32 word) {
    append_lanes(self->match_row, count, mask, row);
    count = append_lanes(self->match_word, count, mask, word);
    if (UNLIKELY(count >= QUEUE_ROWS)) {
        self->match_count = count;
        offer_matches(self);
        return 0;
    }
    return count;
}

/* The coarse tests. Either side may be one item in every lane. */

ALWAYS_INLINE lane_mask word_allows(lane_i32 word, lane_i32 forbidden, lane_i32 needed,
                                    lane_i32 ignored) {
    return mask_without(lane_equal(word & forbidden, 0),
                        lane_equal((word | 1) & needed, 0) | lane_equal(word & ROW_MASK, ignored));
}

ALWAYS_INLINE lane_mask near_box(const lane_i32 offset[3], const lane_i32 reach[3]) {
    return mask_not(lane_greater(lane_abs(offset[0]), reach[0]) |
                    lane_greater(lane_abs(offset[1]), reach[1]) |
                    lane_greater(lane_abs(offset[2]), reach[2]));
}

ALWAYS_INLINE lane_mask near_path(const lane_i32 offset[3], const lane_f32 slowness[3],
                                  const lane_f32 reach[3], lane_f32 horizon) {
    lane_f32 enter = lane_float(0.0f), exit = horizon;
    FOR_AXES (a) {
        const lane_f32 level = lane_to_f32(offset[a]) * slowness[a];
        enter = lane_max(enter, level - reach[a]);
        exit = lane_min(exit, level + reach[a]);
    }
    return lane_at_most(enter, exit);
}

/* Runs. */

ALWAYS_INLINE void fetch_run(const entity_record *first) {
    __builtin_prefetch(first);
    __builtin_prefetch(first + 4);
    __builtin_prefetch(first + 7);
}

/** Tests each run against its row, with a record to a lane. */
ALWAYS_INLINE void scan_runs(entity_search *self, int count, bool travels, bool one_size) {
    const entity_record *records = self->entities->index.records,
                        *halves = self->entities->index.halves;
    tile *rows = self->finder->rows;
    int matches = self->match_count;
    memset(self->run_begin + count, 0, SCAN_AHEAD * sizeof *self->run_begin);
    for (int i = 1; i < count && i < SCAN_AHEAD; i++) {
        fetch_run(records + self->run_begin[i]);
    }
    for (int i = 0; i < count; i++) {
        const int32_t row = self->run_row[i], end = self->run_end[i];
        const quad *center = &self->center[row], *own_reach = &self->reach[row];
        fetch_run(records + self->run_begin[i + SCAN_AHEAD]);
        int32_t at = self->run_begin[i];
        do {
            lane_i32 record[4], half[4], offset[3], reach[3];
            lane_f32 slowness[3], times[3];
            load_records(records + at, record);
            if (!one_size) {
                load_records(halves + at, half);
            }
            lane_mask live =
                mask_first(end - at) & word_allows(record[3], lane_int(center->whole[3]),
                                                   lane_int(own_reach->whole[3]),
                                                   lane_int(self->ignored[row]));
            FOR_AXES (a) {
                offset[a] = record[a] - center->whole[a];
                if (travels) {
                    slowness[a] = lane_float(self->slowness[row].real[a]);
                    times[a] = one_size ? lane_float(own_reach->real[a])
                                        : lane_to_f32(half[a]) * lane_abs(slowness[a]) +
                                              own_reach->real[a];
                } else {
                    reach[a] =
                        one_size ? lane_int(own_reach->whole[a]) : half[a] + own_reach->whole[a];
                }
            }
            live &= travels ? near_path(offset, slowness, times, lane_float(*horizon_of(rows, row)))
                            : near_box(offset, reach);
            matches = add_matches(self, matches, live, lane_int(row), record[3]);
            at += LANES;
        } while (at < end && *horizon_of(rows, row) >= 0.0f);
    }
    self->match_count = matches;
}

/** Looks up the waiting runs' keys, and scans those that are not empty. */
static NOINLINE void open_runs(entity_search *self) {
    const uint32_t *table = self->group->table;
    const int count = self->run_count;
    int kept = 0;
    self->run_count = 0;
    lane_store(self->run_begin + count, lane_int(0));
    lane_store(self->run_end + count, lane_int(0));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 begin = lane_gather(table, lane_load(self->run_begin + at)),
                       end = lane_gather(table, lane_load(self->run_end + at));
        const lane_mask some = lane_less(begin, end);
        append_lanes(self->run_row, kept, some, lane_load(self->run_row + at));
        append_lanes(self->run_begin, kept, some, begin);
        kept = append_lanes(self->run_end, kept, some, end);
    }
    if (self->travels && self->group->one_size) {
        scan_runs(self, kept, true, true);
    } else if (self->travels) {
        scan_runs(self, kept, true, false);
    } else if (self->group->one_size) {
        scan_runs(self, kept, false, true);
    } else {
        scan_runs(self, kept, false, false);
    }
}

ALWAYS_INLINE void add_runs(entity_search *self, lane_mask mask, lane_i32 row, lane_i32 first_key,
                            lane_i32 end_key) {
    const int count = self->run_count;
    append_lanes(self->run_row, count, mask, row);
    append_lanes(self->run_begin, count, mask, first_key);
    self->run_count = append_lanes(self->run_end, count, mask, end_key);
    if (UNLIKELY(self->run_count >= QUEUE_ROWS)) {
        open_runs(self);
    }
}

ALWAYS_INLINE void add_whole_group(entity_search *self, lane_mask mask, lane_i32 row) {
    if (UNLIKELY(mask_any(mask))) {
        add_runs(self, mask, row, lane_int(0), lane_int(self->group->grid.key_count));
    }
}

/* Boxes of cells. */

typedef struct lane_cells {
    lane_i32 key;     /**< Of the lowest. */
    lane_i32 more[3]; /**< How many follow it along each axis. */
    lane_mask some;   /**< They may hold a member. */
    lane_mask whole;  /**< They share keys or lie across the seam, so all members must be tested. */
} lane_cells;

/** Takes out the boxes that pass above or below every member in their columns. */
ALWAYS_INLINE lane_mask meet_heights(const entity_group *group, const cell_grid *grid,
                                     const lane_cells *cells, lane_i32 low, lane_i32 high) {
    const lane_i32 columns = lane_max(
        ((cells->key & ((1 << COLUMN_BITS) - 1)) + cells->more[0]) >> COLUMN_BITS, cells->more[2]);
    const lane_i32 level = lane_flag(lane_greater(columns, 1), group->height_stride) +
                           lane_flag(lane_greater(columns, 3), group->height_stride);
    const lane_i32 known = lane_gather(
        group->heights, lane_select(cells->some, (cells->key >> COLUMN_BITS) + level, 0));
    const lane_mask misses = lane_less(known >> 16, heights_at(grid, low)) |
                             lane_less(known & 0xFFFF, MAX_HEIGHT - heights_at(grid, high));
    return mask_without(cells->some, misses & lane_less(columns, 1 << HEIGHT_LEVELS));
}

/** The cells between two corners, which are measured from the grid's origin. */
ALWAYS_INLINE lane_cells cells_between(const entity_group *group, const cell_grid *grid,
                                       lane_mask live, const lane_i32 low[3],
                                       const lane_i32 high[3]) {
    lane_cells cells = {.whole = mask_where(false)};
    lane_i32 first[3];
    FOR_AXES (a) {
        first[a] = cells.more[a] = lane_int(0);
        if (a != 1 || grid->layered) {
            first[a] = lane_max(low[a] >> grid->shift[a], grid->min_cell[a]);
            cells.more[a] = lane_min(high[a] >> grid->shift[a], grid->max_cell[a]) - first[a];
        }
    }
    cells.key = keys_of_cells(grid, first);
    cells.some = mask_without(live, lane_less(cells.more[0] | cells.more[1] | cells.more[2], 0));
    if (grid->wraps) {
        cells.whole = mask_without(live, cells.some);
    }
    if (grid->has_heights) {
        cells.some = meet_heights(group, grid, &cells, low[1], high[1]);
    }
    return cells;
}

ALWAYS_INLINE void add_cells(entity_search *self, const cell_grid *grid, lane_cells cells,
                             lane_i32 row) {
    const bool shares_keys = grid->key_mask != -1;
    if (shares_keys) {
        FOR_AXES (a) {
            cells.whole |= cells.some & lane_at_least(cells.more[a], grid->period[a]);
        }
    }
    add_whole_group(self, cells.whole, row);
    lane_mask layer = mask_without(cells.some, cells.whole);
    int32_t y = 0;
    do {
        lane_mask strip = layer;
        int32_t z = 0;
        do {
            const lane_i32 key = (cells.key + (y * grid->key_step[1] + z * grid->key_step[2])) &
                                 grid->key_mask,
                           end = key + cells.more[0] + 1;
            add_runs(self, strip, row, key, lane_min(end, grid->key_count));
            if (shares_keys && UNLIKELY(mask_any(strip & lane_greater(end, grid->key_count)))) {
                add_runs(self, strip & lane_greater(end, grid->key_count), row, lane_int(0),
                         end - grid->key_count);
            }
            strip &= lane_greater(cells.more[2], z++);
        } while ((LANES > 4 && z < 2) || mask_any(strip));
        layer &= lane_greater(cells.more[1], y++);
    } while (grid->layered && mask_any(layer));
}

/* Rows. */

/** A vector of rows, as a group sees them. */
typedef struct lane_seekers {
    lane_i32 row, chunk[4], local[4], center[3], half[3], forbidden, needed;
    lane_f32 inverse[4]; /**< Then the horizon. */
    lane_mask live;
} lane_seekers;

/** Drops the rows whose rule turns down the whole group, and finds the others' tags. */
ALWAYS_INLINE void apply_rule(const entity_search *self, lane_seekers *rows) {
    const scene *seen = self->finder->scene;
    const group_totals *totals = &self->group->totals;
    const int shift = self->group->tag_shift;
    rows->forbidden = lane_int(0);
    rows->needed = lane_int(1);
    if (seen->rule.kind == RULE_AUDIO) {
        return;
    }
    const lane_i32 layers = seen->rule_by_row ? lane_gather(self->finder->rows->layers, rows->row)
                                              : lane_int((int32_t)seen->rule.layers),
                   mask = seen->rule_by_row ? lane_gather(self->finder->rows->mask, rows->row)
                                            : lane_int((int32_t)seen->rule.mask);
    rows->forbidden = lane_shift_unsigned(mask, shift) << ROW_BITS;
    if (seen->rule.kind == RULE_QUERY) {
        rows->live &= lane_nonzero(layers & (int32_t)totals->any_layers) &
                      lane_equal(mask & (int32_t)totals->all_layers, 0);
        rows->needed =
            lane_shift_unsigned(layers, shift) << ROW_BITS |
            lane_flag(lane_nonzero(layers & (int32_t)(totals->any_layers & ~(0xFFu << shift))), 1);
    } else {
        rows->live &=
            lane_rule_accepts(RULE_PHYSICS, layers, mask, lane_int((int32_t)totals->all_layers),
                              lane_int((int32_t)totals->all_masks));
    }
}

static bool needs_exact_rule(const scene *seen, const entity_group *group) {
    const group_totals *totals = &group->totals;
    const bool tags_suffice = (totals->any_layers ^ totals->all_layers) >> group->tag_shift <= 0xFF;
    return seen->rule.kind == RULE_AUDIO || !tags_suffice ||
           (seen->rule.kind == RULE_PHYSICS && totals->any_masks != totals->all_masks);
}

ALWAYS_INLINE lane_seekers read_seekers(const entity_search *self, const row_list *list, int at,
                                        bool travels) {
    const tile *from = self->finder->rows;
    const int32_t *numbers = list->rows + at;
    lane_seekers rows;
    lane_f32 extent[4];
    rows.row = lane_load(numbers);
    lane_gather_records(from->chunk, numbers, rows.chunk);
    lane_gather_records(from->center, numbers, rows.local);
    lane_gather_quads(from->extent, numbers, extent);
    lane_gather_quads(from->inverse, numbers, rows.inverse);
    rows.live = mask_first(list->count - at) & lane_at_least(rows.inverse[3], 0.0f);
    const lane_i32 margin =
        travels ? lane_truncate(rows.inverse[3] * PATH_MARGIN) + ROW_MARGIN : lane_int(ROW_MARGIN);
    FOR_AXES (a) {
        rows.center[a] = rows.chunk[a] * (DIM * COARSE_ONE) +
                         lane_round(lane_to_f32(rows.local[a]) * (float)(GRID_STEP * COARSE_ONE));
        rows.half[a] = coarse_halves(extent[a]) + margin;
    }
    apply_rule(self, &rows);
    return rows;
}

/** With few members, each is tested against a vector of rows. */
ALWAYS_INLINE void test_members(entity_search *self, const lane_seekers *rows, bool travels) {
    const entity_group *group = self->group;
    const entity_index *index = &self->entities->index;
    const lane_i32 ignored =
        self->finder->scene->ignore_by_row ? lane_gather(self->ignored, rows->row) : lane_int(-1);
    int matches = self->match_count;
    for (uint32_t at = group->first; at < group->first + group->totals.count; at++) {
        const entity_record *record = index->records + at;
        const int32_t *half = group->one_size ? group->half : index->halves[at].at;
        const lane_i32 word = lane_int((int32_t)record->word);
        lane_i32 offset[3], reach[3];
        lane_f32 slowness[3], times[3];
        FOR_AXES (a) {
            offset[a] = record->at[a] - rows->center[a];
            reach[a] = rows->half[a] + half[a];
            slowness[a] = rows->inverse[a] * (1.0f / COARSE_ONE);
            times[a] = lane_to_f32(reach[a]) * lane_abs(slowness[a]);
        }
        const lane_mask near = rows->live &
                               word_allows(word, rows->forbidden, rows->needed, ignored) &
                               (travels ? near_path(offset, slowness, times, rows->inverse[3])
                                        : near_box(offset, reach));
        matches = add_matches(self, matches, near, rows->row, word);
    }
    self->match_count = matches;
}

/** Scatters four words to each lane's row. */
ALWAYS_INLINE void keep_for_rows(quad *to, const int32_t rows[LANES], const lane_i32 words[3],
                                 lane_i32 last) {
    quad made[LANES];
    lane_store_records(made, words[0], words[1], words[2], last);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        to[rows[i]] = made[i];
    }
}

static void search_bounds(entity_search *self, const row_list *list) {
    const entity_group *group = self->group;
    const cell_grid grid = group->grid;
    for (int at = 0; at < list->count; at += LANES) {
        const lane_seekers rows = read_seekers(self, list, at, false);
        if (group->totals.count <= FEW_MEMBERS) {
            test_members(self, &rows, false);
            continue;
        }
        lane_i32 low[3], high[3], reach[3];
        FOR_AXES (a) {
            const lane_i32 both = rows.half[a] + group->half[a],
                           offset = rows.center[a] - grid.origin[a];
            low[a] = offset - both;
            high[a] = offset + both;
            reach[a] = group->one_size ? both : rows.half[a];
        }
        const lane_cells cells = cells_between(group, &grid, rows.live, low, high);
        if (LANES > 1 || mask_any(cells.some | cells.whole)) {
            keep_for_rows(self->center, list->rows + at, rows.center, rows.forbidden);
            keep_for_rows(self->reach, list->rows + at, reach, rows.needed);
            add_cells(self, &grid, cells, rows.row);
        }
    }
}

/* Paths. */

/** From each row's chunk to `chunk`, in blocks. Beyond the reach of any search it stops growing. */
ALWAYS_INLINE lane_f32 blocks_to_chunk(lane_i32 own, int32_t chunk) {
    const int32_t least = (int32_t)max_i64((int64_t)chunk - SEARCH_CHUNKS, INT32_MIN),
                  most = (int32_t)min_i64((int64_t)chunk + SEARCH_CHUNKS, INT32_MAX);
    return lane_to_f32((chunk - lane_min(lane_max(own, least), most)) * DIM);
}

/** The times between which each path is within reach of the chunks that hold the members. */
ALWAYS_INLINE void clip_to_group(const entity_group *group, const lane_seekers *rows,
                                 lane_f32 *enter, lane_f32 *exit) {
    *enter = lane_float(0.0f);
    *exit = rows->inverse[3];
    FOR_AXES (a) {
        const lane_f32 local = lane_to_f32(rows->local[a]) * (float)GRID_STEP,
                       reach = lane_to_f32(rows->half[a] + group->half[a]) * (1.0f / COARSE_ONE) +
                               0.125f;
        const lane_f32 low = (blocks_to_chunk(rows->chunk[a], group->totals.min_chunk[a]) - local -
                              reach) *
                             rows->inverse[a],
                       high = (blocks_to_chunk(rows->chunk[a], group->totals.max_chunk[a]) - local +
                               reach + (float)DIM) *
                              rows->inverse[a];
        *enter = lane_max(*enter, lane_min(low, high));
        *exit = lane_min(*exit, lane_max(low, high));
    }
}

ALWAYS_INLINE void pack_floats(float *to, lane_f32 value, lane_packing packing) {
    lane_pack(to, lane_bits_of(value), packing);
}

/** Adds a vector of rows to the wavefront, and returns its new length. */
ALWAYS_INLINE int begin_paths(entity_search *self, const cell_grid *grid, const lane_seekers *rows,
                              const int32_t numbers[LANES], wavefront *front, int count) {
    const entity_group *group = self->group;
    lane_f32 enter, exit, unit[4];
    clip_to_group(group, rows, &enter, &exit);
    lane_mask live = rows->live & lane_at_most(enter, exit);
    if (!mask_any(live)) {
        return count;
    }
    lane_i32 slowness[3], times[3], reach[3];
    lane_f32 step_time[3];
    FOR_AXES (a) {
        const lane_f32 slow = rows->inverse[a] * (1.0f / COARSE_ONE);
        reach[a] = rows->half[a] + group->half[a];
        step_time[a] = lane_abs(slow);
        slowness[a] = lane_bits_of(slow);
        times[a] =
            lane_bits_of(lane_to_f32(group->one_size ? reach[a] : rows->half[a]) * step_time[a]);
    }
    keep_for_rows(self->center, numbers, rows->center, rows->forbidden);
    keep_for_rows(self->reach, numbers, times, rows->needed);
    keep_for_rows(self->slowness, numbers, slowness, lane_int(0));

    /* A stride's box fits two columns each way, unless the row is too wide for that. */
    const float column = (float)(1 << grid->shift[2]);
    const lane_f32 width = lane_to_f32(lane_max(reach[0], reach[2]) * 2 + 2),
                   flat_time = lane_min(step_time[0], step_time[2]);
    const lane_f32 stride_time =
        grid->layered
            ? lane_min(flat_time, step_time[1] * (float)(1 << (grid->shift[1] - grid->shift[2])))
            : flat_time;
    const lane_f32 stride = lane_max(lane_max(column - width, width), column / 2) * stride_time;
    /* Past so many runs, it is cheaper to test every member once. */
    const lane_mask whole = live & lane_greater((exit - enter) * (width * (1 / column) + 1.0f),
                                                stride * ((float)group->totals.count / 2));
    add_whole_group(self, whole, rows->row);
    live = mask_without(live, whole);

    const lane_packing packing = lane_packing_of(live);
    lane_gather_quads(self->finder->rows->direction, numbers, unit);
    lane_pack(front->row + count, rows->row, packing);
    FOR_AXES (a) {
        lane_pack(front->origin[a] + count, rows->center[a] - grid->origin[a], packing);
        lane_pack(front->reach[a] + count, reach[a], packing);
        pack_floats(front->speed[a] + count, unit[a] * (float)COARSE_ONE, packing);
    }
    pack_floats(front->time + count, enter, packing);
    pack_floats(front->stop + count, exit, packing);
    pack_floats(front->stride + count, stride, packing);
    pack_floats(front->pace + count, flat_time * column, packing);
    lane_store_f32(front->extra + count, lane_float(0.0f));
    return count + mask_count(live);
}

/** Takes one stride along every path, and returns how many go on. */
static int advance_paths(entity_search *self, wavefront *front, int count) {
    const entity_group *group = self->group;
    const cell_grid grid = group->grid;
    const float longest = grid.has_heights ? (float)((1 << HEIGHT_LEVELS) - 2) : 0.0f;
    int kept = 0;
    for (int at = 0; at < count; at += LANES) {
        lane_mask live = mask_first(count - at);
        const lane_i32 row = lane_select(live, lane_load(front->row + at), 0);
        const lane_f32 horizon =
            lane_from_bits(lane_gather(horizon_of(self->finder->rows, 0), row * 4));
        const lane_f32 stride = lane_load_f32(front->stride + at),
                       pace = lane_load_f32(front->pace + at),
                       extra = lane_load_f32(front->extra + at),
                       begin = lane_load_f32(front->time + at),
                       stop = lane_min(lane_load_f32(front->stop + at), horizon);
        const lane_f32 end = lane_min(begin + stride + pace * extra, stop);
        live &= lane_at_most(begin, stop);
        lane_i32 origin[3], reach[3], low[3], high[3];
        lane_f32 speed[3];
        FOR_AXES (a) {
            origin[a] = lane_load(front->origin[a] + at);
            reach[a] = lane_load(front->reach[a] + at);
            speed[a] = lane_load_f32(front->speed[a] + at);
            const lane_i32 from = lane_truncate(speed[a] * begin),
                           to = lane_truncate(speed[a] * end);
            low[a] = origin[a] + lane_min(from, to) - reach[a];
            high[a] = origin[a] + lane_max(from, to) + reach[a];
        }
        lane_cells cells = cells_between(group, &grid, live, low, high);
        /* A long stride that meets anything is taken again, shorter. */
        const lane_mask meets = cells.some | cells.whole,
                        again = meets & lane_less(begin + stride, end);
        cells.some = mask_without(cells.some, again);
        cells.whole = mask_without(cells.whole, again);
        if (LANES > 1 || mask_any(meets)) {
            add_cells(self, &grid, cells, row);
        }

        const lane_mask goes_on = live & (again | lane_less(end, stop));
        const lane_packing packing = lane_packing_of(goes_on);
        lane_pack(front->row + kept, row, packing);
        FOR_AXES (a) {
            lane_pack(front->origin[a] + kept, origin[a], packing);
            lane_pack(front->reach[a] + kept, reach[a], packing);
            pack_floats(front->speed[a] + kept, speed[a], packing);
        }
        pack_floats(front->time + kept, lane_select(again, begin, end), packing);
        pack_floats(front->stop + kept, stop, packing);
        pack_floats(front->stride + kept, stride, packing);
        pack_floats(front->pace + kept, pace, packing);
        pack_floats(front->extra + kept,
                    lane_select(meets, lane_max(extra * 0.5f - 1.0f, 0.0f),
                                lane_min(extra * 2.0f + 2.0f, longest)),
                    packing);
        kept += mask_count(goes_on);
    }
    return kept;
}

static void search_paths(entity_search *self, const row_list *list) {
    const cell_grid grid = self->group->grid;
    wavefront front;
    int count = 0;
    for (int at = 0; at < list->count; at += LANES) {
        const lane_seekers rows = read_seekers(self, list, at, true);
        if (self->group->totals.count <= FEW_MEMBERS) {
            test_members(self, &rows, true);
        } else {
            count = begin_paths(self, &grid, &rows, list->rows + at, &front, count);
        }
    }
    while (count > 0) {
        count = advance_paths(self, &front, count);
        /* What is found now shortens the paths, but is not worth a vector that is mostly empty. */
        if (self->run_count >= LANES) {
            open_runs(self);
        }
        if (self->match_count >= LANES) {
            offer_matches(self);
        }
    }
}

/* Groups. */

/** The chunks that a list's rows are in, and how far they reach beyond those, in blocks. */
typedef struct list_bounds {
    int32_t min[4], max[4], extent[4], horizon;
} list_bounds;

/** Sizes and horizons are compared by their bits, which is right wherever they are not negative. */
static list_bounds bounds_of_list(const tile *rows, const int32_t *numbers, int count,
                                  bool travels) {
    list_bounds bounds = {.min = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX},
                          .max = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}};
    for (int i = 0; i < count; i++) {
        const int32_t row = numbers[i];
        UNROLLED
        for (int a = 0; a < 4; a++) {
            const int32_t chunk = rows->chunk[row].whole[a], extent = rows->extent[row].whole[a];
            bounds.min[a] = chunk < bounds.min[a] ? chunk : bounds.min[a];
            bounds.max[a] = chunk > bounds.max[a] ? chunk : bounds.max[a];
            bounds.extent[a] = extent > bounds.extent[a] ? extent : bounds.extent[a];
        }
    }
    for (int i = 0; travels && i < count; i++) {
        const int32_t horizon = rows->inverse[numbers[i]].whole[3];
        bounds.horizon = horizon > bounds.horizon ? horizon : bounds.horizon;
    }
    return bounds;
}

static float float_of_bits(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool group_in_reach(const group_totals *totals, const list_bounds *bounds) {
    bool near = true;
    for (int a = 0; a < 3; a++) {
        const float reach = float_of_bits(bounds->extent[a]) + float_of_bits(bounds->horizon) +
                            float_of_bits(totals->max_half[a]);
        /* A row's centre may lie a few blocks outside its chunk. */
        const int64_t chunks = (int64_t)reach / DIM + 3;
        near &= bounds->min[a] - chunks <= totals->max_chunk[a] &&
                bounds->max[a] + chunks >= totals->min_chunk[a];
    }
    return near;
}

static uint32_t groups_in_reach(const search *finder, uint32_t groups, const int32_t *rows,
                                int count, bool travels) {
    const list_bounds bounds = bounds_of_list(finder->rows, rows, count, travels);
    uint32_t near = 0;
    FOR_GROUPS (number, groups) {
        near |=
            (uint32_t)group_in_reach(&finder->scene->entities->index.groups[number].totals, &bounds)
            << number;
    }
    return near;
}

static void find_ignored(entity_search *self, const row_list *list) {
    const tuff_entities *entities = self->entities;
    const tuff_entity *ids = self->finder->rows->ignore;
    if (!self->finder->scene->ignore_by_row) {
        memset(self->ignored, 0xFF, sizeof self->ignored);
        return;
    }
    for (int i = 0; i < list->count; i++) {
        const tuff_entity id = ids[list->rows[i]];
        const entity_slot *slot =
            entities->slots + min_size(id & SLOT_MASK, entities->slot_count - 1);
        self->ignored[list->rows[i]] = slot->id == id ? (int32_t)slot->row : -1;
    }
}

static void search_groups(search *finder, const row_list *list, bool travels) {
    const scene *seen = finder->scene;
    if (!seen->entities || list->count == 0) {
        return;
    }
    const entity_index *index = &seen->entities->index;
    uint32_t groups = groups_of_kinds(index, seen->entity_kinds);
    /* Where the first row is near every group, the others need not be looked at. */
    if (groups_in_reach(finder, groups, list->rows, 1, travels) != groups) {
        groups = groups_in_reach(finder, groups, list->rows, list->count, travels);
    }
    if (!groups) {
        return;
    }
    entity_search self;
    self.finder = finder;
    self.entities = seen->entities;
    self.travels = travels;
    self.run_count = self.match_count = 0;
    find_ignored(&self, list);
    FOR_GROUPS (number, groups) {
        self.group = &index->groups[number];
        self.tests_rule = needs_exact_rule(seen, self.group);
        (travels ? search_paths : search_bounds)(&self, list);
        if (self.run_count > 0) {
            open_runs(&self);
        }
        offer_matches(&self);
    }
}

void LANE_NAME(search_entities_in_bounds)(search *finder, const row_list *list) {
    search_groups(finder, list, false);
}

void LANE_NAME(search_entities_along_paths)(search *finder, const row_list *list) {
    search_groups(finder, list, true);
}
