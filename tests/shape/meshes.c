/* Meshes to trees. */
#include <math.h>

#include "fixture.h"

static const tuff_dvec3 origin = {0, 0, 0};

static tuff_status convert(void *mesh) {
    tuff_shape *shape = NULL;
    tuff_status status = tuff_shape_from_mesh(context, mesh, &shape);
    tuff_shape_destroy(shape);
    return status;
}

/** Also checks that the tree is balanced, bridges and all. */
static program check_against_winding(const test_mesh *made, size_t points) {
    tuff_mesh mesh = mesh_of(made);
    program code = written(converted(made, TUFF_MESH_CLOSED, NULL));
    size_t all_steps = 0;
    size_t inside = 0;
    for (size_t i = 0; i < points; i++) {
        tuff_vec3 point = random_point(-1.5f, 1.5f);
        point.z /= 2;
        size_t steps = 0;
        bool hit = interpret(code, point, &steps);
        CHECK(hit == (fabs(winding_number(&mesh, point)) > 0.5), "point %zu", i);
        CHECK(steps < 32, "a point took %zu steps", steps);
        all_steps += steps;
        inside += hit;
    }
    cr_assert(inside > points / 20 && all_steps < 18 * points);
    return code;
}

SHAPE_TEST(meshes, a_concave_prism_is_its_solid_with_either_winding) {
    test_mesh star = empty_mesh();
    add_prism(&star, 14, 0.5, 1.4, origin);
    check_against_winding(&star, 3000);
    turn_inside_out(&star, 0, star.triangle_count);
    check_against_winding(&star, 3000);
}

SHAPE_TEST(meshes, a_torus_keeps_its_hole_and_its_long_jumps_are_bridged) {
    test_mesh torus = empty_mesh();
    add_torus(&torus, 80, 40);
    cr_assert(check_against_winding(&torus, 500).size > 2 * (size_t)UINT16_MAX);
}

SHAPE_TEST(meshes, a_convex_mesh_is_no_chain) {
    test_mesh drum = empty_mesh();
    add_prism(&drum, 500, 1, 1, origin);
    check_against_winding(&drum, 500);
    cr_assert(tuff_shape_get_info(converted(&drum, TUFF_MESH_CLOSED, NULL)).depth < 20);
}

SHAPE_TEST(meshes, parts_may_overlap_touch_or_be_hollow) {
    test_mesh parts = empty_mesh();
    add_prism(&parts, 4, 0.2, 0.2, (tuff_dvec3){-0.7, 0, -0.5});
    turn_inside_out(&parts, 0, parts.triangle_count);
    add_prism(&parts, 5, 0.8, 0.8, (tuff_dvec3){-0.5, 0, 0});
    add_prism(&parts, 5, 0.8, 0.8, (tuff_dvec3){-0.5, 0, -1});
    add_prism(&parts, 8, 0.3, 0.9, (tuff_dvec3){0.4, 0.1, -0.3});
    program code = check_against_winding(&parts, 5000);
    cr_assert(!interpret(code, (tuff_vec3){-0.7f, 0, 0.1f}, NULL));
    cr_assert(interpret(code, (tuff_vec3){-0.7f, 0.4f, 0}, NULL));
}

SHAPE_TEST(meshes, fitting_puts_it_on_the_floor_of_the_cell_and_centres_it) {
    test_mesh diamond = empty_mesh();
    add_prism(&diamond, 4, 1, 2, (tuff_dvec3){1e6, -7, 3});
    tuff_mesh mesh = mesh_of(&diamond);
    FAILS(convert(&mesh), TUFF_ERROR_LIMIT, "from the origin");
    mesh.fit_cell = true;
    tuff_bounds box;
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_mesh(context, &mesh, &shape));
    SUCCEEDS(tuff_shape_bounds(context, kept(shape), &box));
    float errors[] = {box.min.x,     box.min.y,        box.min.z - 0.375f,
                      box.max.x - 1, box.max.y - 0.5f, box.max.z - 0.625f};
    for (size_t i = 0; i < LENGTH_OF(errors); i++) {
        cr_assert(fabsf(errors[i]) < 1e-6f, "bound %zu is off by %g", i, errors[i]);
    }
}

SHAPE_TEST(meshes, an_open_mesh_is_refused_with_a_count_and_a_place) {
    test_mesh box = empty_mesh();
    add_prism(&box, 4, 1, 1, origin);
    tuff_mesh mesh = mesh_of(&box);
    mesh.triangle_count--;
    FAILS(convert(&mesh), TUFF_ERROR_FORMAT, "3 open edges, one from (0, 0, 1) to (1, 0, 1)");
    mesh.triangle_count++;
    turn_inside_out(&box, 0, 1);
    FAILS(convert(&mesh), TUFF_ERROR_FORMAT, "wound in opposite ways");
}

SHAPE_TEST(meshes, senseless_meshes_are_refused) {
    tuff_dvec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-0.0, 0, 0}};
    uint32_t two_sided[] = {0, 1, 2, 2, 1, 3};
    tuff_mesh mesh = {vertices, 4, two_sided, 2, false};
    FAILS(convert(&mesh), TUFF_ERROR_FORMAT, "no volume");
    vertices[1].z = NAN;
    FAILS(convert(&mesh), TUFF_ERROR_ARGUMENT, "vertex 1");
    two_sided[0] = 4;
    FAILS(convert(&mesh), TUFF_ERROR_ARGUMENT, "triangle 0 uses vertex 4");
    mesh.triangle_count = 0;
    FAILS(convert(&mesh), TUFF_ERROR_ARGUMENT, "no triangles");
    mesh.triangle_count = TUFF_MAX_MESH_TRIANGLES + 1;
    FAILS(convert(&mesh), TUFF_ERROR_LIMIT, "the limit is");
}

SHAPE_TEST(meshes, running_out_of_memory_leaks_nothing) {
    test_mesh torus = empty_mesh();
    add_torus(&torus, 5, 4);
    tuff_mesh mesh = mesh_of(&torus);
    refuse_each_allocation(convert, &mesh);
}
