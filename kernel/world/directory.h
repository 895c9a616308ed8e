/* The directory finds a chunk's page. While the pages lie close together it is a dense table over
 * their bounds. Otherwise it is a cuckoo hash, where a page is in one of two slots, so that lanes
 * look it up with no loop, and any number of areas cost the same. No result depends on which. */
#ifndef TUFF_WORLD_DIRECTORY_H
#define TUFF_WORLD_DIRECTORY_H

#include "base/memory.h"
#include "world/page.h"

/** A page's coordinates, and where it is in `page_table.pages`. All zero in a free slot. */
typedef struct page_key {
    int32_t at[3];
    uint32_t index;
} page_key;

typedef struct page_table {
    /** The empty page, and then a page for each place in the dense table or slot in the hash. */
    const chunk_page **pages;
    page_key *keys; /**< One for each slot of the hash, or NULL for a dense table. */
    size_t count;   /**< Of those places or slots. */
    /** The dense table's first chunk and its size in chunks, and the places in a row and a layer.
     */
    int32_t low[3], size[3], row, layer;
    uint32_t seed;
    int shift; /**< Turns a hash into a slot. */
} page_table;

typedef struct listed_page {
    chunk_page *page; /**< NULL while the number is free. */
    int32_t at[3];
    uint32_t next_free; /**< A number plus one. */
} listed_page;

typedef struct directory {
    page_table table;
    listed_page *list; /**< By number. A page keeps its number, which gives walks their order. */
    size_t list_count, list_capacity;
    size_t page_count;
    uint32_t first_free; /**< A number plus one. */
    size_t removals;     /**< Since the table was last chosen. */
} directory;

/* The hash, for unsigned numbers or lanes. Stirring between the axes keeps a regular lattice of
 * pages from colliding whatever the seed. */
#define PAGE_STIR(hash, value, factor) ((((hash) ^ (hash) >> 15) + (value)) * (factor))
#define PAGE_HASH_X(seed, x) (((x) + (seed)) * 0x9E3779B1u)
#define PAGE_HASH_Y(hash, y) PAGE_STIR(hash, y, 0x85EBCA6Bu)
#define PAGE_HASH_Z(hash, z) PAGE_STIR(hash, z, 0xC2B2AE35u)
#define PAGE_HASH_AGAIN(hash) PAGE_STIR(hash, 0u, 0x27D4EB2Fu)

static inline void page_slots(const page_table *table, const int32_t at[3], uint32_t slots[2]) {
    uint32_t hash = PAGE_HASH_X(table->seed, (uint32_t)at[0]);
    hash = PAGE_HASH_Y(hash, (uint32_t)at[1]);
    hash = PAGE_HASH_Z(hash, (uint32_t)at[2]);
    slots[0] = hash >> table->shift;
    slots[1] = PAGE_HASH_AGAIN(hash) >> table->shift;
}

ALWAYS_INLINE size_t hashed_page_index(const page_table *table, int64_t x, int64_t y, int64_t z) {
    const int32_t at[3] = {(int32_t)page_of_chunk(x), (int32_t)page_of_chunk(y),
                           (int32_t)page_of_chunk(z)};
    uint32_t slots[2], index = 0;
    page_slots(table, at, slots);
    for (int i = 0; i < 2; i++) {
        const page_key *key = &table->keys[slots[i]];
        const int32_t differing =
            (key->at[0] ^ at[0]) | (key->at[1] ^ at[1]) | (key->at[2] ^ at[2]);
        index |= key->index & (0 - (uint32_t)(differing == 0));
    }
    return index;
}

/** Where a chunk's page is in `pages`, or would be in the dense table; otherwise 0. The chunk must
 *  be in or near the world. */
ALWAYS_INLINE size_t page_table_index(const page_table *table, const int64_t chunk[3]) {
    if (table->keys) {
        return hashed_page_index(table, chunk[0], chunk[1], chunk[2]);
    }
    const uint64_t x = (uint64_t)(chunk[0] - table->low[0]),
                   y = (uint64_t)(chunk[1] - table->low[1]),
                   z = (uint64_t)(chunk[2] - table->low[2]);
    const bool inside = (x < (uint32_t)table->size[0]) & (y < (uint32_t)table->size[1]) &
                        (z < (uint32_t)table->size[2]);
    const uint64_t index = 1 + (x >> PAGE_BITS) + (z >> PAGE_BITS) * (uint32_t)table->row +
                           (y >> PAGE_BITS) * (uint32_t)table->layer;
    return (size_t)(index & (0 - (uint64_t)inside));
}

/** Never NULL. */
ALWAYS_INLINE const chunk_page *directory_page(const directory *chunks, const int64_t chunk[3]) {
    return chunks->table.pages[page_table_index(&chunks->table, chunk)];
}

/** The chunk that an entry of a page is for. */
static inline void listed_chunk(const listed_page *listed, size_t index, int64_t chunk[3]) {
    chunk[0] = first_chunk_of_page(listed->at[0]) + (int64_t)(index & PAGE_MASK);
    chunk[1] = first_chunk_of_page(listed->at[1]) + (int64_t)(index >> 2 * PAGE_BITS);
    chunk[2] = first_chunk_of_page(listed->at[2]) + (int64_t)(index >> PAGE_BITS & PAGE_MASK);
}

static inline range listed_chunks(const listed_page *listed) {
    range chunks;
    listed_chunk(listed, 0, chunks.min);
    listed_chunk(listed, PAGE_CHUNKS - 1, chunks.max);
    return chunks;
}

directory tuff_empty_directory(void);
/** Gives up every page, and leaves the directory empty. */
void tuff_directory_clear(heap *owner, directory *chunks);
/** Makes `target` share the pages of `source`, which must come from the same allocator. False, with
 *  nothing changed, when memory runs out. */
bool tuff_directory_share(heap *owner, directory *target, const directory *source);
/** Gives the directory a writable page for a chunk, in place of a shared one or of none. In a new
 *  page the chunks count as edited at `version`. NULL when memory runs out. */
chunk_page *tuff_directory_claim(heap *owner, directory *chunks, const int64_t chunk[3],
                                 uint64_t version);
/** Takes out a page. It cannot fail. */
void tuff_directory_remove(heap *owner, directory *chunks, uint32_t number);

#endif
