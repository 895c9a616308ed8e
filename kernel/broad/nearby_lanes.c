/* The blocks around points, nearest first. All the rows of a tile take the probe that holds them,
 * and then waves of probes around it, for as long as their horizons reach any. A row that sees
 * further goes on alone, chunk by chunk. An overhang is found through the cell that it reaches. */
#include <stdlib.h>

#include "broad/chunks.h"
#include "broad/queue.h"
#include "geometry/distance.h"

/** The waves go this many probes to each side, and one up and down, */
#define WAVE_SIDE 2
#define WAVE_COUNT (2 * WAVE_SIDE + 1)
/** and so find everything within this distance. */
#define WAVE_RADIUS (WAVE_SIDE * PROBE_WIDTH + 0.5f)

static const int32_t probe_size[3] = {PROBE_WIDTH, WORD_HEIGHT, PROBE_WIDTH};

typedef struct nearby_search {
    candidate_queue queue;
    cell_queue probes; /**< By their lowest cells. */
    /** Words of cells that wait until the nearest of their probe has brought the horizon in. */
    cell_queue later;
} nearby_search;

/** A vector of rows, in floats that are good enough to leave things out by. */
typedef struct lane_sight {
    lane_f32 center[3];
    lane_f32 reach;
} lane_sight;

ALWAYS_INLINE lane_sight load_sights(const tile *from, const int32_t *rows) {
    lane_sight sight;
    lane_i32 center[4];
    lane_gather_records(from->center, rows, center);
    FOR_AXES (a) {
        sight.center[a] = lane_to_f32(center[a]) * (float)GRID_STEP;
    }
    sight.reach =
        DISTANCE_SLACK(lane_from_bits(lane_gather(&from->inverse->real[3], lane_load(rows) * 4)));
    return sight;
}

/** Along one axis, to `size` cells from `low`. */
ALWAYS_INLINE lane_f32 squared_gap(const lane_sight *sight, int axis, lane_i32 low, int32_t size) {
    const lane_f32 from = lane_to_f32(low) - sight->center[axis];
    const lane_f32 gap = lane_max(from, lane_min(from + (float)size, 0.0f));
    return gap * gap;
}

/** Which of a word's cells lie in the box around each row's reach. */
ALWAYS_INLINE lane_i32 bits_in_reach(const lane_sight *sight, const lane_i32 corner[3]) {
    lane_i32 low[2], high[2];
    UNROLLED
    for (int a = 0; a < 2; a++) {
        low[a] = lane_floor(sight->center[a] - sight->reach) - corner[a];
        high[a] = lane_floor(sight->center[a] + sight->reach) - corner[a];
        low[a] = lane_min(lane_max(low[a], 0), probe_size[a] - 1);
        high[a] = lane_min(lane_max(high[a], 0), probe_size[a] - 1);
    }
    return bits_for_x(low[0], high[0]) & bits_for_y(low[1], high[1]);
}

/** Each round takes the lowest bit out of every word, and queues its cell if that is in reach. */
static void open_later(nearby_search *nearby) {
    candidate_queue *queue = &nearby->queue;
    cell_queue *words = &nearby->later;
    LANE_NAME(flush_queue)(queue);
    while (words->count > 0) {
        const int count = words->count;
        pad_cells(words);
        words->count = 0;
        for (int at = 0; at < count; at += LANES) {
            const lane_sight sight = load_sights(queue->finder->rows, words->row + at);
            const lane_f32 squared = sight.reach * sight.reach;
            lane_i32 corner[3];
            load_cells(words, at, corner);
            const lane_f32 along = squared_gap(&sight, 2, corner[2], 1);
            const lane_i32 row = lane_load(words->row + at),
                           word = lane_load(words->first + at) & bits_in_reach(&sight, corner),
                           bit = lane_lowest_bit(word), rest = word & (word - 1);
            const lane_mask live =
                mask_first(count - at) & lane_nonzero(word) & lane_at_most(along, squared);
            const lane_i32 cell[3] = {corner[0] + (bit >> 3), corner[1] + (bit & 7), corner[2]};
            push_cells(words, live & lane_nonzero(rest), row, corner, &rest, NULL);
            queue_cells(queue,
                        live & lane_at_most(squared_gap(&sight, 0, cell[0], 1) +
                                                squared_gap(&sight, 1, cell[1], 1) + along,
                                            squared),
                        row, cell, CELL_AND_OWNERS);
        }
    }
    LANE_NAME(flush_queue)(queue);
}

