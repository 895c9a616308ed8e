#include "shape/bytecode/table.h"

#include <string.h>

tuff_shape *tuff_table_create(const heap *like, uint32_t node_count) {
    heap own = heap_like(like);
    tuff_shape *shape = tuff_allocate(&own, 1, sizeof *shape);
    if (!shape) {
        return NULL;
    }
    *shape = (tuff_shape){.heap = own, .node_count = node_count};
    shape->planes = tuff_allocate(&shape->heap, (size_t)node_count + 2, sizeof *shape->planes);
    shape->next = tuff_allocate(&shape->heap, (size_t)node_count + 2, sizeof *shape->next);
    if (!shape->planes || !shape->next) {
        tuff_shape_destroy(shape);
        return NULL;
    }
    for (uint32_t leaf = SHAPE_MISS(shape); leaf <= SHAPE_HIT(shape); leaf++) {
        memset(shape->planes[leaf], 0, sizeof *shape->planes);
        shape->next[leaf][0] = shape->next[leaf][1] = leaf;
    }
    return shape;
}

bool tuff_table_measure(tuff_shape *shape) {
    uint32_t *depths =
        tuff_allocate_zeroed(&shape->heap, (size_t)shape->node_count + 2, sizeof *depths);
    if (!depths) {
        return false;
    }
    for (uint32_t node = shape->node_count; node-- > 0;) {
        uint32_t below = depths[shape->next[node][0]];
        uint32_t above = depths[shape->next[node][1]];
        depths[node] = 1 + (below > above ? below : above);
    }
    shape->depth = depths[shape->root];
    tuff_release(&shape->heap, depths);
    return true;
}

void tuff_shape_destroy(tuff_shape *shape) {
    if (shape) {
        tuff_release(&shape->heap, shape->planes);
        tuff_release(&shape->heap, shape->next);
        tuff_release(&shape->heap, shape);
    }
}

tuff_shape_info tuff_shape_get_info(const tuff_shape *shape) {
    if (!shape) {
        return (tuff_shape_info){0};
    }
    return (tuff_shape_info){.nodes = shape->node_count,
                             .depth = shape->depth,
                             .unknown_types = shape->unknown_types,
                             .memory_bytes = shape->heap.bytes};
}
