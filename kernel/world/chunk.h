/* A chunk: its raw ids, and the packed list of its non-empty blocks. */
#ifndef TUFF_WORLD_CHUNK_H
#define TUFF_WORLD_CHUNK_H

#include "base/grid.h"
#include "world/blocks.h"

#define CHUNK_CELLS (DIM * DIM * DIM)
#define CHUNK_ROWS (DIM * DIM)
/** A scan may read this far past the list's end. */
#define LIST_PADDING 64
/** An edit moves the rows' starts this many at a time, and may run past the last. */
#define STARTS_AT_ONCE 16

typedef struct chunk_blocks {
    /** Where each row of cells along X begins in `list`. Y layer y begins at row y * DIM. */
    uint16_t row_start[CHUNK_ROWS + STARTS_AT_ONCE];
    /** The non-empty cells in order, each as the low byte of its index. `row_start` gives the rest,
     *  and bytes let one vector compare take in a whole neighbourhood. */
    uint8_t list[CHUNK_CELLS + LIST_PADDING];
    tuff_block ids[CHUNK_CELLS];
} chunk_blocks;

/** How much of a chunk's own volume has a mark. */
typedef enum coverage { COVER_NONE, COVER_ALL, COVER_SOME } coverage;

/** There is one for each loaded chunk, and for each missing one that carries marks for neighbours.
 */
typedef struct chunk_record {
    int64_t at[3];
    chunk_blocks *blocks;        /**< NULL when every cell is `uniform`. */
    uint32_t entry[PLANE_COUNT]; /**< As in the directory's window. */
    uint32_t next_free;
    tuff_block uniform;
    uint8_t cover[PLANE_COUNT];
    bool owns_plane[PLANE_COUNT];
    bool in_use;
    bool loaded;
    bool overhangs; /**< It may hold a block that reaches outside its cell. */
} chunk_record;

static inline int cell_index(int x, int y, int z) {
    return (y * DIM + z) * DIM + x;
}

static inline int cell_index_of(const int64_t cell[3]) {
    return cell_index((int)(cell[0] & DIM_MASK), (int)(cell[1] & DIM_MASK),
                      (int)(cell[2] & DIM_MASK));
}

static inline tuff_block chunk_get(const chunk_record *chunk, int index) {
    return chunk->blocks ? chunk->blocks->ids[index] : chunk->uniform;
}

static inline int chunk_block_count(const chunk_record *chunk) {
    return chunk->blocks ? chunk->blocks->row_start[CHUNK_ROWS] : chunk->uniform ? CHUNK_CELLS : 0;
}

/** Gives a uniform chunk an id for each cell. False when memory runs out. */
bool tuff_chunk_expand(heap *owner, chunk_record *chunk);
/** Stores the chunk as one id again, if it has only one. */
void tuff_chunk_collapse(heap *owner, chunk_record *chunk);
/** Sets one cell, and keeps the list in order. */
void tuff_chunk_set(chunk_blocks *blocks, int index, tuff_block id);
/** Makes the list anew from the ids. */
void tuff_chunk_pack(chunk_blocks *blocks);

#endif
