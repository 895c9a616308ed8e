/* The pairs within one group of the entity index. Each entity looks only at those that come after
 * it, by cell in Y, Z, X order and then by sorted place: the rest of its own row of cells, and the
 * four later rows around it. */
#include "entity/pairs.h"
#include "entity/search.h"

/** The same on every back end, since it decides the order of the pairs. */
#define LONG_RUN 6

#define LATER_ROWS 4
static const int row_offsets[LATER_ROWS][2] = {{0, 1}, {1, -1}, {1, 0}, {1, 1}};

/** For some entities, the keys of the cells to look at in one row, both ends included. */
typedef struct key_list {
    uint32_t entity[TILE_BUFFER], low[TILE_BUFFER], high[TILE_BUFFER];
    int count;
} key_list;

/** Stretches of the sorted arrays, each to be tested against one entity. */
#define MAX_RUNS ((1 + LATER_ROWS) * TILE_ROWS + MAX_LANES)
typedef struct run_list {
    uint32_t entity[MAX_RUNS], next[MAX_RUNS], end[MAX_RUNS];
    int count;
} run_list;

typedef struct pair_buffer {
    uint32_t lower[TILE_BUFFER], higher[TILE_BUFFER];
} pair_buffer;

ALWAYS_INLINE void append_keys(key_list *keys, lane_mask wanted, lane_i32 entity, lane_i32 low,
                               lane_i32 high) {
    const int count = keys->count;
    lane_packing packing = lane_packing_of(wanted);
    lane_pack(keys->entity + count, entity, packing);
    lane_pack(keys->low + count, low, packing);
    lane_pack(keys->high + count, high, packing);
    keys->count = count + mask_count(wanted);
}

ALWAYS_INLINE int append_runs(run_list *runs, int count, lane_mask wanted, lane_i32 entity,
                              lane_i32 next, lane_i32 end) {
    wanted &= lane_less(next, end);
    lane_packing packing = lane_packing_of(wanted);
    lane_pack(runs->entity + count, entity, packing);
    lane_pack(runs->next + count, next, packing);
    lane_pack(runs->end + count, end, packing);
    return count + mask_count(wanted);
}

