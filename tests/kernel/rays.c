#include "kernel/fixture.h"

FIXTURE(rays);

#define INSIDE (TUFF_HIT | TUFF_HIT_INSIDE)

Test(rays, a_hit_has_distance_point_normal_and_cell) {
    put(3, 4, 0, DIRT);
    const tuff_hit hit = cast_ray(AT(0, 0.5, 0.5), BY(30, 40, 0), 10);
    EXPECT(hit.flags == TUFF_HIT && hit.block == DIRT && hit.entity == TUFF_NO_ENTITY);
    EXPECT_NEAR(hit.distance, 5);
    EXPECT_XYZ(hit.point, 3, 4.5, 0.5);
    EXPECT_XYZ(hit.normal, -1, 0, 0);
    EXPECT_XYZ(hit.cell, 3, 4, 0);
}

Test(rays, the_length_is_inclusive_and_a_miss_gives_all_of_it) {
    put(5, 0, 0, STONE);
    put(-6, 0, 0, STONE);
    for (int sign = -1; sign <= 1; sign += 2) {
        EXPECT(cast_ray(AT(0, 0.5, 0.5), BY(sign, 0, 0), 5).flags == TUFF_HIT);
        const tuff_hit miss = cast_ray(AT(0, 0.5, 0.5), BY(sign, 0, 0), 4.999);
        EXPECT(!miss.flags && miss.distance == 4.999f && miss.block == TUFF_AIR);
        EXPECT_XYZ(miss.point, sign * 4.999, 0.5, 0.5);
    }
}

Test(rays, one_along_a_face_follows_the_half_open_cells) {
    put(2, 0, 0, STONE);
    EXPECT(cast_ray(AT(0, 0, 0), BY(1, 0, 0), 5).flags &&
           cast_ray(AT(0, 0, 0), BY(1, -0.0, -0.0), 5).flags);
    EXPECT(!cast_ray(AT(0, 1, 0.5), BY(1, 0, 0), 5).flags &&
           !cast_ray(AT(0, 0.5, 1), BY(1, 0, 0), 5).flags);
}

Test(rays, none_slips_between_blocks_that_share_an_edge) {
    put(1, 0, 0, STONE);
    put(0, 1, 0, STONE);
    EXPECT_NEAR(cast_ray(AT(0.5, 0.5, 0.5), BY(1, 1, 0), 5).distance, sqrt(0.5));
    EXPECT_NEAR(cast_ray(AT(1.5, 1.5, 0.5), BY(-1, -1, 0), 5).distance, sqrt(0.5));
}

Test(rays, starting_inside_is_a_hit_at_zero) {
    put(0, 0, 0, STONE);
    put(2, 0, 0, RAMP);
    add_body(TUFF_ENTITY_MOVER, AT(4.75, 0, 0.5), PLAYER);
    for (int x = 0; x <= 4; x += 2) {
        const tuff_hit hit = cast_ray(AT(x + 0.75, 0.25, 0.5), BY(0, 1, 0), x);
        EXPECT(hit.flags == INSIDE && hit.distance == 0);
        EXPECT_XYZ(hit.normal, 0, 0, 0);
    }
}

Test(rays, starting_on_a_surface_hits_only_when_heading_in) {
    put(0, 0, 0, STONE);
    put(4, 0, 0, LATTICE);
    put(8, 0, 0, CODED_CUBE);
    add_body(TUFF_ENTITY_SOLID, AT(12.5, 0.5, 0.5), CUBE(0.5));
    for (int i = 0; i < 4 * 6; i++) {
        const int axis = i / 2 % 3, x = i / 6 * 4;
        const vec outward = vec_axis(axis, i % 2 ? 1 : -1);
        vec start = VEC(x + 0.125, 0.125, 0.125);
        start.v[axis] += i % 2 ? 0.875 : -0.125;
        EXPECT(!cast_ray(dvec3_of(start), vec3_of(outward), 1).flags);
        const tuff_hit hit = cast_ray(dvec3_of(start), vec3_of(vec_scale(outward, -1)), 1);
        EXPECT(hit.flags == TUFF_HIT && hit.distance == 0);
        expect_near(VEC_OF(hit.normal), outward, __LINE__);
    }
}

