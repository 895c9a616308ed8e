#include "world/types.h"

tuff_blocks *create_types(tuff_context *context) {
    static const tuff_bounds boxes[LAST_TYPE + 1] = {
        [SLAB] = {{0, 0, 0}, {1, 0.5f, 1}},
        [FENCE] = {{0.375f, 0, 0.375f}, {0.625f, 1.5f, 0.625f}},
        [SPIKE] = {{-1, 0, 0}, {0.5f, 1, 1}},
        [BUSH] = {{-0.25f, -0.25f, -0.25f}, {1.25f, 1.25f, 1.25f}},
        [STEAM] = {{0, 0, 0}, {1, 1, 2}},
    };
    tuff_blocks *blocks = NULL;
    MUST(context, tuff_blocks_create(context, &blocks));
    for (int id = STONE; id <= LAST_TYPE; id++) {
        tuff_part part = tuff_default_part();
        part.form = id >= FLOWER ? TUFF_PART_BOXES : TUFF_PART_CUBE;
        part.boxes = &boxes[id];
        part.box_count = id > FLOWER;
        part.sensor = id == WATER || id == STEAM;
        part.collision_layers = id == GLASS ? TUFF_LAYERS(2) : part.collision_layers;
        MUST(context, tuff_blocks_define(context, blocks, (tuff_block)id, &part, 1));
    }
    return blocks;
}
