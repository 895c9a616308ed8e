#include <string.h>

#include "kernel/fixture.h"

FIXTURE(moves);

Test(moves, a_box_senses_what_it_is_pushed_out_of) {
    put(1, 0, 0, WATER);
    put(1, 1, 0, STONE);
    const tuff_move_result result = move_box(AT(0.701, 1, 0.5), PLAYER, BY(0, 0, 0));
    EXPECT_NEAR(result.center.x, 0.7);
    EXPECT(result.sensed == WATER_LAYER);
}

#define IN_BOTH_MODES for (mover.mode = 0; mover.mode <= TUFF_MODE_AXES; mover.mode++)
#define LANDED (TUFF_MOVE_GROUNDED | TUFF_BLOCKED_NEG_Y)

Test(moves, landing_gives_ground_support_and_clipped_velocity) {
    lay_floor();
    IN_BOTH_MODES {
        const tuff_move_result r = move_box(AT(2.5, 3, 3.5), PLAYER, BY(0.1, -9, 0));
        EXPECT(r.flags == LANDED && r.support_block == STONE && r.stepped == 0);
        EXPECT_XYZ(r.center, 2.6, 0.9, 3.5);
        EXPECT_XYZ(r.velocity, 0.1, 0, 0);
        EXPECT_XYZ(r.ground_normal, 0, 1, 0);
        EXPECT_XYZ(r.support_cell, 2, -1, 3);
    }
}

Test(moves, a_box_at_rest_keeps_every_bit) {
    lay_floor();
    IN_BOTH_MODES {
        const tuff_dvec3 rest = walk(AT(0.1, 1, 0.7), BY(0, -0.08, 0), 5).center;
        const tuff_move_result r = walk(rest, BY(0, -0.08, 0), 500);
        EXPECT(r.flags == LANDED && vec_distance(VEC_OF(r.center), VEC_OF(rest)) == 0);
    }
}

Test(moves, nothing_tunnels_through_a_pane) {
    fill(CELL(100, -2, -2), CELL(100, 2, 2), PANE);
    IN_BOTH_MODES {
        EXPECT_NEAR(move_box(AT(0, 0, 0), PLAYER, BY(60000, 0, 0)).center.x, 100.1375);
        EXPECT_NEAR(move_box(AT(0, 0, 0), CUBE(0), BY(60000, 0, 0)).center.x, 100.4375);
    }
}

Test(moves, a_box_slides_along_wall_and_floor_without_snagging) {
    lay_floor();
    fill(CELL(-40, 0, 1), CELL(39, 3, 1), STONE);
    fill(CELL(5, 0, 1), CELL(9, 3, 1), SPLIT_CUBE);
    fill(CELL(-9, -1, 0), CELL(-5, -1, 0), TOP_SLAB);
    IN_BOTH_MODES {
        const tuff_move_result r = walk(AT(-20, 0.9, 0.7), BY(0.25, -0.1, 0.2), 160);
        EXPECT_XYZ(r.center, 20, 0.9, 0.7);
        EXPECT(r.flags == (LANDED | TUFF_BLOCKED_POS_Z));
    }
}

/** For some of these starts it comes to the floor and to the buried side of a wedge at once. */
Test(moves, a_floor_of_wedges_does_not_turn_a_box_along_their_diagonal) {
    fill(CELL(-2, -1, -2), CELL(2, -1, 2), SPLIT_CUBE);
    for (int steps = -1024; steps < 1024; steps++) {
        const double x = 0.25 + steps * 0x1p-24;
        const tuff_move_result end =
            move_box(AT(x, 0.25, 0.25), CUBE(0.25), BY(0.25, -0.125, 0.125));
        EXPECT_XYZ(end.center, x + 0.25, 0.25, 0.375);
    }
}

