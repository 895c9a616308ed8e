/* Convex solids, measured the slow and obvious way. */
#ifndef TESTS_ORACLE_CONVEX_H
#define TESTS_ORACLE_CONVEX_H

#include <stdbool.h>
#include <stddef.h>

#include "oracle/vec.h"

#define HULL_MAX_PLANES 12
#define HULL_MAX_VERTICES 64
#define HULL_MAX_SLABS (HULL_MAX_PLANES + 3 * HULL_MAX_PLANES * (HULL_MAX_PLANES - 1) / 2)

/** The points with dot(normal, p) <= distance. The normal has unit length. */
typedef struct half_space {
    vec normal;
    double distance;
} half_space;

/** A solid's extent along a unit axis. */
typedef struct slab {
    vec axis;
    double low, high;
} slab;

typedef struct hull {
    size_t plane_count, vertex_count, edge_count, slab_count;
    half_space planes[HULL_MAX_PLANES];
    vec vertices[HULL_MAX_VERTICES];
    vec edges[HULL_MAX_PLANES * (HULL_MAX_PLANES - 1) / 2]; /**< Their directions. */
    slab slabs[HULL_MAX_SLABS]; /**< Every sloped axis that could separate it from a box. */
} hull;

typedef struct convex {
    vec min, max;
    const hull *sloped; /**< NULL for a box. */
} convex;

/** A collider whose centre travels `length` along a unit direction. A ray has no size. */
typedef struct probe {
    vec center, half;
    double radius;
    vec direction;
    double length;
    /** In place of `half`: a capsule's axis, or the three from a turned box's centre to its faces.
     */
    vec arms[3];
} probe;

typedef struct span {
    double enter, exit;
} span;

/** Completes a hull from its planes. False if they hold no volume. */
bool convex_from_hull(hull *solid, convex *out);

/** How far the probe's start is from the solid; negative by the depth when they overlap. */
double convex_gap(const convex *solid, const probe *p);
/** The stretch of the path over which the gap is below `margin`. False if there is none. */
bool convex_span(const convex *solid, const probe *p, double margin, span *out);
/** How far the probe's start is from the solid when seen along a unit axis. */
double convex_gap_along(const convex *solid, const probe *p, vec axis);

/** How far the probe reaches from its centre along a unit axis. */
double probe_reach(const probe *p, vec axis);
/** The probe at rest, `distance` along its path. */
probe probe_at(const probe *p, double distance);

#endif
