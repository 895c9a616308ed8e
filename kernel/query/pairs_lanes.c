/* The pairs within one group of the entity index. Each entity looks only at those that come after
 * it, by cell in Y, Z, X order and then by sorted place: the rest of its own row of cells, and the
 * four later rows around it. */
#include "entity/search.h"
#include "query/pairs.h"

#define LATER_ROWS 4
static const int row_offsets[LATER_ROWS][2] = {{0, 1}, {1, -1}, {1, 0}, {1, 1}};

/** Stretches of the sorted arrays, each to be tested against one entity. */
typedef struct run_list {
    uint32_t entity[TILE_BUFFER], begin[TILE_BUFFER], end[TILE_BUFFER];
    int count;
} run_list;

typedef struct pair_buffer {
    uint32_t one[TILE_BUFFER], other[TILE_BUFFER];
    int count;
} pair_buffer;

ALWAYS_INLINE void append_runs(run_list *runs, lane_mask wanted, lane_i32 entity, lane_i32 begin,
                               lane_i32 end) {
    wanted &= lane_less(begin, end);
    lane_packing packing = lane_packing_of(wanted);
    lane_pack(runs->entity + runs->count, entity, packing);
    lane_pack(runs->begin + runs->count, begin, packing);
    lane_pack(runs->end + runs->count, end, packing);
    runs->count += mask_count(wanted);
}

/** Lists a vector of entities' runs. Returns the lanes whose cells or keys wrap, which get none. */
ALWAYS_INLINE lane_mask list_runs(const entity_index *index, const entity_group *group, uint32_t at,
                                  lane_mask live, run_list runs[1 + LATER_ROWS]) {
    const int32_t key_mask = (int32_t)group->key_mask;
    lane_i32 key = lane_int(0), ahead[3], behind[3];
    lane_mask plain = live;
    FOR_AXES (a) {
        lane_i32 low = lane_load(index->min[a] + at),
                 cell = lane_shift_unsigned(low, group->shift[a]);
        ahead[a] = lane_shift_unsigned(lane_load(index->max[a] + at), group->shift[a]) - cell;
        behind[a] = cell - lane_shift_unsigned(low - group->extent[a], group->shift[a]);
        plain &= lane_within(cell - 1, (int32_t)(UINT32_MAX >> group->shift[a]) - 1);
        key += cell * (int32_t)group->key_step[a];
    }
    lane_i32 keys[1 + LATER_ROWS];
    UNROLLED
    for (int row = 0; row <= LATER_ROWS; row++) {
        int32_t offset = row ? row_offsets[row - 1][0] * (int32_t)group->key_step[1] +
                                   row_offsets[row - 1][1] * (int32_t)group->key_step[2]
                             : 0;
        keys[row] = (key + offset) & key_mask;
        plain &= lane_within(keys[row] - 1, key_mask - 1);
    }
    lane_i32 entity = lane_numbers() + (int32_t)at;
    append_runs(&runs[0], plain, entity, entity + 1,
                lane_gather(group->table + 1, lane_select(plain, keys[0] + ahead[0], 0)));
    UNROLLED
    for (int row = 1; row <= LATER_ROWS; row++) {
        const int dy = row_offsets[row - 1][0], dz = row_offsets[row - 1][1];
        lane_mask wanted = plain & lane_at_least(ahead[1], dy) &
                           lane_at_least(dz < 0 ? behind[2] : ahead[2], dz * dz);
        if (mask_any(wanted)) {
            append_runs(
                &runs[row], wanted, entity,
                lane_gather(group->table, lane_select(wanted, keys[row] - behind[0], 0)),
                lane_gather(group->table + 1, lane_select(wanted, keys[row] + ahead[0], 0)));
        }
    }
    return mask_without(live, plain);
}

static void flush_pairs(const tuff_entities *entities, pair_buffer *pairs, list_sink *sink) {
    list_sink own = *sink;
    for (int i = 0, count = pairs->count; i < count; i++) {
        append_ordered_pair(&own, entities, pairs->one[i], pairs->other[i]);
    }
    sink->count = own.count;
    pairs->count = 0;
}

/** Takes out the lanes whose true boxes do not overlap. */
static unsigned settle_doubts(const tuff_entities *entities, uint32_t entity, uint32_t at,
                              unsigned found, unsigned doubtful) {
    FOR_LANES (lane, doubtful) {
        if (!tuff_rows_overlap(entities, entities->index.row[entity],
                               entities->index.row[at + lane])) {
            found &= ~(1u << lane);
        }
    }
    return found;
}

