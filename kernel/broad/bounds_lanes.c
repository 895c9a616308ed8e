/* The blocks in a range of cells. A small range is one probe, a larger one is cut into several, and
 * for a huge one only the chunks that are there are visited. */
#include "broad/queue.h"

/** Up to this many cells, probing them all is quicker than going chunk by chunk. */
#define DIRECT_CELLS 4096

void LANE_NAME(open_ranges)(candidate_queue *queue) {
    cell_queue *ranges = &queue->ranges;
    const scene *seen = queue->finder->scene;
    const world_view view = queue->view;
    probe_aim aims[AIMED_VECTORS];
    probe_batch batch;
    batch.count = 0;
    pad_cells(ranges);
    for (int done = 0; done < ranges->count; done += AIMED_ROWS) {
        const int count = (int)min_i64(ranges->count - done, AIMED_ROWS);
        for (int i = 0, at = done; i * LANES < count; i++, at += LANES) {
            lane_i32 home[4], low[3], high[3];
            lane_gather_records(queue->finder->rows->chunk, ranges->row + at, home);
            load_cells(ranges, at, low);
            FOR_AXES (a) {
                high[a] = low[a] + (lane_load(ranges->first + at) >> 8 * a & 0xFF);
            }
            aim_probe(seen, &view, lane_load(ranges->row + at), home, low, high,
                      mask_first(count - i * LANES), &aims[i], &batch);
        }
        LANE_NAME(fetch_probes)(seen, &batch);
        for (int i = 0, at = done; i * LANES < count; i++, at += LANES) {
            const lane_probe probe = read_probe(seen, &aims[i]);
            lane_mask with_cubes = probe.any_cube;
            if (queue->finder->collect_cubes) {
                const lane_probe copy = probe;
                with_cubes = mask_without(with_cubes, mask_from_bits(queue->finder->collect_cubes(
                                                          queue->finder, &copy, ranges->row + at)));
            }
            if (mask_any(with_cubes)) {
                queue_words(queue, &queue->cube_words, with_cubes, lane_load(ranges->row + at),
                            probe.corner, probe.cubes);
            }
            queue_partial(queue, probe.any_partial, lane_load(ranges->row + at), &probe);
        }
    }
    ranges->count = 0;
}

/** The chunks that hold these cells. */
ALWAYS_INLINE candidates chunk_candidates(lane_mask live, const int32_t row[LANES],
                                          const lane_i32 cell[3]) {
    candidates found = {.live = live, .row = row, .owner = OWNER_MISSING};
    FOR_AXES (a) {
        found.box.spread[a] = lane_int(DIM / 2);
        found.box.cell[a] = (cell[a] & ~DIM_MASK) + DIM / 2;
    }
    return found;
}

void LANE_NAME(offer_missing)(candidate_queue *queue, const lane_mask *mask,
                              const int32_t row[LANES], const lane_i32 low[3],
                              const lane_i32 high[3]) {
    lane_i32 home[4];
    lane_gather_records(queue->finder->rows->chunk, row, home);
    for (int corner = 0; corner < 8; corner++) {
        const chunk_entry *entries[LANES];
        lane_i32 cell[3];
        lane_mask distinct = *mask;
        FOR_AXES (a) {
            cell[a] = corner >> a & 1 ? high[a] : low[a];
            distinct &= corner >> a & 1 ? lane_nonzero((low[a] ^ high[a]) >> DIM_BITS) : distinct;
        }
        if (!mask_any(distinct)) {
            continue;
        }
        find_cell_entries(&queue->view, lane_load(row), home, cell, distinct, entries);
        const lane_mask missing = distinct & lane_equal(entry_flags(entries) & ENTRY_LOADED, 0);
        if (mask_any(missing)) {
            const candidates found = chunk_candidates(missing, row, cell);
            queue->finder->collect(queue->finder, &found);
        }
    }
}

typedef struct range_search {
    candidate_queue *queue;
    int32_t row;
    int64_t corner[3]; /**< The cell at the corner of the row's chunk. */
    range cells;       /**< In the world's coordinates. */
} range_search;

static bool is_finished(const range_search *wanted) {
    return *horizon_of(wanted->queue->finder->rows, wanted->row) == ROW_FINISHED;
}

