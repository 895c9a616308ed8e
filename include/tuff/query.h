/* Questions about blocks and entities together: points, overlaps, contacts, rays, casts and sounds.
 *
 * Every query has one form: context, world, entities, inputs, filter, outputs. World or entities
 * may be NULL to leave them out, and the filter NULL for the default. Queries only read, so any
 * number may run at once on different contexts; once a context is warm they allocate nothing.
 *
 * In a batch, a row with NaN, infinity, a negative size, a zero direction or a value past a limit
 * is flagged TUFF_HIT_INVALID and spoils no other. Each batch call is followed by its one-item
 * twin, which gives the same bits, and for such a row also returns an error that names the cause.
 */
#ifndef TUFF_QUERY_H
#define TUFF_QUERY_H

#include "tuff/batch.h"
#include "tuff/layers.h"
#include "tuff/types.h"

/** What a ray, cast or move makes of a missing chunk. */
typedef enum tuff_unloaded {
    TUFF_UNLOADED_EMPTY = 0, /**< Passes through. */
    TUFF_UNLOADED_STOP = 1   /**< Ends where it would enter, and is flagged. */
} tuff_unloaded;

typedef struct tuff_filter {
    tuff_layers layers; /**< Hit only what is on one of these. Default: all. */
    tuff_layers mask;   /**< Ignore what is on any of these. Default: none. */
    bool sensors;       /**< See sensor parts and areas too. */
    tuff_unloaded unloaded;
    const tuff_layers *row_layers; /**< If set, one for each row, in place of `layers`. */
    const tuff_layers *row_masks;  /**< If set, one for each row, in place of `mask`. */
} tuff_filter;

TUFF_API tuff_filter tuff_default_filter(void);

/* Inputs. A size or length is given once for the batch, or once for each row by the plural field,
 * which wins when it is set. `ignore` is optional, and names an entity for each row to leave out.
 */

typedef struct tuff_points {
    size_t count;
    tuff_positions position;
    const tuff_entity *ignore;
} tuff_points;

typedef struct tuff_boxes {
    size_t count;
    tuff_positions center;
    tuff_vec3 half;
    tuff_vectors halves;
    const tuff_entity *ignore;
} tuff_boxes;

typedef struct tuff_spheres {
    size_t count;
    tuff_positions center;
    float radius;
    const float *radii;
    const tuff_entity *ignore;
} tuff_spheres;

typedef struct tuff_rays {
    size_t count;
    tuff_positions origin;
    tuff_vectors direction; /**< Of any length but zero. */
    float length;           /**< In blocks. A hit at exactly this distance counts. */
    const float *lengths;
    const tuff_entity *ignore;
} tuff_rays;

/** Boxes whose centres travel along rays. */
typedef struct tuff_box_casts {
    size_t count;
    tuff_positions origin;
    tuff_vectors direction;
    float length;
    const float *lengths;
    tuff_vec3 half;
    tuff_vectors halves;
    const tuff_entity *ignore;
} tuff_box_casts;

/** Spheres whose centres travel along rays. */
typedef struct tuff_sphere_casts {
    size_t count;
    tuff_positions origin;
    tuff_vectors direction;
    float length;
    const float *lengths;
    float radius;
    const float *radii;
    const tuff_entity *ignore;
} tuff_sphere_casts;

typedef struct tuff_sounds {
    size_t count;
    tuff_positions source;
    tuff_positions listener;
    tuff_layers audio_layer; /**< The layers that the sound is on. */
    const tuff_layers *audio_layers;
    const tuff_entity *ignore;
} tuff_sounds;

/* The inputs of the one-item twins. */

typedef struct tuff_point {
    tuff_dvec3 position;
    tuff_entity ignore;
} tuff_point;

typedef struct tuff_box {
    tuff_dvec3 center;
    tuff_vec3 half;
    tuff_entity ignore;
} tuff_box;

typedef struct tuff_sphere {
    tuff_dvec3 center;
    float radius;
    tuff_entity ignore;
} tuff_sphere;

typedef struct tuff_ray {
    tuff_dvec3 origin;
    tuff_vec3 direction;
    float length;
    tuff_entity ignore;
} tuff_ray;

typedef struct tuff_box_cast {
    tuff_dvec3 origin;
    tuff_vec3 direction;
    float length;
    tuff_vec3 half;
    tuff_entity ignore;
} tuff_box_cast;

