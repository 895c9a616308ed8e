#include "support/recording.h"

#include <math.h>
#include <stdlib.h>

#include "support/playground.h"

#define ROOM 100000

uint64_t record_batch(uint64_t hash, const scene *s, tuff_context *context, const batch *b) {
    answer *answers = ask_batch(s, context, b, PLAIN_LAYOUT);
    hash = hash_bytes(hash, answers, b->count * sizeof *answers);
    free(answers);
    return hash;
}

static uint64_t record_ids(uint64_t hash, const tuff_entity *ids, size_t count) {
    MUST(NULL, count <= ROOM ? TUFF_OK : TUFF_ERROR_LIMIT);
    return hash_bytes(hash + count, ids, count * sizeof *ids);
}

static uint64_t record_depths(uint64_t hash, tuff_context *context, const tuff_entities *entities,
                              const tuff_pairs *pairs) {
    const size_t count = pairs->count;
    float *depths = must_allocate(4 * count + 1, sizeof *depths);
    MUST(context, tuff_measure_pairs(context, entities, pairs, depths,
                                     tuff_vectors_out_f32(depths + count, depths + 2 * count,
                                                          depths + 3 * count)));
    hash = hash_bytes(hash, depths, 4 * count * sizeof *depths);
    free(depths);
    return hash;
}

uint64_t record_pairs(uint64_t hash, tuff_context *context, const tuff_entities *entities) {
    tuff_entity *ids = must_allocate(2 * ROOM, sizeof *ids);
    tuff_pairs pairs = {.capacity = ROOM, .first = ids, .second = ids + ROOM};
    MUST(context, tuff_find_pairs(context, entities, &pairs));
    hash = record_ids(record_ids(hash, pairs.first, pairs.count), pairs.second, pairs.count);
    MUST(context,
         tuff_find_neighbors(context, entities, &(tuff_neighbor_def){3, 0.25f}, NULL, &pairs));
    hash = record_ids(record_ids(hash, pairs.first, pairs.count), pairs.second, pairs.count);
    hash = record_depths(hash, context, entities, &pairs);

    const tuff_plane planes[] = {{{0.6f, 0, -0.8f}, 1}, {{-0.6f, 0.1f, -0.8f}, 1}};
    const tuff_camera camera = {{0.1, 0.2, -9}, planes, COUNT_OF(planes), TUFF_LAYERS(1)};
    tuff_visible visible = {.capacity = ROOM, .entity = ids};
    MUST(context, tuff_cull_entities(context, entities, &camera, &visible));
    hash = record_ids(hash, ids, visible.count);
    free(ids);
    return hash;
}

uint64_t record_ticks(uint64_t hash, scene *s, int ticks) {
    tuff_entity *ids = must_allocate(2 * ROOM, sizeof *ids);
    tuff_step_def def = tuff_default_step_def();
    def.mover.step = 0.6f;
    while (ticks-- > 0) {
        scene_edit_world(s);
        MUST(s->context, tuff_step_entities(s->context, s->world, s->entities, &def, NULL));
        tuff_area_events events = {.capacity = ROOM, .area = ids, .entity = ids + ROOM};
        MUST(s->context, tuff_take_area_events(s->context, s->entities, &events));
        hash = record_ids(record_ids(hash, events.area, events.count), events.entity, events.count);
        hash = record_pairs(hash, s->context, s->entities);
    }
    free(ids);
    const uint64_t state[] = {tuff_world_hash(s->world), tuff_entities_hash(s->entities)};
    return hash_bytes(hash, state, sizeof state);
}

uint64_t record_playground(uint64_t hash, uint64_t seed, const char *backend) {
    playground game = playground_create(seed, 60, 20, (tuff_move_mode)(seed % 2));
    MUST(game.scene->context, tuff_context_set_backend(game.scene->context, backend));
    for (int tick = 0; tick < 20; tick++) {
        playground_steer(&game);
        hash = hash * 31 + playground_tick(&game);
    }
    playground_destroy(&game);
    return hash;
}

void launch_ship(scene *s) {
    tuff_world *grid = NULL;
    MUST(s->context, tuff_world_create(s->context, s->blocks, &grid));
    MUST(s->context,
         tuff_world_fill(s->context, grid, (tuff_cell){-4, -1, -4}, (tuff_cell){3, -1, 3}, STONE));
    for (int64_t i = 0; i < 16; i++) {
        const tuff_block id = (tuff_block)random_int(&s->random, 0, s->def.last_type);
        MUST(s->context, tuff_world_set_cell(s->context, grid,
                                             (tuff_cell){i % 4 * 2 - 4, 0, i / 4 * 2 - 4}, id));
    }
    const vec axis = random_vec(&s->random, -0.5, 0.5);
    const tuff_vec3 turn = vec3_of(axis);
    tuff_ship ship = tuff_default_ship();
    ship.grid = grid;
    ship.rotation = (tuff_quat){turn.x, turn.y, turn.z, (float)sqrt(1 - vec_dot(axis, axis))};
    tuff_entity_def def = tuff_default_entity_def();
    def.kind = TUFF_ENTITY_SOLID;
    def.center = scene_place(s, scene_random_place(s, 4));
    MUST(s->context, tuff_entities_add_ships(s->context, s->entities, &def, &ship, 1, NULL));
    MUST(s->context, tuff_entities_commit(s->context, s->entities));
    tuff_world_destroy(grid);
}

static tuff_shape *make_octahedron(tuff_context *context, generator *g) {
    static const uint32_t triangles[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                         2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    tuff_dvec3 corners[6];
    for (int i = 0; i < 6; i++) {
        corners[i] = dvec3_of(vec_add(vec_axis(i / 2, i % 2 ? -1 : 1), random_vec(g, -0.3, 0.3)));
    }
    const tuff_mesh mesh = {corners, 6, triangles, 8, false};
    tuff_shape *shape = NULL;
    MUST(context, tuff_shape_from_mesh(context, &mesh, &shape));
    return shape;
}

uint64_t record_shape(uint64_t hash, tuff_context *context, uint64_t seed) {
    enum { COUNT = 100 };
    generator g = {seed};
    tuff_shape *shape = make_octahedron(context, &g);
    uint8_t bytes[4096];
    size_t size = 0;
    MUST(context, tuff_shape_write(context, shape, bytes, sizeof bytes, &size));
    hash = hash_bytes(hash, bytes, size);

    float points[3][COUNT], distances[COUNT];
    tuff_vec3 directions[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            points[axis][i] = (float)random_real(&g, -1, 1);
        }
        directions[i] = vec3_of(random_vec(&g, -1, 1));
    }
    MUST(context,
         tuff_shape_test_points(context, shape, tuff_vectors_f32(points[0], points[1], points[2]),
                                COUNT, bytes));
    const tuff_rays rays = {
        .count = COUNT,
        .origin = tuff_positions_f32((tuff_dvec3){0, 0, 0}, points[0], points[1], points[2]),
        .direction = tuff_vectors_interleaved(directions, 0),
        .length = 3};
    tuff_vec3 normals[COUNT];
    MUST(context,
         tuff_shape_cast_rays(context, shape, &rays,
                              &(tuff_hits){.distance = distances,
                                           .normal = tuff_vectors_out_interleaved(normals, 0)}));
    tuff_shape_destroy(shape);
    hash = hash_bytes(hash_bytes(hash, bytes, COUNT), distances, sizeof distances);
    return hash_bytes(hash, normals, sizeof normals);
}
