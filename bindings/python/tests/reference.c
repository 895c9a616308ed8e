/* Asks the shared C library what the Python package is asked.
 *
 * usage: reference bits|time SAVED_WORLD ROWS_FILE
 *
 * The file has ROWS positions as doubles, and then ROWS directions as floats. `bits` writes the
 * results' bytes. `time` casts the rays once for each line that it reads, and answers with the
 * seconds of CPU time; a line that begins with "a" asks for all fields, and another for distances.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tuff/io.h"

enum { ROWS = 65536, FEW = 1000, TICKS = 20 };

static tuff_context *context;
static tuff_dvec3 place[ROWS], point[ROWS];
static tuff_vec3 heading[ROWS], normal[ROWS];
static uint8_t flags[ROWS], part[ROWS];
static float distance[ROWS];
static tuff_cell cell[ROWS];
static tuff_block block[ROWS];
static tuff_entity entity[ROWS];

static void must(tuff_status status) {
    if (status != TUFF_OK) {
        fprintf(stderr, "%s\n", tuff_context_error(context));
        exit(EXIT_FAILURE);
    }
}

#define WRITE(array, count) fwrite(array, sizeof *(array), count, stdout)

static void write_hits(size_t count) {
    WRITE(flags, count);
    WRITE(distance, count);
    WRITE(point, count);
    WRITE(normal, count);
    WRITE(cell, count);
    WRITE(block, count);
    WRITE(part, count);
    WRITE(entity, count);
}

static void write_bits(const tuff_world *world, tuff_entities *entities, const tuff_rays *rays,
                       const tuff_hits *hits) {
    must(tuff_cast_rays(context, world, entities, rays, NULL, hits));
    write_hits(ROWS);

    const tuff_sphere_casts spheres = {.count = FEW,
                                       .origin = rays->origin,
                                       .direction = rays->direction,
                                       .length = 8,
                                       .radius = 0.4f};
    must(tuff_cast_spheres(context, world, entities, &spheres, NULL, hits));
    write_hits(FEW);

    tuff_cameras cameras = tuff_default_cameras();
    cameras.count = 8;
    cameras.position = rays->origin;
    const tuff_ray_pattern pattern = tuff_default_ray_pattern();
    must(tuff_cast_cameras(context, world, entities, &cameras, &pattern, NULL, hits));
    write_hits(cameras.count * pattern.width * pattern.height);

    static uint16_t move_flags[FEW];
    tuff_tick_def tick = tuff_default_tick_def();
    tick.mover.step = 0.6f;
    const tuff_moves moves = {.count = FEW,
                              .center = rays->origin,
                              .half = {0.3f, 0.9f, 0.3f},
                              .motion = rays->direction};
    const tuff_move_results moved = {
        .center = hits->point, .flags = move_flags, .velocity = hits->normal};
    must(tuff_move_boxes(context, world, entities, &moves, &tick.mover, &moved));
    WRITE(point, FEW);
    WRITE(move_flags, FEW);
    WRITE(normal, FEW);

    for (int i = 0; i < TICKS; i++) {
        must(tuff_tick_entities(context, world, entities, &tick, NULL));
    }
    const uint64_t hashes[] = {tuff_world_hash(world), tuff_entities_hash(entities)};
    WRITE(hashes, 2);
}

static void answer_with_times(const tuff_world *world, const tuff_rays *rays,
                              const tuff_hits *hits) {
    const tuff_hits distances = {.distance = distance};
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        clock_t start = clock();
        must(tuff_cast_rays(context, world, NULL, rays, NULL, line[0] == 'a' ? hits : &distances));
        printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    FILE *rows = argc == 4 ? fopen(argv[3], "rb") : NULL;
    bool is_read = rows && fread(place, sizeof place, 1, rows) == 1 &&
                   fread(heading, sizeof heading, 1, rows) == 1;
    if (rows) {
        fclose(rows);
    }
    if (!is_read) {
        fputs("usage: reference bits|time SAVED_WORLD ROWS_FILE\n", stderr);
        return EXIT_FAILURE;
    }
    tuff_scene *scene = NULL;
    must(tuff_context_create(NULL, &context));
    must(tuff_scene_load(context, argv[2], NULL, &scene));
    const tuff_rays rays = {.count = ROWS,
                            .origin = tuff_positions_interleaved(place, 0),
                            .direction = tuff_vectors_interleaved(heading, 0),
                            .length = 64};
    const tuff_hits hits = {.flags = flags,
                            .distance = distance,
                            .point = tuff_positions_out_interleaved(point, 0),
                            .normal = tuff_vectors_out_interleaved(normal, 0),
                            .cell = cell,
                            .block = block,
                            .part = part,
                            .entity = entity};
    if (strcmp(argv[1], "time") == 0) {
        answer_with_times(tuff_scene_world(scene), &rays, &hits);
    } else {
        write_bits(tuff_scene_world(scene), tuff_scene_entities(scene), &rays, &hits);
    }
    tuff_scene_destroy(scene);
    tuff_context_destroy(context);
    return EXIT_SUCCESS;
}
