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
    for (int row = 0; row <= CHUNK_ROWS; row++) {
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
    int change = (id != TUFF_AIR) - (blocks->ids[index] != TUFF_AIR);
    blocks->ids[index] = id;
    if (change == 0) {
        return;
    }
    int row = index / DIM, slot = blocks->row_start[row];
    for (int x = 0; x < DIM; x++) {
        slot += (x < index % DIM) & (blocks->ids[row * DIM + x] != TUFF_AIR);
    }
    size_t after = (size_t)(blocks->row_start[CHUNK_ROWS] - slot);
    if (change > 0) {
        memmove(blocks->list + slot + 1, blocks->list + slot, after);
        blocks->list[slot] = (uint8_t)index;
    } else {
        memmove(blocks->list + slot, blocks->list + slot + 1, after - 1);
    }
    for (int later = row + 1; later <= CHUNK_ROWS; later++) {
        blocks->row_start[later] = (uint16_t)(blocks->row_start[later] + change);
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
