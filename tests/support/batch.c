#include "support/batch.h"

#include <inttypes.h>
#include <stdio.h>

_Static_assert(sizeof(answer) == 112, "an answer must have no padding");

#define SPREAD 13

static vec random_half(scene *s) {
    generator *g = &s->random;
    vec half = random_vec(g, 0, random_one_in(g, 25) ? 9 : 1.3);
    switch (random_int(g, 0, 9)) {
    case 0:
        return VEC(0, 0, 0);
    case 1:
        half.v[random_int(g, 0, 2)] = 0;
        break;
    case 2:
    case 3:
    case 4:
    case 5:
        half = VEC(0.3, 0.9, 0.3);
        break;
    default:
        break;
    }
    return s->def.aligned ? vec_snap(half, 0.25) : half;
}

static vec random_direction(scene *s) {
    generator *g = &s->random;
    vec direction = random_vec(g, -1, 1);
    if (s->def.aligned) {
        direction = vec_snap(random_vec(g, -1, 2), 1);
        direction.v[random_int(g, 0, 2)] *= 2;
    } else if (random_one_in(g, 4)) {
        int axis = random_int(g, 0, 2);
        direction.v[axis] *= random_one_in(g, 2) ? 0 : 1e-4;
    }
    return vec_length(direction) > 0 ? direction : VEC(0, -1, 0);
}

static tuff_mover random_mover(generator *g) {
    static const float steps[] = {0, 0.6f, 0.6f, 1.25f}, slopes[] = {46, 46, 46, 30, 70, 0, 90};
    tuff_mover mover = tuff_default_mover();
    mover.mode = random_one_in(g, 2) ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
    mover.step = steps[random_int(g, 0, 3)];
    mover.snap = random_one_in(g, 4) ? 0.6f : 0;
    mover.max_slope = slopes[random_int(g, 0, 6)];
    mover.edge_guard = random_one_in(g, 6);
    mover.unloaded = random_one_in(g, 5) ? TUFF_UNLOADED_STOP : TUFF_UNLOADED_EMPTY;
    return mover;
}

static void draw_size(scene *s, query_kind kind, row *r) {
    static const double longest[] = {0, 1, 4, 4, 4, 12, 12, 40};
    if (kind == QUERY_SPHERE || kind == QUERY_SPHERE_CAST) {
        r->radius = (float)fmin(random_half(s).v[0], 3);
    } else if (kind != QUERY_POINT && kind != QUERY_RAY && kind != QUERY_ANY_RAY &&
               kind != QUERY_SOUND) {
        r->half = vec3_of(random_half(s));
    }
    if ((kind >= QUERY_RAY && kind <= QUERY_SPHERE_CAST) || kind == QUERY_UNSTICK) {
        double length = longest[random_int(&s->random, 0, kind == QUERY_UNSTICK ? 4 : 7)];
        r->length = (float)(length * random_int(&s->random, 4, 8) / 8);
    }
}

static void draw_motion(scene *s, row *r) {
    static const double speeds[] = {0, 0.25, 0.25, 0.25, 0.5, 1, 1, 6};
    vec motion = random_direction(s);
    motion = vec_scale(motion, speeds[random_int(&s->random, 0, 7)]);
    if (random_one_in(&s->random, 2)) {
        motion.v[1] = -0.125;
    }
    r->direction = vec3_of(motion);
    r->velocity = vec3_of(vec_scale(motion, 20));
}

static void draw_path(scene *s, query_kind kind, row *r) {
    static const double scales[] = {1, 1, 1, 8, 0x1p-100, 0x1p100};
    r->at = scene_random_place(s, SPREAD);
    if (random_one_in(&s->random, kind == QUERY_MOVE ? 2 : 5)) {
        r->at.v[1] = ceil((SCENE_MIDDLE + (double)r->half.y + r->radius) * 0x1p16) * 0x1p-16;
    }
    if (kind == QUERY_MOVE) {
        draw_motion(s, r);
    } else if (kind == QUERY_SOUND) {
        r->listener = scene_random_place(s, SPREAD);
    } else if (kind >= QUERY_RAY && kind <= QUERY_SPHERE_CAST) {
        vec direction = random_direction(s);
        r->direction = vec3_of(vec_scale(direction, scales[random_int(&s->random, 0, 5)]));
    }
}

