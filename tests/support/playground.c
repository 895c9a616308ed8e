#include "support/playground.h"

#include <stdlib.h>

enum { LOW = 8, HIGH = 56, FLOOR = PLAYGROUND_FLOOR, LEDGE = LAST_TYPE + 1, CLEAR_UP_TO = 49 };

bool playground_has_ledge(double x, double z) {
    return x >= LOW && x < LOW + 8 && z >= LOW && z < HIGH;
}

static void build_blocks(scene *s) {
    static const tuff_bounds board = {{0, 0.875f, 0}, {1, 1, 1}};
    static const int clutter[] = {STONE, STONE, SLAB, STAIRS, FENCE, RAMP, GENTLE_RAMP, WATER};
    scene_fill(s, VEC(LOW - 1, FLOOR - 1, LOW - 1), VEC(HIGH, CLEAR_UP_TO + 1, HIGH), STONE);
    scene_fill(s, VEC(LOW, FLOOR, LOW), VEC(HIGH - 1, CLEAR_UP_TO, HIGH - 1), TUFF_AIR);
    scene_fill(s, VEC(HIGH - 6, FLOOR, LOW), VEC(HIGH - 1, FLOOR + 1, LOW + 9), WATER);
    scene_fill(s, VEC(LOW + 10, FLOOR + 5, LOW), VEC(LOW + 24, FLOOR + 5, LOW + 20), STONE);
    for (int i = 0; i < 150; i++) {
        vec cell = random_vec(&s->random, LOW + 9, HIGH);
        cell = vec_snap(VEC(cell.v[0], FLOOR, cell.v[2]), 1);
        scene_fill(s, cell, cell, clutter[random_int(&s->random, 0, COUNT_OF(clutter) - 1)]);
    }
    tuff_part ledge = tuff_default_part();
    ledge.form = TUFF_PART_BOXES;
    ledge.boxes = &board;
    ledge.box_count = 1;
    MUST(s->context, tuff_blocks_add_one_way_part(s->context, s->blocks, LEDGE, &ledge));
    MUST(s->context,
         tuff_world_fill(s->context, s->world,
                         scene_cell(s, VEC(LOW, PLAYGROUND_LEDGE_TOP - 1, LOW)),
                         scene_cell(s, VEC(LOW + 7, PLAYGROUND_LEDGE_TOP - 1, HIGH - 1)), LEDGE));
}

/** Of each four machines, two are lifts, one of them one-way, and two are pistons. */
static void add_entity(scene *s, size_t row) {
    tuff_entity_def def = tuff_default_entity_def();
    tuff_entity_traits traits = tuff_default_entity_traits();
    vec at = vec_snap(random_vec(&s->random, LOW + 2, HIGH - 2), 0x1p-10);
    at.v[1] = FLOOR + 12;
    def.kind = row < PLAYGROUND_SOLIDS ? TUFF_ENTITY_SOLID : TUFF_ENTITY_MOVER;
    if (row < PLAYGROUND_MACHINES) {
        def.half = row % 4 < 2    ? (tuff_vec3){2, 0.25f, 2}
                   : row % 4 == 2 ? (tuff_vec3){0.05f, 1, 2}
                                  : (tuff_vec3){2, 1, 0.5f};
        traits.flags = row % 4 == 1 ? TUFF_TRAIT_ONE_WAY : 0;
        at.v[1] = row % 4 < 2 ? FLOOR - 0.25 : FLOOR + 1;
    } else if (row < PLAYGROUND_SOLIDS) {
        def.half = (tuff_vec3){0.6f, 0.5f, 0.6f};
        traits.flags = TUFF_TRAIT_COLLIDES_WITH_WORLD;
        const double stack = (double)(row % 4), level = (double)(row / 4 % 2);
        at = VEC(20 + 8 * stack + 0.3 * level, FLOOR + 7 + 2 * level, 40);
    } else {
        traits.drag = row % 3 == 0 ? 5 : 0;
    }
    def.center = scene_place(s, at);
    MUST(s->context,
         tuff_entities_add_with_traits(s->context, s->entities, &def, &traits, 1, NULL));
}

