#include "shape/convex/cut.h"

/* A count rather than a clock, so that every machine accepts the same shapes. */
#define MOST_WORK ((size_t)1 << 29)
#define MOST_BYTES ((size_t)256 << 20)

/** A cell that waits at a test, or with no cell, the note that both sides of the test are done. */
typedef struct task {
    polytope cell;
    uint32_t test;
    size_t first_hit;
} task;

typedef struct walk {
    shape_cut *cut;
    uint32_t *shortcuts; /**< For each test, the first from there on that matters in this space. */
    task *tasks;
    size_t task_count, task_capacity;
} walk;

tuff_status tuff_cut_begin(tuff_context *context, const tuff_shape *shape, shape_cut *cut) {
    *cut = (shape_cut){.context = context,
                       .tests = {.context = context},
                       .cutter = {.heap = heap_like(&context->heap)}};
    cut->root = tuff_draft_copy(&cut->tests, shape, DRAFT_MISS);
    return cut->tests.status;
}

void tuff_cut_end(shape_cut *cut) {
    tuff_clipper_release(&cut->cutter);
    tuff_draft_release(&cut->tests);
}

unit_plane tuff_cut_face(const shape_cut *cut, uint32_t label) {
    unit_plane plane = tuff_unit_plane(face_test(cut, label));
    if (label % 2 == SIDE_BELOW) {
        return plane;
    }
    const double *normal = plane.normal;
    return (unit_plane){{0 - normal[0], 0 - normal[1], 0 - normal[2]}, 0 - plane.distance};
}

static uint32_t successor(const walk *path, uint32_t test, plane_side side) {
    return path->shortcuts[path->cut->tests.nodes[test - DRAFT_FIRST_TEST].next[side]];
}

static plane_side side_of(shape_cut *cut, polytope cell, uint32_t test) {
    unit_plane plane = tuff_cut_face(cut, 2 * test);
    return tuff_polytope_side(&cut->cutter, cell, &plane);
}

/** A plane that passes the space by decides nothing in it, and then nor may those that led to it.
 */
static void find_shortcuts(walk *path, polytope space) {
    shape_cut *cut = path->cut;
    size_t work = cut->cutter.work;
    path->shortcuts[DRAFT_MISS] = DRAFT_MISS;
    path->shortcuts[DRAFT_HIT] = DRAFT_HIT;
    for (uint32_t test = DRAFT_FIRST_TEST; test <= cut->root; test++) {
        bool alike = successor(path, test, SIDE_BELOW) == successor(path, test, SIDE_ABOVE);
        plane_side side = alike ? SIDE_BELOW : side_of(cut, space, test);
        path->shortcuts[test] = side == SIDE_BOTH ? test : successor(path, test, side);
    }
    cut->cutter.work = work;
}

static bool reserve_tasks(walk *path) {
    return tuff_reserve(&path->cut->cutter.heap, &path->tasks, &path->task_capacity,
                        path->task_count + 3, sizeof *path->tasks);
}

static tuff_status split(walk *path, const task *whole) {
    shape_cut *cut = path->cut;
    if (!reserve_tasks(path)) {
        return FAIL_MEMORY(cut->context, "convex pieces");
    }
    uint32_t next[2] = {successor(path, whole->test, SIDE_BELOW),
                        successor(path, whole->test, SIDE_ABOVE)};
    if (next[0] == DRAFT_MISS || next[1] == DRAFT_MISS) {
        cut->met_miss = true;
    } else if (cut->visitor.joined) {
        path->tasks[path->task_count++] = (task){.test = whole->test, .first_hit = cut->hit_count};
    }
    for (uint32_t side = SIDE_BELOW; side <= SIDE_ABOVE; side++) {
        task part = {.test = next[side]};
        if (part.test == DRAFT_MISS) {
            continue;
        }
        if (!tuff_polytope_part(&cut->cutter, whole->cell, (plane_side)side, 2 * whole->test + side,
                                &part.cell)) {
            return FAIL_MEMORY(cut->context, "convex pieces");
        }
        path->tasks[path->task_count++] = part;
    }
    return TUFF_OK;
}

/** Follows a cell until a plane cuts it or it reaches a leaf. */
static tuff_status follow(walk *path, task *current) {
    shape_cut *cut = path->cut;
    if (cut->visitor.wanted && !cut->visitor.wanted(cut, current->cell)) {
        return TUFF_OK;
    }
    while (current->test >= DRAFT_FIRST_TEST) {
        if (cut->cutter.work > MOST_WORK || cut->cutter.heap.bytes > MOST_BYTES) {
            return FAIL(cut->context, TUFF_ERROR_LIMIT,
                        "the shape has too many paths to be cut into convex pieces");
        }
        plane_side side = side_of(cut, current->cell, current->test);
        if (side == SIDE_BOTH) {
            return split(path, current);
        }
        current->test = successor(path, current->test, side);
    }
    cut->met_miss |= current->test == DRAFT_MISS;
    return current->test == DRAFT_HIT && cut->visitor.hit ? cut->visitor.hit(cut, &current->cell)
                                                          : TUFF_OK;
}

tuff_status tuff_cut_run(shape_cut *cut, polytope space) {
    heap *from = &cut->cutter.heap;
    walk path = {.cut = cut};
    path.shortcuts = tuff_allocate(from, (size_t)cut->root + 2, sizeof *path.shortcuts);
    tuff_status status = TUFF_OK;
    if (path.shortcuts && reserve_tasks(&path)) {
        find_shortcuts(&path, space);
        path.tasks[path.task_count++] = (task){.cell = space, .test = path.shortcuts[cut->root]};
    } else {
        tuff_polytope_release(&cut->cutter, &space);
        status = FAIL_MEMORY(cut->context, "convex pieces");
    }
    cut->met_miss = false;
    while (path.task_count > 0) {
        task current = path.tasks[--path.task_count];
        if (status == TUFF_OK && !(cut->met_miss && cut->visitor.stop_at_miss)) {
            status = current.cell.corners
                         ? follow(&path, &current)
                         : cut->visitor.joined(cut, current.test, current.first_hit);
        }
        tuff_polytope_release(&cut->cutter, &current.cell);
    }
    tuff_release(from, path.tasks);
    tuff_release(from, path.shortcuts);
    return status;
}
