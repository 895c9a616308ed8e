#include <stdio.h>
#include <tuff/tuff.h>

int main(void) {
    tuff_context *context = NULL;
    tuff_blocks *blocks = NULL;
    tuff_world *world = NULL;
    tuff_part stone = tuff_default_part(); /* A full cube. */

    double x[] = {0.5, 8.5}, y[] = {10, 4}, z[] = {0.5, 0.5};
    float dx[] = {0, 3}, dy[] = {-1, -4}, dz[] = {0, 0}, distance[2] = {0};
    tuff_rays rays = {.count = 2,
                      .origin = tuff_positions_f64(x, y, z),
                      .direction = tuff_vectors_f32(dx, dy, dz),
                      .length = 64};

    if (tuff_context_create(NULL, &context) || tuff_blocks_create(context, &blocks) ||
        tuff_blocks_define(context, blocks, 1, &stone, 1) ||
        tuff_world_create(context, blocks, &world) ||
        tuff_world_fill(context, world, (tuff_cell){0, -1, 0}, (tuff_cell){31, -1, 31}, 1) ||
        tuff_cast_rays(context, world, NULL, &rays, NULL, &(tuff_hits){.distance = distance})) {
        fprintf(stderr, "%s\n", tuff_context_error(context));
    }
    printf("The floor is %g and %g blocks away.\n", distance[0], distance[1]); /* 10 and 5 */

    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return distance[0] == 10 && distance[1] > 4.999f && distance[1] < 5.001f ? 0 : 1;
}
