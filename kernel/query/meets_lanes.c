#include "query/meets.h"

#include "geometry/sphere.h"

/** Points are tested in the bytecode's own floats, so that a block agrees with its shape. */
static unsigned pass_plane_tests(const search *finder, const candidates *found,
                                 const lane_i32 center[3], unsigned lanes) {
    const packed_piece *table = finder->scene->blocks->pieces.pieces;
    const piece *hulls[LANES];
    lane_f32 point[3];
    uint32_t most = 0;
    for (unsigned i = 0; i < LANES; i++) {
        hulls[i] =
            table[lane_get(found->piece, lanes >> i & 1 ? i : (unsigned)__builtin_ctz(lanes))].hull;
        most = larger_count(most, hulls[i]->face_count);
    }
    FOR_AXES (a) {
        point[a] = fixed_to_f32(-found->box.cell[a], center[a]);
    }
    for (uint32_t face = 0; face < most && lanes; face++) {
        const uint8_t *tests[LANES];
        lane_f32 plane[4];
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            tests[i] = (const uint8_t *)&hulls[i]->tests[face < hulls[i]->face_count ? face : 0];
        }
        UNROLLED
        for (int i = 0; i < 4; i++) {
            plane[i] = lane_from_bits(lane_gather_at(tests, i * (ptrdiff_t)sizeof(float)));
        }
        lanes &= mask_bits(lane_greater(lane_dot(plane, point), plane[3]) ^
                           lane_equal(lane_gather_at(tests, offsetof(piece_test, above)) & 1, 0));
    }
    return lanes;
}

unsigned LANE_NAME(points_meet)(const search *finder, const candidates *found) {
    lane_i32 center[4];
    lane_gather_records(finder->rows->center, found->row, center);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    const lane_mask met = found->live & holds_center(&gaps);
    const unsigned hulls = hull_lanes(found, met);
    return hulls ? (mask_bits(met) & ~hulls) | pass_plane_tests(finder, found, center, hulls)
                 : mask_bits(met);
}

unsigned LANE_NAME(boxes_meet)(const search *finder, const candidates *found) {
    lane_i32 center[4];
    lane_f32 half[4];
    lane_gather_records(finder->rows->center, found->row, center);
    load_halves(finder, found->row, half);
    const lane_gaps gaps = core_gaps(gaps_from_box(&found->box, center, half));
    const lane_mask near = found->live & holds_center(&gaps);
    unsigned met = mask_bits(near);
    for (unsigned left = hull_lanes(found, near); left;) {
        const wide_pick pick = pick_lanes(&left);
        wide local[3], sizes[3];
        const wide_hulls hulls = pick_hulls(finder, found, &pick, center, local);
        pick_vector(half, &pick, sizes);
        const wide_box box = wide_box_of(local, sizes);
        met &= ~unpick_bits(wide_greater(core_outside_slopes(&hulls, &box), 0.0), &pick);
    }
    return met;
}

unsigned LANE_NAME(spheres_meet)(const search *finder, const candidates *found) {
    lane_i32 center[4];
    lane_f32 extent[4];
    lane_gather_records(finder->rows->center, found->row, center);
    lane_gather_quads(finder->rows->extent, found->row, extent);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    const lane_mask near = found->live & sphere_meets_box(&gaps, extent[3]);
    unsigned met = mask_bits(near);
    for (unsigned left = hull_lanes(found, near); left;) {
        const wide_pick pick = pick_lanes(&left);
        wide local[3], offset[3];
        const wide_hulls hulls = pick_hulls(finder, found, &pick, center, local);
        const wide core = wide_from_f32(&extent[3], &pick) - TOUCH;
        met &= ~unpick_bits(wide_greater(hull_nearest(&hulls, local, core, offset), core * core),
                            &pick);
    }
    return met;
}
