/* The vector passes of building the entity index. The store's arrays are padded, so whole vectors
 * can be read and written past the last row. */
#include "batch/rows.h"
#include "entity/store.h"
#include "simd/backend.h"

/** The size of a coarse box, from its half extent in coarse steps, rounded down. */
#define EXTENT_OF(half) (((half) + 1) * 2 + 1)

/** A group's running totals, lane by lane. */
typedef struct group_totals {
    lane_i32 chunk_min[3], chunk_max[3], least_extent[3], extent[3];
    lane_i32 all_layers, all_masks, any_layers, any_masks;
} group_totals;

typedef struct lane_entity {
    lane_place center;
    lane_i32 extent[3], layers, mask, group;
} lane_entity;

static void start_totals(group_totals *totals) {
    FOR_AXES (a) {
        totals->chunk_min[a] = lane_int(INT32_MAX);
        totals->chunk_max[a] = lane_int(INT32_MIN);
        totals->least_extent[a] = lane_int(INT32_MAX);
        totals->extent[a] = lane_int(0);
    }
    totals->all_layers = totals->all_masks = lane_int(-1);
    totals->any_layers = totals->any_masks = lane_int(0);
}

ALWAYS_INLINE void add_to_totals(group_totals *totals, lane_mask members,
                                 const lane_entity *entity) {
    FOR_AXES (a) {
        totals->chunk_min[a] = lane_min(totals->chunk_min[a],
                                        lane_select(members, entity->center.chunk[a], INT32_MAX));
        totals->chunk_max[a] = lane_max(totals->chunk_max[a],
                                        lane_select(members, entity->center.chunk[a], INT32_MIN));
        totals->least_extent[a] =
            lane_min(totals->least_extent[a], lane_select(members, entity->extent[a], INT32_MAX));
        totals->extent[a] = lane_max(totals->extent[a], lane_select(members, entity->extent[a], 0));
    }
    totals->all_layers &= lane_select(members, entity->layers, -1);
    totals->all_masks &= lane_select(members, entity->mask, -1);
    totals->any_layers |= lane_select(members, entity->layers, 0);
    totals->any_masks |= lane_select(members, entity->mask, 0);
}

static void finish_totals(const group_totals *totals, entity_group *group) {
    *group = (entity_group){.count = group->count,
                            .chunks = range_of_nothing(),
                            .all_layers = TUFF_LAYERS_ALL,
                            .all_masks = TUFF_LAYERS_ALL};
    for (unsigned lane = 0; lane < LANES; lane++) {
        for (int a = 0; a < 3; a++) {
            group->chunks.min[a] =
                min_i64(group->chunks.min[a], lane_get(totals->chunk_min[a], lane));
            group->chunks.max[a] =
                max_i64(group->chunks.max[a], lane_get(totals->chunk_max[a], lane));
            group->extent[a] =
                (int32_t)max_i64(group->extent[a], lane_get(totals->extent[a], lane));
        }
        group->all_layers &= (uint32_t)lane_get(totals->all_layers, lane);
        group->all_masks &= (uint32_t)lane_get(totals->all_masks, lane);
        group->any_layers |= (uint32_t)lane_get(totals->any_layers, lane);
        group->any_masks |= (uint32_t)lane_get(totals->any_masks, lane);
    }
    group->one_size = true;
    FOR_AXES (a) {
        group->one_size &= !mask_any(lane_less(totals->least_extent[a], group->extent[a]));
    }
}

ALWAYS_INLINE lane_i32 group_of(const lane_entity *entity, lane_i32 kind) {
    lane_i32 largest = lane_max(lane_max(entity->extent[0], entity->extent[1]), entity->extent[2]);
    lane_i32 size_bits = (lane_bits_of(lane_to_f32(largest)) >> 23) - 127;
    lane_i32 level = lane_max((size_bits - (COARSE_BITS - 5)) >> 1, 0);
    lane_mask shy = mask_without(lane_equal(kind, TUFF_ENTITY_MOVER),
                                 lane_mask_admits(entity->mask, entity->layers));
    return level * ROLE_COUNT + lane_select(shy, lane_int(ROLE_SHY_MOVER), kind);
}

