/* Rays and casts on the general path. */
#ifndef TUFF_QUERY_CAST_ROW_H
#define TUFF_QUERY_CAST_ROW_H

#include "query/query.h"

/** Answers a one-item call. */
const char *tuff_cast_one(const query *asked, uint32_t row);
/** Answers a tile: the vector kernel first, then what it left. `job` is the query. */
void tuff_cast_tile(const void *job, size_t first, int count);

#endif
