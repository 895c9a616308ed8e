#include "kernel/fixture.h"

static tuff_tick_def def;
static tuff_entity supports[8], crushers[8];
static size_t sleeping;

static void set_up_ticks(void) {
    set_up();
    def = tuff_default_tick_def();
}

TestSuite(ticks, .init = set_up_ticks, .fini = tear_down);

static void tick(int ticks) {
    tuff_tick_results out = tuff_default_tick_results();
    out.moved.support_entity = supports;
    out.crushed_by = crushers;
    out.sleeping_rows = &sleeping;
    while (ticks-- > 0) {
        OK(tuff_tick_entities(context, world, entities, &def, &out));
    }
}

static tuff_dvec3 at(size_t row) {
    const tuff_entity_view view = tuff_entities_view(entities);
    return AT(view.x[row], view.y[row], view.z[row]);
}

static uint16_t flags_of(size_t row) {
    return tuff_entities_view(entities).move_flags[row];
}

static tuff_trait_arrays edit_traits(void) {
    tuff_trait_arrays traits = tuff_default_trait_arrays();
    tuff_entities_edit(entities);
    OK(tuff_entities_get_traits(context, entities, &traits));
    return traits;
}

static tuff_entity add_solid(tuff_dvec3 center, tuff_vec3 half, tuff_vec3 velocity,
                             uint32_t flags) {
    const tuff_entity id = add_defined(&(tuff_entity_def){.center = center,
                                                          .velocity = velocity,
                                                          .half = half,
                                                          .kind = TUFF_ENTITY_SOLID,
                                                          .collision_layers = TUFF_LAYERS_ALL});
    edit_traits().flags[tuff_entities_view(entities).count - 1] = flags;
    return id;
}

static void add_player(double x, double feet, double z) {
    add_body(TUFF_ENTITY_MOVER, AT(x, feet + 0.9, z), PLAYER);
}

Test(ticks, a_lift_carries_at_any_speed_and_gives_no_velocity) {
    const tuff_entity lift = add_solid(AT(0, -0.25, 0), BY(1.5, 0.25, 1.5), BY(0, 0, 0), 0);
    add_player(0.5, 0, 0);
    double height = 0.9;
    static const float speeds[] = {0.25f, 4, -20, 2000, -2000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        const tuff_entity_arrays rows = tuff_entities_edit(entities);
        rows.velocity_x[0] = 3;
        rows.velocity_y[0] = speeds[i];
        tick(4);
        height += speeds[i] / 5.0;
        EXPECT_XYZ(at(1), 0.5 + 0.6 * (double)(i + 1), height, 0);
        EXPECT(supports[1] == lift && flags_of(1) & TUFF_MOVE_GROUNDED && rows.velocity_x[1] == 0 &&
               rows.velocity_y[1] == 0);
    }
}

Test(ticks, a_cabin_s_roof_does_not_hold_its_rider_back) {
    add_solid(AT(0, -0.25, 0), BY(1, 0.25, 1), BY(0, 40, 0), 0);
    add_solid(AT(0, 2.25, 0), BY(1, 0.25, 1), BY(0, 40, 0), 0);
    add_player(0, 0, 0);
    tick(5);
    EXPECT_XYZ(at(2), 0, 10.9, 0);
}

Test(ticks, a_thin_piston_pushes_up_a_ramp_and_crushes_against_a_wall) {
    lay_floor();
    put(2, 0, 0, RAMP);
    fill(CELL(3, 0, 0), CELL(9, 0, 0), STONE);
    put(9, 1, 0, STONE);
    const tuff_entity piston = add_solid(AT(-0.05, 2, 0.5), BY(0.05, 2, 1), BY(40, 0, 0), 0);
    add_player(0.5, 0, 0.5);
    tick(3);
    EXPECT_XYZ(at(1), 6.3, 1.9, 0.5);
    EXPECT(!crushers[1]);
    tick(2);
    EXPECT_XYZ(at(1), 8.7, 1.9, 0.5);
    EXPECT(flags_of(1) == TUFF_MOVE_CRUSHED && crushers[1] == piston);
    tick(1);
    EXPECT(!crushers[1] && flags_of(1) & TUFF_MOVE_GROUNDED);
}

