/* Points and boxes. Among plain cubes the bit planes are the whole answer; special cells go on to
 * the narrow stage. */
#include <float.h>

#include "query/narrow.h"

/** What is known of a row. With neither bit, it meets no block. */
enum { VERDICT_HIT = TUFF_HIT, VERDICT_UNSURE = 2 };

typedef struct overlap_tile {
    narrow_stage narrow;
    int32_t verdicts[TILE_BUFFER];
    const query *asked;
    size_t first;
} overlap_tile;

static void test_pieces(void *user, const lane_pieces *pieces) {
    overlap_tile *tile = user;
    const query *asked = tile->asked;
    lane_f32 error, height = height_above_slope(pieces, &error);
    lane_mask near = pieces->live & lane_at_most(height, error);
    FOR_AXES (a) {
        lane_i32 core = pieces->carried[CARRY_CORE + a];
        near &= lane_at_most(pieces->min[a], core) & lane_greater(pieces->max[a], -core);
    }
    lane_mask certain = lane_less(height, -error) & lane_equal(pieces->traits & SKETCH_ROUGH, 0) &
                        mask_where(asked->shape != PROBE_SPHERE);
    int32_t rows[LANES], verdicts[LANES];
    lane_store(rows, pieces->carried[CARRY_ROW]);
    lane_store(verdicts, lane_select(certain, lane_int(VERDICT_HIT), VERDICT_UNSURE));
    FOR_LANES (lane, mask_bits(near)) {
        tile->verdicts[rows[lane]] |= verdicts[lane];
    }
    FOR_LANES (lane, asked->sensed ? mask_bits(near & certain) : 0) {
        const size_t row = tile->first + (size_t)rows[lane];
        const tuff_layers sensed =
            word_for_row(asked->sensed, row, 0) | (tuff_layers)lane_get(pieces->layers, lane);
        WRITE_ROW(asked->sensed, row, sensed);
    }
}

ALWAYS_INLINE void begin_tile(overlap_tile *tile, const query *asked, size_t first) {
    narrow_begin(&tile->narrow, asked, first, CARRIED_FOR_BOXES, test_pieces, tile);
    tile->asked = asked;
    tile->first = first;
}

ALWAYS_INLINE lane_i32 verdict_of(lane_mask hit, lane_mask known) {
    return lane_select(hit, lane_int(VERDICT_HIT), lane_flag(mask_not(known), VERDICT_UNSURE));
}

/** Writes the flags, and defers the rows that are in doubt or still need something found. */
ALWAYS_INLINE int settle(const query *asked, overlap_tile *tile, int count, uint32_t *deferred) {
    LANE_NAME(narrow_flush)(&tile->narrow);
    /* Sensing needs every piece, and not only one. */
    const bool hit_settles = !asked->detailed && asked->scene.solids;
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(tile->first, done, count);
        const lane_i32 verdict = lane_load(tile->verdicts + done);
        store_elements(asked->out.flags, 0, 1, rows, verdict & VERDICT_HIT);
        lane_mask later = asked->detailed || asked->scene.entities
                              ? mask_first(rows.count)
                              : mask_first(rows.count) & lane_nonzero(verdict & VERDICT_UNSURE);
        later = mask_without(later, lane_nonzero(verdict & (hit_settles ? VERDICT_HIT : 0)));
        if (UNLIKELY(mask_any(later))) {
            deferred_count =
                append_lanes(deferred, deferred_count, later,
                             row_numbers(rows) |
                                 lane_flag(lane_equal(verdict, 0), (int32_t)ROW_CLEAR_OF_BLOCKS));
        }
    }
    return deferred_count;
}

/** `spot` is a cell's brick times 32, plus its bit. */
ALWAYS_INLINE lane_mask marked_at(const lane_world *view, lane_i32 entries, lane_i32 spot) {
    return lane_nonzero(lane_gather_bytes(view->planes, plane_offset(entries) + (spot >> 5 << 2)) &
                        lane_bit(spot & 31));
}

ALWAYS_INLINE void narrow_add_points(narrow_stage *stage, const lane_world *view, lane_mask mask,
                                     int done, const lane_place *point) {
    const lane_i32 none = lane_int(0), touch = lane_int(GRID_TOUCH);
    const lane_probe own_cell = {.corner = {point->local[0] >> GRID_BITS,
                                            point->local[1] >> GRID_BITS,
                                            point->local[2] >> GRID_BITS},
                                 .special = {lane_int(1), none, none, none}};
    lane_i32 carried[CARRIED_FOR_BOXES] = {lane_numbers() + done};
    narrow_add_probe(stage, view, mask, carried, CARRIED_FOR_BOXES, point,
                     (lane_i32[3]){touch, touch, touch}, &own_cell);
}

ALWAYS_INLINE lane_i32 spot_of(const lane_i32 cell[3]) {
    const lane_i32 x = cell[0] & DIM_MASK, y = cell[1] & DIM_MASK, z = cell[2] & DIM_MASK;
    return BRICK_INDEX(x, y, z) << 5 | BRICK_BIT(x, y, z);
}

/** The whole test, for a vector of points that may be anywhere and in any kind of cell. */
static void test_any_points(const query *asked, const lane_world *view, overlap_tile *tile,
                            lane_rows rows, int done) {
    const lane_place point = load_places(&asked->position, rows);
    const lane_i32 spot = spot_of((lane_i32[3]){
        point.local[0] >> GRID_BITS, point.local[1] >> GRID_BITS, point.local[2] >> GRID_BITS});
    const lane_mask marked =
        point.usable &
        marked_at(view, lane_entries(view, SOLID_PLANE, point.chunk, point.usable), spot);
    const lane_mask special =
        (asked->scene.sensors ? point.usable : marked) &
        marked_at(view, lane_entries(view, SPECIAL_PLANE, point.chunk, point.usable), spot);
    const lane_mask cube = mask_without(marked, special);
    lane_store(tile->verdicts + done,
               verdict_of(cube & rows_trust_cubes(asked, rows), mask_without(point.usable, cube)));
    if (mask_any(special)) {
        narrow_add_points(&tile->narrow, view, special, done, &point);
    }
}

