#include <math.h>
#include <string.h>

#include "kernel/fixture.h"

FIXTURE(colliders);

#define ROOT_HALF 0.70710678118654752
#define EIGHTH_TURN(x, y, z)                                                                       \
    ((tuff_quat){0.38268343f * (x), 0.38268343f * (y), 0.38268343f * (z), 0.92387953f})
#define ROOM 64

static tuff_collider capsule(tuff_dvec3 at, tuff_vec3 axis, double radius) {
    tuff_collider made = tuff_default_collider();
    made.kind = TUFF_COLLIDER_CAPSULE;
    made.center = at;
    made.axis = axis;
    made.radius = (float)radius;
    return made;
}

static tuff_collider turned(tuff_dvec3 at, tuff_vec3 half, tuff_quat rotation) {
    tuff_collider made = tuff_default_collider();
    made.kind = TUFF_COLLIDER_TURNED_BOX;
    made.center = at;
    made.half = half;
    made.rotation = rotation;
    return made;
}

static tuff_collider ball(tuff_dvec3 at, double radius) {
    return capsule(at, CUBE(0), radius);
}

static tuff_collider upright(tuff_dvec3 at, tuff_vec3 half) {
    return turned(at, half, (tuff_quat){0, 0, 0, 1});
}

static bool overlaps(tuff_collider shape) {
    tuff_hit hit;
    OK(tuff_overlap_collider(context, world, entities, &shape, &filter, &hit));
    return hit.flags == TUFF_HIT;
}

static tuff_hit cast(tuff_collider shape, tuff_vec3 direction, double length) {
    tuff_hit hit;
    shape.direction = direction;
    shape.length = (float)length;
    OK(tuff_cast_collider(context, world, entities, &shape, &filter, &hit));
    return hit;
}

static float depths[ROOM];
static tuff_vec3 normals[ROOM];

static size_t measure(tuff_collider shape) {
    tuff_contact_list list = tuff_default_contact_list();
    list.capacity = ROOM;
    list.depth = depths;
    list.normal = normals;
    OK(tuff_list_collider_contacts(context, world, entities, &shape, &filter, &list));
    cr_assert_leq(list.count, ROOM);
    return list.count;
}

static bool same_hit(tuff_hit a, tuff_hit b) {
    return a.flags == b.flags && a.distance == b.distance && a.block == b.block &&
           vec_distance(VEC_OF(a.normal), VEC_OF(b.normal)) == 0 &&
           vec_distance(VEC_OF(a.point), VEC_OF(b.point)) == 0;
}

/** A slope of 45 degrees, y = x, on stone. */
static void lay_ramp(void) {
    for (int x = -8; x < 8; x++) {
        fill(CELL(x, -12, -8), CELL(x, x - 1, 7), STONE);
        fill(CELL(x, x, -8), CELL(x, x, 7), RAMP);
    }
}

Test(colliders, a_box_on_its_edge_lands_on_that_edge) {
    lay_floor();
    const tuff_hit hit =
        cast(turned(AT(0.25, 3, 0.5), CUBE(0.5), EIGHTH_TURN(0, 0, 1)), BY(0, -1, 0), 5);
    EXPECT_NEAR(hit.distance, 3 - ROOT_HALF);
    EXPECT_XYZ(hit.normal, 0, 1, 0);
    EXPECT(hit.point.y == 0 && fabs(hit.point.x - 0.25) < 1e-4);
}

Test(colliders, a_turned_box_passes_a_corner_that_its_bounds_would_hit) {
    put(0, 0, 0, STONE);
    EXPECT(!overlaps(turned(AT(1.36, 0.5, 1.36), CUBE(0.5), EIGHTH_TURN(0, 1, 0))));
    EXPECT(overlaps(turned(AT(1.35, 0.5, 1.35), CUBE(0.5), EIGHTH_TURN(0, 1, 0))));
    const tuff_hit hit =
        cast(turned(AT(3, 0.5, 3), CUBE(0.5), EIGHTH_TURN(0, 1, 0)), BY(-1, 0, -1), 5);
    EXPECT_NEAR(hit.distance, 4 * ROOT_HALF - 0.5);
    EXPECT_XYZ(hit.normal, ROOT_HALF, 0, ROOT_HALF);
}

