/* Reads the world's bit planes for a vector of rows at a time. */
#ifndef TUFF_QUERY_PROBE_H
#define TUFF_QUERY_PROBE_H

#include "query/query.h"
#include "simd/backend.h"

/** A word of columns spans 8 cells up, from a multiple of 4. */
#define WORD_HEIGHT 8
/** Larger boxes cannot fit a probe, and are kept out so that their sizes cannot overflow. */
#define MAX_LANE_HALF 4.0f

/** The world's tables, copied so that they can stay in registers. */
typedef struct lane_world {
    const tuff_world *world;
    const uint32_t *entries[PLANE_COUNT];
    const bit_plane *planes;
    int32_t corner[3], size[3], volume;
    bool outliers;
} lane_world;

ALWAYS_INLINE lane_world lane_world_of(const tuff_world *world) {
    const directory *chunks = &world->chunks;
    lane_world view = {
        world,
        {directory_table(chunks, SOLID_PLANE), directory_table(chunks, SPECIAL_PLANE)},
        world->planes.slots,
        {0},
        {0},
        (int32_t)chunks->volume,
        chunks->outliers > 0};
    FOR_AXES (a) {
        view.corner[a] = (int32_t)chunks->window.min[a];
        view.size[a] = (int32_t)chunks->size[a];
    }
    return view;
}

/** The cell at each chunk's corner, counted from the window's corner. A chunk that is too far off
 *  for any path to reach the window is brought nearer, so that the count cannot wrap. */
ALWAYS_INLINE lane_i32 window_cell(const lane_world *view, int axis, lane_i32 chunk) {
    const int32_t far = 1 << 21;
    return lane_min(lane_max(chunk - view->corner[axis], -far), far) * DIM;
}

/** The index of each chunk, given from the window's corner. Outside, it names the zero entry. */
ALWAYS_INLINE lane_i32 window_slot(const lane_world *view, const lane_i32 at[3],
                                   lane_mask *inside) {
    *inside = lane_within(at[0], view->size[0]) & lane_within(at[1], view->size[1]) &
              lane_within(at[2], view->size[2]);
    return lane_select(*inside, (at[1] * view->size[2] + at[2]) * view->size[0] + at[0],
                       view->volume);
}

/** Looks up the lanes' chunks in the hash, one by one. */
void LANE_NAME(search_outliers)(const tuff_world *world, int plane, unsigned lanes,
                                const int32_t chunk[3][LANES], int32_t entries[LANES]);

ALWAYS_INLINE lane_i32 lane_entries(const lane_world *view, int plane, const lane_i32 chunk[3],
                                    lane_mask active) {
    const lane_i32 at[3] = {chunk[0] - view->corner[0], chunk[1] - view->corner[1],
                            chunk[2] - view->corner[2]};
    lane_mask inside;
    lane_i32 entries = lane_gather(view->entries[plane], window_slot(view, at, &inside));
    if (UNLIKELY(view->outliers) && mask_any(mask_without(active, inside))) {
        int32_t chunks[3][LANES], found[LANES];
        FOR_AXES (a) {
            lane_store(chunks[a], chunk[a]);
        }
        lane_store(found, entries);
        LANE_NAME(search_outliers)
        (view->world, plane, mask_bits(mask_without(active, inside)),
         (const int32_t(*)[LANES])chunks, found);
        entries = lane_load(found);
    }
    return entries;
}

/** The byte offset of each entry's plane. */
ALWAYS_INLINE lane_i32 plane_offset(lane_i32 entries) {
    return lane_shift_unsigned(entries, ENTRY_SLOT_SHIFT) * (int32_t)sizeof(bit_plane);
}

/** In a word of columns, the bits for X from x0 to x1, and Y from y0 to y1. */
ALWAYS_INLINE lane_i32 bits_for_x(lane_i32 x0, lane_i32 x1) {
    return (lane_bit(x1 << 3) << 8) - lane_bit(x0 << 3);
}

ALWAYS_INLINE lane_i32 bits_for_y(lane_i32 y0, lane_i32 y1) {
    return ((lane_bit(y1) << 1) - lane_bit(y0)) * 0x01010101;
}

