/* Points and upright boxes against hulls: the convex pieces that are not boxes. A hull is its
 * bounds, which geometry/box.h tests, less what lies outside its sloped planes, which are tested
 * here in doubles. Each lane has its own hull, and its coordinates are measured from that hull's
 * cell. */
#ifndef TUFF_GEOMETRY_HULL_H
#define TUFF_GEOMETRY_HULL_H

#include "geometry/piece.h"
#include "geometry/tolerances.h"
#include "simd/wide.h"

typedef struct wide_hulls {
    const piece *hull[WIDE];
    uint32_t faces, planes, edges; /**< The most that any lane has. */
} wide_hulls;

typedef struct wide_plane {
    wide normal[3], distance;
} wide_plane;

typedef struct wide_edge {
    wide from[3], along[3];
} wide_edge;

ALWAYS_INLINE uint32_t larger_count(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/** Call it once `hull` is filled in. */
ALWAYS_INLINE void count_hull_parts(wide_hulls *hulls) {
    hulls->faces = hulls->planes = hulls->edges = 0;
    FOR_WIDE(i) {
        hulls->faces = larger_count(hulls->faces, hulls->hull[i]->face_count);
        hulls->planes = larger_count(hulls->planes, hulls->hull[i]->plane_count);
        hulls->edges = larger_count(hulls->edges, hulls->hull[i]->edge_count);
    }
}

/** A lane that has run out repeats its first plane, which changes no least or largest. */
ALWAYS_INLINE wide_plane hull_plane(const wide_hulls *hulls, uint32_t number, bool with_bevels) {
    const double *planes[WIDE];
    FOR_WIDE(i) {
        const piece *hull = hulls->hull[i];
        planes[i] =
            (const double *)&hull
                ->planes[number < (with_bevels ? hull->plane_count : hull->face_count) ? number
                                                                                       : 0];
    }
    wide words[4];
    wide_gather_quads(planes, words);
    return (wide_plane){{words[0], words[1], words[2]}, words[3]};
}

/** Six doubles for each lane, as two points. */
ALWAYS_INLINE void gather_ends(const double *from[WIDE], wide first[3], wide second[3]) {
    wide low[4], high[4];
    wide_gather_quads(from, low);
    FOR_WIDE(i) {
        from[i] += 2;
    }
    wide_gather_quads(from, high);
    FOR_AXES (a) {
        first[a] = low[a];
        second[a] = high[a + 1];
    }
}

/** With `directions_only`, a lane has run out once it has had an edge in each direction. */
ALWAYS_INLINE wide_edge hull_edge_among(const wide_hulls *hulls, uint32_t number,
                                        bool directions_only) {
    const double *edges[WIDE];
    wide_edge edge;
    FOR_WIDE(i) {
        const piece *hull = hulls->hull[i];
        edges[i] = (const double *)&hull
                       ->edges[number < (directions_only ? hull->direction_count : hull->edge_count)
                                   ? number
                                   : 0];
    }
    gather_ends(edges, edge.from, edge.along);
    FOR_AXES (a) {
        edge.along[a] -= edge.from[a];
    }
    return edge;
}

ALWAYS_INLINE wide_edge hull_edge(const wide_hulls *hulls, uint32_t number) {
    return hull_edge_among(hulls, number, false);
}

ALWAYS_INLINE void hull_corner(const wide_hulls *hulls, uint32_t number, wide corner[4]) {
    const double *corners[WIDE];
    FOR_WIDE(i) {
        corners[i] = hulls->hull[i]->corners[number < hulls->hull[i]->corner_count ? number : 0].at;
    }
    wide_gather_quads(corners, corner);
}

ALWAYS_INLINE void hull_bounds(const wide_hulls *hulls, wide min[3], wide max[3]) {
    _Static_assert(offsetof(piece, max) == 3 * sizeof(double), "a piece begins with its bounds");
    const double *bounds[WIDE];
    FOR_WIDE(i) {
        bounds[i] = (const double *)hulls->hull[i];
    }
    gather_ends(bounds, min, max);
}

ALWAYS_INLINE wide height_above(const wide_plane *plane, const wide point[3]) {
    return wide_dot(plane->normal, point) - plane->distance;
}

/** How far a box reaches from its centre along a normal. */
ALWAYS_INLINE wide box_reach(const wide normal[3], const wide half[3]) {
    return wide_abs(normal[0]) * half[0] + wide_abs(normal[1]) * half[1] +
           wide_abs(normal[2]) * half[2];
}

/** A box, and its core. With no size it is a point, which needs no bevels. */
typedef struct wide_box {
    wide center[3], half[3];
    wide core_center[3], core_half[3];
} wide_box;

ALWAYS_INLINE wide_box wide_box_of(const wide center[3], const wide half[3]) {
    wide_box box;
    FOR_AXES (a) {
        box.center[a] = center[a];
        box.half[a] = half[a];
        box.core_center[a] = center[a] + core_nudge[a];
        box.core_half[a] = wide_max(half[a] - TOUCH, 0.0);
    }
    return box;
}

ALWAYS_INLINE wide core_gap(const wide_plane *plane, const wide_box *box) {
    return height_above(plane, box->core_center) - box_reach(plane->normal, box->core_half);
}

ALWAYS_INLINE wide box_gap(const wide_plane *plane, const wide_box *box) {
    return height_above(plane, box->center) - box_reach(plane->normal, box->half);
}

/** How far the core lies outside the sloped planes: not above zero where it meets the hull. */
ALWAYS_INLINE wide core_outside_slopes(const wide_hulls *hulls, const wide_box *box) {
    wide furthest = wide_number(-NEVER);
    for (uint32_t i = 0; i < hulls->planes; i++) {
        const wide_plane plane = hull_plane(hulls, i, true);
        furthest = wide_max(furthest, core_gap(&plane, box));
    }
    return furthest;
}

/** When a travelling core is inside all the sloped planes. It never is where `exit` is below
 * `enter`. */
typedef struct slope_interval {
    wide enter, exit;
    wide touch; /**< When the box itself has reached them all. */
    /** The plane that the core enters by, and when. An exposed face that it crosses within rounding
     * of that plane takes its place, and is given a time that much later. */
    wide normal[3], normal_time;
    wide pace; /**< The time that it takes to go a block into that plane. */
    wide_mask exposed, buried;
    wide depth; /**< How far inside the core starts, of the planes that it does not run along. */
} slope_interval;

ALWAYS_INLINE slope_interval inside_no_slopes(void) {
    return (slope_interval){.enter = wide_number(-NEVER),
                            .exit = wide_number(NEVER),
                            .touch = wide_number(-NEVER),
                            .depth = wide_number(NEVER),
                            .normal_time = wide_number(-NEVER),
                            .pace = wide_number(NEVER)};
}

/** Narrows an interval by one plane: an exposed face, a buried one, or else a bevel. */
ALWAYS_INLINE void cross_slope(slope_interval *inside, const wide_plane *plane, wide_mask exposed,
                               wide_mask buried, const wide_box *box, const wide direction[3]) {
    const wide gap = core_gap(plane, box), closing = -wide_dot(plane->normal, direction);
    const wide_mask closes = wide_greater(closing, PARALLEL), opens = wide_less(closing, -PARALLEL);
    const wide pace = 1.0 / wide_select(closes | opens, closing, 1.0), time = gap * pace;
    const wide favored = time + wide_select(exposed, SLIVER * pace, 0.0);
    const wide_mask last = closes & wide_greater(favored, inside->normal_time);
    inside->enter = wide_max(inside->enter, wide_select(closes, time, -NEVER));
    inside->normal_time = wide_select(last, favored, inside->normal_time);
    inside->pace = wide_select(last, pace, inside->pace);
    inside->exposed = (inside->exposed & ~last) | (exposed & last);
    inside->buried = (inside->buried & ~last) | (buried & last);
    FOR_AXES (a) {
        inside->normal[a] = wide_select(last, plane->normal[a], inside->normal[a]);
    }
    inside->touch =
        wide_max(inside->touch, wide_select(closes, box_gap(plane, box) * pace, -NEVER));
    inside->exit =
        wide_min(inside->exit,
                 wide_select(opens, time,
                             wide_select(~closes & wide_greater(gap, 0.0), -2.0 * NEVER, NEVER)));
    inside->depth = wide_min(inside->depth, wide_select(closes | opens, -gap, NEVER));
}

ALWAYS_INLINE slope_interval cross_slopes(const wide_hulls *hulls, const wide_box *box,
                                          const wide direction[3], bool with_bevels) {
    slope_interval inside = inside_no_slopes();
    double exposed_counts[WIDE];
    FOR_WIDE(i) {
        exposed_counts[i] = hulls->hull[i]->exposed_count;
    }
    for (uint32_t i = 0; i < (with_bevels ? hulls->planes : hulls->faces); i++) {
        const wide_plane plane = hull_plane(hulls, i, with_bevels);
        cross_slope(&inside, &plane, wide_less((double)i, wide_of(exposed_counts)),
                    wide_where(false), box, direction);
    }
    return inside;
}

/** A point that a hull shares with a box which touches it across `normal`. */
ALWAYS_INLINE void box_contact_point(const wide_hulls *hulls, const wide center[3],
                                     const wide half[3], const wide normal[3], wide point[3]) {
    /* Unless an edge is met, the box's foremost corner, edge or face lies within one face. */
    FOR_AXES (a) {
        point[a] = center[a] + wide_select(wide_greater(normal[a], 0.0), -half[a],
                                           wide_select(wide_less(normal[a], 0.0), half[a], 0.0));
    }
    wide_mask found = wide_where(false);
    for (uint32_t i = 0; i < hulls->edges; i++) {
        const wide_edge edge = hull_edge(hulls, i);
        wide begin = wide_number(0.0), end = wide_number(1.0);
        FOR_AXES (a) {
            const wide pace = 1.0 / wide_select(wide_greater(wide_abs(edge.along[a]), ON_FACE),
                                                edge.along[a], ON_FACE);
            const wide middle = (center[a] - edge.from[a]) * pace,
                       reach = (half[a] + TOUCH) * wide_abs(pace);
            begin = wide_max(begin, middle - reach);
            end = wide_min(end, middle + reach);
        }
        const wide_mask first = wide_at_most(begin, end) & ~found;
        FOR_AXES (a) {
            point[a] =
                wide_select(first, edge.from[a] + edge.along[a] * (begin + end) * 0.5, point[a]);
        }
        found |= first;
    }
}

#endif
