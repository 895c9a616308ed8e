/* Turns a motion so that it goes into none of the surfaces that a box is touching. */
#ifndef TUFF_MOTION_CLIP_H
#define TUFF_MOTION_CLIP_H

#include "motion/body.h"

#define MAX_SURFACES 6

typedef struct touched {
    double normal[3];
    bool walkable;
    /** A sloped one only holds for as long as the box is on this piece. */
    bool sloped;
    obstacle what;
} touched;

typedef struct surfaces {
    touched list[MAX_SURFACES];
    int count;
} surfaces;

/** Leaves `clipped` zero when the surfaces allow no way on. */
void tuff_clip_motion(const body *box, const surfaces *touching, const double wish[3],
                      double clipped[3]);

#endif
