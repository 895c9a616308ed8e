/* Exact positions: a chunk, a block in it and an offset in that block.
 * Nothing here keeps state. `context` only receives an error's message, and may be NULL. */
#ifndef TUFF_POSITION_H
#define TUFF_POSITION_H

#include "tuff/types.h"

/** The chunk coordinate that begins at world coordinate 0. */
#define TUFF_CHUNK_ORIGIN 0x80000000u

/** A chunk's coordinates, counted so that TUFF_CHUNK_ORIGIN holds cell 0. */
typedef struct tuff_chunk {
    uint32_t x, y, z;
} tuff_chunk;

/** A place that is as precise at the world's edge as at its origin. Tuff computes on a grid of
 *  2^-24 blocks and rounds positions down to it. */
typedef struct tuff_position {
    tuff_chunk chunk;
    uint32_t block[3]; /**< x, y and z, each below TUFF_CHUNK_DIM. */
    tuff_vec3 offset;  /**< Each in [0, 1). */
} tuff_position;

/** The chunk at signed coordinates, where chunk (0, 0, 0) holds cell (0, 0, 0). */
TUFF_API tuff_chunk tuff_chunk_at(int32_t x, int32_t y, int32_t z);
/** The chunk that holds a cell. The cell must lie in the world, or the answer wraps around. */
TUFF_API tuff_chunk tuff_chunk_of(tuff_cell cell);
/** A chunk's lowest cell. */
TUFF_API tuff_cell tuff_chunk_corner(tuff_chunk chunk);

/** Fails for NaN and for a place outside the world. */
TUFF_API tuff_status tuff_position_from_f64(tuff_context *context, tuff_dvec3 coordinates,
                                            tuff_position *out);
/** The nearest doubles. Exact within 2^29 blocks of the origin. */
TUFF_API tuff_dvec3 tuff_position_to_f64(tuff_position position);
/** The cell that holds a position. */
TUFF_API tuff_cell tuff_position_cell(tuff_position position);
/** Moves a position, carrying into its block and chunk. Fails if it would leave the world. */
TUFF_API tuff_status tuff_position_add(tuff_context *context, tuff_position position, tuff_dvec3 by,
                                       tuff_position *out);
/** `a - b` in blocks, rounded once, so it is exact for positions that are near each other. */
TUFF_API tuff_dvec3 tuff_position_subtract(tuff_position a, tuff_position b);

#endif