playground playground_create(uint64_t seed, size_t movers, int ticks_a_second,
                             tuff_move_mode mode) {
    const size_t count = PLAYGROUND_SOLIDS + movers;
    playground game = {.scene = scene_create((scene_def){.seed = seed,
                                                         .middle = {seed % 2 ? 30000000 : 0, 0, 0},
                                                         .last_type = LAST_TYPE,
                                                         .empty = true}),
                       .def = tuff_default_tick_def(),
                       .support = must_allocate(count, sizeof(tuff_entity)),
                       .crushed_by = must_allocate(count, sizeof(tuff_entity)),
                       .sensed = must_allocate(count, sizeof(tuff_layers)),
                       .wall = must_allocate(count, sizeof(tuff_vec3)),
                       .depth = must_allocate(count, sizeof(float))};
    game.def.seconds = 1.0f / (float)ticks_a_second;
    game.def.mover.mode = mode;
    game.def.mover.step = 0.6f;
    game.def.fluid_layers = WATER_LAYER;
    build_blocks(game.scene);
    for (size_t row = 0; row < count; row++) {
        add_entity(game.scene, row);
    }
    return game;
}

void playground_destroy(playground *game) {
    free(game->support);
    free(game->crushed_by);
    free(game->sensed);
    free(game->wall);
    free(game->depth);
    scene_destroy(game->scene);
}

/** Each goes there and back at its own pace, and then rests for as long. */
static void steer_machine(const playground *game, const tuff_entity_arrays *rows, size_t row) {
    const size_t stroke = (size_t)((row % 5 == 0 ? 0.11f : 1.01f + (float)(row % 3)) /
                                   game->def.seconds),
                 phase = game->ticks / stroke % 4;
    const float speed = (phase == 0   ? 4.0f
                         : phase == 1 ? -4.0f
                                      : 0.0f) /
                        ((float)stroke * game->def.seconds);
    rows->velocity_x[row] = row % 4 == 2 ? speed : row % 8 == 0 ? speed / 2 : 0;
    rows->velocity_y[row] = row % 4 < 2 ? speed : 0;
    rows->velocity_z[row] = row % 4 == 3 ? speed : 0;
}

static void steer_walker(playground *game, const tuff_entity_arrays *rows, size_t row) {
    generator *g = &game->scene->random;
    const int second = (int)(1 / game->def.seconds);
    if (random_one_in(g, 2 * second)) {
        const bool walks = random_one_in(g, 2);
        const vec heading = vec_scale(random_vec(g, -4, 4), walks);
        rows->velocity_x[row] = (float)heading.v[0];
        rows->velocity_z[row] = (float)heading.v[2];
    }
    if (random_one_in(g, 4 * second) && rows->move_flags[row] & TUFF_MOVE_GROUNDED) {
        rows->velocity_y[row] = 13;
    }
}

void playground_steer(playground *game) {
    scene *s = game->scene;
    const tuff_entity_arrays rows = tuff_entities_edit(s->entities);
    for (size_t row = 0; row < rows.count; row++) {
        if (row < PLAYGROUND_MACHINES) {
            steer_machine(game, &rows, row);
        } else {
            steer_walker(game, &rows, row);
        }
    }
    tuff_separate_def apart = tuff_default_separate_def();
    apart.limit = 2 * game->def.seconds;
    MUST(s->context, tuff_separate_entities(s->context, s->world, s->entities, &apart, NULL));
    if (random_one_in(&s->random, 10)) {
        vec cell = random_vec(&s->random, LOW + 9, HIGH);
        cell = vec_snap(VEC(cell.v[0], FLOOR, cell.v[2]), 1);
        scene_fill(s, cell, cell, random_one_in(&s->random, 2) ? WATER : TUFF_AIR);
    }
}

uint64_t playground_tick(playground *game) {
    scene *s = game->scene;
    const size_t count = tuff_entities_view(s->entities).count;
    size_t slept = 0;
    tuff_tick_results out = tuff_default_tick_results();
    out.moved.support_entity = game->support;
    out.moved.sensed = game->sensed;
    out.wall_normal = tuff_vectors_out_interleaved(game->wall, 0);
    out.crushed_by = game->crushed_by;
    out.fluid_depth = game->depth;
    out.sleeping_rows = &slept;
    MUST(s->context, tuff_tick_entities(s->context, s->world, s->entities, &game->def, &out));
    game->ticks++;
    game->slept += slept;
    uint64_t hash =
        hash_bytes(tuff_entities_hash(s->entities), game->support, count * sizeof *game->support);
    hash = hash_bytes(hash, game->crushed_by, count * sizeof *game->crushed_by);
    hash = hash_bytes(hash, game->sensed, count * sizeof *game->sensed);
    hash = hash_bytes(hash, game->wall, count * sizeof *game->wall);
    return hash_bytes(hash, game->depth, count * sizeof *game->depth);
}
