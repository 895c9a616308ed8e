#include "world/shared.h"

/** A block begins in the middle of a cache line. Then its header comes with its first bytes, and no
 *  entry of a page straddles two lines. */
#define CACHE_LINE 64

void *tuff_shared_create(const tuff_allocator *allocator, size_t size) {
    size += sizeof(shared_header) + CACHE_LINE - 1;
    char *memory = allocator->allocate(allocator->user, size);
    if (!memory) {
        return NULL;
    }
    const size_t offset =
        sizeof(shared_header) +
        (CACHE_LINE / 2 - ((uintptr_t)memory + sizeof(shared_header))) % CACHE_LINE;
    shared_header *header = shared_header_of(memory + offset);
    atomic_init(&header->owners, 1);
    header->size = (uint32_t)size;
    header->offset = (uint32_t)offset;
    return memory + offset;
}

void tuff_shared_free(const tuff_allocator *allocator, const void *block) {
    const shared_header *header = shared_header_of(block);
    allocator->release(allocator->user, (char *)block - header->offset, header->size);
}

void tuff_shared_release(const tuff_allocator *allocator, const void *block) {
    if (block && shared_disown(block)) {
        tuff_shared_free(allocator, block);
    }
}

size_t tuff_shared_bytes(const void *block, size_t held) {
    shared_header *header = shared_header_of(block);
    return (header->size + held) / atomic_load_explicit(&header->owners, memory_order_relaxed);
}
