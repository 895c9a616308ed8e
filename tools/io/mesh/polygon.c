/* Polygons to triangles: a fan from the first corner where that stays inside, and otherwise ears.
 * A fan's overlaps cancel in the winding number, so it also serves for whatever has no ear. */
#include <math.h>

#include "mesh/mesh.h"

/* Ears cost up to the cube of the corner count, so a polygon gets this many steps for each corner.
 */
#define STEPS_PER_CORNER 2048

/** A polygon seen along the largest part of its normal, so that it runs anticlockwise. */
typedef struct outline {
    const tuff_dvec3 *vertices;
    uint32_t *corners;
    size_t count;
    int across, up;
    size_t steps;
} outline;

static double coordinate(const outline *shape, uint32_t vertex, int axis) {
    tuff_dvec3 at = shape->vertices[vertex];
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

/** Twice the signed area. */
static double turn(const outline *shape, uint32_t a, uint32_t b, uint32_t c) {
    double x = coordinate(shape, a, shape->across);
    double y = coordinate(shape, a, shape->up);
    return (coordinate(shape, b, shape->across) - x) * (coordinate(shape, c, shape->up) - y) -
           (coordinate(shape, c, shape->across) - x) * (coordinate(shape, b, shape->up) - y);
}

static void face_the_viewer(outline *shape) {
    outline view = *shape;
    double largest = 0;
    for (view.across = 0; view.across < 3; view.across++) {
        view.up = (view.across + 1) % 3;
        double area = 0;
        for (size_t i = 2; i < view.count; i++) {
            area += turn(&view, view.corners[0], view.corners[i - 1], view.corners[i]);
        }
        if (fabs(area) > largest) {
            largest = fabs(area);
            shape->across = area > 0 ? view.across : view.up;
            shape->up = area > 0 ? view.up : view.across;
        }
    }
}

static bool fan_folds(const outline *shape) {
    for (size_t i = 2; i < shape->count; i++) {
        if (turn(shape, shape->corners[0], shape->corners[i - 1], shape->corners[i]) < 0) {
            return true;
        }
    }
    return false;
}

static bool is_ear(outline *shape, const uint32_t ear[3]) {
    shape->steps++;
    if (!(turn(shape, ear[0], ear[1], ear[2]) > 0)) {
        return false;
    }
    for (size_t i = 0; i < shape->count; i++, shape->steps++) {
        int inside = 0;
        int on = 0;
        for (int edge = 0; edge < 3; edge++) {
            double side = turn(shape, ear[edge], ear[(edge + 1) % 3], shape->corners[i]);
            inside += side >= 0;
            on += side == 0;
        }
        /* A corner on two edges is one of the ear's own, or its twin across a slit. */
        if (inside == 3 && on < 2) {
            return false;
        }
    }
    return true;
}

static void add_triangle(mesh_reader *in, const uint32_t corners[3]) {
    memcpy(in->indices.items + in->indices.count, corners, 3 * sizeof *corners);
    in->indices.count += 3;
}

static void clip_ears(mesh_reader *in, outline *shape) {
    size_t most_steps = shape->count * STEPS_PER_CORNER;
    size_t at = 0;
    for (size_t refused = 0;
         shape->count > 3 && refused < shape->count && shape->steps < most_steps; at++) {
        at %= shape->count;
        uint32_t *corners = shape->corners;
        uint32_t ear[3] = {corners[(at + shape->count - 1) % shape->count], corners[at],
                           corners[(at + 1) % shape->count]};
        refused++;
        if (is_ear(shape, ear)) {
            add_triangle(in, ear);
            shape->count--;
            memmove(corners + at, corners + at + 1, (shape->count - at) * sizeof *corners);
            refused = 0;
        }
    }
}

tuff_status tuff_io_close_polygon(mesh_reader *in) {
    if (in->polygon.count < 3) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "line %zu: a face needs three corners, and this has %zu", in->line,
                    in->polygon.count);
    }
    outline shape = {
        .vertices = in->vertices.items, .corners = in->polygon.items, .count = in->polygon.count};
    in->polygon.count = 0;
    size_t needed = in->indices.count + 3 * (shape.count - 2);
    if (needed > 3 * TUFF_MAX_MESH_TRIANGLES) {
        return FAIL(in->context, TUFF_ERROR_LIMIT, "line %zu: the mesh has more than %zu triangles",
                    in->line, TUFF_MAX_MESH_TRIANGLES);
    }
    TRY(tuff_io_reserve(in->context, &in->indices.items, needed, sizeof(uint32_t)));
    if (shape.count > 3) {
        face_the_viewer(&shape);
        if (fan_folds(&shape)) {
            clip_ears(in, &shape);
        }
    }
    for (size_t i = 2; i < shape.count; i++) {
        add_triangle(in, (uint32_t[3]){shape.corners[0], shape.corners[i - 1], shape.corners[i]});
    }
    return TUFF_OK;
}
