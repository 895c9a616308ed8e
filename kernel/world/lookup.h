/* Finds chunks' entries in lanes. */
#ifndef TUFF_WORLD_LOOKUP_H
#define TUFF_WORLD_LOOKUP_H

#include "simd/lanes.h"
#include "world/world.h"

/** Valid until the world is next edited. A local copy lets its fields stay in registers. */
typedef page_table lane_directory;

ALWAYS_INLINE lane_directory lane_directory_of(const tuff_world *world) {
    return world->chunks.table;
}

/** page_table_index() for a dense table. */
ALWAYS_INLINE lane_i32 find_dense_pages(const lane_directory *view, const lane_i32 chunk[3],
                                        lane_mask active) {
    lane_i32 page[3];
    FOR_AXES (a) {
        const lane_i32 offset = chunk[a] - view->low[a];
        active &= lane_within(offset, view->size[a]);
        page[a] = offset >> PAGE_BITS;
    }
    return lane_select(active, page[0] + page[2] * view->row + page[1] * view->layer + 1, 0);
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

/** Where chunks' entries are: see entry_at(). */
typedef struct lane_entry_places {
    lane_i32 page, offset;
} lane_entry_places;

/** Gives every lane an entry that can be read: that of a missing chunk where it is not active.
 *  Coordinates do not wrap, so the caller must keep to chunks in the world: one past either end
 *  does not fit in a lane, and would name the chunk at the other. */
ALWAYS_INLINE lane_entry_places locate_entries(const lane_directory *view, const lane_i32 chunk[3],
                                               lane_mask active) {
    /* Adding PAGE_BIAS flips the top bit of each coordinate within the page. */
    return (lane_entry_places){
        UNLIKELY(view->keys) ? find_hashed_pages(view, chunk, active)
                             : find_dense_pages(view, chunk, active),
        (PAGE_INDEX(chunk[0], chunk[1], chunk[2]) ^ PAGE_INDEX(PAGE_BIAS, PAGE_BIAS, PAGE_BIAS)) *
            (int32_t)sizeof(chunk_entry)};
}

ALWAYS_INLINE const chunk_entry *entry_at(const lane_directory *view, uint32_t page,
                                          uint32_t offset) {
    const chunk_entry *entry = (const void *)((const char *)view->pages[page]->entries + offset);
    KEEP_SCALAR(entry);
    return entry;
}

/** Both steps at once. */
ALWAYS_INLINE void find_entries(const lane_directory *view, const lane_i32 chunk[3],
                                lane_mask active, const chunk_entry *out[LANES]) {
    const lane_entry_places places = locate_entries(view, chunk, active);
    uint32_t pages[LANES], offsets[LANES];
    lane_spill(pages, places.page);
    lane_spill(offsets, places.offset);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        out[lane] = entry_at(view, pages[lane], offsets[lane]);
    }
}

#endif
