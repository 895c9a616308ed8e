/* The bounds of a shape, which may have no end: all space is cut, an octant at a time. */
#include "base/float_mode.h"
#include "shape/convex/cut.h"
#include "shape/rounding.h"

/* Taken off before rounding outwards, so that noise in a double does not cost a whole float. */
#define NOISE 0x1p-42

typedef struct extent {
    double min[3], max[3];
} extent;

static bool widen(extent *found, polytope cell) {
    extent more;
    tuff_polytope_bounds(cell, more.min, more.max);
    bool grew = false;
    for (int axis = 0; axis < 3; axis++) {
        grew |= more.min[axis] < found->min[axis] || more.max[axis] > found->max[axis];
        found->min[axis] = more.min[axis] < found->min[axis] ? more.min[axis] : found->min[axis];
        found->max[axis] = more.max[axis] > found->max[axis] ? more.max[axis] : found->max[axis];
    }
    return grew;
}

static tuff_status take_in(shape_cut *cut, polytope *cell) {
    widen(cut->visitor.data, *cell);
    return TUFF_OK;
}

static bool sticks_out(shape_cut *cut, polytope cell) {
    extent trial = *(const extent *)cut->visitor.data;
    cut->cutter.work += 2 * (size_t)cell.count;
    return widen(&trial, cell);
}

static float upper_bound(double value) {
    return float_at_least(value * (value > 0 ? 1 - NOISE : 1 + NOISE)) + 0;
}

static tuff_status cut_octants(shape_cut *cut) {
    for (unsigned octant = 0; octant < 8; octant++) {
        polytope space;
        if (!tuff_polytope_octant(&cut->cutter, octant, &space)) {
            return FAIL_MEMORY(cut->context, "convex pieces");
        }
        TRY(tuff_cut_run(cut, space));
    }
    return TUFF_OK;
}

static NOINLINE tuff_status find_bounds(tuff_context *context, const tuff_shape *shape,
                                        tuff_bounds *out) {
    extent found = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    shape_cut cut;
    tuff_status status = tuff_cut_begin(context, shape, &cut);
    if (status == TUFF_OK) {
        cut.visitor = (cut_visitor){.hit = take_in, .wanted = sticks_out, .data = &found};
        status = cut_octants(&cut);
    }
    tuff_cut_end(&cut);
    if (status == TUFF_OK) {
        *out = (tuff_bounds){
            {0 - upper_bound(-found.min[0]), 0 - upper_bound(-found.min[1]),
             0 - upper_bound(-found.min[2])},
            {upper_bound(found.max[0]), upper_bound(found.max[1]), upper_bound(found.max[2])}};
    }
    return status;
}

tuff_status tuff_shape_bounds(tuff_context *context, const tuff_shape *shape, tuff_bounds *out) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    REQUIRE(context, out);
    float_mode host = float_mode_enter();
    tuff_status status = find_bounds(context, shape, out);
    float_mode_leave(host);
    return status;
}
