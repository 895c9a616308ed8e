/* An upright box that lies within a travelling collider, towards its front. Whatever that box is
 * sure to hit, the collider hits no later. */
#ifndef TUFF_BROAD_INNER_BOX_H
#define TUFF_BROAD_INNER_BOX_H

#include "batch/read.h"
#include "geometry/turned.h"

/** Just under the half extent of the cube in a sphere of radius one. */
#define CUBE_IN_SPHERE 0.577f

typedef struct inner_box {
    lane_f32 center[3]; /**< From the collider's. */
    lane_f32 half[3];
} inner_box;

ALWAYS_INLINE lane_f32 sign_along(const lane_f32 axis[3], const lane_f32 unit[3]) {
    return lane_select(lane_less(lane_dot(axis, unit), 0.0f), lane_float(-1.0f), 1.0f);
}

/** For a vector of rows of one kind. A capsule's is in its leading end, and a turned box has only
 *  its leading corner. */
ALWAYS_INLINE inner_box inner_boxes_of(const tile *from, const int32_t rows[LANES],
                                       collider_kind kind, const lane_f32 extent[3],
                                       const lane_f32 unit[3]) {
    inner_box inner;
    lane_f32 shape[4], rotation[4];
    FOR_AXES (a) {
        inner.center[a] = lane_float(0.0f);
        inner.half[a] = extent[a] * (kind == COLLIDER_BOX      ? 1.0f
                                     : kind == COLLIDER_SPHERE ? CUBE_IN_SPHERE
                                                               : 0.0f);
    }
    if (kind == COLLIDER_CAPSULE) {
        read_listed_quads(from->shape, rows, shape);
        const lane_f32 sign = sign_along(shape, unit);
        FOR_AXES (a) {
            inner.center[a] = shape[a] * sign;
            inner.half[a] = shape[3] * CUBE_IN_SPHERE;
        }
    } else if (kind == COLLIDER_TURNED) {
        read_listed_quads(from->shape, rows, shape);
        read_listed_quads(from->rotation, rows, rotation);
        const lane_turned box = turned_box_of(rotation, shape);
        FOR_AXES (own) {
            const lane_f32 reach = shape[own] * sign_along(box.axis[own], unit);
            FOR_AXES (a) {
                inner.center[a] += box.axis[own][a] * reach;
            }
        }
    }
    return inner;
}

#endif
