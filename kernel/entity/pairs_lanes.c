/* Lists pairs, a tile of sorted entities at a time. Within a group each entity looks only at those
 * that come after it: the rest of its own strip, and the next strip. */
#include "entity/partners.h"

/** So many of an entity's successors are tested a vector of entities at a time. It is the same on
 *  every back end, since it decides the order of the pairs. */
#define NEAR_SUCCESSORS 12
/** A longer run fills a vector well enough by itself. */
#define SHORT_RUN 8
#define CANDIDATE_BATCH 256
#define CANDIDATE_ROOM (CANDIDATE_BATCH + SHORT_RUN + MAX_LANES)
#define WINDOW (TILE_BUFFER + 2 * MAX_LANES)

/** A tile of sorted entities and their nearest successors, side by side. */
typedef struct pair_window {
    _Alignas(64) int32_t at[3][WINDOW];
    int32_t half[3][WINDOW], row[WINDOW];
    int32_t successors[TILE_BUFFER]; /**< How many in its own strip are within reach along X. */
} pair_window;

/** Stretches of keys or of the sorted arrays, each to be tested against one of the tile. */
typedef struct run_list {
    _Alignas(64) int32_t member[TILE_BUFFER];
    int32_t begin[TILE_BUFFER], end[TILE_BUFFER];
    int count;
} run_list;

typedef struct pair_tile {
    pair_window window;
    run_list own_strip, next_strip;
    /** Those whose cells or keys wrap. */
    int32_t odd[TILE_BUFFER];
    int odd_count;
} pair_tile;

ALWAYS_INLINE int append_runs(run_list *runs, int count, lane_mask wanted, lane_i32 member,
                              lane_i32 begin, lane_i32 end) {
    append_lanes(runs->member, count, wanted, member);
    append_lanes(runs->begin, count, wanted, begin);
    return append_lanes(runs->end, count, wanted, end);
}

ALWAYS_INLINE void fill_window(const entity_index *index, const entity_group *group, uint32_t first,
                               int count, bool one_size, pair_window *window) {
    const int filled =
        (int)min_i64(count + NEAR_SUCCESSORS, group->first + group->totals.count - first);
    int done = 0;
    for (; done < filled; done += LANES) {
        lane_i32 record[4], half[4];
        lane_load_records(index->records + first + done, record);
        if (!one_size) {
            lane_load_records(index->halves + first + done, half);
        }
        FOR_AXES (a) {
            lane_store(window->at[a] + done, record[a]);
            if (!one_size) {
                lane_store(window->half[a] + done, half[a]);
            }
        }
        lane_store(window->row + done, record[3] & ROW_MASK);
    }
}

/** Turns `count` runs of keys into runs of the sorted arrays, and drops the empty ones. */
ALWAYS_INLINE void look_up_runs(const uint32_t *table, run_list *runs, int count) {
    int kept = 0;
    lane_store(runs->begin + count, lane_int(0));
    lane_store(runs->end + count, lane_int(0));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 begin = lane_gather(table, lane_load(runs->begin + at)),
                       end = lane_gather(table, lane_load(runs->end + at));
        kept = append_runs(runs, kept, lane_less(begin, end), lane_load(runs->member + at), begin,
                           end);
    }
    runs->count = kept;
}

ALWAYS_INLINE void find_runs(const entity_group *group, uint32_t first, int count, bool one_size,
                             pair_tile *tile) {
    const cell_grid grid = group->grid;
    const uint32_t *table = group->table;
    const int32_t largest[3] = {group->half[0], group->half[1], group->half[2]};
    int long_runs = 0, next_runs = 0, odd = 0;
    for (int done = 0; done < count; done += LANES) {
        const lane_i32 member = lane_numbers() + done;
        lane_mask live = mask_first(count - done);
        lane_i32 at[3], reach[3];
        for (int a = 0; a < 3; a += 2) {
            at[a] = lane_load(tile->window.at[a] + done) - grid.origin[a];
            reach[a] = (one_size ? lane_int(largest[a]) : lane_load(tile->window.half[a] + done)) +
                       largest[a];
        }
        const lane_i32 z = at[2] >> grid.shift[2],
                       far_z = lane_min((at[2] + reach[2]) >> grid.shift[2], grid.max_cell[2]);
        const lane_i32 low = lane_max((at[0] - reach[0]) >> grid.shift[0], grid.min_cell[0]),
                       high = lane_min((at[0] + reach[0]) >> grid.shift[0], grid.max_cell[0]);
        const lane_i32 key = (low + z * grid.key_step[2] + grid.key_bias) & grid.key_mask,
                       next_key = (key + grid.key_step[2]) & grid.key_mask, length = high - low + 1;
        if (grid.wraps || grid.key_mask != -1) {
            const lane_mask wraps =
                live & (lane_less(high, low) | lane_less(far_z, z) |
                        lane_greater(lane_max(key, next_key) + length, grid.key_count));
            odd = append_lanes(tile->odd, odd, wraps, member);
            live = mask_without(live, wraps);
        }
        const lane_i32 after = member + (int32_t)first + 1,
                       end = lane_gather(table, lane_select(live, key + length, 0));
        const lane_i32 successors = lane_select(live, end - after, 0);
        lane_store(tile->window.successors + done, successors);
        const lane_mask many = lane_greater(successors, NEAR_SUCCESSORS);
        if (UNLIKELY(mask_any(many))) {
            long_runs = append_runs(&tile->own_strip, long_runs, many, member,
                                    after + NEAR_SUCCESSORS, end);
        }
        next_runs = append_runs(&tile->next_strip, next_runs, live & lane_greater(far_z, z), member,
                                next_key, next_key + length);
    }
    tile->own_strip.count = long_runs;
    tile->odd_count = odd;
    look_up_runs(table, &tile->next_strip, next_runs);
}