typedef struct tuff_sphere_cast {
    tuff_dvec3 origin;
    tuff_vec3 direction;
    float length;
    float radius;
    tuff_entity ignore;
} tuff_sphere_cast;

typedef struct tuff_sound {
    tuff_dvec3 source;
    tuff_dvec3 listener;
    tuff_layers audio_layer;
    tuff_entity ignore;
} tuff_sound;

/* Outputs. */

enum {
    TUFF_HIT = 1,          /**< Something was met. */
    TUFF_HIT_INSIDE = 2,   /**< A ray or cast began inside it: distance 0 and a zero normal. */
    TUFF_HIT_UNLOADED = 4, /**< It ended at a missing chunk, `distance` away. This is no hit. */
    TUFF_HIT_INVALID = 8 /**< The row made no sense. Its `point` is left alone; the rest is zero. */
};

/** One element for each row. Leave NULL what you do not need: it then costs nothing. A hit names a
 *  cell, block and part, or an entity, and the others are zero. Points and overlaps have a zero
 *  distance and normal, and their own position as `point`. */
typedef struct tuff_hits {
    uint8_t *flags;
    float *distance;          /**< The full length for a miss. */
    tuff_positions_out point; /**< Where the surface was met; for a miss, the path's end. */
    tuff_vectors_out normal;  /**< Of unit length, out of the surface. */
    tuff_cell *cell;          /**< For an overhang, the cell that owns it. */
    tuff_block *block;
    uint8_t *part;
    tuff_entity *entity;
} tuff_hits;

/** One row of tuff_hits. */
typedef struct tuff_hit {
    uint8_t flags;
    float distance;
    tuff_dvec3 point;
    tuff_vec3 normal;
    tuff_cell cell;
    tuff_block block;
    uint8_t part;
    tuff_entity entity;
} tuff_hit;

/** What each stage of a contact query threw out, summed over the rows. */
typedef struct tuff_stage_counts {
    uint64_t chunks_rejected; /**< Loaded chunks out of a box's reach. */
    uint64_t broad_rejected; /**< Blocks in the other chunks that lie outside its range of cells. */
    uint64_t narrow_rejected; /**< Blocks in range whose shape or layers did not meet it. */
} tuff_stage_counts;

/** A list that the caller owns. Each array is optional, and holds `capacity` elements. */
typedef struct tuff_contacts {
    size_t capacity;
    size_t count;  /**< Set to the number found, which may be more than were written. */
    uint32_t *row; /**< Which box. */
    tuff_cell *cell;
    tuff_block *block;
    uint8_t *part;       /**< The first part of the block that the box overlaps. */
    tuff_entity *entity; /**< TUFF_NO_ENTITY for a block. */
    uint8_t *flags;      /**< One for each box, not each contact: TUFF_HIT or TUFF_HIT_INVALID. */
    tuff_stage_counts *stages; /**< For profiling. Counting makes the call slower. */
} tuff_contacts;

/** The results of sensing, one element for each row. Both are optional. */
typedef struct tuff_sensed {
    uint8_t *flags;      /**< TUFF_HIT or TUFF_HIT_INVALID. */
    tuff_layers *layers; /**< The union of the sensors' layers. */
} tuff_sensed;

/** Is each point inside anything? Solids are half-open: they hold their low faces, not their
 *  high. */
