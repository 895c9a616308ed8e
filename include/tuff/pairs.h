/* Questions about entities alone: pairs, neighbours, area events and camera culling.
 *
 * Each fills a list that the caller owns, whose arrays are optional and hold `capacity` elements.
 * `count` is set to the number found, even when that is more than fit. The same history of calls
 * gives the same order on every machine. The store must be committed. */
#ifndef TUFF_PAIRS_H
#define TUFF_PAIRS_H

#include "tuff/batch.h"
#include "tuff/layers.h"
#include "tuff/types.h"

typedef struct tuff_pairs {
    size_t capacity;
    size_t count;
    uint32_t *first_row, *second_row; /**< Rows in the store: cheaper than ids. */
    tuff_entity *first, *second;
} tuff_pairs;

/** Lists each two entities, of any kinds, that overlap and accept each other. Each pair comes once,
 *  with the lower row first. */
TUFF_API tuff_status tuff_find_pairs(tuff_context *context, const tuff_entities *entities,
                                     tuff_pairs *out);

typedef struct tuff_neighbor_def {
    uint32_t cap; /**< The search stops at this many for each entity. Default: 8. */
    float margin; /**< The searching box is grown by this much on every side. Default: 0. */
} tuff_neighbor_def;

TUFF_API tuff_neighbor_def tuff_default_neighbor_def(void);

/** Lists, for each entity in row order, up to `cap` others that it pairs with: `first` is the
 *  entity and `second` its neighbour. They are the first found, not the nearest, so a crowd costs
 *  time in proportion to the cap. `counts` has an element for each row. `def`, `counts` and `out`
 *  may be NULL. */
TUFF_API tuff_status tuff_find_neighbors(tuff_context *context, const tuff_entities *entities,
                                         const tuff_neighbor_def *def, uint32_t *counts,
                                         tuff_pairs *out);

/** For each pair that a list holds, the shortest push that parts the two: move the first by `depth`
 *  blocks along the unit `normal`. A tie goes to X, then Y, then Z, and to the positive side. Two
 *  that do not overlap get zeros. The list needs the rows or the ids of each side. Either output
 *  may be left out. */
TUFF_API tuff_status tuff_measure_pairs(tuff_context *context, const tuff_entities *entities,
                                        const tuff_pairs *pairs, float *depth,
                                        tuff_vectors_out normal);

typedef struct tuff_area_events {
    size_t capacity;
    size_t count;
    tuff_entity *area;
    tuff_entity *entity; /**< A mover or solid. After a removal either id may be stale. */
    uint8_t *entered;    /**< 1 for an entry, 0 for an exit. */
} tuff_area_events;

/** Lists who entered or left an area since the last call, grouped by area. Removing
 *  either one is an exit. One that passed right through in the last tuff_tick_entities() has an
 *  entry and then an exit. If the events do not all fit, none is used up: grow the list and ask
 *  again. This writes to the store, and allocates when more are inside than ever before. */
TUFF_API tuff_status tuff_take_area_events(tuff_context *context, tuff_entities *entities,
                                           tuff_area_events *out);

#define TUFF_MAX_CAMERA_PLANES 16

typedef struct tuff_camera {
    tuff_dvec3 origin;        /**< The planes are measured from here. */
    const tuff_plane *planes; /**< What lies wholly above any of them is out of view. */
    size_t plane_count;
    tuff_layers render_mask; /**< Entities on any of these render layers are hidden. */
} tuff_camera;

typedef struct tuff_visible {
    size_t capacity;
    size_t count;
    uint32_t *row;
    tuff_entity *entity;
} tuff_visible;

/** Lists, in row order, the entities that a camera's planes and mask let through. */
TUFF_API tuff_status tuff_cull_entities(tuff_context *context, const tuff_entities *entities,
                                        const tuff_camera *camera, tuff_visible *out);

#endif
