/* Turns a motion so that it goes into none of the surfaces that a box is touching. */
#ifndef TUFF_MOTION_CLIP_H
#define TUFF_MOTION_CLIP_H

#include "motion/body.h"

/** The normal is zero in the lanes that are not live. */
typedef struct surface {
    wide normal[3];
    wide_mask live, walkable;
    /** A sloped one only holds for as long as the box is on this piece. */
    wide_mask sloped;
    bool has_slopes;
    wide_convex what;
    obstacle_name name[WIDE]; /**< Of `what`. */
} surface;

typedef struct surfaces {
    surface list[MAX_SURFACES];
    int count;
} surfaces;

#define clip_motion LANE_NAME(clip_motion)

/** Leaves `clipped` zero when the surfaces allow no way on. Returns where any is sloped. */
wide_mask clip_motion(const body *box, const surfaces *touching, const wide wish[3],
                      wide clipped[3]);

#endif
