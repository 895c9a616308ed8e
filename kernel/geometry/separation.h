/* Any collider against any piece, in doubles, by separating axes. This serves turned boxes on
 * hulls, the points where they touch, and depths. */
#ifndef TUFF_GEOMETRY_SEPARATION_H
#define TUFF_GEOMETRY_SEPARATION_H

#include "geometry/sphere.h"

#define BOX_EDGES 12
/** This many corners are kept at hand, since every axis looks at them all. */
#define KEPT_CORNERS 32

/** All points within `radius` of a box with `count` axes: none for a sphere, one for a capsule. */
typedef struct wide_collider {
    wide center[3], axis[3][3], half[3], radius;
    uint32_t count;
} wide_collider;

/** A box in every lane, or a hull in every lane. */
typedef struct wide_solid {
    wide_hulls hulls;
    bool sloped;
    wide min[3], max[3];
    uint32_t direction_count, corner_count; /**< The most that any lane has. */
    wide corners[KEPT_CORNERS][4];
} wide_solid;

/** Once `min` and `max` are filled in. */
ALWAYS_INLINE void begin_box_solid(wide_solid *other) {
    other->sloped = false;
    other->hulls.faces = other->hulls.planes = 0;
    other->hulls.edges = BOX_EDGES;
    other->direction_count = 3;
    other->corner_count = 0;
}

/** Once `hulls` is filled in. */
static inline void begin_hull_solid(wide_solid *other) {
    other->sloped = true;
    hull_bounds(&other->hulls, other->min, other->max);
    other->direction_count = other->corner_count = 0;
    FOR_WIDE(i) {
        const piece *hull = other->hulls.hull[i];
        other->direction_count = larger_count(other->direction_count, hull->direction_count);
        other->corner_count = larger_count(other->corner_count, hull->corner_count);
    }
    for (uint32_t i = 0; i < other->corner_count && i < KEPT_CORNERS; i++) {
        hull_corner(&other->hulls, i, other->corners[i]);
    }
}

/** A box's first three edges lie along X, Y and Z. */
static inline wide_edge solid_edge(const wide_solid *other, uint32_t number, bool directions_only) {
    if (other->sloped) {
        return hull_edge_among(&other->hulls, number, directions_only);
    }
    wide_edge edge;
    FOR_AXES (a) {
        const uint32_t turn = ((uint32_t)a + 3 - number % 3) % 3;
        edge.from[a] = number / 3 & turn ? other->max[a] : other->min[a];
        edge.along[a] = turn ? wide_number(0.0) : other->max[a] - other->min[a];
    }
    return edge;
}

/** The least and the largest of the solid's dot products with a vector. */
static inline void solid_span(const wide_solid *other, const wide normal[3], wide *low,
                              wide *high) {
    wide least = wide_number(other->sloped ? NEVER : 0.0), largest = -least;
    for (int a = 0; !other->sloped && a < 3; a++) {
        least += wide_min(normal[a] * other->min[a], normal[a] * other->max[a]);
        largest += wide_max(normal[a] * other->min[a], normal[a] * other->max[a]);
    }
    for (uint32_t i = 0; i < other->corner_count; i++) {
        wide loaded[4];
        if (i >= KEPT_CORNERS) {
            hull_corner(&other->hulls, i, loaded);
        }
        const wide height = wide_dot(normal, i < KEPT_CORNERS ? other->corners[i] : loaded);
        least = wide_min(least, height);
        largest = wide_max(largest, height);
    }
    *low = least;
    *high = largest;
}

