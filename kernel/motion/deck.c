#include "motion/deck.h"

/* A square's cells are bits, with cell (x, z) in bit 8x + z. */

static tuff_block block_in_square(const tuff_world *grid, const int64_t corner[3], int bit) {
    return world_block_at(grid,
                          (const int64_t[3]){corner[0] + bit / 8, corner[1], corner[2] + bit % 8});
}

static uint32_t read_square(const occupancy *bits, const int64_t corner[3]) {
    uint32_t square = 0;
    for (int z = 0; z < PLATE_SIDE; z++) {
        square |= (occupancy_columns(bits, (int)(corner[0] & DIM_MASK), (int)(corner[1] & DIM_MASK),
                                     (int)(corner[2] & DIM_MASK) + z) &
                   EACH_BYTE)
                  << z;
    }
    return square;
}

static bool has_whole_cube(const deck_view *view, tuff_block id) {
    const piece_table *table = &view->grid->blocks->pieces;
    const packed_piece *first = table->pieces + (table->spans[id] >> SPAN_FIRST_SHIFT);
    for (const packed_piece *one = first; one < first + (table->spans[id] & SPAN_COUNT); one++) {
        if (is_whole_cube(one) &&
            rule_accepts(&view->rule, &(layer_set){one->layers, one->mask, one->audio_mask})) {
            return true;
        }
    }
    return false;
}

static uint32_t cells_with_cubes(const deck_view *view, const int64_t corner[3]) {
    const chunk_entry *entry = world_entry_at(view->grid, corner);
    uint32_t cubes = read_square(entry->bits[SOLID_BITS], corner), unsure = cubes;
    if (!(entry->flags & view->refused)) {
        unsure &= view->grid->usage.partial ? read_square(entry->bits[PARTIAL_BITS], corner) : 0;
    }
    for (; unsure; unsure &= unsure - 1) {
        const int bit = __builtin_ctz(unsure);
        cubes ^= (uint32_t)!has_whole_cube(view, block_in_square(view->grid, corner, bit)) << bit;
    }
    return cubes;
}

static uint32_t cells_with_block(const tuff_world *grid, const int64_t corner[3], tuff_block id) {
    uint32_t same = read_square(world_entry_at(grid, corner)->bits[SOLID_BITS], corner);
    for (uint32_t left = same; left; left &= left - 1) {
        const int bit = __builtin_ctz(left);
        same ^= (uint32_t)(block_in_square(grid, corner, bit) != id) << bit;
    }
    return same;
}

/** Each plate is the first run along Z that is left, and as many more as have all of that run. */
static void cut_plate(uint32_t left, const int64_t corner[3], int wanted, plate *found) {
    for (;;) {
        const int first = __builtin_ctz(left), depth = __builtin_ctz(~(left >> first));
        const uint32_t run = (1u << depth) - 1;
        /* Bit 4 of a run's byte is set if it lacks none, and the byte after the last lacks all. */
        const uint32_t whole = ((left >> first & run * EACH_BYTE) + (16 - run) * EACH_BYTE);
        const int width = __builtin_ctzll(~(uint64_t)whole & 0x1010101010) / 8;
        const uint32_t cells = run * ((uint32_t)EACH_BYTE >> 8 * (PLATE_SIDE - width)) << first;
        if (cells >> wanted & 1) {
            found->cell[0] = (int32_t)corner[0] + first / 8;
            found->cell[2] = (int32_t)corner[2] + first % 8;
            found->more[0] = width - 1;
            found->more[2] = depth - 1;
            return;
        }
        left ^= cells;
    }
}

void tuff_grow_plate(const deck_view *view, plate *cells) {
    const int32_t *cell = cells->cell;
    const int x = (cell[0] - view->corner[0]) & (PLATE_SIDE - 1),
              z = (cell[2] - view->corner[2]) & (PLATE_SIDE - 1), bit = 8 * x + z;
    const int64_t corner[3] = {cell[0] - x, cell[1], cell[2] - z};
    uint32_t alike = 0;
    if (cells->number == CUBE_PIECE ||
        is_whole_cube(&view->grid->blocks->pieces.pieces[cells->number])) {
        alike = cells_with_cubes(view, corner);
    }
    if (alike >> bit & 1) {
        cells->number = CUBE_PIECE;
    } else {
        alike = cells_with_block(view->grid, corner, block_in_square(view->grid, corner, bit));
    }
    cut_plate(alike | 1u << bit, corner, bit, cells);
}
