/* Meshes that are closed in fact, and sheets beside them. */
#include <math.h>

#include "fixture.h"

static const tuff_dvec3 origin = {0, 0, 0}, one = {1, 1, 1};

static tuff_status convert(void *made) {
    return try_converting(made, TUFF_MESH_CLOSED);
}

SHAPE_TEST(mesh_cracks, a_corner_that_differs_by_rounding_is_welded_to_the_commonest) {
    test_mesh cube = empty_mesh();
    add_box(&cube, origin, one, ALL_SIDES);
    program exact = written(converted(&cube, TUFF_MESH_CLOSED, NULL));
    cube.vertices[0].x += 3e-7;
    tuff_mesh_report report;
    program welded = written(converted(&cube, TUFF_MESH_CLOSED, &report));
    cr_assert(report.welded_vertices == 1 && report.open_edges == 0);
    cr_assert(exact.size == welded.size && memcmp(exact.bytes, welded.bytes, exact.size) == 0);
    cube.vertices[0].x += 1e-3;
    FAILS(convert(&cube), TUFF_ERROR_FORMAT, "--repair");
}

SHAPE_TEST(mesh_cracks, every_corner_may_be_noisy) {
    test_mesh torus = empty_mesh();
    add_torus(&torus, 16, 8);
    test_mesh noisy = shredded(&torus, 2e-6f);
    check_follows_winding(&torus, converted(&noisy, TUFF_MESH_CLOSED, NULL));
}

/** Each side is cut into its own number of strips, and the whole is turned and rounded to floats.
 */
static test_mesh box_in_strips(void) {
    test_mesh box = empty_mesh();
    for (unsigned side = 0; side < 6; side++) {
        for (unsigned strip = 0, count = side + 2; strip < count; strip++) {
            double low[3] = {0, 0, 0}, high[3] = {1, 1, 1};
            unsigned across = (side / 2 + 1 + side % 2) % 3;
            low[across] = (double)strip / count;
            high[across] = (strip + 1.0) / count;
            add_box(&box, (tuff_dvec3){low[0], low[1], low[2]},
                    (tuff_dvec3){high[0], high[1], high[2]}, 1u << side);
        }
    }
    for (tuff_dvec3 *at = box.vertices; at < box.vertices + box.vertex_count; at++) {
        *at = (tuff_dvec3){(float)(0.8 * at->x + 0.6 * at->y), (float)(0.8 * at->y - 0.6 * at->x),
                           at->z};
    }
    return box;
}

SHAPE_TEST(mesh_cracks, t_junctions_need_no_option) {
    test_mesh box = box_in_strips();
    tuff_mesh_report report;
    check_follows_winding(&box, converted(&box, TUFF_MESH_CLOSED, &report));
    cr_assert(report.t_junctions > 20 && report.open_edges == 0 && report.sheet_triangles == 0);
    box.triangle_count--;
    FAILS(convert(&box), TUFF_ERROR_FORMAT, "not closed");
}

SHAPE_TEST(mesh_cracks, stitching_leaks_nothing) {
    test_mesh box = empty_mesh();
    add_box(&box, origin, one, ALL_SIDES & ~BOTTOM);
    add_box(&box, origin, (tuff_dvec3){0.5, 1, 1}, BOTTOM);
    add_box(&box, (tuff_dvec3){0.5 + 1e-9, 0, 0}, one, BOTTOM);
    refuse_each_allocation(convert, &box);
}

SHAPE_TEST(mesh_cracks, faces_listed_twice_are_not_blamed_on_the_winding) {
    test_mesh crate = empty_mesh();
    add_box(&crate, origin, one, ALL_SIDES & ~BOTTOM);
    add_box(&crate, origin, one, ALL_SIDES & ~BOTTOM);
    FAILS(convert(&crate), TUFF_ERROR_FORMAT, "listed twice. Convert it with --repair");
}

SHAPE_TEST(mesh_cracks, a_two_sided_sheet_does_not_vanish_silently) {
    test_mesh parts = empty_mesh();
    add_box(&parts, origin, one, ALL_SIDES);
    add_box(&parts, (tuff_dvec3){0.5, 0, 0}, (tuff_dvec3){0.5, 1, 1}, 3);
    add_box(&parts, (tuff_dvec3){0, 2, 0}, (tuff_dvec3){1, 2.0001, 1}, ALL_SIDES);
    tuff_mesh_report report;
    converted(&parts, TUFF_MESH_CLOSED, &report);
    cr_assert(report.sheet_triangles == 0, "a buried sheet or a thin plate is no loss");

    add_box(&parts, (tuff_dvec3){2, 0, 0}, (tuff_dvec3){2, 3, 3}, 3);
    const tuff_vec3 on_wall = {2.001f, 1, 2};
    cr_assert(!tuff_shape_test_point(converted(&parts, TUFF_MESH_CLOSED, &report), on_wall));
    cr_assert(report.sheet_triangles == 4);
    tuff_mesh mesh = mesh_of(&parts);
    tuff_shape *shape = NULL;
    FAILS(tuff_shape_from_mesh(context, &mesh, &shape), TUFF_OK, "4 triangles are two-sided");
    kept(shape);
    cr_assert(tuff_shape_test_point(converted(&parts, TUFF_MESH_REPAIR, NULL), on_wall));
}
