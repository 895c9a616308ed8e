#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"

#define CONTACT_DEPTH 0x1p-8
#define CLOSE 1e-3

/** Lists all that the box could reach by going `reach` in any direction. False if that might take
 *  it out of the world. */
static bool gather_around(trial *t, double reach) {
    vec corner = VEC(reach, reach, reach);
    probe around = {.center = t->path.center, .half = vec_add(t->path.half, corner)};
    model_gather(&t->scene->model, &around, t->rule, &t->near);
    return scene_in_world(t->scene, vec_add(around.center, around.half)) &&
           scene_in_world(t->scene, vec_sub(around.center, around.half));
}

static probe box_at(const trial *t, vec center) {
    return (probe){.center = center, .half = t->path.half};
}

/** Moves the centre until a box stops it, and returns the axis that was blocked, or -1. */
static int sweep_boxes(const trial *t, vec *center, vec *motion) {
    const probe path = {.center = *center,
                        .half = t->path.half,
                        .direction = vec_unit(*motion),
                        .length = vec_length(*motion)};
    double nearest = path.length;
    int blocked = -1;
    for (size_t i = 0; i < t->near.count && path.length > 0; i++) {
        span when;
        if (!collider_span(&t->near.items[i], path, -TOUCH, &when)) {
            continue;
        }
        double last = -INFINITY;
        int last_axis = 0;
        for (int axis = 0; axis < 3; axis++) {
            double speed = path.direction.v[axis];
            vec facing = vec_axis(axis, speed > 0 ? -1 : 1);
            double arrival = collider_gap_along(&t->near.items[i], path, facing) / fabs(speed);
            if (speed != 0 && arrival > last) {
                last = arrival;
                last_axis = axis;
            }
        }
        if (fmax(last, 0) < nearest) {
            nearest = fmax(last, 0);
            blocked = last_axis;
        }
    }
    *center = vec_step(*center, path.direction, nearest);
    *motion = vec_scale(path.direction, path.length - nearest);
    return blocked;
}

typedef struct outcome {
    vec center;
    unsigned blocked;
} outcome;

static unsigned side_flag(int axis, double speed) {
    return 1u << (2 * axis + (speed > 0));
}

static outcome move_by_axes(const trial *t, vec center, vec motion) {
    const bool z_first = fabs(motion.v[2]) > fabs(motion.v[0]);
    const int order[3] = {1, z_first ? 2 : 0, z_first ? 0 : 2};
    outcome result = {center, 0};
    for (int i = 0; i < 3; i++) {
        vec along = vec_axis(order[i], motion.v[order[i]]);
        if (sweep_boxes(t, &result.center, &along) >= 0) {
            result.blocked |= side_flag(order[i], motion.v[order[i]]);
        }
    }
    return result;
}

static outcome move_by_sliding(const trial *t, vec center, vec motion) {
    outcome result = {center, 0};
    for (int axis; (axis = sweep_boxes(t, &result.center, &motion)) >= 0;) {
        result.blocked |= side_flag(axis, motion.v[axis]);
        motion.v[axis] = 0;
    }
    return result;
}

static double horizontal_distance(vec a, vec b) {
    return hypot(a.v[0] - b.v[0], a.v[2] - b.v[2]);
}

static bool among_boxes_alone(const trial *t) {
    for (size_t i = 0; i < t->near.count; i++) {
        if (t->near.items[i].block >= RAMP || t->near.items[i].missing) {
            return false;
        }
    }
    return !is_flat(&t->path);
}

/** Among boxes, and with no snap or edge guard, the oracle can work out the whole move, or at
 *  least what a step has to improve on. */
