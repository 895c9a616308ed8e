/* Points and vectors of a mesh, in doubles. */
#ifndef TUFF_SHAPE_MESH_POINT_H
#define TUFF_SHAPE_MESH_POINT_H

#include <math.h>

#include "tuff/types.h"

typedef struct mesh_point {
    double at[3];
} mesh_point;

typedef struct mesh_box {
    mesh_point min, max;
} mesh_box;

static inline mesh_point mesh_point_of(tuff_dvec3 vertex) {
    return (mesh_point){{vertex.x, vertex.y, vertex.z}};
}

static inline mesh_point mesh_minus(mesh_point a, mesh_point b) {
    return (mesh_point){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline double mesh_dot(mesh_point a, mesh_point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline mesh_point mesh_cross(mesh_point a, mesh_point b) {
    return (mesh_point){{a.at[1] * b.at[2] - a.at[2] * b.at[1],
                         a.at[2] * b.at[0] - a.at[0] * b.at[2],
                         a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double mesh_length(mesh_point vector) {
    return sqrt(mesh_dot(vector, vector));
}

/** Scales a vector to unit length. False when it has none. */
static inline bool mesh_normalize(mesh_point *vector) {
    double length = mesh_length(*vector);
    for (int axis = 0; axis < 3 && length > 0; axis++) {
        vector->at[axis] /= length;
    }
    return length > 0;
}

static inline mesh_point mesh_advance(mesh_point from, mesh_point along, double times) {
    return (mesh_point){{from.at[0] + along.at[0] * times, from.at[1] + along.at[1] * times,
                         from.at[2] + along.at[2] * times}};
}

static inline mesh_point mesh_between(mesh_point from, mesh_point to, double share) {
    return mesh_advance(from, mesh_minus(to, from), share);
}

static inline double mesh_distance(mesh_point a, mesh_point b) {
    return mesh_length(mesh_minus(a, b));
}

/** Along the normal, and as long as the triangle's area. */
static inline mesh_point mesh_area_vector(mesh_point a, mesh_point b, mesh_point c) {
    return mesh_advance((mesh_point){{0}}, mesh_cross(mesh_minus(b, a), mesh_minus(c, a)), 0.5);
}

/** Keeps a coordinate exactly where the three agree on it. */
static inline mesh_point mesh_centroid(mesh_point a, mesh_point b, mesh_point c) {
    return mesh_between(mesh_between(a, b, 0.5), c, 1.0 / 3);
}

/** Where the line through `from` and `to` is nearest the point: 0 at the one, 1 at the other. */
static inline double mesh_share_along(mesh_point from, mesh_point to, mesh_point point) {
    mesh_point along = mesh_minus(to, from);
    double squared = mesh_dot(along, along);
    return squared > 0 ? mesh_dot(mesh_minus(point, from), along) / squared : 0;
}

static inline mesh_box mesh_empty_box(void) {
    return (mesh_box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
}

static inline void mesh_box_include(mesh_box *box, mesh_point point) {
    for (int axis = 0; axis < 3; axis++) {
        double at = point.at[axis];
        box->min.at[axis] = at < box->min.at[axis] ? at : box->min.at[axis];
        box->max.at[axis] = at > box->max.at[axis] ? at : box->max.at[axis];
    }
}

static inline int mesh_longest_axis(mesh_box box) {
    mesh_point side = mesh_minus(box.max, box.min);
    int axis = side.at[1] > side.at[0];
    return side.at[2] > side.at[axis] ? 2 : axis;
}

/** Whether the point is within `reach` of the box on every axis. */
static inline bool mesh_box_is_near(const mesh_box *box, mesh_point point, double reach) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        within &= point.at[axis] >= box->min.at[axis] - reach &&
                  point.at[axis] <= box->max.at[axis] + reach;
    }
    return within;
}

#endif
