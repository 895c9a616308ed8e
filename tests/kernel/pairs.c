#include "kernel/fixture.h"

FIXTURE(pairs);

static size_t count_pairs(void) {
    tuff_pairs pairs = {0};
    OK(tuff_find_pairs(context, entities, &pairs));
    return pairs.count;
}

Test(pairs, touching_boxes_are_no_pair) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), CUBE(0.5));
    add_body(TUFF_ENTITY_MOVER, AT(1 - TOUCH / 2, 0, 0), CUBE(0.5));
    EXPECT(count_pairs() == 0);
    add_body(TUFF_ENTITY_AREA, AT(0, 2 * TOUCH - 1, 0), CUBE(0.5));
    EXPECT(count_pairs() == 1);
}

Test(pairs, either_mask_parts_a_pair_and_so_does_a_mask_of_all) {
    static const tuff_layers cases[][5] = {{1, 0, 2, 0, 1}, {1, 2, 2, 0, 0}, {1, 0, 2, 1, 0},
                                           {1, 4, 2, 4, 1}, {0, 0, 0, 0, 1}, {1, ~0u, 0, 0, 0}};
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_SOLID, AT(0, 0, 0), PLAYER);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tuff_entity_arrays arrays = tuff_entities_edit(entities);
        for (size_t row = 0; row < 2; row++) {
            arrays.collision_layers[row] = cases[i][2 * row];
            arrays.collision_mask[row] = cases[i][2 * row + 1];
        }
        OK(tuff_entities_commit(context, entities));
        EXPECT(count_pairs() == cases[i][4]);
    }
}

Test(pairs, an_arrow_pairs_with_a_ship_at_either_end_of_the_world) {
    for (int sign = -1; sign <= 1; sign += 2) {
        const double x = sign * (double)(WORLD_EDGE - 5000);
        add_body(TUFF_ENTITY_SOLID, AT(x, x, -x), CUBE(TUFF_MAX_SIZE));
        add_body(TUFF_ENTITY_MOVER, AT(x + 4096, x, -x), CUBE(0.01));
        add_body(TUFF_ENTITY_MOVER, AT(x - 4096.02, x, -x), CUBE(0.01));
    }
    EXPECT(count_pairs() == 2);
}

Test(pairs, a_crowd_is_counted_in_full_and_can_be_capped) {
    enum { CROWD = 450, ROOM = 1000, UNWRITTEN = 7777 };
    for (int i = 0; i < CROWD; i++) {
        add_body(TUFF_ENTITY_MOVER, AT(3, 4, 5), PLAYER);
    }
    static uint32_t first[ROOM + 1], second[ROOM + 1], counts[CROWD];
    static bool seen[CROWD][CROWD];
    first[ROOM] = second[ROOM] = UNWRITTEN;
    tuff_pairs pairs = {.capacity = ROOM, .first_row = first, .second_row = second};
    OK(tuff_find_pairs(context, entities, &pairs));
    EXPECT(pairs.count == 101025);
    for (size_t i = 0; i < ROOM; i++) {
        cr_assert(first[i] < second[i] && second[i] < CROWD && !seen[first[i]][second[i]]);
        seen[first[i]][second[i]] = true;
    }
    OK(tuff_find_neighbors(context, entities, NULL, counts, &pairs));
    EXPECT(pairs.count == 3600 && counts[0] == 8 && counts[CROWD - 1] == 8);
    EXPECT(first[ROOM] == UNWRITTEN && second[ROOM] == UNWRITTEN);
}

Test(pairs, a_bad_margin_is_refused) {
    REFUSED(tuff_find_neighbors(context, entities, &(tuff_neighbor_def){8, NAN}, NULL, NULL),
            ARGUMENT, "margin");
    REFUSED(tuff_find_neighbors(context, entities, &(tuff_neighbor_def){8, -1}, NULL, NULL),
            ARGUMENT, "margin");
}

static tuff_entity event_areas[4], event_entities[4];
static uint8_t entered[4];

static size_t take_events(size_t capacity) {
    tuff_area_events events = {capacity, 0, event_areas, event_entities, entered};
    OK(tuff_entities_commit(context, entities));
    OK(tuff_take_area_events(context, entities, &events));
    return events.count;
}

Test(pairs, an_area_reports_each_entry_and_exit_once) {
    const tuff_entity area = add_body(TUFF_ENTITY_AREA, AT(0, 0, 0), CUBE(2));
    const tuff_entity guest = add_body(TUFF_ENTITY_MOVER, AT(9, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_AREA, AT(-2, 0, 0), CUBE(1));
    EXPECT(take_events(4) == 0);
    tuff_entities_edit(entities).x[1] = 1;
    EXPECT(take_events(4) == 1 && entered[0] && event_areas[0] == area &&
           event_entities[0] == guest);
    EXPECT(take_events(4) == 0);
    tuff_entities_edit(entities).x[1] = 9;
    EXPECT(take_events(4) == 1 && !entered[0] && event_entities[0] == guest);
}

Test(pairs, removing_the_guest_or_the_area_is_an_exit) {
    const tuff_entity area = add_body(TUFF_ENTITY_AREA, AT(0, 0, 0), CUBE(2));
    const tuff_entity guest = add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    const tuff_entity crate = add_body(TUFF_ENTITY_SOLID, AT(0, 0, 0), PLAYER);
    EXPECT(take_events(4) == 2);
    OK(tuff_entities_remove(context, entities, &guest, 1));
    EXPECT(take_events(4) == 1 && !entered[0] && event_entities[0] == guest);
    OK(tuff_entities_remove(context, entities, &area, 1));
    EXPECT(take_events(4) == 1 && !entered[0] && event_areas[0] == area &&
           event_entities[0] == crate);
}

Test(pairs, events_that_do_not_fit_are_kept) {
    add_body(TUFF_ENTITY_AREA, AT(0, 0, 0), CUBE(2));
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    EXPECT(take_events(1) == 2);
    EXPECT(take_events(2) == 2);
    EXPECT(take_events(2) == 0);
}

Test(pairs, a_camera_keeps_what_its_planes_and_mask_let_through) {
    const tuff_entity straddling = add_body(TUFF_ENTITY_MOVER, AT(1e9 + 10.25, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_MOVER, AT(1e9 + 10.5, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_MOVER, AT(1e9, 0, 0), PLAYER);
    tuff_entities_edit(entities).render_layers[0] = TUFF_LAYERS(1);
    OK(tuff_entities_commit(context, entities));
    tuff_plane plane = {{1, 0, 0}, 10};
    tuff_camera camera = {AT(1e9, 0, 0), &plane, 1, TUFF_LAYERS_NONE};
    tuff_entity first = TUFF_NO_ENTITY;
    tuff_visible visible = {.capacity = 1, .entity = &first};
    OK(tuff_cull_entities(context, entities, &camera, &visible));
    EXPECT(visible.count == 2);
    camera.render_mask = TUFF_LAYERS(2);
    OK(tuff_cull_entities(context, entities, &camera, &visible));
    EXPECT(visible.count == 1 && first == straddling);
    plane.distance = NAN;
    REFUSED(tuff_cull_entities(context, entities, &camera, &visible), ARGUMENT, "plane");
    camera.plane_count = TUFF_MAX_CAMERA_PLANES + 1;
    EXPECT(tuff_cull_entities(context, entities, &camera, &visible) != TUFF_OK);
}
