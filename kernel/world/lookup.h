/* Finds chunks' entries in lanes. */
#ifndef TUFF_WORLD_LOOKUP_H
#define TUFF_WORLD_LOOKUP_H

#include "base/tasks.h"
#include "simd/lanes.h"
#include "world/world.h"

/** Valid until the world is next edited. A local copy lets its fields stay in registers. */
typedef page_table lane_directory;

ALWAYS_INLINE lane_directory lane_directory_of(const tuff_world *world) {
    return world->chunks.table;
}

/** page_table_index() for chunks that are counted from a dense table's corner. */
ALWAYS_INLINE lane_i32 pages_in_table(const lane_directory *view, const lane_i32 offset[3],
                                      lane_mask active) {
    lane_i32 page[3];
    FOR_AXES (a) {
        active &= lane_within(offset[a], view->size[a]);
        page[a] = offset[a] >> PAGE_BITS;
    }
    return lane_select(active, page[0] + page[2] * view->row + page[1] * view->layer + 1, 0);
}

ALWAYS_INLINE lane_i32 find_dense_pages(const lane_directory *view, const lane_i32 chunk[3],
                                        lane_mask active) {
    return pages_in_table(view,
                          (const lane_i32[3]){chunk[0] - view->low[0], chunk[1] - view->low[1],
                                              chunk[2] - view->low[2]},
                          active);
}

/** page_table_index() for a hash. */
ALWAYS_INLINE lane_i32 find_hashed_pages(const lane_directory *view, const lane_i32 chunk[3],
                                         lane_mask active) {
    lane_i32 page[3], index = lane_int(0);
    FOR_AXES (a) {
        /* page_of_chunk(), in two steps so that it cannot overflow. */
        page[a] = ((chunk[a] >> (PAGE_BITS - 1)) + 1) >> 1;
    }
    lane_u32 hash = PAGE_HASH_X(view->seed, (lane_u32)page[0]);
    hash = PAGE_HASH_Y(hash, (lane_u32)page[1]);
    hash = PAGE_HASH_Z(hash, (lane_u32)page[2]);
    UNROLLED
    for (int i = 0; i < 2; i++) {
        int32_t slots[LANES];
        lane_i32 key[4];
        lane_spill(slots, (lane_i32)((i ? PAGE_HASH_AGAIN(hash) : hash) >> view->shift));
        lane_gather_records(view->keys, slots, key);
        const lane_i32 differing = (key[0] ^ page[0]) | (key[1] ^ page[1]) | (key[2] ^ page[2]);
        index |= lane_select(active & lane_equal(differing, 0), key[3], 0);
    }
    return index;
}

/** Where the entries of some chunks are. Lanes work that out, and plain loads then follow the
 *  pointers, since gathers of them are slower on most CPUs. */
typedef struct entry_places {
    _Alignas(64) uint32_t page[TILE_BUFFER];
    uint32_t offset[TILE_BUFFER];
    const chunk_page *const *pages;
    const chunk_page *own[TILE_BUFFER]; /**< Serves as `pages` for chunks of several worlds. */
} entry_places;

ALWAYS_INLINE void store_entry_indices(entry_places *to, int at, lane_i32 page, lane_i32 index) {
    lane_spill(to->page + at, page);
    lane_spill(to->offset + at, index * (int32_t)sizeof(chunk_entry));
}

/** For chunks that are counted from the corner of any page. */
ALWAYS_INLINE void store_page_places(entry_places *to, int at, lane_i32 page,
                                     const lane_i32 chunk[3]) {
    store_entry_indices(to, at, page, PAGE_INDEX(chunk[0], chunk[1], chunk[2]));
}

ALWAYS_INLINE void store_entry_places(entry_places *to, int at, lane_i32 page,
                                      const lane_i32 chunk[3]) {
    /* Adding PAGE_BIAS flips the top bit of each coordinate within the page. */
    store_entry_indices(to, at, page,
                        PAGE_INDEX(chunk[0], chunk[1], chunk[2]) ^
                            PAGE_INDEX(PAGE_BIAS, PAGE_BIAS, PAGE_BIAS));
}

/** Gives every lane an entry that can be read: that of a missing chunk where it is not active.
 *  Coordinates do not wrap, so the caller must keep to chunks in the world: one past either end
 *  does not fit in a lane, and would name the chunk at the other. */
ALWAYS_INLINE void locate_entries(const lane_directory *view, const lane_i32 chunk[3],
                                  lane_mask active, entry_places *to, int at) {
    to->pages = view->pages;
    store_entry_places(to, at,
                       UNLIKELY(view->keys) ? find_hashed_pages(view, chunk, active)
                                            : find_dense_pages(view, chunk, active),
                       chunk);
}

/** The same, in world `number` of each lane. */
void LANE_NAME(locate_entries_in_worlds)(const tuff_world *const *worlds, lane_i32 number,
                                         lane_i32 x, lane_i32 y, lane_i32 z, entry_places *to,
                                         int at);

ALWAYS_INLINE const chunk_entry *entry_in_pages(const chunk_page *const *pages,
                                                const entry_places *places, ptrdiff_t i) {
    return (const void *)((const char *)pages[places->page[i]]->entries + places->offset[i]);
}

ALWAYS_INLINE const chunk_entry *entry_at(const entry_places *places, ptrdiff_t i) {
    return entry_in_pages(places->pages, places, i);
}

/** Stores one lane's word as it is, where the compiler would rather build a vector of them. */
ALWAYS_INLINE void copy_word(int32_t *to, const void *from) {
    int32_t word;
    memcpy(&word, from, sizeof word);
    KEEP_SCALAR(word);
    *to = word;
}

#endif
