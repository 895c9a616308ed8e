#include "world/chunk.h"

chunk_blocks *tuff_chunk_create(const tuff_allocator *allocator) {
    chunk_blocks *blocks = tuff_shared_create(allocator, sizeof *blocks);
    if (blocks) {
        atomic_init(&blocks->hash, 0);
    }
    return blocks;
}

chunk_blocks *tuff_chunk_expand(const tuff_allocator *allocator, tuff_block id) {
    chunk_blocks *blocks = tuff_chunk_create(allocator);
    if (blocks) {
        for (int i = 0; i < CHUNK_CELLS; i++) {
            blocks->ids[i] = id;
        }
        tuff_chunk_pack(blocks);
    }
    return blocks;
}

chunk_blocks *tuff_chunk_clone(const tuff_allocator *allocator, const chunk_blocks *source) {
    chunk_blocks *blocks = tuff_chunk_create(allocator);
    if (blocks) {
        /* Not the hash, which another thread may be storing. */
        const size_t from = offsetof(chunk_blocks, row_start);
        memcpy((char *)blocks + from, (const char *)source + from, sizeof *blocks - from);
    }
    return blocks;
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
    atomic_store_explicit(&blocks->hash, 0, memory_order_relaxed);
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
        const tuff_block *ids = blocks->ids + (size_t)row * DIM;
        blocks->row_start[row] = (uint16_t)count;
        if (row_is_uniform(ids)) {
            for (int x = 0; x < DIM; x++) {
                blocks->list[count + x] = (uint8_t)(row * DIM + x);
            }
            count += ids[0] != TUFF_AIR ? DIM : 0;
            continue;
        }
        UNROLLED
        for (int x = 0; x < DIM; x++) {
            blocks->list[count] = (uint8_t)(row * DIM + x);
            count += ids[x] != TUFF_AIR;
        }
    }
    for (int row = CHUNK_ROWS; row < CHUNK_ROWS + STARTS_AT_ONCE; row++) {
        blocks->row_start[row] = (uint16_t)count;
    }
    memset(blocks->list + count, 0, sizeof blocks->list - (size_t)count);
}
