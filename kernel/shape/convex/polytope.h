/* Convex polytopes in doubles, and cutting them by planes.
 *
 * Every corner has exactly three edges; where more faces meet, several corners share a position.
 * A cut only rewires that graph, so no rounding can leave it inconsistent. */
#ifndef TUFF_SHAPE_POLYTOPE_H
#define TUFF_SHAPE_POLYTOPE_H

#include "base/memory.h"

typedef struct polytope_corner {
    double at[3];
    double weight;    /**< 1, or 0 for a corner at infinity in the direction `at`. */
    uint32_t twin[3]; /**< The far end of each edge: three times its corner, plus its slot there. */
    uint32_t face[3]; /**< The label of the face between edges k and k + 1. */
} polytope_corner;

typedef struct polytope {
    polytope_corner *corners;
    uint32_t count;
} polytope;

/** A point is above when dot(normal, p) > distance. The normal has unit length. */
typedef struct unit_plane {
    double normal[3];
    double distance;
} unit_plane;

typedef enum plane_side { SIDE_BELOW = 0, SIDE_ABOVE = 1, SIDE_BOTH = 2 } plane_side;

/** Holds the memory of its polytopes, and what it learnt of the last one that it measured. */
typedef struct clipper {
    heap heap;
    double noise; /**< Corners this near a plane are on it, as are those within rounding of it. */
    double slack; /**< A plane that would cut off no more than this does not cut. */
    size_t work;  /**< Grows with the time spent. */
    struct corner_note *notes;
    size_t note_capacity;
    unit_plane plane;
} clipper;

/** The plane must be finite, with a normal that is not zero. */
unit_plane tuff_unit_plane(const float plane[4]);

static inline double plane_height(const unit_plane *plane, const double point[3]) {
    const double *normal = plane->normal;
    return normal[0] * point[0] + normal[1] * point[1] + normal[2] * point[2] - plane->distance;
}

/** The axis that a normal lies along, or -1 for a sloped one. */
static inline int normal_axis(const double normal[3]) {
    int used = (normal[0] != 0) + (normal[1] != 0) + (normal[2] != 0);
    return used == 1 ? (normal[1] != 0) + 2 * (normal[2] != 0) : -1;
}

/* The calls that make a polytope return false when memory runs out. */

/** `labels` names the low face and then the high face of each axis. */
bool tuff_polytope_box(clipper *cutter, const double min[3], const double max[3],
                       const uint32_t labels[6], polytope *out);
/** An eighth of all space. Bit a of `octant` makes axis a negative. */
bool tuff_polytope_octant(clipper *cutter, unsigned octant, polytope *out);
plane_side tuff_polytope_side(clipper *cutter, polytope whole, const unit_plane *plane);
/** One side of the polytope that was just found to lie on both, with `label` on its new face. */
bool tuff_polytope_part(clipper *cutter, polytope whole, plane_side side, uint32_t label,
                        polytope *out);
/** Infinite where the polytope has no end. */
void tuff_polytope_bounds(polytope whole, double min[3], double max[3]);
void tuff_polytope_release(clipper *cutter, polytope *whole);
void tuff_clipper_release(clipper *cutter);

#endif
