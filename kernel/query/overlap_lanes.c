/* Boxes and spheres. Among plain cubes the bit planes are the whole answer; special cells go on to
 * the narrow stage. */
#include <float.h>

#include "query/verdicts.h"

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
        /* Before the cells are queued: that may run the narrow stage, which adds to these. */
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