ALWAYS_INLINE void test_runs(const tuff_entities *entities, const run_list *runs, bool sociable,
                             pair_buffer *pairs, list_sink *sink) {
    const entity_index *index = &entities->index;
    const int32_t certain = index->wraps ? INT32_MAX : COARSE_DOUBT;
    int count = pairs->count;
    for (int i = 0; i < runs->count; i++) {
        const uint32_t entity = runs->entity[i], end = runs->end[i];
        const int32_t min[3] = {index->min[0][entity], index->min[1][entity],
                                index->min[2][entity]};
        const int32_t max[3] = {index->max[0][entity], index->max[1][entity],
                                index->max[2][entity]};
        uint32_t at = runs->begin[i];
        do {
            lane_mask found = mask_first((int)(end - at));
            if (!sociable) {
                found &= sorted_accept(index, at, index->layers[entity], index->mask[entity]);
                if (!mask_any(found)) {
                    continue;
                }
            }
            lane_i32 depth = coarse_depth(index, at, min, max);
            found &= lane_greater(depth, 0);
            lane_mask doubtful = found & lane_at_most(depth, certain);
            if (UNLIKELY(mask_any(doubtful))) {
                found = mask_from_bits(
                    settle_doubts(entities, entity, at, mask_bits(found), mask_bits(doubtful)));
            }
            lane_store(pairs->one + count, lane_int((int32_t)index->row[entity]));
            count = append_lanes(pairs->other, count, found, lane_load(index->row + at));
            if (UNLIKELY(count >= TILE_ROWS)) {
                pairs->count = count;
                flush_pairs(entities, pairs, sink);
                count = 0;
            }
        } while ((at += LANES) < end);
    }
    pairs->count = count;
}

typedef struct wrapped_search {
    const tuff_entities *entities;
    const entity_group *group;
    uint32_t row;
    list_sink *sink;
} wrapped_search;

/** Within a cell, the sort keeps rows in order. */
static bool comes_later(const wrapped_search *search, uint32_t other) {
    static const int order[3] = {1, 2, 0};
    const entity_index *index = &search->entities->index;
    for (int i = 0; i < 3; i++) {
        int a = order[i];
        uint32_t cells = cell_of_coarse(search->group, a, index->row_min[a][other]) -
                         cell_of_coarse(search->group, a, index->row_min[a][search->row]);
        if (cells != 0) {
            return (int32_t)(cells << search->group->shift[a]) > 0;
        }
    }
    return other > search->row;
}

static bool visit_wrapped(void *user, uint32_t other) {
    const wrapped_search *search = user;
    if (comes_later(search, other) && tuff_rows_overlap(search->entities, search->row, other)) {
        append_ordered_pair(search->sink, search->entities, search->row, other);
    }
    return true;
}

static void pair_wrapped(const tuff_entities *entities, const entity_group *group, uint32_t at,
                         list_sink *sink) {
    const entity_index *index = &entities->index;
    wrapped_search search = {entities, group, index->row[at], sink};
    coarse_box box = {.tests_layers = true, .layers = index->layers[at], .mask = index->mask[at]};
    for (int a = 0; a < 3; a++) {
        box.min[a] = index->min[a][at];
        box.max[a] = index->max[a][at];
    }
    LANE_NAME(search_group)(entities, group, &box, visit_wrapped, &search);
}

void LANE_NAME(pair_group)(const tuff_entities *entities, const entity_group *group, uint32_t first,
                           int count, list_sink *sink) {
    const entity_group own = *group;
    run_list runs[1 + LATER_ROWS];
    pair_buffer pairs;
    pairs.count = 0;
    for (int row = 0; row <= LATER_ROWS; row++) {
        runs[row].count = 0;
    }
    for (int done = 0; done < count; done += LANES) {
        uint32_t at = first + (uint32_t)done;
        FOR_LANES (lane, mask_bits(list_runs(&entities->index, &own, at, mask_first(count - done),
                                             runs))) {
            pair_wrapped(entities, group, at + lane, sink);
        }
    }
    for (int row = 0; row <= LATER_ROWS; row++) {
        if (group_is_sociable(group)) {
            test_runs(entities, &runs[row], true, &pairs, sink);
        } else {
            test_runs(entities, &runs[row], false, &pairs, sink);
        }
    }
    flush_pairs(entities, &pairs, sink);
}