Test(moves, a_box_of_billions_of_cells_lands_slides_and_is_guarded_as_a_small_one_is) {
    fill(CELL(-1024, -1, -1024), CELL(1023, -1, 1023), STONE);
    fill(CELL(-1024, 0, 1020), CELL(1023, 0, 1020), FENCE);
    put(100, -1, 20, DIRT);
    tuff_move_result end = move_box(AT(0.5, 1003, -30), CUBE(1000), BY(100, -50, 60));
    EXPECT_XYZ(end.center, 100.5, 1000, 20.375);
    EXPECT(end.flags == (TUFF_BLOCKED_NEG_Y | TUFF_BLOCKED_POS_Z | TUFF_MOVE_GROUNDED));
    EXPECT(end.support_block == DIRT);
    end = move_box(AT(0, 0, 0), CUBE(4096), BY(1, -2, 3));
    EXPECT(end.flags == TUFF_MOVE_STUCK && end.center.y == -2);
    mover.edge_guard = true;
    end = move_box(AT(0, 1000, 0), CUBE(1000), BY(60000, -1, 0));
    EXPECT(end.flags & TUFF_MOVE_GROUNDED && end.center.x > 2023.9 && end.center.x < 2024);
    mover.unloaded = TUFF_UNLOADED_STOP;
    EXPECT(move_box(AT(0, 4096, 0), CUBE(4096), BY(1, 0, 0)).flags & TUFF_MOVE_UNLOADED);
    end = move_box(AT((double)WORLD_EDGE - 4, 0, 0), CUBE(10), BY(-1, 0, 0));
    EXPECT(end.flags == TUFF_MOVE_UNLOADED);
}

Test(moves, a_box_passes_a_gap_of_its_own_size) {
    fill(CELL(2, -1, -1), CELL(6, 1, 1), STONE);
    fill(CELL(2, 0, 0), CELL(6, 0, 0), TUFF_AIR);
    IN_BOTH_MODES {
        EXPECT_XYZ(move_box(AT(0, 0.5, 0.5), CUBE(0.5), BY(9, 0, 0)).center, 9, 0.5, 0.5);
    }
}

Test(moves, a_particle_rests_on_a_floor_and_crosses_its_seams) {
    lay_floor();
    IN_BOTH_MODES {
        tuff_move_result r = {.center = AT(0, 1, 0)};
        for (int tick = 0; tick < 20; tick++) {
            r = move_box(r.center, CUBE(0), BY(0.5, -0.5, 0));
        }
        EXPECT_XYZ(r.center, 10, 0, 0);
        EXPECT(r.flags == LANDED);
    }
}

Test(moves, axes_mode_takes_y_then_the_longer_axis_and_x_on_a_tie) {
    put(1, 0, 1, STONE);
    mover.mode = TUFF_MODE_AXES;
    EXPECT_XYZ(move_box(AT(0.5, 0.5, 0.5), CUBE(0.5), BY(1, 0, 1)).center, 1.5, 0.5, 0.5);
    EXPECT_XYZ(move_box(AT(0.5, 0.5, 0.5), CUBE(0.5), BY(1, 0, 1.25)).center, 0.5, 0.5, 1.75);
    EXPECT_XYZ(move_box(AT(0.5, 1.5, 1.5), CUBE(0.5), BY(3, -1, 0)).center, 0.5, 0.5, 1.5);
}

Test(moves, only_slide_mode_is_grounded_with_no_downward_motion) {
    lay_floor();
    IN_BOTH_MODES {
        EXPECT(move_box(AT(0, 0.9, 0), PLAYER, BY(0.2, 0, 0)).flags ==
               (mover.mode == TUFF_MODE_SLIDE ? TUFF_MOVE_GROUNDED : 0));
    }
}

