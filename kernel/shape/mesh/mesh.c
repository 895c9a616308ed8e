/* A mesh on its way in: checked, fitted to the cell, and turned into a surface to divide. */
#include "shape/mesh/mesh.h"

#include <math.h>

#include "base/float_mode.h"

/* Planes are stored as floats, which set these three. */
#define LARGEST_COORDINATE 1e30
#define SMALLEST_SIZE 1e-25
#define FARTHEST_IN_SIZES 1024

typedef struct placement {
    mesh_point min, max;
    double size; /**< The longest side of the bounds. */
} placement;

static tuff_status measure(tuff_context *context, const tuff_mesh *mesh, placement *out) {
    *out = (placement){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}, 0};
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t index = mesh->indices[corner];
        if (index >= mesh->vertex_count) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "triangle %zu uses vertex %u of only %zu",
                        corner / 3, index, mesh->vertex_count);
        }
        mesh_point point = mesh_point_of(mesh->vertices[index]);
        for (int axis = 0; axis < 3; axis++) {
            double at = point.at[axis];
            if (!(fabs(at) <= LARGEST_COORDINATE)) {
                return FAIL(context, TUFF_ERROR_ARGUMENT,
                            "vertex %u has a coordinate that is NaN or beyond 1e30", index);
            }
            out->min.at[axis] = at < out->min.at[axis] ? at : out->min.at[axis];
            out->max.at[axis] = at > out->max.at[axis] ? at : out->max.at[axis];
            double side = out->max.at[axis] - out->min.at[axis];
            out->size = side > out->size ? side : out->size;
        }
    }
    return out->size < SMALLEST_SIZE
               ? FAIL(context, TUFF_ERROR_LIMIT, "the mesh is less than 1e-25 across")
               : TUFF_OK;
}

static mesh_point placed(const tuff_mesh *mesh, const placement *from, mesh_point point) {
    for (int axis = 0; mesh->fit_cell && axis < 3; axis++) {
        double spare = 1 - (from->max.at[axis] - from->min.at[axis]) / from->size;
        point.at[axis] = (point.at[axis] - from->min.at[axis]) / from->size +
                         (axis == TUFF_AXIS_Y ? 0 : spare / 2);
    }
    return point;
}

static tuff_status set_tolerance(tuff_context *context, double size, surface *skin) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = -skin->min.at[axis] > farthest ? -skin->min.at[axis] : farthest;
        farthest = skin->max.at[axis] > farthest ? skin->max.at[axis] : farthest;
    }
    skin->tolerance = farthest * FLT_EPSILON;
    if (farthest > FARTHEST_IN_SIZES * size) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "the mesh lies over %d times its size from the origin, too far for 32-bit "
                    "planes to follow it: move it nearer, or fit it to the cell",
                    FARTHEST_IN_SIZES);
    }
    return TUFF_OK;
}

/** Each triangle with area starts as one fragment. */
static void add_triangle(surface *skin, mesh_triangle triangle) {
    const mesh_point *corners = triangle.corners;
    triangle.normal =
        mesh_cross(mesh_minus(corners[1], corners[0]), mesh_minus(corners[2], corners[0]));
    if (!mesh_normalize(&triangle.normal)) {
        return;
    }
    skin->fragments[skin->fragment_count++] =
        (fragment){(uint32_t)skin->triangle_count, (uint32_t)skin->point_count, 3};
    skin->triangles[skin->triangle_count++] = triangle;
    for (int corner = 0; corner < 3; corner++) {
        skin->points[skin->point_count++] = corners[corner];
    }
}

static tuff_status make_surface(tuff_context *context, const tuff_mesh *mesh, surface *skin) {
    placement from;
    TRY(measure(context, mesh, &from));
    TRY(tuff_mesh_check_closed(context, mesh));
    skin->min = placed(mesh, &from, from.min);
    skin->max = placed(mesh, &from, from.max);
    TRY(set_tolerance(context, mesh->fit_cell ? 1 : from.size, skin));
    size_t count = mesh->triangle_count;
    heap *memory = &context->heap;
    skin->triangles = tuff_allocate(memory, count, sizeof *skin->triangles);
    if (!skin->triangles ||
        !tuff_reserve(memory, &skin->fragments, &skin->fragment_capacity, count,
                      sizeof(fragment)) ||
        !tuff_reserve(memory, &skin->points, &skin->point_capacity, 3 * count,
                      sizeof(mesh_point))) {
        return FAIL_MEMORY(context, "a mesh");
    }
    for (size_t i = 0; i < count; i++) {
        mesh_triangle triangle = {0};
        for (size_t corner = 0; corner < 3; corner++) {
            tuff_dvec3 vertex = mesh->vertices[mesh->indices[3 * i + corner]];
            triangle.corners[corner] = placed(mesh, &from, mesh_point_of(vertex));
        }
        add_triangle(skin, triangle);
    }
    return TUFF_OK;
}

static NOINLINE tuff_status convert(tuff_context *context, const tuff_mesh *mesh,
                                    tuff_shape **out) {
    surface skin = {0};
    draft made = {.context = context, .status = make_surface(context, mesh, &skin)};
    uint32_t root = made.status == TUFF_OK ? tuff_mesh_build_tree(&made, &skin) : DRAFT_MISS;
    if (made.status == TUFF_OK && root == DRAFT_MISS) {
        made.status = FAIL(context, TUFF_ERROR_FORMAT, "the mesh encloses no volume");
    }
    tuff_release(&context->heap, skin.triangles);
    tuff_release(&context->heap, skin.fragments);
    tuff_release(&context->heap, skin.points);
    return tuff_draft_finish(&made, root, out);
}

tuff_status tuff_shape_from_mesh(tuff_context *context, const tuff_mesh *mesh, tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, mesh);
    REQUIRE(context, out);
    if (mesh->triangle_count == 0) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the mesh has no triangles");
    }
    if (mesh->triangle_count > TUFF_MAX_MESH_TRIANGLES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the mesh has %zu triangles; the limit is %zu",
                    mesh->triangle_count, TUFF_MAX_MESH_TRIANGLES);
    }
    REQUIRE(context, mesh->vertices);
    REQUIRE(context, mesh->indices);
    float_mode host = float_mode_enter();
    tuff_status status = convert(context, mesh, out);
    float_mode_leave(host);
    return status;
}
