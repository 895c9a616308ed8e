/* The branch table: what a shape is once loaded or built. */
#ifndef TUFF_SHAPE_SHAPE_H
#define TUFF_SHAPE_SHAPE_H

#include "base/memory.h"
#include "tuff/shape.h"

/* A successor is a node's index or one of these leaves, which come right after the last node. */
#define SHAPE_MISS(shape) ((shape)->node_count)
#define SHAPE_HIT(shape) ((shape)->node_count + 1)

/** Node i sends a point to `next[i][above]`, where above is (a*x + b*y) + c*z > m in float32, with
 *  zero for a coefficient that the instruction lacks. Successors always lie after their node, and
 *  every node is reachable from `root`. The arrays also hold both leaves, as nodes that lead to
 *  themselves, so a walk can go on past its end without a branch. */
struct tuff_shape {
    heap heap;
    uint32_t node_count;
    uint32_t root; /**< 0, or a leaf when there are no nodes. */
    uint32_t depth;
    uint32_t unknown_types;
    float (*planes)[4]; /**< a, b, c, m side by side: one load fetches a lane's whole plane. */
    uint32_t (*next)[2];
};

#endif
