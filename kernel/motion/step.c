/* Stepping up: the nearby tops are tried, lowest first. */
#include "motion/body.h"

/** A converted mesh has thousands of tops. After this many, only the highest is tried. */
#define MAX_STEP_TRIES 16

typedef struct top_search {
    search search;
    box_path path;
    double feet, above, limit;
    double lowest, highest;
} top_search;

static bool visit_top(search *self, const obstacle *found) {
    top_search *tops = (top_search *)self;
    double height = found->max[1] - tops->feet;
    if (found->kind != OBSTACLE_MISSING && height > tops->above && height <= tops->limit) {
        tops->lowest = min_f64(tops->lowest, height);
        tops->highest = max_f64(tops->highest, height);
    }
    return true;
}

/** Searches the slab that the step can rise through, over all of the move's ground; or, for a move
 * too long for that, along its path. */
static top_search find_tops(const body *box, const double at[3], const double motion[3],
                            double above) {
    top_search tops = {.search.visit = visit_top,
                       .feet = at[1] - box->half[1],
                       .above = above,
                       .limit = box->mover.step + TOUCH,
                       .lowest = HUGE_VAL};
    const double center[3] = {at[0], tops.feet + tops.limit / 2, at[2]},
                 half[3] = {box->half[0], tops.limit / 2, box->half[2]};
    if (box->nearby_count > MAX_NEARBY && fabs(motion[0] * motion[2]) > MAX_NEARBY) {
        begin_path(&tops.path, center, half, (double[3]){motion[0], 0.0, motion[2]}, 1.0);
        tops.search.scene = &box->scene;
        tops.search.path = &tops.path;
        tuff_walk_blocks(&tops.search);
        tuff_walk_entities(&tops.search);
        return tops;
    }
    search_core(&tops.search, center, half);
    for (int a = 0; a < 3; a += 2) {
        tops.search.min[a] += min_f64(motion[a], 0.0);
        tops.search.max[a] += max_f64(motion[a], 0.0);
    }
    tuff_body_search(box, &tops.search);
    return tops;
}

/** A slope has no one top: this is its height under the box's goal, if that is in reach. */
static double slope_at_goal(const body *box, const double at[3], const double motion[3]) {
    const double step = box->mover.step,
                 above[3] = {at[0] + motion[0], at[1] + step, at[2] + motion[2]};
    impact ground;
    bool found = tuff_body_find_ground(box, above, step, &ground) && ground.normal[1] < 1.0;
    return found ? step - ground.time : 0.0;
}

static double ground_covered(const double start[3], const double at[3]) {
    const double apart[3] = {at[0] - start[0], 0.0, at[2] - start[2]};
    return sqrt(dot3(apart, apart));
}

void tuff_try_steps(body *box, progress *state, const progress *base, const double start[3],
                    const double motion[3], step_attempt attempt) {
    const double to_beat = ground_covered(start, state->at) + TOUCH;
    const double slope =
        box->mover.mode == TUFF_MODE_AXES ? slope_at_goal(box, base->at, motion) : 0.0;
    double height = TOUCH;
    for (int tries = 0; tries <= MAX_STEP_TRIES; tries++) {
        top_search tops = find_tops(box, base->at, motion, height);
        double next = tries < MAX_STEP_TRIES || tops.highest == 0.0 ? tops.lowest : tops.highest;
        height = slope > height ? min_f64(slope, next) : next;
        if (height == HUGE_VAL) {
            return;
        }
        if (tries == 0) {
            tuff_body_survey(box, base->at,
                             (double[3]){base->at[0] + motion[0], base->at[1] + box->mover.step,
                                         base->at[2] + motion[2]});
        }
        progress stepped = *base;
        if (attempt(box, &stepped, height, motion) && ground_covered(start, stepped.at) > to_beat) {
            stepped.stepped = clamp_f64(stepped.at[1] - base->at[1], 0.0, height);
            *state = stepped;
            return;
        }
    }
}
