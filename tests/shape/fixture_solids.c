/* Converting meshes, and checking the solids against the triangles. */
#include <math.h>

#include "fixture.h"

static tuff_status convert(const test_mesh *made, tuff_mesh_mode mode, tuff_mesh_report *report,
                           tuff_shape **out) {
    tuff_mesh mesh = mesh_of(made);
    tuff_mesh_def options = tuff_default_mesh_def();
    options.mode = mode;
    if (report) {
        *report = tuff_default_mesh_report();
    }
    return tuff_shape_convert_mesh(context, &mesh, &options, report, out);
}

tuff_shape *converted(const test_mesh *made, tuff_mesh_mode mode, tuff_mesh_report *report) {
    tuff_shape *shape = NULL;
    SUCCEEDS(convert(made, mode, report, &shape));
    return kept(shape);
}

tuff_status try_converting(const test_mesh *made, tuff_mesh_mode mode) {
    tuff_shape *shape = NULL;
    tuff_status status = convert(made, mode, NULL, &shape);
    CHECK((status == TUFF_OK) == (shape != NULL), "the output disagrees with the status");
    tuff_shape_destroy(shape);
    return status;
}

static float size_of(const test_mesh *mesh) {
    tuff_dvec3 min = mesh->vertices[0], max = min;
    for (const tuff_dvec3 *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        min = (tuff_dvec3){fmin(min.x, at->x), fmin(min.y, at->y), fmin(min.z, at->z)};
        max = (tuff_dvec3){fmax(max.x, at->x), fmax(max.y, at->y), fmax(max.z, at->z)};
    }
    return (float)fmax(max.x - min.x, fmax(max.y - min.y, max.z - min.z));
}

static tuff_vec3 point_on(const test_mesh *mesh, size_t triangle, bool central) {
    double sum[4] = {0};
    for (size_t corner = 0; corner < 3; corner++) {
        double weight = central ? 1 : random_between(0.01f, 1);
        tuff_dvec3 at = mesh->vertices[mesh->indices[3 * triangle + corner]];
        sum[0] += weight * at.x;
        sum[1] += weight * at.y;
        sum[2] += weight * at.z;
        sum[3] += weight;
    }
    return (tuff_vec3){(float)(sum[0] / sum[3]), (float)(sum[1] / sum[3]),
                       (float)(sum[2] / sum[3])};
}

static tuff_vec3 point_within(float radius, tuff_vec3 of) {
    for (;;) {
        tuff_vec3 by = random_point(-radius, radius);
        if (by.x * by.x + by.y * by.y + by.z * by.z <= radius * radius) {
            return (tuff_vec3){of.x + by.x, of.y + by.y, of.z + by.z};
        }
    }
}

static bool is_found_near(const tuff_shape *shape, tuff_vec3 point, float radius, bool inside) {
    for (int i = 0; i < 4000; i++) {
        if (tuff_shape_test_point(shape, point_within(i % 2 ? radius : radius / 4, point)) ==
            inside) {
            return true;
        }
    }
    return false;
}

void check_keeps_surface(const test_mesh *mesh, const tuff_shape *shape) {
    float reach = 0.005f * size_of(mesh);
    for (size_t i = 0; i < 2 * mesh->triangle_count; i++) {
        CHECK(is_found_near(shape, point_on(mesh, i / 2, i % 2), reach, true),
              "triangle %zu is lost", i / 2);
    }
}

void check_follows_winding(const test_mesh *made, const tuff_shape *shape) {
    tuff_mesh mesh = mesh_of(made);
    float size = size_of(made);
    size_t judged = 0;
    for (size_t i = 0; i < 1500; i++) {
        tuff_vec3 near = point_on(made, random_below((uint32_t)made->triangle_count), false);
        tuff_vec3 point = point_within(size * (i % 2 ? 0.05f : 0.3f), near);
        double winding = winding_number(&mesh, point);
        if (winding > 0.9 || fabs(winding) < 0.1) {
            judged++;
            CHECK(tuff_shape_test_point(shape, point) == (winding > 0.9) ||
                      is_found_near(shape, point, 0.01f * size, winding > 0.9),
                  "(%g, %g, %g) has winding number %g", point.x, point.y, point.z, winding);
        }
    }
    cr_assert(judged > 50);
}