Test(rays, a_seam_in_the_floor_gives_the_floor_s_normal) {
    lay_floor();
    fill(CELL(10, -1, -5), CELL(20, -1, 5), TOP_SLAB);
    for (int i = 0; i < 8; i++) {
        const int x = i & 1 ? 1 : -1, z = i & 2 ? 1 : -1;
        EXPECT_XYZ(cast_ray(AT(i & 4 ? 15 : 0, 2, 0), BY(x, -1, z), 9).normal, 0, 1, 0);
    }
}

Test(rays, a_ramp_is_hit_on_its_slope) {
    put(0, 0, 0, RAMP);
    const tuff_hit hit = cast_ray(AT(0.25, 3, 0.5), BY(0, -1, 0), 5);
    EXPECT_NEAR(hit.distance, 2.75);
    EXPECT_XYZ(hit.normal, -sqrt(0.5), sqrt(0.5), 0);
    EXPECT(!cast_ray(AT(0.25, 0.5, -1), BY(0, 0, 1), 5).flags);
}

Test(rays, a_fence_is_hit_from_the_chunk_above_it) {
    put(0, -1, 0, FENCE);
    const tuff_hit hit = cast_ray(AT(-50, 0.25, 0.5), BY(1, 0, 0), 100);
    EXPECT_NEAR(hit.distance, 50.375);
    EXPECT_XYZ(hit.cell, 0, -1, 0);
}

Test(rays, the_nearest_of_blocks_and_entities_wins_unless_ignored) {
    put(5, 0, 0, STONE);
    const tuff_entity near = add_body(TUFF_ENTITY_MOVER, AT(3, 0, 0), CUBE(1));
    add_body(TUFF_ENTITY_MOVER, AT(8, 0, 0), CUBE(1));
    tuff_hit hit = cast_ray(AT(0, 0.5, 0.5), BY(1, 0, 0), 20);
    EXPECT(hit.entity == near && hit.distance == 2 && hit.block == TUFF_AIR);
    const tuff_ray ray = {AT(0, 0.5, 0.5), BY(1, 0, 0), 20, near};
    OK(tuff_cast_ray(context, world, entities, &ray, NULL, &hit));
    EXPECT(hit.block == STONE && hit.entity == TUFF_NO_ENTITY);
}

Test(rays, can_stop_at_a_missing_chunk) {
    fill(CELL(0, 0, 0), CELL(DIM, 0, 0), TUFF_AIR);
    put(3 * DIM, 0, 0, STONE);
    EXPECT(cast_ray(AT(1, 0.5, 0.5), BY(1, 0, 0), 500).flags == TUFF_HIT);
    filter.unloaded = TUFF_UNLOADED_STOP;
    tuff_hit hit = cast_ray(AT(1, 0.5, 0.5), BY(1, 0, 0), 500);
    EXPECT(hit.flags == TUFF_HIT_UNLOADED && hit.distance == 2 * DIM - 1);
    hit = cast_ray(AT(-1, 0.5, 0.5), BY(1, 0, 0), 500);
    EXPECT(hit.flags == TUFF_HIT_UNLOADED && hit.distance == 0);
}

Test(rays, the_longest_are_right_to_two_parts_in_a_million) {
    fill(CELL(37000, 36990, 36990), CELL(37000, 37010, 37010), STONE);
    const tuff_hit hit = cast_ray(AT(0, 0.25, 0.5), BY(1, 1, 1), TUFF_MAX_LENGTH);
    EXPECT(fabs(hit.distance / (37000 * sqrt(3)) - 1) < 2e-6);
    EXPECT_XYZ(hit.cell, 37000, 37000, 37000);
}

