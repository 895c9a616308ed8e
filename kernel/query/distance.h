/* The nearest solid to each of a tile's points. */
#ifndef TUFF_QUERY_DISTANCE_H
#define TUFF_QUERY_DISTANCE_H

#include "query/hits.h"

/** The listed rows are points, with their limits as the length and the horizon of a path that has
 *  no direction. It overwrites their extents. */
void LANE_NAME(find_nearest_solids)(hit_search *best, const row_list *list);

#endif
