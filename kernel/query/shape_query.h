/* Points and rays against a lone shape. */
#ifndef TUFF_QUERY_SHAPE_QUERY_H
#define TUFF_QUERY_SHAPE_QUERY_H

#include "query/query.h"
#include "shape/shape.h"

typedef struct shape_points {
    const tuff_shape *shape;
    tuff_vectors points;
    uint8_t *flags;
} shape_points;

typedef struct shape_rays {
    query query;
    const tuff_shape *shape;
} shape_rays;

#endif
