/* usage: native-bench ROWS_FILE
 * The native side of compare.js. For each workload's name on its input, it makes that call once on
 * the four-lane back end, and prints the processor's nanoseconds a row and a sum of the answers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "demo/generate.h"

enum { ROWS = 65536, CONTACTS = 16 * ROWS };

/** The file, as workloads.js writes it. */
static struct {
    double center[3][ROWS], eye[3][ROWS], near[3][ROWS], shifted[3][ROWS];
    float direction[3][ROWS], motion[3][ROWS];
} in;

static uint8_t flags[ROWS];
static uint16_t move_flags[ROWS];
static float distance[ROWS], normal[3][ROWS];
static double center[3][ROWS];
static uint32_t rows[CONTACTS];
static tuff_cell cells[CONTACTS];

#define POSITIONS(axes) tuff_positions_f64((axes)[0], (axes)[1], (axes)[2])
#define VECTORS(axes) tuff_vectors_f32((axes)[0], (axes)[1], (axes)[2])

static tuff_status ask(tuff_context *context, const tuff_world *world, const char *name,
                       tuff_contacts *contacts) {
    const tuff_vec3 half = {0.3f, 0.9f, 0.3f};
    const tuff_boxes boxes = {.count = ROWS, .center = POSITIONS(in.shifted), .half = half};
    const tuff_vectors direction = VECTORS(in.direction);
    tuff_hits hits = {.flags = flags};
    if (strcmp(name, "point") == 0) {
        const tuff_points points = {.count = ROWS, .position = POSITIONS(in.near)};
        return tuff_test_points(context, world, NULL, &points, NULL, &hits);
    }
    if (strcmp(name, "overlap") == 0) {
        return tuff_overlap_boxes(context, world, NULL, &boxes, NULL, &hits);
    }
    if (strcmp(name, "contacts") == 0) {
        return tuff_find_contacts(context, world, NULL, &boxes, NULL, contacts);
    }
    hits.distance = distance;
    hits.normal = tuff_vectors_out_f32(normal[0], normal[1], normal[2]);
    if (strcmp(name, "ray") == 0) {
        const tuff_rays rays = {
            .count = ROWS, .origin = POSITIONS(in.eye), .direction = direction, .length = 64};
        hits.cell = cells;
        return tuff_cast_rays(context, world, NULL, &rays, NULL, &hits);
    }
    const tuff_positions origin = POSITIONS(in.center);
    if (strcmp(name, "cast") == 0) {
        const tuff_box_casts casts = {
            .count = ROWS, .origin = origin, .direction = direction, .length = 4, .half = half};
        return tuff_cast_boxes(context, world, NULL, &casts, NULL, &hits);
    }
    if (strcmp(name, "sphere_cast") == 0) {
        const tuff_sphere_casts casts = {
            .count = ROWS, .origin = origin, .direction = direction, .length = 4, .radius = 0.25f};
        return tuff_cast_spheres(context, world, NULL, &casts, NULL, &hits);
    }
    tuff_mover mover = tuff_default_mover();
    mover.mode = strcmp(name, "move_axes") == 0 ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
    mover.step = 0.6f;
    const tuff_moves moves = {
        .count = ROWS, .center = origin, .half = half, .motion = VECTORS(in.motion)};
    const tuff_move_results moved = {
        .center = tuff_positions_out_f64(center[0], center[1], center[2]), .flags = move_flags};
    return tuff_move_boxes(context, world, NULL, &moves, &mover, &moved);
}

static bool read_rows(const char *path) {
    FILE *file = fopen(path, "rb");
    const bool whole = file && fread(&in, sizeof in, 1, file) == 1;
    if (file) {
        fclose(file);
    }
    return whole;
}

int main(int argc, char **argv) {
    tuff_context *context = NULL;
    tuff_blocks *blocks = NULL;
    tuff_world *world = NULL;
    bool working = argc == 2 && read_rows(argv[1]) && !tuff_context_create(NULL, &context) &&
                   !tuff_context_set_backend(context, tuff_backend_name(1)) &&
                   !tuff_blocks_create(context, &blocks) &&
                   !tuff_world_create(context, blocks, &world) &&
                   !demo_generate(context, &(demo_world_def){1, 512, 0}, blocks, world);
    for (char name[32]; working && scanf("%31s", name) == 1;) {
        tuff_contacts contacts = {.capacity = CONTACTS, .row = rows, .cell = cells};
        memset(flags, 0, sizeof flags);
        memset(move_flags, 0, sizeof move_flags);
        const clock_t start = clock();
        working = ask(context, world, name, &contacts) == TUFF_OK;
        const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        size_t sum = contacts.count;
        for (size_t i = 0; i < ROWS; i++) {
            sum += (size_t)flags[i] + move_flags[i];
        }
        printf("%f %zu %s\n", seconds * 1e9 / ROWS, sum, tuff_context_backend(context));
        fflush(stdout);
    }
    if (!working) {
        fprintf(stderr, "native-bench: it failed. %s\n", tuff_context_error(context));
    }
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return working ? EXIT_SUCCESS : EXIT_FAILURE;
}