Test(moves, a_step_climbs_what_is_low_enough) {
    lay_floor();
    put(1, 0, 0, SLAB);
    put(1, 0, 5, STONE);
    mover.step = 0.6f;
    IN_BOTH_MODES {
        const tuff_move_result r = move_box(AT(0.6, 0.9, 0.5), PLAYER, BY(0.3, -0.1, 0));
        EXPECT_XYZ(r.center, 0.9, 1.4, 0.5);
        EXPECT_NEAR(r.stepped, 0.5);
        EXPECT(r.flags & TUFF_MOVE_GROUNDED && !(r.flags & TUFF_BLOCKED_SIDEWAYS));
        EXPECT_NEAR(r.velocity.x, 0.3);
        EXPECT_XYZ(move_box(AT(0.6, 0.9, 5.5), PLAYER, BY(0.3, -0.1, 0)).center, 0.7, 0.9, 5.5);
        EXPECT_XYZ(move_box(AT(0.6, 1.2, 0.5), PLAYER, BY(0.3, -0.1, 0)).center, 0.7, 1.1, 0.5);
    }
}

Test(moves, a_step_fits_under_a_ceiling_but_never_enters_one) {
    lay_floor();
    fill(CELL(1, 0, 0), CELL(1, 0, 5), SLAB);
    put(1, 2, 0, STONE);
    put(1, 2, 5, TOP_SLAB);
    mover.step = 1.25f;
    IN_BOTH_MODES {
        EXPECT_XYZ(move_box(AT(0.6, 0.9, 0.5), PLAYER, BY(0.3, -0.1, 0)).center, 0.7, 0.9, 0.5);
        EXPECT_XYZ(move_box(AT(0.6, 1, 5.5), BY(0.3, 1, 0.3), BY(0.3, -0.1, 0)).center, 0.9, 1.5,
                   5.5);
    }
}

Test(moves, a_player_walks_up_stairs_and_stops_at_a_fence) {
    lay_floor();
    for (int i = 0; i < 4; i++) {
        put(i, i, 0, STAIRS);
    }
    fill(CELL(4, 3, 0), CELL(9, 3, 0), STONE);
    put(8, 3, 0, FENCE);
    put(8, 4, 0, FENCE);
    mover.step = 0.6f;
    IN_BOTH_MODES {
        EXPECT_XYZ(walk(AT(-2, 0.9, 0.5), BY(0.2, -0.1, 0), 80).center, 8.075, 4.9, 0.5);
    }
}

static void lay_long_ramp(void) {
    for (int i = 0; i < 8; i++) {
        fill(CELL(i, i, -3), CELL(i, i, 3), RAMP);
    }
}

Test(moves, on_a_ramp_a_box_keeps_its_horizontal_motion) {
    lay_floor();
    lay_long_ramp();
    const tuff_move_result r = walk(AT(-1, 0.9, 0), BY(0.2, -0.1, 0.05), 30);
    EXPECT(r.flags & TUFF_MOVE_GROUNDED && fabs(r.center.y - 6.2) < 1e-3);
    EXPECT(fabs(r.center.x - 5) < 1e-3 && fabs(r.center.z - 1.5) < 1e-3);
    EXPECT_XYZ(r.ground_normal, -sqrt(0.5), sqrt(0.5), 0);
}

Test(moves, a_box_does_not_creep_down_a_walkable_ramp) {
    lay_long_ramp();
    const tuff_dvec3 rest = walk(AT(4.25, 6, 0), BY(0, -0.3, 0), 5).center;
    const tuff_move_result r = walk(rest, BY(0, -0.3, 0), 500);
    EXPECT(r.flags & TUFF_MOVE_GROUNDED && r.center.x == 4.25);
    EXPECT(vec_distance(VEC_OF(r.center), VEC_OF(rest)) == 0);
}

Test(moves, what_is_too_steep_is_not_climbed_but_slid_down) {
    lay_floor();
    lay_long_ramp();
    mover.max_slope = 44;
    EXPECT(walk(AT(-1, 0.9, 0), BY(0.2, -0.1, 0), 30).center.y < 0.901);
    EXPECT(walk(AT(-1, 0.9, 0), BY(0.2, 0, 0), 30).center.y < 0.901);
    EXPECT(!(walk(AT(4.25, 6, 0), BY(0, -0.3, 0), 5).flags & TUFF_MOVE_GROUNDED));
    const tuff_move_result r = walk(AT(4.25, 6, 0), BY(0, -0.3, 0), 60);
    EXPECT(r.flags & TUFF_MOVE_GROUNDED && r.center.y < 0.901);
    mover.max_slope = 45;
    EXPECT(walk(AT(4.25, 6, 0), BY(0, -0.3, 0), 5).flags & TUFF_MOVE_GROUNDED);
}

