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

typedef struct demo_world_def {
    uint64_t seed;
    int size;         /**< A multiple of 32. The benchmarks use 512. */
    int village_size; /**< The side of the village in the middle, or 0 for cubes alone. */
} demo_world_def;

/** Defines the block types in `blocks`, and fills the empty `world` with hills, caves and trees,
 * and a village of slabs, stairs, fences, bytecode ramps, ladders and water. */
tuff_status demo_generate(tuff_context *context, const demo_world_def *def, tuff_blocks *blocks,
                          tuff_world *world);

/** The colour of a built-in block type, as 0xRRGGBB. */
uint32_t demo_block_color(tuff_block id);

/** Finds `count` centres, in random order, where a box of size `half` stands on the top surface of
 *  any world, over the cells from `min` to `max`. Fails if there is no such place. */
tuff_status demo_standing_places(tuff_context *context, const tuff_world *world, tuff_cell min,
                                 tuff_cell max, tuff_vec3 half, uint64_t seed, size_t count,
                                 tuff_dvec3 *places);

#ifdef __cplusplus
}
#endif

#endif
