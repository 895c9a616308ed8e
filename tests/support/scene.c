#include "support/scene.h"

#include <stdlib.h>

#define DIM TUFF_CHUNK_DIM
#define SPREAD 14
#define FAR_AWAY 6400000

scene_def scene_def_from_seed(uint64_t seed) {
    static const int last_types[] = {LAST_PLAIN_CUBE, LAST_TYPE, LAST_BOXES, LAST_CUBE, LAST_TYPE};
    static const tuff_cell middles[] = {{0, 0, 0},
                                        {0, 0, 0},
                                        {-96, 64, 4096},
                                        {30000000, 32, -30000000},
                                        {-1000000000, 1000000000, 1000000000},
                                        {WORLD_EDGE, 0, -WORLD_EDGE},
                                        {0, 0, 0}};
    generator g = {~seed};
    scene_def def = {.seed = seed,
                     .middle = middles[seed % COUNT_OF(middles)],
                     .last_type = last_types[seed % COUNT_OF(last_types)],
                     .aligned = seed % 3 == 2};
    def.bodies = random_one_in(&g, 2) ? (size_t)random_int(&g, 1, 150) : 0;
    def.far_chunks = random_one_in(&g, 3) ? random_int(&g, 1, 12) : 0;
    return def;
}

tuff_dvec3 scene_place(const scene *s, vec local) {
    vec from_middle = vec_sub(local, VEC(SCENE_MIDDLE, SCENE_MIDDLE, SCENE_MIDDLE));
    return dvec3_of(vec_add(VEC_OF(s->def.middle), from_middle));
}

vec scene_local(const scene *s, tuff_dvec3 place) {
    vec from_middle = vec_sub(VEC_OF(place), VEC_OF(s->def.middle));
    return vec_add(from_middle, VEC(SCENE_MIDDLE, SCENE_MIDDLE, SCENE_MIDDLE));
}

tuff_cell scene_cell(const scene *s, vec local) {
    tuff_dvec3 corner = scene_place(s, vec_snap(local, 1));
    return (tuff_cell){(int64_t)corner.x, (int64_t)corner.y, (int64_t)corner.z};
}

static vec clamp_to_world(const scene *s, vec local) {
    vec low = scene_local(s, (tuff_dvec3){-WORLD_EDGE, -WORLD_EDGE, -WORLD_EDGE});
    for (int axis = 0; axis < 3; axis++) {
        double high = low.v[axis] + 2 * (double)WORLD_EDGE;
        local.v[axis] = local.v[axis] >= high ? high - 1 : fmax(local.v[axis], low.v[axis]);
    }
    return local;
}

bool scene_in_world(const scene *s, vec local) {
    return vec_distance(local, clamp_to_world(s, local)) == 0;
}

vec scene_random_place(scene *s, double spread) {
    vec place = random_vec(&s->random, SCENE_MIDDLE - spread, SCENE_MIDDLE + spread);
    /* Places beyond the world's edge are mirrored back in. */
    place = vec_step(place, vec_sub(clamp_to_world(s, place), place), 2);
    return vec_snap(place, s->def.aligned ? 0.25 : 0x1p-16);
}

tuff_layers scene_random_layers(scene *s) {
    int choice = random_int(&s->random, 0, 31);
    return choice < 8 ? TUFF_LAYERS_ALL
                      : (tuff_layers)(choice % 16) | (choice >= 20 ? TUFF_LAYERS_WORLD : 0);
}

tuff_layers scene_random_mask(scene *s) {
    static const tuff_layers masks[] = {1, 2, 4, 9, 1, 2, TUFF_LAYERS_WORLD, TUFF_LAYERS_ALL};
    return random_one_in(&s->random, 3) ? masks[random_int(&s->random, 0, 7)] : TUFF_LAYERS_NONE;
}

static void mirror_box(scene *s, vec from, vec to, int id, bool loaded) {
    for (int x = (int)from.v[0]; x <= (int)to.v[0]; x++) {
        for (int y = (int)from.v[1]; y <= (int)to.v[1]; y++) {
            for (int z = (int)from.v[2]; z <= (int)to.v[2]; z++) {
                s->model.cells[x][y][z] = (uint8_t)id;
                s->model.loaded[x / DIM][y / DIM][z / DIM] = loaded;
            }
        }
    }
}

