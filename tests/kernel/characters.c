#include "kernel/fixture.h"

FIXTURE(characters);

#define IN_BOTH_MODES for (mover.mode = 0; mover.mode <= TUFF_MODE_AXES; mover.mode++)

static tuff_character standing_at(tuff_dvec3 feet) {
    tuff_character player = tuff_default_character();
    player.at_feet = true;
    player.move.center = feet;
    player.flags = TUFF_MOVE_GROUNDED;
    return player;
}

static tuff_character moved(tuff_character player, tuff_vec3 motion, int ticks) {
    for (player.move.motion = motion; ticks > 0; ticks--) {
        OK(tuff_move_character(context, world, entities, &player, &mover));
    }
    return player;
}

static tuff_dvec3 feet_after(tuff_dvec3 feet, tuff_vec3 motion, int ticks) {
    return moved(standing_at(feet), motion, ticks).move.center;
}

Test(characters, feet_land_exactly_on_the_floor) {
    lay_floor();
    put(5, 0, 0, SLAB);
    IN_BOTH_MODES {
        EXPECT(feet_after(AT(0.5, 3.3, 0.5), BY(0, -0.7, 0), 9).y == 0);
        EXPECT(feet_after(AT(5.5, 3.3, 0.5), BY(0, -0.7, 0), 9).y == 0.5);
    }
}

Test(characters, the_wall_normal_is_of_the_first_wall_or_ceiling) {
    lay_floor();
    put(1, 0, 0, STONE);
    put(1, 0, 5, STEEP_RAMP);
    put(-5, 2, 0, STONE);
    IN_BOTH_MODES {
        EXPECT_XYZ(moved(standing_at(AT(0.5, 0, 0.5)), BY(0.1, -0.1, 0), 1).wall_normal, 0, 0, 0);
        EXPECT_XYZ(moved(standing_at(AT(0.5, 0, 0.5)), BY(0.5, -0.1, 0.1), 1).wall_normal, -1, 0,
                   0);
        EXPECT_XYZ(moved(standing_at(AT(0.5, 0, 5.5)), BY(0.5, -0.1, 0), 1).wall_normal,
                   -2 / sqrt(5), 1 / sqrt(5), 0);
        EXPECT_XYZ(moved(standing_at(AT(-4.5, 0, 0.5)), BY(0, 0.5, 0), 1).wall_normal, 0, -1, 0);
    }
}

Test(characters, a_ramp_under_a_ceiling_blocks_a_side) {
    lay_floor();
    put(1, 0, 0, RAMP);
    fill(CELL(-2, 2, 0), CELL(3, 2, 0), STONE);
    const tuff_character player = moved(standing_at(AT(0.5, 0, 0.5)), BY(0.3, -0.08, 0), 3);
    EXPECT_XYZ(player.move.center, 0.9, 0.2, 0.5);
    EXPECT(player.flags & TUFF_BLOCKED_POS_X && player.flags & TUFF_MOVE_GROUNDED);
}

Test(characters, a_box_steps_onto_the_side_of_a_ramp) {
    lay_floor();
    fill(CELL(1, 0, 0), CELL(1, 0, 5), RAMP);
    mover.step = 0.6f;
    IN_BOTH_MODES {
        EXPECT_XYZ(feet_after(AT(0.8, 0, -0.5), BY(0, -0.08, 0.2), 10), 0.8, 0.1, 1.5);
        EXPECT_XYZ(feet_after(AT(1.5, 0, -0.5), BY(0, -0.08, 0.2), 10), 1.5, 0, -0.3);
    }
}

Test(characters, a_steep_slope_is_no_footing) {
    put(0, 0, 0, STEEP_RAMP);
    put(0, -1, 0, STONE);
    fill(CELL(1, 1, 0), CELL(3, 1, 0), STONE);
    mover.step = 2.5f;
    mover.edge_guard = true;
    IN_BOTH_MODES {
        const tuff_character player = moved(standing_at(AT(2, 2, 0.5)), BY(-0.065, -0.08, 0), 60);
        EXPECT(player.flags & TUFF_MOVE_GROUNDED && player.move.center.y > 1.999);
    }
}

Test(characters, minecraft_sprints_over_a_gap_and_takes_grazing_steps_but_none_in_a_jump) {
    put(0, 0, 0, STONE);
    put(2, 0, 0, STONE);
    put(0, 0, 5, STONE);
    put(1, 1, 5, SLAB);
    mover.mode = TUFF_MODE_AXES;
    mover.step = 0.6f;
    tuff_character player = moved(standing_at(AT(1.25, 1, 0.5)), BY(0.28, -0.0784, 0), 2);
    EXPECT_XYZ(player.move.center, 1.81, 1, 0.5);
    EXPECT(player.flags & TUFF_MOVE_GROUNDED);
    EXPECT_XYZ(feet_after(AT(0.7, 1, 5.5), BY(0.002, -0.0784, 0.2), 1), 0.702, 1.5, 5.7);
    player = standing_at(AT(0.7, 1.001, 5.5));
    player.flags = 0;
    EXPECT_XYZ(moved(player, BY(0.02, 0.16, 0), 1).move.center, 0.7, 1.161, 5.5);
}

