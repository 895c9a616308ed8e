/* The best hits on ships. Such a hit's `owner` is the grid's own cell, and then the entity's row in
 * its store, below the part. */
#ifndef TUFF_QUERY_SHIPS_H
#define TUFF_QUERY_SHIPS_H

#include "query/hits.h"

/** Finds the best hits of a list of rows that are all of one kind, among blocks. */
typedef void (*hit_finder)(hit_search *best, collider_kind kind, const row_list *list);

/** What ranks a hit that is not inside. */
typedef enum hit_measure { BY_NOTHING, BY_TIME, BY_DISTANCE } hit_measure;

/** Runs `find` in the frame of each ship that a row comes near, and keeps what beats its best. */
void LANE_NAME(find_ship_hits)(hit_search *best, const row_list *list, hit_measure measure,
                               hit_finder find);
/** A hit_finder for overlaps. */
void LANE_NAME(overlap_rows)(hit_search *best, collider_kind kind, const row_list *list);

#endif