void scene_fill(scene *s, vec from, vec to, int id) {
    for (int axis = 0; axis < 3; axis++) {
        from.v[axis] = fmax(from.v[axis], 0);
        to.v[axis] = fmin(to.v[axis], MODEL_SIZE - 1);
    }
    from = clamp_to_world(s, from);
    to = clamp_to_world(s, to);
    MUST(s->context, tuff_world_fill(s->context, s->world, scene_cell(s, from), scene_cell(s, to),
                                     (tuff_block)id));
    mirror_box(s, from, to, id, true);
}

static tuff_block random_type(scene *s) {
    bool plain = random_one_in(&s->random, 4);
    return (tuff_block)random_int(&s->random, 0, plain ? LAST_PLAIN_CUBE : s->def.last_type);
}

/** Often beside a chunk's border, where overhangs cross it. */
static vec random_cell(scene *s) {
    vec cell = vec_snap(scene_random_place(s, SPREAD), 1);
    if (random_one_in(&s->random, 3)) {
        int axis = random_int(&s->random, 0, 2);
        cell.v[axis] = SCENE_MIDDLE - random_int(&s->random, 0, 1);
    }
    return clamp_to_world(s, cell);
}

static void scatter(scene *s, size_t count, bool one_by_one) {
    tuff_cell *cells = must_allocate(count, sizeof *cells);
    tuff_block *ids = must_allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        vec cell = random_cell(s);
        cells[i] = scene_cell(s, cell);
        ids[i] = random_type(s);
        mirror_box(s, cell, cell, ids[i], true);
        if (one_by_one) {
            MUST(s->context, tuff_world_set_cell(s->context, s->world, cells[i], ids[i]));
        }
    }
    if (!one_by_one) {
        MUST(s->context, tuff_world_set_cells(s->context, s->world, cells, count, ids));
    }
    free(cells);
    free(ids);
}

static void replace_chunk(scene *s, vec corner) {
    tuff_block *ids = must_allocate(TUFF_CHUNK_CELLS, sizeof *ids);
    int rarity = random_one_in(&s->random, 2) ? 30 : 1000;
    for (size_t i = 0; i < TUFF_CHUNK_CELLS; i++) {
        size_t x = i / DIM / DIM, y = i / DIM % DIM, z = i % DIM;
        vec cell = vec_add(corner, VEC(x, y, z));
        ids[i] = random_one_in(&s->random, rarity) ? random_type(s) : TUFF_AIR;
        mirror_box(s, cell, cell, ids[i], true);
    }
    MUST(s->context,
         tuff_world_set_chunk(s->context, s->world, tuff_chunk_of(scene_cell(s, corner)), ids,
                              TUFF_ORDER_XYZ));
    free(ids);
}

void scene_edit_world(scene *s) {
    vec cell = random_cell(s), corner = vec_snap(cell, DIM);
    vec far_corner = vec_add(corner, VEC(DIM - 1, DIM - 1, DIM - 1));
    switch (random_int(&s->random, 0, 11)) {
    case 0:
        MUST(s->context,
             tuff_world_drop_chunk(s->context, s->world, tuff_chunk_of(scene_cell(s, corner))));
        mirror_box(s, corner, far_corner, TUFF_AIR, false);
        break;
    case 1:
        scene_fill(s, corner, far_corner, corner.v[1] < SCENE_MIDDLE ? random_type(s) : TUFF_AIR);
        break;
    case 2:
        replace_chunk(s, corner);
        break;
    case 3:
    case 4:
    case 5: {
        vec to = vec_add(cell, vec_snap(random_vec(&s->random, 0, 5), 1));
        scene_fill(s, cell, to, random_type(s));
        break;
    }
    default:
        scatter(s, 100, random_one_in(&s->random, 2));
    }
}

/** From an arrow to a ship. */
static vec random_body_half(scene *s) {
    static const double largest[] = {0, 0.1, 0.1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3};
    vec half = random_vec(&s->random, 0, largest[random_int(&s->random, 0, 15)]);
    if (random_one_in(&s->random, 30)) {
        int axis = random_int(&s->random, 0, 2);
        half.v[axis] = random_one_in(&s->random, 3) ? TUFF_MAX_SIZE : 40;
    }
    tuff_vec3 rounded = vec3_of(half);
    return s->def.aligned ? vec_scale(vec_snap(vec_scale(half, -1), 0.25), -1) : VEC_OF(rounded);
}