Test(ticks, two_pistons_crush_what_is_between_them_until_they_part) {
    lay_floor();
    add_solid(AT(-1.5, 1, 0), CUBE(1), BY(3, 0, 0), 0);
    add_solid(AT(1.5, 1, 0), CUBE(1), BY(-3, 0, 0), 0);
    add_player(0, 0, 0);
    tick(2);
    EXPECT(flags_of(2) == TUFF_MOVE_CRUSHED);
    float *velocity = tuff_entities_edit(entities).velocity_x;
    velocity[0] = velocity[1] = 0;
    tick(3);
    EXPECT(flags_of(2) == TUFF_MOVE_CRUSHED);
    tuff_entities_edit(entities).velocity_x[0] = -9;
    velocity[1] = 9;
    tick(3);
    EXPECT(flags_of(2) & TUFF_MOVE_GROUNDED);
}

Test(ticks, a_one_way_solid_picks_up_only_what_is_above_it) {
    lay_floor();
    add_solid(AT(0, 3, 0), BY(1, 0.1, 1), BY(0, -10, 0), TUFF_TRAIT_ONE_WAY);
    add_player(0, 0, 0);
    tick(7);
    EXPECT(at(1).y < 0.91 && !crushers[1] && !(flags_of(1) & TUFF_MOVE_STUCK));
    tuff_entities_edit(entities).velocity_y[0] = 10;
    tick(7);
    EXPECT_XYZ(at(1), 0, 4, 0);
}

Test(ticks, crates_land_stack_ride_lifts_and_carry_riders) {
    lay_floor();
    add_player(0, 6, 0);
    const tuff_entity top =
        add_solid(AT(0.2, 4, 0), CUBE(0.5), BY(0, 0, 0), TUFF_TRAIT_COLLIDES_WITH_WORLD);
    add_solid(AT(0, 2, 0), CUBE(0.5), BY(0, 0, 0), TUFF_TRAIT_COLLIDES_WITH_WORLD);
    add_solid(AT(0, -0.25, 0), BY(2, 0.25, 2), BY(0, 0, 0), 0);
    tick(30);
    EXPECT_XYZ(AT(at(0).y, at(1).y, at(2).y), 2.9, 1.5, 0.5);
    tuff_entities_edit(entities).velocity_y[3] = 10;
    tick(4);
    EXPECT_XYZ(AT(at(0).y, at(1).y, at(2).y), 4.9, 3.5, 2.5);
    EXPECT(supports[0] == top &&
           !((flags_of(0) | flags_of(1) | flags_of(2)) & (TUFF_MOVE_STUCK | TUFF_MOVE_CRUSHED)));
}

Test(ticks, crates_that_meet_head_on_stop_each_other) {
    lay_floor();
    add_solid(AT(-1.1, 0.5, 0), CUBE(0.5), BY(9, 0, 0), TUFF_TRAIT_COLLIDES_WITH_WORLD);
    add_solid(AT(1.1, 0.5, 0), CUBE(0.5), BY(-9, 0, 0), TUFF_TRAIT_COLLIDES_WITH_WORLD);
    tick(10);
    EXPECT_NEAR(at(1).x - at(0).x, 1);
    EXPECT(fabs(at(0).x + 0.5) < 0.5);
}

Test(ticks, gravity_and_drag_are_each_entity_s_own) {
    for (int i = 0; i < 3; i++) {
        add_player(2 * i, 9.1, 0);
    }
    const tuff_trait_arrays traits = edit_traits();
    traits.gravity_scale[1] = -0.5f;
    traits.drag[2] = 5;
    tick(1);
    EXPECT_XYZ(AT(at(0).y, at(1).y, at(2).y), 9.92, 10.04, 9.94);
}

Test(ticks, a_box_floats_two_thirds_under) {
    fill(CELL(-2, -9, -2), CELL(2, -1, 2), WATER);
    add_player(0, 2, 0);
    def.fluid_layers = WATER_LAYER;
    tick(300);
    EXPECT(fabs(at(0).y - 0.9 + 1.2) < 1e-3);
}