ALWAYS_INLINE void wide_cross(const wide a[3], const wide b[3], wide out[3]) {
    FOR_AXES (i) {
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

/** Returns where the vector had a direction. Elsewhere it becomes zero. */
ALWAYS_INLINE wide_mask make_unit(wide vector[3]) {
    const wide squared = wide_dot(vector, vector);
    const wide_mask some = wide_greater(squared, ON_FACE * ON_FACE);
    const wide scale = wide_select(some, 1.0 / wide_sqrt(wide_select(some, squared, 1.0)), 0.0);
    FOR_AXES (a) {
        vector[a] *= scale;
    }
    return some;
}

/** How far a collider reaches from its centre along a unit normal. What its core falls short of
 * that goes in `margin`, for a box. */
ALWAYS_INLINE wide collider_reach(const wide_collider *collider, const wide normal[3],
                                  wide *margin) {
    wide reach = collider->radius, shares = wide_number(0.0);
    for (uint32_t i = 0; i < collider->count; i++) {
        const wide share = wide_abs(wide_dot(normal, collider->axis[i]));
        reach += share * collider->half[i];
        shares += share;
    }
    *margin = shares * TOUCH;
    return reach;
}

/** Two planes with the solid between them, measured from the collider's centre. */
typedef struct wide_slab {
    wide normal[3]; /**< Of unit length; or zero, and then the planes are far apart. */
    wide low, high;
} wide_slab;

/** In order: the world's axes, the sloped faces, the collider's axes, and edges crossed with them.
 */
ALWAYS_INLINE uint32_t slab_count(const wide_solid *other, const wide_collider *collider) {
    return 3 + other->hulls.faces + collider->count * (1 + other->direction_count);
}

static inline wide_slab slab_along(const wide_solid *other, const wide_collider *collider,
                                   const wide direction[3]) {
    wide_slab slab = {.normal = {direction[0], direction[1], direction[2]}};
    const wide_mask some = make_unit(slab.normal);
    const wide middle = wide_dot(slab.normal, collider->center);
    solid_span(other, slab.normal, &slab.low, &slab.high);
    slab.low = wide_select(some, slab.low - middle, -NEVER);
    slab.high = wide_select(some, slab.high - middle, NEVER);
    return slab;
}

static inline wide_slab solid_slab(const wide_solid *other, const wide_collider *collider,
                                   uint32_t number) {
    if (number < 3) {
        wide_slab slab = {.low = other->min[number] - collider->center[number],
                          .high = other->max[number] - collider->center[number]};
        slab.normal[number] = wide_number(1.0);
        return slab;
    }
    if (number < 3 + other->hulls.faces) {
        const wide_plane face = hull_plane(&other->hulls, number - 3, false);
        return (wide_slab){{face.normal[0], face.normal[1], face.normal[2]},
                           wide_number(-NEVER),
                           -height_above(&face, collider->center)};
    }
    number -= 3 + other->hulls.faces;
    if (number < collider->count) {
        return slab_along(other, collider, collider->axis[number]);
    }
    const wide_edge edge = solid_edge(other, number / collider->count - 1, true);
    wide across[3];
    wide_cross(edge.along, collider->axis[number % collider->count], across);
    return slab_along(other, collider, across);
}

/** Of the `live` lanes, those where a turned box's core meets the solid. */
static inline wide_mask turned_meets_solid(const wide_solid *other, const wide_collider *box,
                                           wide_mask live) {
    for (uint32_t i = 3; i < slab_count(other, box) && wide_any(live); i++) {
        const wide_slab slab = solid_slab(other, box, i);
        wide margin;
        const wide reach = collider_reach(box, slab.normal, &margin);
        live &= wide_at_most(wide_max(slab.low, -slab.high), reach - margin);
    }
    return live;
}

/** `enter` is as hits are ranked, and zero only from inside. In a tie an exposed slope comes before
 *  a face of the bounds, and that before any other axis. */
static inline wide_sweep sweep_turned_hull(const wide_solid *other, const wide_collider *box,
                                           const wide direction[3], wide horizon) {
    wide enter = wide_number(-NEVER), exit = wide_number(NEVER), best = enter, favor = {0};
    wide_sweep sweep = {.touch = enter};
    wide_mask live = wide_where(true);
    double exposed[WIDE];
    FOR_WIDE(i) {
        exposed[i] = 3 + other->hulls.hull[i]->exposed_count;
    }
    for (uint32_t i = 0; i < slab_count(other, box) && wide_any(live); i++) {
        const wide_slab slab = solid_slab(other, box, i);
        wide margin;
        const wide reach = collider_reach(box, slab.normal, &margin),
                   core = reach - margin + ON_SLAB, speed = wide_dot(slab.normal, direction),
                   pace = 1.0 / wide_max(wide_abs(speed), PARALLEL);
        const wide_mask forward = wide_greater(speed, 0.0);
        const wide gap = wide_select(forward, slab.low, -slab.high), time = (gap - core) * pace,
                   slack = TIE_SLACK(wide_max(time, 0.0)),
                   own = i < 3 ? wide_number(0.0)
                               : wide_select(wide_less((double)i, wide_of(exposed)), slack, -slack);
        const wide_mask last = wide_greater(time + own, best);
        FOR_AXES (a) {
            sweep.normal[a] = wide_select(
                last, wide_select(forward, -slab.normal[a], slab.normal[a]), sweep.normal[a]);
        }
        best = wide_max(best, time + own);
        favor = wide_select(last, own, favor);
        enter = wide_max(enter, time);
        exit = wide_min(exit, (wide_select(forward, slab.high, -slab.low) + core) * pace);
        sweep.touch = wide_max(sweep.touch, (gap - reach * (1.0 + REACH_ROUNDING)) * pace);
        live &= wide_at_most(wide_max(enter, 0.0), exit) & wide_at_most(sweep.touch, horizon);
    }
    sweep.enter = wide_select(
        live, wide_select(wide_less(enter, 0.0), 0.0, wide_max(enter - favor, ON_FACE)), NEVER);
    return sweep;
}

/** A point that a solid shares with a turned box which touches it across `normal`, give or take
 *  `slack`. */
static inline void turned_contact_point(const wide_solid *other, const wide_collider *box,
                                        const wide normal[3], wide slack, wide point[3]) {
    /* Unless an edge is met, the box's foremost corner, edge or face lies within one face. */
    memcpy(point, box->center, sizeof box->center);
    FOR_AXES (i) {
        const wide share = wide_dot(normal, box->axis[i]),
                   reach = wide_select(wide_greater(share, 0.0), -box->half[i],
                                       wide_select(wide_less(share, 0.0), box->half[i], 0.0));
        FOR_AXES (a) {
            point[a] += box->axis[i][a] * reach;
        }
    }
    wide outside = wide_number(-NEVER);
    for (uint32_t i = 0; i < 6 + other->hulls.faces; i++) {
        const wide_plane face = hull_face(&other->hulls, other->min, other->max, i);
        outside = wide_max(outside, height_above(&face, point));
    }
    wide_mask open = wide_greater(outside, slack);
    for (uint32_t number = 0; number < other->hulls.edges && wide_any(open); number++) {
        const wide_edge edge = solid_edge(other, number, false);
        wide begin = wide_number(0.0), end = wide_number(1.0);
        FOR_AXES (i) {
            const wide rate = wide_dot(edge.along, box->axis[i]),
                       pace =
                           1.0 / wide_select(wide_greater(wide_abs(rate), ON_FACE), rate, ON_FACE),
                       middle = (wide_dot(box->center, box->axis[i]) -
                                 wide_dot(edge.from, box->axis[i])) *
                                pace,
                       reach = (box->half[i] + slack) * wide_abs(pace);
            begin = wide_max(begin, middle - reach);
            end = wide_min(end, middle + reach);
        }
        const wide_mask first = open & wide_at_most(begin, end);
        FOR_AXES (a) {
            point[a] =
                wide_select(first, edge.from[a] + edge.along[a] * (begin + end) * 0.5, point[a]);
        }
        open &= ~first;
    }
}

#endif
