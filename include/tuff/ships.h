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
/** A box with a larger half extent than this cannot move or be unstuck within reach of a ship whose
 *  bounds hold more than TUFF_SMALL_SHIP_CELLS: its row is invalid. */
#define TUFF_MAX_RIDER_SIZE 8
#define TUFF_SMALL_SHIP_CELLS 65536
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
    tuff_quat rotation; /**< Its squared length must be within 0.002 of 1. Default: no turn. */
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
/** Upright bounds that hold an entity's box, or all the cells of its grid, as they are now. False
 *  for a stale id, or for a row that a commit would refuse. Safe alongside queries. */
TUFF_API bool tuff_entities_get_bounds(const tuff_entities *entities, tuff_entity id,
                                       tuff_dvec3 *min, tuff_dvec3 *max);

/* A ship against the world and against other solids, for a game's own dynamics. Movers are left
 * out, since they are what it pushes. The filter is for what it meets; all of its own solid parts
 * count. `id` may also be a box. Each is safe alongside queries on other contexts. */

/** Does it overlap anything? Of several things it names one. Only the flags, cell, block, part and
 *  entity mean anything. */
TUFF_API tuff_status tuff_overlap_ship(tuff_context *context, const tuff_world *world,
                                       const tuff_entities *entities, tuff_entity id,
                                       const tuff_filter *filter, tuff_hit *out);

/** A list that the caller owns. Each array is optional, and holds `capacity` elements. */
typedef struct tuff_ship_contacts {
    size_t size; /**< Set by tuff_default_ship_contacts(). */
    size_t capacity;
    size_t count;        /**< Set to the number found, which may be more than were written. */
    tuff_cell *own_cell; /**< In the ship's own grid. */
    /* What it meets, named as in a hit. */
    tuff_cell *cell;
    tuff_block *block;
    tuff_entity *entity;
    tuff_dvec3 *point; /**< Within both. */
    /** Moving the ship by `depth` blocks along the unit `normal` parts those two pieces. It is the
     *  shortest such push that avoids faces buried by neighbours. */
    tuff_vec3 *normal;
    float *depth;
} tuff_ship_contacts;

TUFF_API tuff_ship_contacts tuff_default_ship_contacts(void);

/** For each convex piece of the ship, in a fixed order, lists its deepest contact towards each of
 *  the world's six sides. Writes at most `out->capacity`, and sets `out->count`. */
TUFF_API tuff_status tuff_list_ship_contacts(tuff_context *context, const tuff_world *world,
                                             const tuff_entities *entities, tuff_entity id,
                                             const tuff_filter *filter, tuff_ship_contacts *out);
/** How many blocks it gets along a direction of any length but zero, without turning. It is a cast
 * like any other: placed at that distance it touches what it hit, and one that overlaps something
 * already is flagged inside. */
TUFF_API tuff_status tuff_cast_ship(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities, tuff_entity id,
                                    tuff_vec3 direction, float length, const tuff_filter *filter,
                                    tuff_hit *out);

#endif
