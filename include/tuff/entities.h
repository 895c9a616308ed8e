/* The entity store: boxes in SoA arrays, with a spatial index.
 *
 * The arrays can be read at any time. Writes go between an edit and a commit, and a query in
 * between fails with STATE rather than give a stale answer. Adding and removing open an edit
 * themselves. */
#ifndef TUFF_ENTITIES_H
#define TUFF_ENTITIES_H

#include "tuff/query.h"

typedef enum tuff_entity_kind {
    TUFF_ENTITY_MOVER = 0, /**< Blocks nothing. Movers that overlap are reported as pairs. */
    TUFF_ENTITY_SOLID = 1, /**< Blocks movers, and muffles sounds. */
    TUFF_ENTITY_AREA = 2   /**< A sensor: seen only by queries that ask, and a source of events. */
} tuff_entity_kind;

/** Layers default to all and masks to none. */
typedef struct tuff_entity_def {
    tuff_dvec3 center;
    tuff_vec3 velocity; /**< In blocks a second. */
    tuff_vec3 half;     /**< Default: a player, 0.3 by 0.9 by 0.3. */
    tuff_entity_kind kind;
    tuff_layers collision_layers, collision_mask;
    tuff_layers render_layers, render_mask;
    tuff_layers audio_layer, audio_mask;
    tuff_layers blend_layers, blend_mask;
    uint64_t user; /**< Yours. It stays with the entity when rows move, and is part of the hash. */
} tuff_entity_def;

TUFF_API tuff_entity_def tuff_default_entity_def(void);

/** The store's own arrays, `count` long, to write. Valid until the next add, remove or copy. */
typedef struct tuff_entity_arrays {
    size_t count;
    const tuff_entity *id;
    double *x, *y, *z;
    float *velocity_x, *velocity_y, *velocity_z;
    float *half_x, *half_y, *half_z;
    uint8_t *kind; /**< A tuff_entity_kind. */
    tuff_layers *collision_layers, *collision_mask;
    tuff_layers *render_layers, *render_mask;
    tuff_layers *audio_layer, *audio_mask;
    tuff_layers *blend_layers, *blend_mask;
    uint64_t *user;
    uint16_t *move_flags; /**< From the last tuff_step_entities(). */
} tuff_entity_arrays;

/** The same arrays, to read. */
typedef struct tuff_entity_view {
    size_t count;
    const tuff_entity *id;
    const double *x, *y, *z;
    const float *velocity_x, *velocity_y, *velocity_z;
    const float *half_x, *half_y, *half_z;
    const uint8_t *kind;
    const tuff_layers *collision_layers, *collision_mask;
    const tuff_layers *render_layers, *render_mask;
    const tuff_layers *audio_layer, *audio_mask;
    const tuff_layers *blend_layers, *blend_mask;
    const uint64_t *user;
    const uint16_t *move_flags;
} tuff_entity_view;

TUFF_API tuff_status tuff_entities_create(tuff_context *context, tuff_entities **out);
TUFF_API void tuff_entities_destroy(tuff_entities *entities);

/** Appends `count` entities: all of them, or on an error none. `ids` is optional. */
TUFF_API tuff_status tuff_entities_add(tuff_context *context, tuff_entities *entities,
                                       const tuff_entity_def *defs, size_t count, tuff_entity *ids);
/** Removes entities in order, each by moving the last row into its place. A stale or repeated id is
 *  NOT_FOUND, and then none is removed. */
TUFF_API tuff_status tuff_entities_remove(tuff_context *context, tuff_entities *entities,
                                          const tuff_entity *ids, size_t count);
/** Finds an entity's row. False for a stale id. `row` may be NULL. */
TUFF_API bool tuff_entities_find(const tuff_entities *entities, tuff_entity id, size_t *row);

TUFF_API tuff_entity_view tuff_entities_view(const tuff_entities *entities);
/** The store's arrays as a query's input, with no copy. Each row ignores its own entity. */
TUFF_API tuff_boxes tuff_entities_boxes(const tuff_entities *entities);

/** Opens an edit, or goes on with the open one. */
TUFF_API tuff_entity_arrays tuff_entities_edit(tuff_entities *entities);
/** Ends the edit and brings the index up to date; it allocates nothing. If a row's position, size,
 *  kind or trait makes no sense, the error names the row and the edit stays open to mend it. */
TUFF_API tuff_status tuff_entities_commit(tuff_context *context, tuff_entities *entities);

/** Commits, and puts the rows in order of kind, size and place. Steps and queries that follow the
 *  rows then reach memory in order, which pays from some tens of thousands; a few blocks of drift
 *  do no harm, so sort every few seconds. Ids and the arrays stay valid; row numbers and the hash
 *  change. */
TUFF_API tuff_status tuff_entities_sort(tuff_context *context, tuff_entities *entities);

/** Makes `target` the same as `source`, to save a state or to restore one: rows, ids, the ids yet
 *  to be given out, and who is in which area. */
TUFF_API tuff_status tuff_entities_copy(tuff_context *context, tuff_entities *target,
                                        const tuff_entities *source);
/** A hash of all that a copy carries. It is the same on every machine, and is not cryptographic. */
TUFF_API uint64_t tuff_entities_hash(const tuff_entities *entities);
/** Bytes that the store holds. */
TUFF_API size_t tuff_entities_memory(const tuff_entities *entities);

#endif
