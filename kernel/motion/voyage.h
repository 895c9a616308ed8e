/* How ships move and turn in one tick. */
#ifndef TUFF_MOTION_VOYAGE_H
#define TUFF_MOTION_VOYAGE_H

#include "motion/job.h"

typedef struct voyage {
    double travel[3];   /**< Of its origin. */
    double swing[3][3]; /**< From a point's offset at the start to how far the turn moves it. */
    double chord[3];    /**< Along the axis: how far the turn moves a point one block from that. */
} voyage;

/** Its frame at the end of the tick, or NULL for a box. */
static inline const ship *ship_at_end(const move_job *job, size_t row) {
    const ship *stored = ship_of_row(job->scene.entities, row);
    return stored && job->others.ends
               ? job->others.ends + (stored - job->scene.entities->fleet.ships)
               : stored;
}

/** NULL if it stands still. `end` is from ship_at_end(). */
static inline const voyage *voyage_of(const entity_motion *others, const ship *end) {
    const voyage *trip = end && others->ends ? &others->voyages[end - others->ends] : NULL;
    return trip && dot3(trip->travel, trip->travel) + dot3(trip->chord, trip->chord) > 0.0 ? trip
                                                                                           : NULL;
}

/** Where a ship's origin lies, in blocks from the corner of a chunk. */
static inline void origin_from_chunk(const ship *frame, const int32_t chunk[3], double origin[3]) {
    for (int a = 0; a < 3; a++) {
        origin[a] = frame->position[a] - (double)chunk[a] * DIM;
    }
}

/** How far the ship takes what starts at `point`. `origin` is where its own ends. */
static inline void motion_aboard(const voyage *trip, const double origin[3], const double point[3],
                                 double motion[3]) {
    double offset[3];
    for (int a = 0; a < 3; a++) {
        offset[a] = point[a] - origin[a] + trip->travel[a];
    }
    for (int a = 0; a < 3; a++) {
        motion[a] = trip->travel[a] + dot3(trip->swing[a], offset);
    }
}

/** No point of it is moved further than this by its spin, in this time. */
float tuff_reach_of_spin(const ship *one, float seconds);
/** Adds the ships to `others`. The arrays have an element for each ship of the fleet. */
void tuff_plan_voyages(const tuff_entities *entities, float *const along[3], float seconds,
                       ship *ends, voyage *voyages, entity_motion *others);
/** Turns every ship by its spin. The store then needs a commit. */
void tuff_spin_ships(tuff_entities *entities, float seconds);

#endif
