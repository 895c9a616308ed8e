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

/** Where rows lie on a grid, so do most turns: by eighths about an axis. */
static tuff_quat random_rotation(scene *s) {
    static const float sines[] = {0, 0.38268343f, 0.70710678f, 0.92387953f, 1};
    generator *g = &s->random;
    vec part = random_vec(g, -1, 1);
    double w = random_real(g, -1, 1);
    if (s->def.aligned ? !random_one_in(g, 4) : random_one_in(g, 4)) {
        const int eighths = random_int(g, 0, 4);
        part = vec_axis(random_int(g, 0, 2), sines[eighths]);
        w = sines[4 - eighths];
    }
    return (tuff_quat){(float)part.v[0], (float)part.v[1], (float)part.v[2], (float)w};
}

static void draw_shape(scene *s, row *r) {
    static const uint8_t shapes[] = {0, 1, 2, 3, 3, 3, 3, 4, 4, 4, 4};
    r->shape = shapes[random_int(&s->random, 0, (int)COUNT_OF(shapes) - 1)];
    r->half = r->axis = (tuff_vec3){0};
    r->rotation = (tuff_quat){0};
    r->radius = 0;
    if (r->shape == TUFF_COLLIDER_BOX || r->shape == TUFF_COLLIDER_TURNED_BOX) {
        const double scale = 0.5 * random_int(&s->random, 1, 2);
        r->half = vec3_of(vec_scale(random_half(s), scale));
    } else if (r->shape != TUFF_COLLIDER_POINT) {
        r->radius = (float)fmin(random_half(s).v[0], 1.5);
    }
    if (r->shape == TUFF_COLLIDER_TURNED_BOX) {
        r->rotation = random_rotation(s);
    } else if (r->shape == TUFF_COLLIDER_CAPSULE) {
        const vec along = random_direction(s);
        r->axis = vec3_of(vec_scale(along, 0.25 * random_int(&s->random, 0, 5)));
    }
}

probe row_probe(const row *r) {
    probe p = {
        .center = r->at, .half = VEC_OF(r->half), .radius = r->radius, .arms = {VEC_OF(r->axis)}};
    const vec part = VEC_OF(r->rotation);
    const double w = r->rotation.w, scale = 2 / (vec_dot(part, part) + w * w);
    for (int i = 0; r->shape == TUFF_COLLIDER_TURNED_BOX && vec_length(part) > 0 && i < 3; i++) {
        const vec arm = vec_axis(i, p.half.v[i]), across = vec_cross(part, arm);
        p.arms[i] = vec_step(vec_step(arm, across, scale * w), vec_cross(part, across), scale);
        p.half.v[i] = 0;
    }
    return p;
}

static void draw_size(scene *s, query_kind kind, row *r) {
    static const double longest[] = {0, 1, 4, 4, 4, 12, 12, 40};
    if (takes_any_shape(kind)) {
        draw_shape(s, r);
    } else if (kind == QUERY_SPHERE || kind == QUERY_SPHERE_CAST) {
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
        const probe shape = row_probe(r);
        r->at.v[1] = ceil((SCENE_MIDDLE + probe_reach(&shape, VEC(0, 1, 0))) * 0x1p16) * 0x1p-16;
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
    static const char *const names[QUERY_KINDS] = {
        "point", "box",  "sphere",  "contacts", "collider",      "collider contacts",
        "sense", "ray",  "any ray", "box cast", "collider cast", "sphere cast",
        "sound", "move", "unstick"};
    static char text[1400];
    const tuff_mover *m = &r->mover;
    snprintf(
        text, sizeof text,
        "\n  %s in scene %" PRIu64 " on %s, bodies %d, sensors %d, unloaded %d, layers %x, mask %x"
        "\n  at %.12g %.12g %.12g, half %.9g %.9g %.9g, radius %.9g, listener %.12g %.12g %.12g"
        "\n  shape %d, axis %.9g %.9g %.9g, rotation %.9g %.9g %.9g %.9g"
        "\n  direction %.9g %.9g %.9g, length %.9g, ignore %" PRIx64
        "\n  mode %d, step %g, snap %g, slope %g, guard %d, unloaded %d"
        "\n  gave flags %x, distance %.9g, point %.12g %.12g %.12g, normal %.9g %.9g %.9g"
        "\n  cell %g %g %g, block %u, part %u, entity %" PRIx64
        ", velocity %.9g %.9g %.9g, sensed %x, contacts %u",
        names[b->kind], s->def.seed, tuff_context_backend(s->context), b->bodies, b->sensors,
        b->unloaded, r->layers, r->mask, XYZ(dvec3_of(r->at)), XYZ(r->half), r->radius,
        XYZ(dvec3_of(r->listener)), r->shape, XYZ(r->axis), XYZ(r->rotation), r->rotation.w,
        XYZ(r->direction), r->length, r->ignore, m->mode, m->step, m->snap, m->max_slope,
        m->edge_guard, m->unloaded, a->flags, a->distance, XYZ(dvec3_of(a->point)), XYZ(a->normal),
        XYZ(a->cell), a->block, a->part, a->entity, XYZ(a->velocity), a->sensed, a->contact_count);
    return text;
}