/** Which of the 8 layers are marked in any of a word's columns. */
ALWAYS_INLINE lane_i32 merge_columns(lane_i32 word) {
    word |= word >> 16;
    return (word | word >> 8) & 0xFF;
}

/** The marks in a small range of cells. */
typedef struct lane_probe {
    lane_i32 corner[3];            /**< The cell of bit 0 in the first word. */
    lane_i32 cubes[PROBE_WIDTH];   /**< Plain cubes, a word for each Z. */
    lane_i32 special[PROBE_WIDTH]; /**< Cells whose types must be looked at. */
    lane_mask fits;                /**< The range was small enough. Otherwise nothing here holds. */
    lane_mask any_cube;
    lane_mask doubt; /**< Some cell is special. */
} lane_probe;

ALWAYS_INLINE void probe_special(const lane_world *view, lane_i32 offset,
                                 const lane_i32 wanted[PROBE_WIDTH], lane_mask active, bool sensors,
                                 lane_probe *probe) {
    lane_i32 special = lane_int(0), cubes = lane_int(0);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        lane_i32 relevant = sensors ? wanted[z] : probe->cubes[z];
        if (z < 2 || mask_any(lane_nonzero(relevant) & active)) {
            lane_i32 word = lane_gather_bytes(view->planes, offset + z * COLUMN_SIDE) & relevant;
            probe->special[z] = word;
            special |= word;
            probe->cubes[z] &= ~word;
        }
        cubes |= probe->cubes[z];
    }
    probe->doubt = lane_nonzero(special);
    probe->any_cube = lane_nonzero(cubes);
}

/** Where a probe will read. Kernels aim many before they read any, so that no load waits. */
typedef struct probe_aim {
    lane_i32 chunk[3], corner[3];
    lane_i32 entries;
    lane_i32 special; /**< The first special word's byte offset, where the entries have any. */
    lane_i32 column;  /**< The first word's byte offset in a plane. */
    lane_i32 across, depth; /**< The bits wanted in each word, and the last word wanted. */
    lane_mask fits, active;
} probe_aim;

/** How many rows are aimed at a time. */
#define AIMED_ROWS 64
#define AIMED_VECTORS (AIMED_ROWS / LANES)

/** Aims at the cells from `low` to `high`, which are counted from the corner of `home`, a chunk. */
ALWAYS_INLINE void aim_probe(const lane_i32 home[3], const lane_i32 low[3], const lane_i32 high[3],
                             lane_mask active, probe_aim *aim) {
    lane_i32 span[3];
    FOR_AXES (a) {
        aim->chunk[a] = home[a] + (low[a] >> DIM_BITS);
        aim->corner[a] = a == 1 ? low[a] & ~3 : low[a];
        span[a] = high[a] - aim->corner[a];
    }
    aim->fits = lane_less(span[0] | span[1] >> 1 | span[2], PROBE_WIDTH);
    aim->active = active & aim->fits;
    aim->column = COLUMN_INDEX(low[0] & DIM_MASK, low[1] & DIM_MASK, low[2] & DIM_MASK) +
                  (int32_t)offsetof(bit_plane, columns);
    aim->across = bits_for_x(lane_int(0), span[0]) & bits_for_y(low[1] & 3, span[1]);
    aim->depth = span[2];
}

ALWAYS_INLINE lane_mask near_special(const probe_aim *aim) {
    return aim->active & lane_nonzero(aim->entries & ENTRY_SPECIAL);
}

ALWAYS_INLINE void look_up_special(const lane_world *view, probe_aim *aim) {
    aim->special =
        mask_any(near_special(aim))
            ? plane_offset(lane_entries(view, SPECIAL_PLANE, aim->chunk, aim->active)) + aim->column
            : lane_int(0);
}

ALWAYS_INLINE void prefetch_words(const lane_world *view, const int32_t *offsets, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        __builtin_prefetch((const char *)view->planes + offsets[i]);
        __builtin_prefetch((const char *)view->planes + offsets[i] + COLUMN_SIDE + 3);
    }
}

