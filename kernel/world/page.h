/* What the directory knows of a chunk, and the pages of 4 x 4 x 4 chunks in which it keeps that.
 * Copies of a world share pages, and through them the chunks' bitmaps and blocks. */
#ifndef TUFF_WORLD_PAGE_H
#define TUFF_WORLD_PAGE_H

#include "world/blocks.h"
#include "world/occupancy.h"

/** Which eighths of the chunk have a solid bit, by OCTANT_BIT. Above them, the same for partial. */
#define ENTRY_OCTANTS 0xFF
#define ENTRY_PARTIAL_SHIFT 8
/** From here, the classes of cube and sensor that may be in the bitmaps, with their aprons. */
#define ENTRY_CLASS_SHIFT 16
#define ENTRY_CUBES (CUBE_CLASSES << ENTRY_CLASS_SHIFT)
#define ENTRY_SENSORS (~0u << (ENTRY_CLASS_SHIFT + FLUID_CLASS_SHIFT))
#define ENTRY_LOADED (1 << 24)
/** From here, the highest of the chunk's eight levels that may have a solid bit. */
#define ENTRY_TOP_SHIFT 25
#define ENTRY_TOP (7 << ENTRY_TOP_SHIFT)
#define LEVEL_HEIGHT (DIM / 8)

/* These lie between an entry's own classes of cube and those of sensor. */
#define OWN_OVERHANG (1 << MAX_CUBE_CLASSES)           /**< A block may reach outside its cell. */
#define OWN_FULL(which) (OWN_OVERHANG << 1 << (which)) /**< All of a bitmap is known to be set. */
_Static_assert(OWN_FULL(BITMAP_COUNT) <= 1 << FLUID_CLASS_SHIFT, "there is room for them");

/** A missing chunk has one too, whose bitmaps show its neighbours' overhangs and its apron. */
typedef struct chunk_entry {
    const occupancy *bits[BITMAP_COUNT]; /**< Never NULL. */
    const chunk_blocks *blocks;          /**< NULL when every cell is `uniform`. */
    uint32_t flags;
    tuff_block uniform;
    uint16_t own; /**< The classes that may be in the chunk itself, and OWN_ flags. */
} chunk_entry;

static inline tuff_block entry_block(const chunk_entry *entry, int index) {
    /* A branch between mixed and uniform chunks would often be mispredicted. */
    const uintptr_t mixed = (uintptr_t)entry->blocks;
    uintptr_t uniform = (uintptr_t)&entry->uniform,
              id = mixed + offsetof(chunk_blocks, ids) + (size_t)index * sizeof(tuff_block);
    KEEP_SCALAR(uniform);
    KEEP_SCALAR(id);
    id = mixed ? id : uniform;
    KEEP_SCALAR(id);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return *(const tuff_block *)id;
}

/** How many cells are not air. */
static inline int entry_block_count(const chunk_entry *entry) {
    return entry->blocks ? entry->blocks->row_start[CHUNK_ROWS] : entry->uniform ? CHUNK_CELLS : 0;
}

static inline uint32_t entry_octants(const chunk_entry *entry, int which) {
    return entry->flags >> which * ENTRY_PARTIAL_SHIFT & ENTRY_OCTANTS;
}

/** `y` is the highest layer with a solid bit. */
static inline void entry_set_top(chunk_entry *entry, int y) {
    entry->flags = (entry->flags & ~(uint32_t)ENTRY_TOP) | (uint32_t)y / LEVEL_HEIGHT
                                                               << ENTRY_TOP_SHIFT;
}

/** For numbers or lanes: the layers from this one up have no solid bit. */
#define CLEAR_LAYER(flags) ((((flags) >> ENTRY_TOP_SHIFT & 7) + 1) * LEVEL_HEIGHT)

#define PAGE_BITS 2
#define PAGE_SIDE (1 << PAGE_BITS)
#define PAGE_MASK (PAGE_SIDE - 1)
#define PAGE_CHUNKS (PAGE_SIDE * PAGE_SIDE * PAGE_SIDE)
/** Page 0 begins this many chunks below 0, so that a small world at the origin lies in one page
 *  together with the chunks whose aprons show it. */
#define PAGE_BIAS (PAGE_SIDE / 2)
/** For numbers or lanes, counted in chunks from the corner of any page. */
#define PAGE_INDEX(x, y, z)                                                                        \
    (((y)&PAGE_MASK) << 2 * PAGE_BITS | ((z)&PAGE_MASK) << PAGE_BITS | ((x)&PAGE_MASK))

/** A shared block, which owns what its entries point to. */
typedef struct chunk_page {
    /** The page's part of the world's hash, or 0 until that is asked for. */
    _Atomic uint64_t hash;
    uint64_t used;   /**< A bit for each entry that is loaded or has a bitmap. */
    uint32_t number; /**< Its place in the list of every directory that has it. */
    _Alignas(32) chunk_entry entries[PAGE_CHUNKS];
    uint64_t edited[PAGE_CHUNKS]; /**< The world's version when each chunk last changed. */
} chunk_page;

/** Stands for every page that a world does not have. */
extern const chunk_page tuff_empty_page;

static inline int64_t page_of_chunk(int64_t coordinate) {
    return (coordinate + PAGE_BIAS) >> PAGE_BITS;
}

static inline int64_t first_chunk_of_page(int64_t coordinate) {
    return coordinate * PAGE_SIDE - PAGE_BIAS;
}

static inline int page_index_of(const int64_t chunk[3]) {
    return (int)PAGE_INDEX(chunk[0] + PAGE_BIAS, chunk[1] + PAGE_BIAS, chunk[2] + PAGE_BIAS);
}

static inline bool page_is_writable(const chunk_page *page) {
    return page != &tuff_empty_page && shared_is_writable(page);
}

static inline bool occupancy_is_writable(const occupancy *bits) {
    return bits != &tuff_empty_occupancy && shared_is_writable(bits);
}

/** Records that the ids of a chunk in a writable page have changed. */
static inline void page_note_edit(chunk_page *page, int index, uint64_t version) {
    page->edited[index] = version;
    atomic_store_explicit(&page->hash, 0, memory_order_relaxed);
}

/** Runs the statement that follows with `index` as each entry in use. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_USED(index, page)                                                                      \
    for (uint64_t left_##index = (page)->used, index = 0;                                          \
         left_##index && (index = (uint64_t)__builtin_ctzll(left_##index), true);                  \
         left_##index &= left_##index - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/** A writable copy, also of the empty bitmap. NULL when memory runs out. */
occupancy *tuff_occupancy_clone(const tuff_allocator *allocator, const occupancy *source);
void tuff_occupancy_release(const tuff_allocator *allocator, const occupancy *bits);
/** Gives up what `entry` points to and `kept` does not. */
void tuff_entry_release(const tuff_allocator *allocator, const chunk_entry *entry,
                        const chunk_entry *kept);

/** A writable copy, also of the empty page. NULL when memory runs out. */
chunk_page *tuff_page_clone(const tuff_allocator *allocator, const chunk_page *source);
/** Gives up a page, or NULL. */
void tuff_page_release(const tuff_allocator *allocator, const chunk_page *page);
/** Stores an entry in a writable page, and releases nothing. */
void tuff_page_store(chunk_page *page, int index, const chunk_entry *entry);
/** One owner's part of the page's memory, and of its chunks'. */
size_t tuff_page_bytes(const chunk_page *page);

#endif
