/* Overlaps, contacts and casts for colliders of every kind: points, boxes, spheres, capsules and
 * turned boxes. The rules at the top of tuff/query.h hold here too, and its calls for one kind of
 * collider are short forms of these. Sizes and distances are in blocks. */
#ifndef TUFF_COLLIDER_H
#define TUFF_COLLIDER_H

#include "tuff/query.h"

/** Each kind reads only the fields that are named here. */
typedef enum tuff_collider_kind {
    TUFF_COLLIDER_POINT = 0,  /**< Cast, it is a ray. */
    TUFF_COLLIDER_BOX = 1,    /**< `half`, along the world's axes. */
    TUFF_COLLIDER_SPHERE = 2, /**< `radius`. */
    /** All points within `radius` of the segment from `center - axis` to `center + axis`. */
    TUFF_COLLIDER_CAPSULE = 3,
    TUFF_COLLIDER_TURNED_BOX = 4 /**< `half`, along axes that are turned by `rotation`. */
} tuff_collider_kind;

/** A batch of colliders. A value is given once for the batch, or once for each row by the plural
 *  field, which wins when it is set. The arrays stay the caller's, and are read only in the
 *  call. */
typedef struct tuff_colliders {
    size_t size; /**< Set by tuff_default_colliders(). */
    size_t count;
    tuff_positions center; /**< For a cast, where it starts. */
    tuff_collider_kind kind;
    const uint8_t *kinds;
    tuff_vec3 half; /**< Each from 0 to TUFF_MAX_SIZE, as is the radius. */
    tuff_vectors halves;
    float radius;
    const float *radii;
    tuff_vec3 axis; /**< Each part within TUFF_MAX_SIZE of 0. */
    tuff_vectors axes;
    tuff_quat rotation; /**< Made unit length here, so of any length but zero. */
    const tuff_quat *rotations;
    size_t rotation_stride; /**< Bytes from one row's to the next; 0 means tightly packed. */

    /* Only casts read these three. */
    tuff_vectors direction; /**< Of any length but zero. */
    float length;           /**< A hit at exactly this distance counts. */
    const float *lengths;

    const tuff_entity *ignore; /**< An entity for each row to leave out; or NULL. */
    /** If set, row i asks `worlds[i / rows_per_world]` in place of the call's own world. They must
     *  share one block table, and every row sees the same entities. */
    const tuff_world *const *worlds;
    size_t rows_per_world; /**< Default: 1. */
} tuff_colliders;

/** No rows; points, with no rotation. */
TUFF_API tuff_colliders tuff_default_colliders(void);

/** One row of tuff_colliders. */
typedef struct tuff_collider {
    size_t size; /**< Set by tuff_default_collider(). */
    tuff_dvec3 center;
    tuff_collider_kind kind;
    tuff_vec3 half;
    float radius;
    tuff_vec3 axis;
    tuff_quat rotation;
    tuff_vec3 direction;
    float length;
    tuff_entity ignore;
} tuff_collider;

/** A point at the origin, with no rotation. */
TUFF_API tuff_collider tuff_default_collider(void);

/** A list that the caller owns. Each array is optional, and holds `capacity` elements. */
typedef struct tuff_contact_list {
    size_t size; /**< Set by tuff_default_contact_list(). */
    size_t capacity;
    size_t count;  /**< Set to the number found, which may be more than were written. */
    uint32_t *row; /**< Which collider. */
    tuff_cell *cell;
    tuff_block *block;
    uint8_t *part;       /**< The first part of the block that the collider overlaps. */
    tuff_entity *entity; /**< TUFF_NO_ENTITY for a block. */
    /** Moving the collider by `depth` along the unit `normal` parts it from that block or entity.
     *  It is the shortest such push that does not go through a face buried by a neighbour. For a
     *  block of several pieces, such as a stair, it may be the sum of pushes out of each. Either
     *  array makes the call many times slower. */
    float *depth;
    tuff_vec3 *normal;
    uint8_t *flags; /**< One for each row, not each contact: TUFF_HIT or TUFF_HIT_INVALID. */
    tuff_stage_counts *stages; /**< For profiling. Counting makes the call slower. */
} tuff_contact_list;

/** A list with no room. */
TUFF_API tuff_contact_list tuff_default_contact_list(void);

/** Does each collider overlap anything? Of several things it names one, a block before an
 *  entity. */
TUFF_API tuff_status tuff_overlap_colliders(tuff_context *context, const tuff_world *world,
                                            const tuff_entities *entities,
                                            const tuff_colliders *colliders,
                                            const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_overlap_collider(tuff_context *context, const tuff_world *world,
                                           const tuff_entities *entities,
                                           const tuff_collider *collider, const tuff_filter *filter,
                                           tuff_hit *out);

/** Lists all that each collider overlaps, each cell once. The order is by row; then blocks by chunk
 *  and by cell, both in Y, Z, X order; then entities by id. Writes at most `out->capacity` and sets
 *  `out->count` to the number found, so a caller can grow the list and ask again. */
TUFF_API tuff_status tuff_list_contacts(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities,
                                        const tuff_colliders *colliders, const tuff_filter *filter,
                                        tuff_contact_list *out);
TUFF_API tuff_status tuff_list_collider_contacts(tuff_context *context, const tuff_world *world,
                                                 const tuff_entities *entities,
                                                 const tuff_collider *collider,
                                                 const tuff_filter *filter, tuff_contact_list *out);

/** How far each collider gets, without turning. Placed at that distance, it touches what it hit and
 *  overlaps nothing. One of no size is a ray. */
TUFF_API tuff_status tuff_cast_colliders(tuff_context *context, const tuff_world *world,
                                         const tuff_entities *entities,
                                         const tuff_colliders *colliders, const tuff_filter *filter,
                                         const tuff_hits *out);
TUFF_API tuff_status tuff_cast_collider(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities,
                                        const tuff_collider *collider, const tuff_filter *filter,
                                        tuff_hit *out);

#endif
