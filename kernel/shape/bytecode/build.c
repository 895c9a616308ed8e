/* Shapes made from planes and from other shapes. */
#include <math.h>

#include "base/float_mode.h"
#include "shape/bytecode/draft.h"

/** A motion of the unit cell onto itself: new coordinate i is old coordinate `source[i]`, taken
 *  from 1 where `flipped[i]`. */
typedef struct symmetry {
    int source[3];
    bool flipped[3];
} symmetry;

static NOINLINE tuff_status intersect_planes(tuff_context *context, const tuff_plane *planes,
                                             size_t count, tuff_shape **out) {
    draft made = {.context = context};
    uint32_t root = DRAFT_HIT;
    for (size_t i = count; i-- > 0 && made.status == TUFF_OK;) {
        tuff_vec3 normal = planes[i].normal;
        float plane[4] = {normal.x, normal.y, normal.z, planes[i].distance};
        if (isnan(plane[0]) || isnan(plane[1]) || isnan(plane[2]) || isnan(plane[3])) {
            made.status = FAIL(context, TUFF_ERROR_ARGUMENT, "plane %zu holds a NaN", i);
        }
        root = tuff_draft_test(&made, plane, root, DRAFT_MISS);
    }
    return tuff_draft_finish(&made, root, out);
}

tuff_status tuff_shape_from_planes(tuff_context *context, const tuff_plane *planes, size_t count,
                                   tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    if (count > 0) {
        REQUIRE(context, planes);
    }
    WITH_STANDARD_FLOATS(tuff_status, intersect_planes(context, planes, count, out));
}

static NOINLINE tuff_status chain_shapes(tuff_context *context, const tuff_shape *const *shapes,
                                         size_t count, tuff_shape **out) {
    draft made = {.context = context};
    uint32_t root = DRAFT_MISS;
    for (size_t i = count; i-- > 0;) {
        root = tuff_draft_copy(&made, shapes[i], root);
    }
    return tuff_draft_finish(&made, root, out);
}

tuff_status tuff_shape_union(tuff_context *context, const tuff_shape *const *shapes, size_t count,
                             tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(context, shapes);
        REQUIRE(context, shapes[i]);
    }
    WITH_STANDARD_FLOATS(tuff_status, chain_shapes(context, shapes, count, out));
}

/** A test along one axis keeps its sign and trades its sides instead. Points on it then still go
 *  the same way along the axis, so a half-open box stays half-open and joins its mirror image. */
static void move_test(draft_node *test, const symmetry *motion) {
    double moved[4] = {0, 0, 0, test->plane[3]};
    int axes_used = 0;
    bool flipped = false;
    for (int axis = 0; axis < 3; axis++) {
        double coefficient = test->plane[motion->source[axis]];
        moved[axis] = motion->flipped[axis] ? -coefficient : coefficient;
        moved[3] -= motion->flipped[axis] ? coefficient : 0;
        axes_used += coefficient != 0;
        flipped |= coefficient != 0 && motion->flipped[axis];
    }
    double scale = fabs(moved[3]) > FLT_MAX ? 0.25 : 1;
    if (axes_used == 1 && flipped) {
        scale = -scale;
        uint32_t below = test->next[0];
        test->next[0] = test->next[1];
        test->next[1] = below;
    }
    for (int i = 0; i < 4; i++) {
        test->plane[i] = (float)(moved[i] * scale + 0.0); /* The sum turns -0 into 0. */
    }
}

static NOINLINE tuff_status copy_moved(tuff_context *context, const tuff_shape *shape,
                                       const symmetry *motion, tuff_shape **out) {
    draft made = {.context = context};
    uint32_t root = tuff_draft_copy(&made, shape, DRAFT_MISS);
    for (size_t i = 0; i < made.count; i++) {
        move_test(&made.nodes[i], motion);
    }
    return tuff_draft_finish(&made, root, out);
}

static tuff_status move_shape(tuff_context *context, const tuff_shape *shape, tuff_axis axis,
                              int quarter_turns, bool mirrored, tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    REQUIRE(context, out);
    if ((unsigned)axis > TUFF_AXIS_Z) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "there is no axis %d", (int)axis);
    }
    symmetry motion = {.source = {0, 1, 2}};
    motion.flipped[axis] = mirrored;
    int first = ((int)axis + 1) % 3;
    int second = ((int)axis + 2) % 3;
    for (unsigned turn = 0; turn < (unsigned)quarter_turns % 4; turn++) {
        symmetry before = motion;
        motion.source[first] = before.source[second];
        motion.flipped[first] = !before.flipped[second];
        motion.source[second] = before.source[first];
        motion.flipped[second] = before.flipped[first];
    }
    WITH_STANDARD_FLOATS(tuff_status, copy_moved(context, shape, &motion, out));
}

tuff_status tuff_shape_turn(tuff_context *context, const tuff_shape *shape, tuff_axis axis,
                            int quarter_turns, tuff_shape **out) {
    return move_shape(context, shape, axis, quarter_turns, false, out);
}

tuff_status tuff_shape_mirror(tuff_context *context, const tuff_shape *shape, tuff_axis axis,
                              tuff_shape **out) {
    return move_shape(context, shape, axis, 0, true, out);
}
