/* The queue of pairs, and the searches that go one entity at a time: neighbours and area visits. */
#include "entity/partners.h"

#include "entity/boxes.h"

static void pad_pairs(pair_queue *queue, int count) {
    lane_store(queue->one + count, lane_int(0));
    lane_store(queue->other + count, lane_int(0));
}

static int keep_accepted(pair_queue *queue, int count) {
    const tuff_layers *layers = queue->entities->rows.collision_layers,
                      *masks = queue->entities->rows.collision_mask;
    int kept = 0;
    pad_pairs(queue, count);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 one = lane_load(queue->one + at), other = lane_load(queue->other + at),
                       row = other & ROW_MASK;
        const lane_mask accepted =
            mask_first(count - at) &
            lane_rule_accepts(RULE_PHYSICS, lane_gather(layers, one), lane_gather(masks, one),
                              lane_gather(layers, row), lane_gather(masks, row));
        append_lanes(queue->one, kept, accepted, one);
        kept = append_lanes(queue->other, kept, accepted, other);
    }
    return kept;
}

static NOINLINE unsigned overlap_exactly(const pair_queue *queue, int at) {
    int32_t ones[LANES], others[LANES];
    /* The sure lanes ask about row 0, which is in the cache. */
    const lane_i32 other = lane_load(queue->other + at), doubtful = other >> 31;
    lane_store(ones, lane_load(queue->one + at) & doubtful);
    lane_store(others, other & ROW_MASK & doubtful);
    lane_mask near;
    const lane_gaps gaps = gaps_between(queue->entities, ones, others, queue->margin, &near);
    return mask_bits(near & lane_at_most(lane_largest(gaps.low), -TUFF_TOUCH) &
                     lane_at_least(lane_least(gaps.high), TUFF_TOUCH));
}

static int keep_overlapping(pair_queue *queue, int count) {
    const bool lower_first = queue->lower_first;
    int kept = 0;
    pad_pairs(queue, count);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 one = lane_load(queue->one + at), other = lane_load(queue->other + at),
                       row = other & ROW_MASK;
        lane_mask live = mask_first(count - at);
        if (UNLIKELY(mask_any(lane_less(other, 0)))) {
            live &= mask_from_bits(overlap_exactly(queue, at)) | lane_at_least(other, 0);
        }
        append_lanes(queue->one, kept, live, lower_first ? lane_min(one, row) : one);
        kept = append_lanes(queue->other, kept, live, lower_first ? lane_max(one, row) : row);
    }
    return kept;
}

/** So far, ships have been taken for their bounds. */
static NOINLINE int keep_true_ships(pair_queue *queue, int count) {
    const tuff_entities *entities = queue->entities;
    int kept = 0;
    for (int i = 0; i < count && (size_t)kept < queue->wanted; i++) {
        const size_t one = (size_t)queue->one[i], other = (size_t)queue->other[i];
        queue->one[kept] = (int32_t)one;
        queue->other[kept] = (int32_t)other;
        kept += !(ship_of_row(entities, one) || ship_of_row(entities, other)) ||
                LANE_NAME(pair_with_ship)(entities, one, other, queue->margin, NULL);
    }
    return kept;
}

static void write_pairs(const pair_queue *queue, size_t count) {
    const list_sink *sink = queue->sink;
    const tuff_entity *ids = queue->entities->rows.id;
    const size_t first = sink->count;
    for (int side = 0; side < 2; side++) {
        const int32_t *rows = side ? queue->other : queue->one;
        uint32_t *row_column = sink->columns[PAIR_FIRST_ROW + side];
        tuff_entity *id_column = sink->columns[PAIR_FIRST + side];
        if (row_column) {
            memcpy((char *)row_column + first * sizeof *rows, rows, count * sizeof *rows);
        }
        for (size_t i = 0; id_column && i < count; i++) {
            WRITE_ROW(id_column, first + i, ids[rows[i]]);
        }
    }
    uint64_t *slots = sink->columns[PAIR_SLOTS];
    for (size_t i = 0; slots && i < count; i++) {
        slots[first + i] = slots_key(ids[queue->one[i]], ids[queue->other[i]]);
    }
}

void LANE_NAME(flush_pairs)(pair_queue *queue) {
    list_sink *sink = queue->sink;
    const int accepted = queue->tests_layers ? keep_accepted(queue, queue->count) : queue->count;
    const int near = keep_overlapping(queue, accepted);
    const size_t count =
        min_size((size_t)(queue->entities->fleet.count > 0 ? keep_true_ships(queue, near) : near),
                 queue->wanted);
    if (sink->count < sink->capacity) {
        write_pairs(queue, min_size(count, sink->capacity - sink->count));
    }
    sink->count += count;
    queue->wanted -= count;
    queue->count = 0;
}

/** The cells that a seeker's partners can be in. */
typedef struct cell_box {
    int32_t low[3], high[3];
    bool empty, whole; /**< `whole` is set where the group is better, or must be, scanned whole. */
} cell_box;