Test(colliders, a_capsule_meets_an_edge_with_its_side) {
    put(0, 0, 0, STONE);
    const tuff_hit hit = cast(capsule(AT(3, 3, 0.5), BY(2, -2, 0), 0.25), BY(-1, -1, 0), 5);
    EXPECT_NEAR(hit.distance, 4 * ROOT_HALF - 0.25);
    EXPECT_XYZ(hit.normal, ROOT_HALF, ROOT_HALF, 0);
    EXPECT_XYZ(hit.point, 1, 1, 0.5);
}

Test(colliders, a_round_end_clears_an_edge_that_its_bounds_cut_and_hits_what_follows) {
    put(1, -1, -1, STONE);
    put(2, 0, 0, STONE);
    for (int i = 0; i < 2; i++) {
        const tuff_collider shape = capsule(AT(0.4, 0.3 + 0.25 * i, 0.3), BY(0, 0.25 * i, 0), 0.4);
        const tuff_hit hit = cast(shape, BY(1, -0.005, -0.005), 1.5);
        EXPECT_XYZ(hit.cell, 2, 0, 0);
    }
}

Test(colliders, a_blade_names_every_body_along_it_in_order_of_id) {
    tuff_entity ids[11], named[ROOM];
    for (int i = 0; i < 11; i++) {
        ids[i] = add_body(TUFF_ENTITY_MOVER, AT(5 - i, 1, 0.3), PLAYER);
    }
    add_body(TUFF_ENTITY_MOVER, AT(0, 1, 0.4), PLAYER);
    const tuff_collider blade = capsule(AT(0, 1, -0.04), BY(6, 0, 0), 0.05);
    tuff_contact_list list = tuff_default_contact_list();
    list.capacity = ROOM;
    list.entity = named;
    OK(tuff_list_collider_contacts(context, world, entities, &blade, NULL, &list));
    EXPECT(list.count == 11 && memcmp(ids, named, sizeof ids) == 0);
}

Test(colliders, what_rests_on_a_floor_slides_over_its_seams) {
    lay_floor();
    const tuff_collider resting[] = {
        capsule(AT(-30, 0.25, 0), BY(0.7, 0, 0.4), 0.25),
        capsule(AT(-30, 0, 0.3), BY(0.7, 0, -0.9), 0), capsule(AT(-30, 1, 0), BY(0, 0.75, 0), 0.25),
        turned(AT(-30, 0.5, 0), CUBE(0.5), EIGHTH_TURN(0, 1, 0)),
        turned(AT(-30, ROOT_HALF, 0), CUBE(0.5), EIGHTH_TURN(1, 0, 0))};
    for (size_t i = 0; i < COUNT_OF(resting); i++) {
        cr_expect(!overlaps(resting[i]) && !cast(resting[i], BY(1, 0, 0.25), 60).flags, "%zu", i);
        const tuff_hit hit = cast(resting[i], BY(1, -0.001, 0), 60);
        cr_expect(hit.flags == TUFF_HIT && hit.distance < 0.01 && hit.normal.y == 1, "%zu", i);
    }
}

Test(colliders, no_cast_at_a_seam_reports_a_buried_face) {
    lay_ramp();
    fill(CELL(20, -1, -8), CELL(39, -1, 7), STONE);
    for (int i = 0; i < 16 * 9; i++) {
        const double x = (i % 4) * 0.25, z = (i / 4 % 4) * 0.25;
        const tuff_vec3 down = BY(i / 16 % 3 * 0.5 - 0.5, -1, i < 48 ? -0.5 : i < 96 ? 0 : 0.5);
        for (int ramp = 0; ramp < 2; ramp++) {
            const tuff_dvec3 at = AT(x + (ramp ? 0 : 30), 3, z);
            const tuff_collider shapes[] = {capsule(at, BY(0.5, 0.5, 0), 0.25),
                                            capsule(at, BY(0, 0, 1), 0.5),
                                            capsule(at, BY(0, 1, 0), 0),
                                            turned(at, CUBE(0.5), EIGHTH_TURN(0, 0, 1)),
                                            turned(at, CUBE(0.5), EIGHTH_TURN(0, 1, 0)),
                                            turned(at, BY(0.25, 0.5, 1), (tuff_quat){1, 0, 0, 1})};
            for (size_t k = 0; k < COUNT_OF(shapes); k++) {
                const tuff_hit hit = cast(shapes[k], down, 12);
                EXPECT_XYZ(hit.normal, ramp ? -ROOT_HALF : 0, ramp ? ROOT_HALF : 1, 0);
            }
        }
    }
}

