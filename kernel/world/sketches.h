/* Sketches: the pieces of every block type in one flat table, in the numbers that lanes use. */
#ifndef TUFF_WORLD_SKETCHES_H
#define TUFF_WORLD_SKETCHES_H

#include "base/memory.h"
#include "layers/rules.h"

enum {
    SKETCH_PART = 3, /**< These bits hold the part's number. */
    SKETCH_SENSOR = 4,
    SKETCH_ROUGH = 8, /**< The solid lies within the sketch, but does not fill it. */
    SKETCH_WHOLE = 16 /**< It stands for all of a part's pieces, and not for one. */
};

/** Four words at a time, as lanes read it. Bounds are in grid steps from the cell's corner. */
typedef struct piece_sketch {
    int32_t min[3];
    uint32_t traits;
    int32_t max[3];
    tuff_layers audio_mask;
    float slope[4]; /**< A sloped face, as normal and distance. For a box, a plane far above it. */
    tuff_layers layers, mask;
    _Alignas(8) const struct piece *sloped; /**< The piece, unless it is a box. */
} piece_sketch;

#define SKETCH_QUADS ((int32_t)sizeof(piece_sketch) / 16)
/** Stands for whatever a cell may hold. */
#define UNKNOWN_SKETCH 0

typedef struct sketch_span {
    uint32_t first, count;
} sketch_span;

/** It only grows, since types that were defined alike share a span. */
typedef struct sketch_table {
    piece_sketch *sketches;
    size_t count, capacity;
} sketch_table;

struct block_type;

/** Appends the type's sketches and notes their span in it. False when memory runs out. */
bool tuff_sketch_type(heap *owner, sketch_table *table, struct block_type *type);

#endif