ALWAYS_INLINE cell_box cells_around(const entity_group *group, const seeker *from) {
    const cell_grid *grid = &group->grid;
    cell_box box = {.whole = group->totals.count <= FEW_MEMBERS};
    FOR_AXES (a) {
        const int32_t reach = from->half[a] + group->half[a];
        box.low[a] =
            (int32_t)max_i64(cell_of_coarse(grid, a, from->at[a] - reach), grid->min_cell[a]);
        box.high[a] =
            (int32_t)min_i64(cell_of_coarse(grid, a, from->at[a] + reach), grid->max_cell[a]);
        box.empty |= box.low[a] > box.high[a];
        box.whole |= box.high[a] - box.low[a] >= grid->period[a];
    }
    /* Where centres wrap, a box that seems empty lies across the seam. */
    box.whole |= box.empty && grid->wraps;
    box.empty &= !grid->wraps;
    return box;
}

ALWAYS_INLINE void seek(pair_queue *queue, const entity_group *group, const seeker *from,
                        bool one_size, bool later_only) {
    const cell_grid *grid = &group->grid;
    cell_box box = cells_around(group, from);
    if (box.empty) {
        return;
    }
    const int32_t doubt = doubt_between(&queue->entities->index, from->half, group->half);
    int32_t first_z = box.low[2];
    if (box.whole) {
        box = (cell_box){.whole = true, .high = {grid->key_count - 1}};
        first_z = 0;
    } else if (later_only) {
        box.low[1] = cell_of_coarse(grid, 1, from->at[1]);
        first_z = cell_of_coarse(grid, 2, from->at[2]);
    }
    const int32_t start = box.whole ? 0 : box.low[0] + grid->key_bias,
                  length = box.high[0] - box.low[0] + 1;
    int count = queue->count;
    for (int32_t y = box.low[1]; y <= box.high[1]; y++, first_z = box.low[2]) {
        for (int32_t z = first_z; z <= box.high[2]; z++) {
            int32_t key = (start + y * grid->key_step[1] + z * grid->key_step[2]) & grid->key_mask;
            /* A run that passes the table's end goes on at its start. */
            for (int32_t end = key + length; end > 0 && queue->wanted > 0;
                 end -= grid->key_count, key = 0) {
                count = scan_partners(queue, count, group, from, doubt, group->table[key],
                                      group->table[min_i64(end, grid->key_count)], one_size,
                                      later_only);
            }
        }
    }
    queue->count = count;
}

void LANE_NAME(seek_partners)(pair_queue *queue, const entity_group *group, const seeker *from,
                              bool later_only) {
    if (later_only) {
        seek(queue, group, from, group->one_size, true);
    } else {
        seek(queue, group, from, group->one_size, false);
    }
}

/** Queues the partners of the entity in `row`, grown by the queue's margin, from a set of groups.
 */
static void seek_from_row(pair_queue *queue, size_t row, uint32_t groups) {
    const tuff_entities *entities = queue->entities;
    const entity_index *index = &entities->index;
    const entity_bounds bounds = bounds_of_entities(entities);
    const tuff_layers layers = entities->rows.collision_layers[row];
    seeker from = {.row = (int32_t)row, .mask = entities->rows.collision_mask[row]};
    FOR_AXES (a) {
        from.at[a] = index->center[a][row];
        from.half[a] = coarse_half(bounds.half[a][row] + queue->margin);
    }
    FOR_GROUPS (number, groups) {
        const entity_group *group = &index->groups[number];
        if (!group_refuses(&group->totals, layers, from.mask)) {
            queue->tests_layers |= !group_accepts(&group->totals, layers, from.mask);
            LANE_NAME(seek_partners)(queue, group, &from, false);
        }
    }
}

void LANE_NAME(list_neighbors)(const void *data, size_t first, int count, list_sink *sink) {
    const neighbor_job *job = data;
    pair_queue queue;
    begin_pairs(&queue, job->entities, sink, false);
    queue.margin = job->def.margin;
    for (size_t row = first; row < first + (size_t)count; row++) {
        queue.wanted = job->def.cap;
        seek_from_row(&queue, row, job->entities->index.present);
        if (queue.count > 0) {
            LANE_NAME(flush_pairs)(&queue);
        }
        const uint32_t found = job->def.cap - (uint32_t)queue.wanted;
        WRITE_ROW(job->counts, row, found);
    }
}

/** The rows are places among the sorted areas. */
void LANE_NAME(list_visits)(const void *data, size_t first, int count, list_sink *sink) {
    const tuff_entities *entities = data;
    const entity_index *index = &entities->index;
    const uint32_t areas = groups_of_kinds(index, 1u << TUFF_ENTITY_AREA);
    pair_queue queue;
    begin_pairs(&queue, entities, sink, false);
    for (size_t at = first; at < first + (size_t)count; at++) {
        const entity_record *area = index->records + index->groups[__builtin_ctz(areas)].first + at;
        seek_from_row(&queue, area->word & ROW_MASK, index->present & ~areas);
    }
    LANE_NAME(flush_pairs)(&queue);
}