Test(moves, a_step_is_no_ladder_up_a_steep_slope) {
    lay_floor();
    put(0, 0, 0, STEEP_RAMP);
    mover.step = 0.6f;
    EXPECT(walk(AT(-1, 0.9, 0.5), BY(0.2, -0.1, 0), 40).center.y < 0.9 + 0.601);
}

Test(moves, a_box_wedged_in_a_crease_does_not_jitter) {
    put(0, 0, 0, STEEP_RAMP);
    fill(CELL(-1, 0, 0), CELL(-1, 5, 0), STONE);
    const tuff_dvec3 rest = walk(AT(0.6, 4, 0.5), BY(0, -0.3, 0), 40).center;
    EXPECT(fabs(rest.x - 0.3) < 1e-3 && fabs(rest.y - 2.1) < 2e-3);
    for (int ticks = 1; ticks < 4; ticks++) {
        const tuff_dvec3 later = walk(rest, BY(0, -0.3, 0), ticks).center;
        EXPECT(vec_distance(VEC_OF(later), VEC_OF(rest)) == 0);
    }
}

Test(moves, snap_follows_a_small_drop_but_no_cliff_and_no_jump) {
    put(0, 0, 0, STONE);
    put(1, 0, 0, SLAB);
    mover.snap = 0.6f;
    IN_BOTH_MODES {
        const tuff_move_result r = move_box(AT(1.2, 1.9, 0.5), PLAYER, BY(0.3, -0.01, 0));
        EXPECT(r.flags & TUFF_MOVE_GROUNDED && r.support_block == SLAB);
        EXPECT_XYZ(r.center, 1.5, 1.4, 0.5);
        EXPECT(move_box(AT(-0.2, 1.9, 0.5), PLAYER, BY(-0.3, -0.01, 0)).center.y > 1.88);
        EXPECT_NEAR(move_box(AT(1.2, 1.9, 0.5), PLAYER, BY(0.3, 0.1, 0)).center.y, 2);
        EXPECT_NEAR(move_box(AT(1.5, 1.9, 0.5), PLAYER, BY(0.1, -0.01, 0)).center.y, 1.89);
    }
}

Test(moves, snap_keeps_the_speed_down_stairs_under_a_low_roof) {
    lay_floor();
    for (int i = 0; i < 8; i++) {
        put(i, i, 0, STONE);
        put(i, i + 4, 0, STONE);
    }
    mover.snap = 2.1f;
    IN_BOTH_MODES {
        EXPECT_XYZ(walk(AT(7.5, 8.9, 0.5), BY(-2, -0.01, 0), 3).center, 1.5, 2.9, 0.5);
    }
}

Test(moves, a_large_box_among_hundreds_of_pieces_slides_and_steps) {
    fill(CELL(-20, -1, -20), CELL(19, -1, 19), TOP_SLAB);
    fill(CELL(9, 0, -20), CELL(9, 0, 19), SLAB);
    fill(CELL(-20, 0, 9), CELL(19, 20, 9), SPLIT_CUBE);
    mover.step = 0.6f;
    IN_BOTH_MODES {
        EXPECT_XYZ(move_box(AT(0, 8, 0), CUBE(8), BY(3, -1, 2)).center, 3, 8.5, 1);
    }
}

Test(moves, the_edge_guard_stops_short_of_a_drop_deeper_than_a_step) {
    put(0, 0, 0, STONE);
    put(-1, 0, 0, SLAB);
    mover.edge_guard = true;
    mover.step = 0.6f;
    IN_BOTH_MODES {
        tuff_move_result r = walk(AT(0.5, 1.9, 0.5), BY(0.2, -0.1, 0.15), 20);
        EXPECT(r.flags & TUFF_MOVE_GROUNDED && r.center.x > 1.24 && r.center.x < 1.3);
        EXPECT(r.center.z > 1.24 && r.center.z < 1.3);
        r = walk(AT(0.5, 1.9, 0.5), BY(-0.2, -0.3, 0), 20);
        EXPECT(r.support_block == SLAB && r.center.x < -1.24 && r.center.x > -1.3);
        EXPECT_NEAR(move_box(AT(1.2, 1.9, 0.5), PLAYER, BY(0.3, 0.2, 0)).center.x, 1.5);
    }
}