Test(characters, minecraft_stands_on_the_very_rim_unless_that_is_in_a_wall) {
    put(0, 0, 0, STONE);
    mover.mode = TUFF_MODE_AXES;
    EXPECT_NEAR(feet_after(AT(1.299995, 1, 0.5), BY(0.2, -0.08, 0), 1).y, 1);
    put(0, 1, 0, STONE);
    EXPECT_NEAR(feet_after(AT(1.299995, 1, 0.5), BY(0.2, -0.08, 0), 1).y, 0.92);
}

Test(characters, minecraft_sneaks_back_by_twentieths) {
    put(0, 0, 0, STONE);
    mover.mode = TUFF_MODE_AXES;
    mover.step = 0.6f;
    mover.edge_guard = true;
    EXPECT_XYZ(feet_after(AT(1.27, 1, 0.5), BY(0.065, -0.0784, 0.1), 1), 1.285, 1, 0.6);
}

Test(characters, a_one_way_part_blocks_only_from_above) {
    enum { LEDGE = LAST_TYPE + 1 };
    tuff_part part = tuff_default_part();
    OK(tuff_blocks_add_one_way_part(context, blocks, LEDGE, &part));
    EXPECT(tuff_blocks_is_one_way(blocks, LEDGE, 0) && !tuff_blocks_is_one_way(blocks, STONE, 0));
    part.sensor = true;
    REFUSED(tuff_blocks_add_one_way_part(context, blocks, LEDGE, &part), ARGUMENT, "sensor");
    lay_floor();
    fill(CELL(2, 0, 0), CELL(5, 0, 0), LEDGE);
    EXPECT(test_point(AT(2.5, 0.5, 0.5)).block == LEDGE);
    IN_BOTH_MODES {
        const tuff_character inside = moved(standing_at(AT(0.5, 0, 0.5)), BY(0.25, -0.08, 0), 12);
        EXPECT_XYZ(inside.move.center, 3.5, 0, 0.5);
        EXPECT(!(inside.flags & TUFF_MOVE_STUCK));
        EXPECT_XYZ(moved(moved(inside, BY(0, 0.6, 0), 2), BY(0.1, -0.5, 0), 5).move.center, 4, 1,
                   0.5);
        EXPECT_XYZ(feet_after(AT(3.5, 0.9, 0.5), BY(0, -2, 0), 1), 3.5, 0, 0.5);
        EXPECT_XYZ(feet_after(AT(3.5, 0.999, 0.5), BY(0, -2, 0), 1), 3.5, 1, 0.5);
    }
}

Test(characters, a_game_s_own_player_is_carried_pushed_and_crushed) {
    tuff_entity_def def = tuff_default_entity_def();
    def.kind = TUFF_ENTITY_SOLID;
    def.center = AT(0, -0.25, 0);
    def.half = BY(2, 0.25, 2);
    def.velocity = BY(2, 10, 0);
    const tuff_entity lift = add_defined(&def);
    fill(CELL(-3, 3, -3), CELL(3, 3, 3), STONE);
    tuff_character player = standing_at(AT(0, 0, 0));
    player.carry_seconds = 0.05f;
    for (int tick = 1; tick <= 2; tick++) {
        OK(tuff_step_entities(context, world, entities, NULL, NULL));
        player = moved(player, BY(0, -0.08, 0), 1);
        EXPECT_XYZ(player.move.center, 0.1 * tick, 0.5 * tick, 0);
        EXPECT_XYZ(player.support_velocity, 2, 10, 0);
        EXPECT(player.support_entity == lift && !player.crushed_by);
    }
    OK(tuff_step_entities(context, world, entities, NULL, NULL));
    player = moved(player, BY(0, 0, 1), 1);
    EXPECT(player.flags == TUFF_MOVE_CRUSHED && player.crushed_by == lift);
    EXPECT_XYZ(player.move.center, 0.3, 1.2, 0);
}

Test(characters, flags_may_be_fed_back_in_place_beside_a_bad_row) {
    put(0, 0, 0, STONE);
    put(2, 0, 0, STONE);
    mover.mode = TUFF_MODE_AXES;
    mover.step = 0.6f;
    tuff_dvec3 feet[3] = {AT(1.53, 1, 0.5), AT(NAN, 0, 0), AT(1.53, 1, 0.5)};
    const tuff_vec3 motions[3] = {BY(0.28, -0.08, 0), BY(0, 0, 0), BY(0.28, -0.08, 0)};
    uint16_t flags[3] = {TUFF_MOVE_GROUNDED, 0, 0};
    tuff_characters in = tuff_default_characters();
    tuff_character_results out = tuff_default_character_results();
    in.moves = (tuff_moves){.count = 3,
                            .center = tuff_positions_interleaved(feet, 0),
                            .half = PLAYER,
                            .motion = tuff_vectors_interleaved(motions, 0)};
    in.at_feet = true;
    in.previous_flags = out.moved.flags = flags;
    out.moved.center = tuff_positions_out_interleaved(feet, 0);
    OK(tuff_move_characters(context, world, NULL, &in, &mover, &out));
    EXPECT(flags[0] & TUFF_MOVE_GROUNDED && flags[1] == TUFF_MOVE_INVALID &&
           flags[2] == TUFF_BLOCKED_POS_X);
    EXPECT_XYZ(feet[0], 1.81, 1, 0.5);
    EXPECT_XYZ(feet[2], 1.7, 0.92, 0.5);
}

