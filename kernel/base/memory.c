#include "base/memory.h"

#include <string.h>

/* Each block begins with its size, because the host's release function is told it. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

void *tuff_allocate(heap *from, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - sizeof(block_header)) {
        return NULL;
    }
    bytes += sizeof(block_header);
    block_header *header = from->allocator.allocate(from->allocator.user, bytes);
    if (!header) {
        return NULL;
    }
    header->size = bytes;
    from->bytes += bytes;
    return header + 1;
}

void *tuff_allocate_zeroed(heap *from, size_t count, size_t size) {
    void *memory = tuff_allocate(from, count, size);
    if (memory) {
        memset(memory, 0, count * size);
    }
    return memory;
}

void tuff_release(heap *from, void *memory) {
    if (memory) {
        block_header *header = (block_header *)memory - 1;
        from->bytes -= header->size;
        from->allocator.release(from->allocator.user, header, header->size);
    }
}

bool tuff_reserve(heap *from, void *pointer, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = *capacity + *capacity / 2 + 4;
    grown = grown < needed ? needed : grown;
    void *fresh = tuff_allocate(from, grown, size);
    if (!fresh) {
        return false;
    }
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    if (old) {
        memcpy(fresh, old, *capacity * size);
        tuff_release(from, old);
    }
    memcpy(pointer, &fresh, sizeof fresh);
    *capacity = grown;
    return true;
}

void *tuff_duplicate(heap *from, const void *source, size_t count, size_t size) {
    void *memory = tuff_allocate(from, count, size);
    if (memory && count > 0) {
        memcpy(memory, source, count * size);
    }
    return memory;
}
