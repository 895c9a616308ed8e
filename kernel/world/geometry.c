#include "world/geometry.h"

#include <string.h>

#include "shape/bytecode/table.h"
#include "world/blocks.h"

static tuff_shape *copy_shape(heap *owner, const tuff_shape *shape) {
    tuff_shape *copy = tuff_table_create(owner, shape->node_count);
    if (copy) {
        copy->root = shape->root;
        copy->depth = shape->depth;
        memcpy(copy->planes, shape->planes, shape->node_count * sizeof *shape->planes);
        memcpy(copy->next, shape->next, shape->node_count * sizeof *shape->next);
        owner->bytes += copy->heap.bytes;
    }
    return copy;
}

geometry *tuff_geometry_create(heap *owner, solid *built, const tuff_part *source) {
    const size_t box_count = source->form == TUFF_PART_BOXES ? source->box_count : 0;
    geometry *made = tuff_allocate(owner, 1, sizeof *made + box_count * sizeof(tuff_bounds));
    if (!made) {
        return NULL;
    }
    *made =
        (geometry){.solid = built, .users = 1, .bounds = source->bounds, .box_count = box_count};
    for (size_t i = 0; i < box_count; i++) {
        made->boxes[i] = source->boxes[i];
    }
    made->shape = source->form == TUFF_PART_SHAPE ? copy_shape(owner, source->shape) : NULL;
    if (source->form == TUFF_PART_SHAPE && !made->shape) {
        tuff_release(owner, made);
        return NULL;
    }
    return made;
}

void tuff_geometry_destroy(heap *owner, geometry *shared) {
    owner->bytes -= shared->shape ? shared->shape->heap.bytes : 0;
    tuff_shape_destroy(shared->shape);
    tuff_release(owner, shared->solid);
    tuff_release(owner, shared);
}

bool tuff_blocks_get_part(const tuff_blocks *blocks, tuff_block id, size_t index, tuff_part *out) {
    if (!blocks || !out || !block_has(blocks, id, TRAIT_DEFINED) ||
        index >= blocks->types[id].part_count) {
        return false;
    }
    const block_part *part = &blocks->types[id].parts[index];
    const geometry *source = part->geometry;
    *out = tuff_default_part();
    out->collision_layers = part->layers.layers;
    out->collision_mask = part->layers.mask;
    out->audio_mask = part->layers.audio_mask;
    out->sensor = part->sensor;
    if (source && source->shape) {
        out->form = TUFF_PART_SHAPE;
        out->shape = source->shape;
        out->bounds = source->bounds;
    } else if (source) {
        out->form = TUFF_PART_BOXES;
        out->boxes = source->boxes;
        out->box_count = source->box_count;
    }
    return true;
}
