#include "kernel/fixture.h"

FIXTURE(distances);

static tuff_hit nearest(tuff_dvec3 at, double limit) {
    tuff_hit hit;
    OK(tuff_find_distance(context, world, entities, &(tuff_point){at, 0}, (float)limit, &filter,
                          &hit));
    return hit;
}

Test(distances, a_corner_gives_its_point_and_the_way_back) {
    put(0, 0, 0, STONE);
    const tuff_hit hit = nearest(AT(2, 3, 3), 4);
    EXPECT(hit.flags == TUFF_HIT && hit.block == STONE && hit.distance == 3);
    EXPECT_XYZ(hit.point, 1, 1, 1);
    EXPECT_XYZ(hit.normal, 1 / 3.0, 2 / 3.0, 2 / 3.0);
    EXPECT(nearest(AT(2, 3, 3), 3).flags == TUFF_HIT);
    EXPECT(nearest(AT(2, 3, 3), 2.999).flags == 0);
}

Test(distances, a_floor_is_touched_and_not_entered) {
    lay_floor();
    const tuff_hit on = nearest(AT(3, 0, 5), 0), in = nearest(AT(3, -1, 5), 4);
    EXPECT(on.flags == TUFF_HIT && on.distance == 0);
    EXPECT_XYZ(on.cell, 3, -1, 5);
    EXPECT(in.flags == (TUFF_HIT | TUFF_HIT_INSIDE) && in.distance == 0);
    EXPECT_XYZ(in.point, 3, -1, 5);
}

Test(distances, a_ramp_and_an_overhang_are_their_true_solids) {
    put(0, 0, 0, RAMP);
    EXPECT_XYZ(nearest(AT(0, 1, 0.5), 4).point, 0.5, 0.5, 0.5);
    put(20, DIM - 1, 0, FENCE);
    const tuff_hit hit = nearest(AT(20.5, (double)DIM + 30, 0.5), 29.5);
    EXPECT(hit.block == FENCE && hit.distance == 29.5f);
}

Test(distances, an_entity_wins_only_when_it_is_nearer) {
    put(3, 0, 0, STONE);
    const tuff_entity body = add_body(TUFF_ENTITY_MOVER, AT(-4, 0.5, 0.5), CUBE(1));
    EXPECT(nearest(AT(0, 0.5, 0.5), 4).block == STONE);
    EXPECT(nearest(AT(-0.01, 0.5, 0.5), 4).entity == body);
    EXPECT(nearest(AT(-60005, 0.5, 0.5), 65536).entity == body);
}

Test(distances, the_longest_limit_looks_past_a_mountain_that_it_ignores) {
    fill(CELL(-20 * DIM, -20 * DIM, -20 * DIM), CELL(20 * DIM, 20 * DIM, 20 * DIM), GLASS);
    put(30000, 40000, 0, SLAB);
    put(-50001, 0, 0, STONE);
    filter.mask = GLASS_LAYER;
    const tuff_hit hit = nearest(AT(0.5, 0, 0.5), 65536);
    EXPECT(hit.block == SLAB && fabs(hit.distance - 49999.7) < 0.1);
    EXPECT_XYZ(hit.point, 30000, 40000, 0.5);
    EXPECT(nearest(AT(0.5, 0, 0.5), 49999).flags == 0);
}

Test(distances, bad_calls_name_their_cause) {
    tuff_hit hit;
    REFUSED(tuff_find_distance(context, world, NULL, &(tuff_point){0}, 65537, NULL, &hit), ARGUMENT,
            "limit");
    EXPECT(hit.flags == TUFF_HIT_INVALID);
    REFUSED(
        tuff_find_distance(context, world, NULL, &(tuff_point){.position.x = NAN}, 1, NULL, &hit),
        ARGUMENT, "position");
    REFUSED(tuff_find_distances(context, world, NULL, &(tuff_distances){0}, NULL, &(tuff_hits){0}),
            ARGUMENT, "tuff_default_distances");
}
