#include "oracle/convex.h"

#define EXACT 1e-9
#define SEARCH_STEPS 56

static bool hull_holds(const hull *solid, vec point) {
    for (size_t i = 0; i < solid->plane_count; i++) {
        if (vec_dot(solid->planes[i].normal, point) > solid->planes[i].distance + EXACT) {
            return false;
        }
    }
    return true;
}

static void add_vertex(hull *solid, half_space a, half_space b, half_space c) {
    double volume = vec_dot(a.normal, vec_cross(b.normal, c.normal));
    if (fabs(volume) < EXACT) {
        return;
    }
    vec point = vec_scale(vec_cross(b.normal, c.normal), a.distance / volume);
    point = vec_step(point, vec_cross(c.normal, a.normal), b.distance / volume);
    point = vec_step(point, vec_cross(a.normal, b.normal), c.distance / volume);
    for (size_t i = 0; i < solid->vertex_count; i++) {
        if (vec_distance(solid->vertices[i], point) < EXACT) {
            return;
        }
    }
    if (hull_holds(solid, point)) {
        solid->vertices[solid->vertex_count++] = point;
    }
}

static slab hull_slab(const hull *solid, vec axis) {
    slab extent = {axis, INFINITY, -INFINITY};
    for (size_t i = 0; i < solid->vertex_count; i++) {
        extent.low = fmin(extent.low, vec_dot(axis, solid->vertices[i]));
        extent.high = fmax(extent.high, vec_dot(axis, solid->vertices[i]));
    }
    return extent;
}

static void add_slab(hull *solid, vec axis) {
    if ((axis.v[0] != 0) + (axis.v[1] != 0) + (axis.v[2] != 0) > 1 && vec_length(axis) > EXACT) {
        solid->slabs[solid->slab_count++] = hull_slab(solid, vec_unit(axis));
    }
}

static bool share_an_edge(const hull *solid, half_space a, half_space b) {
    size_t shared = 0;
    for (size_t i = 0; i < solid->vertex_count; i++) {
        shared += vec_dot(a.normal, solid->vertices[i]) > a.distance - 10 * EXACT &&
                  vec_dot(b.normal, solid->vertices[i]) > b.distance - 10 * EXACT;
    }
    return shared >= 2;
}

