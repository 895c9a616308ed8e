/* The full pass: takes any move, a group of rows at a time, and works in lanes of doubles. */
#include "motion/group.h"
#include "simd/backend.h"

/** What is gathered reaches this far past a move, to take in the ground and any push out of
 * contact. */
#define GATHER_MARGIN (2 * CONTACT_DEPTH)
/** A larger region would not fit the slots anyway, or is cheaper to follow along its path. */
#define MAX_GATHERED_VOLUME 512.0
/** A region of no more than this seldom needs all the slots that it could have. */
#define SMALL_VOLUME 20.0

/** A box that is carried further than this has what is near it gathered again. */
#define MOST_CARRIED 0.5

/** Finishes the bodies, and chooses what to gather for them. Returns whether all are small. */
static bool prepare(surroundings *around, move_vector *vector, nearby *near) {
    const move_job *job = around->job;
    body *box = &vector->box;
    box->around = around;
    box->near = near;
    box->senses = job->senses;
    box->knows_ground = job->previous_flags != NULL;
    box->passes_moving = false;
    box->displaced = wide_where(false);
    near->present = wide_bits(vector->active);
    const wide radius = job->scene.ships ? wide_sqrt(wide_dot(vector->motion, vector->motion)) * 0.5
                                         : wide_number(0.0);
    wide volume = wide_number(1.0);
    FOR_AXES (a) {
        wide down = wide_min(vector->motion[a], 0.0), up = wide_max(vector->motion[a], 0.0);
        if (job->scene.ships) {
            /* Turned along any wall, a motion ends within the sphere that it spans. */
            const wide carried =
                wide_number(job->carries ? min_f64(job->others.most[a], MOST_CARRIED) : 0.0);
            down = vector->motion[a] * 0.5 - radius - carried;
            up = vector->motion[a] * 0.5 + radius + carried;
        }
        if (job->unsticks) {
            up = wide_min(vector->limit, 0.5);
            down = -up;
        } else if (a == 1) {
            down = wide_min(down, -wide_max(box->snap, wide_select(box->guards, box->step, 0.0)));
            up += box->step;
        }
        near->region.min[a] = vector->at[a] + down - box->half[a] - GATHER_MARGIN;
        near->region.max[a] = vector->at[a] + up + box->half[a] + GATHER_MARGIN;
        volume *= near->region.max[a] - near->region.min[a] + 1.0;
    }
    near->lacks_solids = near->lacks_sensors = wide_bits(wide_greater(volume, MAX_GATHERED_VOLUME));
    return !wide_any(vector->active & wide_greater(volume, SMALL_VOLUME));
}

/** Returns how many rows were sound. */
static int move_vector_of_group(move_group *group, int first) {
    const move_job *job = group->around.job;
    move_vector *vector = &group->vectors[first / WIDE];
    body *box = &vector->box;
    const wide zero = wide_number(0.0);
    progress state = {.at = {vector->at[0], vector->at[1], vector->at[2]},
                      .velocity = {vector->velocity[0], vector->velocity[1], vector->velocity[2]},
                      .sensed = box->near->sensed};
    support under;
    under.normal[0] = under.normal[1] = under.normal[2] = zero;
    under.named = 0;
    if (job->unsticks) {
        (job->any_direction ? push_out_body : unstick_body)(box, &state, vector->limit,
                                                            vector->active);
    } else {
        if (box->senses) {
            sense_along(box, &state, under.normal, zero, vector->active);
        }
        const wide_mask crushed = job->carries ? carry_body(box, &state, vector->was_crushed,
                                                            vector->active, &vector->crushed_by)
                                               : wide_where(false);
        move_body(box, &state, vector->motion, vector->active & ~crushed, &under);
    }
    return write_vector_of_group(group, first, &state, &under);
}

static NOINLINE int move_rows(const move_job *job, size_t base, const uint16_t *rows, int count,
                              turned_store *turned) {
    move_group group;
    surroundings *around = &group.around;
    const wide common_cosine =
        cosine_of_degrees(wide_number(job->in.movers ? 0.0f : job->mover.max_slope));
    int sound = 0;
    around->job = job;
    around->turned = turned;
    around->has_overflowed = false;
    for (int done = 0; done < count; done += GROUP_ROWS) {
        const int some = (int)min_i64(count - done, GROUP_ROWS);
        bool all_small = !around->has_overflowed;
        for (int i = 0; i < GROUP_ROWS && i < some + LANES - 1; i++) {
            around->numbers[i] = (int32_t)base + rows[done + (i < some ? i : 0)];
        }
        read_group(&group, some);
        for (int i = 0; i * WIDE < some; i++) {
            move_vector *vector = &group.vectors[i];
            vector->box.ground_cosine =
                job->in.movers ? cosine_of_degrees(vector->max_slope) : common_cosine;
            all_small &= prepare(around, vector, &around->near[i]);
        }
        const int together = all_small ? GROUP_ROWS : GROUP_ROWS / 2;
        for (int first = 0; first < some; first += WIDE) {
            if (first % together == 0) {
                gather_nearby(around, first, (int)min_i64(some - first, together));
            }
            sound += move_vector_of_group(&group, first);
        }
    }
    return sound;
}

/** Only a scene with ships pays for this much stack. */
static NOINLINE int move_rows_among_ships(const move_job *job, size_t base, const uint16_t *rows,
                                          int count) {
    turned_store turned;
    return move_rows(job, base, rows, count, &turned);
}

int LANE_NAME(finish_moves)(const void *data, size_t base, const uint16_t *rows, int count) {
    const move_job *job = data;
    return job->scene.ships ? move_rows_among_ships(job, base, rows, count)
                            : move_rows(job, base, rows, count, NULL);
}
