/* Probes: the occupancy bits of a small block of cells, read for a vector of rows at a time. Aiming
 * one copies its words. Aim many before reading any, so that their cache misses overlap. */
#ifndef TUFF_BROAD_PROBE_H
#define TUFF_BROAD_PROBE_H

#include "broad/search.h"
#include "world/lookup.h"

/** A word of columns spans 8 cells up, from a multiple of 4. */
#define WORD_HEIGHT 8
/** How many rows to aim at a time. */
#define AIMED_ROWS 64
#define AIMED_VECTORS (AIMED_ROWS / LANES)

/** The scene's world or worlds, as lanes look chunks up. */
typedef struct world_view {
    lane_directory directory;
    const tuff_world *const *by_row; /**< Or NULL. */
    bool near_edge;
} world_view;

ALWAYS_INLINE world_view view_of(const scene *seen, const tile *rows) {
    return (world_view){lane_directory_of(seen->world), seen->world_by_row ? rows->world : NULL,
                        seen->near_edge};
}

/** Finds the entry of the chunk that holds each cell, which is counted from the corner of chunk
 *  `home`. */
ALWAYS_INLINE void locate_cells(const world_view *view, lane_i32 row, const lane_i32 home[3],
                                const lane_i32 cell[3], lane_mask active, entry_places *to,
                                int at) {
    const lane_i32 chunk[3] = {home[0] + (cell[0] >> DIM_BITS), home[1] + (cell[1] >> DIM_BITS),
                               home[2] + (cell[2] >> DIM_BITS)};
    if (UNLIKELY(view->near_edge)) {
        /* A chunk whose number has wrapped is outside the world. */
        FOR_AXES (a) {
            active &= lane_at_least((home[a] ^ chunk[a]) & (cell[a] ^ chunk[a]), 0);
        }
    }
    if (UNLIKELY(view->by_row)) {
        LANE_NAME(locate_entries_in_worlds)
        (view->by_row, lane_keep(active, row), chunk[0], chunk[1], chunk[2], to, at);
    } else {
        locate_entries(&view->directory, chunk, active, to, at);
    }
}

/** The same, for entries that are to be kept. */
ALWAYS_INLINE void find_cell_entries(const world_view *view, lane_i32 row, const lane_i32 home[3],
                                     const lane_i32 cell[3], lane_mask active,
                                     const chunk_entry *entries[LANES]) {
    entry_places places;
    locate_cells(view, row, home, cell, active, &places, 0);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const chunk_entry *entry = entry_at(&places, i);
        KEEP_SCALAR(entry);
        entries[i] = entry;
    }
}

ALWAYS_INLINE lane_i32 index_in_chunk(const lane_i32 cell[3]) {
    return ((cell[1] & DIM_MASK) * DIM + (cell[2] & DIM_MASK)) * DIM + (cell[0] & DIM_MASK);
}

ALWAYS_INLINE lane_i32 entry_flags(const chunk_entry *const entries[LANES]) {
    return lane_gather_at((const uint8_t *const *)entries, offsetof(chunk_entry, flags));
}

/** Cuts a range of cells off at the world's edge. Returns where any are left. */
ALWAYS_INLINE lane_mask keep_in_world(const scene *seen, const lane_i32 home[3], lane_i32 low[3],
                                      lane_i32 high[3]) {
    const int32_t far = 1 << 20;
    lane_mask left = mask_where(true);
    if (UNLIKELY(seen->near_edge)) {
        FOR_AXES (a) {
            low[a] = lane_max(low[a], (INT32_MIN - lane_min(home[a], INT32_MIN + far)) * DIM);
            high[a] = lane_min(high[a],
                               (INT32_MAX - lane_max(home[a], INT32_MAX - far)) * DIM + DIM_MASK);
            left &= lane_at_most(low[a], high[a]);
        }
    }
    return left;
}

/** In a word of columns, the bits for X from x0 to x1, and Y from y0 to y1. */
ALWAYS_INLINE lane_i32 bits_for_x(lane_i32 x0, lane_i32 x1) {
    return lane_bit(x1 << 3) * 256 - lane_bit(x0 << 3);
}

