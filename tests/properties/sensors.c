/* Distances, piercing rays, cameras and drawings, against the oracle and against rays. */
#include "support/sensors.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"

#define SEEDS 35
#define ROUNDS 3

typedef struct sensor_trial {
    trial trial;
    const sensor_batch *batch;
    const sensed_item *items, *end;
} sensor_trial;

typedef const char *(*sensor_judge)(sensor_trial *t);

static size_t judge_batch(sensor_trial *self, sensor_judge verdict) {
    trial *t = &self->trial;
    sensed found = ask_sensors(t->scene, t->scene->context, self->batch, PLAIN_LAYOUT);
    size_t hits = 0, listed = 0;
    for (size_t i = 0; i < t->batch->count; i++) {
        const row *r = t->row = &t->batch->rows[i];
        t->answer = &found.answers[i];
        self->items = found.items + listed;
        listed += t->answer->contact_count;
        self->end = found.items + listed;
        t->path = (probe){.center = r->at,
                          .half = VEC_OF(r->half),
                          .direction = vec_unit(VEC_OF(r->direction)),
                          .length = r->length};
        t->rule = (rule){.kind = RULE_QUERY,
                         .layers = r->layers,
                         .mask = r->mask,
                         .sensors = t->batch->sensors,
                         .bodies = t->batch->bodies,
                         .ignore = r->ignore};
        const char *complaint = verdict(self);
        if (complaint) {
            cr_assert_fail("%s%s", complaint, describe(t->scene, t->batch, r, t->answer));
        }
        hits += t->answer->flags & TUFF_HIT;
    }
    sensed_free(&found);
    return hits;
}

static void run_sensor_trials(sensor_kind kind, size_t rows, sensor_judge verdict) {
    sensor_trial t = {0};
    size_t hits = 0, total = 0;
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++) {
        scene *s = sensor_scene_create(seed);
        for (size_t round = 0; round < ROUNDS; round++, total += rows) {
            const char *backend = tuff_backend_name((seed + round) % tuff_backend_count());
            MUST(s->context, tuff_context_set_backend(s->context, backend));
            const sensor_batch b = sensor_batch_random(s, kind, rows);
            t.trial.scene = s;
            t.trial.batch = &b.rows;
            t.batch = &b;
            hits += judge_batch(&t, verdict);
            free(b.rows.rows);
            scene_edit_world(s);
            scene_edit_bodies(s);
        }
        scene_destroy(s);
    }
    free(t.trial.near.items);
    cr_assert(hits > total / 30 && hits < total - total / 30, "%zu of %zu", hits, total);
}

/** Asks a row of another kind in the trial's scene, and under its filter. */
static answer ask_as(const trial *t, query_kind kind, row r) {
    batch one = *t->batch;
    one.kind = kind;
    one.count = 1;
    one.rows = &r;
    answer *got = ask_batch(t->scene, t->scene->context, &one, PLAIN_LAYOUT), first = *got;
    free(got);
    return first;
}

/** The oracle's gap is exact only for a probe with a radius. */
static double distance_to(const collider *thing, vec point) {
    return fmax(collider_gap(thing, (probe){.center = point, .radius = 1}) + 1, 0);
}

static const char *judge_distance(sensor_trial *self) {
    trial *t = &self->trial;
    const answer *a = t->answer;
    const vec at = t->row->at;
    double nearest = INFINITY, named = INFINITY, from_point = INFINITY;
    model_gather(&t->scene->model, &(probe){.center = at, .radius = a->distance}, t->rule,
                 &t->near);
    for (const collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        nearest = fmin(nearest, distance_to(thing, at));
        if (is_named(a, thing) && thing->part == a->part) {
            named = fmin(named, distance_to(thing, at));
            from_point = fmin(from_point, distance_to(thing, a->point));
        }
    }
    DEMAND(nearest > a->distance - ACCURACY, "something is nearer");
    DEMAND(!(a->flags & TUFF_HIT_INSIDE) == !ask_as(t, QUERY_POINT, *t->row).flags,
           "it disagrees with a point query about being inside");
    if (!a->flags) {
        DEMAND(!t->scene->def.aligned || t->scene->def.last_type > LAST_BOXES ||
                   nearest > a->distance,
               "it misses a solid at exactly its limit");
        return a->distance == t->row->length && names_nothing(a) ? NULL : "a miss says more";
    }
    DEMAND(a->distance <= t->row->length, "it is past its limit");
    DEMAND(fabs(named - a->distance) < ACCURACY, "what it names is not that far");
    if (scene_in_world(t->scene, vec_step(at, VEC_OF(a->normal), -a->distance - ACCURACY))) {
        DEMAND(from_point < ACCURACY, "its point is not on what it names");
        DEMAND(vec_distance(vec_step(a->point, VEC_OF(a->normal), a->distance), at) < ACCURACY,
               "its normal does not lead from its point to the row");
    }
    return NULL;
}

