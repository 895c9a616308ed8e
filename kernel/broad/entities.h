/* The entity index as a source. For each group, rows become boxes of cells, those become runs of
 * the sorted records, and the records that pass a coarse test are offered with their exact boxes.
 */
#ifndef TUFF_BROAD_ENTITIES_H
#define TUFF_BROAD_ENTITIES_H

#include "broad/search.h"
#include "entity/coarse.h"

#define WAITING_ROWS 128
#define WAITING_ROOM (WAITING_ROWS + 2 * MAX_LANES)
/** Covers the rounding of a row's coarse centre; and, for each block of a path, of its floats. */
#define ROW_MARGIN 4
#define PATH_MARGIN (COARSE_ONE * 0x1p-19f)

typedef struct entity_search {
    /* By row of the tile. */
    /** Its coarse centre; then the tag bits that its rule forbids. */
    _Alignas(64) quad center[TILE_BUFFER];
    /** Its coarse half extents, with the group's if that has one size: in steps, or for a path as
     *  times. Then the tag bits of which a record needs one, or bit 0 for any. */
    quad reach[TILE_BUFFER];
    quad slowness[TILE_BUFFER]; /**< For a path, the time for a coarse step; then its first horizon.
                                 */
    int32_t ignored[TILE_BUFFER]; /**< The store's row that it ignores, or -1. */

    /* Runs, first of keys and then of records. */
    int32_t run_row[WAITING_ROOM], run_begin[WAITING_ROOM], run_end[WAITING_ROOM];
    /* Matches: a row, and the word of a record that it may meet. */
    int32_t match_row[WAITING_ROOM], match_word[WAITING_ROOM];
    int run_count, match_count;

    search *finder;
    const tuff_entities *entities;
    const entity_group *group;
    bool travels;
    bool tests_rule;     /**< The group's totals and tags do not settle the layer rule. */
    bool has_both_forms; /**< It has both boxes and ships. */
} entity_search;

/** Looks up the waiting runs' keys, and scans those that are not empty. */
void LANE_NAME(scan_entity_runs)(entity_search *self);
/** Offers the waiting matches. */
void LANE_NAME(offer_entities)(entity_search *self);
/** May leave runs and matches waiting. */
void LANE_NAME(search_group_along_paths)(entity_search *self, const row_list *list);

ALWAYS_INLINE int add_matches(entity_search *self, int count, lane_mask mask, lane_i32 row,
                              lane_i32 word) {
    append_lanes(self->match_row, count, mask, row);
    count = append_lanes(self->match_word, count, mask, word);
    if (UNLIKELY(count >= WAITING_ROWS)) {
        self->match_count = count;
        LANE_NAME(offer_entities)(self);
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

ALWAYS_INLINE void add_runs(entity_search *self, lane_mask mask, lane_i32 row, lane_i32 first_key,
                            lane_i32 end_key) {
    const int count = self->run_count;
    append_lanes(self->run_row, count, mask, row);
    append_lanes(self->run_begin, count, mask, first_key);
    self->run_count = append_lanes(self->run_end, count, mask, end_key);
    if (UNLIKELY(self->run_count >= WAITING_ROWS)) {
        LANE_NAME(scan_entity_runs)(self);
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
    const lane_i32 layers = layers_of_rows(self->finder, rows->row),
                   mask = masks_of_rows(self->finder, rows->row);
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

ALWAYS_INLINE lane_seekers read_seekers(const entity_search *self, const row_list *list, int at,
                                        bool travels) {
    const tile *from = self->finder->rows;
    const int32_t *numbers = list->rows + at;
    lane_seekers rows = {0};
    lane_f32 extent[4];
    rows.row = lane_load(numbers);
    read_listed_records(from->chunk, numbers, rows.chunk);
    read_listed_records(from->center, numbers, rows.local);
    read_listed_quads(from->extent, numbers, extent);
    rows.live = mask_first(list->count - at);
    if (travels) {
        read_listed_quads(from->inverse, numbers, rows.inverse);
        rows.live &= lane_at_least(rows.inverse[3], 0.0f);
    }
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
    if (rows_are_adjacent(rows)) {
        lane_store_records(to + rows[0], words[0], words[1], words[2], last);
        return;
    }
    quad made[LANES];
    lane_store_records(made, words[0], words[1], words[2], last);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        to[rows[i]] = made[i];
    }
}

#endif