static void queue_probes(const range_search *wanted, const range *cells) {
    cell_queue *ranges = &wanted->queue->ranges;
    const int64_t size[3] = {PROBE_WIDTH, probe_height(wanted->queue->finder->scene), PROBE_WIDTH};
    int64_t low[3];
    for (low[1] = cells->min[1]; low[1] <= cells->max[1]; low[1] += size[1]) {
        for (low[2] = cells->min[2]; low[2] <= cells->max[2]; low[2] += size[2]) {
            for (low[0] = cells->min[0]; low[0] <= cells->max[0]; low[0] += size[0]) {
                const int at = ranges->count++;
                int32_t sizes = 0;
                FOR_AXES (a) {
                    ranges->cell[a][at] = (int32_t)(low[a] - wanted->corner[a]);
                    sizes |= (int32_t)min_i64(cells->max[a] - low[a], size[a] - 1) << 8 * a;
                }
                ranges->row[at] = wanted->row;
                ranges->first[at] = sizes;
                if (ranges->count >= QUEUE_ROWS) {
                    LANE_NAME(open_ranges)(wanted->queue);
                }
            }
        }
    }
}

/** From the row's coordinates to the world's, or with a `sign` of -1 back. */
static range shift_cells(const range_search *wanted, range cells, int sign) {
    FOR_AXES (a) {
        cells.min[a] += sign * wanted->corner[a];
        cells.max[a] += sign * wanted->corner[a];
    }
    return cells;
}

/** Where a row may finish, what it names must not depend on which near misses were offered. */
static void offer_exactly(const range_search *wanted, const range *cells) {
    const range fence = shift_cells(wanted, *cells, -1);
    wanted->queue->fence = wanted->queue->finder->finishes_rows ? &fence : NULL;
    queue_probes(wanted, cells);
    LANE_NAME(flush_queue)(wanted->queue);
    wanted->queue->fence = NULL;
}

/** When the row comes to some cells, or NEVER if they cannot matter. */
static NOINLINE float time_to_cells(const range_search *wanted, range cells) {
    search *finder = wanted->queue->finder;
    int32_t rows[LANES];
    float times[LANES];
    cells = shift_cells(wanted, cells, -1);
    const candidates box = box_around_cells(wanted->row, &cells, rows);
    return finder->time_to_box                               ? finder->time_to_box(finder, &box)
           : LANE_NAME(may_meet)(wanted->queue, &box, times) ? times[0]
                                                             : NEVER;
}

static bool shows_nothing(void *user, const int64_t at[3], const chunk_entry *entry) {
    const scene *seen = ((const range_search *)user)->queue->finder->scene;
    (void)at;
    return !(entry->flags & ((seen->solids ? ENTRY_OCTANTS : 0) |
                             (seen->sensors ? ENTRY_OCTANTS << ENTRY_PARTIAL_SHIFT : 0)));
}

static bool visit_chunk(void *user, const int64_t at[3], const chunk_entry *entry) {
    const range_search *wanted = user;
    const range cells = range_intersection(cells_of_chunks(range_of_one(at)), &wanted->cells);
    if (shows_nothing(user, at, entry) || time_to_cells(wanted, cells) == NEVER) {
        return true;
    }
    offer_exactly(wanted, &cells);
    return !is_finished(wanted);
}

static NOINLINE bool offer_missing_chunks(const range_search *wanted, const range *cells) {
    search *finder = wanted->queue->finder;
    const tuff_world *world = world_of_row(finder, wanted->row);
    const range chunks = chunks_of_cells(*cells);
    int32_t rows[LANES];
    lane_store(rows, lane_int(wanted->row));
    FOR_RANGE (at, chunks) {
        if (world_entry(world, (int32_t)at[0], (int32_t)at[1], (int32_t)at[2])->flags &
            ENTRY_LOADED) {
            continue;
        }
        lane_i32 cell[3];
        FOR_AXES (a) {
            cell[a] = lane_int((int32_t)(at[a] * DIM - wanted->corner[a]));
        }
        const candidates chunk = chunk_candidates(mask_first(1), rows, cell);
        finder->collect(finder, &chunk);
        if (is_finished(wanted)) {
            return false;
        }
    }
    return true;
}

/** Halves a range down to chunks, and takes the half that the row comes to first before the other,
 *  so that a hit spares it all that lies behind. */
