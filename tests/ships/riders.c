/* The mover and the tick on ships. */
#include <math.h>
#include <string.h>

#include "ships/yard.h"

#define STILL BY(0, 0, 0)

FIXTURE(riders);

/** Its top is at y = 0, and it reaches 8 each way. */
static tuff_entity launch_deck(tuff_dvec3 at, tuff_quat rotation) {
    tuff_world *grid = box_grid(CELL(-8, -1, -8), CELL(7, -1, 7), STONE);
    const tuff_entity id = launch(TUFF_ENTITY_SOLID, grid, NULL, at, rotation);
    tuff_world_destroy(grid);
    return id;
}

static void run_ticks(int count) {
    for (int i = 0; i < count; i++) {
        OK(tuff_tick_entities(context, world, entities, NULL, NULL));
    }
}

Test(riders, a_tilted_deck_is_a_ramp_without_seams) {
    generator g = {7};
    for (int i = 0; i < 12; i++) {
        const vec axis = random_vec(&g, -1, 1);
        const tuff_quat rotation = turn_about(axis, random_real(&g, 1, 35));
        const tuff_dvec3 up = dvec3_of(turned(rotation, VEC(0, 1, 0)));
        const double lift = 0.9 + 0.3 * (fabs(up.x) + fabs(up.z)) / up.y, x = 40.0 * i;
        const tuff_entity ship = launch_deck(AT(x, 0, 0), rotation);
        const tuff_move_result end = walk(AT(x, lift, 0), BY(0.125, -0.08, 0.0625), 32);
        EXPECT_XYZ(end.center, x + 4, lift - (4 * up.x + 2 * up.z) / up.y, 2);
        EXPECT(end.flags & TUFF_MOVE_GROUNDED && end.support_entity == ship);
    }
}

Test(riders, a_walker_steps_up_on_a_turned_deck_and_is_told_the_cell) {
    tuff_world *grid = box_grid(CELL(-8, -1, -8), CELL(7, -1, 7), STONE);
    OK(tuff_world_fill(context, grid, CELL(2, 0, -8), CELL(7, 0, 7), DIRT));
    const tuff_quat rotation = turn_about(VEC(0, 1, 0), 30);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), rotation);
    tuff_world_destroy(grid);
    const tuff_dvec3 pace = dvec3_of(turned(rotation, VEC(0.15, -0.08, 0.05)));
    mover.step = 1.1f;
    const tuff_move_result end = walk(AT(0, 0.9, 0), vec3_of(VEC_OF(pace)), 30);
    EXPECT_XYZ(end.center, pace.x * 30, 1.9, pace.z * 30);
    EXPECT_XYZ(end.support_cell, 4, 0, 1);
    EXPECT(end.support_block == DIRT);
}

Test(riders, a_huge_box_is_refused_only_within_reach_of_a_large_ship) {
    tuff_world *grid = box_grid(CELL(-200, -1, -200), CELL(199, -1, 199), STONE);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), turn_about(VEC(0, 1, 0), 30));
    tuff_world_destroy(grid);
    launch_deck(AT(1000, 0, 0), turn_about(VEC(0, 1, 0), 30));
    tuff_move move = {.center = {0, 12, 0}, .half = {8, 8, 8}, .motion = {0, -9, 0}};
    tuff_move_result end;
    OK(tuff_move_box(context, world, entities, &move, &mover, &end));
    EXPECT_XYZ(end.center, 0, 8, 0);
    move.half.x = 8.5f;
    EXPECT(tuff_move_box(context, world, entities, &move, &mover, &end) == TUFF_ERROR_ARGUMENT);
    EXPECT(strstr(tuff_context_error(context), "within reach of a ship"));
    move.center.x = 1000;
    OK(tuff_move_box(context, world, entities, &move, &mover, &end));
    EXPECT_XYZ(end.center, 1000, 8, 0);
}