Test(colliders, a_capsule_with_no_axis_is_a_sphere_and_an_unturned_box_a_box) {
    generator g = {7};
    lay_ramp();
    for (int i = 0; i < 200; i++) {
        const tuff_dvec3 at = dvec3_of(random_vec(&g, -4, 4));
        const tuff_vec3 way = vec3_of(random_vec(&g, -1, 1)), half = vec3_of(random_vec(&g, 0, 1));
        EXPECT(same_hit(cast(ball(at, half.x), way, 6), cast_sphere(at, half.x, way, 6)));
        EXPECT(same_hit(cast(upright(at, half), way, 6), cast_box(at, half, way, 6)));
    }
}

Test(colliders, the_largest_and_longest_keep_their_accuracy) {
    put(60000, 0, 0, STONE);
    const tuff_hit far = cast(capsule(AT(0, 0.5, 0.5), BY(1, 1, 0), 0.25), BY(1, 0, 0), 65536),
                   large = cast(turned(AT(54000, 0.5, 0.5), CUBE(4096), EIGHTH_TURN(0, 1, 0)),
                                BY(1, 0, 0), 1000);
    EXPECT(fabs(far.distance - (59999.5 - 0.5 * ROOT_HALF)) < 0.12);
    EXPECT(fabs(large.distance - (6000 - 8192 * ROOT_HALF)) < 0.012);
    EXPECT(overlaps(capsule(AT(56000, 4000.5, 4000.5), BY(4096, -4096, -4096), 0.01)));
}

/** Entities come by another source, which skips no chunk and keeps no order. */
Test(colliders, huge_ones_meet_scattered_cubes_as_they_meet_bodies_in_the_same_places) {
    generator g = {21};
    for (int i = 0; i < 300; i++) {
        const vec cell = vec_snap(random_vec(&g, -150, 150), 1);
        put((int64_t)cell.v[0], (int64_t)cell.v[1], (int64_t)cell.v[2], STONE);
        add_body(TUFF_ENTITY_SOLID, dvec3_of(vec_add(cell, VEC(0.5, 0.5, 0.5))), CUBE(0.5));
    }
    int hits = 0;
    for (int i = 0; i < 120; i++) {
        const vec from = random_vec(&g, -300, 300);
        const tuff_dvec3 at = dvec3_of(from);
        tuff_collider shape = i % 4 == 0   ? ball(at, 45)
                              : i % 4 == 1 ? capsule(at, BY(60, -50, 40), 3)
                              : i % 4 == 2 ? turned(at, BY(70, 1, 50), EIGHTH_TURN(0.6f, 0, 0.8f))
                                           : upright(at, BY(40, 20, 30));
        shape.direction = vec3_of(vec_scale(from, -1));
        shape.length = 900;
        tuff_hit block, body;
        OK(tuff_cast_collider(context, world, NULL, &shape, NULL, &block));
        OK(tuff_cast_collider(context, NULL, entities, &shape, NULL, &body));
        EXPECT(block.flags == body.flags && fabsf(block.distance - body.distance) < 1e-3f);
        hits += block.flags == TUFF_HIT;
        shape.center = dvec3_of(vec_scale(from, 0.5));
        OK(tuff_overlap_collider(context, world, NULL, &shape, NULL, &block));
        OK(tuff_overlap_collider(context, NULL, entities, &shape, NULL, &body));
        EXPECT(block.flags == body.flags);
    }
    EXPECT(hits > 60);
}

Test(colliders, a_slanting_pole_lists_its_contacts_from_only_the_chunks_that_it_meets) {
    fill(CELL(0, 0, 0), CELL(16 * DIM - 1, 16 * DIM - 1, 16 * DIM - 1), STONE);
    const double middle = 8 * DIM;
    tuff_colliders pole = tuff_default_colliders();
    pole.count = 1;
    pole.kind = TUFF_COLLIDER_CAPSULE;
    pole.center = tuff_positions_f64(&middle, &middle, &middle);
    pole.axis = CUBE(middle - 0.5);
    pole.radius = 0.25f;
    tuff_stage_counts stages;
    tuff_contact_list list = tuff_default_contact_list();
    list.stages = &stages;
    OK(tuff_list_contacts(context, world, NULL, &pole, NULL, &list));
    /* The cells of the diagonal, and six more around each corner between two of those. */
    EXPECT(list.count == 16 * DIM + 6 * (16 * DIM - 1));
    EXPECT(stages.chunks_rejected == 16 * 16 * 16 - (16 + 6 * 15));
}

