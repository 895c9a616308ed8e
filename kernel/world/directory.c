#include "world/directory.h"

#include "world/page_table.h"

/** So that a walk's cursor, a page's number with an entry's index, fits in 32 bits. */
#define MAX_PAGES (UINT32_MAX / PAGE_CHUNKS)

directory tuff_empty_directory(void) {
    return (directory){.table = tuff_empty_page_table()};
}

void tuff_directory_clear(heap *owner, directory *chunks) {
    for (size_t i = 0; i < chunks->list_count; i++) {
        tuff_page_release(&owner->allocator, chunks->list[i].page);
    }
    tuff_release(owner, chunks->list);
    tuff_page_table_free(owner, &chunks->table);
    *chunks = tuff_empty_directory();
}

bool tuff_directory_share(heap *owner, directory *target, const directory *source) {
    if (source->page_count == 0) {
        tuff_directory_clear(owner, target);
        return true;
    }
    if (!tuff_reserve(owner, &target->list, &target->list_capacity, source->list_count,
                      sizeof(listed_page)) ||
        !tuff_page_table_copy(owner, &target->table, &source->table)) {
        return false;
    }
    for (size_t i = 0; i < source->list_count || i < target->list_count; i++) {
        const chunk_page *coming = i < source->list_count ? source->list[i].page : NULL;
        const chunk_page *going = i < target->list_count ? target->list[i].page : NULL;
        if (coming != going) {
            if (coming) {
                shared_retain(coming);
            }
            tuff_page_release(&owner->allocator, going);
        }
    }
    memcpy(target->list, source->list, source->list_count * sizeof(listed_page));
    target->list_count = source->list_count;
    target->page_count = source->page_count;
    target->first_free = source->first_free;
    target->removals = source->removals;
    return true;
}

static void unlist(directory *chunks, uint32_t number) {
    chunks->list[number].page = NULL;
    chunks->list[number].next_free = chunks->first_free;
    chunks->first_free = number + 1;
    chunks->page_count--;
}

static bool add_page(heap *owner, directory *chunks, const int64_t chunk[3], chunk_page *page) {
    if (chunks->first_free) {
        page->number = chunks->first_free - 1;
        chunks->first_free = chunks->list[page->number].next_free;
    } else if (chunks->list_count < MAX_PAGES &&
               tuff_reserve(owner, &chunks->list, &chunks->list_capacity, chunks->list_count + 1,
                            sizeof(listed_page))) {
        page->number = (uint32_t)chunks->list_count++;
    } else {
        return false;
    }
    listed_page *listed = &chunks->list[page->number];
    *listed = (listed_page){.page = page};
    for (int a = 0; a < 3; a++) {
        listed->at[a] = (int32_t)page_of_chunk(chunk[a]);
    }
    chunks->page_count++;
    if (!tuff_page_table_add(owner, chunks, listed)) {
        unlist(chunks, page->number);
        return false;
    }
    return true;
}

chunk_page *tuff_directory_claim(heap *owner, directory *chunks, const int64_t chunk[3],
                                 uint64_t version) {
    const size_t index = page_table_index(&chunks->table, chunk);
    const chunk_page *old = chunks->table.pages[index];
    chunk_page *page = tuff_page_clone(&owner->allocator, old);
    if (!page) {
        return NULL;
    }
    if (old != &tuff_empty_page) {
        chunks->table.pages[index] = chunks->list[page->number].page = page;
        tuff_page_release(&owner->allocator, old);
        return page;
    }
    for (int i = 0; i < PAGE_CHUNKS; i++) {
        page->edited[i] = version;
    }
    if (!add_page(owner, chunks, chunk, page)) {
        tuff_page_release(&owner->allocator, page);
        return NULL;
    }
    return page;
}

void tuff_directory_remove(heap *owner, directory *chunks, uint32_t number) {
    tuff_page_release(&owner->allocator, chunks->list[number].page);
    unlist(chunks, number);
    if (chunks->page_count == 0) {
        tuff_directory_clear(owner, chunks);
    } else {
        tuff_page_table_remove(owner, chunks, &chunks->list[number]);
    }
}