ALWAYS_INLINE lane_i32 bits_for_y(lane_i32 y0, lane_i32 y1) {
    return ((lane_bit(y1) << 1) - lane_bit(y0)) * EACH_BYTE;
}

/** Which of the 8 layers are set in any of a word's columns. */
ALWAYS_INLINE lane_i32 merge_columns(lane_i32 word) {
    word |= word >> 16;
    return (word | word >> 8) & 0xFF;
}

/** How many layers of cells are sure to fit a probe, with room for those that may overhang them. */
ALWAYS_INLINE int32_t probe_height(const scene *seen) {
    return PROBE_HEIGHT - seen->usage.reach_up[1] - seen->usage.reach_down[1];
}

typedef struct probe_aim {
    lane_i32 corner[3];
    lane_i32 across, depth; /**< The bits wanted in each word, and the last word wanted. */
    lane_i32 owners;        /**< Those bits, and the layers from which blocks may overhang them. */
    lane_i32 refused;       /**< As in the tile. */
    lane_mask active;       /**< Not where the range was too large for one probe. */
    int rows;               /**< How many words along Z have been fetched. */
    _Alignas(64) int32_t words[BITMAP_COUNT][PROBE_WIDTH][LANES];
    int32_t flags[LANES];
    bool has_partial, has_flags;
} probe_aim;

/** Cell (x, y, z) from `corner` is bit 8x + y of word z. */
typedef struct lane_probe {
    lane_i32 corner[3];
    lane_i32 cubes[PROBE_WIDTH]; /**< Plain cubes that the row accepts. */
    /** Cells whose types must be looked up, with those above and below that may overhang them. */
    lane_i32 partial[PROBE_WIDTH];
    lane_mask any_cube, any_partial;
} lane_probe;

/** Whether some partial bits can be known for those of a fluid, by their chunks' classes. */
ALWAYS_INLINE bool sees_fluids(const scene *seen) {
    return seen->sensors && seen->usage.fluid_classes && !seen->usage.sensors_overhang;
}

/** Probes that have been aimed, and whose words are yet to be fetched. */
typedef struct probe_batch {
    entry_places places;
    uint32_t columns[TILE_ROWS];
    probe_aim *aims[TILE_ROWS / LANES];
    int count;
} probe_batch;

/** Copies two words along Z of the first few bitmaps. */
ALWAYS_INLINE void fetch_words(const probe_batch *batch, ptrdiff_t at, int first_row, int bitmaps,
                               probe_aim *aim) {
    const chunk_page *const *pages = batch->places.pages;
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const chunk_entry *entry = entry_in_pages(pages, &batch->places, at + i);
        const size_t column = batch->columns[at + i];
        UNROLLED
        for (int bitmap = 0; bitmap < bitmaps; bitmap++) {
            const uint8_t *first = entry->bits[bitmap]->columns + column;
            UNROLLED
            for (int z = first_row; z < first_row + 2; z++) {
                copy_word(&aim->words[bitmap][z][i], first + z * COLUMN_SIDE);
            }
        }
    }
}

ALWAYS_INLINE void fetch_batch(probe_batch *batch, int bitmaps) {
    for (ptrdiff_t number = 0; number < batch->count; number++) {
        probe_aim *aim = batch->aims[number];
        fetch_words(batch, number * LANES, 0, bitmaps, aim);
        if (aim->rows > 2) {
            fetch_words(batch, number * LANES, 2, bitmaps, aim);
        }
        for (int i = 0; UNLIKELY(aim->has_flags) && i < LANES; i++) {
            aim->flags[i] = (int32_t)entry_at(&batch->places, number * LANES + i)->flags;
        }
    }
    batch->count = 0;
}

/** Empties a batch. Its loop does nothing else, so that many cache misses overlap. */
void LANE_NAME(fetch_probes)(const scene *seen, probe_batch *batch);

/** Aims at the cells from `low` to `high`, which are counted from the corner of the chunk in
 * `home`, a tile's quad. */
