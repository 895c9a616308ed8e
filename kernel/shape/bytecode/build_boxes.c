/* A union of boxes as a balanced tree. Each split is at the median of the faces that cross the
 * region on its axis, which bounds the depth by the logarithm of their number. */
#include <math.h>

#include "base/float_mode.h"
#include "base/sort.h"
#include "shape/bytecode/draft.h"

/* Boxes looked at, over all regions. Only thousands that all cross each other come near it. */
#define MOST_WORK ((size_t)1 << 23)

typedef struct region {
    float min[3], max[3];
} region;

typedef struct splitter {
    draft made;
    const tuff_bounds *boxes;
    keyed *faces;
    uint32_t *members; /**< A stack of lists: the boxes that reach each open region. */
    size_t member_capacity;
    size_t work;
} splitter;

typedef struct split {
    int axis;
    float at;
    size_t cost; /**< SIZE_MAX when no face crosses the region. */
} split;

static region region_of(tuff_bounds box) {
    return (region){{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

static split median_split(splitter *tree, const region *space, size_t first, size_t end, int axis) {
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        region box = region_of(tree->boxes[tree->members[i]]);
        if (box.min[axis] > space->min[axis]) {
            tree->faces[count++] = (keyed){box.min[axis], 0};
        }
        if (box.max[axis] < space->max[axis]) {
            tree->faces[count++] = (keyed){box.max[axis], 0};
        }
    }
    if (count == 0) {
        return (split){.cost = SIZE_MAX};
    }
    tuff_sort_keyed(tree->faces, count);
    float at = (float)tree->faces[count / 2].key;
    size_t below = 0;
    size_t above = 0;
    for (size_t i = first; i < end; i++) {
        region box = region_of(tree->boxes[tree->members[i]]);
        below += box.min[axis] < at;
        above += box.max[axis] > at;
    }
    return (split){axis, at, below + above + (below > above ? below : above)};
}

/** Lists, from `end` on, those of the boxes that reach the region. True when one fills it. */
static bool gather(splitter *tree, const region *space, size_t first, size_t end, size_t *top) {
    for (size_t i = first; i < end; i++) {
        region box = region_of(tree->boxes[tree->members[i]]);
        bool reaches = true;
        bool fills = true;
        for (int axis = 0; axis < 3; axis++) {
            reaches &= box.min[axis] < box.max[axis] && box.min[axis] < space->max[axis] &&
                       box.max[axis] > space->min[axis];
            fills &= box.min[axis] <= space->min[axis] && box.max[axis] >= space->max[axis];
        }
        if (fills) {
            return true;
        }
        if (reaches) {
            tree->members[(*top)++] = tree->members[i];
        }
    }
    return false;
}

static tuff_status make_room(splitter *tree, size_t end, size_t count) {
    tuff_context *context = tree->made.context;
    tree->work += count;
    if (tree->work > MOST_WORK) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the boxes cut each other into too many parts");
    }
    return tuff_reserve(&context->heap, &tree->members, &tree->member_capacity, end + count,
                        sizeof *tree->members)
               ? TUFF_OK
               : FAIL_MEMORY(context, "a shape");
}

static uint32_t divide(splitter *tree, region space, size_t first, size_t end) {
    if (tree->made.status == TUFF_OK) {
        tree->made.status = make_room(tree, end, end - first);
    }
    size_t top = end;
    if (tree->made.status != TUFF_OK || gather(tree, &space, first, end, &top)) {
        return DRAFT_HIT;
    }
    if (top == end) {
        return DRAFT_MISS;
    }
    split best = {.cost = SIZE_MAX};
    for (int axis = 0; axis < 3; axis++) {
        split tried = median_split(tree, &space, end, top, axis);
        best = tried.cost < best.cost ? tried : best;
    }
    region low = space;
    region high = space;
    low.max[best.axis] = high.min[best.axis] = best.at;
    uint32_t low_test = divide(tree, low, end, top);
    uint32_t high_test = divide(tree, high, end, top);
    /* Asked as -x > -at, so that a point on the plane goes to the high side, as in a cell. */
    float plane[4] = {0, 0, 0, 0 - best.at};
    plane[best.axis] = -1;
    return tuff_draft_test(&tree->made, plane, high_test, low_test);
}

static NOINLINE tuff_status unite_boxes(tuff_context *context, const tuff_bounds *boxes,
                                        size_t count, tuff_shape **out) {
    for (size_t i = 0; i < count; i++) {
        tuff_bounds box = boxes[i];
        if (!(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z)) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "box %zu has a NaN, or min above max", i);
        }
    }
    splitter tree = {.made = {.context = context}, .boxes = boxes};
    TRY(make_room(&tree, 0, count));
    for (size_t i = 0; i < count; i++) {
        tree.members[i] = (uint32_t)i;
    }
    tree.faces = tuff_allocate(&context->heap, 2 * count, sizeof *tree.faces);
    tree.made.status = tree.faces ? TUFF_OK : FAIL_MEMORY(context, "a shape");
    region everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    uint32_t root = divide(&tree, everywhere, 0, count);
    tuff_release(&context->heap, tree.faces);
    tuff_release(&context->heap, tree.members);
    return tuff_draft_finish(&tree.made, root, out);
}

tuff_status tuff_shape_from_boxes(tuff_context *context, const tuff_bounds *boxes, size_t count,
                                  tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    if (count > 0) {
        REQUIRE(context, boxes);
    }
    WITH_STANDARD_FLOATS(tuff_status, unite_boxes(context, boxes, count, out));
}
