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

bool convex_from_hull(hull *solid, convex *out) {
    const half_space *planes = solid->planes;
    solid->vertex_count = solid->slab_count = 0;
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

static size_t slab_count(const convex *solid) {
    return 3 + (solid->sloped ? solid->sloped->slab_count : 0);
}

static slab slab_at(const convex *solid, size_t i) {
    return i < 3 ? (slab){vec_axis((int)i, 1), solid->min.v[i], solid->max.v[i]}
                 : solid->sloped->slabs[i - 3];
}

static double reach_along(const probe *p, vec axis) {
    return p->radius + vec_dot(p->half, VEC(fabs(axis.v[0]), fabs(axis.v[1]), fabs(axis.v[2])));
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

double convex_gap(const convex *solid, const probe *p) {
    double gap = -INFINITY;
    for (size_t i = 0; i < slab_count(solid); i++) {
        slab extent = slab_at(solid, i);
        double at = vec_dot(extent.axis, p->center);
        gap = fmax(gap, fmax(extent.low - at, at - extent.high) - reach_along(p, extent.axis));
    }
    if (p->radius > 0 && gap > EXACT - p->radius) {
        return (solid->sloped ? hull_distance(solid->sloped, p->center)
                              : box_distance(solid, p->center)) -
               p->radius;
    }
    return gap;
}

double convex_gap_along(const convex *solid, const probe *p, vec axis) {
    double top = 0;
    for (int i = 0; i < 3; i++) {
        top += axis.v[i] * (axis.v[i] > 0 ? solid->max.v[i] : solid->min.v[i]);
    }
    top = solid->sloped ? hull_slab(solid->sloped, axis).high : top;
    return vec_dot(axis, p->center) - reach_along(p, axis) - top;
}

probe probe_at(const probe *p, double distance) {
    return (probe){.center = vec_step(p->center, p->direction, distance),
                   .half = p->half,
                   .radius = p->radius};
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
    for (size_t i = 0; i < slab_count(solid); i++) {
        slab extent = slab_at(solid, i);
        double at = vec_dot(extent.axis, p->center), speed = vec_dot(extent.axis, p->direction);
        double reach = reach_along(p, extent.axis) + margin;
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
