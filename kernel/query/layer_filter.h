/* A layer rule applied to an array. */
#ifndef TUFF_QUERY_LAYER_FILTER_H
#define TUFF_QUERY_LAYER_FILTER_H

#include "tuff/layers.h"

/** All five rules come down to these tests of the other side. */
typedef struct layer_filter {
    bool possible;
    bool needs_match;
    tuff_layers layers; /**< With `needs_match` it must meet theirs; their masks must admit it. */
    tuff_layers mask;   /**< It must not meet their layers. */
    const tuff_layers *other_layers, *other_masks;
    uint8_t *accepted;
} layer_filter;

#endif
