/* Rays on the general path.
 *
 * A ray crosses plane k of an axis at the float time (k - origin) * inverse, and takes crossings in
 * order of time, X before Y before Z on a tie. That alone fixes which cells it visits, so skipping
 * empty space cannot change a result, and no ray slips between blocks that share an edge. */
#ifndef TUFF_QUERY_RAY_H
#define TUFF_QUERY_RAY_H

#include "query/query.h"

/** Finds the first block, from the cell at `offset` from the ray's own. `result` starts as a miss.
 */
void tuff_trace_blocks(const query_row *ray, const int32_t offset[3], bool any_hit, answer *result);
/** Replaces `result` if an entity is nearer. */
void tuff_trace_entities(const query_row *ray, bool any_hit, answer *result);

/** A ray's nearest hit among the obstacles that it is shown. */
typedef struct ray_search {
    search search;
    box_path path;
    const query_row *ray;
    float reach;
    bool any_hit, found;
    double time;
    double clearance; /**< How long before its last plane it passed the others; small at an edge. */
    double normal[3];
    obstacle what;
} ray_search;

void tuff_ray_search_begin(ray_search *along, const query_row *ray, bool any_hit);
/** How far off a distance on a slope may be from one worked out in floats. */
static inline double slope_slack(double time) {
    return (time + 1.0) * 0x1p-21;
}

typedef enum ray_start { START_FREE, START_MOVED, START_HIT } ray_start;

/** Settles a ray that begins in a solid, in the scene of `ray`. Within a touch of a surface, it
 * hits that when heading in, and otherwise is MOVED to just outside. */
ray_start tuff_ray_start(query_row *ray, answer *result);

#endif