Test(oracle, distances) {
    run_sensor_trials(SENSOR_DISTANCE, 60, judge_distance);
}

/** Gathers what a piercing ray comes near, with the bodies widened. */
static void gather_pierced(trial *t) {
    const vec margin = VEC(t->row->radius, t->row->radius, t->row->radius);
    probe wide = t->path;
    wide.half = margin;
    t->rule.missing_chunks = t->batch->unloaded;
    model_gather(&t->scene->model, &wide, t->rule, &t->near);
    for (collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        if (thing->body) {
            thing->piece.min = vec_sub(thing->piece.min, margin);
            thing->piece.max = vec_add(thing->piece.max, margin);
        }
    }
}

static const char *judge_crossing(const trial *t, const answer *item) {
    span possible = {INFINITY, -INFINITY}, sure = possible, when;
    for (const collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        if (is_named(item, thing) && possibly_meets(t, thing, t->path, &when)) {
            possible = (span){fmin(possible.enter, when.enter), fmax(possible.exit, when.exit)};
        }
        if (is_named(item, thing) && surely_meets(t, thing, t->path, &when)) {
            sure = (span){fmin(sure.enter, when.enter), fmax(sure.exit, when.exit)};
        }
    }
    const double entry = item->distance, exit = item->velocity.x;
    DEMAND(entry >= 0 && entry <= exit && exit <= t->row->length, "a crossing is off the path");
    DEMAND(entry >= possible.enter - ACCURACY && entry <= sure.enter + ACCURACY, "a wrong entry");
    DEMAND(exit <= possible.exit + ACCURACY && exit >= sure.exit - ACCURACY, "a wrong exit");
    return NULL;
}

static double cost_of(const tuff_piercing *piercing, const answer *item) {
    const double rate = item->block < piercing->block_cost_count
                            ? piercing->block_costs[item->block]
                            : piercing->block_cost;
    return item->entity  ? piercing->entity_cost
           : isinf(rate) ? rate
                         : rate * ((double)item->velocity.x - item->distance);
}

static const char *judge_end(const sensor_trial *self) {
    const trial *t = &self->trial;
    const tuff_piercing *piercing = &self->batch->piercing;
    const double budget = t->row->velocity.x;
    double spent = 0;
    bool stopped = false;
    for (const sensed_item *item = self->items; item != self->end; item++) {
        DEMAND(!stopped, "it goes on past its cap or budget");
        spent += cost_of(piercing, &item->answer);
        stopped = spent > budget || isinf(spent) || item - self->items + 1 == piercing->max_hits;
    }
    DEMAND(stopped == !!(t->answer->flags & TUFF_PIERCE_STOPPED), "it is wrong about stopping");
    DEMAND(isinf(spent) || fabs(fmin(spent, budget) - t->answer->velocity.x) < ACCURACY,
           "it is wrong about what it spent");
    if (stopped) {
        const answer *last = &self->end[-1].answer;
        return t->answer->distance >= last->distance && t->answer->distance <= last->velocity.x
                   ? NULL
                   : "it does not stop in the last thing";
    }
    return t->answer->flags & TUFF_HIT_UNLOADED || t->answer->distance == t->row->length
               ? NULL
               : "it ends early for no reason";
}

static const char *judge_first_hit(const sensor_trial *self) {
    const trial *t = &self->trial;
    const answer closest = ask_as(t, QUERY_RAY, *t->row);
    const answer *first = self->items == self->end ? t->answer : &self->items->answer;
    if (t->row->radius > 0 || t->scene->def.aligned || first->distance == 0) {
        return NULL;
    }
    DEMAND(closest.flags == (first == t->answer ? first->flags : TUFF_HIT) &&
               fabsf(closest.distance - first->distance) < ACCURACY,
           "its first hit is not the closest hit");
    return NULL;
}

static const char *judge_pierce(sensor_trial *self) {
    trial *t = &self->trial;
    const char *complaint = NULL;
    gather_pierced(t);
    for (const sensed_item *item = self->items; item != self->end && !complaint; item++) {
        for (const sensed_item *earlier = self->items; earlier < item; earlier++) {
            const answer *a = &earlier->answer, *b = &item->answer;
            DEMAND(a->distance <= b->distance, "its list is out of order");
            DEMAND(a->entity != b->entity || vec_distance(VEC_OF(a->cell), VEC_OF(b->cell)) > 0,
                   "it lists something twice");
        }
        complaint = judge_crossing(t, &item->answer);
    }
    const double end = t->answer->flags & TUFF_PIERCE_STOPPED ? self->end[-1].answer.distance
                                                              : t->answer->distance;
    bool at_missing_chunk = false;
    for (const collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        span when;
        bool listed = !surely_meets(t, thing, t->path, &when) || when.enter >= end - ACCURACY;
        for (const sensed_item *item = self->items; item != self->end; item++) {
            listed |= is_named(&item->answer, thing);
        }
        DEMAND(listed, "it passes something by");
        at_missing_chunk |=
            thing->missing && collider_gap(thing, probe_at(&t->path, end)) < ACCURACY;
    }
    DEMAND(at_missing_chunk || !(t->answer->flags & TUFF_HIT_UNLOADED), "no chunk is missing");
    complaint = complaint ? complaint : judge_end(self);
    return complaint ? complaint : judge_first_hit(self);
}