ALWAYS_INLINE void aim_probe(const scene *seen, const world_view *view, lane_i32 row,
                             const lane_i32 home[4], const lane_i32 low[3], const lane_i32 high[3],
                             lane_mask active, probe_aim *aim, probe_batch *batch) {
    lane_i32 corner[3] = {low[0], low[1] - seen->usage.reach_up[1], low[2]},
             last[3] = {high[0], high[1] + seen->usage.reach_down[1], high[2]};
    active &= keep_in_world(seen, home, corner, last);
    const lane_i32 bottom = corner[1] & 3;
    corner[1] -= bottom;
    const lane_i32 across = bits_for_x(lane_int(0), last[0] - corner[0]);
    FOR_AXES (a) {
        aim->corner[a] = corner[a];
    }
    aim->active = active & lane_less((last[0] - corner[0]) | (last[1] - corner[1]) >> 1 |
                                         (last[2] - corner[2]),
                                     PROBE_WIDTH);
    aim->owners = aim->across =
        lane_select(aim->active, across & bits_for_y(bottom, last[1] - corner[1]), 0);
    if (seen->usage.reach_up[1] | seen->usage.reach_down[1]) {
        aim->across &=
            bits_for_y(lane_max(low[1] - corner[1], 0), lane_min(high[1], last[1]) - corner[1]);
    }
    aim->depth = last[2] - corner[2];
    aim->refused = home[3];
    aim->has_partial = seen->usage.partial;
    aim->has_flags = sees_fluids(seen) || mask_any(lane_nonzero(aim->refused));
    aim->rows = mask_any(aim->active & lane_at_least(aim->depth, 2)) ? PROBE_WIDTH : 2;
    const int at = batch->count * LANES;
    batch->aims[batch->count++] = aim;
    lane_spill(batch->columns + at,
               COLUMN_INDEX(corner[0] & DIM_MASK, corner[1] & DIM_MASK, corner[2] & DIM_MASK));
    locate_cells(view, row, home, corner, aim->active, &batch->places, at);
}

ALWAYS_INLINE lane_i32 read_word(const probe_aim *aim, int bitmap, int z) {
    const lane_i32 word = lane_load(aim->words[bitmap][z]) & aim->owners;
    return z == 0 ? word : lane_keep(lane_at_least(aim->depth, z), word);
}

/** The partial cells among those that are `wanted`, and the blocks above and below that may
 * overhang them. An overhang sets the bit of the cell that it reaches, as well as its owner's. */
ALWAYS_INLINE lane_i32 with_owners(const scene *seen, lane_i32 partial, lane_i32 wanted) {
    wanted &= partial;
    return partial & (wanted | lane_shift_unsigned(wanted, seen->usage.reach_up[1]) |
                      wanted << seen->usage.reach_down[1]);
}

ALWAYS_INLINE lane_probe read_probe(const scene *seen, const probe_aim *aim) {
    lane_probe probe;
    lane_i32 any_cube = lane_int(0), any_partial = lane_int(0);
    const bool near_partial = aim->has_partial || aim->has_flags;
    const lane_i32 refused =
        aim->has_flags
            ? lane_keep(lane_share_bits(lane_load(aim->flags), aim->refused), aim->across)
            : lane_int(0);
    FOR_AXES (a) {
        probe.corner[a] = aim->corner[a];
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        if (z >= 2 && aim->rows == 2) {
            probe.cubes[z] = probe.partial[z] = lane_int(0);
            continue;
        }
        const lane_i32 filled = seen->solids ? read_word(aim, SOLID_BITS, z) : lane_int(0);
        lane_i32 partial = lane_int(0);
        if (near_partial) {
            partial = aim->has_partial ? read_word(aim, PARTIAL_BITS, z) : partial;
            partial &= seen->sensors ? lane_int(-1) : filled;
            partial = with_owners(seen, partial, aim->across) | (filled & refused);
        }
        probe.partial[z] = partial;
        probe.cubes[z] = filled & aim->across & ~partial;
        any_cube |= probe.cubes[z];
        any_partial |= partial;
    }
    probe.any_cube = lane_nonzero(any_cube);
    probe.any_partial = lane_nonzero(any_partial);
    return probe;
}

