#include "oracle/model.h"

#include <stdlib.h>

#define NEAR 0.01

bool materials_interact(material a, material b) {
    return !(a.mask & b.layers) && !(b.mask & a.layers) && a.mask != UINT32_MAX &&
           b.mask != UINT32_MAX;
}

static bool rule_accepts(rule what, material thing, bool solid) {
    bool seen = (what.layers & thing.layers) && !(what.mask & thing.layers);
    switch (what.kind) {
    case RULE_QUERY:
        return seen && (what.sensors || !thing.sensor);
    case RULE_SENSE:
        return seen && thing.sensor;
    case RULE_MOVER:
        return solid &&
               materials_interact((material){.layers = what.layers, .mask = what.mask}, thing);
    default:
        return solid && !(thing.audio_mask & what.layers) && thing.audio_mask != UINT32_MAX;
    }
}

static void offer(colliders *out, const probe *p, collider thing) {
    convex bounds = {vec_add(thing.piece.min, thing.corner), vec_add(thing.piece.max, thing.corner),
                     NULL};
    probe boxed = *p;
    boxed.radius = 0;
    span within;
    if (!convex_span(&bounds, &boxed, p->radius + NEAR, &within)) {
        return;
    }
    if (out->count == out->capacity) {
        out->capacity = 2 * out->capacity + 64;
        collider *grown = realloc(out->items, out->capacity * sizeof *grown);
        if (!grown) {
            abort();
        }
        out->items = grown;
    }
    out->items[out->count++] = thing;
}

static void gather_cell(const model *scene, const probe *p, rule what, const int cell[3],
                        colliders *out) {
    collider thing = {.corner = VEC(cell[0], cell[1], cell[2]),
                      .block = scene->cells[cell[0]][cell[1]][cell[2]]};
    const model_type *type = &scene->types[thing.block];
    for (thing.part = 0; thing.part < type->part_count; thing.part++) {
        const model_part *part = &type->parts[thing.part];
        if (!rule_accepts(what, part->material, !part->material.sensor)) {
            continue;
        }
        thing.layers = part->material.layers;
        for (size_t i = 0; i < part->solid.count; i++) {
            thing.piece = part->solid.pieces[i];
            offer(out, p, thing);
        }
    }
}

static void gather_chunk(const model *scene, const probe *p, const int chunk[3], colliders *out) {
    int dim = scene->chunk_dim;
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        within = within && chunk[axis] >= 0 && chunk[axis] * dim < MODEL_SIZE;
    }
    if (!within || !scene->loaded[chunk[0]][chunk[1]][chunk[2]]) {
        offer(out, p,
              (collider){.piece.max = VEC(dim, dim, dim),
                         .corner = VEC(chunk[0] * dim, chunk[1] * dim, chunk[2] * dim),
                         .missing = true});
    }
}

static void gather_bodies(const model *scene, const probe *p, rule what, colliders *out) {
    for (size_t i = 0; i < scene->body_count; i++) {
        const model_body *body = &scene->bodies[i];
        if (body->id != what.ignore && rule_accepts(what, body->material, body->solid)) {
            offer(out, p,
                  (collider){.piece = {vec_scale(body->half, -1), body->half, NULL},
                             .corner = body->center,
                             .body = body->id,
                             .layers = body->material.layers});
        }
    }
}

/** The cubes of side `unit` that an overhang could reach the path from. */
static void find_range(const probe *p, int unit, int low[3], int high[3]) {
    vec end = vec_step(p->center, p->direction, p->length);
    for (int axis = 0; axis < 3; axis++) {
        double reach = probe_reach(p, vec_axis(axis, 1)) + 1 + NEAR;
        low[axis] = (int)floor((fmin(p->center.v[axis], end.v[axis]) - reach) / unit);
        high[axis] = (int)floor((fmax(p->center.v[axis], end.v[axis]) + reach) / unit);
    }
}

void model_gather(const model *scene, const probe *p, rule what, colliders *out) {
    int low[3], high[3], at[3];
    out->count = 0;
    find_range(p, 1, low, high);
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = low[axis] < 0 ? 0 : low[axis];
        high[axis] = high[axis] >= MODEL_SIZE ? MODEL_SIZE - 1 : high[axis];
    }
    for (at[0] = low[0]; at[0] <= high[0]; at[0]++) {
        for (at[1] = low[1]; at[1] <= high[1]; at[1]++) {
            for (at[2] = low[2]; at[2] <= high[2]; at[2]++) {
                if (scene->cells[at[0]][at[1]][at[2]]) {
                    gather_cell(scene, p, what, at, out);
                }
            }
        }
    }
    if (what.bodies) {
        gather_bodies(scene, p, what, out);
    }
    if (what.missing_chunks) {
        find_range(p, scene->chunk_dim, low, high);
        for (at[0] = low[0]; at[0] <= high[0]; at[0]++) {
            for (at[1] = low[1]; at[1] <= high[1]; at[1]++) {
                for (at[2] = low[2]; at[2] <= high[2]; at[2]++) {
                    gather_chunk(scene, p, at, out);
                }
            }
        }
    }
}

double collider_gap(const collider *thing, probe p) {
    p.center = vec_sub(p.center, thing->corner);
    return convex_gap(&thing->piece, &p);
}

double collider_gap_along(const collider *thing, probe p, vec axis) {
    p.center = vec_sub(p.center, thing->corner);
    return convex_gap_along(&thing->piece, &p, axis);
}

bool collider_span(const collider *thing, probe p, double margin, span *out) {
    p.center = vec_sub(p.center, thing->corner);
    return convex_span(&thing->piece, &p, margin, out);
}

double colliders_gap(const colliders *near, probe p) {
    double gap = INFINITY;
    for (size_t i = 0; i < near->count; i++) {
        gap = fmin(gap, collider_gap(&near->items[i], p));
    }
    return gap;
}
