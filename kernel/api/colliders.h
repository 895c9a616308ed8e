/* Turns the public colliders into the kernel's description of a query's inputs. */
#ifndef TUFF_API_COLLIDERS_H
#define TUFF_API_COLLIDERS_H

#include "api/query.h"

/* Each follows tuff_begin_query(). `asked` may point into the colliders, and into `room`. */
tuff_status tuff_describe_colliders(tuff_context *context, const tuff_colliders *colliders,
                                    bool travels, query *asked);
tuff_status tuff_describe_collider(tuff_context *context, const tuff_collider *collider,
                                   bool travels, tuff_colliders *room, query *asked);

/** For the calls that take one kind. The rest of the fields follow by name. */
#define COLLIDERS_OF(from, which, ...)                                                             \
    (&(tuff_colliders){.size = sizeof(tuff_colliders),                                             \
                       .count = (from)->count,                                                     \
                       .kind = (which),                                                            \
                       .ignore = (from)->ignore,                                                   \
                       __VA_ARGS__})
#define COLLIDER_OF(from, which, ...)                                                              \
    (&(tuff_collider){                                                                             \
        .size = sizeof(tuff_collider), .kind = (which), .ignore = (from)->ignore, __VA_ARGS__})

#endif
