#include "entity/index.h"

#include <string.h>

#include "entity/store.h"

#define MAX_SHIFT (COARSE_BITS + 14)
/** Worlds are wide and low, so tall cells save most of the look-ups above and below. */
#define TALL_BITS 3
/** Cells grow for a sparse group, so that long searches cross fewer; by at most this many bits. */
#define MAX_SPREAD 6
/** How many entities may share the average one's cell before the cells shrink again. */
#define MAX_CROWDING 4

static int bits_to_hold(uint64_t value) {
    return value <= 1 ? 0 : 64 - __builtin_clzll(value - 1);
}

static void size_cells(entity_group *group, int spread) {
    for (int a = 0; a < 3; a++) {
        group->shift[a] = bits_to_hold((uint64_t)group->extent[a] + 1);
    }
    int narrowest = (int)min_i64(group->shift[0], group->shift[2]);
    group->shift[1] += TALL_BITS;
    for (int a = 0; a < 3; a++) {
        group->shift[a] = (int)min_i64(max_i64(group->shift[a], narrowest + spread), MAX_SHIFT);
    }
}

/** A first guess from the group's bounds, which aims at one entity for each column of cells. */
static int guess_spread(entity_group *group) {
    size_cells(group, 0);
    int area_bits = 0;
    for (int a = 0; a < 3; a += 2) {
        area_bits += bits_to_hold((uint64_t)(group->chunks.max[a] - group->chunks.min[a] + 1)) +
                     DIM_BITS + COARSE_BITS;
    }
    int shift = (area_bits - bits_to_hold(group->count) - 1) / 2;
    return (int)max_i64(
        min_i64(shift, COARSE_BITS + MAX_SPREAD) - min_i64(group->shift[0], group->shift[2]), 0);
}

/** Counts each key into the slot two past its own, and returns the sum of the counts' squares. */
static uint64_t count_keys(const entity_index *index, const entity_group *group) {
    const uint32_t *keys = index->keys + group->first;
    uint32_t *counts = group->table + 2;
    uint64_t earlier = 0;
    memset(group->table, 0, ((size_t)group->key_mask + 3) * sizeof(uint32_t));
    for (uint32_t i = 0, count = group->count; i < count; i++) {
        __builtin_prefetch(counts + keys[min_size(i + SORT_AHEAD, count - 1)], 1);
        earlier += counts[keys[i]]++;
    }
    return 2 * earlier + group->count;
}

static void sort_group(const tuff_kernels *kernels, tuff_entities *entities, entity_group *group) {
    entity_index *index = &entities->index;
    for (int spread = guess_spread(group);;) {
        size_cells(group, spread);
        kernels->key_group(entities, group);
        uint64_t crowding = count_keys(index, group) / group->count;
        if (spread == 0 || crowding <= MAX_CROWDING) {
            break;
        }
        spread = (int)max_i64(spread - bits_to_hold(crowding) / 2, 0);
    }
    kernels->sort_group(entities, group);
}

/** Lists each group's rows, from the group numbers that the survey left in `keys`. */
static void list_members(entity_index *index, size_t count, uint32_t next[MAX_GROUPS]) {
    for (size_t row = 0; row < count; row++) {
        index->members[next[index->keys[row]]++] = (uint32_t)row;
    }
}

/** Drops the empty groups, and gives the others their stretches and tables. */
static void lay_out_groups(entity_index *index, uint32_t starts[MAX_GROUPS]) {
    uint32_t *table = index->tables, first = 0;
    range all = range_of_nothing();
    index->group_count = index->roles = 0;
    for (uint32_t number = 0; number < MAX_GROUPS; number++) {
        entity_group group = index->groups[number];
        starts[number] = first;
        if (group.count == 0) {
            continue;
        }
        uint32_t keys =
            1u << bits_to_hold((uint64_t)max_i64(MIN_KEYS, group.count + group.count / 2));
        group.first = first;
        group.role = number % ROLE_COUNT;
        group.table = table;
        group.key_mask = keys - 1;
        /* Fractions that spread the rows of any plane or line evenly over the table. */
        group.key_step[0] = 1;
        group.key_step[1] = (uint32_t)((uint64_t)keys * 0x91E10DA5u >> 32) | 1;
        group.key_step[2] = (uint32_t)((uint64_t)keys * 0xC13FA9A9u >> 32) | 1;
        table += keys + 2;
        first += group.count;
        all = range_union(all, &group.chunks);
        index->roles |= 1u << group.role;
        index->groups[index->group_count++] = group;
    }
    index->wraps = false;
    for (int a = 0; a < 3; a++) {
        index->wraps |= all.max[a] - all.min[a] > (1 << (30 - COARSE_BITS)) / DIM;
    }
}

size_t tuff_index_build(const tuff_kernels *kernels, tuff_entities *entities) {
    entity_index *index = &entities->index;
    size_t faulty = kernels->survey_entities(entities);
    if (faulty != SIZE_MAX) {
        return faulty;
    }
    uint32_t starts[MAX_GROUPS];
    lay_out_groups(index, starts);
    if (index->group_count > 1) {
        list_members(index, entities->rows.count, starts);
    }
    for (uint32_t i = 0; i < index->group_count; i++) {
        sort_group(kernels, entities, &index->groups[i]);
    }
    return SIZE_MAX;
}

bool tuff_search_group(const tuff_kernels *kernels, const tuff_entities *entities,
                       const entity_group *group, const grid_box *box, const coarse_path *path,
                       const layer_rule *rule, row_visitor visit, void *user) {
    coarse_box coarse = {.tests_layers = rule && rule->kind == RULE_PHYSICS, .path = path};
    if (coarse.tests_layers) {
        coarse.layers = rule->layers;
        coarse.mask = rule->mask;
        if (group_refuses(group, rule->layers, rule->mask)) {
            return true;
        }
    } else if (rule && rule->kind == RULE_QUERY &&
               (!(rule->layers & group->any_layers) || rule->mask & group->all_layers)) {
        return true;
    }
    range reach = group_reach(group);
    for (int a = 0; a < 3; a++) {
        if (box->min[a] >> GRID_BITS > reach.max[a] || box->max[a] >> GRID_BITS < reach.min[a]) {
            return true;
        }
        coarse.min[a] = coarse_of(box->min[a]);
        coarse.max[a] = coarse_of(box->max[a]) + 1;
    }
    return kernels->search_group(entities, group, &coarse, visit, user);
}

bool tuff_search_roles(const tuff_kernels *kernels, const tuff_entities *entities, unsigned roles,
                       const grid_box *box, const layer_rule *rule, row_visitor visit, void *user) {
    const entity_index *index = &entities->index;
    for (const entity_group *group = index->groups; group < index->groups + index->group_count;
         group++) {
        if (roles >> group->role & 1 &&
            !tuff_search_group(kernels, entities, group, box, NULL, rule, visit, user)) {
            return false;
        }
    }
    return true;
}
