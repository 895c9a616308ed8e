/* The inside of the block table. */
#ifndef TUFF_WORLD_BLOCKS_H
#define TUFF_WORLD_BLOCKS_H

#include <stdatomic.h>

#include "layers/rules.h"
#include "shape/solid.h"
#include "tuff/blocks.h"
#include "world/pieces.h"

#define BLOCK_IDS 65536
#define MAX_CUBE_CLASSES 8
/** A fluid is a sensor that fills its cell. The classes of fluids have bits above those of cubes,
 *  and the last of them stands for all other sensors. */
#define MAX_FLUID_CLASSES 3
#define FLUID_CLASS_SHIFT 12
#define OTHER_SENSORS (1u << (FLUID_CLASS_SHIFT + MAX_FLUID_CLASSES))
#define CUBE_CLASSES ((1u << MAX_CUBE_CLASSES) - 1)

/* A cell has two bits, which the world keeps in two occupancy bitmaps:
 *   solid alone:    a plain cube, so the bit is the whole answer;
 *   both:           something solid is here, and its type must be looked at;
 *   partial alone:  only sensors are here. */
enum { SOLID_BITS, PARTIAL_BITS, BITMAP_COUNT };
enum {
    TRAIT_SOLID = 1 << SOLID_BITS,
    TRAIT_PARTIAL = 1 << PARTIAL_BITS,
    TRAIT_BITS = TRAIT_SOLID | TRAIT_PARTIAL,
    TRAIT_DEFINED = 4,
    TRAIT_OVERHANG = 8
};

/** A cell and its 26 neighbours are numbered by (dy + 1) * 9 + (dz + 1) * 3 + (dx + 1). */
#define NEIGHBOR_COUNT 27
#define NEIGHBOR_SELF 13

static inline int neighbor_offset(int neighbor, int axis) {
    return (axis == 0 ? neighbor : axis == 2 ? neighbor / 3 : neighbor / 9) % 3 - 1;
}

typedef struct block_part {
    const solid *solid;
    struct geometry *geometry; /**< Owns `solid`, and is NULL for the cube. */
    layer_set layers;
    bool sensor, one_way;
} block_part;

typedef struct block_type {
    uint32_t part_count;
    /** A bit for each neighbour in which a block of this type sets the bitmap's bit. */
    uint32_t reached[BITMAP_COUNT];
    uint32_t cube_class;   /**< For a plain cube, the bit of its surface in `cube_classes`. */
    uint32_t sensor_class; /**< For a type that sets a partial bit alone. */
    block_part parts[TUFF_MAX_PARTS];
} block_type;

struct tuff_blocks {
    heap heap;
    block_type *types;
    size_t type_capacity;
    piece_table pieces;
    /** The surfaces of plain cubes. A query that accepts them all can trust the solid bits. */
    layer_set cube_classes[MAX_CUBE_CLASSES];
    layer_set fluid_classes[MAX_FLUID_CLASSES];
    uint32_t cube_class_count, fluid_class_count;
    uint8_t traits[BLOCK_IDS];
    /** Worlds on several threads may set these at once. */
    atomic_uint used[BLOCK_IDS / 32];
    atomic_size_t worlds; /**< That use it, less one once its maker has destroyed it. */
};

static inline uint32_t classes_of(const block_type *type) {
    return type->cube_class | type->sensor_class;
}

/** The piece that fills a cell. */
extern const piece tuff_cube_piece;

/** Makes undefined a type that no world has used. */
void tuff_blocks_forget(tuff_blocks *blocks, tuff_block id);

/** Whether a block has any of these traits. */
static inline bool block_has(const tuff_blocks *blocks, tuff_block id, unsigned traits) {
    return (blocks->traits[id] & traits) != 0;
}

#endif
