/* A mixed chunk's blocks: its raw ids, and the packed list of those that are not air. */
#ifndef TUFF_WORLD_CHUNK_H
#define TUFF_WORLD_CHUNK_H

#include <string.h>

#include "base/grid.h"
#include "world/shared.h"

#define CHUNK_CELLS (DIM * DIM * DIM)
#define CHUNK_ROWS (DIM * DIM)
/** A scan may read this far past the list's end. */
#define LIST_PADDING 64
/** An edit moves the rows' starts this many at a time, and may run past the last. */
#define STARTS_AT_ONCE 16

/** A shared block. Worlds share it only for the same chunk. */
typedef struct chunk_blocks {
    /** The chunk's part of the world's hash, or 0 until that is asked for. */
    _Atomic uint64_t hash;
    /** Where each row of cells along X begins in `list`. Y layer y begins at row y * DIM. */
    uint16_t row_start[CHUNK_ROWS + STARTS_AT_ONCE];
    /** The non-empty cells in order, each as the low byte of its index. `row_start` gives the rest,
     *  and bytes let one vector compare take in a whole neighbourhood. */
    uint8_t list[CHUNK_CELLS + LIST_PADDING];
    tuff_block ids[CHUNK_CELLS];
    tuff_block padding[DIM]; /**< So that DIM ids can be copied from any cell. */
} chunk_blocks;

static inline int cell_index(int x, int y, int z) {
    return (y * DIM + z) * DIM + x;
}

static inline int cell_index_of(const int64_t cell[3]) {
    return cell_index((int)(cell[0] & DIM_MASK), (int)(cell[1] & DIM_MASK),
                      (int)(cell[2] & DIM_MASK));
}

/** Whether DIM ids are all the same. Most rows of most chunks are, so passes over one ask first. */
static inline bool row_is_uniform(const tuff_block *ids) {
    const uint64_t wanted = ids[0] * 0x0001000100010001u;
    uint64_t differing = 0;
    for (int x = 0; x < DIM; x += 4) {
        uint64_t four;
        memcpy(&four, ids + x, sizeof four);
        differing |= four ^ wanted;
    }
    return differing == 0;
}

static inline bool ids_are_uniform(const tuff_block ids[CHUNK_CELLS]) {
    return memcmp(ids, ids + 1, (CHUNK_CELLS - 1) * sizeof *ids) == 0;
}

/** Blocks whose ids are yet to be written and packed. NULL when memory runs out, as below. */
chunk_blocks *tuff_chunk_create(const tuff_allocator *allocator);
/** Blocks with one id in every cell. */
chunk_blocks *tuff_chunk_expand(const tuff_allocator *allocator, tuff_block id);
chunk_blocks *tuff_chunk_clone(const tuff_allocator *allocator, const chunk_blocks *source);
/** Sets one cell, and keeps the list in order. */
void tuff_chunk_set(chunk_blocks *blocks, int index, tuff_block id);
/** Makes the list anew from the ids. */
void tuff_chunk_pack(chunk_blocks *blocks);

#endif