/** The mover joins equal blocks of a deck, and must still meet each hole and name each cell. */
Test(riders, a_patched_deck_holds_a_box_on_its_blocks_and_not_over_its_holes) {
    generator g = {5};
    tuff_world *grid = box_grid(CELL(-19, -1, -19), CELL(18, -1, 18), STONE);
    for (int i = 0; i < 500; i++) {
        const tuff_cell cell = {random_int(&g, -19, 18), -1, random_int(&g, -19, 18)};
        OK(tuff_world_set_cell(context, grid, cell,
                               (tuff_block[]){TUFF_AIR, DIRT, SLAB, TOP_SLAB}[i % 4]));
    }
    const tuff_quat rotation = turn_about(VEC(0, 1, 0), 25);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), rotation);
    for (int i = 0; i < 38 * 38; i++) {
        const tuff_cell cell = {i % 38 - 19, -1, i / 38 - 19};
        const tuff_block id = tuff_world_get_cell(grid, cell);
        const vec above = VEC((double)cell.x + 0.5, 1, (double)cell.z + 0.5);
        const tuff_move_result end =
            move_box(dvec3_of(turned(rotation, above)), CUBE(0.25), BY(0, -3, 0));
        EXPECT_NEAR(end.center.y, id == TUFF_AIR ? -2 : id == SLAB ? -0.25 : 0.25);
        EXPECT(end.support_block == id);
        EXPECT(id == TUFF_AIR || (end.support_cell.x == cell.x && end.support_cell.z == cell.z));
    }
    tuff_world_destroy(grid);
}

Test(riders, the_edge_guard_holds_on_a_turned_deck) {
    launch_deck(AT(0, 0, 0), turn_about(VEC(0.1, 1, 0), 30));
    mover.edge_guard = true;
    mover.step = 0.6f;
    const tuff_move_result end = walk(AT(0, 1, 0), BY(0.2, -0.3, 0), 80);
    EXPECT(end.flags & TUFF_MOVE_GROUNDED && end.center.x > 8);
}

Test(riders, an_upright_grid_moves_a_box_as_the_world_does) {
    generator g = {3};
    scatter_blocks(&g, world, 8, 4, SPLIT_CUBE, NULL);
    tuff_world *grid = NULL;
    OK(tuff_world_create(context, blocks, &grid));
    g = (generator){3};
    scatter_blocks(&g, grid, 8, 4, SPLIT_CUBE, NULL);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(64, 0, 0), UPRIGHT);
    tuff_world_destroy(grid);
    mover.step = 0.6f;
    for (int i = 0; i < 400; i++) {
        const tuff_dvec3 at = dvec3_of(vec_snap(random_vec(&g, 0, 8), 0x1p-10));
        const tuff_vec3 motion = vec3_of(random_vec(&g, -2, 2));
        const tuff_move_result ashore = move_box(at, CUBE(0.25), motion),
                               aboard = move_box(AT(at.x + 64, at.y, at.z), CUBE(0.25), motion);
        EXPECT_XYZ(aboard.center, ashore.center.x + 64, ashore.center.y, ashore.center.z);
        EXPECT(aboard.flags == ashore.flags && aboard.support_block == ashore.support_block);
    }
}

Test(riders, a_rider_turns_with_the_ship_and_is_told_its_speed) {
    const tuff_entity ship = launch_deck(AT(0, 0, 0), UPRIGHT),
                      rider = add_body(TUFF_ENTITY_MOVER, AT(4, 0.9, 0), PLAYER);
    const double spin = atan(1);
    steer(ship, BY(2, 0.5, 0), BY(0, spin, 0));
    run_ticks(39);
    float x[2], y[2], z[2];
    tuff_tick_results out = tuff_default_tick_results();
    out.support_velocity = tuff_vectors_out_f32(x, y, z);
    OK(tuff_tick_entities(context, world, entities, NULL, &out));
    EXPECT_XYZ(place_of(rider), 4, 1.9, -4);
    const size_t row = row_of(rider);
    EXPECT_XYZ(AT(x[row], y[row], z[row]), 2 - 4 * spin, 0.5, 0);
}

Test(riders, a_swinging_boom_pushes_and_then_crushes_against_a_wall) {
    lay_floor();
    tuff_world *boom = box_grid(CELL(0, 0, 0), CELL(7, 2, 0), STONE);
    const tuff_entity ship = launch(TUFF_ENTITY_SOLID, boom, NULL, AT(0, 0, 0), UPRIGHT),
                      victim = add_body(TUFF_ENTITY_MOVER, AT(5, 0.9, -1), PLAYER);
    tuff_world_destroy(boom);
    fill(CELL(0, 0, -3), CELL(9, 3, -3), STONE);
    fill(CELL(3, 0, -2), CELL(3, 3, -1), STONE);
    run_ticks(5);
    steer(ship, STILL, BY(0, 0.5, 0));
    run_ticks(9);
    EXPECT(place_of(victim).z < -1.3 && !(flags_of(victim) & TUFF_MOVE_CRUSHED));
    run_ticks(11);
    EXPECT(flags_of(victim) & TUFF_MOVE_CRUSHED && place_of(victim).z > -1.7001);
}

