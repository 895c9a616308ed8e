/* Ships and props: solids and areas that have a grid of blocks, or a shape, in place of a box.
 *
 * Such an entity's position is where the grid's or shape's own origin lies, and it turns about that
 * point. Its `half` is not used. Every query meets its true solid. A hit names the entity and, in a
 * grid, the grid's own cell, block and part; points and normals are in world coordinates.
 *
 * A store keeps its grids and props alive, and a world its block table, so they may be destroyed in
 * any order. An edit of a grid is seen by the next query, and needs to itself both the grid and
 * every store that holds it. */
#ifndef TUFF_SHIPS_H
#define TUFF_SHIPS_H

#include "tuff/entities.h"

/** A grid's blocks, and a prop's bounds, lie within this many blocks of its origin on each axis. */
#define TUFF_MAX_SHIP_REACH 2048
/** A prop's bounds are at most this many blocks across. */
#define TUFF_MAX_PROP_SIZE 256

/** A shape with bounds, made ready to be placed. It is immutable, and any number of entities in any
 *  number of stores may share it. */
typedef struct tuff_prop tuff_prop;

/** Cuts `shape`, clipped to `bounds`, into convex pieces. The shape can go after the call. It is a
 *  LIMIT error if more than 65,535 of the unit cells on its surface differ from one another. */
TUFF_API tuff_status tuff_prop_create(tuff_context *context, const tuff_shape *shape,
                                      tuff_bounds bounds, tuff_prop **out);
/** Gives up the caller's hold. The prop lasts until no entity has it. */
TUFF_API void tuff_prop_destroy(tuff_prop *prop);
/** What it was made from. The shape is the prop's own, and lasts as long. `bounds` may be NULL. */
TUFF_API const tuff_shape *tuff_prop_get_shape(const tuff_prop *prop, tuff_bounds *bounds);

/** What a ship has beyond tuff_entity_def. With neither a grid nor a prop, it is a box. */
typedef struct tuff_ship {
    size_t size; /**< Set by tuff_default_ship(). */
    /** Any world but the one that the entity is in. For a solid, a filter must accept both the
     *  entity's layers and a part's; for an area, all parts give it its form. */
    const tuff_world *grid;
    const tuff_prop *prop;
    tuff_quat rotation; /**< Its squared length must be within 0.002 of 1. Default: none. */
    tuff_vec3 spin;     /**< Radians a second about this axis, in world coordinates. */
} tuff_ship;

TUFF_API tuff_ship tuff_default_ship(void);

/** As tuff_entities_add(), with one of `ships` for each of `defs`. */
TUFF_API tuff_status tuff_entities_add_ships(tuff_context *context, tuff_entities *entities,
                                             const tuff_entity_def *defs, const tuff_ship *ships,
                                             size_t count, tuff_entity *ids);
/** Turns entities, or gives them other grids, in order: all of them, or on an error none. It opens
 *  an edit. */
TUFF_API tuff_status tuff_entities_set_ships(tuff_context *context, tuff_entities *entities,
                                             const tuff_entity *ids, const tuff_ship *ships,
                                             size_t count);
/** The default for a box, or for a stale id. The grid or prop lasts as long as the entity has it.
 *  Safe alongside queries. */
TUFF_API tuff_ship tuff_entities_get_ship(const tuff_entities *entities, tuff_entity id);

#endif
