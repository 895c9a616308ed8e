/* Heap blocks that copies of a world share. One with a single owner may be written; any other must
 * be cloned first. Owners on different threads may retain and release the same block. */
#ifndef TUFF_WORLD_SHARED_H
#define TUFF_WORLD_SHARED_H

#include <stdatomic.h>

#include "tuff/context.h"

/** Lies just before the block. */
typedef struct shared_header {
    atomic_size_t owners;
    uint32_t size, offset; /**< Of the allocation, and of the block within it. */
} shared_header;

/** Owning a block does not change what it holds, so the calls here take it as const. */
static inline shared_header *shared_header_of(const void *block) {
    return (shared_header *)block - 1;
}

static inline bool shared_is_writable(const void *block) {
    return atomic_load_explicit(&shared_header_of(block)->owners, memory_order_acquire) == 1;
}

static inline void shared_retain(const void *block) {
    atomic_fetch_add_explicit(&shared_header_of(block)->owners, 1, memory_order_relaxed);
}

/** True for the last owner, who must then free the block. */
static inline bool shared_disown(const void *block) {
    return shared_is_writable(block) || atomic_fetch_sub_explicit(&shared_header_of(block)->owners,
                                                                  1, memory_order_acq_rel) == 1;
}

/** A block with one owner, aligned to 32 bytes and not cleared; or NULL. */
void *tuff_shared_create(const tuff_allocator *allocator, size_t size);
void tuff_shared_free(const tuff_allocator *allocator, const void *block);
/** Gives up a block that owns no others, or NULL. */
void tuff_shared_release(const tuff_allocator *allocator, const void *block);
/** One owner's part of a block's memory, with `held` bytes that the block owns in turn. */
size_t tuff_shared_bytes(const void *block, size_t held);

#endif
