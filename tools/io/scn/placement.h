/* Where a scene's nodes are, and the boxes around their shapes. */
#ifndef TUFF_IO_PLACEMENT_H
#define TUFF_IO_PLACEMENT_H

#include <stdbool.h>

#define DEGREES_IN_A_RADIAN (180 / 3.14159265358979323846)

/** Takes p to matrix * p + position. */
typedef struct placement {
    double matrix[3][3];
    double position[3];
} placement;

#define IDENTITY_PLACEMENT ((placement){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

/** A box swept by an ellipsoid, both centred: a cube, sphere, capsule or cylinder. */
typedef struct rounded_box {
    double half[3], radius[3];
} rounded_box;

/** `inner`, then `outer`. */
placement tuff_placement_compose(const placement *outer, const placement *inner);
/** Turns about X, then Y, then Z. Quarter turns are exact. */
placement tuff_placement_from_degrees(const double angles[3]);
/** From x, y, z and w, of any length. False if they have none. */
bool tuff_placement_from_quaternion(const double parts[4], placement *out);
/** Takes the scale out of a placement, and leaves its turn and position. */
placement tuff_placement_without_scale(const placement *where, double scale[3]);
/** Whether it takes some axis off the axes. */
bool tuff_placement_is_tilted(const placement *where);
/** Half the size, along an axis, of the box around a placed shape. */
double tuff_placement_reach(const placement *where, const rounded_box *shape, int axis);

#endif
