#include "properties/trial.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define SEEDS 35
#define ROUNDS 4
#define ROWS 100

bool is_flat(const probe *p) {
    bool flat = false;
    for (int i = 0; i < 3; i++) {
        flat |= p->half.v[i] + vec_length(p->arms[i]) < TOUCH;
    }
    return p->radius == 0 && flat;
}

bool is_named(const answer *a, const collider *thing) {
    if (thing->missing || thing->body || a->entity) {
        return !thing->missing && thing->body == a->entity && !a->block;
    }
    return thing->block == a->block && vec_distance(thing->corner, VEC_OF(a->cell)) == 0;
}

bool names_nothing(const answer *a) {
    return !a->block && !a->part && !a->entity && !a->cell.x && !a->cell.y && !a->cell.z;
}

bool is_buried(const colliders *near, vec point) {
    for (int corner = 0; corner < 8; corner++) {
        /* Uneven, so that no sample lies on a diagonal seam. */
        vec offset = VEC(corner & 1 ? 1 : -1, corner & 2 ? 1.3 : -1.3, corner & 4 ? 1.7 : -1.7);
        const probe sample = {.center = vec_step(point, offset, ACCURACY)};
        size_t i = 0;
        while (i < near->count &&
               (near->items[i].body || collider_gap(&near->items[i], sample) >= 0)) {
            i++;
        }
        if (i == near->count) {
            return false;
        }
    }
    return true;
}

static bool is_point(const trial *t) {
    return t->batch->kind == QUERY_POINT || t->batch->kind == QUERY_RAY ||
           t->batch->kind == QUERY_SOUND;
}

/** Boxes are half-open, so a point on a face, or a ray along one, counts as just above it. A face
 *  that comes from bytecode has its own rule. */
static probe settle_ties(const trial *t, const collider *thing, probe path) {
    if (t->scene->def.aligned && is_point(t) && thing->block < CODED_SLAB) {
        for (int axis = 0; axis < 3; axis++) {
            path.center.v[axis] += t->path.direction.v[axis] == 0 ? 4 * ACCURACY : 0;
        }
    }
    return path;
}

/** Two boxes with no rounding between them: the rule for touching then holds to the letter. */
static bool is_exact(const trial *t, const collider *thing, const probe *path) {
    return !thing->piece.sloped && thing->block < RAMP && path->radius == 0 && !is_flat(path) &&
           vec_length(path->half) > 0 && (t->scene->def.aligned || t->batch->kind < QUERY_RAY);
}

bool surely_meets(const trial *t, const collider *thing, probe path, span *out) {
    double margin = is_exact(t, thing, &path) ? -1.25 * TOUCH : -ACCURACY;
    return collider_span(thing, settle_ties(t, thing, path), margin, out);
}

bool possibly_meets(const trial *t, const collider *thing, probe path, span *out) {
    double margin = is_exact(t, thing, &path) ? -0.5 * TOUCH : ACCURACY;
    if (t->batch->kind >= QUERY_RAY) {
        margin += thing->piece.sloped ? SKIN : 0;
        path.length += vec_length(path.direction) > 0 ? ACCURACY : 0;
    }
    return collider_span(thing, settle_ties(t, thing, path), margin, out);
}

static void prepare(trial *t) {
    const row *r = t->row;
    const query_kind kind = t->batch->kind;
    vec along = kind == QUERY_SOUND ? vec_sub(r->listener, r->at) : VEC_OF(r->direction);
    t->path = row_probe(r);
    t->path.direction = vec_unit(along);
    t->path.length = r->length;
    t->rule = (rule){.kind = RULE_QUERY,
                     .layers = r->layers,
                     .mask = r->mask,
                     .sensors = t->batch->sensors,
                     .bodies = t->batch->bodies,
                     .missing_chunks = kind >= QUERY_RAY && t->batch->unloaded,
                     .ignore = r->ignore};
    if (kind == QUERY_SOUND || kind == QUERY_MOVE) {
        t->path.length = vec_length(along);
    }
    if (kind >= QUERY_MOVE) {
        t->rule.kind = RULE_MOVER;
        t->rule.missing_chunks = r->mover.unloaded;
    } else if (kind == QUERY_SOUND || kind == QUERY_SENSE) {
        t->rule.kind = kind == QUERY_SOUND ? RULE_SOUND : RULE_SENSE;
    }
    model_gather(&t->scene->model, &t->path, t->rule, &t->near);
}

