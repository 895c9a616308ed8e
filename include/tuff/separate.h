/* Keeps a crowd from standing inside itself. */
#ifndef TUFF_SEPARATE_H
#define TUFF_SEPARATE_H

#include "tuff/move.h"
#include "tuff/traits.h"

typedef struct tuff_separate_def {
    size_t size; /**< Set by tuff_default_separate_def(). */
    float limit; /**< The furthest that one call pushes a mover, in blocks, up to TUFF_MAX_SIZE.
                    Default: 1. */
    /** How often overlaps are found and pushed apart, from 1 to 64. Later rounds take only those
     *  that were touched, and pass on the share of one that a wall holds. Default: 4. */
    uint32_t rounds;
    /** How a push is swept. Each entity's own layers and mask take the place of the mover's. */
    tuff_mover mover;
} tuff_separate_def;

TUFF_API tuff_separate_def tuff_default_separate_def(void);

/** Pushes apart the movers that overlap and accept each other, horizontally and never into a block
 *  or a solid. The lighter goes further, and weight 0 does not move. Only positions change. It
 *  needs the store to itself, commits an open edit first, and leaves the store committed.
 *
 *  Each mover heeds at most eight others in a round, so the cost follows the count even in a heap.
 *  `world` and `def` may be NULL, and so may `pushed`, which is set to how many have moved. */
TUFF_API tuff_status tuff_separate_entities(tuff_context *context, const tuff_world *world,
                                            tuff_entities *entities, const tuff_separate_def *def,
                                            size_t *pushed);

#endif
