#include "world/page.h"

/* clang-format off */
#define BLANK_1 {.bits = {&tuff_empty_occupancy, &tuff_empty_occupancy}}
/* clang-format on */
#define BLANK_4 BLANK_1, BLANK_1, BLANK_1, BLANK_1
#define BLANK_16 BLANK_4, BLANK_4, BLANK_4, BLANK_4

const chunk_page tuff_empty_page = {.entries = {BLANK_16, BLANK_16, BLANK_16, BLANK_16}};

occupancy *tuff_occupancy_clone(const tuff_allocator *allocator, const occupancy *source) {
    occupancy *bits = tuff_shared_create(allocator, sizeof *bits);
    if (bits) {
        *bits = *source;
    }
    return bits;
}

void tuff_occupancy_release(const tuff_allocator *allocator, const occupancy *bits) {
    if (bits != &tuff_empty_occupancy) {
        tuff_shared_release(allocator, bits);
    }
}

void tuff_entry_release(const tuff_allocator *allocator, const chunk_entry *entry,
                        const chunk_entry *kept) {
    for (int which = 0; which < BITMAP_COUNT; which++) {
        if (entry->bits[which] != kept->bits[which]) {
            tuff_occupancy_release(allocator, entry->bits[which]);
        }
    }
    if (entry->blocks != kept->blocks) {
        tuff_shared_release(allocator, entry->blocks);
    }
}

#define MAX_HELD (PAGE_CHUNKS * (BITMAP_COUNT + 1))

/** Lists the shared blocks that a page owns, and starts to fetch their counts of owners. */
static size_t list_held(const chunk_page *page, const void *held[MAX_HELD]) {
    size_t count = 0;
    FOR_USED (index, page) {
        const chunk_entry *entry = &page->entries[index];
        for (int which = 0; which < BITMAP_COUNT; which++) {
            held[count] = entry->bits[which];
            count += entry->bits[which] != &tuff_empty_occupancy;
        }
        held[count] = entry->blocks;
        count += entry->blocks != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(shared_header_of(held[i]), 1);
    }
    return count;
}

chunk_page *tuff_page_clone(const tuff_allocator *allocator, const chunk_page *source) {
    chunk_page *page = tuff_shared_create(allocator, sizeof *page);
    if (!page) {
        return NULL;
    }
    /* Not the hash, which another thread may be storing. */
    const size_t from = offsetof(chunk_page, used);
    memcpy((char *)page + from, (const char *)source + from, sizeof *page - from);
    atomic_init(&page->hash, 0);
    const void *held[MAX_HELD];
    for (size_t i = list_held(page, held); i-- > 0;) {
        shared_retain(held[i]);
    }
    return page;
}

void tuff_page_release(const tuff_allocator *allocator, const chunk_page *page) {
    if (page && shared_disown(page)) {
        const void *held[MAX_HELD];
        for (size_t i = list_held(page, held); i-- > 0;) {
            tuff_shared_release(allocator, held[i]);
        }
        tuff_shared_free(allocator, page);
    }
}

void tuff_page_store(chunk_page *page, int index, const chunk_entry *entry) {
    const bool used = entry->flags & ENTRY_LOADED || entry->blocks ||
                      entry->bits[SOLID_BITS] != &tuff_empty_occupancy ||
                      entry->bits[PARTIAL_BITS] != &tuff_empty_occupancy;
    page->entries[index] = used ? *entry : tuff_empty_page.entries[0];
    page->used = (page->used & ~((uint64_t)1 << index)) | (uint64_t)used << index;
}

size_t tuff_page_bytes(const chunk_page *page) {
    const void *held[MAX_HELD];
    size_t bytes = 0;
    for (size_t i = list_held(page, held); i-- > 0;) {
        bytes += tuff_shared_bytes(held[i], 0);
    }
    return tuff_shared_bytes(page, bytes);
}
