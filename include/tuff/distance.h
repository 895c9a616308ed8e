/* How far a point is from the nearest solid. The rules at the top of tuff/query.h hold here too. */
#ifndef TUFF_DISTANCE_H
#define TUFF_DISTANCE_H

#include "tuff/query.h"

typedef struct tuff_distances {
    size_t size; /**< Set by tuff_default_distances(). */
    size_t count;
    tuff_positions position;
    /** How far to look, in blocks, up to TUFF_MAX_LENGTH. A solid at exactly this distance counts.
     *  Default: 4. */
    float limit;
    const float *limits;
    const tuff_entity *ignore;
} tuff_distances;

TUFF_API tuff_distances tuff_default_distances(void);

/** The block or entity nearest to each point. `point` is its nearest point, and `normal` the way
 *  from there to the row, or zero at distance 0. From inside a solid the distance is 0, flagged
 *  TUFF_HIT_INSIDE. With nothing in reach it is the limit, and `point` the row's own position.
 *  Missing chunks are empty, whatever the filter says. */
TUFF_API tuff_status tuff_find_distances(tuff_context *context, const tuff_world *world,
                                         const tuff_entities *entities,
                                         const tuff_distances *points, const tuff_filter *filter,
                                         const tuff_hits *out);
TUFF_API tuff_status tuff_find_distance(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_point *point,
                                        float limit, const tuff_filter *filter, tuff_hit *out);

#endif
