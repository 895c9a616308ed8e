#include "crowds/crowd.h"

#include <stdlib.h>

#define GRAIN (1.0 / 64)

static vec random_place(crowd *c) {
    vec at = random_vec(&c->random, 0, c->side);
    const double ground = at.v[0] / 8 + at.v[1] / c->side;
    const int arena = random_int(&c->random, 0, 8), across = arena % 3, along = arena / 3;
    switch (c->layout) {
    case SPARSE:
        return VEC(at.v[0] * 30, ground, at.v[2] * 30);
    case ARENAS:
        return VEC(at.v[0] / 3 + across * 65536, ground, at.v[2] / 3 + along * 40000);
    case WORLD_APART:
        return VEC(at.v[0] / 3 + across * 0x1p32, ground + (arena == 4) * 1e6,
                   at.v[2] / 3 - along * 1e9);
    case SEAM: /* The outliers put the middle of the bounds half a coarse wrap away. */
        return random_one_in(&c->random, 50)
                   ? VEC(286083, 0, 286083)
                   : VEC(at.v[0] - c->side / 2, ground, at.v[2] - c->side / 2);
    case TOWER:
        return VEC(at.v[0] * 4 / c->side, at.v[1] * c->side / 8, at.v[2] * 4 / c->side);
    case HEAP:
        return arena < 2 ? vec_scale(at, 0.5 / c->side) : VEC(at.v[0], ground, at.v[2]);
    case LINE:
        return c->seed % 2 ? VEC(at.v[0] * c->side, 0, 0) : VEC(0, 0, at.v[2] * c->side);
    case CLOUD:
        return vec_scale(at, 0.4);
    default:
        return VEC(at.v[0], ground, at.v[2]);
    }
}

static tuff_layers random_layers(crowd *c, int spread) {
    return 1u << random_int(&c->random, 0, 3) * spread;
}

static tuff_entity_def random_member(crowd *c, vec corner) {
    const int variant = c->seed / LAYOUTS;
    tuff_entity_def def = tuff_default_entity_def();
    def.center = dvec3_of(vec_add(corner, vec_snap(random_place(c), GRAIN)));
    def.half = (tuff_vec3){0.3125f, 0.875f, 0.3125f};
    if (variant % 2) {
        const double largest = random_one_in(&c->random, 200)  ? 40
                               : random_one_in(&c->random, 20) ? 4
                                                               : 1;
        const double size = random_real(&c->random, 0, largest);
        def.half = vec3_of(vec_snap(random_vec(&c->random, 0, size), GRAIN));
        def.kind = random_one_in(&c->random, 5) ? (tuff_entity_kind)random_int(&c->random, 1, 2)
                                                : def.kind;
    }
    if (variant % 3) {
        const int spread = variant % 3 == 1 ? 1 : 9;
        def.collision_layers = random_layers(c, spread);
        def.collision_mask = random_one_in(&c->random, 4) ? random_layers(c, spread) : 0;
    }
    return def;
}

crowd *crowd_create(int seed, size_t count) {
    crowd *c = must_allocate(1, sizeof *c);
    *c = (crowd){.random = {(uint64_t)seed},
                 .layout = (layout)(seed % LAYOUTS),
                 .seed = seed,
                 .side = sqrt((double)count)};
    MUST(NULL, tuff_context_create(NULL, &c->context));
    OK(tuff_entities_create(c->context, &c->entities));
    const vec corner = seed % 4 == 3 ? VEC(-3e9, 1e9, 2e9) : VEC(-9, -3, -20);
    for (size_t i = 0; i < count; i++) {
        const tuff_entity_def def = random_member(c, corner);
        OK(tuff_entities_add(c->context, c->entities, &def, 1, NULL));
    }
    OK(tuff_entities_commit(c->context, c->entities));
    c->view = tuff_entities_view(c->entities);
    return c;
}

void crowd_destroy(crowd *c) {
    tuff_entities_destroy(c->entities);
    tuff_context_destroy(c->context);
    free(c);
}

void check_crowds(void (*check)(crowd *c)) {
    for (int seed = 0; seed < (int)seed_count((uint64_t)6 * LAYOUTS); seed++) {
        crowd *c = crowd_create(seed, seed % 5 ? 1000 + (size_t)seed % 100 : (size_t)seed % 97 + 1);
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            OK(tuff_context_set_backend(c->context, tuff_backend_name(i)));
            tuff_entities_edit(c->entities).x[i % c->view.count] += GRAIN;
            OK(tuff_entities_commit(c->context, c->entities));
            check(c);
        }
        crowd_destroy(c);
    }
}

vec center_of(const crowd *c, size_t row) {
    return VEC(c->view.x[row], c->view.y[row], c->view.z[row]);
}

vec half_of(const crowd *c, size_t row) {
    return VEC(c->view.half_x[row], c->view.half_y[row], c->view.half_z[row]);
}

vec place_near_member(crowd *c, double reach) {
    const vec center = center_of(c, random_bits(&c->random) % c->view.count);
    return vec_add(center, vec_snap(random_vec(&c->random, -reach, reach), GRAIN));
}

double overlap_of(vec center, vec half, vec other_center, vec other_half) {
    const double x = half.v[0] + other_half.v[0] - fabs(center.v[0] - other_center.v[0]),
                 y = half.v[1] + other_half.v[1] - fabs(center.v[1] - other_center.v[1]),
                 z = half.v[2] + other_half.v[2] - fabs(center.v[2] - other_center.v[2]),
                 least = x < y ? x : y;
    return least < z ? least : z;
}

bool rows_accept(const crowd *c, size_t one, size_t other) {
    return !(c->view.collision_mask[one] & c->view.collision_layers[other]) &&
           !(c->view.collision_mask[other] & c->view.collision_layers[one]);
}

tuff_filter random_filter(crowd *c, size_t rows) {
    static tuff_layers layers[1024], masks[1024];
    const int spread = c->seed / LAYOUTS % 3 == 1 ? 1 : 9;
    for (size_t row = 0; row < rows; row++) {
        layers[row] = random_one_in(&c->random, 3) ? random_layers(c, spread) : TUFF_LAYERS_ALL;
        masks[row] = random_one_in(&c->random, 4) ? random_layers(c, spread) : 0;
    }
    tuff_filter filter = tuff_default_filter();
    filter.sensors = random_one_in(&c->random, 2);
    filter.layers = layers[0];
    filter.mask = masks[0];
    filter.row_layers = random_one_in(&c->random, 2) ? layers : NULL;
    filter.row_masks = random_one_in(&c->random, 2) ? masks : NULL;
    return filter;
}

bool filter_shows(const crowd *c, const tuff_filter *filter, size_t row, size_t entity) {
    const tuff_layers layers = c->view.collision_layers[entity];
    return (filter->sensors || c->view.kind[entity] != TUFF_ENTITY_AREA) &&
           layers & (filter->row_layers ? filter->row_layers[row] : filter->layers) &&
           !(layers & (filter->row_masks ? filter->row_masks[row] : filter->mask));
}
