#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"

#define CLOSE (ACCURACY + SKIN)
/** A listener may be this far into a wall and still hear. */
#define LISTENER_DEPTH (0x1p-10 + ACCURACY)

/** The first distances at which the path possibly and surely meets something. */
static span bracket_first_contact(const trial *t, probe path, bool with_missing) {
    span first = {INFINITY, INFINITY}, when;
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        if ((with_missing || !thing->missing) && possibly_meets(t, thing, path, &when)) {
            first.enter = fmin(first.enter, when.enter);
            if (when.enter < first.exit && surely_meets(t, thing, path, &when)) {
                first.exit = fmin(first.exit, when.enter);
            }
        }
    }
    return first;
}

static bool runs_through_a_crack(const trial *t, double distance) {
    for (int i = 0; t->scene->def.aligned && 0.01 + 0.37 * i < distance - 0.01; i++) {
        if (is_buried(&t->near, probe_at(&t->path, 0.01 + 0.37 * i).center)) {
            return true;
        }
    }
    return false;
}

/** A face is open where there is solid behind it and none in front, just beside the point. */
static bool is_open_face(const trial *t, vec point, vec normal) {
    for (int corner = 0; corner < 8; corner++) {
        vec offset = VEC(corner & 1 ? 1 : -1, corner & 2 ? 1.3 : -1.3, corner & 4 ? 1.7 : -1.7);
        vec beside = vec_step(point, vec_step(offset, normal, -vec_dot(offset, normal)), 2e-3);
        if (colliders_gap(&t->near, (probe){.center = vec_step(beside, normal, 1e-3)}) > 0 &&
            colliders_gap(&t->near, (probe){.center = vec_step(beside, normal, -1e-3)}) < 0) {
            return true;
        }
    }
    return false;
}

/** A point beyond the edge is written as the nearest one within. */
static bool is_at_world_edge(const scene *s, vec point) {
    return !scene_in_world(s, vec_step(point, VEC(1, 1, 1), TOUCH)) ||
           !scene_in_world(s, vec_step(point, VEC(1, 1, 1), -TOUCH));
}

static const char *judge_surface(const trial *t, probe end) {
    const answer *a = t->answer;
    const vec normal = VEC_OF(a->normal);
    DEMAND(fabs(vec_length(normal) - 1) < 1e-5, "its normal is not of unit length");
    DEMAND(vec_dot(normal, t->path.direction) < 1e-6, "its normal faces away");
    bool touches = false, supports = false, on_surface = false;
    /* A small sphere's normal turns quickly with its position. */
    double slack = CLOSE + (end.radius > 0 ? 1e-5 / end.radius : 0);
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        if (is_named(a, thing) && thing->part == a->part && collider_gap(thing, end) < CLOSE) {
            touches = true;
            supports |= fabs(collider_gap_along(thing, end, normal)) < slack;
            on_surface |= collider_gap(thing, (probe){.center = a->point}) < 10 * CLOSE;
        }
    }
    DEMAND(touches, "it does not touch what it names");
    DEMAND(supports, "its normal does not part it from what it names");
    if (is_at_world_edge(t->scene, a->point)) {
        return NULL;
    }
    DEMAND(on_surface, "its point is not on what it names");
    DEMAND(fabs(convex_gap(&(convex){a->point, a->point, NULL}, &end)) < 10 * CLOSE,
           "its point is not on the shape that was cast");
    if (t->batch->kind == QUERY_RAY && t->scene->def.aligned && !t->rule.missing_chunks &&
        !t->rule.bodies && t->scene->def.last_type <= LAST_BOXES) {
        DEMAND(is_open_face(t, a->point, normal), "it reports a buried face");
    }
    return NULL;
}

static const char *judge_inside(const trial *t) {
    const answer *a = t->answer;
    DEMAND(a->distance == 0 && vec_length(VEC_OF(a->normal)) == 0,
           "inside, with a distance or normal");
    for (size_t i = 0; i < t->near.count; i++) {
        span when;
        if (is_named(a, &t->near.items[i]) && t->near.items[i].part == a->part &&
            possibly_meets(t, &t->near.items[i], probe_at(&t->path, 0), &when)) {
            return NULL;
        }
    }
    return "it is not inside what it names";
}

static bool touches_missing_chunk(const trial *t, probe end) {
    for (size_t i = 0; i < t->near.count; i++) {
        if (t->near.items[i].missing && collider_gap(&t->near.items[i], end) < ACCURACY) {
            return true;
        }
    }
    return false;
}

