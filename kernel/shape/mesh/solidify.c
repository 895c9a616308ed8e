/* From faces to the surface that the tree divides, and from the tree to a shape. */
#include "shape/mesh/steps.h"
#include "shape/mesh/surface.h"

/** Each triangle with area starts as one fragment. */
static void add_triangle(surface *skin, mesh_triangle triangle) {
    const mesh_point *corners = triangle.corners;
    triangle.normal = mesh_area_vector(corners[0], corners[1], corners[2]);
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

static tuff_status make_surface(mesh_job *job, const indexed_mesh *mesh, surface *skin) {
    size_t count = mesh->face_count;
    heap *memory = &job->context->heap;
    TAKE(job, passing, skin->triangles, count);
    if (!tuff_reserve(memory, &skin->fragments, &skin->fragment_capacity, count + 1,
                      sizeof(fragment)) ||
        !tuff_reserve(memory, &skin->points, &skin->point_capacity, 3 * count + 1,
                      sizeof(mesh_point))) {
        return FAIL_MEMORY(job->context, "a mesh");
    }
    mesh_box bounds = job->bounds;
    for (uint32_t face = 0; face < count; face++) {
        mesh_triangle triangle = {.sheet = skin->open && face >= skin->open->first_sheet};
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = corner_point(mesh, 3 * face + corner);
            mesh_box_include(&bounds, triangle.corners[corner]);
        }
        add_triangle(skin, triangle);
    }
    skin->min = bounds.min;
    skin->max = bounds.max;
    return TUFF_OK;
}

tuff_status tuff_mesh_solidify(mesh_job *job, const indexed_mesh *mesh, open_parts *open,
                               tuff_shape **out) {
    begin_step(job);
    surface skin = {.tolerance = job->tolerance, .open = open};
    draft made = {.context = job->context, .status = make_surface(job, mesh, &skin)};
    uint32_t root = made.status == TUFF_OK ? tuff_mesh_build_tree(&made, &skin) : DRAFT_MISS;
    tuff_release(&job->context->heap, skin.fragments);
    tuff_release(&job->context->heap, skin.points);
    return tuff_draft_finish(&made, root, out);
}