/** Queues each probe's nearest cell. If that is a plain cube, it hides the other plain cubes. */
ALWAYS_INLINE void queue_nearest(nearby_search *nearby, const int32_t *rows,
                                 const lane_probe *probe) {
    const lane_i32 row = lane_load(rows);
    lane_i32 center[4], words[PROBE_WIDTH], z, typed = lane_int(0);
    lane_gather_records(nearby->queue.finder->rows->center, rows, center);
    UNROLLED
    for (int i = 0; i < PROBE_WIDTH; i++) {
        words[i] = probe->cubes[i] | probe->partial[i];
    }
    const lane_i32 bit = nearest_cell(probe->corner, words, center, &z);
    const lane_i32 cell[3] = {probe->corner[0] + (bit >> 3), probe->corner[1] + (bit & 7),
                              probe->corner[2] + z};
    if (!mask_any(probe->any_partial)) {
        queue_cubes(&nearby->queue, probe->any_cube, row, cell);
        return;
    }
    lane_i32 nearest[PROBE_WIDTH];
    UNROLLED
    for (int i = 0; i < PROBE_WIDTH; i++) {
        nearest[i] = lane_keep(lane_equal(z, i), lane_bit(bit));
        typed |= probe->partial[i] & nearest[i];
    }
    queue_cubes(&nearby->queue, probe->any_cube & lane_equal(typed, 0), row, cell);
    queue_cells(&nearby->queue, lane_nonzero(typed), row, cell, CELL_AND_OWNERS);
    for (int i = 0; i < PROBE_WIDTH; i++) {
        const lane_i32 rest =
            lane_select(lane_equal(typed, 0), probe->partial[i], words[i]) & ~nearest[i];
        push_cells(&nearby->later, lane_nonzero(rest), row,
                   (const lane_i32[3]){probe->corner[0], probe->corner[1], probe->corner[2] + i},
                   &rest, NULL);
    }
    if (nearby->later.count >= QUEUE_ROWS) {
        open_later(nearby);
    }
}

static void open_probes(nearby_search *nearby) {
    cell_queue *probes = &nearby->probes;
    const search *finder = nearby->queue.finder;
    const world_view view = nearby->queue.view;
    /* Owners are looked up later, so these probes need no room for them. */
    scene seen = *finder->scene;
    seen.usage.reach_up[1] = seen.usage.reach_down[1] = 0;
    probe_aim aims[AIMED_VECTORS];
    probe_batch batch;
    batch.count = 0;
    pad_cells(probes);
    for (int done = 0; done < probes->count; done += AIMED_ROWS) {
        const int count = (int)min_i64(probes->count - done, AIMED_ROWS);
        for (int i = 0, at = done; i * LANES < count; i++, at += LANES) {
            lane_i32 home[4], low[3], high[3];
            lane_gather_records(finder->rows->chunk, probes->row + at, home);
            load_cells(probes, at, low);
            FOR_AXES (a) {
                high[a] = low[a] + (probe_size[a] - 1);
            }
            aim_probe(&seen, &view, lane_load(probes->row + at), home, low, high,
                      mask_first(count - i * LANES), &aims[i], &batch);
        }
        LANE_NAME(fetch_probes)(&seen, &batch);
        for (int i = 0, at = done; i * LANES < count; i++, at += LANES) {
            const lane_probe probe = read_probe(&seen, &aims[i]);
            if (mask_any(probe.any_cube | probe.any_partial)) {
                queue_nearest(nearby, probes->row + at, &probe);
            }
        }
    }
    probes->count = 0;
}

ALWAYS_INLINE void queue_probes(nearby_search *nearby, lane_mask mask, lane_i32 row,
                                const lane_i32 corner[3]) {
    push_cells(&nearby->probes, mask, row, corner, NULL, NULL);
    if (nearby->probes.count >= QUEUE_ROWS) {
        open_probes(nearby);
    }
}

static void flush_probes(nearby_search *nearby) {
    open_probes(nearby);
    open_later(nearby);
}

/** The probe in which each row lies furthest from the sides. */
ALWAYS_INLINE void first_probe(const tile *from, const int32_t *rows, lane_i32 corner[4]) {
    lane_gather_records(from->center, rows, corner);
    corner[0] = (corner[0] - GRID_ONE * 3 / 2) >> GRID_BITS;
    corner[1] = ((corner[1] >> GRID_BITS) - 2) & ~3;
    corner[2] = (corner[2] - GRID_ONE * 3 / 2) >> GRID_BITS;
}