Test(rays, one_finds_a_lone_block_or_sensor_at_any_height_above_a_chunk_s_floor) {
    filter.sensors = true;
    put(0, 0, 0, STONE);
    for (int i = 0; i < 2 * DIM; i++) {
        const int y = (int)DIM - 1 - i / 2, id = i % 2 ? DIRT : WATER;
        put(5, y, 5, id);
        EXPECT(cast_ray(AT(-3, y + 0.5, 5.5), BY(1, 0, 0), 99).block == id);
        EXPECT(cast_ray(AT(5.5, 40, 5.5), BY(0, -1, 0), 99).block == id);
        put(5, y, 5, TUFF_AIR);
    }
}

Test(rays, a_batch_passes_a_missing_chunk_beside_water_while_others_lie_far_off) {
    put(0, 0, 0, WATER);
    put(-DIM * 3, 1, 0, STONE);
    put(30000000, 0, 0, STONE);
    const double x[2] = {0.5, 0.5}, y[2] = {1.5, 1.5}, z[2] = {0.5, 0.5};
    const float west[2] = {-1, -1}, none[2] = {0, 0};
    const tuff_rays rays = {.count = 2,
                            .origin = tuff_positions_f64(x, y, z),
                            .direction = {west, none, none, 0},
                            .length = 200};
    float distance[2];
    OK(tuff_cast_rays(context, world, NULL, &rays, NULL, &(tuff_hits){.distance = distance}));
    EXPECT_NEAR(distance[1], (double)DIM * 3 - 0.5);
}

static uint8_t test_sound(tuff_dvec3 source, tuff_dvec3 listener, tuff_layers layer) {
    const tuff_sound sound = {source, listener, layer, 0};
    tuff_hit hit;
    OK(tuff_test_sound(context, world, entities, &sound, &filter, &hit));
    return hit.flags;
}

Test(rays, a_sound_passes_walls_whose_audio_mask_names_it) {
    put(2, 0, 0, GLASS);
    put(3, 0, 0, WATER);
    filter.layers = TUFF_LAYERS_NONE;
    EXPECT(!test_sound(AT(0, 0.5, 0.5), AT(5, 0.5, 0.5), TUFF_LAYERS(1)));
    EXPECT(test_sound(AT(0, 0.5, 0.5), AT(5, 0.5, 0.5), TUFF_LAYERS(2)) == TUFF_HIT);
}

Test(rays, either_end_of_a_sound_may_lie_on_a_wall) {
    put(-1, 0, 0, STONE);
    put(4, 0, 0, STONE);
    EXPECT(!test_sound(AT(0, 0.25, 0.5), AT(4, 0.75, 0.25), 1));
    EXPECT(!test_sound(AT(4, 0.25, 0.5), AT(0, 0.75, 0.25), 1));
    EXPECT(!test_sound(AT(2, 0.5, 0.5), AT(2, 0.5, 0.5), 1));
    add_body(TUFF_ENTITY_MOVER, AT(1, 0, 0), CUBE(1));
    EXPECT(!test_sound(AT(0, 0.5, 0.5), AT(4, 0.5, 0.5), 1));
    add_body(TUFF_ENTITY_SOLID, AT(2, 0, 0), CUBE(1));
    EXPECT(test_sound(AT(0, 0.5, 0.5), AT(4, 0.5, 0.5), 1) == TUFF_HIT);
}

Test(rays, a_tie_at_an_edge_does_not_depend_on_a_cube_that_the_mask_ignores) {
    put(0, 0, 0, STONE);
    put(0, 1, 0, RAMP);
    filter.mask = GLASS_LAYER;
    for (int round = 0; round < 2; round++) {
        const tuff_hit hit = cast_ray(AT(-2, 0, 0.5), BY(2, 1, 0), 9);
        EXPECT_XYZ(hit.point, 0, 1, 0.5);
        EXPECT_XYZ(hit.cell, 0, 1, 0);
        put(5, 5, 5, GLASS);
    }
}
