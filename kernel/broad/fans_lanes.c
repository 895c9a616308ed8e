/* Fans: many rays from one point of a small world, as a camera casts them. */
#include "broad/atlas_walk.h"
#include "simd/backend.h"

/** A fan's world is copied to the stack, which does not pay with fewer rays. */
#define FEWEST_FAN_RAYS 48
#define LONGEST_FAN_SIDE 48

/** Each fan tends to have a world of its own, which is seldom in the cache. */
static void fetch_world(const tuff_world *world) {
    FOR_RANGE (at, world->occupied) {
        const uint8_t *bytes = world_entry_of_chunk(world, at)->bits[SOLID_BITS]->columns;
        for (int y = 0; y < DIM; y += WORD_HEIGHT) {
            for (int line = 0; line < DIM * COLUMN_SIDE + 63; line += 64) {
                __builtin_prefetch(bytes + COLUMN_INDEX(0, y, 0) + line, 0, 2);
            }
        }
    }
}

static bool share_origin(const tile *rows, const row_list *list) {
    const quad *chunk = &rows->chunk[list->rows[0]], *center = &rows->center[list->rows[0]];
    for (int i = list->count - 1; i > 0; i--) {
        if (memcmp(rows->chunk[list->rows[i]].whole, chunk->whole, sizeof *chunk) != 0 ||
            memcmp(rows->center[list->rows[i]].whole, center->whole, sizeof *center) != 0) {
            return false;
        }
    }
    return true;
}

bool LANE_NAME(walk_fan)(candidate_queue *queue, const row_list *list, unfinished_rays *rest) {
    const scene *seen = queue->finder->scene;
    const tile *rows = queue->finder->rows;
    small_world world;
    if (list->count < FEWEST_FAN_RAYS || seen->world_by_row ||
        !tuff_measure_small_world(seen->world, &world)) {
        return false;
    }
    FOR_AXES (a) {
        const int64_t cell = ((int64_t)rows->chunk[list->rows[0]].whole[a] - world.chunk[a]) * DIM +
                             (rows->center[list->rows[0]].whole[a] >> GRID_BITS);
        if (world.size[a] > LONGEST_FAN_SIDE || cell < 0 || cell >= world.size[a]) {
            return false;
        }
    }
    fetch_world(seen->world);
    if (!share_origin(rows, list)) {
        return false;
    }
    /* Only the first words of each line are used, and those of the world begin a cache line. */
    _Alignas(64) int32_t columns[(LONGEST_FAN_SIDE + 2 * ATLAS_BORDER) * ATLAS_PITCH];
    world.x = MAX_LANES;
    world.z = ATLAS_BORDER;
    for (int z = 0; z < world.size[2] + 2 * ATLAS_BORDER; z++) {
        memset(columns + z * ATLAS_PITCH, 0, (LONGEST_FAN_SIDE + 2 * MAX_LANES) * sizeof *columns);
    }
    LANE_NAME(copy_small_world)(seen->world, &world, columns);
    LANE_NAME(walk_world_atlas)(queue, list, &(const atlas){columns, &world, true}, rest);
    return true;
}
