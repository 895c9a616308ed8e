/* The depths and normals of contacts. */
#ifndef TUFF_QUERY_DEPTHS_H
#define TUFF_QUERY_DEPTHS_H

#include "broad/search.h"

#define DEPTH_BATCH 64

typedef struct measured_contact {
    int32_t row;
    int32_t cell[3];    /**< From the corner of the row's chunk. */
    tuff_entity entity; /**< Or TUFF_NO_ENTITY for the block in that cell. */
    float depth;
    tuff_vec3 normal;
} measured_contact;

/** Fills in the depths and normals of up to DEPTH_BATCH contacts. */
void LANE_NAME(measure_contacts)(const search *finder, measured_contact *contacts, int count);

#endif