bool convex_from_hull(hull *solid, convex *out) {
    const half_space *planes = solid->planes;
    solid->vertex_count = solid->edge_count = solid->slab_count = 0;
    for (size_t a = 0; a < solid->plane_count; a++) {
        for (size_t b = 0; b < a; b++) {
            for (size_t c = 0; c < b; c++) {
                add_vertex(solid, planes[a], planes[b], planes[c]);
            }
        }
    }
    for (size_t a = 0; a < solid->plane_count; a++) {
        slab thickness = hull_slab(solid, planes[a].normal);
        if (thickness.high - thickness.low < 100 * EXACT) {
            return false;
        }
        add_slab(solid, planes[a].normal);
        for (size_t b = 0; b < a; b++) {
            vec edge = vec_cross(planes[a].normal, planes[b].normal);
            if (share_an_edge(solid, planes[a], planes[b])) {
                solid->edges[solid->edge_count++] = edge;
            }
            for (int axis = 0; axis < 3; axis++) {
                add_slab(solid, vec_cross(edge, vec_axis(axis, 1)));
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        slab extent = hull_slab(solid, vec_axis(axis, 1));
        out->min.v[axis] = extent.low;
        out->max.v[axis] = extent.high;
    }
    out->sloped = solid->slab_count ? solid : NULL;
    return true;
}

static bool has_arms(const probe *p) {
    return vec_length(p->arms[0]) + vec_length(p->arms[1]) + vec_length(p->arms[2]) > 0;
}

static slab convex_slab(const convex *solid, vec axis) {
    slab extent = {axis, 0, 0};
    for (int i = 0; i < 3; i++) {
        extent.low += axis.v[i] * (axis.v[i] > 0 ? solid->min.v[i] : solid->max.v[i]);
        extent.high += axis.v[i] * (axis.v[i] > 0 ? solid->max.v[i] : solid->min.v[i]);
    }
    return solid->sloped ? hull_slab(solid->sloped, axis) : extent;
}

static size_t own_slab_count(const convex *solid) {
    return 3 + (solid->sloped ? solid->sloped->slab_count : 0);
}

static size_t slab_count(const convex *solid, const probe *p) {
    const size_t edges = solid->sloped ? solid->sloped->edge_count : 3;
    return own_slab_count(solid) + (has_arms(p) ? 3 * (1 + edges) : 0);
}

/** The solid's own, and then each of the probe's arms crossed with the next, and with each edge. */
static slab slab_at(const convex *solid, const probe *p, size_t i) {
    if (i < own_slab_count(solid)) {
        return i < 3 ? (slab){vec_axis((int)i, 1), solid->min.v[i], solid->max.v[i]}
                     : solid->sloped->slabs[i - 3];
    }
    const size_t arm = (i - own_slab_count(solid)) % 3, edge = (i - own_slab_count(solid)) / 3;
    const vec other = edge == 0       ? p->arms[(arm + 1) % 3]
                      : solid->sloped ? solid->sloped->edges[edge - 1]
                                      : vec_axis((int)edge - 1, 1);
    const vec axis = vec_cross(vec_unit(p->arms[arm]), vec_unit(other));
    return convex_slab(solid, vec_length(axis) > EXACT ? vec_unit(axis) : VEC(1, 0, 0));
}

double probe_reach(const probe *p, vec axis) {
    return p->radius + vec_dot(p->half, VEC(fabs(axis.v[0]), fabs(axis.v[1]), fabs(axis.v[2]))) +
           fabs(vec_dot(p->arms[0], axis)) + fabs(vec_dot(p->arms[1], axis)) +
           fabs(vec_dot(p->arms[2], axis));
}

static double segment_distance(vec a, vec b, vec point) {
    vec along = vec_sub(b, a);
    double share = vec_dot(vec_sub(point, a), along) / vec_dot(along, along);
    return vec_distance(point, vec_step(a, along, fmin(1, fmax(0, share))));
}

/** From a point outside. Every segment between vertices lies in the hull, and the edges are among
 *  them. */
static double hull_distance(const hull *solid, vec point) {
    for (size_t i = 0; i < solid->plane_count; i++) {
        half_space face = solid->planes[i];
        double height = vec_dot(face.normal, point) - face.distance;
        if (height > 0 && hull_holds(solid, vec_step(point, face.normal, -height))) {
            return height;
        }
    }
    double nearest = INFINITY;
    for (size_t a = 0; a < solid->vertex_count; a++) {
        for (size_t b = 0; b < a; b++) {
            nearest =
                fmin(nearest, segment_distance(solid->vertices[a], solid->vertices[b], point));
        }
    }
    return nearest;
}

static double box_distance(const convex *solid, vec point) {
    vec nearest;
    for (int axis = 0; axis < 3; axis++) {
        nearest.v[axis] = fmin(solid->max.v[axis], fmax(solid->min.v[axis], point.v[axis]));
    }
    return vec_distance(point, nearest);
}

static double point_distance(const convex *solid, vec point) {
    return solid->sloped ? hull_distance(solid->sloped, point) : box_distance(solid, point);
}

/** Between the lines of two segments if that lies within both, and otherwise infinity. */
static double crossing_distance(vec a, vec along_a, vec b, vec along_b) {
    const vec across = vec_cross(along_a, along_b), apart = vec_sub(b, a);
    const double area = vec_dot(across, across);
    const double on_a = vec_dot(vec_cross(apart, along_b), across) / area,
                 on_b = vec_dot(vec_cross(apart, along_a), across) / area;
    return area > EXACT * EXACT && on_a >= 0 && on_a <= 1 && on_b >= 0 && on_b <= 1
               ? fabs(vec_dot(apart, across)) / sqrt(area)
               : INFINITY;
}

static vec convex_vertex(const convex *solid, size_t i) {
    return solid->sloped
               ? solid->sloped->vertices[i]
               : VEC((i & 1 ? solid->max : solid->min).v[0], (i & 2 ? solid->max : solid->min).v[1],
                     (i & 4 ? solid->max : solid->min).v[2]);
}

/** From a capsule's axis outside: from one of its ends, to a vertex, or across to an edge. */
static double axis_distance(const convex *solid, const probe *p) {
    const vec from = vec_sub(p->center, p->arms[0]), to = vec_add(p->center, p->arms[0]);
    double nearest = fmin(point_distance(solid, from), point_distance(solid, to));
    for (size_t a = 0; a < (solid->sloped ? solid->sloped->vertex_count : 8); a++) {
        const vec vertex = convex_vertex(solid, a);
        nearest = fmin(nearest, segment_distance(from, to, vertex));
        for (size_t b = 0; b < a; b++) {
            nearest = fmin(nearest, crossing_distance(from, vec_sub(to, from), vertex,
                                                      vec_sub(convex_vertex(solid, b), vertex)));
        }
    }
    return nearest;
}

double convex_gap(const convex *solid, const probe *p) {
    double gap = -INFINITY;
    for (size_t i = 0; i < slab_count(solid, p); i++) {
        slab extent = slab_at(solid, p, i);
        double at = vec_dot(extent.axis, p->center);
        gap = fmax(gap, fmax(extent.low - at, at - extent.high) - probe_reach(p, extent.axis));
    }
    if (p->radius > 0 && gap > EXACT - p->radius) {
        return (has_arms(p) ? axis_distance(solid, p) : point_distance(solid, p->center)) -
               p->radius;
    }
    return gap;
}

double convex_gap_along(const convex *solid, const probe *p, vec axis) {
    return vec_dot(axis, p->center) - probe_reach(p, axis) - convex_slab(solid, axis).high;
}

probe probe_at(const probe *p, double distance) {
    probe placed = *p;
    placed.center = vec_step(p->center, p->direction, distance);
    placed.direction = VEC(0, 0, 0);
    placed.length = 0;
    return placed;
}

static double gap_at(const convex *solid, const probe *p, double distance) {
    probe placed = probe_at(p, distance);
    return convex_gap(solid, &placed);
}

static double find_crossing(const convex *solid, const probe *p, double margin, double outside,
                            double inside) {
    if (gap_at(solid, p, outside) < margin) {
        return outside;
    }
    for (int i = 0; i < SEARCH_STEPS; i++) {
        double middle = (outside + inside) / 2;
        *(gap_at(solid, p, middle) < margin ? &inside : &outside) = middle;
    }
    return inside;
}

/** The gap is a convex function of the distance travelled: find a low point, then both ends. */
static bool narrow_for_sphere(const convex *solid, const probe *p, double margin, span *within) {
    double low = within->enter, high = within->exit;
    for (int i = 0; i < SEARCH_STEPS; i++) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        double gap_a = gap_at(solid, p, a);
        if (gap_a < margin) {
            within->enter = find_crossing(solid, p, margin, within->enter, a);
            within->exit = find_crossing(solid, p, margin, within->exit, a);
            return true;
        }
        if (high - low < EXACT) {
            break;
        }
        if (gap_a < gap_at(solid, p, b)) {
            high = b;
        } else {
            low = a;
        }
    }
    return false;
}

bool convex_span(const convex *solid, const probe *p, double margin, span *out) {
    *out = (span){0, p->length};
    for (size_t i = 0; i < slab_count(solid, p); i++) {
        slab extent = slab_at(solid, p, i);
        double at = vec_dot(extent.axis, p->center), speed = vec_dot(extent.axis, p->direction);
        double reach = probe_reach(p, extent.axis) + margin;
        double low = extent.low - reach - at, high = extent.high + reach - at;
        if (low >= high || (speed == 0 && (low >= 0 || high <= 0))) {
            return false;
        }
        if (speed != 0) {
            out->enter = fmax(out->enter, (speed > 0 ? low : high) / speed);
            out->exit = fmin(out->exit, (speed > 0 ? high : low) / speed);
        }
        if (out->enter > out->exit) {
            return false;
        }
    }
    return p->radius == 0 || narrow_for_sphere(solid, p, margin, out);
}