/** Takes the probes that lie `wave` steps from each row's first, and lists the rows that reached
 *  any. `kept` may be `list`. */
ALWAYS_INLINE void take_wave(nearby_search *nearby, int wave, const row_list *list,
                             row_list *kept) {
    const tile *rows = nearby->queue.finder->rows;
    const int count = list->count, side = (int)min_i64(wave, WAVE_SIDE);
    clear_list(kept);
    for (int at = 0; at < count; at += LANES) {
        const lane_sight sight = load_sights(rows, list->rows + at);
        const lane_i32 row = lane_load(list->rows + at);
        const lane_f32 squared =
            lane_select(mask_first(count - at), sight.reach * sight.reach, -1.0f);
        lane_i32 first[4];
        lane_f32 gaps[3][2 * WAVE_SIDE + 1];
        lane_mask reached = mask_where(false);
        first_probe(rows, list->rows + at, first);
        FOR_AXES (a) {
            for (int step = -side; step <= side; step++) {
                gaps[a][WAVE_SIDE + step] =
                    squared_gap(&sight, a, first[a] + step * probe_size[a], probe_size[a]);
            }
        }
        for (int y = -1; y <= 1; y++) {
            for (int z = -side; z <= side; z++) {
                const int left = wave - abs(y) - abs(z);
                for (int x = -left; x <= left && left <= side; x += left ? 2 * left : 1) {
                    const lane_mask near = lane_at_most(
                        gaps[0][WAVE_SIDE + x] + gaps[1][WAVE_SIDE + y] + gaps[2][WAVE_SIDE + z],
                        squared);
                    reached |= near;
                    queue_probes(nearby, near, row,
                                 (const lane_i32[3]){first[0] + x * PROBE_WIDTH,
                                                     first[1] + y * WORD_HEIGHT,
                                                     first[2] + z * PROBE_WIDTH});
                }
            }
        }
        add_rows(kept, reached, row);
    }
    pad_list(kept);
    flush_probes(nearby);
}

/** One row's search of the chunks whose gaps lie between two radii. */
typedef struct shell_search {
    nearby_search *nearby;
    const tuff_world *world;
    layer_rule rule;
    int32_t row;
    int64_t home[3];
    double center[3];
    double inner, outer; /**< Squared. */
    /** In the first pass, the nearest chunk so far. */
    bool choosing;
    int64_t nearest[3];
} shell_search;

static double reach_of(const shell_search *shell) {
    return DISTANCE_SLACK(*horizon_of(shell->nearby->queue.finder->rows, shell->row));
}

static double squared_gap_to_chunks(const shell_search *shell, const range *chunks) {
    double gap[3];
    FOR_AXES (a) {
        const int64_t low = (chunks->min[a] - shell->home[a]) * DIM,
                      high = (chunks->max[a] + 1 - shell->home[a]) * DIM;
        gap[a] = clamp_f64(shell->center[a], (double)low, (double)high) - shell->center[a];
    }
    return dot3(gap, gap);
}

static void search_chunk(shell_search *shell, const int64_t chunk[3]) {
    const int32_t side = DIM / PROBE_WIDTH, count = side * side * (DIM / WORD_HEIGHT);
    const search *finder = shell->nearby->queue.finder;
    int32_t rows[LANES];
    lane_store(rows, lane_int(shell->row));
    const lane_sight sight = load_sights(finder->rows, rows);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 number = lane_numbers() + at;
        lane_i32 corner[3] = {number & (side - 1), number >> 2 * (DIM_BITS - 2),
                              number >> (DIM_BITS - 2) & (side - 1)};
        lane_f32 squared = lane_float(0.0f);
        FOR_AXES (a) {
            corner[a] = corner[a] * probe_size[a] + (int32_t)(chunk[a] - shell->home[a]) * DIM;
            squared += squared_gap(&sight, a, corner[a], probe_size[a]);
        }
        queue_probes(shell->nearby,
                     mask_first(count - at) & lane_at_most(squared, sight.reach * sight.reach),
                     lane_load(rows), corner);
    }
    flush_probes(shell->nearby);
    shell->outer = min_f64(shell->outer, reach_of(shell) * reach_of(shell));
}

/** A chunk with no block of its own may still hold a neighbour's overhang. */
static bool may_hold_anything(const shell_search *shell, const chunk_entry *entry) {
    const scene *seen = shell->nearby->queue.finder->scene;
    return chunk_may_be_seen(seen, &shell->rule, entry) ||
           (seen->usage.reached & ~(1u << NEIGHBOR_SELF) && shows_partial_cells(seen, entry));
}

