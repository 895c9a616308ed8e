/* Triangles as the tree divides them. */
#ifndef TUFF_SHAPE_MESH_SURFACE_H
#define TUFF_SHAPE_MESH_SURFACE_H

#include "shape/bytecode/draft.h"
#include "shape/convex/polytope.h"
#include "shape/mesh/point.h"

typedef struct mesh_triangle {
    mesh_point corners[3];
    mesh_point normal; /**< Of unit length, by the right-hand rule. */
    bool sheet;        /**< No part of a closed surface, so crossing it is not counted. */
} mesh_triangle;

/** The convex part of a triangle that lies in one cell of the tree. */
typedef struct fragment {
    uint32_t triangle;
    uint32_t first_point, point_count;
} fragment;

/** The triangles, and a stack that holds the fragments of each cell from the root down. */
typedef struct surface {
    mesh_triangle *triangles;
    size_t triangle_count;
    mesh_point min, max;
    double tolerance;        /**< How far rounding to floats may move a plane. */
    struct open_parts *open; /**< NULL for a mesh that was closed. */
    mesh_point *points;
    size_t point_count, point_capacity;
    fragment *fragments;
    size_t fragment_count, fragment_capacity;
} surface;

/** A cell's fragments. The `live` ones come first, and must still be divided. The others lie
 *  within the tolerance of a wall. */
typedef struct fragment_range {
    size_t first, live, count;
} fragment_range;

#define NO_TRIANGLE UINT32_MAX

/** A plane as it will be stored, and the same in doubles. */
typedef struct divider {
    float stored[4];
    unit_plane plane;
    uint32_t triangle; /**< The one whose plane this is, or NO_TRIANGLE. */
} divider;

/** Bit 0 is set when the fragment reaches more than `margin` below the plane, bit 1 when above. */
static inline unsigned fragment_sides(const surface *skin, fragment part, const unit_plane *plane,
                                      double margin) {
    unsigned sides = 0;
    for (uint32_t i = 0; i < part.point_count; i++) {
        double height = plane_height(plane, skin->points[part.first_point + i].at);
        sides |= (unsigned)(height < -margin) | (unsigned)(height > margin) << 1;
    }
    return sides;
}

/** The sides on which the fragment would stay live. */
static inline unsigned live_sides(const surface *skin, fragment part, const divider *by) {
    return part.triangle == by->triangle ? 0
                                         : fragment_sides(skin, part, &by->plane, skin->tolerance);
}

mesh_point tuff_fragment_middle(const surface *skin, fragment part);
divider tuff_fragment_plane(const surface *skin, fragment part);
/** Rounds the plane to floats. The normal has unit length, and may come back reversed. */
divider tuff_divider_through(mesh_point point, mesh_point normal, uint32_t triangle);
/** A plane that leaves fewer live fragments on each side. There must be at least one. */
divider tuff_mesh_choose_divider(const surface *skin, fragment_range range);
/** How the winding number changes along a segment, through the fragments' whole triangles. */
int tuff_mesh_crossings(const surface *skin, fragment_range range, mesh_point from, mesh_point to);
/** Adds the tree to a draft and returns its root. */
uint32_t tuff_mesh_build_tree(draft *made, surface *skin);

#endif
