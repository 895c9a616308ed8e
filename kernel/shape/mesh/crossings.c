/* Counting where a segment passes through triangles. Two triangles that share an edge compute the
 * same number for it with opposite signs, so a segment passes through exactly one of them. */
#include "shape/mesh/surface.h"

static bool comes_first(mesh_point a, mesh_point b) {
    int axis = a.at[0] != b.at[0] ? 0 : a.at[1] != b.at[1] ? 1 : 2;
    return a.at[axis] < b.at[axis];
}

static bool passes_left(mesh_point from, mesh_point direction, mesh_point a, mesh_point b) {
    double turn = mesh_dot(direction, mesh_cross(mesh_minus(a, from), mesh_minus(b, from)));
    return turn == 0 ? comes_first(a, b) : turn > 0;
}

static bool in_front(const mesh_triangle *triangle, mesh_point point) {
    return mesh_dot(triangle->normal, mesh_minus(point, triangle->corners[0])) > 0;
}

int tuff_mesh_crossings(const surface *skin, fragment_range range, mesh_point from, mesh_point to) {
    mesh_point direction = mesh_minus(to, from);
    int change = 0;
    for (size_t i = 0; i < range.count; i++) {
        const mesh_triangle *triangle = &skin->triangles[skin->fragments[range.first + i].triangle];
        bool leaving = in_front(triangle, to);
        bool crosses = !triangle->sheet && leaving != in_front(triangle, from);
        for (int edge = 0; crosses && edge < 3; edge++) {
            crosses = leaving == passes_left(from, direction, triangle->corners[edge],
                                             triangle->corners[(edge + 1) % 3]);
        }
        if (crosses) {
            change += leaving ? -1 : 1;
        }
    }
    return change;
}
