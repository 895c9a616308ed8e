/* Which faces of a convex cell are on the outside of its shape. */
#ifndef TUFF_SHAPE_EXPOSURE_H
#define TUFF_SHAPE_EXPOSURE_H

#include "shape/convex/cells.h"

/** Whether any of a few points just off the face lies outside the shape. Otherwise the face is
 * taken to be buried in other cells, which only decides ties. */
bool tuff_face_is_exposed(const cell_list *cells, polytope cell, uint32_t label);

#endif