Test(riders, a_sleeper_falls_when_the_deck_is_edited) {
    tuff_world *grid = box_grid(CELL(20, -1, -2), CELL(24, -1, 2), STONE);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), turn_about(VEC(0, 1, 0), 2));
    const tuff_entity sleeper = add_body(TUFF_ENTITY_MOVER, AT(22.5, 0.9, 0), PLAYER);
    run_ticks(5);
    EXPECT(flags_of(sleeper) & TUFF_MOVE_GROUNDED);
    OK(tuff_world_fill(context, grid, CELL(21, -1, -1), CELL(23, -1, 1), TUFF_AIR));
    run_ticks(5);
    EXPECT(place_of(sleeper).y < 0.5);
    tuff_world_destroy(grid);
}

Test(riders, boxes_are_unstuck_from_a_turned_grid_and_sense_its_water) {
    tuff_world *grid = box_grid(CELL(-4, -1, -4), CELL(3, -1, 3), STONE);
    OK(tuff_world_fill(context, grid, CELL(2, 0, -1), CELL(2, 0, 0), WATER));
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), turn_about(VEC(0, 1, 0), 45));
    tuff_world_destroy(grid);
    EXPECT(move_box(AT(0, 0.9, 0), PLAYER, BY(2, 0, -2)).sensed == WATER_LAYER);
    EXPECT(move_box(AT(0, 0.9, 0), PLAYER, BY(2, 0, 2)).sensed == 0);
    const tuff_unstick sunk = {.center = AT(0, 0.6, 0), .half = PLAYER, .limit = 2};
    tuff_move_result freed;
    OK(tuff_unstick_box(context, world, entities, &sunk, NULL, &freed));
    EXPECT_XYZ(freed.center, 0, 0.9, 0);
}

Test(riders, moves_through_a_cluttered_ship_end_outside_it_and_alike_in_a_batch) {
    enum { COUNT = 96 };
    generator g = {11};
    tuff_world *grid = NULL;
    OK(tuff_world_create(context, blocks, &grid));
    scatter_blocks(&g, grid, 12, 9, SPLIT_CUBE, NULL);
    const tuff_quat rotation = random_turn(&g);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), rotation);
    tuff_world_destroy(grid);
    mover.step = 0.6f;
    mover.snap = 0.3f;
    mover.layers = TUFF_LAYERS(9); /* So that no part lets it through. */
    double at[3][COUNT], end[3][COUNT];
    float by[3][COUNT];
    tuff_dvec3 alone[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const tuff_dvec3 from = dvec3_of(turned(rotation, random_vec(&g, 0, 12)));
        const tuff_vec3 motion = vec3_of(random_vec(&g, i % 4 ? -2 : -7, 2));
        alone[i] = move_box(from, CUBE(0.3), motion).center;
        EXPECT(box_overlaps(from, CUBE(0.3)) || !box_overlaps(alone[i], CUBE(0.2999)));
        at[0][i] = from.x;
        at[1][i] = from.y;
        at[2][i] = from.z;
        by[0][i] = motion.x;
        by[1][i] = motion.y;
        by[2][i] = motion.z;
    }
    const tuff_moves moves = {.count = COUNT,
                              .center = tuff_positions_f64(at[0], at[1], at[2]),
                              .half = CUBE(0.3),
                              .motion = tuff_vectors_f32(by[0], by[1], by[2])};
    const tuff_move_results out = {.center = tuff_positions_out_f64(end[0], end[1], end[2])};
    for (size_t backend = 0; backend < tuff_backend_count(); backend++) {
        if (tuff_context_set_backend(context, tuff_backend_name(backend)) == TUFF_OK) {
            OK(tuff_move_boxes(context, world, entities, &moves, &mover, &out));
            for (int i = 0; i < COUNT; i++) {
                EXPECT(end[0][i] == alone[i].x && end[1][i] == alone[i].y &&
                       end[2][i] == alone[i].z);
            }
        }
    }
}
