/* The block types that the tests build with, from the plainest to the most awkward. */
#ifndef TESTS_SUPPORT_PALETTE_H
#define TESTS_SUPPORT_PALETTE_H

#include "oracle/model.h"
#include "support/common.h"

enum {
    STONE = 1,
    DIRT,
    GLASS, /**< A cube on GLASS_LAYER that lets sounds on layer 1 through. */
    FIELD, /**< A cube that lets movers on layer 1 through. */
    WATER, /**< A sensor cube on WATER_LAYER. */
    SLAB,
    TOP_SLAB,
    STAIRS, /**< Rising towards +X. */
    FENCE,  /**< A post from 0.375 to 0.625, and 1.5 tall. */
    WET_FENCE,
    PANE,
    FLOWER,                 /**< No collision. */
    LATTICE,                /**< Enough boxes to need a tree. */
    FOUR_PARTS,             /**< One in each quarter, each on its own layer. */
    SPIKE_NEG_X,            /**< This and the next five reach a whole block into one neighbour. */
    BUSH = SPIKE_NEG_X + 6, /**< It reaches into all 26 neighbours. */
    STEAM,                  /**< A sensor that overhangs, on STEAM_LAYER. */
    CODED_SLAB,
    CODED_CUBE,
    RAMP,        /**< 45 degrees, rising towards +X. */
    GENTLE_RAMP, /**< Half a block, rising towards -Z. */
    STEEP_RAMP,  /**< Two blocks, rising towards +X. */
    PYRAMID,
    SPLIT_CUBE, /**< Two wedges, in two parts, that fill the cell. */
    RUBBLE,     /**< This and the rest are random bytecode, and some overhang. */
    LAST_TYPE = RUBBLE + 5,

    LAST_PLAIN_CUBE = DIRT,
    LAST_CUBE = WATER,
    LAST_BOXES = CODED_CUBE
};

#define GLASS_LAYER TUFF_LAYERS(2)
#define WATER_LAYER TUFF_LAYERS(3)
#define STEAM_LAYER TUFF_LAYERS(4)

/** Defines the types up to `last` in the table, and in `types` unless that is NULL. */
void palette_define(tuff_context *context, tuff_blocks *blocks, model_type *types, int last,
                    uint64_t seed);
/** Gives the plain cubes an overhanging part that nothing can meet. That changes no answer, but
 *  sends rows near them through the narrow stage. */
void palette_disguise(tuff_context *context, tuff_blocks *blocks);

#endif
