#include "world/chunk.h"

#include <string.h>

bool tuff_chunk_expand(heap *owner, chunk_record *chunk) {
    if (chunk->blocks) {
        return true;
    }
    chunk_blocks *blocks = tuff_allocate(owner, 1, sizeof *blocks);
    if (!blocks) {
        return false;
    }
    const tuff_block id = chunk->uniform;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        blocks->ids[i] = id;
    }
    for (int i = 0; i < CHUNK_CELLS + LIST_PADDING; i++) {
        blocks->list[i] = (uint8_t)i;
    }
    for (int row = 0; row < CHUNK_ROWS + STARTS_AT_ONCE; row++) {
        blocks->row_start[row] = (uint16_t)(id ? row * DIM : 0);
    }
    chunk->blocks = blocks;
    return true;
}

void tuff_chunk_collapse(heap *owner, chunk_record *chunk) {
    const chunk_blocks *blocks = chunk->blocks;
    if (!blocks) {
        return;
    }
    int count = blocks->row_start[CHUNK_ROWS];
    if (count == 0 ||
        (count == CHUNK_CELLS &&
         memcmp(blocks->ids, blocks->ids + 1, sizeof blocks->ids - sizeof(tuff_block)) == 0)) {
        chunk->uniform = blocks->ids[0];
        tuff_release(owner, chunk->blocks);
        chunk->blocks = NULL;
    }
}

void tuff_chunk_set(chunk_blocks *blocks, int index, tuff_block id) {
    const int row = index / DIM;
    const tuff_block *ids = blocks->ids + (size_t)row * DIM;
    const int change = (id != TUFF_AIR) - (blocks->ids[index] != TUFF_AIR);
    uint16_t before = 0;
    /* Kept as a loop, which compilers turn into vector compares. */
#pragma GCC unroll 1
    for (int16_t x = 0; x < DIM; x++) {
        before = (uint16_t)(before + ((x < (int16_t)(index % DIM)) & (ids[x] != TUFF_AIR)));
    }
    blocks->ids[index] = id;
    if (change == 0) {
        return;
    }
    const int slot = blocks->row_start[row] + before;
    size_t after = (size_t)(blocks->row_start[CHUNK_ROWS] - slot);
    const int added = change > 0;
    memmove(blocks->list + slot + added, blocks->list + slot + !added, after - !added);
    blocks->list[added ? slot : CHUNK_CELLS] = (uint8_t)index;
    for (int later = row + 1; later <= CHUNK_ROWS; later += STARTS_AT_ONCE) {
        uint16_t *starts = blocks->row_start + later;
        for (int i = 0; i < STARTS_AT_ONCE; i++) {
            starts[i] = (uint16_t)(starts[i] + change);
        }
    }
}

void tuff_chunk_pack(chunk_blocks *blocks) {
    int count = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        blocks->row_start[row] = (uint16_t)count;
        UNROLLED
        for (int x = 0; x < DIM; x++) {
            blocks->list[count] = (uint8_t)(row * DIM + x);
            count += blocks->ids[row * DIM + x] != TUFF_AIR;
        }
    }
    blocks->row_start[CHUNK_ROWS] = (uint16_t)count;
}
