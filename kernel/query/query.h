/* One description for every kind of batch query. */
#ifndef TUFF_QUERY_QUERY_H
#define TUFF_QUERY_QUERY_H

#include "broad/scene.h"
#include "tuff/query.h"

typedef struct query {
    scene scene;
    collider_arrays colliders;
    tuff_hits out;
    bool any_hit;        /**< Only whether something is hit matters. */
    tuff_layers *sensed; /**< When the scene shows only sensors. */
} query;

static inline bool wants_details(const tuff_hits *out) {
    return out->distance || out->point.x || out->normal.x || out->cell || out->block || out->part ||
           out->entity;
}

#endif
