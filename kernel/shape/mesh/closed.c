/* Welding a mesh's vertices, and finding its open edges. */
#include "shape/hash.h"
#include "shape/mesh/mesh.h"

/** An edge of the welded mesh, as the first triangle corner that sets out along it. */
typedef struct edge_use {
    uint32_t corner_plus_one;
    int32_t balance; /**< Uses in that direction, less those against it. */
} edge_use;

typedef struct topology {
    const tuff_mesh *mesh;
    size_t corner_count, slot_mask;
    uint32_t *welded; /**< For each corner, the first vertex that was met at its position. */
    edge_use *slots;
} topology;

static tuff_dvec3 position_of(const topology *graph, size_t corner) {
    return graph->mesh->vertices[graph->mesh->indices[corner]];
}

static size_t next_corner(size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/** Borrows the edge table to hold one corner for each position. */
static void weld(topology *graph) {
    for (size_t corner = 0; corner < graph->corner_count; corner++) {
        tuff_dvec3 at = position_of(graph, corner);
        size_t slot = (size_t)hash_double(hash_double(hash_double(1, at.x), at.y), at.z);
        for (;; slot++) {
            uint32_t *holder = &graph->slots[slot & graph->slot_mask].corner_plus_one;
            *holder = *holder ? *holder : (uint32_t)corner + 1;
            tuff_dvec3 held = position_of(graph, *holder - 1);
            if (held.x == at.x && held.y == at.y && held.z == at.z) {
                graph->welded[corner] = graph->mesh->indices[*holder - 1];
                break;
            }
        }
    }
    memset(graph->slots, 0, (graph->slot_mask + 1) * sizeof *graph->slots);
}

static void use_edge(topology *graph, size_t corner) {
    uint32_t from = graph->welded[corner];
    uint32_t to = graph->welded[next_corner(corner)];
    size_t slot = (size_t)hash_word(hash_word(1, from < to ? from : to), from < to ? to : from);
    for (; from != to; slot++) {
        edge_use *use = &graph->slots[slot & graph->slot_mask];
        use->corner_plus_one = use->corner_plus_one ? use->corner_plus_one : (uint32_t)corner + 1;
        uint32_t first_from = graph->welded[use->corner_plus_one - 1];
        uint32_t first_to = graph->welded[next_corner(use->corner_plus_one - 1)];
        if ((first_from == from && first_to == to) || (first_from == to && first_to == from)) {
            use->balance += first_from == from ? 1 : -1;
            return;
        }
    }
}

static tuff_status report_open_edges(tuff_context *context, const topology *graph) {
    size_t open = 0;
    size_t first = SIZE_MAX;
    bool only_turned = true;
    for (size_t slot = 0; slot <= graph->slot_mask; slot++) {
        edge_use use = graph->slots[slot];
        if (use.balance != 0) {
            open++;
            only_turned &= use.balance % 2 == 0;
            first = use.corner_plus_one - 1 < first ? use.corner_plus_one - 1 : first;
        }
    }
    if (open == 0) {
        return TUFF_OK;
    }
    tuff_dvec3 from = position_of(graph, first);
    tuff_dvec3 to = position_of(graph, next_corner(first));
    return FAIL(context, TUFF_ERROR_FORMAT,
                "the mesh is not closed: it has %zu open edges, one from (%.9g, %.9g, %.9g) to "
                "(%.9g, %.9g, %.9g)%s",
                open, from.x, from.y, from.z, to.x, to.y, to.z,
                only_turned ? "; the faces that meet there are wound in opposite ways" : "");
}

tuff_status tuff_mesh_check_closed(tuff_context *context, const tuff_mesh *mesh) {
    topology graph = {.mesh = mesh, .corner_count = 3 * mesh->triangle_count};
    while (graph.slot_mask < graph.corner_count + graph.corner_count / 2) {
        graph.slot_mask = 2 * graph.slot_mask + 1;
    }
    graph.welded = tuff_allocate_zeroed(&context->heap, graph.corner_count, sizeof *graph.welded);
    graph.slots = tuff_allocate_zeroed(&context->heap, graph.slot_mask + 1, sizeof *graph.slots);
    tuff_status status = TUFF_OK;
    if (graph.welded && graph.slots) {
        weld(&graph);
        for (size_t corner = 0; corner < graph.corner_count; corner++) {
            use_edge(&graph, corner);
        }
        status = report_open_edges(context, &graph);
    } else {
        status = FAIL_MEMORY(context, "a mesh");
    }
    tuff_release(&context->heap, graph.welded);
    tuff_release(&context->heap, graph.slots);
    return status;
}
