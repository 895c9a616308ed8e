/* The convex cells of a shape within a box, with neighbours joined where the union is convex. */
#ifndef TUFF_SHAPE_CELLS_H
#define TUFF_SHAPE_CELLS_H

#include "shape/convex/cut.h"

typedef struct cell_list {
    shape_cut cut;
    double min[3], max[3];
    uint32_t box_labels[6];
    polytope *cells; /**< There are cut.hit_count. */
    size_t capacity;
    uint32_t *faces; /**< The labels from the last tuff_cells_list_faces(). */
    size_t face_capacity;
    bool *listed; /**< By label, and false between calls. */
} cell_list;

/** The box must have volume. Pair it with tuff_cells_end(), even when it fails. */
tuff_status tuff_cells_begin(tuff_context *context, const tuff_shape *shape, const double min[3],
                             const double max[3], cell_list *list);
tuff_status tuff_cells_find(cell_list *list);
/** Whether the shape is solid all through a box. It is taken not to be when the proof is too long.
 */
tuff_status tuff_cells_fill(cell_list *list, const double min[3], const double max[3], bool *fills);
/** Appends each of the cell's labels once to `faces`, from `*count` on. */
tuff_status tuff_cells_list_faces(cell_list *list, polytope cell, size_t *count);
void tuff_cells_end(cell_list *list);

#endif
