/* The collectors of nearest hits, for each kind of travelling collider. They take a hit_search. */
#ifndef TUFF_QUERY_SWEEPS_H
#define TUFF_QUERY_SWEEPS_H

#include "query/hits.h"

void LANE_NAME(collect_rays)(search *self, const candidates *found);
void LANE_NAME(collect_box_casts)(search *self, const candidates *found);
void LANE_NAME(collect_sphere_casts)(search *self, const candidates *found);

/** Finds the nearest hit of each of the listed rows, which are all of one kind. */
void LANE_NAME(cast_rows)(hit_search *best, collider_kind kind, const row_list *list);

#endif
