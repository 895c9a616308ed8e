/* A world: sparse chunks of block ids. An edit is seen by the next query, with no rebuild call.
 * A chunk that was never set is missing, which is not the same as loaded air. */
#ifndef TUFF_WORLD_H
#define TUFF_WORLD_H

#include "tuff/position.h"
#include "tuff/types.h"

/** Makes a world with no chunks. It keeps `blocks` alive. */
TUFF_API tuff_status tuff_world_create(tuff_context *context, tuff_blocks *blocks,
                                       tuff_world **out);
/** Gives up the caller's hold. A world that is a grid lasts until no entity has it. */
TUFF_API void tuff_world_destroy(tuff_world *world);

/** The id in a cell; air where the chunk is missing, or outside the world. */
TUFF_API tuff_block tuff_world_get_cell(const tuff_world *world, tuff_cell cell);
TUFF_API tuff_status tuff_world_get_cells(tuff_context *context, const tuff_world *world,
                                          const tuff_cell *cells, size_t count, tuff_block *ids);

/** Sets a cell, and loads its chunk if it was missing. An undefined id is an error. */
TUFF_API tuff_status tuff_world_set_cell(tuff_context *context, tuff_world *world, tuff_cell cell,
                                         tuff_block id);
/** Sets the cells in order: all of them, or on an error none. */
TUFF_API tuff_status tuff_world_set_cells(tuff_context *context, tuff_world *world,
                                          const tuff_cell *cells, size_t count,
                                          const tuff_block *ids);
/** Sets every cell between two opposite corners, both included. Even a fill with air loads the
 *  chunks that it touches, of which there may be TUFF_MAX_FILL_CHUNKS. */
TUFF_API tuff_status tuff_world_fill(tuff_context *context, tuff_world *world, tuff_cell from,
                                     tuff_cell to, tuff_block id);

/** How a chunk's ids lie in an array, named from the slowest axis to the fastest: with YZX, as in
 *  Minecraft, the index is (y * DIM + z) * DIM + x. That order is also Tuff's own, and the
 *  fastest. */
typedef enum tuff_axis_order {
    TUFF_ORDER_YZX = 0,
    TUFF_ORDER_YXZ = 1,
    TUFF_ORDER_XYZ = 2,
    TUFF_ORDER_XZY = 3,
    TUFF_ORDER_ZXY = 4,
    TUFF_ORDER_ZYX = 5
} tuff_axis_order;

/** Replaces a whole chunk with TUFF_CHUNK_CELLS ids. */
TUFF_API tuff_status tuff_world_set_chunk(tuff_context *context, tuff_world *world,
                                          tuff_chunk chunk, const tuff_block *ids,
                                          tuff_axis_order order);
/** Reads TUFF_CHUNK_CELLS ids. A missing chunk is NOT_FOUND. */
TUFF_API tuff_status tuff_world_get_chunk(tuff_context *context, const tuff_world *world,
                                          tuff_chunk chunk, tuff_block *ids, tuff_axis_order order);
/** Makes a chunk missing and frees its blocks. Dropping a missing chunk does nothing. */
TUFF_API tuff_status tuff_world_drop_chunk(tuff_context *context, tuff_world *world,
                                           tuff_chunk chunk);
TUFF_API bool tuff_world_has_chunk(const tuff_world *world, tuff_chunk chunk);

/** Walks the loaded chunks: start with `*cursor` 0 and call until it returns false. The same
 *  history of edits gives the same order. Between calls, chunks may be dropped or changed. */
TUFF_API bool tuff_world_next_chunk(const tuff_world *world, size_t *cursor, tuff_chunk *chunk);

typedef struct tuff_world_info {
    size_t chunks;        /**< Loaded chunks. */
    size_t mixed_chunks;  /**< Those that are stored as more than one id. */
    uint64_t cells;       /**< Cells that are not air. */
    uint64_t solid_cells; /**< Cells with a part that has volume and is no sensor. */
    tuff_cell min, max; /**< The bounds of the cells that are not air, both included; else zero. */
    /** Memory that copies share is divided among them, so that the sum over all worlds is right. */
    size_t memory_bytes;
} tuff_world_info;

/** Counts what the world holds. This reads every block. */
TUFF_API tuff_world_info tuff_world_get_info(const tuff_world *world);

/** Makes `target` the same as `source`, to save a state or to restore one. Both must use the same
 *  block table. They share chunks until one writes, so the cost follows what differs between them;
 *  worlds with different allocators share nothing, and every chunk is copied. Either way they stay
 *  independent: a thread may edit one while others read or copy the other, and either may be
 *  destroyed first. */
TUFF_API tuff_status tuff_world_copy(tuff_context *context, tuff_world *target,
                                     const tuff_world *source);
/** A hash of which chunks are loaded and the ids in them, whatever edits led there. It is the same
 *  on every machine with the same TUFF_CHUNK_DIM, and is not cryptographic. Only chunks that have
 *  changed since it or a copy was last hashed are read. Safe alongside queries. */
TUFF_API uint64_t tuff_world_hash(const tuff_world *world);

#endif
