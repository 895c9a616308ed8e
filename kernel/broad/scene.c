#include "broad/scene.h"

/** No row reaches this many chunks from its own. */
#define EDGE_CHUNKS (1 << 17)

static void find_entity_chunks(scene *seen) {
    const entity_index *index = &seen->entities->index;
    range chunks = range_of_nothing();
    FOR_GROUPS (number,
                groups_of_kinds(index, seen->ships ? ship_kinds_seen(seen) : seen->entity_kinds)) {
        const entity_group *group = &index->groups[number];
        for (int a = 0; a < 3; a++) {
            const int64_t reach = (group->half[a] / COARSE_ONE + SMALL_ROW_CELLS) / DIM + 1;
            chunks.min[a] = min_i64(chunks.min[a], group->totals.min_chunk[a] - reach);
            chunks.max[a] = max_i64(chunks.max[a], group->totals.max_chunk[a] + reach);
        }
    }
    for (int a = 0; a < 3; a++) {
        seen->entity_chunks[0][a] = (int32_t)max_i64(chunks.min[a], INT32_MIN);
        seen->entity_chunks[1][a] = (int32_t)min_i64(chunks.max[a], INT32_MAX);
    }
}

void tuff_scene_settle(const tuff_context *context, scene *seen) {
    const tuff_world *world = seen->world;
    const tuff_entities *store = seen->entities;
    seen->ship_sensors |= seen->sensors;
    seen->ships =
        store && store->fleet.groups & groups_of_kinds(&store->index, ship_kinds_seen(seen)) ? store
                                                                                             : NULL;
    if (seen->entities && !seen->ships &&
        !(entity_kinds_present(seen->entities) & seen->entity_kinds)) {
        seen->entities = NULL;
    }
    if (seen->entities) {
        find_entity_chunks(seen);
    }
    seen->skips_short_cuts = context->skips_short_cuts;
    seen->missing &= world != NULL;
    seen->refused_classes = 0;
    seen->near_edge = false;
    if (!world) {
        seen->usage = (usage){0};
        seen->sensors = false;
        return;
    }
    seen->usage = world->usage;
    tuff_scene_settle_blocks(seen);
}

void tuff_scene_settle_blocks(scene *seen) {
    const tuff_world *world = seen->world;
    seen->blocks = world->blocks;
    seen->sensors &= seen->usage.sensors;
    seen->usage.partial &= seen->sensors || seen->usage.partial_solids;
    for (uint32_t left = seen->usage.cube_classes; left; left &= left - 1) {
        const int number = __builtin_ctz(left);
        const bool refused =
            seen->skips_short_cuts ||
            (!seen->rule_by_row && !rule_accepts(&seen->rule, &seen->blocks->cube_classes[number]));
        seen->refused_classes |= (uint32_t)refused << (number + ENTRY_CLASS_SHIFT);
    }
    for (int a = 0; a < 3; a++) {
        seen->near_edge |= world->occupied.min[a] < INT32_MIN + EDGE_CHUNKS ||
                           world->occupied.max[a] > INT32_MAX - EDGE_CHUNKS;
    }
}