Test(colliders, what_lies_across_a_floor_is_pushed_straight_up) {
    fill(CELL(-8, -3, -8), CELL(7, -1, 7), STONE);
    fill(CELL(0, -1, -8), CELL(7, -1, -1), TOP_SLAB);
    generator g = {1};
    for (int i = 0; i < 300; i++) {
        const double depth = random_real(&g, 0.01, 0.4);
        const vec at = i % 2 ? random_vec(&g, -1, 1) : vec_snap(random_vec(&g, -1, 1), 0.25);
        const double x = at.v[0], z = at.v[2];
        const tuff_collider shapes[] = {
            upright(AT(x, 0.3 - depth, z), CUBE(0.3)), ball(AT(x, 0.5 - depth, z), 0.5),
            capsule(AT(x, 0.35 - depth, z), BY(0.8, 0.1, 0.3), 0.25),
            turned(AT(x, ROOT_HALF - depth, z), CUBE(0.5), EIGHTH_TURN(1, 0, 0))};
        for (size_t k = 0; k < COUNT_OF(shapes); k++) {
            const size_t count = measure(shapes[k]);
            EXPECT(count > 0);
            for (size_t n = 0; n < count; n++) {
                EXPECT_XYZ(normals[n], 0, 1, 0);
                EXPECT_NEAR(depths[n], depth);
            }
        }
    }
}

Test(colliders, what_lies_across_a_ramp_is_pushed_along_its_normal) {
    lay_ramp();
    generator g = {2};
    for (int i = 0; i < 300; i++) {
        const double depth = random_real(&g, 0.01, 0.3);
        const vec at = i % 2 ? random_vec(&g, -2, 2) : vec_snap(random_vec(&g, -2, 2), 0.25);
        const double x = at.v[0], z = at.v[2];
        const tuff_collider shapes[] = {
            upright(AT(x, x + 0.6 - depth / ROOT_HALF, z), CUBE(0.3)),
            ball(AT(x, x + (0.5 - depth) / ROOT_HALF, z), 0.5),
            capsule(AT(x, x + (0.25 - depth) / ROOT_HALF, z), BY(0.5, 0.5, 0.7), 0.25),
            turned(AT(x, x + (0.5 - depth) / ROOT_HALF, z), CUBE(0.5), EIGHTH_TURN(0, 0, 1))};
        for (size_t k = 0; k < COUNT_OF(shapes); k++) {
            const size_t count = measure(shapes[k]);
            EXPECT(count > 0);
            for (size_t n = 0; n < count; n++) {
                EXPECT_XYZ(normals[n], -ROOT_HALF, ROOT_HALF, 0);
                EXPECT_NEAR(depths[n], depth);
            }
        }
    }
}

Test(colliders, in_a_corner_each_push_is_the_floors_or_the_walls) {
    fill(CELL(-8, -3, -8), CELL(7, -1, 7), STONE);
    fill(CELL(0, 0, -8), CELL(7, 5, 7), STONE);
    cr_assert_eq(measure(upright(AT(-0.25, 0.2, 0.29), CUBE(0.3))), 6);
    for (int i = 0; i < 6; i++) {
        const bool floor = i == 0 || i == 2;
        EXPECT_XYZ(normals[i], floor ? 0 : -1, floor ? 1 : 0, 0);
        EXPECT_NEAR(depths[i], floor ? 0.1 : 0.05);
    }
}

Test(colliders, a_ball_on_a_ledge_is_pushed_from_the_edge_and_not_from_its_seams) {
    fill(CELL(-8, -1, -8), CELL(-1, -1, 7), STONE);
    cr_assert_eq(measure(ball(AT(0.3, 0.3, 0.1), 0.5)), 2);
    for (int i = 0; i < 2; i++) {
        EXPECT_XYZ(normals[i], ROOT_HALF, ROOT_HALF, 0);
        EXPECT_NEAR(depths[i], 0.5 - 0.6 * ROOT_HALF);
    }
}

