/* One block type for each way of setting bits. The palette comes with the oracle, whose names clash
 * with those in the kernel's own headers. */
#ifndef TESTS_WORLD_TYPES_H
#define TESTS_WORLD_TYPES_H

#include "support/common.h"

enum {
    STONE = 1,
    DIRT,
    GLASS, /**< A cube of another class. */
    WATER,
    FLOWER, /**< No collision. */
    SLAB,
    FENCE, /**< It reaches up. */
    SPIKE, /**< It reaches down X. */
    BUSH,  /**< It reaches into all 26 neighbours. */
    STEAM, /**< A sensor that reaches up Z. */
    LAST_TYPE = STEAM
};

tuff_blocks *create_types(tuff_context *context);

#endif
