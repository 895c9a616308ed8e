/* An occupancy bitmap: one bit for every cell of a chunk, laid out twice.
 *
 * Bricks, for rays: a word for each 4 x 2 x 4 cells, so that an empty word skips them all.
 * Columns, for boxes: a byte for 8 cells up Y, and a new byte every 4. They run on past the chunk's
 * high sides, over an apron copied from its neighbours. So the chunk that holds a box's lowest cell
 * answers for 4 x 5 x 4 cells from there, with one word for each Z. */
#ifndef TUFF_WORLD_OCCUPANCY_H
#define TUFF_WORLD_OCCUPANCY_H

#include <string.h>

#include "world/chunk.h"

#define PROBE_WIDTH 4
#define PROBE_HEIGHT 5
/** Times a number up to 255, it puts that in each byte of a word. */
#define EACH_BYTE 0x01010101

#define COLUMN_SIDE (DIM + PROBE_WIDTH - 1)
#define COLUMN_SLABS (DIM / 4)
#define COLUMN_BYTES (COLUMN_SLABS * COLUMN_SIDE * COLUMN_SIDE)
#define BRICK_SIDE (DIM / 4)
#define BRICK_COUNT (CHUNK_CELLS / 32)

/* Macros, so that they serve both numbers and lanes. */
#define COLUMN_INDEX(x, y, z) ((((y) >> 2) * COLUMN_SIDE + (z)) * COLUMN_SIDE + (x))
#define BRICK_INDEX(x, y, z) ((((y) >> 1) * BRICK_SIDE + ((z) >> 2)) * BRICK_SIDE + ((x) >> 2))
#define BRICK_BIT(x, y, z) (((y)&1) << 4 | ((z)&3) << 2 | ((x)&3))
#define OCTANT_BIT(x, y, z)                                                                        \
    (((y) >> (DIM_BITS - 1)) << 2 | ((z) >> (DIM_BITS - 1)) << 1 | (x) >> (DIM_BITS - 1))

typedef struct occupancy {
    uint32_t bricks[BRICK_COUNT];
    uint8_t columns[COLUMN_BYTES];
} occupancy;

/** Stands for every bitmap with no bit set. All others are shared blocks. */
extern const occupancy tuff_empty_occupancy;

static inline bool occupancy_bit(const occupancy *bits, int x, int y, int z) {
    return bits->bricks[BRICK_INDEX(x, y, z)] >> BRICK_BIT(x, y, z) & 1;
}

/** Four columns from (x, y, z) along X, a byte each, with cell y in bit 0. Bits 5 to 7 are junk. */
static inline uint32_t occupancy_columns(const occupancy *bits, int x, int y, int z) {
    uint32_t word;
    memcpy(&word, bits->columns + COLUMN_INDEX(x, y, z), sizeof word);
    return word >> (y & 3);
}

/** Sets a cell, which may be in the apron, in the columns alone. */
static inline void occupancy_set_column(occupancy *bits, int x, int y, int z, bool value) {
    const int bit = y & 3, low = COLUMN_INDEX(x, y, z), high = low - COLUMN_SIDE * COLUMN_SIDE;
    if (y < DIM) {
        bits->columns[low] = (uint8_t)((bits->columns[low] & ~(1 << bit)) | value << bit);
    }
    if (y >= 4) {
        bits->columns[high] = (uint8_t)((bits->columns[high] & ~(16 << bit)) | value << (bit + 4));
    }
}

/** Sets one of the chunk's own cells in the bricks alone. Returns whether its brick has any bit. */
static inline bool occupancy_set_brick(occupancy *bits, int x, int y, int z, bool value) {
    uint32_t *brick = &bits->bricks[BRICK_INDEX(x, y, z)];
    *brick = (*brick & ~(1u << BRICK_BIT(x, y, z))) | (uint32_t)value << BRICK_BIT(x, y, z);
    return *brick != 0;
}

static inline bool occupancy_equal(const occupancy *a, const occupancy *b) {
    return memcmp(a, b, offsetof(occupancy, columns) + COLUMN_BYTES) == 0;
}

/** Whether the eighth of the chunk that holds a cell has any bit set. */
bool tuff_occupancy_in_octant(const occupancy *bits, int x, int y, int z);
/** That for all eight, by OCTANT_BIT. */
uint32_t tuff_occupancy_octants(const occupancy *bits);
/** The upper layer of the highest bricks that have any bit set, or 0. */
int tuff_occupancy_top(const occupancy *bits);
/** Writes the chunk's own cells, each from bit `which` of its byte. It then needs stitching. */
void tuff_occupancy_fill(occupancy *bits, const uint8_t cells[CHUNK_CELLS], int which);
/** Writes the apron from the next chunk along X, Y and Z, whose own aprons must be complete. */
void tuff_occupancy_stitch(occupancy *bits, const occupancy *const next[3]);

#endif
