/* An entity's traits: what it has beyond tuff_entity_def. They are columns of the store like any
 * other, so they follow their rows and are part of a copy and of the hash. */
#ifndef TUFF_TRAITS_H
#define TUFF_TRAITS_H

#include "tuff/entities.h"

enum {
    /** A solid that blocks only what comes down on it from above. Queries see it like any other. */
    TUFF_TRAIT_ONE_WAY = 1,
    /** A solid that falls and is stopped as a mover is, such as a boat or a crate. */
    TUFF_TRAIT_COLLIDES_WITH_WORLD = 2
};

typedef struct tuff_entity_traits {
    size_t size; /**< Set by tuff_default_entity_traits(). */
    /** When movers are separated the lighter goes further, and 0 does not move. Default: 1. */
    float weight;
    float gravity_scale; /**< Its share of a tick's gravity. Default: 1. */
    /** For each second: a tick scales velocity by 1 - drag * seconds, or stops it. Default: 0. */
    float drag;
    uint32_t flags; /**< TUFF_TRAIT_ bits. Default: none. */
} tuff_entity_traits;

TUFF_API tuff_entity_traits tuff_default_entity_traits(void);

/** As tuff_entities_add(), with one of `traits` for each of `defs`, or NULL for the defaults. */
TUFF_API tuff_status tuff_entities_add_with_traits(tuff_context *context, tuff_entities *entities,
                                                   const tuff_entity_def *defs,
                                                   const tuff_entity_traits *traits, size_t count,
                                                   tuff_entity *ids);

/** The store's own arrays, with an element for each row. Valid until the next add, remove or copy.
 *  Read them at any time; write them only between tuff_entities_edit() and the commit, which checks
 *  them. */
typedef struct tuff_trait_arrays {
    size_t size; /**< Set by tuff_default_trait_arrays(). */
    float *weight, *gravity_scale, *drag;
    uint32_t *flags;
} tuff_trait_arrays;

TUFF_API tuff_trait_arrays tuff_default_trait_arrays(void);

/** Points `out` at the store's traits. It opens no edit, and is safe alongside queries. */
TUFF_API tuff_status tuff_entities_get_traits(tuff_context *context, const tuff_entities *entities,
                                              tuff_trait_arrays *out);

#endif
