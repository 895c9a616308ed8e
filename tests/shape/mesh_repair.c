/* Repair and hulls: any triangles to a solid. */
#include <math.h>

#include "fixture.h"

static const tuff_dvec3 origin = {0, 0, 0}, one = {1, 1, 1};

static bool holds(const tuff_shape *shape, float x, float y, float z) {
    return tuff_shape_test_point(shape, (tuff_vec3){x, y, z});
}

static size_t pieces_of(const tuff_shape *shape) {
    tuff_blocks *blocks = NULL;
    tuff_part part = tuff_default_part();
    part.form = TUFF_PART_SHAPE;
    part.shape = shape;
    part.bounds = (tuff_bounds){{-1, -1, -1}, {2, 2, 2}};
    SUCCEEDS(tuff_blocks_create(context, &blocks));
    SUCCEEDS(tuff_blocks_define(context, blocks, 1, &part, 1));
    size_t pieces = tuff_blocks_get_info(blocks, 1).pieces;
    tuff_blocks_destroy(blocks);
    return pieces;
}

static void check_is_unit_cube(const tuff_shape *shape) {
    tuff_bounds box;
    SUCCEEDS(tuff_shape_bounds(context, shape, &box));
    cr_assert(box.min.x == 0 && box.min.y == 0 && box.min.z == 0);
    cr_assert(box.max.x == 1 && box.max.y == 1 && box.max.z == 1);
    cr_assert(pieces_of(shape) == 1 && holds(shape, 0.5f, 0.01f, 0.5f) &&
              holds(shape, 0.5f, 0.9f, 0.5f));
}

static tuff_mesh_report check_repair(const test_mesh *mesh) {
    tuff_mesh_report report;
    tuff_shape *shape = converted(mesh, TUFF_MESH_REPAIR, &report);
    check_follows_winding(mesh, shape);
    check_keeps_surface(mesh, shape);
    return report;
}

static void add_grid(test_mesh *mesh, tuff_dvec3 (*at)(double u, double v), int rows, int columns) {
    for (int i = 0; i < rows * columns; i++) {
        int row = i / columns, column = i % columns;
        double u[2] = {(double)row / rows, (row + 1.0) / rows};
        double v[2] = {(double)column / columns, (column + 1.0) / columns};
        add_loose_triangle(mesh, at(u[0], v[0]), at(u[0], v[1]), at(u[1], v[1]));
        add_loose_triangle(mesh, at(u[0], v[0]), at(u[1], v[1]), at(u[1], v[0]));
    }
}

static test_mesh confetti(size_t count, float size) {
    test_mesh soup = empty_mesh();
    for (size_t i = 0; i < count; i++) {
        tuff_vec3 centre = random_point(0, 1);
        tuff_dvec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            tuff_vec3 by = random_point(-size, size);
            corners[corner] = (tuff_dvec3){centre.x + by.x, centre.y + by.y, centre.z + by.z};
        }
        add_loose_triangle(&soup, corners[0], corners[1], corners[2]);
    }
    return soup;
}

SHAPE_TEST(mesh_repair, a_crate_with_no_bottom_is_one_box_however_it_is_wound) {
    test_mesh crate = empty_mesh();
    add_box(&crate, origin, one, ALL_SIDES & ~BOTTOM);
    tuff_mesh_report report;
    check_is_unit_cube(converted(&crate, TUFF_MESH_REPAIR, &report));
    cr_assert(report.open_edges == 4 && report.closed_holes == 1 && report.sheet_triangles == 0);
    turn_inside_out(&crate, 0, 2);
    check_is_unit_cube(converted(&crate, TUFF_MESH_REPAIR, &report));
    cr_assert(report.flipped_triangles == 2);
    turn_inside_out(&crate, 2, crate.triangle_count);
    check_is_unit_cube(converted(&crate, TUFF_MESH_REPAIR, NULL));
}

SHAPE_TEST(mesh_repair, repeated_faces_are_dropped) {
    test_mesh crate = empty_mesh();
    add_box(&crate, origin, one, ALL_SIDES & ~BOTTOM);
    add_box(&crate, origin, one, ALL_SIDES & ~BOTTOM);
    tuff_mesh_report report;
    check_is_unit_cube(converted(&crate, TUFF_MESH_REPAIR, &report));
    cr_assert(report.duplicate_triangles == 10);
}

SHAPE_TEST(mesh_repair, a_closed_mesh_needs_none) {
    test_mesh torus = empty_mesh();
    add_torus(&torus, 12, 8);
    program plain = written(converted(&torus, TUFF_MESH_CLOSED, NULL));
    program repaired = written(converted(&torus, TUFF_MESH_REPAIR, NULL));
    cr_assert(plain.size == repaired.size && memcmp(plain.bytes, repaired.bytes, plain.size) == 0);
}

