/* The inside of a world. */
#ifndef TUFF_WORLD_WORLD_H
#define TUFF_WORLD_WORLD_H

#include "tuff/world.h"
#include "world/directory.h"
#include "world/stock.h"

/** What follows from the block types that a world has held. It only grows. */
typedef struct usage {
    uint32_t cube_classes;  /**< A bit for each of the table's cube classes. */
    uint32_t fluid_classes; /**< And for each of its classes of fluid. */
    uint32_t reached;    /**< A bit for each neighbour in which some type sets the partial bit. */
    bool partial;        /**< Some cell may have the partial bit. */
    bool partial_solids; /**< Some cell may have both bits. */
    bool sensors, sensors_overhang;
    /** Whether an overhang reaches one cell down, or up, each axis. */
    uint8_t reach_down[3], reach_up[3];
} usage;

/** Every field is a set of bits. */
static inline void add_usage(usage *sum, const usage *more) {
    uint8_t bytes[2][sizeof(usage)];
    memcpy(bytes[0], sum, sizeof(usage));
    memcpy(bytes[1], more, sizeof(usage));
    for (size_t i = 0; i < sizeof(usage); i++) {
        bytes[0][i] |= bytes[1][i];
    }
    memcpy(sum, bytes[0], sizeof(usage));
}

struct tuff_world {
    directory chunks;
    tuff_blocks *blocks;
    usage usage;
    /** Chunks. Every cell with a bit set lies within it; it only shrinks when the world is empty.
     */
    range occupied;
    size_t loaded_count;
    /** Grows with every edit that changes something, and with every copy into this world. */
    uint64_t version;
    /** The version at the last copy into it, and at the last loss of a page. */
    uint64_t copied_at, page_lost_at;
    const struct patterns *patterns; /**< May be NULL. */
    bitmap_stock stock;
    heap heap; /**< Counts all but the shared blocks. */
    atomic_size_t references;
    struct tuff_prop *prop; /**< Whose private grid it is, or NULL. */
    /** For tuff_world_cell_bounds(): its last answer, and the version then plus one. */
    _Atomic int64_t cell_bounds[2][3];
    _Atomic uint64_t measured_at;
};

/** Never NULL, and valid until the next edit. The chunk must be in or near the world. */
ALWAYS_INLINE const chunk_entry *world_entry_of_chunk(const tuff_world *world,
                                                      const int64_t chunk[3]) {
    return &directory_page(&world->chunks, chunk)->entries[page_index_of(chunk)];
}

ALWAYS_INLINE const chunk_entry *world_entry(const tuff_world *world, int32_t x, int32_t y,
                                             int32_t z) {
    return world_entry_of_chunk(world, (int64_t[3]){x, y, z});
}

ALWAYS_INLINE const chunk_entry *world_entry_at(const tuff_world *world, const int64_t cell[3]) {
    return world_entry_of_chunk(
        world, (int64_t[3]){cell[0] >> DIM_BITS, cell[1] >> DIM_BITS, cell[2] >> DIM_BITS});
}

static inline tuff_block world_block_at(const tuff_world *world, const int64_t cell[3]) {
    return entry_block(world_entry_at(world, cell), cell_index_of(cell));
}

/** `which` is SOLID_BITS or PARTIAL_BITS. */
static inline bool world_bit_at(const tuff_world *world, int which, const int64_t cell[3]) {
    return occupancy_bit(world_entry_at(world, cell)->bits[which], (int)(cell[0] & DIM_MASK),
                         (int)(cell[1] & DIM_MASK), (int)(cell[2] & DIM_MASK));
}

/** The cells whose blocks could reach into these. */
static inline range with_overhang_owners(const usage *used, range cells) {
    for (int a = 0; a < 3; a++) {
        cells.min[a] -= used->reach_up[a];
        cells.max[a] += used->reach_down[a];
    }
    return cells;
}

/** Returns false to end the walk. */
typedef bool (*chunk_visitor)(void *user, const int64_t at[3], const chunk_entry *entry);

/** Visits the entries that are loaded or have a bitmap, in Y, Z, X order, in a range of under 2^60
 *  chunks. The cost follows the entries, not the range. False if the visitor ended it. */
bool tuff_world_walk(const tuff_world *world, range chunks, chunk_visitor visit, void *user);

/** False only if nothing in these cells has changed since the world had this version: no block, no
 *  overhang from beside them, and not whether they are loaded. It judges by whole chunks, and takes
 *  a copy into the world to change them all. */
bool tuff_world_changed_since(const tuff_world *world, range cells, uint64_t version);

/** The bounds of the cells that are not air. Safe alongside queries, and quick until an edit. */
range tuff_world_cell_bounds(const tuff_world *world);

/** Adds a reference, which tuff_world_destroy() takes away. Safe from any thread. */
void tuff_world_retain(const tuff_world *world);

#endif
