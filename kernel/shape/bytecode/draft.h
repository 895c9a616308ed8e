/* A shape under construction. It grows from the leaves up: a test is added after its successors. */
#ifndef TUFF_SHAPE_DRAFT_H
#define TUFF_SHAPE_DRAFT_H

#include "base/context.h"
#include "shape/shape.h"

enum { DRAFT_MISS = 0, DRAFT_HIT = 1, DRAFT_FIRST_TEST = 2 };

typedef struct draft_node {
    float plane[4];
    uint32_t next[2];
} draft_node;

/** Starts as {.context = context}. The first failure stays in `status`, and later calls do nothing,
 *  so a builder need check only at the end. */
typedef struct draft {
    tuff_context *context;
    draft_node *nodes; /**< Test t is at t - DRAFT_FIRST_TEST. */
    size_t count, capacity;
    tuff_status status;
} draft;

/** Adds a test and returns its number. A test that decides nothing is left out, and one with an
 *  infinite coefficient becomes the finite ones that it stands for. So every plane in a draft is
 *  finite, with a normal that is not zero. */
uint32_t tuff_draft_test(draft *made, const float plane[4], uint32_t below, uint32_t above);
/** Adds a copy of a shape, in which a miss goes on to `otherwise`. Returns its root. */
uint32_t tuff_draft_copy(draft *made, const tuff_shape *shape, uint32_t otherwise);
/** Makes the shape that starts at `root`, and releases the draft whether or not that works. */
tuff_status tuff_draft_finish(draft *made, uint32_t root, tuff_shape **out);
void tuff_draft_release(draft *made);

#endif