Test(colliders, a_push_clears_both_steps_of_a_stair) {
    put(0, 0, 0, STAIRS);
    cr_assert_eq(measure(upright(AT(0.33, 0.66, 0.5), CUBE(0.2))), 1);
    EXPECT_NEAR(depths[0], 0.05);
    EXPECT_XYZ(normals[0], -0.6, 0.8, 0);
}

Test(colliders, a_crowd_is_listed_by_id_with_or_without_a_column_of_ids) {
    enum { CROWD = 2500 };
    static tuff_entity_def defs[CROWD];
    static tuff_entity ids[CROWD], named[CROWD];
    static float with_ids[CROWD], alone[CROWD];
    for (int i = 0; i < CROWD; i++) {
        defs[i] = tuff_default_entity_def();
        defs[i].center = AT((i * 37 % 50) * 0.5, 0.5 + i * 1e-4, (i * 11 % 47) * 0.5);
        defs[i].half = CUBE(0.5);
    }
    OK(tuff_entities_add(context, entities, defs, CROWD, ids));
    OK(tuff_entities_commit(context, entities));
    const tuff_collider sheet = upright(AT(12, 0, 12), BY(20, 0.5, 20));
    tuff_contact_list list = tuff_default_contact_list();
    list.capacity = CROWD - 100;
    list.depth = alone;
    OK(tuff_list_collider_contacts(context, world, entities, &sheet, NULL, &list));
    cr_assert_eq(list.count, CROWD);
    list.depth = with_ids;
    list.entity = named;
    OK(tuff_list_collider_contacts(context, world, entities, &sheet, NULL, &list));
    for (int i = 0; i < CROWD - 100; i++) {
        cr_assert(named[i] == ids[i] && alone[i] == with_ids[i], "%d", i);
        EXPECT_NEAR(alone[i], 0.5 - i * 1e-4);
    }
    EXPECT(!named[CROWD - 100] && alone[CROWD - 100] == 0);
}

Test(colliders, bad_input_is_refused_by_name) {
    tuff_hit hit;
    uint8_t flags[2];
    tuff_collider one = turned(AT(0, 0, 0), CUBE(1), (tuff_quat){0});
    REFUSED(tuff_overlap_collider(context, world, NULL, &one, NULL, &hit), ARGUMENT, "rotation");
    one = capsule(AT(0, 0, 0), BY(0, 4097, 0), 1);
    REFUSED(tuff_overlap_collider(context, world, NULL, &one, NULL, &hit), ARGUMENT, "axis");
    one = capsule(AT(0, 0, 0), BY(0, 1, 0), -1);
    REFUSED(tuff_overlap_collider(context, world, NULL, &one, NULL, &hit), ARGUMENT, "radius");
    one.radius = 1;
    REFUSED(tuff_cast_collider(context, world, NULL, &one, NULL, &hit), ARGUMENT, "direction");
    REFUSED(tuff_list_collider_contacts(context, world, NULL, &one, NULL, &(tuff_contact_list){0}),
            ARGUMENT, "tuff_default_contact_list");
    one.kind = (tuff_collider_kind)5;
    REFUSED(tuff_overlap_collider(context, world, NULL, &one, NULL, &hit), ARGUMENT, "kind");
    REFUSED(tuff_cast_collider(context, world, NULL, &(tuff_collider){0}, NULL, &hit), ARGUMENT,
            "tuff_default_collider");
    REFUSED(
        tuff_overlap_colliders(context, world, NULL, &(tuff_colliders){0}, NULL, &(tuff_hits){0}),
        ARGUMENT, "tuff_default_colliders");

    const tuff_dvec3 centers[2] = {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}};
    tuff_colliders two = tuff_default_colliders();
    two.count = 2;
    two.center = tuff_positions_interleaved(centers, 0);
    two.kinds = (const uint8_t[2]){200, TUFF_COLLIDER_POINT};
    put(0, 0, 0, STONE);
    OK(tuff_overlap_colliders(context, world, NULL, &two, NULL, &(tuff_hits){.flags = flags}));
    EXPECT(flags[0] == TUFF_HIT_INVALID && flags[1] == TUFF_HIT);
}
