/* Moving, scaling and turning a shape. The tests stay as they are, and each gets a new plane. */
#include <math.h>

#include "base/float_mode.h"
#include "base/rotation.h"
#include "shape/bytecode/draft.h"

typedef struct motion {
    double rotation[3][3], scale[3], translation[3];
} motion;

tuff_transform tuff_default_transform(void) {
    return (tuff_transform){.size = sizeof(tuff_transform), .scale = {1, 1, 1}, .rotation.w = 1};
}

static tuff_status set_rotation(tuff_context *context, tuff_quat turn, motion *out) {
    if (!rotation_is_valid(turn)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the rotation (%g, %g, %g, %g) is not a quaternion of unit length",
                    (double)turn.x, (double)turn.y, (double)turn.z, (double)turn.w);
    }
    rotation_matrix(turn, out->rotation);
    return TUFF_OK;
}

static tuff_status read_motion(tuff_context *context, const tuff_transform *from, motion *out) {
    REQUIRE_SIZE(context, from, tuff_default_transform);
    *out = (motion){.scale = {from->scale.x, from->scale.y, from->scale.z},
                    .translation = {from->translation.x, from->translation.y, from->translation.z}};
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(out->scale[axis]) || out->scale[axis] == 0) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "the scale along %c is %g, and must be finite and not zero", "XYZ"[axis],
                        out -> scale[axis]);
        }
        if (!isfinite(out->translation[axis])) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "the translation along %c is not finite",
                        "XYZ"[axis]);
        }
    }
    return set_rotation(context, from->rotation, out);
}

static int axes_used(const double plane[4]) {
    return (plane[0] != 0) + (plane[1] != 0) + (plane[2] != 0);
}

/** What brings the normal to about unit length: exactly for an axis plane, which has the shortest
 *  test then, and otherwise a power of two, which rounds nothing. */
static double divisor_of(const double plane[4]) {
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = fabs(plane[axis]) > largest ? fabs(plane[axis]) : largest;
    }
    if (axes_used(plane) == 1) {
        return largest;
    }
    double power = 1;
    while (largest > 2 * power || largest < power / 2) {
        power *= largest > power ? 2 : 0.5;
    }
    return power;
}

/** False if the plane ends up beyond what a float can hold. */
static bool move_test(draft_node *test, const motion *by) {
    const double old[4] = {test->plane[0], test->plane[1], test->plane[2], test->plane[3]};
    double plane[4] = {0, 0, 0, old[3]};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            plane[row] += by->rotation[row][column] * (old[column] / by->scale[column]);
        }
        plane[3] += plane[row] * by->translation[row];
    }
    double divisor = divisor_of(plane);
    /* As in a quarter turn, points on an axis plane keep going the same way along the axis. */
    if (axes_used(old) == 1 && axes_used(plane) == 1 &&
        (old[0] + old[1] + old[2] > 0) != (plane[0] + plane[1] + plane[2] > 0)) {
        divisor = -divisor;
        uint32_t below = test->next[0];
        test->next[0] = test->next[1];
        test->next[1] = below;
    }
    if (fabs(plane[3] / divisor) > FLT_MAX) {
        return false;
    }
    for (int i = 0; i < 4; i++) {
        test->plane[i] = (float)(plane[i] / divisor) + 0.0f; /* The sum turns -0 into 0. */
    }
    return true;
}

static NOINLINE tuff_status copy_transformed(tuff_context *context, const tuff_shape *shape,
                                             const tuff_transform *transform, tuff_shape **out) {
    motion by;
    TRY(read_motion(context, transform, &by));
    draft made = {.context = context};
    uint32_t root = tuff_draft_copy(&made, shape, DRAFT_MISS);
    for (size_t i = 0; i < made.count && made.status == TUFF_OK; i++) {
        if (!move_test(&made.nodes[i], &by)) {
            made.status = FAIL(context, TUFF_ERROR_LIMIT,
                               "the transform takes a plane beyond what a float can hold");
        }
    }
    return tuff_draft_finish(&made, root, out);
}

tuff_status tuff_shape_transform(tuff_context *context, const tuff_shape *shape,
                                 const tuff_transform *transform, tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    REQUIRE(context, transform);
    REQUIRE(context, out);
    WITH_STANDARD_FLOATS(tuff_status, copy_transformed(context, shape, transform, out));
}