TUFF_API tuff_status tuff_test_points(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_points *points,
                                      const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_test_point(tuff_context *context, const tuff_world *world,
                                     const tuff_entities *entities, const tuff_point *point,
                                     const tuff_filter *filter, tuff_hit *out);

/** Does each box overlap anything? Of several things it names one, a block before an entity. */
TUFF_API tuff_status tuff_overlap_boxes(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_boxes *boxes,
                                        const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_overlap_box(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_box *box,
                                      const tuff_filter *filter, tuff_hit *out);

/** Does each sphere overlap anything? */
TUFF_API tuff_status tuff_overlap_spheres(tuff_context *context, const tuff_world *world,
                                          const tuff_entities *entities,
                                          const tuff_spheres *spheres, const tuff_filter *filter,
                                          const tuff_hits *out);
TUFF_API tuff_status tuff_overlap_sphere(tuff_context *context, const tuff_world *world,
                                         const tuff_entities *entities, const tuff_sphere *sphere,
                                         const tuff_filter *filter, tuff_hit *out);

/** Lists all that each box overlaps, each cell once. The order is by row; then blocks by chunk and
 *  by cell, both in Y, Z, X order; then entities by id. Writes at most `out->capacity` and sets
 *  `out->count` to the number found, so a caller can grow the list and ask again. */
TUFF_API tuff_status tuff_find_contacts(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_boxes *boxes,
                                        const tuff_filter *filter, tuff_contacts *out);
TUFF_API tuff_status tuff_find_box_contacts(tuff_context *context, const tuff_world *world,
                                            const tuff_entities *entities, const tuff_box *box,
                                            const tuff_filter *filter, tuff_contacts *out);

/** Which sensor parts and areas does each box overlap? The filter's `sensors` is not read. */
TUFF_API tuff_status tuff_sense_boxes(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_boxes *boxes,
                                      const tuff_filter *filter, const tuff_sensed *out);
TUFF_API tuff_status tuff_sense_box(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities, const tuff_box *box,
                                    const tuff_filter *filter, tuff_layers *out);

/** The nearest hit of each ray. One that starts on a surface hits it only when heading in. */
TUFF_API tuff_status tuff_cast_rays(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities, const tuff_rays *rays,
                                    const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_cast_ray(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_ray *ray,
                                   const tuff_filter *filter, tuff_hit *out);

/** Does each ray hit anything? For lines of sight: cheaper than tuff_cast_rays(), with the same
 *  answer. It writes `flags` alone, and never TUFF_HIT_INSIDE. */
TUFF_API tuff_status tuff_test_rays(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities, const tuff_rays *rays,
                                    const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_test_ray(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_ray *ray,
                                   const tuff_filter *filter, tuff_hit *out);

/** How far each box gets. Placed at that distance, it touches what it hit and overlaps nothing.
 *  A box or sphere of no size is a ray. */
TUFF_API tuff_status tuff_cast_boxes(tuff_context *context, const tuff_world *world,
                                     const tuff_entities *entities, const tuff_box_casts *casts,
                                     const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_cast_box(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_box_cast *cast,
                                   const tuff_filter *filter, tuff_hit *out);

/** How far each sphere gets. */
TUFF_API tuff_status tuff_cast_spheres(tuff_context *context, const tuff_world *world,
                                       const tuff_entities *entities,
                                       const tuff_sphere_casts *casts, const tuff_filter *filter,
                                       const tuff_hits *out);
TUFF_API tuff_status tuff_cast_sphere(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_sphere_cast *cast,
                                      const tuff_filter *filter, tuff_hit *out);

/** Is there a wall between each source and listener? Walls are solid parts and solid entities whose
 *  `audio_mask` applies to the sound; collision layers play no part, so of the filter only
 *  `unloaded` is read. Either end may lie on a wall's surface. It writes `flags` alone. */
TUFF_API tuff_status tuff_test_sounds(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_sounds *sounds,
                                      const tuff_filter *filter, const tuff_hits *out);
TUFF_API tuff_status tuff_test_sound(tuff_context *context, const tuff_world *world,
                                     const tuff_entities *entities, const tuff_sound *sound,
                                     const tuff_filter *filter, tuff_hit *out);

/* Questions about a lone shape, in its own coordinates and with no bounds. */

/** Runs the shape's plane tests on each point, in float32, and writes TUFF_HIT, TUFF_HIT_INVALID
 *  or 0 to its flags. */
TUFF_API tuff_status tuff_shape_test_points(tuff_context *context, const tuff_shape *shape,
                                            tuff_vectors points, size_t count, uint8_t *flags);
/** False too for a point that is not finite. */
TUFF_API bool tuff_shape_test_point(const tuff_shape *shape, tuff_vec3 point);

/** The nearest hit of each ray on the shape. Cells, blocks, parts and entities are zero. */
TUFF_API tuff_status tuff_shape_cast_rays(tuff_context *context, const tuff_shape *shape,
                                          const tuff_rays *rays, const tuff_hits *out);
TUFF_API tuff_status tuff_shape_cast_ray(tuff_context *context, const tuff_shape *shape,
                                         const tuff_ray *ray, tuff_hit *out);

#endif
