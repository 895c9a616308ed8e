#include "ships/yard.h"
#include "tuff/save.h"

FIXTURE(ship_saves);

Test(ship_saves, ships_come_back_shared_and_outlive_their_scene) {
    const tuff_part cube = tuff_default_part();
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(3, 0, 3), STAIRS), *foreign = NULL;
    tuff_prop *prop = wedge_prop();
    tuff_blocks *table = NULL;
    OK(tuff_blocks_create(context, &table));
    OK(tuff_blocks_define(context, table, 900, &cube, 1));
    OK(tuff_world_create(context, table, &foreign));
    OK(tuff_world_set_cell(context, foreign, CELL(0, 0, 0), 900));
    const tuff_quat turn = turn_about(VEC(1, 2, 3), 40);
    const tuff_entity one = launch(TUFF_ENTITY_SOLID, grid, NULL, AT(20, 0, 0), turn),
                      other = launch(TUFF_ENTITY_AREA, grid, NULL, AT(40, 0, 0), UPRIGHT);
    launch(TUFF_ENTITY_SOLID, NULL, prop, AT(60, 0, 0), turn);
    launch(TUFF_ENTITY_SOLID, foreign, NULL, AT(0, 0, 0), UPRIGHT);
    const uint64_t hash = tuff_entities_hash(entities);
    tuff_save_def def = {sizeof def, blocks, grid, entities, NULL};
    tuff_buffer file;
    tuff_scene *scene = NULL;
    REFUSED(tuff_save_to_memory(context, &def, &file), ARGUMENT, "contain itself");
    def.world = world;
    OK(tuff_save_to_memory(context, &def, &file));
    OK(tuff_scene_read(context, file.data, file.size, NULL, &scene));
    OK(tuff_entities_copy(context, entities, tuff_scene_entities(scene)));
    tuff_scene_destroy(scene);
    EXPECT(tuff_entities_hash(entities) == hash && test_point(AT(0.5, 0.5, 0.5)).block == 900);
    EXPECT(tuff_entities_get_ship(entities, one).grid ==
           tuff_entities_get_ship(entities, other).grid);
    tuff_buffer_release(&file);
    tuff_world_destroy(grid);
    tuff_world_destroy(foreign);
    tuff_blocks_destroy(table);
    tuff_prop_destroy(prop);
}