/** In chunks whose only sensors are one class of fluid, moves its cells out of `partial` and into
 *  `cells`. Returns its layers, where a row with this physics rule senses it. */
ALWAYS_INLINE lane_i32 take_fluids(const scene *seen, const probe_aim *aim, lane_i32 layers,
                                   lane_i32 mask, lane_probe *probe, lane_i32 cells[PROBE_WIDTH]) {
    const lane_i32 classes =
        lane_shift_unsigned(lane_load(aim->flags), ENTRY_CLASS_SHIFT + FLUID_CLASS_SHIFT);
    lane_i32 sensed = lane_int(0), any_partial = lane_int(0);
    lane_mask known = mask_where(false);
    FOR_LANES (number, seen->usage.fluid_classes >> FLUID_CLASS_SHIFT) {
        const layer_set *fluid = &seen->blocks->fluid_classes[number];
        const lane_i32 own = lane_int((int32_t)fluid->layers);
        const lane_mask alone = lane_equal(classes, lane_int(1 << number));
        known |= alone;
        sensed |= lane_keep(alone & lane_rule_accepts(RULE_PHYSICS, layers, mask, own,
                                                      lane_int((int32_t)fluid->mask)),
                            own);
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        cells[z] = z < aim->rows
                       ? lane_keep(known, probe->partial[z] & ~read_word(aim, SOLID_BITS, z))
                       : lane_int(0);
        probe->partial[z] ^= cells[z];
        cells[z] &= aim->across;
        any_partial |= probe->partial[z];
    }
    probe->any_partial = lane_nonzero(any_partial);
    return sensed;
}

/** For a cell of the probe, counted from its corner. */
ALWAYS_INLINE lane_mask is_cube_at(const lane_probe *probe, const lane_i32 cell[3]) {
    const lane_mask odd = lane_equal(cell[2] & 1, 1);
    const lane_i32 word =
        lane_select(lane_less(cell[2], 2), lane_select(odd, probe->cubes[1], probe->cubes[0]),
                    lane_select(odd, probe->cubes[3], probe->cubes[2]));
    return lane_nonzero(word & lane_bit(cell[0] << 3 | cell[1]));
}

/** The first of these cells in Z, X, Y order. There must be one. */
ALWAYS_INLINE void first_cell(const lane_i32 corner[3], const lane_i32 words[PROBE_WIDTH],
                              lane_i32 cell[3]) {
    lane_i32 word = words[PROBE_WIDTH - 1], row = lane_int(PROBE_WIDTH - 1);
    UNROLLED
    for (int z = PROBE_WIDTH - 2; z >= 0; z--) {
        const lane_mask none = lane_equal(words[z], 0);
        word = lane_select(none, word, words[z]);
        row = lane_select(none, row, z);
    }
    const lane_i32 bit = lane_lowest_bit(word);
    cell[0] = corner[0] + (bit >> 3);
    cell[1] = corner[1] + (bit & 7);
    cell[2] = corner[2] + row;
}

/** The cells that each box lies in. */
ALWAYS_INLINE void cells_of_box(const lane_i32 center[3], const lane_fixed half[3], lane_i32 low[3],
                                lane_i32 high[3]) {
    FOR_AXES (a) {
        low[a] = ((center[a] - half[a].steps) >> GRID_BITS) - half[a].blocks;
        high[a] = ((center[a] + half[a].steps) >> GRID_BITS) + half[a].blocks;
    }
}

/** The cells that each box's core lies in. */
ALWAYS_INLINE void cells_of_core(const lane_i32 center[3], const lane_f32 half[3], lane_i32 low[3],
                                 lane_i32 high[3]) {
    lane_fixed core[3];
    FOR_AXES (a) {
        core[a] = fixed_of(lane_max(half[a], TUFF_TOUCH));
        core[a].steps -= GRID_TOUCH;
    }
    cells_of_box(center, core, low, high);
}

#endif
