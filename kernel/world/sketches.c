#include "world/sketches.h"

#include "base/grid.h"
#include "world/blocks.h"

/** A type with more pieces than this gets one sketch for each part. */
#define MAX_SKETCHED_PIECES 16
/** Lanes name a sketch's quads with 32 bits. */
#define MAX_SKETCHES (INT32_MAX / SKETCH_QUADS)

static piece_sketch sketch_bounds(const double min[3], const double max[3], uint32_t traits) {
    piece_sketch sketch = {.traits = traits, .slope = {0.0f, 0.0f, 0.0f, 1.0f}};
    for (int a = 0; a < 3; a++) {
        sketch.min[a] = (int32_t)grid_floor(min[a]);
        sketch.max[a] = (int32_t)grid_floor(max[a]);
    }
    return sketch;
}

/** Points are tested in the bytecode's own floats, which near their limits stray from the plane. */
static bool is_well_scaled(const float plane[4]) {
    double size = fabs((double)plane[0]) + fabs((double)plane[1]) + fabs((double)plane[2]);
    return size > 1e-20 && size < 1e20;
}

static piece_sketch sketch_piece(const piece *drawn) {
    piece_sketch sketch = sketch_bounds(drawn->min, drawn->max, 0);
    sketch.sloped = piece_is_box(drawn) ? NULL : drawn;
    if (sketch.sloped && !is_well_scaled(drawn->tests->plane)) {
        sketch.traits = SKETCH_ROUGH;
    } else if (sketch.sloped) {
        sketch.traits = drawn->plane_count > 1 ? SKETCH_ROUGH : 0;
        for (int a = 0; a < 3; a++) {
            sketch.slope[a] = (float)drawn->planes->normal[a];
        }
        sketch.slope[3] = (float)drawn->planes->distance;
    }
    return sketch;
}

bool tuff_sketch_type(heap *owner, sketch_table *table, block_type *type) {
    if (table->count > MAX_SKETCHES - MAX_SKETCHED_PIECES - 1 ||
        !tuff_reserve(owner, &table->sketches, &table->capacity,
                      table->count + MAX_SKETCHED_PIECES + 1, sizeof(piece_sketch))) {
        return false;
    }
    if (table->count == UNKNOWN_SKETCH) {
        const double min[3] = {-1, -1, -1}, max[3] = {2, 2, 2};
        table->sketches[table->count++] = sketch_bounds(min, max, SKETCH_ROUGH | SKETCH_WHOLE);
    }
    uint32_t pieces = 0;
    for (uint32_t i = 0; i < type->part_count; i++) {
        pieces += type->parts[i].solid->piece_count;
    }
    type->sketched.first = (uint32_t)table->count;
    for (uint32_t i = 0; i < type->part_count; i++) {
        const block_part *part = &type->parts[i];
        const solid *shape = part->solid;
        const bool whole = pieces > MAX_SKETCHED_PIECES && shape->piece_count > 1;
        for (uint32_t number = 0; number < (whole ? 1 : shape->piece_count); number++) {
            piece_sketch sketch =
                whole ? sketch_bounds(shape->min, shape->max, SKETCH_ROUGH | SKETCH_WHOLE)
                      : sketch_piece(&shape->pieces[number]);
            sketch.traits |= i | (part->sensor ? SKETCH_SENSOR : 0);
            sketch.layers = part->layers.layers;
            sketch.mask = part->layers.mask;
            sketch.audio_mask = part->layers.audio_mask;
            table->sketches[table->count++] = sketch;
        }
    }
    type->sketched.count = (uint32_t)table->count - type->sketched.first;
    return true;
}
