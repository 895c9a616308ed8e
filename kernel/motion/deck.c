#include "motion/deck.h"

#define ONE_ROW ((1u << PLATE_SIDE) - 1)

/** A bit for each cell of a square that holds this block, row by row along X. */
static unsigned cells_with_block(const tuff_world *grid, const int64_t corner[3], tuff_block id) {
    const chunk_entry *entry = NULL;
    const bool in_one_chunk =
        max_i64(corner[0] & DIM_MASK, corner[2] & DIM_MASK) <= DIM - PLATE_SIDE;
    unsigned same = 0;
    for (int bit = 0; bit < PLATE_SIDE * PLATE_SIDE; bit++) {
        const int64_t cell[3] = {corner[0] + bit % PLATE_SIDE, corner[1],
                                 corner[2] + bit / PLATE_SIDE};
        if (bit == 0 || !in_one_chunk) {
            entry = world_entry_at(grid, cell);
        }
        same |= (unsigned)(entry_block(entry, cell_index_of(cell)) == id) << bit;
    }
    return same;
}

plate tuff_find_plate(const tuff_world *grid, const int32_t cell[3], const double middle[3]) {
    int64_t corner[3] = {cell[0], cell[1], cell[2]};
    const tuff_block id = world_block_at(grid, corner);
    for (int a = 0; a < 3; a += 2) {
        corner[a] -= (cell[a] - floor_i64(middle[a] + 0.5) + PLATE_SIDE / 2) & (PLATE_SIDE - 1);
    }
    /* Each plate is the first run that is left, and as many rows as have all of that run. */
    for (unsigned left = cells_with_block(grid, corner, id);;) {
        const int first = __builtin_ctz(left), x = first % PLATE_SIDE;
        const int width = __builtin_ctz(~(left >> first & ONE_ROW >> x));
        plate found = {{(int32_t)corner[0] + x, cell[1], (int32_t)corner[2] + first / PLATE_SIDE},
                       {width - 1, 0, -1}};
        for (unsigned run = ((1u << width) - 1) << first; (left & run) == run; run <<= PLATE_SIDE) {
            left ^= run;
            found.more[2]++;
        }
        if (plate_holds(&found, cell)) {
            return found;
        }
    }
}
