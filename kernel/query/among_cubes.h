/* Short cuts for one point or one box that has only plain cubes around it. They skip setting up a
 * tile. Each returns false, having written nothing, when it does not apply. */
#ifndef TUFF_QUERY_AMONG_CUBES_H
#define TUFF_QUERY_AMONG_CUBES_H

#include "tuff/query.h"

bool tuff_point_among_cubes(const tuff_context *context, const tuff_world *world,
                            const tuff_point *point, const tuff_filter *filter, tuff_hit *out);
bool tuff_box_among_cubes(const tuff_context *context, const tuff_world *world, const tuff_box *box,
                          const tuff_filter *filter, tuff_hit *out);

#endif
