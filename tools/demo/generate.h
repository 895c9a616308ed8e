/* The built-in worlds, shared by the command and the benchmarks. The same definition gives the same
 * blocks on every machine. */
#ifndef TUFF_DEMO_GENERATE_H
#define TUFF_DEMO_GENERATE_H

#include "tuff/tuff.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The world covers cells from 0 up to `size` in X and Z, and up to DEMO_HEIGHT in Y. */
#define DEMO_HEIGHT 128

/** The layers of the village's sensors. */
#define DEMO_LAYER_WATER TUFF_LAYERS(31)
#define DEMO_LAYER_LADDER TUFF_LAYERS(29)

/** The built-in block types. Each from DEMO_STAIRS on has four ids, with its high or attached side
 *  towards +Z, +X, -Z and -X. */
enum {
    DEMO_STONE = 1,
    DEMO_DIRT,
    DEMO_GRASS,
    DEMO_SAND,
    DEMO_SNOW,
    DEMO_LOG,
    DEMO_LEAVES,
    DEMO_NEEDLES,
    DEMO_BLOSSOM,
    DEMO_PLANKS,
    DEMO_PLASTER,
    DEMO_COBBLES,
    DEMO_PATH,
    DEMO_BRICKS,
    DEMO_PLANK_SLAB,
    DEMO_COBBLE_SLAB,
    DEMO_TILE_SLAB,
    DEMO_SLATE_SLAB,
    DEMO_THATCH_SLAB,
    DEMO_POST,
    DEMO_LANTERN,
    DEMO_WHEAT,
    DEMO_CABBAGE,
    DEMO_WATER,
    DEMO_STAIRS,
    DEMO_THATCH_STAIRS = DEMO_STAIRS + 4,
    DEMO_RAMP = DEMO_THATCH_STAIRS + 4,
    DEMO_TILE_RAMP = DEMO_RAMP + 4,
    DEMO_SLATE_RAMP = DEMO_TILE_RAMP + 4,
    DEMO_GENTLE_RAMP_FOOT = DEMO_SLATE_RAMP + 4,
    DEMO_GENTLE_RAMP_HEAD = DEMO_GENTLE_RAMP_FOOT + 4,
    DEMO_FENCE = DEMO_GENTLE_RAMP_HEAD + 4,
    DEMO_FENCE_CORNER = DEMO_FENCE + 4,
    DEMO_PANE = DEMO_FENCE_CORNER + 4,
    DEMO_LADDER = DEMO_PANE + 4,
    DEMO_BLOCK_COUNT = DEMO_LADDER + 4
};

typedef struct demo_world_def {
    uint64_t seed;
    int size;         /**< A multiple of 32, up to 8,192. The benchmarks use 512. */
    int village_size; /**< The side of the village in the middle, or 0 for cubes alone. */
} demo_world_def;

/** Defines the block types in `blocks`, and fills the empty `world` with hills, caves and trees,
 * and a village of slabs, stairs, fences, bytecode ramps, ladders and water. */
tuff_status demo_generate(tuff_context *context, const demo_world_def *def, tuff_blocks *blocks,
                          tuff_world *world);

/** The cells that the village takes up, from its ground to its highest roof. False if it has none.
 */
bool demo_village_bounds(const demo_world_def *def, tuff_cell *min, tuff_cell *max);

/** The colour of a built-in block type, as 0xRRGGBB. */
uint32_t demo_block_color(tuff_block id);

/** A ramp is the part of its cell below one plane. Gives that plane, or false for other types. */
bool demo_block_slope(tuff_block id, tuff_plane *plane);

/** Finds `count` centres, in random order, where a box of size `half` stands on the top surface of
 *  any world, over the cells from `min` to `max`. Fails if there is no such place. */
tuff_status demo_standing_places(tuff_context *context, const tuff_world *world, tuff_cell min,
                                 tuff_cell max, tuff_vec3 half, uint64_t seed, size_t count,
                                 tuff_dvec3 *places);

#ifdef __cplusplus
}
#endif

#endif
