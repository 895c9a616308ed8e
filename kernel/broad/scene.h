/* What the rows of a batch can see. */
#ifndef TUFF_BROAD_SCENE_H
#define TUFF_BROAD_SCENE_H

#include "batch/colliders.h"
#include "entity/store.h"
#include "world/world.h"

/** A bit for each tuff_entity_kind. */
enum {
    SEES_MOVERS = 1 << TUFF_ENTITY_MOVER,
    SEES_SOLIDS = 1 << TUFF_ENTITY_SOLID,
    SEES_AREAS = 1 << TUFF_ENTITY_AREA
};

#define SMALL_ROW_CELLS 8

typedef struct scene {
    const tuff_world *world;       /**< May be NULL. */
    const tuff_entities *entities; /**< May be NULL. */
    layer_rule rule;
    const tuff_layers *row_layers, *row_masks; /**< The caller's, for read_tile(). May be NULL. */
    unsigned entity_kinds;
    bool solids, sensors; /**< Which parts of blocks. */
    bool missing;         /**< Whether missing chunks are in the way. */
    /** Rays go on past cubes, and are offered all the pieces of a block that lie along them. They
     *  may skip the blocks that they have left by the time `resumes_at`. */
    bool pierced;
    float resumes_at;
    /** Whether each row has its own, in the tile. All such worlds share `world`'s block table. */
    bool rule_by_row, ignore_by_row, world_by_row;

    /** For read_tile(), with `world_by_row`: the caller's worlds, each for a run of rows. */
    const tuff_world *const *worlds;
    size_t rows_per_world, world_count;

    /* These follow from the rest. */
    const tuff_blocks *blocks;
    usage usage;
    /** The classes of plain cube that must be looked up, as they lie in a chunk's entry. */
    uint32_t refused_classes;
    /** The lowest and highest chunk from which a row of up to SMALL_ROW_CELLS can reach an entity.
     */
    int32_t entity_chunks[2][3];
    bool near_edge; /**< Of the world, so that chunk numbers could wrap. */
    bool skips_short_cuts;
    /** The store, if a ship of it can be met; and whether the sensor parts of its grid can. */
    const tuff_entities *ships;
    bool ship_sensors;
    /** The entity sources offer the bounds of ships, and no boxes. Otherwise it is the reverse. */
    bool shows_ship_bounds;
    /** The ships' grids, if a batch of rays has copied them. Aboard, also each row's world there.
     */
    const struct atlas *atlas;
    const int32_t *atlas_worlds;
} scene;

/** Checks the worlds of a batch of `rows`, and puts them in the scene. `worlds` may be NULL. */
tuff_status tuff_scene_use_worlds(tuff_context *context, const tuff_world *const *worlds,
                                  size_t rows_per_world, size_t rows, scene *seen);
/** As tuff_scene_settle(), with `world_by_row`. The result holds for each of the worlds alone. */
void tuff_scene_settle_worlds(const tuff_context *context, scene *seen);

/** `row` counts through the batch. */
static inline const tuff_world *world_of_batch_row(const scene *seen, size_t row) {
    return seen->world_by_row ? seen->worlds[row / seen->rows_per_world] : seen->world;
}

/** Works out the rest of a scene, and leaves out of it what cannot be met. */
void tuff_scene_settle(const tuff_context *context, scene *seen);
/** Its last step, once `world` and `usage` are set. */
void tuff_scene_settle_blocks(scene *seen);

/** A solid ship may carry sensors, so it is seen wherever areas are. */
static inline unsigned ship_kinds_seen(const scene *seen) {
    return seen->entity_kinds | (seen->entity_kinds & SEES_AREAS ? SEES_SOLIDS : 0);
}

static inline scene scene_of_ship_bounds(const scene *seen) {
    scene bounds = *seen;
    bounds.entities = seen->ships;
    bounds.entity_kinds = ship_kinds_seen(seen);
    bounds.shows_ship_bounds = true;
    return bounds;
}

#endif
