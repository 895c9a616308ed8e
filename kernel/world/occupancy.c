#include "world/occupancy.h"

#define SLAB_BYTES (COLUMN_SIDE * COLUMN_SIDE)
#define APRON (COLUMN_SIDE - DIM)

const occupancy tuff_empty_occupancy = {{0}, {0}};

bool tuff_occupancy_in_octant(const occupancy *bits, int x, int y, int z) {
    const int half = DIM / 2;
    const uint32_t *corner = &bits->bricks[BRICK_INDEX(x & half, y & half, z & half)];
    uint32_t any = 0;
    for (int dy = 0; dy < half; dy += 2) {
        for (int dz = 0; dz < half; dz += 4) {
            for (int dx = 0; dx < half; dx += 4) {
                any |= corner[BRICK_INDEX(dx, dy, dz)];
            }
        }
    }
    return any != 0;
}

uint32_t tuff_occupancy_octants(const occupancy *bits) {
    uint32_t octants = 0;
    for (int i = 0; i < 8; i++) {
        const int x = (i & 1) * DIM / 2, y = (i >> 2) * DIM / 2, z = (i >> 1 & 1) * DIM / 2;
        octants |= (uint32_t)tuff_occupancy_in_octant(bits, x, y, z) << OCTANT_BIT(x, y, z);
    }
    return octants;
}

int tuff_occupancy_top(const occupancy *bits) {
    for (int y = DIM - 1; y > 0; y -= 2) {
        uint32_t any = 0;
        for (int i = 0; i < BRICK_SIDE * BRICK_SIDE; i++) {
            any |= bits->bricks[BRICK_INDEX(0, y, 0) + i];
        }
        if (any) {
            return y;
        }
    }
    return 0;
}

/** Copies the low halves of one slab's columns into the high halves of the slab below. */
static void copy_halves(uint8_t *restrict below, const uint8_t *restrict above) {
    for (int i = 0; i < SLAB_BYTES; i++) {
        below[i] = (uint8_t)((below[i] & 15) | above[i] << 4);
    }
}

/** Writes the two bricks of 4 x 4 x 4 cells, and the low halves of their columns. */
static void fill_cube(occupancy *bits, const uint8_t *cells, int which, int x, int y, int z) {
    uint32_t bricks[2] = {0, 0};
    UNROLLED
    for (int dz = 0; dz < 4; dz++) {
        uint32_t columns = 0;
        UNROLLED
        for (int dy = 0; dy < 4; dy++) {
            uint32_t four;
            memcpy(&four, cells + cell_index(x, y + dy, z + dz), sizeof four);
            four = four >> which & EACH_BYTE;
            columns |= four << dy;
            /* The product gathers the four bytes' low bits in its top four. */
            bricks[dy / 2] |= four * 0x10204080u >> 28 << BRICK_BIT(0, dy, dz);
        }
        memcpy(bits->columns + COLUMN_INDEX(x, y, z + dz), &columns, sizeof columns);
    }
    bits->bricks[BRICK_INDEX(x, y, z)] = bricks[0];
    bits->bricks[BRICK_INDEX(x, y + 2, z)] = bricks[1];
}

void tuff_occupancy_fill(occupancy *bits, const uint8_t cells[CHUNK_CELLS], int which) {
    memset(bits->columns, 0, sizeof bits->columns);
    for (int y = 0; y < DIM; y += 4) {
        for (int z = 0; z < DIM; z += 4) {
            for (int x = 0; x < DIM; x += 4) {
                fill_cube(bits, cells, which, x, y, z);
            }
        }
    }
    for (int y = 4; y < DIM; y += 4) {
        copy_halves(bits->columns + COLUMN_INDEX(0, y - 4, 0),
                    bits->columns + COLUMN_INDEX(0, y, 0));
    }
}

void tuff_occupancy_stitch(occupancy *bits, const occupancy *const next[3]) {
    copy_halves(bits->columns + COLUMN_INDEX(0, DIM - 4, 0), next[1]->columns);
    for (int y = 0; y < DIM; y += 4) {
        for (int z = 0; z < DIM; z++) {
            memcpy(bits->columns + COLUMN_INDEX(DIM, y, z),
                   next[0]->columns + COLUMN_INDEX(0, y, z), APRON);
        }
        memcpy(bits->columns + COLUMN_INDEX(0, y, DIM), next[2]->columns + COLUMN_INDEX(0, y, 0),
               (size_t)APRON * COLUMN_SIDE);
    }
}
