/* One point or box among plain cubes, answered without setting up a query. Each returns false,
 * having written nothing, for whatever is less simple than that or is wrong. */
#ifndef TUFF_QUERY_QUICK_H
#define TUFF_QUERY_QUICK_H

#include "tuff/query.h"

bool tuff_quick_point(const tuff_world *world, const tuff_point *point, const tuff_filter *filter,
                      tuff_hit *out);
bool tuff_quick_box(const tuff_world *world, const tuff_box *box, const tuff_filter *filter,
                    tuff_hit *out);

#endif