Test(ticks, a_sleeper_wakes_for_a_block_a_solid_or_its_velocity_but_not_for_far_ones) {
    lay_floor();
    put(0, 0, 0, STONE);
    add_player(0.5, 1, 0.5);
    const tuff_entity shelf = add_solid(AT(-30, 0.5, 0), CUBE(0.5), BY(0, 0, 0), 0);
    add_player(-30, 1, 0);
    add_solid(AT(39, 9, 39), CUBE(0.5), BY(0, 1, 0), 0);
    tick(4);
    EXPECT(sleeping == 2 && supports[2] == shelf);
    put(0, 0, 0, TUFF_AIR);
    tick(1);
    EXPECT(at(0).y < 1.85 && (sleeping == 1 || DIM == 32));
    OK(tuff_entities_remove(context, entities, &shelf, 1));
    tick(20);
    EXPECT(sleeping == 2 && at(2).y < 0.91);
    tuff_entities_edit(entities).velocity_z[0] = 2;
    tick(1);
    EXPECT(sleeping == 1 && at(0).z > 0.59);
    def.gravity.y = 32;
    tick(1);
    EXPECT(sleeping == 0);
}

Test(ticks, a_sleeper_wakes_in_another_world) {
    lay_floor();
    add_player(0, 0, 0);
    tick(4);
    tuff_world_destroy(world);
    OK(tuff_world_create(context, blocks, &world));
    put(9, 9, 9, STONE);
    tick(1);
    EXPECT_NEAR(at(0).y, 0.82);
}

Test(ticks, a_mover_that_crosses_an_area_within_a_tick_enters_and_leaves_it) {
    const tuff_entity gate = add_body(TUFF_ENTITY_AREA, AT(5, 0, 0), BY(0.1, 2, 2));
    add_body(TUFF_ENTITY_AREA, AT(5, 0, 4), BY(0.1, 2, 2));
    add_player(0, 0, 0);
    tuff_entities_edit(entities).velocity_x[2] = 200;
    tick(1);
    tuff_entity areas[4];
    uint8_t entered[4];
    tuff_area_events events = {.capacity = 4, .area = areas, .entered = entered};
    OK(tuff_take_area_events(context, entities, &events));
    EXPECT(events.count == 2 && areas[0] == gate && areas[1] == gate && entered[0] && !entered[1]);
    OK(tuff_take_area_events(context, entities, &events));
    EXPECT(events.count == 0);
}

Test(ticks, a_bad_row_is_flagged_and_a_bad_call_changes_nothing) {
    add_player(0, 0, 0);
    add_player(5, 0, 0);
    add_solid(AT(5, -1, 0), CUBE(1), BY(0, 0, 0), 0);
    float *velocity = tuff_entities_edit(entities).velocity_x;
    velocity[0] = velocity[2] = NAN;
    tick(2);
    EXPECT(flags_of(0) == TUFF_MOVE_INVALID && flags_of(2) == TUFF_MOVE_INVALID &&
           flags_of(1) & TUFF_MOVE_GROUNDED);
    EXPECT_XYZ(AT(at(0).y, at(1).y, at(2).x), 0.9, 0.9, 5);
    const uint64_t before = tuff_entities_hash(entities);
    REFUSED(tuff_tick_entities(context, world, entities, &(tuff_tick_def){0}, NULL), ARGUMENT,
            "tuff_default_tick_def");
    REFUSED(tuff_tick_entities(context, world, entities, NULL, &(tuff_tick_results){0}), ARGUMENT,
            "tuff_default_tick_results");
    def.buoyancy = NAN;
    REFUSED(tuff_tick_entities(context, world, entities, &def, NULL), ARGUMENT, "buoyancy");
    def = tuff_default_tick_def();
    def.mover.step = -1;
    REFUSED(tuff_tick_entities(context, world, entities, &def, NULL), ARGUMENT, "step");
    EXPECT(tuff_entities_hash(entities) == before);
}

Test(ticks, a_rider_pinned_ever_so_slightly_against_a_one_way_floor_stays_crushed) {
    add_solid(AT(0, -0.5, 0), BY(2, 0.5, 2), BY(0, 0, 0), TUFF_TRAIT_ONE_WAY);
    add_solid(AT(0, 2.5, 0), BY(2, 0.5, 2), BY(0, -10, 0), 0);
    add_body(TUFF_ENTITY_MOVER, AT(0, 0.75, 0), BY(0.25, 0.75, 0.25));
    tick(2);
    EXPECT(flags_of(2) & TUFF_MOVE_CRUSHED);
    const tuff_entity_arrays rows = tuff_entities_edit(entities);
    rows.y[1] = 2 - 0x1p-10;
    rows.velocity_y[1] = 0;
    tick(1);
    EXPECT(flags_of(2) & TUFF_MOVE_CRUSHED && at(2).y == 0.75);
}
