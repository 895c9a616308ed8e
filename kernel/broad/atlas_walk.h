/* Short cuts in search_blocks_along_rays(), which take each ray to its first filled cell through an
 * atlas. The scene must show no sensors and no missing chunks, and must not be pierced. */
#ifndef TUFF_BROAD_ATLAS_WALK_H
#define TUFF_BROAD_ATLAS_WALK_H

#include "broad/atlas.h"
#include "broad/queue.h"

/** The rays that the general walk must finish, and by row the cell that each has come to. */
typedef struct unfinished_rays {
    row_list list;
    quad cell[TILE_ROWS];
} unfinished_rays;

/** For a scene aboard ships that have an atlas. With `plain`, every filled cell is a cube that
 *  every row accepts, and so it is queued at once. */
void LANE_NAME(walk_fleet_atlas)(candidate_queue *queue, const row_list *list, bool plain,
                                 unfinished_rays *rest);

/** For an atlas of the scene's one world, which has only such cubes. */
void LANE_NAME(walk_world_atlas)(candidate_queue *queue, const row_list *list, const atlas *map,
                                 unfinished_rays *rest);

/** For many rays from one point in a small world of such cubes. Otherwise it returns false. */
bool LANE_NAME(walk_fan)(candidate_queue *queue, const row_list *list, unfinished_rays *rest);

#endif
