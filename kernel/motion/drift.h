/* Solids and areas that move by their velocity, through anything. */
#ifndef TUFF_MOTION_DRIFT_H
#define TUFF_MOTION_DRIFT_H

#include "motion/job.h"

/** The first row from this one on that is no mover, or the count. Nearly all are, and those are
 * zero. */
static inline size_t skip_movers(const tuff_entities *entities, size_t row) {
    const size_t count = entities->rows.count;
    for (uint64_t kinds; row + sizeof kinds <= count; row += sizeof kinds) {
        memcpy(&kinds, entities->rows.kind + row, sizeof kinds);
        if (kinds != 0) {
            break;
        }
    }
    while (row < count && entities->rows.kind[row] == TUFF_ENTITY_MOVER) {
        row++;
    }
    return row;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_SOLIDS_AND_AREAS(row, entities)                                                        \
    for (size_t row = skip_movers(entities, 0); (row) < (entities)->rows.count;                    \
         (row) = skip_movers(entities, (row) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool is_crate(const tuff_entities *entities, size_t row) {
    return entities->rows.kind[row] == TUFF_ENTITY_SOLID &&
           entities->traits.flags[row] & TUFF_TRAIT_COLLIDES_WITH_WORLD &&
           !ship_of_row(entities, row);
}

/** Writes a row's motion in this time, on the grid. False, with no motion, if that makes no sense,
 */
bool tuff_motion_by_velocity(const tuff_entities *entities, size_t row, float seconds,
                             float motion[3]);
/** or, for this one, if it would leave the world. */
bool tuff_plan_drift(const tuff_entities *entities, size_t row, float seconds, float motion[3]);
/** Moves a row as planned. */
void tuff_drift(tuff_entities *entities, size_t row, const float motion[3]);
/** `along` has an element for each row, of which only those of solids and areas are read. */
entity_motion tuff_motion_of_entities(const tuff_entities *entities, float *const along[3],
                                      bool done);

#endif