batch batch_random(scene *s, query_kind kind, size_t count) {
    generator *g = &s->random;
    batch b = {.kind = kind, .count = count, .rows = must_allocate(count, sizeof(row))};
    b.bodies = s->def.bodies > 0 && !random_one_in(g, 5);
    b.sensors = random_one_in(g, 4);
    b.unloaded = random_one_in(g, 4) ? TUFF_UNLOADED_STOP : TUFF_UNLOADED_EMPTY;
    bool own_size = random_one_in(g, 2), own_mover = random_one_in(g, 3);
    bool filtered = random_one_in(g, 2), own_layers = random_one_in(g, 2);
    bool ignores = b.bodies && random_one_in(g, 2);
    row r = {.layers = TUFF_LAYERS_ALL};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || own_size) {
            draw_size(s, kind, &r);
        }
        if (kind >= QUERY_MOVE && (i == 0 || (own_mover && kind == QUERY_MOVE))) {
            r.mover = random_mover(g);
        }
        if (filtered && (i == 0 || own_layers)) {
            r.layers = scene_random_layers(s);
            r.mask = scene_random_mask(s);
        }
        draw_path(s, kind, &r);
        if (ignores) {
            const model_body *own =
                &s->model.bodies[random_int(g, 0, (int)s->model.body_count - 1)];
            r.ignore = own->id;
            r.at = random_one_in(g, 4) ? own->center : r.at;
        }
        b.rows[i] = r;
    }
    return b;
}

tuff_filter batch_filter(const batch *b, const row *r) {
    return (tuff_filter){
        .layers = r->layers, .mask = r->mask, .sensors = b->sensors, .unloaded = b->unloaded};
}

tuff_mover row_mover(const row *r) {
    tuff_mover mover = r->mover;
    mover.layers = r->layers;
    mover.mask = r->mask;
    return mover;
}

void answer_localize(const scene *s, answer *a) {
    if (a->block || a->cell.x || a->cell.y || a->cell.z) {
        tuff_cell corner = scene_cell(s, VEC(0, 0, 0));
        a->cell = (tuff_cell){a->cell.x - corner.x, a->cell.y - corner.y, a->cell.z - corner.z};
    }
}

void answer_add_contact(answer *a, answer contact) {
    a->contact_hash = hash_bytes(a->contact_hash, &contact, sizeof contact);
    a->contact_count++;
}

#define XYZ(a) (double)(a).x, (double)(a).y, (double)(a).z

const char *describe(const scene *s, const batch *b, const row *r, const answer *a) {
    static const char *const names[QUERY_KINDS] = {"point",       "box",   "sphere",  "contacts",
                                                   "sense",       "ray",   "any ray", "box cast",
                                                   "sphere cast", "sound", "move",    "unstick"};
    static char text[1200];
    const tuff_mover *m = &r->mover;
    snprintf(
        text, sizeof text,
        "\n  %s in scene %" PRIu64 " on %s, bodies %d, sensors %d, unloaded %d, layers %x, mask %x"
        "\n  at %.12g %.12g %.12g, half %.9g %.9g %.9g, radius %.9g, listener %.12g %.12g %.12g"
        "\n  direction %.9g %.9g %.9g, length %.9g, ignore %" PRIx64
        "\n  mode %d, step %g, snap %g, slope %g, guard %d, unloaded %d"
        "\n  gave flags %x, distance %.9g, point %.12g %.12g %.12g, normal %.9g %.9g %.9g"
        "\n  cell %g %g %g, block %u, part %u, entity %" PRIx64
        ", velocity %.9g %.9g %.9g, sensed %x, contacts %u",
        names[b->kind], s->def.seed, tuff_context_backend(s->context), b->bodies, b->sensors,
        b->unloaded, r->layers, r->mask, XYZ(dvec3_of(r->at)), XYZ(r->half), r->radius,
        XYZ(dvec3_of(r->listener)), XYZ(r->direction), r->length, r->ignore, m->mode, m->step,
        m->snap, m->max_slope, m->edge_guard, m->unloaded, a->flags, a->distance,
        XYZ(dvec3_of(a->point)), XYZ(a->normal), XYZ(a->cell), a->block, a->part, a->entity,
        XYZ(a->velocity), a->sensed, a->contact_count);
    return text;
}