/** Looks up the aims' chunks, and starts fetching their words. */
ALWAYS_INLINE void fetch_probes(const lane_world *view, probe_aim *aims, int rows) {
    int32_t offsets[AIMED_ROWS];
    for (int i = 0; i * LANES < rows; i++) {
        aims[i].entries = lane_entries(view, SOLID_PLANE, aims[i].chunk, aims[i].active);
        lane_store(offsets + i * LANES, plane_offset(aims[i].entries) + aims[i].column);
    }
    prefetch_words(view, offsets, rows);
    if (view->world->usage.special) {
        for (int i = 0; i * LANES < rows; i++) {
            look_up_special(view, &aims[i]);
            lane_store(offsets + i * LANES, aims[i].special);
        }
        prefetch_words(view, offsets, rows);
    }
}

ALWAYS_INLINE lane_probe read_probe(const lane_world *view, const probe_aim *aim, bool sensors) {
    lane_probe probe;
    lane_i32 wanted[PROBE_WIDTH], any = lane_int(0),
                                  offset = plane_offset(aim->entries) + aim->column;
    FOR_AXES (a) {
        probe.corner[a] = aim->corner[a];
    }
    probe.fits = aim->fits;
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        lane_mask reaches = lane_at_least(aim->depth, z);
        probe.cubes[z] = wanted[z] = z ? lane_select(reaches, aim->across, 0) : aim->across;
        probe.cubes[z] &= z < 2 || mask_any(reaches & aim->active)
                              ? lane_gather_bytes(view->planes, offset + z * COLUMN_SIDE)
                              : lane_int(0);
        probe.special[z] = lane_int(0);
        any |= probe.cubes[z];
    }
    probe.any_cube = lane_nonzero(any);
    probe.doubt = mask_where(false);
    lane_mask unsure = near_special(aim);
    if (mask_any(unsure) && (sensors || mask_any(unsure & probe.any_cube))) {
        probe_special(view, aim->special, wanted, unsure, sensors, &probe);
    }
    return probe;
}

/** Aims and reads at once. */
ALWAYS_INLINE lane_probe probe_cells(const lane_world *view, const lane_i32 home[3],
                                     const lane_i32 low[3], const lane_i32 high[3],
                                     lane_mask active, bool sensors) {
    probe_aim aim;
    aim_probe(home, low, high, active, &aim);
    aim.entries = lane_entries(view, SOLID_PLANE, aim.chunk, aim.active);
    look_up_special(view, &aim);
    return read_probe(view, &aim, sensors);
}

/** The first of these cubes in Z, X, Y order. There must be one. */
ALWAYS_INLINE void first_cube(const lane_i32 corner[3], const lane_i32 cubes[PROBE_WIDTH],
                              lane_i32 cell[3]) {
    lane_i32 word = cubes[PROBE_WIDTH - 1], row = lane_int(PROBE_WIDTH - 1);
    UNROLLED
    for (int z = PROBE_WIDTH - 2; z >= 0; z--) {
        lane_mask some = lane_nonzero(cubes[z]);
        word = lane_select(some, cubes[z], word);
        row = lane_select(some, lane_int(z), row);
    }
    lane_i32 bit = lane_lowest_bit(word);
    cell[0] = corner[0] + (bit >> 3);
    cell[1] = corner[1] + (bit & 7);
    cell[2] = corner[2] + row;
}

/** Whether every chunk that holds a cell from `low` to `high` is loaded. They span two at most. */
ALWAYS_INLINE lane_mask cells_are_loaded(const lane_world *view, const lane_i32 home[3],
                                         const lane_i32 low[3], const lane_i32 high[3],
                                         lane_mask active) {
    lane_i32 all = lane_int(-1);
    lane_mask crosses[3];
    FOR_AXES (a) {
        crosses[a] = lane_nonzero((low[a] ^ high[a]) >> DIM_BITS);
    }
    for (int corner = 0; corner < 8; corner++) {
        lane_i32 chunk[3];
        lane_mask distinct = active;
        FOR_AXES (a) {
            chunk[a] = home[a] + ((corner >> a & 1 ? high[a] : low[a]) >> DIM_BITS);
            distinct &= corner >> a & 1 ? crosses[a] : active;
        }
        if (mask_any(distinct)) {
            all &= lane_entries(view, SOLID_PLANE, chunk, active);
        }
    }
    return lane_nonzero(all & ENTRY_LOADED);
}