/** Pass k tests every entity against the one k places on, in the vectors that have any left. */
ALWAYS_INLINE void test_successors(pair_queue *queue, const entity_group *group,
                                   const pair_window *window, int count, int32_t doubt,
                                   bool one_size) {
    const int32_t reach[3] = {2 * group->half[0], 2 * group->half[1], 2 * group->half[2]};
    int16_t vectors[TILE_ROWS / LANES];
    int left = 0, found = queue->count;
    for (int done = 0; done < count; done += LANES) {
        vectors[left] = (int16_t)done;
        left += mask_any(lane_greater(lane_load(window->successors + done), 0));
    }
    for (int k = 1; k <= NEAR_SUCCESSORS && left > 0; k++) {
        int kept = 0;
        for (int i = 0; i < left; i++) {
            const int at = vectors[i];
            const lane_i32 successors = lane_load(window->successors + at);
            lane_i32 one[3], other[3], both[3];
            FOR_AXES (a) {
                one[a] = lane_load(window->at[a] + at);
                other[a] = lane_load(window->at[a] + at + k);
                both[a] = one_size ? lane_int(reach[a])
                                   : lane_load(window->half[a] + at) +
                                         lane_load(window->half[a] + at + k);
            }
            found = queue_pairs(queue, found, lane_greater(successors, k - 1),
                                coarse_depth(one, other, both), doubt, lane_load(window->row + at),
                                lane_load(window->row + at + k));
            vectors[kept] = (int16_t)at;
            kept += mask_any(lane_greater(successors, k));
            if (UNLIKELY(found >= PAIR_ROWS)) {
                found = flush_count(queue, found);
            }
        }
        left = kept;
    }
    queue->count = found;
}

/** Short runs laid end to end, so that they fill vectors: places in the sorted arrays. */
typedef struct candidate_pairs {
    int32_t one[CANDIDATE_ROOM], other[CANDIDATE_ROOM];
} candidate_pairs;

ALWAYS_INLINE void load_coarse_boxes(const entity_index *index, const entity_group *group,
                                     const int32_t places[LANES], lane_i32 record[4],
                                     lane_i32 half[4]) {
    lane_gather_records(index->records, places, record);
    if (group->one_size) {
        FOR_AXES (a) {
            half[a] = lane_int(group->half[a]);
        }
    } else {
        lane_gather_records(index->halves, places, half);
    }
}

static void test_candidates(pair_queue *queue, const entity_group *from, const entity_group *into,
                            candidate_pairs *waiting, int count, int32_t doubt) {
    const entity_index *index = &queue->entities->index;
    const int32_t forbidden = tag_of_layers(into, from->totals.all_masks);
    int found = queue->count;
    lane_store(waiting->one + count, lane_int(0));
    lane_store(waiting->other + count, lane_int(0));
    for (int at = 0; at < count; at += LANES) {
        lane_i32 one[4], other[4], reach[4], half[4];
        load_coarse_boxes(index, from, waiting->one + at, one, reach);
        load_coarse_boxes(index, into, waiting->other + at, other, half);
        FOR_AXES (a) {
            reach[a] += half[a];
        }
        const lane_mask live = mask_first(count - at) & lane_equal(other[3] & forbidden, 0) &
                               lane_share_bits(one[3] ^ other[3], lane_int(ROW_MASK));
        found = queue_pairs(queue, found, live, coarse_depth(other, one, reach), doubt,
                            one[3] & ROW_MASK, other[3] & ROW_MASK);
        if (UNLIKELY(found >= PAIR_ROWS)) {
            found = flush_count(queue, found);
        }
    }
    queue->count = found;
}

