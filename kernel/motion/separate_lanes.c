/* Works out each mover's push from where the others stood when the round began. */
#include "motion/separate.h"

#include "entity/boxes.h"
#include "entity/partners.h"

/** A mover heeds no more than this many. With so many, which they are means nothing. */
#define MAX_PARTNERS 8
/** With this many it is in a heap, where pushes cancel out. It then also leaves along a line of its
 *  own, so that the heap spreads as a disc. */
#define HEAP_PARTNERS 3
/** Between several others it overshoots, which passes pressure through a crowd in far fewer rounds.
 */
#define OVERSHOOT 2.0f
#define PUSH_ROWS 64
#define PARTNER_ROOM (PUSH_ROWS * MAX_PARTNERS + MAX_LANES)

typedef struct partner_list {
    _Alignas(64) int32_t own[PARTNER_ROOM];
    int32_t other[PARTNER_ROOM];
    float share[PARTNER_ROOM], push[2][PARTNER_ROOM];
} partner_list;

/** The share of an overlap that is each mover's to undo. Its own weight is not zero. */
ALWAYS_INLINE lane_f32 share_by_weight(lane_f32 own, lane_f32 other) {
    const lane_mask fixed = lane_equal(other, 0.0f);
    return lane_select(fixed, lane_float(1.0f),
                       1.0f / (1.0f + own / lane_select(fixed, lane_float(1.0f), other)));
}

/** Each pair parts along X or Z, whichever is shorter. On one spot the higher row goes up X. */
static void share_pushes(const tuff_entities *entities, partner_list *list, int count) {
    lane_store(list->own + count, lane_int(list->own[0]));
    lane_store(list->other + count, lane_int(list->other[0]));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 own = lane_load(list->own + at), other = lane_load(list->other + at);
        lane_mask near;
        const lane_gaps gaps =
            gaps_between(entities, list->own + at, list->other + at, 0.0f, &near);
        const lane_f32 share =
            share_by_weight(lane_from_bits(lane_gather(entities->traits.weight, own)),
                            lane_from_bits(lane_gather(entities->traits.weight, other)));
        lane_f32 push[2];
        for (int i = 0; i < 2; i++) {
            const lane_f32 up = gaps.high[2 * i], down = 0.0f - gaps.low[2 * i];
            push[i] =
                lane_select(lane_less(up, down) | (lane_equal(up, down) & lane_greater(own, other)),
                            up, 0.0f - down);
        }
        const lane_mask along_x = lane_at_most(lane_abs(push[0]), lane_abs(push[1]));
        lane_store_f32(list->share + at, share);
        lane_store_f32(list->push[0] + at, lane_select(along_x, push[0] * share, 0.0f));
        lane_store_f32(list->push[1] + at, lane_select(along_x, lane_float(0.0f), push[1] * share));
    }
}

/** A point of the unit disc that follows from the id. */
static void own_line(tuff_entity id, float line[2]) {
    uint64_t bits = id;
    do {
        bits = hash_mix(bits, 1);
        line[0] = (float)(bits & 0xFFFF) * 0x1p-15f - 1.0f;
        line[1] = (float)(bits >> 16 & 0xFFFF) * 0x1p-15f - 1.0f;
    } while (line[0] * line[0] + line[1] * line[1] > 1.0f);
}

static void sum_pushes(const push_job *job, const partner_list *list, int first, int count,
                       float push[2]) {
    const tuff_entity_arrays *rows = &job->entities->rows;
    const int32_t row = list->own[first];
    const float gain = count == MAX_PARTNERS ? 0.0f : count > 1 ? OVERSHOOT : 1.0f;
    float share = 0.0f, line[2] = {0.0f, 0.0f};
    atomic_store_explicit(&job->touched[row], 1, memory_order_relaxed);
    for (int i = first; i < first + count; i++) {
        push[0] += list->push[0][i];
        push[1] += list->push[1][i];
        share += list->share[i];
        atomic_store_explicit(&job->touched[list->other[i]], 1, memory_order_relaxed);
    }
    if (count >= HEAP_PARTNERS) {
        own_line(rows->id[row], line);
    }
    const double width = 2.0 * max_f64(rows->half_x[row], rows->half_z[row]);
    const float scatter =
        (float)(min_f64(width, job->scatter_limit) * min_f64(2.0 * share / count, 1.0));
    for (int i = 0; i < 2; i++) {
        push[i] = push[i] * gain + line[i] * scatter;
    }
    const float length = sqrtf(push[0] * push[0] + push[1] * push[1]);
    for (int i = 0; i < 2 && length > job->budgets[row]; i++) {
        push[i] *= job->budgets[row] / length;
    }
}

static void list_partners(pair_queue *queue, uint32_t movers, uint32_t at, uint32_t row) {
    const entity_index *index = &queue->entities->index;
    const entity_group *own = index->groups + __builtin_ctz(movers);
    FOR_GROUPS (number, movers) {
        own = index->groups[number].first <= at ? &index->groups[number] : own;
    }
    seeker from = seeker_at(index, own, at);
    from.mask = own->totals.any_masks ? queue->entities->rows.collision_mask[row] : 0;
    queue->wanted = MAX_PARTNERS;
    FOR_GROUPS (number, movers) {
        const entity_group *group = &index->groups[number];
        if (!group_refuses(&group->totals, own->totals.all_layers, from.mask)) {
            queue->tests_layers |=
                !group_accepts(&group->totals, own->totals.any_layers, from.mask);
            LANE_NAME(seek_partners)(queue, group, &from, false);
        }
    }
    if (queue->count > 0) {
        LANE_NAME(flush_pairs)(queue);
    }
}

static void push_some(const push_job *job, size_t first, int count) {
    const tuff_entities *entities = job->entities;
    const uint32_t movers = groups_of_kinds(&entities->index, 1u << TUFF_ENTITY_MOVER);
    partner_list list;
    list_sink sink = {.columns = {[PAIR_FIRST_ROW] = list.own, [PAIR_SECOND_ROW] = list.other},
                      .capacity = PARTNER_ROOM};
    pair_queue queue;
    int starts[PUSH_ROWS + 1] = {0};
    begin_pairs(&queue, entities, &sink, false);
    for (int i = 0; i < count; i++) {
        const uint32_t at = job->first_mover + (uint32_t)first + (uint32_t)i,
                       row = entities->index.records[at].word & ROW_MASK;
        if (atomic_load_explicit(&job->active[row], memory_order_relaxed) &&
            job->budgets[row] >= TUFF_TOUCH) {
            list_partners(&queue, movers, at, row);
        }
        starts[i + 1] = (int)sink.count;
    }
    if (sink.count > 0) {
        share_pushes(entities, &list, (int)sink.count);
    }
    for (int i = 0; i < count; i++) {
        float *push = job->pushes[first + (size_t)i];
        push[0] = push[1] = 0.0f;
        if (starts[i + 1] > starts[i]) {
            sum_pushes(job, &list, starts[i], starts[i + 1] - starts[i], push);
        }
    }
}

/** The rows are places among the sorted movers. */
void LANE_NAME(find_pushes)(const void *job, size_t first, int count) {
    for (int done = 0; done < count; done += PUSH_ROWS) {
        push_some(job, first + (size_t)done, (int)min_i64(PUSH_ROWS, count - done));
    }
}
