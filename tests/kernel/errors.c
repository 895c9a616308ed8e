#include <string.h>

#include "kernel/fixture.h"

FIXTURE(errors);

Test(errors, an_unknown_back_end_is_refused_with_the_choices) {
    const char *before = tuff_context_backend(context);
    REFUSED(tuff_context_set_backend(context, "abacus"), UNSUPPORTED, "scalar");
    EXPECT(strcmp(tuff_context_backend(context), before) == 0);
    tuff_context *other = NULL;
    EXPECT(tuff_context_create(&(tuff_context_def){.backend = "abacus"}, &other) ==
           TUFF_ERROR_UNSUPPORTED);
    EXPECT(!other && !tuff_backend_name(tuff_backend_count()));
}

Test(errors, a_missing_pointer_is_named) {
    const tuff_hits none = {0};
    const double zero = 0;
    tuff_rays rays = {.count = 1, .length = 1};
    REFUSED(tuff_cast_rays(context, world, NULL, NULL, NULL, &none), ARGUMENT, "rays");
    REFUSED(tuff_cast_rays(context, world, NULL, &rays, NULL, &none), ARGUMENT, "");
    rays.origin = tuff_positions_f64(&zero, &zero, &zero);
    REFUSED(tuff_cast_rays(context, world, NULL, &rays, NULL, &none), ARGUMENT, "direction");
    REFUSED(tuff_test_points(context, world, NULL, &(tuff_points){0}, NULL, NULL), ARGUMENT, "out");
    REFUSED(tuff_world_set_cell(context, NULL, CELL(0, 0, 0), STONE), ARGUMENT, "world");
    REFUSED(tuff_world_create(context, NULL, &world), ARGUMENT, "blocks");
    REFUSED(tuff_entities_add(context, entities, NULL, 1, NULL), ARGUMENT, "defs");
    REFUSED(tuff_find_pairs(context, NULL, &(tuff_pairs){0}), ARGUMENT, "entities");
    REFUSED(tuff_step_entities(context, world, NULL, NULL, NULL), ARGUMENT, "entities");
    EXPECT(tuff_cast_rays(NULL, world, NULL, &rays, NULL, &none) == TUFF_ERROR_ARGUMENT);
}

Test(errors, half_given_arrays_and_unknown_forms_are_refused) {
    double zero = 0;
    float normal = 0;
    tuff_points points = {.count = 1, .position = tuff_positions_f64(&zero, NULL, &zero)};
    REFUSED(tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){0}), ARGUMENT, "");
    points.position.y = &zero;
    REFUSED(
        tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){.normal.x = &normal}),
        ARGUMENT, "");
    REFUSED(tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){.point.x = &zero}),
            ARGUMENT, "");
    points.position.form = (tuff_position_form)3;
    REFUSED(tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){0}), ARGUMENT,
            "form");
    points.position.form = TUFF_FORM_F64;
    points.count = TUFF_MAX_ROWS + 1;
    REFUSED(tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){0}), LIMIT, "");
}

Test(errors, an_empty_batch_needs_no_arrays) {
    tuff_contacts contacts = {.count = 5};
    OK(tuff_cast_rays(context, NULL, NULL, &(tuff_rays){0}, NULL, &(tuff_hits){0}));
    OK(tuff_move_boxes(context, NULL, NULL, &(tuff_moves){0}, NULL, &(tuff_move_results){0}));
    OK(tuff_find_contacts(context, world, entities, &(tuff_boxes){0}, NULL, &contacts));
    OK(tuff_step_entities(context, NULL, entities, NULL, NULL));
    EXPECT(contacts.count == 0);
}

Test(errors, with_no_world_and_no_entities_space_is_empty) {
    tuff_hit hit;
    tuff_move_result moved;
    const tuff_box_cast cast = {AT(0, 0, 0), BY(1, 0, 0), 3, PLAYER, 0};
    OK(tuff_cast_box(context, NULL, NULL, &cast, NULL, &hit));
    EXPECT(!hit.flags && hit.distance == 3);
    OK(tuff_move_box(context, NULL, NULL, &(tuff_move){.motion = {1, 2, 3}}, NULL, &moved));
    EXPECT_XYZ(moved.center, 1, 2, 3);
}

static tuff_status try_cast(tuff_box_cast cast) {
    tuff_hit hit;
    return tuff_cast_box(context, world, NULL, &cast, NULL, &hit);
}

Test(errors, a_twin_names_what_is_wrong_with_its_row) {
    const tuff_dvec3 at = {0, 0, 0};
    const tuff_vec3 up = {0, 1, 0};
    REFUSED(try_cast((tuff_box_cast){at, BY(0, 0, 0), 1, PLAYER, 0}), ARGUMENT, "direction");
    REFUSED(try_cast((tuff_box_cast){at, up, -1, PLAYER, 0}), ARGUMENT, "length");
    REFUSED(try_cast((tuff_box_cast){at, up, 1, CUBE(-1), 0}), ARGUMENT, "half");
    REFUSED(try_cast((tuff_box_cast){AT(NAN, 0, 0), up, 1, PLAYER, 0}), ARGUMENT, "position");
    OK(try_cast((tuff_box_cast){at, CUBE(3e38), TUFF_MAX_LENGTH, CUBE(TUFF_MAX_SIZE), 0}));
    OK(try_cast((tuff_box_cast){at, BY(1e-45, 0, 0), -0.0f, CUBE(-0.0), 0}));
}

Test(errors, a_mover_that_makes_no_sense_does_not_move) {
    for (int fault = 0; fault < 6; fault++) {
        mover = tuff_default_mover();
        mover.step = fault == 0 ? -1 : 0;
        mover.snap = fault == 1 ? NAN : 0;
        mover.max_slope = fault == 2 ? 91.0f : fault == 3 ? -1.0f : 46.0f;
        mover.mode = (tuff_move_mode)(fault == 4 ? 2 : 0);
        mover.unloaded = (tuff_unloaded)(fault == 5 ? 2 : 0);
        tuff_move_result moved;
        REFUSED(tuff_move_box(context, world, NULL, &(tuff_move){0}, &mover, &moved), ARGUMENT, "");
    }
}

Test(errors, a_bad_row_keeps_its_centre) {
    const tuff_dvec3 centers[] = {{1, 2, 3}, {NAN, 0, 0}};
    const tuff_vec3 motions[] = {{NAN, 0, 0}, {1, 0, 0}};
    tuff_dvec3 ends[] = {{7, 7, 7}, {7, 7, 7}};
    const tuff_moves moves = {.count = 2,
                              .center = tuff_positions_interleaved(centers, 0),
                              .motion = tuff_vectors_interleaved(motions, 0)};
    OK(tuff_move_boxes(context, world, NULL, &moves, NULL,
                       &(tuff_move_results){.center = tuff_positions_out_interleaved(ends, 0)}));
    EXPECT_XYZ(ends[0], 1, 2, 3);
    EXPECT_XYZ(ends[1], 7, 7, 7);
    const tuff_rays rays = {2, moves.center, moves.motion, 1, NULL, NULL};
    OK(tuff_cast_rays(context, world, NULL, &rays, NULL,
                      &(tuff_hits){.point = tuff_positions_out_interleaved(ends, 0)}));
    EXPECT_XYZ(ends[1], 7, 7, 7);
}
