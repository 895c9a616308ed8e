/* The sensors and areas that a box overlaps on its way. */
#include "motion/body.h"

typedef struct sensing {
    question asked;
    box_path path;
    wide time;
    wide_flags layers;
} sensing;

static void fold_sensors(question *asked, const nearby *near) {
    sensing *sense = (sensing *)asked;
    for (int i = 0; i < near->used[LIST_SENSORS]; i++) {
        const sensor_slot *slot = &near->sensors[i];
        wide normal[3];
        const wide_interval inside =
            cross_convex(&slot->shape, &sense->path, asked->active, wide_number(0.0), normal);
        sense->layers |=
            wide_keep(asked->active & is_met(&inside) & wide_at_most(inside.enter, sense->time),
                      slot->layers);
    }
}

void sense_along(const body *box, progress *state, const wide direction[3], wide time,
                 wide_mask active) {
    sensing sense;
    begin_question(&sense.asked, state->at, box->half, active);
    sense.asked.travels = sense.asked.senses = true;
    FOR_AXES (a) {
        sense.asked.to[a] += direction[a] * time;
    }
    if (!box->near->used[LIST_SENSORS] && !lanes_not_covered(box->near, &sense.asked)) {
        return;
    }
    begin_box_path(&sense.path, state->at, box->half, direction);
    sense.time = time;
    sense.layers = state->sensed;
    ask(box->around, box->near, &sense.asked, fold_sensors);
    state->sensed = sense.layers;
}
