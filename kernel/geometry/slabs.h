/* An upright box against a turned one, in doubles, as the mover needs it. The turned box is its
 * upright bounds less what lies outside twelve slabs: one for each pair of its faces, and one for
 * each of its edges crossed with each of the world's axes. They are worked out as they are needed.
 */
#ifndef TUFF_GEOMETRY_SLABS_H
#define TUFF_GEOMETRY_SLABS_H

#include "geometry/hull.h"

/** A part of a normal or a crease that is smaller than this is none. */
#define NEGLIGIBLE 1e-6

/** Upright boxes are measured from its centre. */
typedef struct wide_slabs {
    wide turn[3][3]; /**< From its own axes to the world's. */
    wide half[3];
} wide_slabs;

/** A way out of an obstacle. */
typedef struct wide_exit {
    wide distance, normal[3];
} wide_exit;

ALWAYS_INLINE void keep_shorter(wide_exit *way, wide_mask shorter, wide distance,
                                const wide normal[3]) {
    way->distance = wide_select(shorter, distance, way->distance);
    FOR_AXES (a) {
        way->normal[a] = wide_select(shorter, normal[a], way->normal[a]);
    }
}

/** The lanes whose intervals matter, unless they are empty or touch only after `limit`. Their exits
 *  matter only before `watched`. */
typedef struct slope_cutoff {
    wide_mask wanted;
    wide limit, watched;
} slope_cutoff;

ALWAYS_INLINE wide_mask still_matters(const slope_cutoff *cutoff, wide enter, wide exit,
                                      wide touch) {
    return cutoff->wanted & wide_at_most(wide_max(enter, 0.0), exit) &
           wide_at_most(touch, cutoff->limit);
}

/** The plane of the face that looks up the most, as a box sees it. */
typedef struct wide_top {
    wide normal[3];
    wide gap;        /**< As box_gap(). */
    wide_mask holds; /**< All of the box's underside is over that face. */
} wide_top;

/** As a slope_interval. The pace is huge where the core had entered the slabs already. */
typedef struct slab_interval {
    wide enter, exit, touch;
    wide normal[3], pace;
} slab_interval;

#define cross_slabs LANE_NAME(cross_slabs)
#define core_in_slabs LANE_NAME(core_in_slabs)
#define shorten_exit LANE_NAME(shorten_exit)
#define shorten_exit_on_axis LANE_NAME(shorten_exit_on_axis)
#define top_of_slabs LANE_NAME(top_of_slabs)

/** Narrows the interval of a box at `center`, and returns the lanes that still matter. Only those
 *  are left with true numbers. */
wide_mask cross_slabs(const wide_slabs *slabs, const wide center[3], const wide half[3],
                      const wide direction[3], const slope_cutoff *cutoff, slab_interval *inside);
wide_mask core_in_slabs(const wide_slabs *slabs, const wide_box *box, wide_mask wanted);
/** These replace a way out with any that is shorter. */
void shorten_exit(const wide_slabs *slabs, const wide_box *box, wide_mask wanted, wide_exit *way);
void shorten_exit_on_axis(const wide_slabs *slabs, const wide_box *box, int axis, bool forward,
                          wide_mask wanted, wide_exit *way);
void top_of_slabs(const wide_slabs *slabs, const wide_box *box, wide_top *top);

#endif
