/* Points, boxes and spheres against one obstacle.
 *
 * A box overlaps what its core does. The core is the box less TOUCH on every side, and no less than
 * a point. It is shifted up by half a grid step, so that it never lies exactly on a face: that
 * makes solids half-open, and leaves no crack between neighbours. */
#ifndef TUFF_QUERY_GEOMETRY_H
#define TUFF_QUERY_GEOMETRY_H

#include "motion/legacy/scene.h"

#define CORE_SHIFT (GRID_STEP / 2)

static inline double core_half(double half) {
    return max_f64(half - TOUCH, 0.0);
}

/** Sets a search's region to the box's core. */
static inline void search_core(search *region, const double center[3], const double half[3]) {
    for (int a = 0; a < 3; a++) {
        region->min[a] = center[a] + CORE_SHIFT - core_half(half[a]);
        region->max[a] = center[a] + CORE_SHIFT + core_half(half[a]);
    }
}

/** How far a point lies outside one of the obstacle's planes. */
static inline double plane_height(const obstacle *found, const piece_plane *plane,
                                  const double point[3]) {
    const double local[3] = {point[0] - found->cell[0], point[1] - found->cell[1],
                             point[2] - found->cell[2]};
    return dot3(plane->normal, local) - plane->distance;
}

/** How far a box reaches from its centre along a normal. */
static inline double box_reach(const double normal[3], const double half[3]) {
    return fabs(normal[0]) * half[0] + fabs(normal[1]) * half[1] + fabs(normal[2]) * half[2];
}

static inline uint32_t obstacle_face_count(const obstacle *found) {
    return 6 + (found->sloped ? found->sloped->face_count : 0);
}

static inline uint32_t obstacle_plane_count(const obstacle *found) {
    return 6 + (found->sloped ? found->sloped->plane_count : 0);
}

/** Numbers all its planes: the six of its bounds, then its sloped faces, then its bevels. */
static inline piece_plane obstacle_plane(const obstacle *found, uint32_t number) {
    if (number >= 6) {
        return found->sloped->planes[number - 6];
    }
    uint32_t axis = number / 2;
    piece_plane plane = {.distance = number % 2 ? found->max[axis] - found->cell[axis]
                                                : found->cell[axis] - found->min[axis]};
    plane.normal[axis] = number % 2 ? 1.0 : -1.0;
    return plane;
}

bool tuff_obstacle_holds(const obstacle *found, const double point[3]);
/** Whether it meets the search's region, taken as a box. */
bool tuff_obstacle_meets(const obstacle *found, const search *region);
/** How far a box must go to come clear of it, by the shortest way, which is written to `normal`. */
double tuff_obstacle_depth(const obstacle *found, const double center[3], const double half[3],
                           double normal[3]);
/** Writes its nearest point, and returns the distance to that. */
double tuff_obstacle_nearest(const obstacle *found, const double point[3], double nearest[3]);
/** A point that it shares with a box which touches it across `normal`. */
void tuff_obstacle_contact(const obstacle *found, const double center[3], const double half[3],
                           const double normal[3], double point[3]);
/** The order that settles a tie: by kind, then by cell in Z, X, Y order, then by part or row. */
bool tuff_obstacle_precedes(const obstacle *one, const obstacle *other);

#endif