/** The runs are in `into`, and their members in `from`. */
ALWAYS_INLINE void test_runs(pair_queue *queue, const entity_group *from, const entity_group *into,
                             uint32_t first, const run_list *runs, int32_t doubt, bool one_size,
                             bool later_only) {
    candidate_pairs waiting;
    int count = 0;
    for (int i = 0; i < runs->count; i++) {
        const int32_t own = (int32_t)first + runs->member[i], begin = runs->begin[i],
                      length = runs->end[i] - begin;
        const bool is_short = length <= SHORT_RUN && LANES > 4 && !later_only;
        if (count > 0 && UNLIKELY(!is_short || count >= CANDIDATE_BATCH)) {
            test_candidates(queue, from, into, &waiting, count, doubt);
            count = 0;
        }
        if (is_short) {
            lane_store(waiting.one + count, lane_int(own));
            lane_store(waiting.other + count, lane_numbers() + begin);
            count += length;
        } else {
            const seeker member = seeker_at(&queue->entities->index, from, (uint32_t)own);
            queue->count = scan_partners(queue, queue->count, into, &member, doubt, (uint32_t)begin,
                                         (uint32_t)runs->end[i], one_size, later_only);
        }
    }
    if (count > 0) {
        test_candidates(queue, from, into, &waiting, count, doubt);
    }
}

static void seek_one_by_one(pair_queue *queue, const entity_group *from, const entity_group *into,
                            uint32_t first, const int32_t *members, int count) {
    for (int i = 0; i < count; i++) {
        const seeker member =
            seeker_at(&queue->entities->index, from, first + (uint32_t)members[i]);
        LANE_NAME(seek_partners)(queue, into, &member, from == into);
    }
}

ALWAYS_INLINE void pair_along_strips(pair_queue *queue, const entity_group *group, uint32_t first,
                                     int count, bool one_size) {
    const entity_index *index = &queue->entities->index;
    const int32_t doubt = doubt_between(index, group->half, group->half);
    pair_tile tile;
    fill_window(index, group, first, count, one_size, &tile.window);
    find_runs(group, first, count, one_size, &tile);
    test_successors(queue, group, &tile.window, count, doubt, one_size);
    test_runs(queue, group, group, first, &tile.own_strip, doubt, one_size, false);
    test_runs(queue, group, group, first, &tile.next_strip, doubt, one_size, false);
    seek_one_by_one(queue, group, group, first, tile.odd, tile.odd_count);
}

/** The cells that each of a tile has to look in. */
typedef struct cell_boxes {
    /** The lowest one's key; and how many follow it along each axis, with Y below zero for none. */
    _Alignas(64) int32_t key[TILE_BUFFER];
    int32_t more[3][TILE_BUFFER];
    /** In the lowest layer, the strips before this one are left out. */
    int32_t own_strip[TILE_BUFFER];
    int32_t odd[TILE_BUFFER];
    int odd_count;
} cell_boxes;

static void find_cells(const entity_index *index, const entity_group *from,
                       const entity_group *into, uint32_t first, int count, cell_boxes *boxes) {
    const cell_grid grid = into->grid;
    boxes->odd_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_i32 record[4], half[4], low[3], more[3], own[3];
        lane_load_records(index->records + first + done, record);
        if (!from->one_size) {
            lane_load_records(index->halves + first + done, half);
        }
        lane_mask empty = mask_where(false), odd = mask_where(false);
        FOR_AXES (a) {
            const lane_i32 at = record[a] - grid.origin[a],
                           reach =
                               (from->one_size ? lane_int(from->half[a]) : half[a]) + into->half[a];
            const lane_i32 high = lane_min(cells_at(&grid, a, at + reach), grid.max_cell[a]);
            own[a] = cells_at(&grid, a, at);
            low[a] = lane_max(cells_at(&grid, a, at - reach), grid.min_cell[a]);
            empty |= lane_less(high, low[a]);
            odd |= lane_at_least(high - low[a], grid.period[a]);
            low[a] = a == 1 && from == into ? own[a] : low[a];
            more[a] = high - low[a];
        }
        const lane_i32 key = keys_of_cells(&grid, low);
        const lane_i32 last_key =
            key + more[0] + more[1] * grid.key_step[1] + more[2] * grid.key_step[2];
        odd = mask_without(odd | lane_at_least(last_key, grid.key_count), empty) |
              (empty & mask_where(grid.wraps));
        const lane_mask live = mask_first(count - done);
        boxes->odd_count =
            append_lanes(boxes->odd, boxes->odd_count, live & odd, lane_numbers() + done);
        more[1] = lane_select(mask_without(live, empty | odd), more[1], -1);
        lane_store(boxes->key + done, key);
        lane_store(boxes->own_strip + done, from == into ? own[2] - low[2] : lane_int(0));
        FOR_AXES (a) {
            lane_store(boxes->more[a] + done, more[a]);
        }
    }
}

