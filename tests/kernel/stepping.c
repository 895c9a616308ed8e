#include "kernel/fixture.h"
#include "support/recording.h"

FIXTURE(stepping);

static void step(int ticks) {
    while (ticks-- > 0) {
        OK(tuff_step_entities(context, world, entities, NULL, NULL));
    }
}

Test(stepping, gravity_is_added_before_the_move) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 10, 0), PLAYER);
    tuff_entities_edit(entities).velocity_x[0] = 2;
    step(1);
    const tuff_entity_view view = tuff_entities_view(entities);
    EXPECT_NEAR(view.velocity_y[0], -1.6);
    EXPECT_XYZ(AT(view.x[0], view.y[0], view.z[0]), 0.1, 9.92, 0);
}

Test(stepping, movers_and_particles_land_and_the_store_is_committed) {
    lay_floor();
    const tuff_entity player = add_body(TUFF_ENTITY_MOVER, AT(0, 10, 0), PLAYER);
    add_body(TUFF_ENTITY_MOVER, AT(3, 10, 3), CUBE(0));
    step(40);
    const tuff_entity_view view = tuff_entities_view(entities);
    for (size_t i = 0; i < 2; i++) {
        EXPECT_NEAR(view.y[i], view.half_y[i]);
        EXPECT(view.velocity_y[i] == 0 && view.move_flags[i] & TUFF_MOVE_GROUNDED);
    }
    EXPECT(test_point(AT(0, 1, 0)).entity == player);
}

Test(stepping, solids_and_areas_drift_and_carry_no_rider) {
    fill(CELL(1, -3, -3), CELL(5, -1, 3), STONE);
    const tuff_entity platform = add_body(TUFF_ENTITY_SOLID, AT(0, 0, 0), BY(3, 1, 3));
    add_body(TUFF_ENTITY_AREA, AT(0, -2, 0), CUBE(0.5));
    add_body(TUFF_ENTITY_MOVER, AT(0, 1.9, 0), PLAYER);
    const tuff_entity_arrays arrays = tuff_entities_edit(entities);
    arrays.velocity_x[0] = arrays.velocity_x[1] = 20;
    tuff_entity supports[3];
    OK(tuff_step_entities(context, world, entities, NULL,
                          &(tuff_move_results){.support_entity = supports}));
    const tuff_entity_view view = tuff_entities_view(entities);
    EXPECT_XYZ(AT(view.x[0], view.x[1], view.x[2]), 1, 1, 0);
    EXPECT_XYZ(AT(view.y[0], view.y[1], view.y[2]), 0, -2, 1.9);
    EXPECT(supports[2] == platform && supports[0] == TUFF_NO_ENTITY);
}

Test(stepping, each_entity_brings_its_own_mask_and_may_have_its_own_mover) {
    lay_floor();
    fill(CELL(1, 0, -9), CELL(1, 0, 9), SLAB);
    for (int i = 0; i < 3; i++) {
        add_body(TUFF_ENTITY_MOVER, AT(0.6, 0.9, 2 * i), PLAYER);
        tuff_entities_edit(entities).velocity_x[i] = 6;
    }
    tuff_entities_edit(entities).collision_mask[2] = TUFF_LAYERS_WORLD;
    tuff_mover movers[3] = {mover, mover, mover};
    movers[1].step = 0.6f;
    tuff_step_def def = tuff_default_step_def();
    def.movers = movers;
    OK(tuff_step_entities(context, world, entities, &def, NULL));
    const tuff_entity_view view = tuff_entities_view(entities);
    EXPECT_XYZ(AT(view.x[0], view.x[1], view.x[2]), 0.7, 0.9, 0.9);
    EXPECT_XYZ(AT(view.y[0], view.y[1], view.y[2]), 0.9, 1.4, 0.82);
}

Test(stepping, a_bad_velocity_is_flagged_and_stops_no_other_entity) {
    for (int i = 0; i < 3; i++) {
        add_body(i == 1 ? TUFF_ENTITY_SOLID : TUFF_ENTITY_MOVER, AT(5 * i, 0, 0), PLAYER);
    }
    const tuff_entity_arrays arrays = tuff_entities_edit(entities);
    arrays.velocity_x[0] = NAN;
    arrays.velocity_x[1] = INFINITY;
    step(1);
    const tuff_entity_view view = tuff_entities_view(entities);
    EXPECT(view.move_flags[0] == TUFF_MOVE_INVALID && view.move_flags[1] == TUFF_MOVE_INVALID);
    EXPECT_XYZ(AT(view.x[0], view.x[1], view.y[2]), 0, 5, -0.08);
}

Test(stepping, nothing_falls_out_of_the_world) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 1 - WORLD_EDGE, 0), PLAYER);
    add_body(TUFF_ENTITY_AREA, AT(WORLD_EDGE - 1, 0, 0), PLAYER);
    tuff_entities_edit(entities).velocity_x[1] = 100;
    step(30);
    const tuff_entity_view view = tuff_entities_view(entities);
    EXPECT(view.y[0] >= -WORLD_EDGE && view.x[1] < WORLD_EDGE);
}

Test(stepping, a_bad_tick_is_refused_and_changes_nothing) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    const uint64_t before = tuff_entities_hash(entities);
    tuff_step_def def = tuff_default_step_def();
    def.seconds = NAN;
    REFUSED(tuff_step_entities(context, world, entities, &def, NULL), ARGUMENT, "seconds");
    def = tuff_default_step_def();
    def.gravity.x = INFINITY;
    REFUSED(tuff_step_entities(context, world, entities, &def, NULL), ARGUMENT, "gravity");
    EXPECT(tuff_entities_hash(entities) == before);
}

static uint64_t play(scene *s, uint64_t seed) {
    s->random.state = seed;
    return record_ticks(0, s, 15);
}

Test(stepping, replaying_from_a_copy_gives_the_same_hash_on_any_back_end) {
    scene *s = scene_create((scene_def){.seed = 5, .last_type = LAST_TYPE, .bodies = 180});
    play(s, 1);
    tuff_world *saved = NULL;
    OK(tuff_world_create(context, s->blocks, &saved));
    OK(tuff_world_copy(context, saved, s->world));
    OK(tuff_entities_copy(context, entities, s->entities));
    const uint64_t wanted = play(s, 2);
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        EXPECT(play(s, 3 + i) != wanted);
        OK(tuff_context_set_backend(s->context, tuff_backend_name(i)));
        OK(tuff_world_copy(context, s->world, saved));
        OK(tuff_entities_copy(context, s->entities, entities));
        EXPECT(play(s, 2) == wanted);
    }
    tuff_world_destroy(saved);
    scene_destroy(s);
}
