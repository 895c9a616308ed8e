/* Exits 0 if a ray meets a floor where it should. */
#include <tuff/tuff.h>

int main(void) {
    tuff_context *context = NULL;
    tuff_blocks *blocks = NULL;
    tuff_world *world = NULL;
    const tuff_part cube = tuff_default_part();
    const tuff_ray ray = {.origin = {0.5, 4, 0.5}, .direction = {0, -1, 0}, .length = 10};
    tuff_hit hit = {0};
    const bool failed = tuff_context_create(NULL, &context) ||
                        tuff_blocks_create(context, &blocks) ||
                        tuff_blocks_define(context, blocks, 1, &cube, 1) ||
                        tuff_world_create(context, blocks, &world) ||
                        tuff_world_set_cell(context, world, (tuff_cell){0, 0, 0}, 1) ||
                        tuff_cast_ray(context, world, NULL, &ray, NULL, &hit);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return failed || hit.distance != 3 || tuff_version() != TUFF_VERSION;
}
