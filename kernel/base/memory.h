/* Allocation through the host's allocator, with a running total. */
#ifndef TUFF_BASE_MEMORY_H
#define TUFF_BASE_MEMORY_H

#include "tuff/context.h"

/** Each object has its own, so that it can outlive the context and report its size. */
typedef struct heap {
    tuff_allocator allocator;
    size_t bytes;
} heap;

static inline heap heap_like(const heap *other) {
    return (heap){.allocator = other->allocator};
}

/** Room for `count` elements, not cleared. NULL on overflow or refusal, but not for a count of 0.
 */
void *tuff_allocate(heap *from, size_t count, size_t size);
void *tuff_allocate_zeroed(heap *from, size_t count, size_t size);
/** Takes back a block, or NULL. The block may be the one that holds `from`. */
void tuff_release(heap *from, void *memory);

/** Makes room for `needed` elements in the array that `pointer` points to, keeping its contents and
 *  growing by at least half. On failure it returns false and leaves both as they were. */
bool tuff_reserve(heap *from, void *pointer, size_t *capacity, size_t needed, size_t size);

/** A copy of `count` elements, or NULL. */
void *tuff_duplicate(heap *from, const void *source, size_t count, size_t size);

#endif
