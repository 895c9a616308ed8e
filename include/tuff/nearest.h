/* The entities that are nearest to points. The rules at the top of tuff/query.h hold here too. */
#ifndef TUFF_NEAREST_H
#define TUFF_NEAREST_H

#include "tuff/query.h"

#define TUFF_MAX_NEAREST 1024

typedef struct tuff_nearest_def {
    size_t size; /**< Set by tuff_default_nearest_def(). */
    /** The most to list for each point, from 1 to TUFF_MAX_NEAREST. Default: 1. */
    uint32_t max_hits;
    /** In blocks, up to TUFF_MAX_SIZE. An entity at exactly this distance counts. Default: 16. */
    float limit;
    const float *limits; /**< If set, one for each row, in place of `limit`. */
} tuff_nearest_def;

TUFF_API tuff_nearest_def tuff_default_nearest_def(void);

/** Arrays that the caller owns; leave NULL what you do not need. */
typedef struct tuff_nearest {
    size_t size; /**< Set by tuff_default_nearest(). */
    /** One for each row: TUFF_HIT if any is listed, with TUFF_HIT_INSIDE if the first is at
     *  distance 0; or TUFF_HIT_INVALID. */
    uint8_t *flags;
    uint32_t *found; /**< One for each row: how many are listed. */
    /** `max_hits` for each row, side by side. Unused places get TUFF_NO_ENTITY. */
    tuff_entity *entity;
    float *distance; /**< Likewise. Unused places get the limit, or 0 in an invalid row. */
} tuff_nearest;

TUFF_API tuff_nearest tuff_default_nearest(void);

/** Lists the entities within a limit of each point, by the distance to their solids and then by id.
 *  Blocks do not hide them. `def` and `filter` may be NULL. Safe alongside queries on other
 *  contexts. */
TUFF_API tuff_status tuff_find_nearest(tuff_context *context, const tuff_entities *entities,
                                       const tuff_points *points, const tuff_nearest_def *def,
                                       const tuff_filter *filter, const tuff_nearest *out);
/** The same for one point, which is an error if it makes no sense. */
TUFF_API tuff_status tuff_find_nearest_to_point(tuff_context *context,
                                                const tuff_entities *entities,
                                                const tuff_point *point,
                                                const tuff_nearest_def *def,
                                                const tuff_filter *filter, const tuff_nearest *out);

#endif