/** Where the rule accepts every plain cube in the world. */
ALWAYS_INLINE lane_mask lane_trusts_cubes(const tuff_world *world, rule_kind kind, lane_i32 layers,
                                          lane_i32 mask) {
    lane_mask trusts = mask_where(true);
    for (uint32_t left = world->usage.cube_classes; left; left &= left - 1) {
        const surface *cube = &world->blocks->cube_classes[__builtin_ctz(left)];
        trusts &= lane_rule_accepts(
            kind, layers, mask, lane_int((int32_t)cube->layers),
            lane_int((int32_t)(kind == RULE_AUDIO ? cube->audio_mask : cube->mask)));
    }
    return trusts;
}

ALWAYS_INLINE lane_mask rows_trust_cubes(const query *asked, lane_rows rows) {
    const scene *seen = &asked->scene;
    if (!asked->row_layers && !asked->row_masks) {
        return mask_where(seen->trusts_cubes);
    }
    return lane_trusts_cubes(seen->world, seen->rule.kind,
                             load_layers(asked->row_layers, rows, seen->rule.layers),
                             load_layers(asked->row_masks, rows, seen->rule.mask));
}

/** Half extents in grid steps, no less than a touch. Returns where they are valid and small. */
ALWAYS_INLINE lane_mask load_halves(const tuff_vectors *halves, tuff_vec3 common, lane_rows rows,
                                    lane_i32 half[3]) {
    lane_f32 given[3];
    lane_mask small = mask_where(true);
    load_vectors(halves, rows, common, given);
    FOR_AXES (a) {
        lane_mask fits = lane_at_least(given[a], 0.0f) & lane_at_most(given[a], MAX_LANE_HALF);
        half[a] =
            lane_max(lane_round(lane_select(fits, given[a], 0.0f) * (float)GRID_ONE), GRID_TOUCH);
        small &= fits;
    }
    return small;
}

/** A batch's half extents, worked out once when every row has the same. */
typedef struct lane_halves {
    lane_i32 half[3];
    lane_mask small;
} lane_halves;

ALWAYS_INLINE lane_halves common_halves(tuff_vec3 common) {
    lane_halves sizes;
    sizes.small = load_halves(&(tuff_vectors){0}, common, (lane_rows){0, LANES}, sizes.half);
    return sizes;
}

ALWAYS_INLINE void update_halves(lane_halves *sizes, const tuff_vectors *halves, lane_rows rows) {
    if (halves->x) {
        sizes->small = load_halves(halves, (tuff_vec3){0}, rows, sizes->half);
    }
}

/** The cells that each box's core lies in. */
ALWAYS_INLINE void core_cells(const lane_i32 center[3], const lane_i32 half[3], lane_i32 low[3],
                              lane_i32 high[3]) {
    FOR_AXES (a) {
        low[a] = (center[a] - (half[a] - GRID_TOUCH)) >> GRID_BITS;
        high[a] = (center[a] + (half[a] - GRID_TOUCH)) >> GRID_BITS;
    }
}

/** Aims at the cores of up to AIMED_ROWS of a query's boxes. */
ALWAYS_INLINE void aim_at_boxes(const query *asked, const lane_world *view, lane_halves sizes,
                                size_t first, int count, probe_aim aims[AIMED_VECTORS]) {
    for (int i = 0; i * LANES < count; i++) {
        const lane_rows rows = rows_at(first, i * LANES, count);
        const lane_place center = load_places(&asked->position, rows);
        lane_i32 low[3], high[3];
        update_halves(&sizes, &asked->halves, rows);
        core_cells(center.local, sizes.half, low, high);
        aim_probe(center.chunk, low, high, center.usable & sizes.small, &aims[i]);
    }
    fetch_probes(view, aims, count);
}

#endif