Test(oracle, piercing_rays) {
    run_sensor_trials(SENSOR_PIERCE, 100, judge_pierce);
}

static vec turn(const row *r, vec direction) {
    const vec axis = VEC_OF(r->velocity), across = vec_cross(axis, direction);
    const double scale = 2 / (vec_dot(axis, axis) + (double)r->radius * r->radius);
    return vec_step(direction, vec_step(vec_cross(axis, across), across, r->radius), scale);
}

/** Each pixel is judged as the ray through it. */
static const char *judge_camera(sensor_trial *self) {
    trial *t = &self->trial;
    const tuff_ray_pattern *pattern = &self->batch->pattern;
    t->rule.missing_chunks = t->batch->unloaded;
    t->path.length = pattern->length;
    for (uint32_t i = 0; i < pattern->width * pattern->height; i++) {
        const answer *pixel = &self->items[i].answer;
        const uint32_t column = i % pattern->width, line = i / pattern->width;
        const vec own = VEC((2.0 * column + 1) / pattern->width - 1,
                            (1 - (2.0 * line + 1) / pattern->height) * pattern->half_height, -1);
        t->path.direction = vec_unit(turn(t->row, own));
        model_gather(&t->scene->model, &t->path, t->rule, &t->near);
        bool touches = !(pixel->flags & TUFF_HIT);
        for (const collider *thing = t->near.items; thing < t->near.items + t->near.count;
             thing++) {
            span when;
            DEMAND(!collider_span(thing, t->path, -ACCURACY, &when) ||
                       when.enter > pixel->distance - ACCURACY,
                   "a pixel sees through something");
            touches |= is_named(pixel, thing) &&
                       collider_gap(thing, probe_at(&t->path, pixel->distance)) < ACCURACY;
        }
        DEMAND(touches, "a pixel does not show what it names");
        DEMAND(pixel->flags || pixel->distance == pattern->length, "a miss is short");
    }
    return NULL;
}

Test(oracle, cameras) {
    run_sensor_trials(SENSOR_CAMERA, 12, judge_camera);
}

/** The oracle cuts a part into other pieces, so each corner may lie on any of them. */
static bool lies_on_its_part(const trial *t, const answer *item, vec corner) {
    for (const collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        if (is_named(item, thing) && thing->part == item->part &&
            distance_to(thing, corner) < ACCURACY) {
            return true;
        }
    }
    return false;
}

/** Whether anything but a buried face of a cube is certain to be drawn. */
static bool is_sure_to_show(const collider *thing) {
    return thing->body || (thing->block > LAST_CUBE && thing->block != CODED_CUBE &&
                           thing->block != WET_FENCE && thing->block < RUBBLE);
}

static const char *judge_drawing(sensor_trial *self) {
    trial *t = &self->trial;
    probe around = t->path;
    around.half = vec_add(around.half, VEC(3, 3, 3));
    model_gather(&t->scene->model, &around, t->rule, &t->near);
    const collider *end = t->near.items + t->near.count;
    for (const sensed_item *item = self->items; item != self->end; item++) {
        bool overlapped = false;
        for (const collider *thing = t->near.items; thing < end && !overlapped; thing++) {
            overlapped = is_named(&item->answer, thing) && collider_gap(thing, t->path) < ACCURACY;
        }
        for (int i = 0; i < (self->batch->primitive == TUFF_DRAW_EDGES ? 2 : 3); i++) {
            DEMAND(lies_on_its_part(t, &item->answer, item->corners[i]),
                   "it draws off what it names");
        }
        DEMAND(overlapped, "it draws what it does not overlap");
    }
    for (const collider *thing = t->near.items; thing < end; thing++) {
        bool drawn = !is_sure_to_show(thing) || collider_gap(thing, t->path) > -ACCURACY;
        for (const sensed_item *item = self->items; !drawn && item != self->end; item++) {
            drawn = is_named(&item->answer, thing);
        }
        DEMAND(drawn, "it leaves something out");
    }
    return NULL;
}

Test(oracle, drawings) {
    run_sensor_trials(SENSOR_DRAWING, 12, judge_drawing);
}
