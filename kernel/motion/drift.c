#include "motion/drift.h"

static place goal_of(const tuff_entity_arrays *rows, size_t row, const float motion[3]) {
    place goal = {{grid_floor(rows->x[row]), grid_floor(rows->y[row]), grid_floor(rows->z[row])}};
    for (int a = 0; a < 3; a++) {
        goal.at[a] += grid_floor(motion[a]);
    }
    return goal;
}

/** A ship must stay further from the world's edge than a box. */
static bool may_go_to(const tuff_entities *entities, size_t row, place goal) {
    const ship *one = ship_of_row(entities, row);
    const tuff_dvec3 position = {grid_to_f64(goal.at[0]), grid_to_f64(goal.at[1]),
                                 grid_to_f64(goal.at[2])};
    return place_in_world(goal) &&
           !(one && tuff_ship_fault(one, position, entities->rows.kind[row]));
}

bool tuff_motion_by_velocity(const tuff_entities *entities, size_t row, float seconds,
                             float motion[3]) {
    const tuff_entity_arrays *rows = &entities->rows;
    const double wish[3] = {rows->velocity_x[row] * seconds, rows->velocity_y[row] * seconds,
                            rows->velocity_z[row] * seconds};
    const bool valid = dot3(wish, wish) <= (double)TUFF_MAX_LENGTH * TUFF_MAX_LENGTH;
    for (int a = 0; a < 3; a++) {
        motion[a] = valid ? (float)grid_nearest(wish[a]) : 0.0f;
    }
    return valid;
}

bool tuff_plan_drift(const tuff_entities *entities, size_t row, float seconds, float motion[3]) {
    if (tuff_motion_by_velocity(entities, row, seconds, motion) &&
        may_go_to(entities, row, goal_of(&entities->rows, row, motion))) {
        return true;
    }
    motion[0] = motion[1] = motion[2] = 0.0f;
    return false;
}

void tuff_drift(tuff_entities *entities, size_t row, const float motion[3]) {
    const tuff_entity_arrays *rows = &entities->rows;
    if (motion[0] != 0.0f || motion[1] != 0.0f || motion[2] != 0.0f) {
        tuff_write_place(&(tuff_positions_out){.x = rows->x, .y = rows->y, .z = rows->z}, row,
                         goal_of(rows, row, motion));
    }
}

entity_motion tuff_motion_of_entities(const tuff_entities *entities, float *const along[3],
                                      bool done) {
    entity_motion motion = {.done = done};
    FOR_SOLIDS_AND_AREAS(row, entities) {
        for (int a = 0; a < 3; a++) {
            motion.most[a] = (float)max_f64(motion.most[a], fabsf(along[a][row]));
        }
    }
    for (int a = 0; a < 3 && motion.most[0] + motion.most[1] + motion.most[2] > 0.0f; a++) {
        motion.along[a] = along[a];
    }
    return motion;
}
