/* The stack that tuff/context.h allows a call. Only an optimised build keeps to it. */
#include <pthread.h>
#include <stdlib.h>

#include "ships/yard.h"

#if defined(NDEBUG) && defined(__linux__)

#define ROWS 32
#define STACK ((size_t)2 << 20)
#define PAINT 0xA5

FIXTURE(stack);

/** Short and long moves, of small and large boxes, that step and sense. */
static void *move_and_cast(void *unused) {
    double x[ROWS], y[ROWS], z[ROWS];
    float half[ROWS], level[ROWS], fall[ROWS], distance[ROWS];
    tuff_layers sensed[ROWS];
    for (int i = 0; i < ROWS; i++) {
        x[i] = i % 8;
        z[i] = i * 0.25;
        y[i] = half[i] = i % 4 ? 0.3f : i % 8 ? 1.8f : 9.0f;
        level[i] = i % 3 ? 6.0f : 0.3f;
        fall[i] = -1.0f;
    }
    tuff_colliders boxes = tuff_default_colliders();
    boxes.count = ROWS;
    boxes.kind = TUFF_COLLIDER_BOX;
    boxes.center = tuff_positions_f64(x, y, z);
    boxes.halves = tuff_vectors_f32(half, half, half);
    boxes.direction = tuff_vectors_f32(level, fall, level);
    boxes.length = 60;
    const tuff_moves moves = {
        .count = ROWS, .center = boxes.center, .halves = boxes.halves, .motion = boxes.direction};
    mover.step = 1.1f;
    OK(tuff_move_boxes(context, world, entities, &moves, &mover,
                       &(tuff_move_results){.sensed = sensed}));
    OK(tuff_cast_colliders(context, world, entities, &boxes, NULL,
                           &(tuff_hits){.distance = distance}));
    return unused;
}

static size_t kibibytes_used(void) {
    unsigned char *stack = aligned_alloc(1 << 16, STACK);
    pthread_attr_t settings;
    pthread_t thread;
    size_t untouched = 0;
    cr_assert(stack);
    for (size_t i = 0; i < STACK; i++) {
        stack[i] = PAINT;
    }
    cr_assert(!pthread_attr_init(&settings) && !pthread_attr_setstack(&settings, stack, STACK) &&
              !pthread_create(&thread, &settings, move_and_cast, NULL) &&
              !pthread_join(thread, NULL) && !pthread_attr_destroy(&settings));
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    free(stack);
    return (STACK - untouched) / 1024;
}

Test(stack, moves_and_casts_keep_to_their_allowance) {
    generator g = {1};
    tuff_world *grid = box_grid(CELL(-20, -1, -20), CELL(20, -1, 20), STONE);
    lay_floor();
    scatter_blocks(&g, world, 16, 12, SPLIT_CUBE, NULL);
    scatter_blocks(&g, grid, 16, 12, SPLIT_CUBE, NULL);
    const size_t ashore = kibibytes_used();
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), turn_about(VEC(0.02, 1, 0), 20));
    const size_t aboard = kibibytes_used();
    cr_expect(ashore <= 256 && aboard <= 512, "%zu and %zu KiB", ashore, aboard);
    tuff_world_destroy(grid);
}

#endif
