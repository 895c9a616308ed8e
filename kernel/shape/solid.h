/* A solid: the geometry of one block part, cut into boxes and convex pieces with a tree over them.
 */
#ifndef TUFF_SHAPE_SOLID_H
#define TUFF_SHAPE_SOLID_H

#include "base/context.h"
#include "geometry/piece.h"
#include "tuff/shape.h"

/** The tree lies in depth-first order. To walk it, go on to the next node when the bounds are met,
 *  and to node `skip` when they are not. A leaf has a `count` of pieces from `first`. */
typedef struct piece_node {
    float min[3], max[3];
    uint32_t skip;
    uint32_t first, count;
} piece_node;

/** One allocation, freed with tuff_release(). */
typedef struct solid {
    double min[3], max[3]; /**< Zero when there are no pieces. */
    const piece *pieces;
    const piece_node *nodes; /**< None when there are 8 pieces or fewer. */
    uint32_t piece_count;
    uint32_t node_count;
} solid;

/* Both allocate the result from `owner`, and expect the standard floating-point mode and finite
 * bounds with min <= max. Boxes without volume are dropped, and boxes that make up one larger box
 * are merged, so that anything which fills its cell comes out as that one box. */

tuff_status tuff_solid_from_boxes(tuff_context *context, heap *owner, const tuff_bounds *boxes,
                                  size_t count, solid **out);
tuff_status tuff_solid_from_shape(tuff_context *context, heap *owner, const tuff_shape *shape,
                                  tuff_bounds clip, solid **out);

#endif