SHAPE_TEST(mesh_repair, a_flat_sheet_is_one_slab_behind_its_face) {
    test_mesh floor = empty_mesh();
    add_box(&floor, origin, one, TOP);
    tuff_mesh mesh = mesh_of(&floor);
    tuff_mesh_def options = tuff_default_mesh_def();
    for (int round = 0; round < 4; round++) {
        options.mode = round < 2 ? TUFF_MESH_REPAIR : TUFF_MESH_HULL;
        options.thickness = round % 2 ? 0.25f : 0;
        tuff_mesh_report report = tuff_default_mesh_report();
        tuff_shape *shape = NULL;
        SUCCEEDS(tuff_shape_convert_mesh(context, &mesh, &options, &report, &shape));
        tuff_bounds box;
        SUCCEEDS(tuff_shape_bounds(context, kept(shape), &box));
        cr_assert(report.thickness == (round % 2 ? 0.25f : 1.0f / 512));
        cr_assert(box.max.y == 1 && box.min.y == 1 - report.thickness && pieces_of(shape) == 1);
    }
}

static tuff_dvec3 hoop(double u, double v) {
    return (tuff_dvec3){cos(TURN * u), 0.3 * v, sin(TURN * u)};
}

static tuff_dvec3 pipe(double u, double v) {
    return (tuff_dvec3){0.3 * cos(TURN * u), 2 * v, 0.3 * sin(TURN * u)};
}

static tuff_dvec3 sail(double u, double v) {
    return (tuff_dvec3){u, 0.1 * sin(TURN * u / 2) * sin(TURN * v / 2), v};
}

static tuff_dvec3 moebius(double u, double v) {
    double radius = 2 + (v - 0.5) * cos(TURN * u / 2);
    return (tuff_dvec3){radius * cos(TURN * u), (v - 0.5) * sin(TURN * u / 2),
                        radius * sin(TURN * u)};
}

static tuff_dvec3 scroll(double u, double v) {
    return (tuff_dvec3){(0.1 + u) * cos(20 * u), 3 * v, (0.1 + u) * sin(20 * u)};
}

static tuff_dvec3 wire(double u, double v) {
    return (tuff_dvec3){cos(TURN * u) / 1024, v, sin(TURN * u) / 1024};
}

SHAPE_TEST(mesh_repair, a_pipe_has_an_inside_and_a_hoop_or_a_sail_has_none) {
    test_mesh meshes[3] = {empty_mesh(), empty_mesh(), empty_mesh()};
    add_grid(&meshes[0], pipe, 200, 1);
    add_grid(&meshes[1], hoop, 24, 1);
    add_grid(&meshes[2], sail, 8, 8);
    tuff_mesh_report report = check_repair(&meshes[0]);
    cr_assert(report.closed_holes == 2 && report.sheet_triangles == 0);
    for (int i = 1; i < 3; i++) {
        tuff_shape *shape = converted(&meshes[i], TUFF_MESH_REPAIR, &report);
        cr_assert(report.closed_holes == 0 && report.sheet_triangles == meshes[i].triangle_count);
        cr_assert(!holds(shape, 0.5f, 0.05f, 0.5f) &&
                  pieces_of(shape) < 3 * report.sheet_triangles);
        check_keeps_surface(&meshes[i], shape);
    }
}

SHAPE_TEST(mesh_repair, twisted_and_curled_sheets_keep_their_surface) {
    tuff_dvec3 (*const forms[])(double, double) = {moebius, scroll, wire};
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        test_mesh sheet = empty_mesh();
        add_grid(&sheet, forms[i], forms[i] == wire ? 8 : 48, 2);
        check_repair(&sheet);
        size_t one_side = sheet.triangle_count;
        add_grid(&sheet, forms[i], forms[i] == wire ? 8 : 48, 2);
        turn_inside_out(&sheet, 0, one_side);
        cr_assert(check_repair(&sheet).sheet_triangles == sheet.triangle_count);
    }
}

SHAPE_TEST(mesh_repair, holes_and_cracks_of_any_size_follow_the_winding_number) {
    test_mesh torus = empty_mesh();
    add_torus(&torus, 14, 8);
    const float cracks[] = {0, 3e-4f, 0.01f};
    for (size_t i = 0; i < 3 * LENGTH_OF(cracks); i++) {
        test_mesh worn = shredded(&torus, cracks[i % 3]);
        for (size_t lost = i / 3 * 40; lost > 0; lost--) {
            size_t gone = random_below((uint32_t)worn.triangle_count--);
            memmove(worn.indices + 3 * gone, worn.indices + 3 * worn.triangle_count,
                    sizeof(uint32_t[3]));
        }
        check_repair(&worn);
    }
}

