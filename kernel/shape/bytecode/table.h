/* Making a branch table, for the loader and the builders. */
#ifndef TUFF_SHAPE_TABLE_H
#define TUFF_SHAPE_TABLE_H

#include "shape/shape.h"

/** A shape with its leaves in place and room for the nodes, or NULL. */
tuff_shape *tuff_table_create(const heap *like, uint32_t node_count);
/** Sets the depth of a filled table. False when memory runs out. */
bool tuff_table_measure(tuff_shape *shape);

#endif
