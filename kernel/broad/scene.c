#include "broad/scene.h"

/** No row reaches this many chunks from its own. */
#define EDGE_CHUNKS (1 << 17)

void tuff_scene_settle(const tuff_context *context, scene *seen) {
    const tuff_world *world = seen->world;
    if (seen->entities && !(entity_kinds_present(seen->entities) & seen->entity_kinds)) {
        seen->entities = NULL;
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
    seen->blocks = world->blocks;
    seen->usage = world->usage;
    seen->sensors &= world->usage.sensors;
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