static void list_what_it_touches(const trial *t) {
    const probe start = probe_at(&t->path, 0);
    const probe end =
        probe_at(&t->path, t->batch->kind < QUERY_MOVE ? t->answer->distance : t->path.length);
    for (size_t i = 0, listed = 0; i < t->near.count && listed < 12; i++) {
        const collider *thing = &t->near.items[i];
        if (fmin(collider_gap(thing, start), collider_gap(thing, end)) < 0.01) {
            const vec min = vec_add(thing->corner, thing->piece.min);
            const vec max = vec_add(thing->corner, thing->piece.max);
            cr_log_error("block %u, body %x: %g %g %g to %g %g %g; gap %g, then %g", thing->block,
                         (unsigned)thing->body, min.v[0], min.v[1], min.v[2], max.v[0], max.v[1],
                         max.v[2], collider_gap(thing, start), collider_gap(thing, end));
            listed++;
        }
    }
}

/** Fails the test, but shows only the first few rows for each complaint. */
static void report(const trial *t, const char *complaint) {
    static const char *shown[40];
    static size_t count;
    int repeats = 0;
    for (size_t i = 0; i < count; i++) {
        repeats += shown[i] == complaint;
    }
    if (repeats < 2 && count < COUNT_OF(shown)) {
        shown[count++] = complaint;
        cr_expect_fail("%s%s", complaint, describe(t->scene, t->batch, t->row, t->answer));
        list_what_it_touches(t);
    }
}

/** What a block overhangs beyond the world's edge lies in no cell, so it may be missed. */
static bool is_near_overhang_past_edge(const trial *t) {
    for (const collider *thing = t->near.items; thing < t->near.items + t->near.count; thing++) {
        const vec min = vec_step(vec_add(thing->corner, thing->piece.min), VEC(1, 1, 1), TOUCH),
                  max = vec_step(vec_add(thing->corner, thing->piece.max), VEC(1, 1, 1), -TOUCH);
        if (thing->block && !(scene_in_world(t->scene, min) && scene_in_world(t->scene, max))) {
            return true;
        }
    }
    return false;
}

static size_t judge_batch(trial *t, judge verdict, unsigned common) {
    answer *answers = ask_batch(t->scene, t->scene->context, t->batch, PLAIN_LAYOUT);
    size_t flagged = 0;
    for (size_t i = 0; i < t->batch->count; i++) {
        t->row = &t->batch->rows[i];
        t->answer = &answers[i];
        prepare(t);
        const char *complaint = verdict(t);
        if (complaint && !is_near_overhang_past_edge(t)) {
            report(t, complaint);
        }
        flagged += (answers[i].flags & common) != 0;
    }
    free(answers);
    return flagged;
}

void run_trials(query_kind kind, judge verdict, unsigned common) {
    trial t = {0};
    size_t flagged = 0, total = 0;
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++) {
        scene *s = scene_create(scene_def_from_seed(seed));
        for (size_t round = 0; round < ROUNDS; round++) {
            const char *backend = tuff_backend_name((seed + round) % tuff_backend_count());
            MUST(s->context, tuff_context_set_backend(s->context, backend));
            batch b = batch_random(s, kind, ROWS);
            t.scene = s;
            t.batch = &b;
            flagged += judge_batch(&t, verdict, common);
            total += b.count;
            free(b.rows);
            for (int i = 0; i < 3; i++) {
                scene_edit_world(s);
            }
            scene_edit_bodies(s);
        }
        scene_destroy(s);
    }
    free(t.near.items);
    cr_assert(flagged > total / 30 && flagged < total - total / 30, "%zu of %zu", flagged, total);
}
