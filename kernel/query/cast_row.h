/* Rays and casts on the general path. */
#ifndef TUFF_QUERY_CAST_ROW_H
#define TUFF_QUERY_CAST_ROW_H

#include "query/query.h"

/** Answers a row from nothing. */
const char *tuff_cast_row(const query *asked, uint32_t row);
/** Answers a tile: the vector kernel first, then what it left. `job` is the query. */
void tuff_cast_tile(const void *job, size_t first, int count);

#endif
