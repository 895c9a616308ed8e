/* The general path's view of the world: a stream of convex obstacles near a box or along a path.
 *
 * It computes in doubles, measured from the corner of the query's own cell. There, every position
 * on the grid is exact, so it agrees to the bit with the vector kernels' integers. */
#ifndef TUFF_QUERY_SCENE_H
#define TUFF_QUERY_SCENE_H

#include "entity/store.h"
#include "simd/kernels.h"
#include "world/world.h"

#define ROLES_SOLID (1u << TUFF_ENTITY_SOLID)
#define ROLES_AREA (1u << TUFF_ENTITY_AREA)
#define ROLES_BODY (1u << TUFF_ENTITY_MOVER | ROLES_SOLID)

/** What one row of a query can see. */
typedef struct scene {
    const tuff_world *world;       /**< May be NULL. */
    const tuff_entities *entities; /**< May be NULL. */
    const tuff_kernels *kernels;
    int64_t origin[3]; /**< The cell that coordinates are measured from. */
    tuff_entity ignore;
    layer_rule rule;
    unsigned roles;       /**< Of entities. */
    bool solids, sensors; /**< Which block parts. */
    bool missing;         /**< Whether missing chunks are obstacles. */
    bool trusts_cubes;    /**< The rule accepts every plain cube in the world. */
} scene;

/** In the order that wins a tie. */
typedef enum obstacle_kind { OBSTACLE_BLOCK, OBSTACLE_ENTITY, OBSTACLE_MISSING } obstacle_kind;

typedef struct obstacle {
    double min[3], max[3];
    const piece *sloped; /**< NULL for a box. Its planes are measured from `cell`. */
    int32_t cell[3];     /**< The owner, from the scene's origin. */
    uint32_t number;     /**< The block's part, or the entity's row. */
    tuff_layers layers;  /**< Not filled in for a plain cube. */
    obstacle_kind kind;
} obstacle;

/** A box that travels from `center` by `direction` for each unit of time. */
typedef struct box_path {
    double center[3], half[3], direction[3];
    double inverse[3]; /**< Zero where the direction is. */
    double horizon;    /**< Nothing later matters. A visitor brings it in as it finds things. */
} box_path;

/** A visitor embeds this as its first member. It may see an obstacle twice, and near misses too. */
typedef struct search {
    const scene *scene;
    /** Returns false to end the search. So does each function below, when that has happened. */
    bool (*visit)(struct search *self, const obstacle *found);
    double min[3], max[3]; /**< Only what touches this region is visited. */
    const box_path *path;  /**< Optional: prunes large solids more tightly. */
} search;

static inline bool trusts_cubes(const tuff_world *world, const layer_rule *rule) {
    bool trusts = true;
    for (uint32_t left = world ? world->usage.cube_classes : 0; left; left &= left - 1) {
        trusts &= rule_accepts(rule, &world->blocks->cube_classes[__builtin_ctz(left)]);
    }
    return trusts;
}

/** Puts the scene's origin at the cell of `where`, and gives the place within that cell. */
static inline void scene_move_to(scene *seen, place where, double local[3]) {
    for (int a = 0; a < 3; a++) {
        seen->origin[a] = where.at[a] >> GRID_BITS;
        local[a] = (double)(where.at[a] & (GRID_ONE - 1)) * GRID_STEP;
    }
}

static inline place scene_place(const scene *seen, const double local[3]) {
    place where;
    for (int a = 0; a < 3; a++) {
        where.at[a] = seen->origin[a] * GRID_ONE + (int64_t)(grid_nearest(local[a]) * GRID_ONE);
    }
    return where;
}

static inline tuff_cell obstacle_cell(const scene *seen, const obstacle *found) {
    return (tuff_cell){seen->origin[0] + found->cell[0], seen->origin[1] + found->cell[1],
                       seen->origin[2] + found->cell[2]};
}

static inline obstacle cube_obstacle(int32_t x, int32_t y, int32_t z) {
    return (obstacle){.min = {x, y, z}, .max = {x + 1, y + 1, z + 1}, .cell = {x, y, z}};
}

/** The cells that the search's region touches. */
static inline range search_cells(const search *region) {
    range cells;
    for (int a = 0; a < 3; a++) {
        cells.min[a] = region->scene->origin[a] + floor_i64(region->min[a]);
        cells.max[a] = region->scene->origin[a] + floor_i64(region->max[a]);
    }
    return cells;
}

static inline bool search_touches(const search *region, const double min[3], const double max[3]) {
    bool touches = true;
    for (int a = 0; a < 3; a++) {
        touches &= (min[a] <= region->max[a]) & (max[a] >= region->min[a]);
    }
    return touches;
}

/** Narrows `*begin` and `*end` to when the path's box touches a region. False if it never does. */
bool tuff_clip_path(const box_path *path, const double min[3], const double max[3], double *begin,
                    double *end);

/** The pieces of one block. */
bool tuff_search_cell(search *region, const int64_t cell[3], tuff_block id);
/** One sketched piece, which the scene must show, of the block in a cell from its origin. */
bool tuff_search_sketch(search *region, const int32_t cell[3], uint32_t number);
/** The blocks in these cells, and those that overhang them. */
bool tuff_search_blocks(search *region, range cells);
/** The same for the cells that are not also in `done`, and then the missing chunks there. */
bool tuff_search_new_cells(search *region, range cells, const range *done);
bool tuff_search_entities(search *region);
/** All that the scene shows in the region: blocks, missing chunks, then entities. */
bool tuff_search_scene(search *region);

/* These two set the region themselves, a stretch of the path at a time, until its horizon. */
bool tuff_walk_blocks(search *region);
bool tuff_walk_entities(search *region);

#endif
