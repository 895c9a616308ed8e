#include <criterion/criterion.h>
#include <string.h>

#include "demo/generate.h"

#define OK(call) cr_assert_eq((call), TUFF_OK, "%s", tuff_context_error(context))
#define PLACES 300

static const tuff_vec3 player = {0.3f, 0.9f, 0.3f};
static tuff_context *context;
static tuff_blocks *blocks;
static tuff_world *world;

static void set_up(void) {
    cr_assert_eq(tuff_context_create(NULL, &context), TUFF_OK);
    OK(tuff_blocks_create(context, &blocks));
    OK(tuff_world_create(context, blocks, &world));
}

static void tear_down(void) {
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
}

TestSuite(generate, .init = set_up, .fini = tear_down);

/** Generates a world, counts each id in it, and returns a hash of its cells. */
static uint64_t survey(demo_world_def def, size_t counts[DEMO_BLOCK_COUNT]) {
    OK(demo_generate(context, &def, blocks, world));
    uint64_t hash = 0;
    for (int i = 0; i < def.size * def.size * DEMO_HEIGHT; i++) {
        tuff_cell cell = {i % def.size, i / def.size / def.size, i / def.size % def.size};
        tuff_block id = tuff_world_get_cell(world, cell);
        counts[id]++;
        hash = hash * 1000003u + id;
    }
    return hash;
}

static tuff_status find_places(tuff_vec3 half, tuff_dvec3 places[PLACES]) {
    tuff_world_info info = tuff_world_get_info(world);
    return demo_standing_places(context, world, info.min, info.max, half, 7, PLACES, places);
}

static bool overlaps(tuff_dvec3 center, tuff_vec3 half) {
    tuff_hit hit;
    OK(tuff_overlap_box(context, world, NULL, &(tuff_box){center, half, 0}, NULL, &hit));
    return hit.flags & TUFF_HIT;
}

static void assert_all_stand(tuff_vec3 half) {
    tuff_dvec3 places[PLACES];
    OK(find_places(half, places));
    for (size_t i = 0; i < PLACES; i++) {
        cr_assert_not(overlaps(places[i], half));
        places[i].y -= 0.002;
        cr_assert(overlaps(places[i], half));
    }
}

Test(generate, terrain_is_cubes_in_a_fully_loaded_volume) {
    size_t counts[DEMO_BLOCK_COUNT] = {0};
    survey((demo_world_def){.seed = 1, .size = 64}, counts);
    cr_assert_eq(tuff_world_get_info(world).chunks, 64 * 64 * DEMO_HEIGHT / TUFF_CHUNK_CELLS);
    cr_assert(counts[DEMO_GRASS] > 0 && counts[DEMO_LOG] > 0);
    for (int id = 1; id < DEMO_BLOCK_COUNT; id++) {
        cr_assert(counts[id] == 0 || tuff_blocks_get_info(blocks, (tuff_block)id).cube);
    }
}

Test(generate, a_seed_gives_the_same_cells_everywhere) {
    size_t counts[DEMO_BLOCK_COUNT] = {0};
    uint64_t hash = survey((demo_world_def){.seed = 1, .size = 96, .village_size = 48}, counts);
    cr_assert_eq(hash, 0x51610503DBE794E8u, "the hash is %#llx", (unsigned long long)hash);
}

Test(generate, a_small_village_has_each_kind_of_block) {
    size_t counts[DEMO_BLOCK_COUNT] = {0};
    survey((demo_world_def){.seed = 5, .size = 64, .village_size = 48}, counts);
    cr_assert(counts[DEMO_WATER] > 0 && counts[DEMO_COBBLE_SLAB] > 0);
    const int facing[] = {DEMO_STAIRS, DEMO_RAMP, DEMO_FENCE, DEMO_LADDER};
    for (size_t i = 0; i < sizeof facing / sizeof *facing; i++) {
        const size_t *turns = counts + facing[i];
        cr_assert_gt(turns[0] + turns[1] + turns[2] + turns[3], 0);
    }
}

Test(generate, sizes_that_make_no_sense_are_refused) {
    const demo_world_def defs[] = {{1, 0, 0}, {1, 40, 0}, {1, 16384, 0}, {1, 32, 48}, {1, 32, -1}};
    for (size_t i = 0; i < sizeof defs / sizeof *defs; i++) {
        cr_assert_eq(demo_generate(context, &defs[i], blocks, world), TUFF_ERROR_ARGUMENT);
        cr_assert_not_null(strstr(tuff_context_error(context), "size"));
    }
}

Test(generate, players_stand_on_partial_blocks_without_overlap) {
    OK(demo_generate(context, &(demo_world_def){3, 64, 64}, blocks, world));
    assert_all_stand(player);
}

Test(generate, players_stand_on_lone_voxels_far_apart) {
    tuff_part cube = tuff_default_part();
    OK(tuff_blocks_define(context, blocks, 1, &cube, 1));
    OK(tuff_world_set_cell(context, world, (tuff_cell){-3000000, -100000, 7}, 1));
    OK(tuff_world_set_cell(context, world, (tuff_cell){5, 100000, 2000000}, 1));
    assert_all_stand(player);
}

Test(generate, a_world_with_nothing_solid_has_no_place_to_stand) {
    tuff_dvec3 places[PLACES];
    cr_assert_eq(find_places(player, places), TUFF_ERROR_NOT_FOUND);
    tuff_part water = tuff_default_part();
    water.sensor = true;
    OK(tuff_blocks_define(context, blocks, 1, &water, 1));
    OK(tuff_world_set_cell(context, world, (tuff_cell){0, 0, 0}, 1));
    cr_assert_eq(find_places(player, places), TUFF_ERROR_NOT_FOUND);
}
