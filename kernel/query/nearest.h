/* A batch of searches for the nearest entities. */
#ifndef TUFF_QUERY_NEAREST_H
#define TUFF_QUERY_NEAREST_H

#include "query/query.h"
#include "tuff/nearest.h"

typedef struct nearest_job {
    query asked; /**< Its scene ignores nothing, since the entities may have no slots. */
    tuff_nearest_def def;
    tuff_nearest out;
    float first_radius; /**< A guess at how far it is to the last entity that is wanted. */
} nearest_job;

#endif
