/* A call for debug drawing, and the edges or triangles of one block or entity. */
#ifndef TUFF_QUERY_DRAWING_H
#define TUFF_QUERY_DRAWING_H

#include "query/query.h"
#include "tuff/drawing.h"

typedef struct drawing_job {
    query query; /**< Of its outputs, only the flags are set. */
    tuff_primitive primitive;
} drawing_job;

enum { DRAWN_CORNERS, DRAWN_ROW, DRAWN_CELL, DRAWN_BLOCK, DRAWN_PART, DRAWN_ENTITY };

/** Where one row's drawing goes. */
typedef struct pen {
    const drawing_job *job;
    list_sink *sink;
    layer_rule rule;
    uint32_t row;
    const scene *scene;
    const ship *frame; /**< Whose grid that scene is, or NULL. */
} pen;

/** A box's sides are numbered -X, +X, -Y, +Y, -Z, +Z. */
#define SIDE_COUNT 6
#define ALL_SIDES 63u

/** `index` is the cell's in the chunk. */
void tuff_draw_block(const pen *to, const int64_t chunk[3], const chunk_entry *entry, int index);
void tuff_draw_entity(const pen *to, size_t row);
/** Whether a chunk is whole cubes throughout, and if so a bit for each side that may show. */
bool tuff_chunk_sides(const pen *to, const int64_t chunk[3], const chunk_entry *entry,
                      unsigned *sides);

#endif
