#include "kernel/fixture.h"

FIXTURE(casts);

static bool is_within_skin(double distance, double exact) {
    return distance < exact + 1e-4 && distance > exact - 2 * 0x1p-12;
}

Test(casts, a_box_stops_flush_against_a_face) {
    lay_floor();
    const tuff_hit hit = cast_box(AT(0.5, 5, 0.5), PLAYER, BY(0, -2, 0), 10);
    EXPECT(hit.flags == TUFF_HIT && fabs(hit.distance - 4.1) <= TOUCH);
    EXPECT_XYZ(hit.normal, 0, 1, 0);
    EXPECT_XYZ(hit.cell, 0, -1, 0);
    EXPECT_NEAR(hit.point.y, 0);
}

Test(casts, shapes_glide_over_the_seams_of_a_floor_that_they_touch) {
    lay_floor();
    fill(CELL(3, -1, -5), CELL(5, -1, 15), TOP_SLAB);
    fill(CELL(7, -1, -5), CELL(9, -1, 15), SPLIT_CUBE);
    EXPECT(!cast_box(AT(-20, 0.9, -3), PLAYER, BY(1, 0, 0.3), 50).flags);
    EXPECT(!cast_box(AT(-20, 0.5 - TOUCH / 2, -3), CUBE(0.5), BY(1, 0, 0.3), 50).flags);
    EXPECT(!cast_sphere(AT(-20, 0.5, -3), 0.5, BY(1, 0, 0.3), 50).flags);
}

Test(casts, starting_in_touch_hits_only_when_heading_in) {
    lay_floor();
    const tuff_hit hits[] = {cast_box(AT(0, 0.5, 0), CUBE(0.5), BY(1, -1, 0), 3),
                             cast_sphere(AT(0, 0.5, 0), 0.5, BY(1, -1, 0), 3)};
    for (size_t i = 0; i < COUNT_OF(hits); i++) {
        EXPECT(hits[i].flags == TUFF_HIT && hits[i].distance == 0);
        EXPECT_XYZ(hits[i].normal, 0, 1, 0);
    }
    EXPECT(!cast_box(AT(0, 0.5, 0), CUBE(0.5), BY(1, 1, 0), 3).flags);
    EXPECT(!cast_sphere(AT(0, 0.5, 0), 0.5, BY(1, 1, 0), 3).flags);
    EXPECT(cast_box(AT(0, 0.4, 0), CUBE(0.5), BY(0, 1, 0), 3).flags ==
           (TUFF_HIT | TUFF_HIT_INSIDE));
    EXPECT(cast_sphere(AT(0, 0.4, 0), 0.5, BY(0, 1, 0), 3).flags == (TUFF_HIT | TUFF_HIT_INSIDE));
}

Test(casts, a_shape_fits_a_gap_of_its_own_size) {
    fill(CELL(2, -1, -1), CELL(6, 1, 1), STONE);
    fill(CELL(2, 0, 0), CELL(6, 0, 0), TUFF_AIR);
    EXPECT(!cast_box(AT(0, 0.5, 0.5), CUBE(0.5), BY(1, 0, 0), 10).flags);
    EXPECT(!cast_sphere(AT(0, 0.5, 0.5), 0.5, BY(1, 0, 0), 10).flags);
    EXPECT(cast_box(AT(0, 0.5, 0.5), CUBE(0.5001), BY(1, 0, 0), 10).flags == TUFF_HIT);
    EXPECT(cast_sphere(AT(0, 0.5, 0.5), 0.5001, BY(1, 0, 0), 10).flags == TUFF_HIT);
}

Test(casts, a_box_lands_on_a_ramp_s_top_edge_and_does_not_float) {
    put(0, 0, 0, RAMP);
    tuff_hit hit = cast_box(AT(1.1, 3, 0.5), CUBE(0.3), BY(0, -1, 0), 5);
    EXPECT(is_within_skin(hit.distance, 1.7));
    EXPECT_XYZ(hit.normal, 0, 1, 0);
    hit = cast_box(AT(0.2, 3, 0.5), CUBE(0.3), BY(0, -1, 0), 5);
    EXPECT(is_within_skin(hit.distance, 2.2));
    EXPECT_XYZ(hit.normal, -sqrt(0.5), sqrt(0.5), 0);
}

Test(casts, a_sphere_meets_faces_edges_and_corners) {
    put(0, 0, 0, STONE);
    EXPECT_NEAR(cast_sphere(AT(0.5, 4, 0.5), 0.5, BY(0, -1, 0), 9).distance, 2.5);
    tuff_hit hit = cast_sphere(AT(1.3, 4, 0.5), 0.5, BY(0, -1, 0), 9);
    EXPECT_NEAR(hit.distance, 2.6);
    EXPECT_XYZ(hit.normal, 0.6, 0.8, 0);
    EXPECT_XYZ(hit.point, 1, 1, 0.5);
    hit = cast_sphere(AT(2, 9, 3), 3, BY(0, -1, 0), 9);
    EXPECT_NEAR(hit.distance, 6);
    EXPECT_XYZ(hit.normal, 1 / 3.0, 2 / 3.0, 2 / 3.0);
    EXPECT(!cast_sphere(AT(1.4, 4, 1.4), 0.5, BY(0, -1, 0), 9).flags);
}

Test(casts, the_length_is_inclusive) {
    put(5, 0, 0, STONE);
    EXPECT(cast_box(AT(0.5, 0.5, 0.5), CUBE(0.5), BY(1, 0, 0), 4).flags == TUFF_HIT);
    EXPECT(cast_sphere(AT(0.5, 0.5, 0.5), 0.5, BY(1, 0, 0), 4).flags == TUFF_HIT);
    EXPECT(!cast_box(AT(0.5, 0.5, 0.5), CUBE(0.5), BY(1, 0, 0), 3.999).flags);
}

/* Going by the volume of their bounds, these would not end within the suite's time limit. */
Test(casts, a_long_diagonal_costs_its_length) {
    fill(CELL(37000, 36990, 36990), CELL(37000, 37010, 37010), STONE);
    put(0, 0, 20, STONE);
    const double exact = 36999.5 * sqrt(3);
    EXPECT(fabs(cast_box(AT(0, 0, 0), CUBE(0.5), CUBE(1), TUFF_MAX_LENGTH).distance / exact - 1) <
           2e-6);
    EXPECT(fabs(cast_sphere(AT(0, 0, 0), 0.5, CUBE(1), TUFF_MAX_LENGTH).distance / exact - 1) <
           2e-6);
    EXPECT(cast_box(AT(5000, 5000, 5000), CUBE(TUFF_MAX_SIZE), CUBE(1), TUFF_MAX_LENGTH).flags);
    EXPECT(cast_sphere(AT(5000, 5000, 5000), TUFF_MAX_SIZE, CUBE(1), TUFF_MAX_LENGTH).flags);
    EXPECT_NEAR(move_box(AT(0, 0, 0), CUBE(0.5), CUBE(37003)).center.x, 36999.5);
}

Test(casts, a_box_stops_where_its_side_would_enter_a_missing_chunk) {
    put(0, 0, 0, TUFF_AIR);
    filter.unloaded = TUFF_UNLOADED_STOP;
    const tuff_hit hit = cast_box(AT(2, 0.5, 2), CUBE(0.5), BY(1, 0, 0), 100);
    EXPECT(hit.flags == TUFF_HIT_UNLOADED);
    EXPECT_NEAR(hit.distance, DIM - 2.5);
}
