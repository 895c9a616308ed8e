/* The inside of a world. */
#ifndef TUFF_WORLD_WORLD_H
#define TUFF_WORLD_WORLD_H

#include "tuff/world.h"
#include "world/planes.h"

/** What follows from the block types that a world has held. It only grows. */
typedef struct usage {
    uint32_t cube_classes; /**< A bit for each of the table's cube classes. */
    uint32_t reached;      /**< A bit for each neighbour that some type gives the special mark. */
    bool special;          /**< Some cell may have the special mark. */
    bool sensors;
    /** Whether an overhang reaches one cell down, or up, each axis. */
    uint8_t reach_down[3], reach_up[3];
} usage;

struct tuff_world {
    heap heap;
    tuff_blocks *blocks;
    directory chunks;
    plane_pool planes;
    size_t loaded_count;
    /** Chunks. Every mark lies within it; it only shrinks when the world is empty. */
    range marked;
    usage usage;
    uint32_t seen[BLOCK_IDS / 32]; /**< The ids that `usage` has taken in. */
};

static inline bool world_has_seen(const tuff_world *world, tuff_block id) {
    return world->seen[id / 32] >> id % 32 & 1;
}

static inline chunk_record *world_chunk_at(const tuff_world *world, const int64_t cell[3]) {
    return directory_find(&world->chunks, (int64_t[3]){cell[0] >> DIM_BITS, cell[1] >> DIM_BITS,
                                                       cell[2] >> DIM_BITS});
}

static inline uint32_t world_entry_at(const tuff_world *world, int plane, const int64_t cell[3]) {
    return directory_read(
        &world->chunks, plane,
        (int64_t[3]){cell[0] >> DIM_BITS, cell[1] >> DIM_BITS, cell[2] >> DIM_BITS});
}

static inline tuff_block world_block_at(const tuff_world *world, const int64_t cell[3]) {
    const chunk_record *chunk = world_chunk_at(world, cell);
    return chunk ? chunk_get(chunk, cell_index_of(cell)) : TUFF_AIR;
}

static inline bool world_marked_at(const tuff_world *world, int plane, const int64_t cell[3]) {
    return plane_bit(plane_of_entry(&world->planes, world_entry_at(world, plane, cell)),
                     (int)(cell[0] & DIM_MASK), (int)(cell[1] & DIM_MASK),
                     (int)(cell[2] & DIM_MASK));
}

/** The cells whose blocks could reach into these. */
static inline range with_overhang_owners(const usage *used, range cells) {
    for (int a = 0; a < 3; a++) {
        cells.min[a] -= used->reach_up[a];
        cells.max[a] += used->reach_down[a];
    }
    return cells;
}

/** `used` as it would be after a block of this type was placed. */
usage tuff_usage_with(usage used, const tuff_blocks *blocks, tuff_block id);
/** Records that the type is now in use. */
void tuff_world_use(tuff_world *world, tuff_block id);
tuff_status tuff_check_block(tuff_context *context, const tuff_world *world, tuff_block id);
tuff_status tuff_check_cell(tuff_context *context, const int64_t cell[3]);

#endif