/** Reads all of a vector of entities but their centres, and returns where that makes sense. */
ALWAYS_INLINE lane_mask read_entities(const tuff_entity_arrays *store, size_t first,
                                      lane_entity *entity) {
    const float *const halves[3] = {store->half_x, store->half_y, store->half_z};
    lane_i32 kind = lane_load_u8(store->kind + first);
    lane_mask sound = lane_at_most(kind, TUFF_ENTITY_AREA);
    FOR_AXES (a) {
        lane_f32 half = lane_load_f32(halves[a] + first);
        lane_mask fits = lane_at_least(half, 0.0f) & lane_at_most(half, TUFF_MAX_SIZE);
        entity->extent[a] =
            EXTENT_OF(lane_truncate(lane_select(fits, half, 0.0f) * (1 << COARSE_BITS)));
        sound &= fits;
    }
    entity->layers = lane_load(store->collision_layers + first);
    entity->mask = lane_load(store->collision_mask + first);
    entity->group = group_of(entity, kind);
    return sound;
}

/** Adds some lanes, which may be of several groups, to the totals. */
ALWAYS_INLINE void add_lanes(group_totals totals[MAX_GROUPS], uint32_t counts[MAX_GROUPS],
                             lane_mask left, const lane_entity *entity) {
    while (mask_any(left)) {
        const int32_t number = lane_get(entity->group, (unsigned)__builtin_ctz(mask_bits(left)));
        const lane_mask members = left & lane_equal(entity->group, number);
        if (counts[number] == 0) {
            start_totals(&totals[number]);
        }
        counts[number] += (uint32_t)mask_count(members);
        add_to_totals(&totals[number], members, entity);
        left = mask_without(left, members);
    }
}

/** Reads a vector of centres, and writes their low corners. */
ALWAYS_INLINE void place_entities(const tuff_entity_arrays *store, const entity_index *index,
                                  size_t first, lane_entity *entity) {
    const tuff_positions centers = {.x = store->x, .y = store->y, .z = store->z};
    entity->center = load_places(&centers, (lane_rows){first, LANES});
    FOR_AXES (a) {
        const lane_i32 low = entity->center.chunk[a] * (DIM << COARSE_BITS) +
                             (entity->center.local[a] >> COARSE_DROP) + INT32_MIN -
                             (entity->extent[a] >> 1);
        lane_store(index->row_min[a] + first, low);
    }
    lane_store(index->keys + first, entity->group);
}

/** Whether a vector of entities has the kinds, sizes and layers of the one at `model`. */
ALWAYS_INLINE bool are_alike(const tuff_entity_arrays *store, size_t first, size_t model) {
    lane_i32 differs = lane_load_u8(store->kind + first) ^ lane_load_u8(store->kind + model);
    const void *const columns[] = {store->half_x, store->half_y, store->half_z,
                                   store->collision_layers, store->collision_mask};
    UNROLLED
    for (int i = 0; i < 5; i++) {
        const int32_t *column = columns[i];
        differs |= lane_load(column + first) ^ lane_load(column + model);
    }
    return !mask_any(lane_nonzero(differs));
}

/** Entities are mostly added in crowds of one kind, for which only the centres are news. Takes in
 *  those that repeat the sound vector at `model`, and returns the row after them. */
ALWAYS_INLINE size_t survey_crowd(const tuff_entity_arrays *store, const entity_index *index,
                                  size_t model, lane_entity entity, group_totals *totals) {
    lane_i32 least[3], most[3];
    size_t first = model + LANES;
    FOR_AXES (a) {
        least[a] = totals->chunk_min[a];
        most[a] = totals->chunk_max[a];
    }
    for (; first + LANES <= store->count && are_alike(store, first, model); first += LANES) {
        place_entities(store, index, first, &entity);
        if (!mask_all(entity.center.usable)) {
            break;
        }
        FOR_AXES (a) {
            least[a] = lane_min(least[a], entity.center.chunk[a]);
            most[a] = lane_max(most[a], entity.center.chunk[a]);
        }
    }
    FOR_AXES (a) {
        totals->chunk_min[a] = least[a];
        totals->chunk_max[a] = most[a];
    }
    return first;
}