/** Lists one strip of each box that has it. Returns whether any has a later strip in that layer. */
static bool list_strips(const entity_group *into, const cell_boxes *boxes, int count, int32_t y,
                        int32_t z, run_list *runs, bool *higher) {
    const int32_t offset = y * into->grid.key_step[1] + z * into->grid.key_step[2];
    lane_mask later = mask_where(false), above = mask_where(false);
    int listed = 0;
    for (int done = 0; done < count; done += LANES) {
        const lane_i32 key = lane_load(boxes->key + done) + offset,
                       layers = lane_load(boxes->more[1] + done),
                       strips = lane_load(boxes->more[2] + done);
        const lane_mask has = lane_at_least(layers, y) & lane_at_least(strips, z);
        const lane_mask wanted =
            y > 0 ? has : has & lane_at_most(lane_load(boxes->own_strip + done), z);
        listed = append_runs(runs, listed, wanted, lane_numbers() + done, key,
                             key + lane_load(boxes->more[0] + done) + 1);
        later |= has & lane_greater(strips, z);
        above |= lane_greater(layers, y);
    }
    look_up_runs(into->table, runs, listed);
    *higher = mask_any(above);
    return mask_any(later);
}

/** For two groups, or one that is not in strips: each pass takes one strip of every member's box.
 */
static void pair_by_cells(pair_queue *queue, const entity_group *from, const entity_group *into,
                          uint32_t first, int count) {
    const entity_index *index = &queue->entities->index;
    const int32_t doubt = doubt_between(index, from->half, into->half);
    cell_boxes boxes;
    run_list runs;
    find_cells(index, from, into, first, count, &boxes);
    bool higher = true;
    for (int32_t y = 0; higher; y++) {
        bool later = true;
        for (int32_t z = 0; later; z++) {
            later = list_strips(into, &boxes, count, y, z, &runs, &higher);
            if (from == into && y == 0) {
                test_runs(queue, from, into, first, &runs, doubt, into->one_size, true);
            } else if (into->one_size) {
                test_runs(queue, from, into, first, &runs, doubt, true, false);
            } else {
                test_runs(queue, from, into, first, &runs, doubt, false, false);
            }
        }
    }
    seek_one_by_one(queue, from, into, first, boxes.odd, boxes.odd_count);
}

/** Whether one member's cells all have keys of their own, and lie in one layer. */
static bool lies_in_strips(const cell_grid *grid) {
    return !grid->layered &&
           (grid->key_mask == -1 || (grid->period[0] > 2 << COLUMN_BITS && grid->period[2] > 2));
}

static void pair_groups(pair_queue *queue, const entity_group *from, const entity_group *into,
                        uint32_t begin, uint32_t end) {
    queue->tests_layers =
        !group_accepts(&into->totals, from->totals.any_layers, from->totals.any_masks);
    if (from != into || !lies_in_strips(&from->grid)) {
        pair_by_cells(queue, from, into, begin, (int)(end - begin));
    } else if (from->one_size) {
        pair_along_strips(queue, from, begin, (int)(end - begin), true);
    } else {
        pair_along_strips(queue, from, begin, (int)(end - begin), false);
    }
    LANE_NAME(flush_pairs)(queue);
}

/** The rows are places in the sorted arrays. */
void LANE_NAME(list_pairs)(const void *data, size_t first, int count, list_sink *sink) {
    const pair_job *job = data;
    const entity_index *index = &job->entities->index;
    pair_queue queue;
    begin_pairs(&queue, job->entities, sink, true);
    FOR_GROUPS (number, index->present) {
        const entity_group *group = &index->groups[number];
        const uint32_t begin = (uint32_t)max_i64((int64_t)first, group->first),
                       end = (uint32_t)min_i64((int64_t)first + count,
                                               group->first + group->totals.count);
        FOR_GROUPS (other, begin < end ? job->searched[number] : 0) {
            pair_groups(&queue, group, &index->groups[other], begin, end);
        }
    }
}
