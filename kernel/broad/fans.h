/* A short cut in search_blocks_along_rays(), for many rays from one point in a small world. */
#ifndef TUFF_BROAD_FANS_H
#define TUFF_BROAD_FANS_H

#include "broad/queue.h"

/** The scene must hold only plain cubes that every row accepts. Queues the first that each ray
 * comes to, or returns false and does nothing if the short cut does not apply. */
bool LANE_NAME(walk_fan)(candidate_queue *queue, const row_list *list);

#endif