Test(characters, bad_input_is_refused_and_changes_nothing) {
    const tuff_character_results out = tuff_default_character_results();
    REFUSED(tuff_move_characters(context, world, NULL, &(tuff_characters){0}, NULL, &out), ARGUMENT,
            "tuff_default_characters");
    REFUSED(tuff_move_character(context, world, NULL, &(tuff_character){0}, NULL), ARGUMENT,
            "tuff_default_character");
    tuff_character player = standing_at(AT(1, 2, 3));
    player.move.motion.x = NAN;
    REFUSED(tuff_move_character(context, world, NULL, &player, NULL), ARGUMENT, "motion");
    EXPECT(player.flags == TUFF_MOVE_GROUNDED && player.move.center.y == 2);
    player.move.motion.x = 0;
    player.carry_seconds = -1;
    REFUSED(tuff_move_character(context, world, NULL, &player, NULL), ARGUMENT, "carry_seconds");
    add_body(TUFF_ENTITY_SOLID, AT(0, 0, 0), CUBE(1));
    tuff_entities_edit(entities).velocity_x[0] = INFINITY;
    OK(tuff_entities_commit(context, entities));
    player.carry_seconds = 1;
    REFUSED(tuff_move_character(context, world, entities, &player, NULL), ARGUMENT, "row 0");
}

static tuff_move_result pushed_out(tuff_dvec3 center, tuff_vec3 half, float limit) {
    tuff_move_result result;
    OK(tuff_unstick_box_any_direction(context, world, entities,
                                      &(tuff_unstick){center, half, limit, 0}, &mover, &result));
    return result;
}

Test(characters, a_push_in_any_direction_leaves_a_corner_on_its_open_side) {
    fill(CELL(0, 0, 0), CELL(0, 9, 9), STONE);
    fill(CELL(0, 0, 0), CELL(9, 9, 0), STONE);
    fill(CELL(0, 0, 0), CELL(9, 0, 9), STONE);
    put(20, 0, 0, RAMP);
    EXPECT_XYZ(pushed_out(AT(1.25, 4.5, 1.2), PLAYER, 4).center, 1.3, 4.5, 1.3);
    EXPECT_XYZ(pushed_out(AT(1.25, 1.8, 1.2), PLAYER, 1).center, 1.3, 1.9, 1.3);
    EXPECT_XYZ(pushed_out(AT(20.5, 0.6, 0.5), CUBE(0.1), 1).center, 20.45, 0.65, 0.5);
    EXPECT(pushed_out(AT(1.25, 4.5, 1.2), PLAYER, 0.11f).flags == TUFF_MOVE_STUCK);
}

Test(characters, a_huge_buried_box_is_pushed_out) {
    fill(CELL(-128, -128, -128), CELL(127, 95, 127), STONE);
    EXPECT_XYZ(pushed_out(AT(0, 0, 0), CUBE(100), 500).center, 0, 196, 0);
    EXPECT_XYZ(pushed_out(AT(0, 0, 100), CUBE(4096), 65536).center, 0, 0, 4224);
}

static float depth_at(tuff_dvec3 center) {
    float depth = -1;
    OK(tuff_measure_fluid(context, world, entities, &(tuff_box){center, PLAYER, 0}, &filter,
                          &depth));
    return depth;
}

Test(characters, depth_is_from_the_feet_to_the_highest_fluid_that_the_filter_accepts) {
    fill(CELL(0, -5, 0), CELL(3, -1, 3), WATER);
    put(2, 0, 2, STONE);
    add_body(TUFF_ENTITY_AREA, AT(20, 0, 0), CUBE(2));
    EXPECT_NEAR(depth_at(AT(1, 0.4, 1)), 0.5);
    EXPECT_NEAR(depth_at(AT(1, -3, 1)), 1.8);
    EXPECT_NEAR(depth_at(AT(2.5, 0.9, 2.5)), 0);
    EXPECT_NEAR(depth_at(AT(20, 2, 0)), 0.9);
    filter.layers = STEAM_LAYER;
    EXPECT_NEAR(depth_at(AT(1, -3, 1)), 0);
    float depth;
    REFUSED(tuff_measure_fluid(context, world, entities, &(tuff_box){AT(0, NAN, 0), PLAYER, 0},
                               NULL, &depth),
            ARGUMENT, "position");
}
