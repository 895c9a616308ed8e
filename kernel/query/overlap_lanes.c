/* Points and boxes among plain cubes: the bit planes are the whole answer. */
#include <float.h>

#include "query/probe.h"

/** Writes the flags, and defers the rows that are in doubt or still need something found. */
ALWAYS_INLINE int settle(const query *asked, lane_rows rows, lane_mask hit, lane_mask miss,
                         uint32_t *deferred, int count) {
    store_elements(asked->out.flags, 0, 1, rows, lane_flag(hit, TUFF_HIT));
    lane_mask later = mask_first(rows.count);
    if (!asked->detailed) {
        later = mask_without(later, asked->scene.entities ? hit : hit | miss);
    }
    if (UNLIKELY(mask_any(later))) {
        count = append_lanes(deferred, count, later,
                             row_numbers(rows) | lane_flag(miss, (int32_t)ROW_CLEAR_OF_BLOCKS));
    }
    return count;
}

ALWAYS_INLINE lane_mask marked_at(const lane_world *view, lane_i32 entries, lane_i32 brick,
                                  lane_i32 bit) {
    return lane_nonzero(lane_gather_bytes(view->planes, plane_offset(entries) + (brick << 2)) &
                        bit);
}

int LANE_NAME(test_points)(const query *shared, size_t first, int count, uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_place point = load_places(&asked.position, rows);
        lane_i32 x = point.local[0] >> GRID_BITS & DIM_MASK,
                 y = point.local[1] >> GRID_BITS & DIM_MASK,
                 z = point.local[2] >> GRID_BITS & DIM_MASK;
        lane_i32 brick = BRICK_INDEX(x, y, z), bit = lane_bit(BRICK_BIT(x, y, z));
        lane_i32 entries = lane_entries(&view, SOLID_PLANE, point.chunk, point.usable);
        lane_mask marked = marked_at(&view, entries, brick, bit), special = mask_where(false);
        if (mask_any(lane_nonzero(entries & ENTRY_SPECIAL))) {
            special = marked_at(
                &view, lane_entries(&view, SPECIAL_PLANE, point.chunk, point.usable), brick, bit);
        }
        lane_mask hit =
            mask_without(marked, special) & rows_trust_cubes(&asked, rows) & point.usable;
        lane_mask miss =
            mask_without(point.usable, asked.scene.sensors ? marked | special : marked);
        deferred_count = settle(&asked, rows, hit, miss, deferred, deferred_count);
    }
    return deferred_count;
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

int LANE_NAME(overlap_boxes)(const query *shared, size_t first, int count, uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    lane_halves sizes = common_halves(asked.half);
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_place center = load_places(&asked.position, rows);
        lane_i32 low[3], high[3];
        update_halves(&sizes, &asked.halves, rows);
        core_cells(center.local, sizes.half, low, high);
        lane_probe probe = probe_cells(&view, center.chunk, low, high, center.usable & sizes.small,
                                       asked.scene.sensors);
        lane_mask known = center.usable & sizes.small & probe.fits;
        lane_mask hit = known & probe.any_cube & mask_where(asked.scene.solids),
                  clear = mask_not(hit);
        if (asked.shape == PROBE_SPHERE) {
            test_spheres(&probe, center.local, sizes.half[0], &hit, &clear);
        }
        deferred_count = settle(&asked, rows, hit & rows_trust_cubes(&asked, rows),
                                mask_without(known & clear, probe.doubt), deferred, deferred_count);
    }
    return deferred_count;
}