static const char *compare_with_plain_move(const trial *t) {
    const answer *a = t->answer;
    const vec start = t->path.center, motion = VEC_OF(t->row->direction);
    const bool axes = t->row->mover.mode == TUFF_MODE_AXES;
    if (!axes && t->scene->def.aligned) {
        return NULL; /* A box that meets a corner exactly may slide along either side. */
    }
    const outcome plain = axes ? move_by_axes(t, start, motion) : move_by_sliding(t, start, motion);
    if (t->row->mover.step > 0 && plain.blocked & TUFF_BLOCKED_SIDEWAYS) {
        DEMAND(horizontal_distance(a->point, start) >
                   horizontal_distance(plain.center, start) - ACCURACY,
               "stepping lost it ground");
        return NULL;
    }
    DEMAND(vec_distance(a->point, plain.center) < ACCURACY, "it ended in the wrong place");
    DEMAND(!(plain.blocked & ~a->flags), "it does not say that it was blocked");
    const vec given = VEC_OF(t->row->velocity), kept = VEC_OF(a->velocity);
    for (int axis = 0; axis < 3; axis++) {
        bool blocked = a->flags >> 2 * axis & 3;
        bool stands = axis == 1 && !axes && a->flags & TUFF_MOVE_GROUNDED && given.v[1] < 0;
        DEMAND(kept.v[axis] == (blocked || stands ? 0 : given.v[axis]),
               "its velocity is clipped wrongly");
        if (blocked && !(plain.blocked >> 2 * axis & 3)) {
            vec further = vec_axis(axis, copysign(ACCURACY, motion.v[axis]));
            DEMAND(!t->scene->def.aligned,
                   "it says that it was blocked, though it went all the way");
            DEMAND(colliders_gap(&t->near, box_at(t, vec_add(a->point, further))) < 0,
                   "it says that it was blocked by nothing");
        }
    }
    DEMAND(!axes || !(a->flags & TUFF_MOVE_GROUNDED) == !(a->flags & TUFF_BLOCKED_NEG_Y),
           "in axes mode, grounded means that downward motion was cut short");
    return NULL;
}

static bool path_is_clear(const trial *t) {
    for (size_t i = 0; i < t->near.count; i++) {
        span when;
        if (collider_span(&t->near.items[i], t->path, CLOSE, &when)) {
            return false;
        }
    }
    return true;
}

static const char *judge_ground(const trial *t) {
    const answer *a = t->answer;
    if (!(a->flags & TUFF_MOVE_GROUNDED)) {
        DEMAND(names_nothing(a) && vec_length(VEC_OF(a->normal)) == 0, "it has ground in the air");
        return NULL;
    }
    DEMAND(!(a->flags & TUFF_MOVE_UNLOADED), "it is both grounded and unloaded");
    DEMAND(fabs(vec_length(VEC_OF(a->normal)) - 1) < 1e-5, "its normal is not of unit length");
    const bool slides = t->row->mover.mode == TUFF_MODE_SLIDE;
    DEMAND(!slides || a->normal.y > cos(t->row->mover.max_slope * acos(-1) / 180) - CLOSE,
           "it stands on ground that is too steep");
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        if (is_named(a, thing) && (!slides || collider_gap(thing, box_at(t, a->point)) < CLOSE)) {
            return NULL;
        }
    }
    return "it does not stand on what it names";
}

static bool began_inside(const trial *t, const collider *thing) {
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *other = &t->near.items[i];
        if (other->body == thing->body && vec_distance(other->corner, thing->corner) == 0 &&
            collider_gap(other, box_at(t, t->path.center)) < -0.9 * TOUCH) {
            return true;
        }
    }
    return false;
}

static const char *judge_clearance(const trial *t) {
    const answer *a = t->answer;
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        double start = collider_gap(thing, box_at(t, t->path.center));
        double end = collider_gap(thing, box_at(t, a->point));
        DEMAND(end > (thing->piece.sloped ? -ACCURACY : -1.1 * TOUCH) || began_inside(t, thing),
               "it ended inside what it was outside of");
        DEMAND(start > -(thing->block >= RAMP ? 0.1 : CONTACT_DEPTH + ACCURACY) || thing->missing ||
                   a->flags & (TUFF_MOVE_STUCK | TUFF_MOVE_UNLOADED),
               "it began inside, and does not say so");
    }
    return NULL;
}