Test(moves, a_shallow_overlap_is_contact_and_a_deep_one_is_stuck) {
    lay_floor();
    put(3, 0, 0, STONE);
    put(5, 0, 0, STONE);
    IN_BOTH_MODES {
        tuff_move_result r = move_box(AT(0, 0.9 - 0.003, 0), PLAYER, BY(0.2, -0.1, 0));
        EXPECT(r.flags == LANDED);
        EXPECT_XYZ(r.center, 0.2, 0.9, 0);
        r = move_box(AT(3.5, 0.9, 0.5), PLAYER, BY(4, -0.1, 0));
        EXPECT(r.flags == (LANDED | TUFF_MOVE_STUCK | TUFF_BLOCKED_POS_X));
        EXPECT_XYZ(r.center, 4.7, 0.9, 0.5);
    }
}

Test(moves, a_missing_chunk_can_stop_a_fall_and_is_no_ground) {
    put(0, 0, 0, TUFF_AIR);
    mover.unloaded = TUFF_UNLOADED_STOP;
    IN_BOTH_MODES {
        const tuff_move_result r = move_box(AT(2, 3, 2), PLAYER, BY(0, -9, 0));
        EXPECT(r.flags & TUFF_MOVE_UNLOADED && !(r.flags & TUFF_MOVE_GROUNDED));
        EXPECT_XYZ(r.center, 2, 0.9, 2);
    }
}

Test(moves, of_the_entities_only_solids_block) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 6, 0), CUBE(1));
    add_body(TUFF_ENTITY_AREA, AT(0, 3, 0), CUBE(1));
    const tuff_entity platform = add_body(TUFF_ENTITY_SOLID, AT(0, -1, 0), CUBE(1));
    IN_BOTH_MODES {
        const tuff_move_result r = move_box(AT(0, 9, 0), PLAYER, BY(0, -20, 0));
        EXPECT(r.flags == LANDED && r.support_entity == platform && r.support_block == TUFF_AIR);
        EXPECT_XYZ(r.center, 0, 0.9, 0);
    }
}

