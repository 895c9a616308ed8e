/* Pairs rows with the ships whose bounds they touch. The index is done with before any grid is
 * asked, so that the two searches never share the stack. */
#include "base/sort.h"
#include "broad/search.h"

#define MOST_PAIRS 1024

/** A pair's key is its ship's row in the store, above a byte for its row in the tile. */
typedef struct pair_search {
    search search;
    uint64_t least; /**< Lower keys have been dealt with. */
    size_t found;
    const ship *frames;
    uint64_t keys[MOST_PAIRS]; /**< The lowest. */
} pair_search;

static void collect_pairs(search *finder, const candidates *found) {
    _Static_assert(TILE_ROWS <= 256, "a row is a byte");
    pair_search *self = (pair_search *)finder;
    const lane_i32 key = found->piece << 8 | lane_load(found->row);
    int32_t keys[LANES];
    if (self->least == 0 && self->found + LANES <= MOST_PAIRS) {
        const int count = append_lanes(keys, 0, found->live, key);
        for (size_t i = 0; i < LANES; i++) {
            self->keys[self->found + i] = (uint32_t)keys[i];
        }
        self->found += (size_t)count;
        return;
    }
    lane_store(keys, key);
    FOR_LANES (lane, mask_bits(found->live)) {
        if ((uint32_t)keys[lane] >= self->least) {
            tuff_keep_lowest(self->keys, MOST_PAIRS, self->found++, (uint32_t)keys[lane]);
        }
    }
}

static const ship *ship_of_key(const scene *seen, uint64_t key) {
    return ship_of_row(seen->ships, (uint32_t)key >> 8);
}

/** Brings together the pairs that may share a tile. */
static void sort_by_table(const scene *seen, uint64_t *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const ship *one = ship_of_key(seen, keys[i]);
        keys[i] |= hash_mix((uintptr_t)one->grid->blocks, one->is_area) << 32;
    }
    tuff_sort_keys(keys, count);
}

/** Boards up to a vector of pairs, as far as they are `alike`, and returns how many it has taken.
 */
ALWAYS_INLINE int board_pairs(const search *finder, const pair_search *pairs, const uint64_t *keys,
                              int count, const ship *alike, bool travels, ship_tile *aboard) {
    const scene *seen = finder->scene;
    const fleet *all = &seen->ships->fleet;
    const ship *stored = pairs->frames ? pairs->frames : all->ships, *frames[LANES];
    int32_t rows[LANES];
    for (int i = 0; !all->is_alike && i < count; i++) {
        count = ships_are_alike(alike, ship_of_key(seen, keys[i])) ? count : i;
    }
    if (count == 0) {
        return 0;
    }
    for (int i = 0; i < LANES; i++) {
        const uint32_t key = (uint32_t)keys[i < count ? i : 0];
        rows[i] = (int32_t)(key & 0xFF);
        frames[i] = stored + all->number[key >> 8] - 1;
    }
    LANE_NAME(board_ships)(aboard, seen, finder->rows, rows, frames, count, travels);
    return count;
}

static NOINLINE void visit_pairs(const search *finder, pair_search *pairs, bool travels,
                                 ship_visitor visit, void *user) {
    const scene *seen = finder->scene;
    const int count = (int)min_size(pairs->found, MOST_PAIRS);
    ship_tile aboard;
    if (!seen->ships->fleet.is_alike) {
        sort_by_table(seen, pairs->keys, (size_t)count);
    }
    for (int done = 0; done < count;) {
        const ship *alike = ship_of_key(seen, pairs->keys[done]);
        aboard.count = 0;
        for (int taken = 1; taken > 0; done += taken) {
            const int most = (int)min_i64(min_i64(count - done, TILE_ROWS - aboard.count), LANES);
            taken = board_pairs(finder, pairs, pairs->keys + done, most, alike, travels, &aboard);
        }
        if (aboard.count > 0) {
            LANE_NAME(settle_ship_tile)(&aboard, seen);
            visit(user, &aboard);
        }
    }
}

void LANE_NAME(search_ships)(const search *finder, const row_list *list, bool travels,
                             ship_visitor visit, void *user) {
    LANE_NAME(search_ships_in_frames)(finder, NULL, list, travels, visit, user);
}

void LANE_NAME(search_ships_in_frames)(const search *finder, const ship *frames,
                                       const row_list *list, bool travels, ship_visitor visit,
                                       void *user) {
    if (!finder->scene->ships) {
        return;
    }
    const scene bounds = scene_of_ship_bounds(finder->scene);
    pair_search pairs;
    row_list some;
    pairs.search = (search){
        .scene = &bounds, .rows = finder->rows, .collect = collect_pairs, .ignores_boxes = true};
    pairs.least = 0;
    pairs.frames = frames;
    /* Too many pairs are met with fewer rows, and for a single row a page at a time. */
    for (int done = 0, width = list->count; done < list->count;) {
        some.count = (int)min_i64(width, list->count - done);
        memcpy(some.rows, list->rows + done, (size_t)some.count * sizeof *some.rows);
        pad_list(&some);
        pairs.found = 0;
        (travels ? LANE_NAME(search_entities_along_paths)
                 : LANE_NAME(search_entities_in_bounds))(&pairs.search, &some);
        const bool overflows = pairs.found > MOST_PAIRS;
        if (overflows && some.count > 1) {
            width = (int)((size_t)some.count * (MOST_PAIRS * 3 / 4) / pairs.found);
            width += width == 0;
            continue;
        }
        /* A heap has its highest key first. */
        pairs.least = overflows ? pairs.keys[0] + 1 : 0;
        done += overflows ? 0 : some.count;
        if (pairs.found > 0) {
            visit_pairs(finder, &pairs, travels, visit, user);
        }
    }
}

void LANE_NAME(search_boxes_and_ship_bounds)(search *finder, const row_list *list) {
    const scene *seen = finder->scene;
    LANE_NAME(search_entities_in_bounds)(finder, list);
    if (seen->ships) {
        const scene bounds = scene_of_ship_bounds(seen);
        finder->scene = &bounds;
        LANE_NAME(search_entities_in_bounds)(finder, list);
        finder->scene = seen;
    }
}

void LANE_NAME(search_blocks_aboard)(search *finder, const ship_tile *aboard, collider_kind kind,
                                     bool travels) {
    if (aboard->lists[kind].count > 0) {
        (!travels ? LANE_NAME(search_blocks_in_bounds)
         : kind == COLLIDER_POINT
             ? LANE_NAME(search_blocks_along_rays)
             : LANE_NAME(search_blocks_along_paths))(finder, &aboard->lists[kind]);
    }
}