static const char *judge_move(trial *t) {
    const answer *a = t->answer;
    const tuff_mover *mover = &t->row->mover;
    if (!gather_around(t, t->path.length + fmaxf(mover->step, mover->snap) + 0.01)) {
        return NULL;
    }
    DEMAND(!(a->flags & TUFF_MOVE_INVALID), "a sound row is flagged invalid");
    DEMAND(horizontal_distance(a->point, t->path.center) < t->path.length + 2 * CONTACT_DEPTH,
           "it went further than it was asked to");
    DEMAND(a->distance >= 0 && a->distance <= mover->step + CLOSE, "it stepped too high");
    const char *complaint = judge_clearance(t);
    complaint = complaint ? complaint : judge_ground(t);
    if (complaint || colliders_gap(&t->near, box_at(t, t->path.center)) < -0.9 * TOUCH ||
        is_buried(&t->near, t->path.center)) {
        return complaint;
    }
    DEMAND(!(a->flags & TUFF_MOVE_STUCK), "it is stuck in nothing");
    if (mover->mode == TUFF_MODE_SLIDE && !mover->edge_guard && path_is_clear(t)) {
        DEMAND(vec_distance(a->point, probe_at(&t->path, t->path.length).center) < ACCURACY,
               "it left a path that was clear");
    }
    return !mover->edge_guard && mover->snap == 0 && among_boxes_alone(t)
               ? compare_with_plain_move(t)
               : NULL;
}

Test(oracle, moves) {
    run_trials(QUERY_MOVE, judge_move, TUFF_MOVE_GROUNDED);
}

static const char *judge_sensing_on_the_way(trial *t) {
    const answer *a = t->answer;
    if (t->rule.bodies || t->rule.layers != TUFF_LAYERS_ALL || t->rule.mask ||
        !gather_around(t, t->path.length + 1.3)) {
        return NULL;
    }
    const bool straight =
        t->row->mover.mode == TUFF_MODE_SLIDE && !t->row->mover.edge_guard && path_is_clear(t);
    t->rule.kind = RULE_SENSE;
    gather_around(t, t->path.length + 1.3);
    tuff_layers sure = 0, possible = 0;
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *sensor = &t->near.items[i];
        span when;
        if (surely_meets(t, sensor, straight ? t->path : box_at(t, t->path.center), &when) ||
            surely_meets(t, sensor, box_at(t, a->point), &when)) {
            sure |= sensor->layers;
        }
        possible |= !straight || possibly_meets(t, sensor, t->path, &when) ? sensor->layers : 0;
    }
    DEMAND(!(sure & ~a->sensed), "it passed through a sensor unawares");
    return a->sensed & ~possible ? "it sensed what was off its way" : NULL;
}

Test(oracle, sensing_on_the_way) {
    run_trials(QUERY_MOVE, judge_sensing_on_the_way, TUFF_MOVE_GROUNDED);
}

/** A push in this direction that is sure to clear everything. */
static double sufficient_push(const trial *t, vec direction) {
    const probe line = {.center = t->path.center,
                        .half = t->path.half,
                        .direction = direction,
                        .length = t->row->length + 1};
    double push = 0;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t i = 0; i < t->near.count; i++) {
            const collider *thing = &t->near.items[i];
            double margin = thing->block >= RAMP || is_flat(&line) ? ACCURACY + SKIN : -TOUCH / 2;
            span when;
            if (collider_span(thing, line, margin, &when) && when.enter <= push &&
                push < when.exit) {
                push = when.exit;
                moved = true;
            }
        }
    }
    return push;
}

static const char *judge_unstick(trial *t) {
    const answer *a = t->answer;
    const double limit = t->row->length;
    if (!gather_around(t, limit + 0.01)) {
        return NULL;
    }
    double shortest = INFINITY;
    for (int side = 0; side < 6; side++) {
        shortest = fmin(shortest, sufficient_push(t, vec_axis(side / 2, side % 2 ? 1 : -1)));
    }
    const vec push = vec_sub(a->point, t->path.center);
    if (a->flags & TUFF_MOVE_STUCK) {
        DEMAND(vec_length(push) == 0, "it moved, though it is stuck");
        return shortest > 0 && shortest > limit - ACCURACY ? NULL : "it overlooked a way out";
    }
    DEMAND((push.v[0] != 0) + (push.v[1] != 0) + (push.v[2] != 0) <= 1, "it left its axes");
    DEMAND(vec_length(push) < fmin(shortest, limit) + ACCURACY, "a shorter push would do");
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        DEMAND(collider_gap(thing, box_at(t, a->point)) > -ACCURACY ||
                   (thing->missing && vec_length(push) == 0),
               "it is still inside");
    }
    return NULL;
}

Test(oracle, unsticking) {
    run_trials(QUERY_UNSTICK, judge_unstick, TUFF_MOVE_STUCK);
}