/** Lists a vector of entities' keys. Returns the lanes whose cells or keys wrap, which get none. */
ALWAYS_INLINE lane_mask list_keys(const entity_index *index, const entity_group *group, uint32_t at,
                                  lane_mask live, key_list lists[1 + LATER_ROWS]) {
    const int32_t key_mask = (int32_t)group->key_mask;
    const lane_box box = sorted_boxes(index, group, at, lanes_in_order);
    lane_i32 key = lane_int(0), ahead[3], behind[3];
    lane_mask plain = live;
    FOR_AXES (a) {
        lane_i32 cell = lane_shift_unsigned(box.min[a], group->shift[a]);
        ahead[a] = lane_shift_unsigned(box.max[a], group->shift[a]) - cell;
        behind[a] = cell - lane_shift_unsigned(box.min[a] - group->extent[a], group->shift[a]);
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
    append_keys(&lists[0], plain, entity, keys[0], keys[0] + ahead[0]);
    UNROLLED
    for (int row = 1; row <= LATER_ROWS; row++) {
        const int dy = row_offsets[row - 1][0], dz = row_offsets[row - 1][1];
        lane_mask wanted = plain & lane_at_least(ahead[1], dy) &
                           lane_at_least(dz < 0 ? behind[2] : ahead[2], dz * dz);
        if (dy == 0 || mask_any(wanted)) {
            append_keys(&lists[row], wanted, entity, keys[row] - behind[0], keys[row] + ahead[0]);
        }
    }
    return mask_without(live, plain);
}

/** In its own row, an entity's run begins just after itself. */
ALWAYS_INLINE void find_runs(const uint32_t *table, key_list *keys, bool own_row, run_list *runs) {
    const int count = keys->count;
    int found = runs->count;
    lane_store(keys->low + count, lane_int(0));
    lane_store(keys->high + count, lane_int(0));
    for (int at = 0; at < count; at += LANES) {
        lane_i32 entity = lane_load(keys->entity + at);
        found = append_runs(runs, found, mask_first(count - at), entity,
                            own_row ? entity + 1 : lane_gather(table, lane_load(keys->low + at)),
                            lane_gather(table + 1, lane_load(keys->high + at)));
    }
    runs->count = found;
}

static void flush_pairs(const tuff_entities *entities, const pair_buffer *pairs, int count,
                        list_sink *sink) {
    const size_t room = sink->capacity - min_size(sink->count, sink->capacity),
                 fitting = min_size((size_t)count, room);
    for (int side = 0; side < 2 && fitting > 0; side++) {
        const uint32_t *rows = side ? pairs->higher : pairs->lower;
        uint32_t *row_column = sink->columns[PAIR_FIRST_ROW + side];
        tuff_entity *id_column = sink->columns[PAIR_FIRST + side];
        if (row_column) {
            memcpy((char *)row_column + sink->count * sizeof *rows, rows, fitting * sizeof *rows);
        }
        for (size_t i = 0; id_column && i < fitting; i++) {
            WRITE_ROW(id_column, sink->count + i, entities->rows.id[rows[i]]);
        }
    }
    sink->count += (size_t)count;
}

/** Takes out the lanes whose true boxes do not overlap. */
ALWAYS_INLINE lane_mask settle_doubts(const tuff_entities *entities, lane_i32 one, lane_i32 other,
                                      lane_mask found, lane_mask doubtful) {
    unsigned kept = mask_bits(found);
    FOR_LANES (lane, mask_bits(doubtful)) {
        if (!tuff_rows_overlap(entities, (uint32_t)lane_get(one, lane),
                               (uint32_t)lane_get(other, lane))) {
            kept &= ~(1u << lane);
        }
    }
    return mask_from_bits(kept);
}

/** Where the entities at these places in the sorted arrays accept each other. */
ALWAYS_INLINE lane_mask accepts(const entity_index *index, lane_i32 one, lane_i32 other) {
    return lane_rule_accepts(RULE_PHYSICS, lane_gather(index->layers, one),
                             lane_gather(index->mask, one), lane_gather(index->layers, other),
                             lane_gather(index->mask, other));
}

/** Adds the lanes whose boxes overlap to the buffer, and returns its new length. */
ALWAYS_INLINE int add_overlapping(const tuff_entities *entities, const lane_box *one,
                                  const lane_box *other, lane_mask found, pair_buffer *pairs,
                                  int count, list_sink *sink) {
    lane_i32 depth = coarse_depth(one, other);
    found &= lane_greater(depth, 0);
    lane_mask doubtful =
        found & lane_at_most(depth, entities->index.wraps ? INT32_MAX : COARSE_DOUBT);
    if (UNLIKELY(mask_any(doubtful))) {
        found = settle_doubts(entities, one->row, other->row, found, doubtful);
    }
    append_lanes(pairs->lower, count, found, lane_min(one->row, other->row));
    count = append_lanes(pairs->higher, count, found, lane_max(one->row, other->row));
    if (UNLIKELY(count >= TILE_ROWS)) {
        flush_pairs(entities, pairs, count, sink);
        return 0;
    }
    return count;
}

/** In a crowd, runs are long enough to fill vectors. */
ALWAYS_INLINE void test_long_runs(const tuff_entities *entities, const entity_group *group,
                                  bool tests_layers, run_list *runs, list_sink *sink) {
    static const int32_t same_place[MAX_LANES] = {0};
    const entity_index *index = &entities->index;
    pair_buffer pairs;
    int found = 0;
    for (int at = 0, count = runs->count; at < count; at += LANES) {
        const lane_i32 length = lane_load(runs->end + at) - lane_load(runs->next + at);
        FOR_LANES (lane, mask_bits(mask_first(count - at) & lane_at_least(length, LONG_RUN))) {
            const uint32_t run = (uint32_t)at + lane, entity = runs->entity[run],
                           end = runs->end[run];
            const lane_box one = sorted_boxes(index, group, entity, same_place);
            for (uint32_t next = runs->next[run]; next < end; next += LANES) {
                lane_mask live = mask_first((int)(end - next));
                if (tests_layers) {
                    live &= sorted_accept(index, next, index->layers[entity], index->mask[entity]);
                }
                if (!tests_layers || mask_any(live)) {
                    const lane_box other = sorted_boxes(index, group, next, lanes_in_order);
                    found = add_overlapping(entities, &one, &other, live, &pairs, found, sink);
                }
            }
        }
    }
    flush_pairs(entities, &pairs, found, sink);
}

/** Most runs are too short to fill a vector, so each pass takes one step along all that are left.
 */
ALWAYS_INLINE void test_short_runs(const tuff_entities *entities, const entity_group *group,
                                   bool tests_layers, run_list *runs, list_sink *sink) {
    const entity_index *index = &entities->index;
    pair_buffer pairs;
    int found = 0;
    for (int left = runs->count, kept = 0; left > 0; left = kept, kept = 0) {
        lane_store(runs->entity + left, lane_int((int32_t)group->first));
        lane_store(runs->next + left, lane_int((int32_t)group->first));
        for (int at = 0; at < left; at += LANES) {
            const lane_i32 entity = lane_load(runs->entity + at), next = lane_load(runs->next + at),
                           end = lane_load(runs->end + at);
            const lane_mask live = mask_first(left - at) & lane_less(end - next, LONG_RUN),
                            wanted = tests_layers ? live & accepts(index, entity, next) : live;
            if (!tests_layers || mask_any(wanted)) {
                const lane_box one = sorted_boxes(index, group, 0, runs->entity + at),
                               other = sorted_boxes(index, group, 0, runs->next + at);
                found = add_overlapping(entities, &one, &other, wanted, &pairs, found, sink);
            }
            kept = append_runs(runs, kept, live, entity, next + 1, end);
        }
    }
    flush_pairs(entities, &pairs, found, sink);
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
    const uint32_t row = index->low[at].row;
    wrapped_search search = {entities, group, row, sink};
    coarse_box box = {.tests_layers = true,
                      .layers = entities->rows.collision_layers[row],
                      .mask = entities->rows.collision_mask[row]};
    for (int a = 0; a < 3; a++) {
        box.min[a] = index->row_min[a][row];
        box.max[a] = group->one_size ? box.min[a] + group->extent[a] : index->high[at].at[a];
    }
    LANE_NAME(search_group)(entities, group, &box, visit_wrapped, &search);
}

void LANE_NAME(pair_group)(const tuff_entities *entities, const entity_group *group, uint32_t first,
                           int count, list_sink *sink) {
    const entity_group own = *group;
    key_list keys[1 + LATER_ROWS];
    run_list runs;
    runs.count = 0;
    for (int row = 0; row <= LATER_ROWS; row++) {
        keys[row].count = 0;
    }
    for (int done = 0; done < count; done += LANES) {
        uint32_t at = first + (uint32_t)done;
        FOR_LANES (lane, mask_bits(list_keys(&entities->index, &own, at, mask_first(count - done),
                                             keys))) {
            pair_wrapped(entities, group, at + lane, sink);
        }
    }
    find_runs(own.table, &keys[0], true, &runs);
    for (int row = 1; row <= LATER_ROWS; row++) {
        find_runs(own.table, &keys[row], false, &runs);
    }
    const bool tests_layers = !group_is_sociable(group) && !group_has_one_surface(group);
    test_long_runs(entities, &own, tests_layers, &runs, sink);
    test_short_runs(entities, &own, tests_layers, &runs, sink);
}