static const char *judge_cast(trial *t) {
    const answer *a = t->answer;
    const span first = bracket_first_contact(t, t->path, true);
    const probe end = probe_at(&t->path, a->distance);
    DEMAND(a->distance >= 0 && a->distance <= t->row->length, "its distance is off the path");
    DEMAND((a->flags ? a->distance : INFINITY) <= first.exit + ACCURACY, "it went too far");
    DEMAND(!a->flags || a->distance >= first.enter - ACCURACY, "it stopped short");
    DEMAND(!is_flat(&t->path) || !runs_through_a_crack(t, a->distance), "it ran through a crack");
    switch (a->flags) {
    case TUFF_HIT | TUFF_HIT_INSIDE:
        return judge_inside(t);
    case TUFF_HIT:
        DEMAND(bracket_first_contact(t, probe_at(&t->path, 0), false).exit > 0 &&
                   (t->rule.missing_chunks || !is_buried(&t->near, t->path.center)),
               "it began inside, and does not say so");
        return judge_surface(t, end);
    case TUFF_HIT_UNLOADED:
        DEMAND(touches_missing_chunk(t, end), "it is at no missing chunk");
        break;
    default:
        DEMAND(a->flags == 0 && a->distance == t->row->length, "a miss has flags, or is short");
    }
    DEMAND(!scene_in_world(t->scene, end.center) || vec_distance(a->point, end.center) < ACCURACY,
           "its point is not the path's end");
    return names_nothing(a) ? NULL : "it has ids, but no hit";
}

static uint32_t flags_when_asked_as(const trial *t, query_kind kind, row r) {
    batch one = *t->batch;
    one.kind = kind;
    one.count = 1;
    one.rows = &r;
    answer *a = ask_batch(t->scene, t->scene->context, &one, (layout){.form = TUFF_FORM_EXACT});
    uint32_t flags = a->flags;
    free(a);
    return flags;
}

static const char *judge_ray(trial *t) {
    DEMAND(flags_when_asked_as(t, QUERY_ANY_RAY, *t->row) ==
               (t->answer->flags & ~(unsigned)TUFF_HIT_INSIDE),
           "any-hit and closest hit disagree");
    return judge_cast(t);
}

static const char *judge_shape_cast(trial *t) {
    row placed = *t->row;
    placed.at = probe_at(&t->path, t->answer->distance).center;
    query_kind overlap = t->batch->kind == QUERY_BOX_CAST      ? QUERY_BOX
                         : t->batch->kind == QUERY_SPHERE_CAST ? QUERY_SPHERE
                                                               : QUERY_COLLIDER;
    /* A shape of no size is a point, which the low faces of a solid hold. */
    const bool has_size = t->path.radius > 2 * TOUCH ||
                          vec_length(VEC_OF(t->row->half)) + vec_length(VEC_OF(t->row->axis)) > 0;
    if (has_size && t->answer->distance > 0 && scene_in_world(t->scene, placed.at)) {
        DEMAND(!flags_when_asked_as(t, overlap, placed), "placed at its distance, it overlaps");
    }
    return judge_cast(t);
}

Test(oracle, rays) {
    run_trials(QUERY_RAY, judge_ray, TUFF_HIT);
}

Test(oracle, box_casts) {
    run_trials(QUERY_BOX_CAST, judge_shape_cast, TUFF_HIT);
}

Test(oracle, sphere_casts) {
    run_trials(QUERY_SPHERE_CAST, judge_shape_cast, TUFF_HIT);
}

Test(oracle, collider_casts) {
    run_trials(QUERY_COLLIDER_CAST, judge_shape_cast, TUFF_HIT);
}

static const char *judge_sound(trial *t) {
    const span any = bracket_first_contact(t, t->path, true);
    const span wall = bracket_first_contact(t, t->path, false);
    switch (t->answer->flags) {
    case TUFF_HIT:
        return isfinite(wall.enter) && wall.enter <= any.exit + ACCURACY ? NULL
                                                                         : "no wall is there";
    case TUFF_HIT_UNLOADED:
        return t->rule.missing_chunks && isfinite(any.enter) ? NULL : "no chunk is missing";
    case 0:
        return any.exit < t->path.length - LISTENER_DEPTH || runs_through_a_crack(t, t->path.length)
                   ? "it passed a wall"
                   : NULL;
    default:
        return "it has flags that no sound can have";
    }
}

Test(oracle, sounds) {
    run_trials(QUERY_SOUND, judge_sound, TUFF_HIT);
}