static void visit_page(shell_search *shell, const chunk_page *page, const listed_page *listed) {
    const range chunks = listed_chunks(listed);
    if (squared_gap_to_chunks(shell, &chunks) > shell->outer) {
        return;
    }
    FOR_USED (index, page) {
        const chunk_entry *entry = &page->entries[index];
        if (!(entry->flags & (ENTRY_OCTANTS | ENTRY_OCTANTS << ENTRY_PARTIAL_SHIFT))) {
            continue;
        }
        int64_t at[3];
        listed_chunk(listed, (size_t)index, at);
        const range chunk = range_of_one(at);
        const double gap = squared_gap_to_chunks(shell, &chunk);
        if (gap <= shell->inner || gap > shell->outer || !may_hold_anything(shell, entry)) {
            continue;
        }
        if (shell->choosing) {
            shell->outer = gap;
            memcpy(shell->nearest, at, sizeof at);
        } else if (memcmp(shell->nearest, at, sizeof at) != 0) {
            search_chunk(shell, at);
        }
    }
}

/** Looks up the pages in reach or reads the list of them all, whichever are fewer. */
static void visit_pages(shell_search *shell) {
    const directory *chunks = &shell->world->chunks;
    const double radius = sqrt(shell->outer) + 2.0;
    range pages;
    FOR_AXES (a) {
        pages.min[a] =
            page_of_chunk(shell->home[a] + (floor_i64(shell->center[a] - radius) >> DIM_BITS));
        pages.max[a] =
            page_of_chunk(shell->home[a] + (floor_i64(shell->center[a] + radius) >> DIM_BITS));
    }
    if (range_volume(&pages) > (int64_t)chunks->list_count) {
        for (const listed_page *at = chunks->list; at < chunks->list + chunks->list_count; at++) {
            if (at->page) {
                visit_page(shell, at->page, at);
            }
        }
        return;
    }
    FOR_RANGE (at, pages) {
        const listed_page listed = {.at = {(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]}};
        visit_page(shell, directory_page(chunks, listed_chunks(&listed).min), &listed);
    }
}

/** The shells double in size. In each the nearest chunk goes first, since it rules out most others.
 */
static void search_alone(nearby_search *nearby, int32_t row) {
    const search *finder = nearby->queue.finder;
    shell_search shell = {.nearby = nearby,
                          .world = world_of_row(finder, row),
                          .rule = rule_of_row(finder->scene, finder->rows, row),
                          .row = row,
                          .inner = -1.0};
    FOR_AXES (a) {
        shell.home[a] = finder->rows->chunk[row].whole[a];
        shell.center[a] = finder->rows->center[row].whole[a] * GRID_STEP;
    }
    for (int radius = 32; shell.inner < reach_of(&shell) * reach_of(&shell); radius *= 2) {
        const double reach = min_f64(radius, reach_of(&shell));
        shell.outer = reach * reach;
        shell.choosing = true;
        shell.nearest[0] = INT64_MAX;
        visit_pages(&shell);
        if (shell.nearest[0] != INT64_MAX) {
            shell.outer = reach * reach;
            shell.choosing = false;
            search_chunk(&shell, shell.nearest);
            visit_pages(&shell);
        }
        shell.inner = reach * reach;
    }
}

void LANE_NAME(search_blocks_nearby)(search *finder, const row_list *list) {
    if (!finder->scene->world) {
        return;
    }
    nearby_search nearby;
    row_list open;
    begin_queue(&nearby.queue, finder, false);
    nearby.probes.count = nearby.later.count = 0;
    for (int at = 0; at < list->count; at += LANES) {
        lane_i32 corner[4];
        first_probe(finder->rows, list->rows + at, corner);
        queue_probes(&nearby, mask_first(list->count - at), lane_load(list->rows + at), corner);
    }
    flush_probes(&nearby);
    take_wave(&nearby, 1, list, &open);
    for (int wave = 2; wave <= WAVE_COUNT && open.count > 0; wave++) {
        take_wave(&nearby, wave, &open, &open);
    }
    for (int at = 0; at < list->count; at += LANES) {
        const lane_mask far =
            lane_at_least(load_sights(finder->rows, list->rows + at).reach, WAVE_RADIUS);
        FOR_LANES (lane, mask_bits(mask_first(list->count - at) & far)) {
            search_alone(&nearby, list->rows[at + (int)lane]);
        }
    }
}
