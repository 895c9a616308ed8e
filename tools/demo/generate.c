/* Draws the world a strip at a time, and hands it over in whole chunks. */
#include <stdlib.h>

#include "demo/generate_parts.h"

#define MAX_SIZE 8192

static void copy_chunk(const demo_strip *strip, int x, int y, int z, tuff_block *ids) {
    for (int row = 0; row < TUFF_CHUNK_DIM * TUFF_CHUNK_DIM; row++) {
        const uint8_t *source =
            strip_row(strip, y + row / TUFF_CHUNK_DIM, z + row % TUFF_CHUNK_DIM) + x;
        for (int i = 0; i < TUFF_CHUNK_DIM; i++) {
            *ids++ = source[i];
        }
    }
}

static tuff_status store_strip(tuff_context *context, const demo_strip *strip, tuff_block *ids,
                               tuff_world *world) {
    for (int z = strip->first_z; z < strip->first_z + STRIP_DEPTH; z += TUFF_CHUNK_DIM) {
        for (int y = 0; y < DEMO_HEIGHT; y += TUFF_CHUNK_DIM) {
            for (int x = 0; x < strip->def.size; x += TUFF_CHUNK_DIM) {
                copy_chunk(strip, x, y, z, ids);
                tuff_chunk chunk = tuff_chunk_of((tuff_cell){x, y, z});
                tuff_status status =
                    tuff_world_set_chunk(context, world, chunk, ids, TUFF_ORDER_YZX);
                if (status != TUFF_OK) {
                    return status;
                }
            }
        }
    }
    return TUFF_OK;
}

tuff_status demo_generate(tuff_context *context, const demo_world_def *def, tuff_blocks *blocks,
                          tuff_world *world) {
    if (def->size <= 0 || def->size > MAX_SIZE || def->size % STRIP_DEPTH != 0) {
        return tuff_context_fail(context, TUFF_ERROR_ARGUMENT,
                                 "the world's size must be a multiple of 32, from 32 to 8192");
    }
    if (def->village_size < 0 || def->village_size > def->size) {
        return tuff_context_fail(context, TUFF_ERROR_ARGUMENT,
                                 "the village's size must be from 0 to the world's size");
    }
    demo_strip strip = {*def, 0, malloc((size_t)def->size * DEMO_HEIGHT * STRIP_DEPTH)};
    tuff_block *ids = malloc(TUFF_CHUNK_CELLS * sizeof *ids);
    tuff_status status = strip.ids && ids ? demo_define_blocks(context, blocks)
                                          : tuff_context_fail(context, TUFF_ERROR_MEMORY,
                                                              "no memory to generate the world");
    for (; status == TUFF_OK && strip.first_z < def->size; strip.first_z += STRIP_DEPTH) {
        demo_draw_terrain(&strip);
        demo_draw_village(&strip);
        status = store_strip(context, &strip, ids, world);
    }
    free(ids);
    free(strip.ids);
    return status;
}
