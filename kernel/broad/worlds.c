/* Batches in which each row, or run of rows, has a world of its own. */
#include "broad/scene.h"

tuff_status tuff_scene_use_worlds(tuff_context *context, const tuff_world *const *worlds,
                                  size_t rows_per_world, size_t rows, scene *seen) {
    if (!worlds || rows == 0) {
        return TUFF_OK;
    }
    TRY(tuff_check_row_count(context, rows));
    if (rows_per_world == 0) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "`rows_per_world` is 0");
    }
    seen->world_count = (rows - 1) / rows_per_world + 1;
    for (size_t i = 0; i < seen->world_count; i++) {
        if (!worlds[i]) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "`worlds[%zu]` is NULL", i);
        }
        if (worlds[i]->blocks != worlds[0]->blocks) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "`worlds[%zu]` and `worlds[0]` use different block tables", i);
        }
    }
    seen->world = worlds[0];
    seen->worlds = worlds;
    seen->rows_per_world = rows_per_world;
    seen->world_by_row = true;
    return TUFF_OK;
}

void tuff_scene_settle_worlds(const tuff_context *context, scene *seen) {
    /* The rest of the scene follows from these three fields alone. */
    tuff_world all = {.blocks = seen->world->blocks, .occupied = range_of_nothing()};
    for (size_t i = 0; i < seen->world_count; i++) {
        const tuff_world *world = seen->worlds[i];
        add_usage(&all.usage, &world->usage);
        for (int a = 0; a < 3; a++) {
            all.occupied.min[a] = min_i64(all.occupied.min[a], world->occupied.min[a]);
            all.occupied.max[a] = max_i64(all.occupied.max[a], world->occupied.max[a]);
        }
    }
    seen->world = &all;
    tuff_scene_settle(context, seen);
    seen->world = seen->worlds[0];
}