static void add_body(scene *s) {
    model_body *body = &s->model.bodies[s->model.body_count++];
    tuff_entity_def def = tuff_default_entity_def();
    def.kind = (tuff_entity_kind)random_int(&s->random, 0, 2);
    def.center = scene_place(s, body->center = scene_random_place(s, SPREAD));
    def.half = vec3_of(body->half = random_body_half(s));
    def.velocity = vec3_of(random_vec(&s->random, -5, 5));
    def.collision_layers = scene_random_layers(s);
    def.collision_mask = scene_random_mask(s);
    def.audio_mask = scene_random_mask(s);
    def.render_layers = scene_random_layers(s);
    body->material = (material){def.collision_layers, def.collision_mask, def.audio_mask,
                                def.kind == TUFF_ENTITY_AREA};
    body->solid = def.kind == TUFF_ENTITY_SOLID;
    MUST(s->context, tuff_entities_add(s->context, s->entities, &def, 1, &body->id));
}

void scene_edit_bodies(scene *s) {
    for (size_t i = 0; i < s->model.body_count; i++) {
        model_body *body = &s->model.bodies[i];
        size_t row = 0;
        if (random_one_in(&s->random, 10)) {
            MUST(s->context, tuff_entities_remove(s->context, s->entities, &body->id, 1));
            *body = s->model.bodies[--s->model.body_count];
            add_body(s);
        } else if (random_one_in(&s->random, 2) &&
                   tuff_entities_find(s->entities, body->id, &row)) {
            tuff_entity_arrays arrays = tuff_entities_edit(s->entities);
            tuff_dvec3 center = scene_place(s, body->center = scene_random_place(s, SPREAD));
            tuff_vec3 half = vec3_of(body->half = random_body_half(s));
            arrays.x[row] = center.x;
            arrays.y[row] = center.y;
            arrays.z[row] = center.z;
            arrays.half_x[row] = half.x;
            arrays.half_y[row] = half.y;
            arrays.half_z[row] = half.z;
        }
    }
    MUST(s->context, tuff_entities_commit(s->context, s->entities));
}

static void add_far_chunks(scene *s) {
    int64_t last = FAR_AWAY + (int64_t)s->def.far_chunks * DIM - 1;
    MUST(s->context,
         tuff_world_fill(s->context, s->world, (tuff_cell){FAR_AWAY, FAR_AWAY, FAR_AWAY},
                         (tuff_cell){last, last, last}, STONE));
}

/** They touch nothing, not even each other. */
static void add_far_bodies(scene *s) {
    tuff_entity_def def = tuff_default_entity_def();
    for (int i = 0; i < 20 * s->def.far_chunks; i++) {
        def.center = (tuff_dvec3){FAR_AWAY + i, i % 2 ? FAR_AWAY : -FAR_AWAY, FAR_AWAY};
        MUST(s->context, tuff_entities_add(s->context, s->entities, &def, 1, NULL));
    }
}

static void add_terrain(scene *s) {
    if (random_one_in(&s->random, 2)) {
        scene_fill(s, VEC(0, 0, 0), VEC(63, 63, 63), TUFF_AIR);
    }
    if (random_one_in(&s->random, 3)) {
        scene_fill(s, VEC(0, 0, 32), VEC(31, 31, 63), STONE);
    }
    scene_fill(s, VEC(20, 30, 20), VEC(43, 31, 43), DIRT);
    scatter(s, 600, false);
    for (int i = 0; i < 6; i++) {
        scene_edit_world(s);
    }
}

scene *scene_create(scene_def def) {
    scene *s = must_allocate(1, sizeof *s);
    s->def = def;
    s->random.state = def.seed;
    s->model.chunk_dim = DIM;
    MUST(NULL, tuff_context_create(NULL, &s->context));
    MUST(s->context, tuff_blocks_create(s->context, &s->blocks));
    palette_define(s->context, s->blocks, s->model.types, def.last_type, def.seed);
    if (def.disguised) {
        palette_disguise(s->context, s->blocks);
    }
    MUST(s->context, tuff_world_create(s->context, s->blocks, &s->world));
    MUST(s->context, tuff_entities_create(s->context, &s->entities));
    if (def.far_chunks > 0) {
        add_far_chunks(s);
    }
    if (!def.empty) {
        add_terrain(s);
    }
    for (size_t i = 0; i < def.bodies; i++) {
        add_body(s);
    }
    add_far_bodies(s);
    MUST(s->context, tuff_entities_commit(s->context, s->entities));
    return s;
}

void scene_destroy(scene *s) {
    for (int id = 0; id < MODEL_TYPES; id++) {
        for (size_t i = 0; i < s->model.types[id].part_count; i++) {
            free(s->model.types[id].parts[i].solid.hulls);
        }
    }
    tuff_entities_destroy(s->entities);
    tuff_world_destroy(s->world);
    tuff_blocks_destroy(s->blocks);
    tuff_context_destroy(s->context);
    free(s);
}
