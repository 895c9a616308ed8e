/* A call for piercing rays, and the writing of its list. */
#ifndef TUFF_QUERY_PIERCE_H
#define TUFF_QUERY_PIERCE_H

#include "query/crossings.h"
#include "query/query.h"

typedef struct pierce_job {
    query query;
    tuff_piercing piercing;
    bool has_costs;
    tuff_pierced out; /**< For the arrays that go by row. The list's are in the sink. */
} pierce_job;

enum {
    PIERCED_ROW,
    PIERCED_ENTRY,
    PIERCED_EXIT,
    PIERCED_CELL,
    PIERCED_BLOCK,
    PIERCED_PART,
    PIERCED_ENTITY
};

/** How far one ray has come in the list. */
typedef struct ray_progress {
    uint32_t hits;
    double spent;
    float distance;
    uint8_t flags;
} ray_progress;

/** Lists a row's crossings, for the tile that begins at `first`. Returns false if some were put off
 *  that the ray may reach; otherwise it has written the row's own results too. */
bool tuff_list_pierced(const pierce_job *job, const crossing_pool *pool, size_t first, int32_t row,
                       ray_progress *ray, list_sink *sink);
void tuff_write_ray_end(const tuff_pierced *out, size_t row, const ray_progress *ray);

#endif
