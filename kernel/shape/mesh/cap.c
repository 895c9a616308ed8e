/* Spanning a hole with the triangles of least area. Any triangles would close it; these lie flat in
 * a flat hole, and follow the folds of a bent one. */
#include "base/sort.h"
#include "shape/mesh/steps.h"

/* The search takes the cube of this. */
#define MOST_SEARCHED 96
/* Among equal areas, as in a flat hole, short edges win: slivers have unsteady planes. */
#define EDGE_WEIGHT 0x1p-16

typedef struct span_choice {
    double cost;
    uint32_t apex;
} span_choice;

static double triangle_cost(const indexed_mesh *caps, uint32_t a, uint32_t b, uint32_t c) {
    const mesh_point *points = caps->points;
    mesh_point base = mesh_minus(points[c], points[a]);
    return mesh_length(mesh_area_vector(points[a], points[b], points[c])) +
           EDGE_WEIGHT * mesh_dot(base, base);
}

/** Cuts off the smallest ears, no two side by side, and returns the number of vertices left. */
static uint32_t cut_small_ears(uint32_t *loop, uint32_t count, keyed *ears, indexed_mesh *caps) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = loop[(i + count - 1) % count];
        ears[i] = (keyed){triangle_cost(caps, before, loop[i], loop[(i + 1) % count]), i};
    }
    tuff_sort_keyed(ears, count);
    for (uint32_t rank = 0; rank < count / 3; rank++) {
        uint32_t i = ears[rank].index;
        uint32_t before = loop[(i + count - 1) % count];
        uint32_t after = loop[(i + 1) % count];
        if (before != NO_INDEX && after != NO_INDEX) {
            add_face(caps, after, loop[i], before);
            loop[i] = NO_INDEX;
        }
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        loop[left] = loop[i];
        left += loop[i] != NO_INDEX;
    }
    return left;
}

/** `best[from * count + to]` closes the run of the loop between those two. */
static void search(const uint32_t *loop, uint32_t count, const indexed_mesh *caps,
                   span_choice *best) {
    for (uint32_t length = 2; length < count; length++) {
        for (uint32_t from = 0, to = length; to < count; from++, to++) {
            span_choice choice = {INFINITY, from + 1};
            for (uint32_t apex = from + 1; apex < to; apex++) {
                double cost = best[from * count + apex].cost + best[apex * count + to].cost +
                              triangle_cost(caps, loop[from], loop[apex], loop[to]);
                choice = cost < choice.cost ? (span_choice){cost, apex} : choice;
            }
            best[from * count + to] = choice;
        }
    }
}

static void add_span(const uint32_t *loop, uint32_t count, const span_choice *best, uint32_t from,
                     uint32_t to, indexed_mesh *caps) {
    if (to - from >= 2) {
        uint32_t apex = best[from * count + to].apex;
        add_face(caps, loop[to], loop[apex], loop[from]);
        add_span(loop, count, best, from, apex, caps);
        add_span(loop, count, best, apex, to, caps);
    }
}

tuff_status tuff_mesh_cap_loop(mesh_job *job, uint32_t *loop, uint32_t count, indexed_mesh *caps) {
    heap *memory = &job->context->heap;
    size_t searched = count < MOST_SEARCHED ? count : MOST_SEARCHED;
    keyed *ears = tuff_allocate(memory, count, sizeof *ears);
    span_choice *best = tuff_allocate_zeroed(memory, searched * searched, sizeof *best);
    bool room = ears && best;
    if (room) {
        while (count > MOST_SEARCHED) {
            count = cut_small_ears(loop, count, ears, caps);
        }
        search(loop, count, caps, best);
        add_span(loop, count, best, 0, count - 1, caps);
    }
    tuff_release(memory, ears);
    tuff_release(memory, best);
    return room ? TUFF_OK : FAIL_MEMORY(job->context, "a mesh");
}
