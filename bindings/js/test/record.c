/* Plays a run in the village with the native library, and prints its inputs and outputs as JSON:
 * each array's bytes, in hexadecimal. bits.test.js must get the same outputs from those inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "demo/generate.h"
#include "demo/generate_random.h"

enum { ROWS = 500, CONTACTS = 40 * ROWS, TICKS = 30 };

static tuff_context *context;

static void must(tuff_status status) {
    if (status != TUFF_OK) {
        fprintf(stderr, "%s\n", tuff_context_error(context));
        exit(EXIT_FAILURE);
    }
}

static void print(const char *group, const char *name, const void *bytes, size_t size) {
    printf(",\n\"%s.%s\": \"", group, name);
    for (size_t i = 0; i < size; i++) {
        printf("%02x", ((const uint8_t *)bytes)[i]);
    }
    printf("\"");
}

#define PRINT(group, array) print(group, #array, array, sizeof(array))

static tuff_dvec3 place[ROWS], point[ROWS];
static tuff_vec3 heading[ROWS], normal[ROWS];
static tuff_quat turn[ROWS];
static uint8_t kind[ROWS], flags[ROWS];
static float distance[ROWS];
static tuff_cell cell[ROWS];
static tuff_block block[ROWS];
static tuff_entity id[ROWS], entity[ROWS];

static void print_hits(const char *group) {
    PRINT(group, flags);
    PRINT(group, distance);
    PRINT(group, point);
    PRINT(group, normal);
    PRINT(group, cell);
    PRINT(group, block);
    PRINT(group, entity);
}

static float signed_unit(uint64_t *random) {
    return 2.0f * demo_next_unit(random) - 1.0f;
}

static void add_rows(const tuff_world *world, tuff_entities *entities) {
    static tuff_entity_def defs[ROWS];
    must(demo_standing_places(context, world, (tuff_cell){8, 0, 8}, (tuff_cell){55, 127, 55},
                              tuff_default_entity_def().half, 5, ROWS, place));
    uint64_t random = 1;
    for (size_t i = 0; i < ROWS; i++) {
        float numbers[7];
        for (size_t k = 0; k < 7; k++) {
            numbers[k] = signed_unit(&random);
        }
        heading[i] = (tuff_vec3){3 * numbers[0], numbers[1], 3 * numbers[2]};
        turn[i] = (tuff_quat){numbers[3], numbers[4], numbers[5], numbers[6]};
        kind[i] = (uint8_t)(i % 5);
        defs[i] = tuff_default_entity_def();
        defs[i].center = place[i];
        defs[i].velocity = heading[i];
    }
    must(tuff_entities_add(context, entities, defs, ROWS, id));
    must(tuff_entities_commit(context, entities));
    PRINT("input", place);
    PRINT("input", heading);
    PRINT("input", turn);
    PRINT("input", kind);
}

static void play_queries(const tuff_world *world, const tuff_entities *entities) {
    const tuff_positions places = tuff_positions_interleaved(place, 0);
    const tuff_vectors headings = tuff_vectors_interleaved(heading, 0);
    const tuff_hits hits = {.flags = flags,
                            .distance = distance,
                            .point = tuff_positions_out_interleaved(point, 0),
                            .normal = tuff_vectors_out_interleaved(normal, 0),
                            .cell = cell,
                            .block = block,
                            .entity = entity};
    const tuff_rays rays = {
        .count = ROWS, .origin = places, .direction = headings, .length = 40, .ignore = id};
    must(tuff_cast_rays(context, world, entities, &rays, NULL, &hits));
    print_hits("rays");

    tuff_colliders colliders = tuff_default_colliders();
    colliders.count = ROWS;
    colliders.center = places;
    colliders.kinds = kind;
    colliders.half = (tuff_vec3){0.25f, 0.5f, 0.125f};
    colliders.radius = 0.25f;
    colliders.axis = (tuff_vec3){0.125f, 0.5f, 0};
    colliders.rotations = turn;
    colliders.direction = headings;
    colliders.length = 6;
    colliders.ignore = id;
    must(tuff_cast_colliders(context, world, entities, &colliders, NULL, &hits));
    print_hits("colliders");

    tuff_distances near = tuff_default_distances();
    near.count = ROWS;
    near.position = places;
    must(tuff_find_distances(context, world, NULL, &near, NULL, &hits));
    print_hits("distances");

    static uint32_t rows[CONTACTS];
    static tuff_cell cells[CONTACTS];
    const tuff_boxes boxes = {.count = ROWS, .center = places, .half = {0.75f, 1, 0.75f}};
    tuff_contacts contacts = {.capacity = CONTACTS, .row = rows, .cell = cells};
    must(tuff_find_contacts(context, world, entities, &boxes, NULL, &contacts));
    print("contacts", "row", rows, contacts.count * sizeof *rows);
    print("contacts", "cell", cells, contacts.count * sizeof *cells);
}

static void play_moves(const tuff_world *world, tuff_entities *entities) {
    static uint16_t move_flags[ROWS];
    tuff_tick_def tick = tuff_default_tick_def();
    tick.mover.step = 0.6f;
    const tuff_moves moves = {.count = ROWS,
                              .center = tuff_positions_interleaved(place, 0),
                              .half = {0.3f, 0.9f, 0.3f},
                              .motion = tuff_vectors_interleaved(heading, 0)};
    const tuff_move_results moved = {.center = tuff_positions_out_interleaved(point, 0),
                                     .flags = move_flags,
                                     .ground_normal = tuff_vectors_out_interleaved(normal, 0)};
    must(tuff_move_boxes(context, world, NULL, &moves, &tick.mover, &moved));
    print("moves", "center", point, sizeof point);
    print("moves", "flags", move_flags, sizeof move_flags);
    print("moves", "groundNormal", normal, sizeof normal);

    for (int i = 0; i < TICKS; i++) {
        must(tuff_tick_entities(context, world, entities, &tick, NULL));
    }
    const uint64_t hashes[] = {tuff_world_hash(world), tuff_entities_hash(entities)};
    print("ticks", "x", tuff_entities_view(entities).x, ROWS * sizeof(double));
    PRINT("ticks", hashes);
}

int main(void) {
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    must(tuff_context_create(NULL, &context));
    must(tuff_blocks_create(context, &blocks));
    must(tuff_world_create(context, blocks, &world));
    must(tuff_entities_create(context, &entities));
    must(demo_generate(context, &(demo_world_def){3, 64, 48}, blocks, world));
    printf("{\"tickCount\": %d", TICKS);
    add_rows(world, entities);
    play_queries(world, entities);
    play_moves(world, entities);
    puts("}");
    tuff_entities_destroy(entities);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return EXIT_SUCCESS;
}
