/* A player walks east for three seconds: up a slab, onto a platform, and into a wall. */
#include <math.h>
#include <stdio.h>
#include <tuff/tuff.h>

enum { STONE = 1, SLAB = 2 };

static bool build(tuff_context *context, tuff_blocks *blocks, tuff_world *world) {
    tuff_part stone = tuff_default_part(), slab = tuff_default_part();
    slab.form = TUFF_PART_BOXES;
    slab.boxes = &(tuff_bounds){{0, 0, 0}, {1, 0.5f, 1}};
    slab.box_count = 1;
    return !(tuff_blocks_define(context, blocks, STONE, &stone, 1) ||
             tuff_blocks_define(context, blocks, SLAB, &slab, 1) ||
             tuff_world_fill(context, world, (tuff_cell){0, -1, 0}, (tuff_cell){9, -1, 0}, STONE) ||
             tuff_world_set_cell(context, world, (tuff_cell){3, 0, 0}, SLAB) ||
             tuff_world_fill(context, world, (tuff_cell){4, 0, 0}, (tuff_cell){9, 0, 0}, STONE) ||
             tuff_world_fill(context, world, (tuff_cell){9, 1, 0}, (tuff_cell){9, 3, 0}, STONE));
}

static bool walk(tuff_context *context, const tuff_world *world) {
    const float seconds = 1.0f / 20, speed = 4.3f, gravity = 32;
    tuff_mover mover = tuff_default_mover();
    mover.step = 0.6f;
    tuff_move_result player = {.center = {0.5, 0.9, 0.5}};
    for (int tick = 0; tick < 60; tick++) {
        tuff_vec3 velocity = {speed, player.velocity.y - gravity * seconds, 0};
        tuff_move move = {.center = player.center,
                          .half = {0.3f, 0.9f, 0.3f},
                          .motion = {velocity.x * seconds, velocity.y * seconds, 0},
                          .velocity = velocity};
        if (tuff_move_box(context, world, NULL, &move, &mover, &player) != TUFF_OK) {
            return false;
        }
    }
    printf("The player stands at x = %.3f, y = %.3f.\n", player.center.x, player.center.y);
    return fabs(player.center.x - 8.7) < 1e-4 && fabs(player.center.y - 1.9) < 1e-4 &&
           player.flags & TUFF_MOVE_GROUNDED && player.flags & TUFF_BLOCKED_POS_X;
}

int main(void) {
    tuff_context *context = NULL;
    tuff_blocks *blocks = NULL;
    tuff_world *world = NULL;
    bool worked = !tuff_context_create(NULL, &context) && !tuff_blocks_create(context, &blocks) &&
                  !tuff_world_create(context, blocks, &world) && build(context, blocks, world) &&
                  walk(context, world);
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(context));
    }
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return worked ? 0 : 1;
}
