/* Rays that go on through what they meet: bullets through walls, explosions and muffled sound. The
 * rules at the top of tuff/query.h hold here too. */
#ifndef TUFF_PIERCE_H
#define TUFF_PIERCE_H

#include "tuff/query.h"

/** What ends a piercing ray before its length, and how wide entities are for it. */
typedef struct tuff_piercing {
    size_t size;       /**< Set by tuff_default_piercing(). */
    uint32_t max_hits; /**< A ray ends as it enters this many things. Default: 0, for no cap. */
    /** A ray ends in the first thing that costs more than it has left. Default: infinite. */
    float budget;
    const float *budgets; /**< If set, one for each row. */
    /** What a block costs for each block of distance from its entry to its exit: by id from this
     *  table, which begins with air, and for ids past its end `block_cost`. Costs are not negative,
     *  and nothing gets through an infinite one. Default: no table, and 0. */
    const float *block_costs;
    size_t block_cost_count;
    float block_cost;
    float entity_cost; /**< What an entity costs, however thick it is. Default: 0. */
    /** Added to every half extent of every box entity, in blocks, up to TUFF_MAX_SIZE. Default:
     *  0. */
    float margin;
    const float *margins; /**< If set, one for each row. */
} tuff_piercing;

TUFF_API tuff_piercing tuff_default_piercing(void);

/** In the flags of a piercing ray: the cap or the budget ended it, in the last thing listed. */
enum { TUFF_PIERCE_STOPPED = 128 };

/** A list that the caller owns. Every array is optional. */
typedef struct tuff_pierced {
    size_t size; /**< Set by tuff_default_pierced(). */
    size_t capacity;
    size_t count; /**< Set to the number found, which may be more than were written. */
    /* These hold `capacity` elements. A hit names a cell, block and part, or an entity, or in a
     * ship's grid both, and the others are zero. */
    uint32_t *row;
    float *entry;    /**< The distance at which the ray first enters: 0 from inside. */
    float *exit;     /**< Where it last leaves, or its length if that is less. */
    tuff_cell *cell; /**< For an overhang, the cell that owns it. */
    tuff_block *block;
    uint8_t *part; /**< The first that it enters. */
    tuff_entity *entity;
    /* These hold one element for each ray, and are right however short the list is. */
    uint8_t *flags;  /**< TUFF_HIT, TUFF_PIERCE_STOPPED, TUFF_HIT_UNLOADED, TUFF_HIT_INVALID. */
    float *distance; /**< How far it got. */
    float *spent;    /**< How much of its budget it used. */
} tuff_pierced;

TUFF_API tuff_pierced tuff_default_pierced(void);

/** Lists each cell and entity that each ray meets, once: by row, then by entry, with blocks before
 *  entities on a tie. A ray that starts on a surface meets it only when heading in. `piercing` may
 *  be NULL for the default. Writes at most `out->capacity` and sets `out->count` to the number
 *  found, so a caller can grow the list and ask again. */
TUFF_API tuff_status tuff_pierce_rays(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_rays *rays,
                                      const tuff_piercing *piercing, const tuff_filter *filter,
                                      tuff_pierced *out);
TUFF_API tuff_status tuff_pierce_ray(tuff_context *context, const tuff_world *world,
                                     const tuff_entities *entities, const tuff_ray *ray,
                                     const tuff_piercing *piercing, const tuff_filter *filter,
                                     tuff_pierced *out);

#endif
