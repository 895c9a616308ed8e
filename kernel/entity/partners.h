/* Finds the entities that one entity overlaps and accepts. Their order is the index's, whatever the
 * lane width. */
#ifndef TUFF_ENTITY_PARTNERS_H
#define TUFF_ENTITY_PARTNERS_H

#include "entity/coarse.h"
#include "entity/pairs.h"

#define PAIR_ROWS 256
/** A vector may be added just short of full, and a flush pads with another. */
#define PAIR_ROOM (PAIR_ROWS + 2 * MAX_LANES)

/** Pairs whose coarse boxes overlap, on their way to a list. */
typedef struct pair_queue {
    /** The sign bit of `other` says that the exact boxes must be asked. */
    _Alignas(64) int32_t one[PAIR_ROOM];
    int32_t other[PAIR_ROOM];
    int count;
    size_t wanted; /**< No more than this many are listed. */
    bool tests_layers, lower_first;
    float margin; /**< By which `one` is grown. */
    const tuff_entities *entities;
    list_sink *sink;
} pair_queue;

/** The entity that searches. */
typedef struct seeker {
    int32_t at[3], half[3], row;
    tuff_layers mask; /**< It need not be complete: the queue applies the rule. */
} seeker;

ALWAYS_INLINE void begin_pairs(pair_queue *queue, const tuff_entities *entities, list_sink *sink,
                               bool lower_first) {
    queue->count = 0;
    queue->wanted = SIZE_MAX;
    queue->tests_layers = false;
    queue->lower_first = lower_first;
    queue->margin = 0.0f;
    queue->entities = entities;
    queue->sink = sink;
}

/** Lists those of the waiting pairs that are true. */
void LANE_NAME(flush_pairs)(pair_queue *queue);
/** Queues its partners in a group. With `later_only` it is a member, and those that come before it
 *  by cell, in Y, Z, X order, and then by row, are left out. */
void LANE_NAME(seek_partners)(pair_queue *queue, const entity_group *group, const seeker *from,
                              bool later_only);

/** Coarse overlaps up to this deep go to the exact boxes. */
ALWAYS_INLINE int32_t doubt_between(const entity_index *index, const int32_t half[3],
                                    const int32_t other[3]) {
    return index->wraps
               ? INT32_MAX
               : coarse_doubt((half[0] | half[1] | half[2]) + (other[0] | other[1] | other[2]));
}

/** The queue's count is passed in and out, so that it can stay in a register. `depth` is the least
 *  coarse overlap on any axis. */
ALWAYS_INLINE int queue_pairs(pair_queue *queue, int count, lane_mask live, lane_i32 depth,
                              int32_t doubt, lane_i32 one, lane_i32 other) {
    live &= lane_greater(depth, 0);
    append_lanes(queue->one, count, live, one);
    return append_lanes(queue->other, count, live, other | ((depth - doubt) & INT32_MIN));
}

ALWAYS_INLINE int flush_count(pair_queue *queue, int count) {
    queue->count = count;
    LANE_NAME(flush_pairs)(queue);
    return 0;
}

/** Half a wrap apart, the distance has no sign to drop. */
ALWAYS_INLINE lane_i32 coarse_distance(lane_i32 one, lane_i32 other) {
    return lane_abs((one - other) | 1);
}

/** The least overlap on any axis of two coarse boxes, whose half extents add up to `reach`. */
ALWAYS_INLINE lane_i32 coarse_depth(const lane_i32 one[3], const lane_i32 other[3],
                                    const lane_i32 reach[3]) {
    lane_i32 depth = reach[0] - coarse_distance(one[0], other[0]);
    depth = lane_min(depth, reach[1] - coarse_distance(one[1], other[1]));
    return lane_min(depth, reach[2] - coarse_distance(one[2], other[2]));
}

/** Queues its partners among the sorted entities from `begin` up to `end`. */
ALWAYS_INLINE int scan_partners(pair_queue *queue, int count, const entity_group *group,
                                const seeker *from, int32_t doubt, uint32_t begin, uint32_t end,
                                bool one_size, bool later_only) {
    const entity_index *index = &queue->entities->index;
    const int32_t forbidden = tag_of_layers(group, from->mask);
    const int full = (int)min_size(PAIR_ROWS, queue->wanted);
    for (uint32_t at = begin; at < end; at += LANES) {
        lane_i32 record[4], half[4], center[3], reach[3];
        lane_load_records(index->records + at, record);
        const lane_i32 row = record[3] & ROW_MASK;
        lane_mask live = mask_without(mask_first((int)(end - at)), lane_equal(row, from->row)) &
                         lane_equal(record[3] & forbidden, 0);
        if (!one_size) {
            lane_load_records(index->halves + at, half);
        }
        FOR_AXES (a) {
            center[a] = lane_int(from->at[a]);
            reach[a] = (one_size ? lane_int(group->half[a]) : half[a]) + from->half[a];
        }
        if (later_only) {
            lane_i32 lead = row - from->row;
            FOR_AXES (i) {
                const int a = i == 0 ? 0 : 3 - i;
                const lane_mask same =
                    lane_equal(cells_at(&group->grid, a, record[a] - group->grid.origin[a]),
                               cell_of_coarse(&group->grid, a, from->at[a]));
                lead = lane_select(same, lead, record[a] - from->at[a]);
            }
            live &= lane_greater(lead, 0);
        }
        count = queue_pairs(queue, count, live, coarse_depth(record, center, reach), doubt,
                            lane_int(from->row), row);
        if (UNLIKELY(count >= full)) {
            count = flush_count(queue, count);
            if (queue->wanted == 0) {
                break;
            }
        }
    }
    return count;
}

/** The entity at a place in the sorted arrays. */
ALWAYS_INLINE seeker seeker_at(const entity_index *index, const entity_group *group, uint32_t at) {
    const entity_record *record = index->records + at;
    const int32_t *half = group->one_size ? group->half : index->halves[at].at;
    return (seeker){{record->at[0], record->at[1], record->at[2]},
                    {half[0], half[1], half[2]},
                    (int32_t)(record->word & ROW_MASK),
                    group->totals.all_masks};
}

#endif