SHAPE_TEST(mesh_repair, open_parts_may_overlap_and_stack) {
    for (int round = 0; round < 12; round++) {
        test_mesh pile = empty_mesh();
        for (int i = 0; i < 8; i++) {
            tuff_vec3 at = random_point(-0.5f, 0), size = random_point(0.05f, 1);
            add_box(&pile, (tuff_dvec3){at.x, at.y / 4, at.z},
                    (tuff_dvec3){at.x + size.x, at.y / 4 + size.y, at.z + size.z},
                    round % 2 ? ALL_SIDES & ~BOTTOM : 1 + random_below(ALL_SIDES));
        }
        check_repair(&pile);
    }
}

SHAPE_TEST(mesh_repair, any_soup_will_do) {
    for (int round = 1; round <= 4; round++) {
        test_mesh soup = confetti(15 * (size_t)round, 1.0f / (float)round);
        cr_assert(check_repair(&soup).voxel_size == 0);
    }
}

SHAPE_TEST(mesh_repair, a_hopeless_tangle_is_covered_with_cubes) {
    test_mesh tangle = confetti(400, 1);
    tuff_mesh_report report;
    tuff_shape *shape = converted(&tangle, TUFF_MESH_REPAIR, &report);
    cr_assert(report.voxel_size > 0 && report.voxel_size < 0.2f && pieces_of(shape) > 100);
    check_keeps_surface(&tangle, shape);
    cr_assert(!holds(shape, -0.95f, -0.95f, -0.95f));
}

SHAPE_TEST(mesh_repair, a_hull_is_one_piece_that_just_holds_every_vertex) {
    test_mesh corners = empty_mesh();
    add_box(&corners, origin, one, TOP | BOTTOM);
    add_box(&corners, (tuff_dvec3){0.2, 0.2, 0}, (tuff_dvec3){0.7, 0.7, 1}, ALL_SIDES);
    tuff_shape *cube = converted(&corners, TUFF_MESH_HULL, NULL);
    check_is_unit_cube(cube);
    cr_assert(tuff_shape_get_info(cube).nodes == 6);

    /* The sail has more faces on its hull than are kept. */
    test_mesh round[2] = {empty_mesh(), empty_mesh()};
    add_prism(&round[0], 200, 0.3, 1, (tuff_dvec3){0, 0, -0.5});
    add_grid(&round[1], sail, 60, 60);
    for (size_t i = 0; i < LENGTH_OF(round); i++) {
        tuff_shape *hull = converted(&round[i], TUFF_MESH_HULL, NULL);
        cr_assert(pieces_of(hull) == 1 && tuff_shape_get_info(hull).nodes <= 2048 + 6);
        check_keeps_surface(&round[i], hull);
        cr_assert(holds(hull, 0.5f, 0.05f, 0.45f));
        cr_assert(i == 0 ? !holds(hull, 0.71f, 0.71f, 0) : !holds(hull, 0.5f, 0.073f, 0.25f));
    }
}

static tuff_status repair(void *made) {
    return try_converting(made, TUFF_MESH_REPAIR);
}

static tuff_status wrap(void *made) {
    return try_converting(made, TUFF_MESH_HULL);
}

SHAPE_TEST(mesh_repair, senseless_requests_are_refused) {
    test_mesh line = empty_mesh();
    add_loose_triangle(&line, origin, one, (tuff_dvec3){2, 2, 2});
    add_loose_triangle(&line, origin, origin, one);
    FAILS(repair(&line), TUFF_ERROR_FORMAT, "no area");
    FAILS(wrap(&line), TUFF_ERROR_FORMAT, "no area");
    FAILS(try_converting(&line, (tuff_mesh_mode)3), TUFF_ERROR_ARGUMENT, "no mesh mode 3");
    tuff_mesh mesh = mesh_of(&line);
    tuff_shape *shape = NULL;
    tuff_mesh_def options = {0};
    tuff_mesh_report report = {0};
    FAILS(tuff_shape_convert_mesh(context, &mesh, &options, NULL, &shape), TUFF_ERROR_ARGUMENT,
          "tuff_default_mesh_def");
    FAILS(tuff_shape_convert_mesh(context, &mesh, NULL, &report, &shape), TUFF_ERROR_ARGUMENT,
          "tuff_default_mesh_report");
    options = (tuff_mesh_def){sizeof options, TUFF_MESH_REPAIR, NAN};
    FAILS(tuff_shape_convert_mesh(context, &mesh, &options, NULL, &shape), TUFF_ERROR_ARGUMENT,
          "thickness");
}

SHAPE_TEST(mesh_repair, running_out_of_memory_leaks_nothing) {
    test_mesh parts = empty_mesh();
    add_box(&parts, origin, one, ALL_SIDES & ~BOTTOM);
    add_box(&parts, origin, (tuff_dvec3){1, 2, 1}, TOP);
    add_box(&parts, origin, (tuff_dvec3){1, 2, 1}, TOP);
    refuse_each_allocation(repair, &parts);
    refuse_each_allocation(wrap, &parts);
}
