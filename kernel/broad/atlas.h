/* An atlas: small worlds copied side by side, with a word for each column of cells. A ray can then
 * go from cell to cell with one gather, and need not look up any chunk. */
#ifndef TUFF_BROAD_ATLAS_H
#define TUFF_BROAD_ATLAS_H

#include "broad/scene.h"

/** Column (x, z) is word x of line z. */
#define ATLAS_PITCH_BITS 7
#define ATLAS_PITCH (1 << ATLAS_PITCH_BITS)
#define ATLAS_HEIGHT_BITS 5
#define ATLAS_HEIGHT (1 << ATLAS_HEIGHT_BITS)
/** The columns of air around each world. Rays may start there, and end there. */
#define ATLAS_BORDER 2

/** A world's occupied chunks, and where they lie in the atlas. Lanes load it as two quads. */
typedef struct small_world {
    int32_t chunk[3]; /**< The lowest. */
    int32_t x;
    int32_t size[3]; /**< In cells. Below zero, the world is not in the atlas. */
    int32_t z;
} small_world;

typedef struct atlas {
    const int32_t *columns;
    const small_world *worlds;
    bool shares_usage; /**< All its worlds have the same. */
} atlas;

/** Sets all but its place. Returns whether it is low and narrow enough. */
bool tuff_measure_small_world(const tuff_world *world, small_world *out);

/** Copies the grids of a scene's ships into the context's scratch space, with a world for each
 *  ship. Returns false if so many rays would not repay that, or if there is no memory. */
bool tuff_make_fleet_atlas(tuff_context *context, const scene *seen, size_t rays, atlas *out);

#endif
