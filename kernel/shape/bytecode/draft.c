#include "shape/bytecode/draft.h"

#include <math.h>
#include <string.h>

#include "shape/bytecode/table.h"

/* More than the largest bytecode can hold. */
#define MOST_TESTS ((size_t)1 << 24)
#define UNPLACED UINT32_MAX

static uint32_t append(draft *made, const float plane[4], uint32_t below, uint32_t above) {
    if (made->status == TUFF_OK && made->count == MOST_TESTS) {
        made->status = FAIL(made->context, TUFF_ERROR_LIMIT,
                            "the shape needs more than %zu plane tests", MOST_TESTS);
    }
    if (made->status == TUFF_OK &&
        !tuff_reserve(&made->context->heap, &made->nodes, &made->capacity, made->count + 1,
                      sizeof *made->nodes)) {
        made->status = FAIL_MEMORY(made->context, "a shape");
    }
    if (made->status != TUFF_OK) {
        return DRAFT_MISS;
    }
    made->nodes[made->count] =
        (draft_node){{plane[0], plane[1], plane[2], plane[3]}, {below, above}};
    return (uint32_t)made->count++ + DRAFT_FIRST_TEST;
}

/** The sum is +infinity when every infinite term is, and otherwise -infinity or NaN: not above. */
static uint32_t append_signs(draft *made, const float plane[4], uint32_t below, uint32_t above) {
    for (int axis = 0; axis < 3; axis++) {
        if (isinf(plane[axis])) {
            float sign_test[4] = {0};
            sign_test[axis] = plane[axis] > 0 ? 1.0f : -1.0f;
            above = append(made, sign_test, below, above);
        }
    }
    return above;
}

uint32_t tuff_draft_test(draft *made, const float plane[4], uint32_t below, uint32_t above) {
    if (below == above || plane[3] == INFINITY) {
        return below;
    }
    if (isinf(plane[0]) || isinf(plane[1]) || isinf(plane[2])) {
        return append_signs(made, plane, below, above);
    }
    if (plane[3] == -INFINITY || (plane[0] == 0 && plane[1] == 0 && plane[2] == 0)) {
        return plane[3] < 0 ? above : below;
    }
    return append(made, plane, below, above);
}

uint32_t tuff_draft_copy(draft *made, const tuff_shape *shape, uint32_t otherwise) {
    if (made->status != TUFF_OK) {
        return DRAFT_MISS;
    }
    heap *from = &made->context->heap;
    uint32_t *copies = tuff_allocate(from, (size_t)shape->node_count + 2, sizeof *copies);
    if (!copies) {
        made->status = FAIL_MEMORY(made->context, "a shape");
        return DRAFT_MISS;
    }
    copies[SHAPE_MISS(shape)] = otherwise;
    copies[SHAPE_HIT(shape)] = DRAFT_HIT;
    for (uint32_t node = shape->node_count; node-- > 0;) {
        const uint32_t *next = shape->next[node];
        copies[node] = tuff_draft_test(made, shape->planes[node], copies[next[0]], copies[next[1]]);
    }
    uint32_t root = copies[shape->root];
    tuff_release(from, copies);
    return root;
}

/** Numbers the tests that `root` reaches as a depth-first walk leaves them, taking the side above
 *  first. Reversed, that puts the side below straight after its test, where bytecode wants it. */
static uint32_t rank_tests(const draft *made, uint32_t root, uint32_t *ranks, uint32_t *stack) {
    memset(ranks, 0xFF, (made->count + DRAFT_FIRST_TEST) * sizeof *ranks);
    ranks[DRAFT_MISS] = ranks[DRAFT_HIT] = 0;
    uint32_t ranked = 0;
    size_t height = root >= DRAFT_FIRST_TEST;
    stack[0] = root;
    while (height > 0) {
        const uint32_t *next = made->nodes[stack[height - 1] - DRAFT_FIRST_TEST].next;
        uint32_t successor = next[ranks[next[1]] == UNPLACED];
        if (ranks[successor] == UNPLACED) {
            stack[height++] = successor;
        } else {
            ranks[stack[--height]] = ranked++;
        }
    }
    return ranked;
}

static uint32_t place_of(const tuff_shape *shape, const uint32_t *ranks, uint32_t test) {
    return test < DRAFT_FIRST_TEST ? SHAPE_MISS(shape) + test : shape->node_count - 1 - ranks[test];
}

static tuff_shape *lay_out(const draft *made, uint32_t root, uint32_t *ranks, uint32_t *stack) {
    tuff_shape *shape =
        tuff_table_create(&made->context->heap, rank_tests(made, root, ranks, stack));
    if (!shape) {
        return NULL;
    }
    for (uint32_t i = 0; i < made->count; i++) {
        if (ranks[i + DRAFT_FIRST_TEST] != UNPLACED) {
            uint32_t node = place_of(shape, ranks, i + DRAFT_FIRST_TEST);
            memcpy(shape->planes[node], made->nodes[i].plane, sizeof *shape->planes);
            shape->next[node][0] = place_of(shape, ranks, made->nodes[i].next[0]);
            shape->next[node][1] = place_of(shape, ranks, made->nodes[i].next[1]);
        }
    }
    shape->root = place_of(shape, ranks, root);
    if (!tuff_table_measure(shape)) {
        tuff_shape_destroy(shape);
        return NULL;
    }
    return shape;
}

tuff_status tuff_draft_finish(draft *made, uint32_t root, tuff_shape **out) {
    if (made->status == TUFF_OK) {
        size_t count = made->count + DRAFT_FIRST_TEST;
        uint32_t *work = tuff_allocate(&made->context->heap, 2 * count, sizeof *work);
        tuff_shape *shape = work ? lay_out(made, root, work, work + count) : NULL;
        tuff_release(&made->context->heap, work);
        if (shape) {
            *out = shape;
        } else {
            made->status = FAIL_MEMORY(made->context, "a shape");
        }
    }
    tuff_draft_release(made);
    return made->status;
}

void tuff_draft_release(draft *made) {
    tuff_release(&made->context->heap, made->nodes);
    made->nodes = NULL;
    made->count = made->capacity = 0;
}
