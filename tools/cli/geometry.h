/* Arithmetic on places in world coordinates. */
#ifndef TUFF_CLI_GEOMETRY_H
#define TUFF_CLI_GEOMETRY_H

#include <math.h>

#include "tuff/types.h"

/** A box by its corners. It is empty when min is above max. */
typedef struct region {
    tuff_dvec3 min, max;
} region;

static inline tuff_dvec3 widen(tuff_vec3 v) {
    return (tuff_dvec3){v.x, v.y, v.z};
}

static inline tuff_vec3 narrow(tuff_dvec3 v) {
    return (tuff_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline tuff_dvec3 scaled(tuff_dvec3 v, double factor) {
    return (tuff_dvec3){v.x * factor, v.y * factor, v.z * factor};
}

/** `from + direction * distance` */
static inline tuff_dvec3 along(tuff_dvec3 from, tuff_dvec3 direction, double distance) {
    return (tuff_dvec3){from.x + direction.x * distance, from.y + direction.y * distance,
                        from.z + direction.z * distance};
}

static inline tuff_dvec3 minus(tuff_dvec3 a, tuff_dvec3 b) {
    return along(a, b, -1.0);
}

static inline double dot(tuff_dvec3 a, tuff_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tuff_dvec3 cross(tuff_dvec3 a, tuff_dvec3 b) {
    return (tuff_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(tuff_dvec3 v) {
    return sqrt(dot(v, v));
}

static inline tuff_dvec3 unit(tuff_dvec3 v) {
    return scaled(v, 1.0 / length_of(v));
}

static inline region region_empty(void) {
    return (region){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool region_is_empty(region r) {
    return r.min.x > r.max.x || r.min.y > r.max.y || r.min.z > r.max.z;
}

static inline region region_join(region a, region b) {
    return (region){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y), fmin(a.min.z, b.min.z)},
                    {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y), fmax(a.max.z, b.max.z)}};
}

static inline region region_grown(region r, double margin) {
    const tuff_dvec3 ones = {1, 1, 1};
    return (region){along(r.min, ones, -margin), along(r.max, ones, margin)};
}

/** All of the cells from `min` to `max`, both included. */
static inline region region_of_cells(tuff_cell min, tuff_cell max) {
    return (region){{(double)min.x, (double)min.y, (double)min.z},
                    {(double)max.x + 1, (double)max.y + 1, (double)max.z + 1}};
}

static inline tuff_cell region_first_cell(region r) {
    return (tuff_cell){(int64_t)floor(r.min.x), (int64_t)floor(r.min.y), (int64_t)floor(r.min.z)};
}

static inline tuff_cell region_last_cell(region r) {
    return (tuff_cell){(int64_t)ceil(r.max.x) - 1, (int64_t)ceil(r.max.y) - 1,
                       (int64_t)ceil(r.max.z) - 1};
}

static inline tuff_dvec3 region_center(region r) {
    return along(r.min, minus(r.max, r.min), 0.5);
}

static inline double region_diagonal(region r) {
    return length_of(minus(r.max, r.min));
}

#endif
