/* The inside of the entity store. */
#ifndef TUFF_ENTITY_STORE_H
#define TUFF_ENTITY_STORE_H

#include "base/context.h"
#include "entity/fleet.h"
#include "entity/index.h"
#include "layers/rules.h"
#include "tuff/traits.h"

/* An id is a generation above a slot number. */
#define SLOT_BITS 24
#define SLOT_MASK ((1u << SLOT_BITS) - 1)

#define KNOWN_TRAITS ((uint32_t)(TUFF_TRAIT_ONE_WAY | TUFF_TRAIT_COLLIDES_WITH_WORLD))

typedef struct entity_slot {
    /** The id in use, or while the slot is free the next id with its slot number flipped. */
    tuff_entity id;
    uint64_t row; /**< While the slot is free, the next free slot plus one. */
} entity_slot;

/** An entity that was inside an area when events were last taken. */
typedef struct area_visit {
    tuff_entity area, entity;
} area_visit;

struct tuff_entities {
    heap heap;
    /* Every array in these has a line in the table of columns.c. */
    tuff_entity_arrays rows;
    tuff_trait_arrays traits;
    float *travel[3]; /**< How far each row went in the last tick. */
    size_t capacity;
    void *storage; /**< One block for the rows and the index. */

    entity_slot *slots;
    size_t slot_count, slot_capacity;
    uint64_t first_free; /**< A slot number plus one. */

    area_visit *visits; /**< In order. */
    size_t visit_count, visit_capacity;
    uint64_t *visit_keys; /**< Room to work out the next visits. */
    size_t visit_key_capacity;

    bool has_new_travel; /**< There has been a tick since then. */

    /** What the tick remembers so that movers can sleep, and the world that it last saw. */
    struct rest_cache *rest;
    const tuff_world *rest_world;

    fleet fleet;

    bool editing;
    entity_index index;
    /** The caller has been given the trait arrays, so a commit must check them. */
    atomic_bool traits_shared;
};

static inline layer_set entity_layers(const tuff_entities *entities, size_t row) {
    return (layer_set){entities->rows.collision_layers[row], entities->rows.collision_mask[row],
                       entities->rows.audio_mask[row]};
}

static inline tuff_dvec3 position_of_row(const tuff_entities *entities, size_t row) {
    return (tuff_dvec3){entities->rows.x[row], entities->rows.y[row], entities->rows.z[row]};
}

/** NULL for a box. */
static inline ship *ship_of_row(const tuff_entities *entities, size_t row) {
    const fleet *all = &entities->fleet;
    return all->count > 0 && all->number[row] ? &all->ships[all->number[row] - 1] : NULL;
}

/** A bit for each tuff_entity_kind that a committed store holds. */
static inline unsigned entity_kinds_present(const tuff_entities *entities) {
    return entities->index.kinds;
}

/** The columns that hold each entity's upright bounds. The index reads them only through this, so
 *  they need not be its position and size. */
typedef struct entity_bounds {
    const double *center[3];
    const float *half[3];
} entity_bounds;

static inline entity_bounds bounds_of_entities(const tuff_entities *entities) {
    const tuff_entity_arrays *rows = &entities->rows;
    const fleet *all = &entities->fleet;
    if (all->count > 0) {
        return (entity_bounds){{all->center[0], all->center[1], all->center[2]},
                               {all->half[0], all->half[1], all->half[2]}};
    }
    return (entity_bounds){{rows->x, rows->y, rows->z}, {rows->half_x, rows->half_y, rows->half_z}};
}

/** Slots are small enough for two to fit in one sort key. */
static inline uint64_t slots_key(tuff_entity first, tuff_entity second) {
    return (first & SLOT_MASK) << SLOT_BITS | (second & SLOT_MASK);
}

/** A committed entity's box, on the grid. */
typedef struct grid_box {
    int64_t min[3], max[3];
} grid_box;

static inline grid_box entity_box(const tuff_entities *entities, size_t row) {
    const tuff_entity_arrays *rows = &entities->rows;
    const double center[3] = {rows->x[row], rows->y[row], rows->z[row]};
    const float half[3] = {rows->half_x[row], rows->half_y[row], rows->half_z[row]};
    grid_box box;
    for (int a = 0; a < 3; a++) {
        int64_t at = grid_floor(center[a]), reach = (int64_t)(grid_nearest(half[a]) * GRID_ONE);
        box.min[a] = at - reach;
        box.max[a] = at + reach;
    }
    return box;
}

/** What is wrong with an entity, or NULL. */
const char *tuff_entity_fault(tuff_dvec3 center, tuff_vec3 half, int kind);
const char *tuff_row_fault(const tuff_entities *entities, size_t row);
/** Lets a step commit once. It checks every row as a commit does, but indexes only these kinds,
 * each a bit, and leaves an open edit open. They may then be searched until they are written to.
 * Expects the standard floating-point mode. */
tuff_status tuff_index_kinds(tuff_context *context, tuff_entities *entities, unsigned kinds);
/** Passes for NULL and for a committed store, which it brings up to date with its grids. */
tuff_status tuff_check_committed(tuff_context *context, const tuff_entities *entities);

#endif