static void descend(range_search *wanted, range cells) {
    const search *finder = wanted->queue->finder;
    const float horizon = *horizon_of(finder->rows, wanted->row);
    const range in_reach =
        shift_cells(wanted, LANE_NAME(cells_on_path)(finder->rows, wanted->row, 0.0, horizon), 1);
    cells = range_intersection(cells, &in_reach);
    const range chunks = chunks_of_cells(cells);
    if (range_is_empty(&cells) ||
        (!finder->scene->missing &&
         tuff_world_walk(world_of_row(finder, wanted->row), chunks, shows_nothing, wanted))) {
        return;
    }
    if (range_volume(&chunks) == 1) {
        offer_exactly(wanted, &cells);
        if (finder->scene->missing) {
            offer_missing_chunks(wanted, &cells);
        }
        return;
    }
    int longest = 0;
    for (int a = 1; a < 3; a++) {
        longest =
            chunks.max[a] - chunks.min[a] > chunks.max[longest] - chunks.min[longest] ? a : longest;
    }
    range halves[2] = {cells, cells};
    halves[1].min[longest] = (((chunks.min[longest] + chunks.max[longest]) >> 1) + 1) * DIM;
    halves[0].max[longest] = halves[1].min[longest] - 1;
    const float times[2] = {time_to_cells(wanted, halves[0]), time_to_cells(wanted, halves[1])};
    const int first = times[1] < times[0];
    if (times[first] < NEVER) {
        descend(wanted, halves[first]);
    }
    if (times[!first] < NEVER && !is_finished(wanted) &&
        time_to_cells(wanted, halves[!first]) < NEVER) {
        descend(wanted, halves[!first]);
    }
}

bool LANE_NAME(queue_range)(candidate_queue *queue, int32_t row, range cells) {
    const search *finder = queue->finder;
    range_search wanted = {queue, row, {0}, cells};
    FOR_AXES (a) {
        wanted.corner[a] = (int64_t)finder->rows->chunk[row].whole[a] * DIM;
    }
    wanted.cells = shift_cells(&wanted, cells, 1);
    if (range_volume(&cells) <= DIRECT_CELLS) {
        queue_probes(&wanted, &wanted.cells);
    } else {
        LANE_NAME(flush_queue)(queue);
        if (queue->travels) {
            if (!is_finished(&wanted)) {
                descend(&wanted, wanted.cells);
            }
            return !is_finished(&wanted);
        }
        if (!tuff_world_walk(world_of_row(finder, row), chunks_of_cells(wanted.cells), visit_chunk,
                             &wanted)) {
            return false;
        }
    }
    if (finder->scene->missing) {
        LANE_NAME(flush_queue)(queue);
        return offer_missing_chunks(&wanted, &wanted.cells);
    }
    return true;
}

void LANE_NAME(search_blocks_in_bounds)(search *finder, const row_list *list) {
    const scene *seen = finder->scene;
    if (!seen->world) {
        return;
    }
    candidate_queue queue;
    begin_queue(&queue, finder, false);
    for (int at = 0; at < list->count; at += LANES) {
        const lane_mask live = mask_first(list->count - at);
        lane_i32 center[4], low[3], high[3];
        lane_f32 extent[4];
        read_listed_records(finder->rows->center, list->rows + at, center);
        read_listed_quads(finder->rows->extent, list->rows + at, extent);
        cells_of_box(
            center,
            (const lane_fixed[3]){fixed_of(extent[0]), fixed_of(extent[1]), fixed_of(extent[2])},
            low, high);
        const lane_i32 sizes =
            (high[0] - low[0]) | (high[1] - low[1]) << 8 | (high[2] - low[2]) << 16;
        const lane_mask small = live &
                                lane_less((high[0] - low[0]) | (high[2] - low[2]), PROBE_WIDTH) &
                                lane_less(high[1] - low[1], probe_height(seen));
        push_cells(&queue.ranges, small, lane_load(list->rows + at), low, &sizes, NULL);
        if (queue.ranges.count >= QUEUE_ROWS) {
            LANE_NAME(open_ranges)(&queue);
        }
        if (seen->missing) {
            LANE_NAME(offer_missing)(&queue, &small, list->rows + at, low, high);
        }
        FOR_LANES (lane, mask_bits(mask_without(live, small))) {
            range cells;
            FOR_AXES (a) {
                cells.min[a] = lane_get(low[a], lane);
                cells.max[a] = lane_get(high[a], lane);
            }
            LANE_NAME(queue_range)(&queue, list->rows[at + (int)lane], cells);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}
