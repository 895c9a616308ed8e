/* Pairs rows with the ships whose bounds they touch. The index is done with before any grid is
 * asked, so that the two searches never share the stack. */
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
    int32_t keys[LANES];
    lane_store(keys, found->piece << 8 | lane_load(found->row));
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
    size_t alike = 1;
    while (alike < count &&
           ships_share_tile(ship_of_key(seen, keys[0]), ship_of_key(seen, keys[alike]))) {
        alike++;
    }
    if (alike >= count) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const ship *one = ship_of_key(seen, keys[i]);
        keys[i] |= hash_mix((uintptr_t)one->grid->blocks, one->is_area) << 32;
    }
    tuff_sort_keys(keys, count);
}

static NOINLINE void visit_pairs(const search *finder, pair_search *pairs, bool travels,
                                 ship_visitor visit, void *user) {
    const scene *seen = finder->scene;
    const size_t count = min_size(pairs->found, MOST_PAIRS);
    ship_tile aboard;
    sort_by_table(seen, pairs->keys, count);
    for (size_t i = 0; i < count;) {
        for (aboard.count = 0; i < count && aboard.count < TILE_ROWS; i++) {
            const ship *next = ship_of_key(seen, pairs->keys[i]);
            next = pairs->frames ? pairs->frames + (next - seen->ships->fleet.ships) : next;
            if (aboard.count > 0 && !ships_share_tile(aboard.ship[0], next)) {
                break;
            }
            tuff_board_ship(&aboard, seen, finder->rows, (uint8_t)pairs->keys[i], next, travels);
        }
        if (aboard.count > 0) {
            tuff_settle_ship_tile(&aboard, seen);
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
    pairs.search = (search){.scene = &bounds, .rows = finder->rows, .collect = collect_pairs};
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
