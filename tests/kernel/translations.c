#include <string.h>

#include "kernel/fixture.h"

FIXTURE(translations);

#define LAST SPLIT_CUBE

Test(translations, a_paste_keeps_its_collision_in_a_world_with_other_types) {
    tuff_blocks *other_blocks = NULL;
    tuff_world *other = NULL;
    const tuff_part cube = tuff_default_part();
    const tuff_part sensor = {.collision_layers = TUFF_LAYERS(9), .sensor = true};
    OK(tuff_blocks_create(context, &other_blocks));
    OK(tuff_blocks_define(context, other_blocks, STONE, &sensor, 1));
    OK(tuff_blocks_define(context, other_blocks, DIRT, &cube, 1));
    OK(tuff_blocks_define(context, other_blocks, RAMP, &cube, 1));
    OK(tuff_world_create(context, other_blocks, &other));
    for (int id = 1; id <= LAST; id++) {
        put(id * 4, 0, 0, id);
    }
    tuff_paste paste = tuff_default_paste();
    paste.to = CELL(LAST * 4, 0, 0);
    REFUSED(tuff_world_paste(context, other, world, &paste), ARGUMENT, "tuff_blocks_translate");

    tuff_block ids[LAST + 2], again[LAST + 2];
    OK(tuff_blocks_translate(context, other_blocks, blocks, ids, COUNT_OF(ids)));
    EXPECT(ids[STONE] == DIRT && ids[DIRT] == DIRT && ids[STAIRS] == STAIRS);
    EXPECT(ids[RAMP] == LAST + 1 && ids[TUFF_AIR] == TUFF_AIR && ids[LAST + 1] == TUFF_AIR);
    OK(tuff_blocks_translate(context, other_blocks, blocks, again, COUNT_OF(again)));
    EXPECT(memcmp(ids, again, sizeof ids) == 0);
    paste.translation = ids;
    paste.translation_count = COUNT_OF(ids);
    OK(tuff_world_paste(context, other, world, &paste));

    tuff_world *const worlds[2] = {world, other};
    generator g = {3};
    size_t wrong = 0, hits = 0;
    for (int i = 0; i < 2000; i++) {
        const vec at = random_vec(&g, -0.2, 1.2);
        tuff_hit seen[2];
        for (int side = 0; side < 2; side++) {
            world = worlds[side];
            seen[side] = cast_ray(AT(i % LAST * 4 + 4 + at.v[0], 3, at.v[2]), BY(0, -1, 0), 5);
        }
        wrong += seen[0].distance != seen[1].distance || ids[seen[0].block] != seen[1].block;
        hits += seen[0].flags != 0;
    }
    EXPECT(wrong == 0 && hits > 500);
    world = worlds[0];
    tuff_world_destroy(other);
    tuff_blocks_destroy(other_blocks);
}

Test(translations, a_translation_that_runs_out_of_ids_defines_nothing) {
    tuff_blocks *full = NULL;
    const tuff_part cube = tuff_default_part();
    OK(tuff_blocks_create(context, &full));
    OK(tuff_blocks_define(context, full, STONE, &cube, 1));
    for (int id = UINT16_MAX; id > STONE; id--) {
        OK(id == SLAB ? TUFF_OK : tuff_blocks_define_like(context, full, (tuff_block)id, STONE));
    }
    tuff_block ids[SLAB + 1];
    REFUSED(tuff_blocks_translate(context, full, blocks, ids, COUNT_OF(ids)), LIMIT, "no id left");
    EXPECT(!tuff_blocks_get_info(full, SLAB).defined);
    tuff_blocks_destroy(full);
}

Test(translations, a_one_way_part_stays_one_way) {
    tuff_blocks *other = NULL;
    const tuff_part cube = tuff_default_part();
    OK(tuff_blocks_create(context, &other));
    OK(tuff_blocks_add_one_way_part(context, other, STONE, &cube));
    tuff_block ids[STONE + 1];
    OK(tuff_blocks_translate(context, blocks, other, ids, COUNT_OF(ids)));
    EXPECT(ids[STONE] != STONE && tuff_blocks_is_one_way(blocks, ids[STONE], 0));
    tuff_blocks_destroy(other);
}
