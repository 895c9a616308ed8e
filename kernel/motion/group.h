/* A group of rows in the full pass, and how they are read and written. */
#ifndef TUFF_MOTION_GROUP_H
#define TUFF_MOTION_GROUP_H

#include "motion/body.h"

typedef struct move_vector {
    body box;
    wide at[3], motion[3], velocity[3];
    wide limit, max_slope;
    wide_mask active, was_crushed;
    wide crushed_by;
} move_vector;

typedef struct move_group {
    move_vector vectors[GROUP_VECTORS];
    surroundings around;
} move_group;

#define read_group LANE_NAME(read_group)
#define write_vector_of_group LANE_NAME(write_vector_of_group)

/** Reads the rows with its first `count` numbers, and writes out those that are invalid. */
void read_group(move_group *group, int count);
/** Writes the vector that begins at row `first`, and returns how many rows are still in the world.
 */
int write_vector_of_group(const move_group *group, int first, const progress *state,
                          const support *under);

#endif
