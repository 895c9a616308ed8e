/* The public calls for distances. */
#include "tuff/distance.h"

#include "api/query.h"

#define FAULT_LIMIT "the limit is not a number from 0 to 65536"

tuff_distances tuff_default_distances(void) {
    return (tuff_distances){.size = sizeof(tuff_distances), .limit = 4.0f};
}

tuff_status tuff_find_distances(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_distances *points,
                                const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    REQUIRE(context, points);
    REQUIRE_SIZE(context, points, tuff_default_distances);
    TRY(tuff_begin_query(context, world, entities, filter, &asked));
    asked.colliders = (collider_arrays){.count = points->count,
                                        .position = points->position,
                                        .length = points->limit,
                                        .lengths = points->limits,
                                        .ignore = points->ignore};
    return tuff_run_batch(context, &asked, out, context->kernels->distance_tile);
}

tuff_status tuff_find_distance(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_point *point, float limit,
                               const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, point);
    REQUIRE(context, out);
    TRY(tuff_begin_query(context, world, entities, filter, &asked));
    asked.colliders = (collider_arrays){.count = 1,
                                        .position = one_position(&point->position),
                                        .length = limit,
                                        .ignore = &point->ignore};
    asked.out = hit_as_arrays(out);
    TRY(tuff_run_one(context, &asked, tuff_kernels_scalar.distance_tile));
    return out->flags & TUFF_HIT_INVALID ? FAIL(context, TUFF_ERROR_ARGUMENT, FAULT_LIMIT)
                                         : TUFF_OK;
}