Test(moves, layers_count_from_both_sides) {
    put(2, 0, 0, FIELD);
    put(4, 0, 0, GLASS);
    put(6, 0, 0, STONE);
    static const double cases[][3] = {{8, 0, 1.5}, {1, 0, 3.5}, {1, GLASS_LAYER, 5.5}, {8, ~0u, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mover.layers = (tuff_layers)cases[i][0];
        mover.mask = (tuff_layers)cases[i][1];
        EXPECT_NEAR(move_box(AT(0, 0.5, 0.5), CUBE(0.5), BY(9, 0, 0)).center.x, cases[i][2]);
    }
}

Test(moves, a_box_senses_what_it_passed_through_and_not_what_lay_behind_a_wall) {
    put(3, 0, 0, WATER);
    put(6, 0, 0, STONE);
    put(9, 0, 0, STEAM);
    IN_BOTH_MODES {
        EXPECT(move_box(AT(0, 0.5, 0.5), CUBE(0.5), BY(20, 0, 0)).sensed == WATER_LAYER);
    }
}

static tuff_move_result unstick(tuff_dvec3 center, float limit) {
    tuff_move_result result;
    const tuff_unstick box = {center, CUBE(0.25), limit, 0};
    OK(tuff_unstick_box(context, world, entities, &box, &mover, &result));
    return result;
}

Test(moves, unstick_takes_the_shortest_push_that_clears_everything) {
    put(0, 0, 0, STONE);
    EXPECT_XYZ(unstick(AT(0.8, 0.4, 0.5), 2).center, 1.25, 0.4, 0.5);
    EXPECT_XYZ(unstick(AT(0.5, 0.5, 0.5), 2).center, 0.5, 1.25, 0.5);
    put(1, 0, 0, STONE);
    EXPECT_XYZ(unstick(AT(0.8, 0.4, 0.5), 2).center, 0.8, -0.25, 0.5);
    EXPECT(unstick(AT(5, 5, 5), 0).flags == 0);
    const tuff_move_result r = unstick(AT(0.8, 0.4, 0.5), 0.5f);
    EXPECT(r.flags == TUFF_MOVE_STUCK);
    EXPECT_XYZ(r.center, 0.8, 0.4, 0.5);
}

Test(moves, unstick_takes_no_way_out_of_the_world) {
    for (int side = -1; side <= 1; side += 2) {
        const double edge = side * (double)WORLD_EDGE;
        const tuff_unstick box = {AT(edge - side * 0.125, 0.625, 0.5), CUBE(0.25), 2, 0};
        tuff_move_result any;
        put(side < 0 ? -WORLD_EDGE : WORLD_EDGE - 1, 0, 0, STONE);
        EXPECT_XYZ(unstick(box.center, 2).center, box.center.x, 1.25, 0.5);
        EXPECT(unstick(box.center, 0.5f).flags == TUFF_MOVE_STUCK);
        OK(tuff_unstick_box_any_direction(context, world, entities, &box, &mover, &any));
        EXPECT_XYZ(any.center, box.center.x, 1.25, 0.5);
    }
}

Test(moves, unstick_ends_at_one_place_whichever_of_two_near_tops_it_meets_first) {
    const tuff_bounds boxes[2] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0, 0}, {1, 0.5f + 0x1p-17f, 1}}};
    for (int i = 0; i < 2; i++) {
        const tuff_part part = {TUFF_PART_BOXES, &boxes[i], 1,
                                .collision_layers = TUFF_LAYERS_WORLD};
        OK(tuff_blocks_define(context, blocks, (tuff_block)(900 + i), &part, 1));
    }
    const tuff_unstick box = {AT(0, -3, 0), CUBE(20), 30, 0};
    fill(CELL(-60, -30, -60), CELL(60, -1, 60), STONE);
    for (int corner = -19; corner < 20; corner += 38) {
        fill(CELL(-60, 0, -60), CELL(60, 0, 60), 900);
        put(corner, 0, corner, 901);
        tuff_move_result result;
        OK(tuff_unstick_box(context, world, entities, &box, &mover, &result));
        EXPECT(result.flags == 0 && result.center.y == 20.5 + 0x1p-17);
    }
}

Test(moves, walkers_on_cubes_stay_on_the_vector_path_and_may_be_moved_in_place) {
    enum { COUNT = 100 };
    tuff_dvec3 centers[COUNT];
    tuff_vec3 motions[COUNT];
    lay_floor();
    IN_BOTH_MODES {
        for (int i = 0; i < COUNT; i++) {
            centers[i] = AT(i / 4.0, 0.9, 0);
            motions[i] = BY(0.2, -0.08, 0.1);
        }
        size_t vector_rows = 0;
        const tuff_moves moves = {.count = COUNT,
                                  .center = tuff_positions_interleaved(centers, 0),
                                  .half = PLAYER,
                                  .motion = tuff_vectors_interleaved(motions, 0)};
        const tuff_move_results out = {.center = tuff_positions_out_interleaved(centers, 0),
                                       .velocity = tuff_vectors_out_interleaved(motions, 0),
                                       .vector_rows = &vector_rows};
        OK(tuff_move_boxes(context, world, NULL, &moves, &mover, &out));
        EXPECT(vector_rows == (strcmp(tuff_context_backend(context), "scalar") ? COUNT : 0));
        EXPECT_XYZ(centers[COUNT - 1], 24.95, 0.9, 0.1);
        EXPECT_XYZ(motions[COUNT - 1], 0.2, 0, 0.1);
    }
}