size_t LANE_NAME(survey_entities)(tuff_entities *entities) {
    const tuff_entity_arrays store = entities->rows;
    entity_index *index = &entities->index;
    group_totals totals[MAX_GROUPS];
    uint32_t counts[MAX_GROUPS] = {0};
    for (size_t first = 0, next; first < store.count; first = next) {
        lane_entity entity;
        const lane_mask live = mask_first((int)min_size(store.count - first, LANES)),
                        sound = read_entities(&store, first, &entity);
        place_entities(&store, index, first, &entity);
        FOR_LANES (lane, mask_bits(mask_without(live, sound & entity.center.usable))) {
            if (tuff_row_fault(entities, first + lane)) {
                return first + lane;
            }
        }
        add_lanes(totals, counts, live, &entity);
        next = first + LANES;
        const uint32_t number = index->keys[first];
        if (mask_all(live & sound & lane_equal(entity.group, (int32_t)number))) {
            next = survey_crowd(&store, index, first, entity, &totals[number]);
            counts[number] += (uint32_t)(next - first - LANES);
        }
    }
    for (int number = 0; number < MAX_GROUPS; number++) {
        index->groups[number].count = counts[number];
        if (counts[number]) {
            finish_totals(&totals[number], &index->groups[number]);
        }
    }
    return SIZE_MAX;
}

/** The rows at a place in a group's list. Lanes past its end name row 0. */
ALWAYS_INLINE lane_i32 load_rows(const uint32_t *list, uint32_t at, uint32_t end) {
    return lane_select(mask_first((int)(end - at)), lane_load(list + at), 0);
}

void LANE_NAME(key_group)(tuff_entities *entities, const entity_group *group) {
    const entity_index *index = &entities->index;
    const entity_group own = *group;
    const bool alone = index->group_count == 1;
    for (uint32_t at = own.first, end = own.first + own.count; at < end; at += LANES) {
        lane_i32 key = lane_int(0);
        FOR_AXES (a) {
            lane_i32 low = alone
                               ? lane_load(index->row_min[a] + at)
                               : lane_gather(index->row_min[a], load_rows(index->members, at, end));
            key += lane_shift_unsigned(low, own.shift[a]) * (int32_t)own.key_step[a];
        }
        lane_store(index->keys + at, key & (int32_t)own.key_mask);
    }
}

/** Takes the table from counts, two slots on, to where each run begins, one slot on. */
static void sum_counts(const entity_group *group) {
    uint32_t *next = group->table + 1;
    lane_i32 total = lane_int((int32_t)group->first);
    group->table[0] = group->first;
    for (uint32_t key = 0, last = group->key_mask; key <= last; key += LANES) {
        const lane_i32 sums = lane_running_sum(lane_load(next + key));
        lane_store(next + key, total + sums);
        total += lane_last(sums);
    }
}

ALWAYS_INLINE box_corner corner_of(int32_t *const columns[3], uint32_t row) {
    return (box_corner){{columns[0][row], columns[1][row], columns[2][row]}, row};
}

ALWAYS_INLINE box_corner high_corner_of(const tuff_entities *entities, uint32_t row) {
    const tuff_entity_arrays *store = &entities->rows;
    const float half[3] = {store->half_x[row], store->half_y[row], store->half_z[row]};
    box_corner corner = corner_of(entities->index.row_min, row);
    FOR_AXES (a) {
        corner.at[a] += EXTENT_OF((int32_t)(half[a] * (1 << COARSE_BITS)));
    }
    return corner;
}

/** Turns each key into its place first, so that the corners' places can be fetched well ahead. */
void LANE_NAME(sort_group)(tuff_entities *entities, const entity_group *group) {
    const entity_index *index = &entities->index;
    const uint32_t first = group->first, end = first + group->count;
    const uint32_t *members = index->group_count > 1 ? index->members : NULL;
    uint32_t *next = group->table + 1, *places = index->keys;
    sum_counts(group);
    for (uint32_t at = first; at < end; at++) {
        __builtin_prefetch(next + places[min_size(at + SORT_AHEAD, end - 1)], 1);
        places[at] = next[places[at]]++;
    }
    int32_t *const min[3] = {index->row_min[0], index->row_min[1], index->row_min[2]};
    box_corner *low = index->low;
    for (uint32_t at = first; at < end; at++) {
        __builtin_prefetch(low + places[min_size(at + SORT_AHEAD, end - 1)], 1);
        low[places[at]] = corner_of(min, members ? members[at] : at);
    }
    for (uint32_t at = first; !group->one_size && at < end; at++) {
        __builtin_prefetch(index->high + places[min_size(at + SORT_AHEAD, end - 1)], 1);
        index->high[places[at]] = high_corner_of(entities, members ? members[at] : at);
    }
    for (uint32_t at = first; !group_has_one_surface(group) && at < end; at++) {
        index->layers[at] = entities->rows.collision_layers[low[at].row];
        index->mask[at] = entities->rows.collision_mask[low[at].row];
    }
}
