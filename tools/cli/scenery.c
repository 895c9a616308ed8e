#include "cli/scenery.h"

#include <stdlib.h>

#include "demo/generate.h"

enum { VILLAGE_SIZE = 96, HEART_SIZE = 50 };

cli_option scenery_seed_option(int64_t *seed) {
    return (cli_option){.name = "seed",
                        .value_name = "N",
                        .help = "seeds the built-in world and its crowd (default: 1)",
                        .integer = seed,
                        .max = UINT32_MAX};
}

tuff_status scenery_generate(tuff_context *context, const cli_world *world, int64_t seed, int size,
                             region *village) {
    demo_world_def def = {.seed = (uint64_t)seed, .size = size, .village_size = VILLAGE_SIZE};
    tuff_cell min, max;
    demo_village_bounds(&def, &min, &max);
    *village = region_of_cells(min, max);
    return demo_generate(context, &def, world->blocks, world->world);
}

region scenery_village_heart(region village) {
    tuff_dvec3 center = region_center(village), reach = {HEART_SIZE / 2.0, 6, HEART_SIZE / 2.0};
    center.y = village.min.y + reach.y;
    return (region){minus(center, reach), along(center, reach, 1)};
}

tuff_status scenery_add_standing(tuff_context *context, const cli_world *world, region ground,
                                 const tuff_entity_def *kinds, size_t kind_count, uint64_t seed,
                                 size_t count) {
    tuff_dvec3 *places = calloc(count + 1, sizeof *places);
    if (!places) {
        return cli_out_of_memory(context);
    }
    tuff_status status = demo_standing_places(context, world->world, region_first_cell(ground),
                                              region_last_cell(ground),
                                              tuff_default_entity_def().half, seed, count, places);
    for (size_t i = 0; status == TUFF_OK && i < count; i++) {
        tuff_entity_def def = kinds[i % kind_count];
        def.center = places[i];
        status = tuff_entities_add(context, world->entities, &def, 1, NULL);
    }
    free(places);
    return status == TUFF_OK ? tuff_entities_commit(context, world->entities) : status;
}

tuff_status scenery_add_walkers(tuff_context *context, const cli_world *world, region ground,
                                int64_t seed, size_t count) {
    tuff_entity_def teams[] = {tuff_default_entity_def(), tuff_default_entity_def()};
    teams[0].collision_layers = teams[0].render_layers = TUFF_LAYERS(1);
    teams[1].collision_layers = teams[1].render_layers = TUFF_LAYERS(2);
    return scenery_add_standing(context, world, ground, teams, CLI_COUNT(teams), (uint64_t)seed,
                                count);
}

region scenery_bounds(const tuff_world *world, const tuff_entities *entities) {
    tuff_world_info info = tuff_world_get_info(world);
    region bounds = info.cells ? region_of_cells(info.min, info.max) : region_empty();
    tuff_entity_view view = tuff_entities_view(entities);
    for (size_t row = 0; row < view.count; row++) {
        region own;
        if (tuff_entities_get_bounds(entities, view.id[row], &own.min, &own.max)) {
            bounds = region_join(bounds, own);
        }
    }
    return bounds;
}