/** In three short loops, each of which keeps many loads in flight. */
int LANE_NAME(test_points)(const query *shared, size_t first, int count, uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    _Alignas(64) int32_t entries[TILE_ROWS], spots[TILE_ROWS];
    overlap_tile tile;
    begin_tile(&tile, shared, first);
    for (int done = 0; done < count; done += LANES) {
        lane_i32 cell[3], chunk[3];
        lane_mask inside, near = load_cells(&asked.position, rows_at(first, done, count), cell);
        FOR_AXES (a) {
            chunk[a] = (cell[a] >> DIM_BITS) - view.corner[a];
        }
        lane_store(entries + done, window_slot(&view, chunk, &inside));
        lane_store(spots + done,
                   spot_of(cell) | lane_flag(mask_not(view.outliers ? near & inside : near), -1));
    }
    for (int done = 0; done < count; done += LANES) {
        lane_store(entries + done,
                   lane_gather(view.entries[SOLID_PLANE], lane_load(entries + done)));
    }
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        const lane_i32 entry = lane_load(entries + done), spot = lane_load(spots + done);
        if (UNLIKELY(mask_any(lane_less(spot, 0) | lane_nonzero(entry & ENTRY_SPECIAL)))) {
            test_any_points(shared, &view, &tile, rows, done);
        } else {
            const lane_mask cube = marked_at(&view, entry, spot);
            lane_store(tile.verdicts + done,
                       verdict_of(cube & rows_trust_cubes(&asked, rows), mask_not(cube)));
        }
    }
    return settle(&asked, &tile, count, deferred);
}

/** Where a sphere's centre is near enough to one of the probe's cubes, and where it is clear of
 * all. Those too close to call in floats are in neither. */
ALWAYS_INLINE void test_spheres(const lane_probe *probe, const lane_i32 center[3], lane_i32 radius,
                                lane_mask *hit, lane_mask *clear) {
    lane_f32 nearest = lane_float(FLT_MAX);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        for (lane_i32 left = lane_select(*hit, probe->cubes[z], 0); mask_any(lane_nonzero(left));
             left &= left - 1) {
            lane_i32 bit = lane_lowest_bit(left);
            const lane_i32 cell[3] = {bit >> 3, bit & 7, lane_int(z)};
            lane_f32 squared = lane_float(0.0f);
            FOR_AXES (a) {
                lane_i32 below = ((probe->corner[a] + cell[a]) << GRID_BITS) - center[a];
                lane_f32 apart = lane_to_f32(lane_max(lane_max(below, -below - GRID_ONE), 0));
                squared += apart * apart;
            }
            nearest = lane_select(lane_nonzero(left), lane_min(nearest, squared), nearest);
        }
    }
    lane_f32 core = lane_to_f32(radius - GRID_TOUCH);
    *clear = lane_greater(nearest, core * core * (1.0f + 0x1p-20f) + 1.0f);
    *hit &= lane_less(nearest, core * core * (1.0f - 0x1p-20f));
}

/** Few vectors need their centres and sizes again, so those are read anew and not kept. */
ALWAYS_INLINE void judge_boxes(const query *asked, const lane_world *view, const probe_aim *aim,
                               lane_halves sizes, overlap_tile *tile, lane_rows rows) {
    const int done = (int)(rows.first - tile->first);
    const lane_probe probe = read_probe(view, aim, asked->scene.sensors);
    lane_mask hit = aim->active & probe.any_cube & mask_where(asked->scene.solids),
              clear = mask_not(hit);
    if (asked->shape == PROBE_SPHERE || mask_any(aim->active & clear & probe.doubt)) {
        const lane_place center = load_places(&asked->position, rows);
        update_halves(&sizes, &asked->halves, rows);
        if (asked->shape == PROBE_SPHERE) {
            test_spheres(&probe, center.local, sizes.half[0], &hit, &clear);
        }
        lane_store(tile->verdicts + done,
                   verdict_of(hit & rows_trust_cubes(asked, rows), aim->active & clear));
        lane_i32 carried[CARRIED_FOR_BOXES] = {lane_numbers() + done};
        narrow_add_probe(&tile->narrow, view, aim->active & clear & probe.doubt, carried,
                         CARRIED_FOR_BOXES, &center, sizes.half, &probe);
    } else {
        lane_store(tile->verdicts + done,
                   verdict_of(hit & rows_trust_cubes(asked, rows), aim->active & clear));
    }
}

int LANE_NAME(overlap_boxes)(const query *shared, size_t first, int count, uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    const lane_halves sizes = common_halves(asked.half);
    probe_aim aims[AIMED_VECTORS];
    overlap_tile tile;
    begin_tile(&tile, shared, first);
    for (int done = 0; done < count; done += AIMED_ROWS) {
        const int aimed = (int)min_i64(count - done, AIMED_ROWS);
        aim_at_boxes(&asked, &view, sizes, first + (size_t)done, aimed, aims);
        for (int i = 0; i * LANES < aimed; i++) {
            judge_boxes(&asked, &view, &aims[i], sizes, &tile,
                        rows_at(first, done + i * LANES, count));
        }
    }
    return settle(&asked, &tile, count, deferred);
}
