#include "fuzz/scene.h"

#include "io/minecraft_samples.h"

/** Made once, and kept until the process ends. */
static const tuff_block_table *sample_table(void) {
    static tuff_block_table *table;
    tuff_context *context;
    if (!table && tuff_context_create(NULL, &context) == TUFF_OK) {
        tuff_block_table_def def = sample_table_def();
        def.details = TUFF_TABLE_ALL_DETAILS;
        REQUIRE(tuff_block_table_create(context, &def, &table) == TUFF_OK);
        tuff_context_destroy(context);
    }
    return table;
}

static void check_scene(tuff_scene *scene) {
    tuff_scene_info info = tuff_scene_get_info(scene);
    tuff_world_info world = tuff_world_get_info(tuff_scene_world(scene));
    if (info.format == TUFF_FORMAT_VOX) {
        REQUIRE(world.cells <= info.placed_voxels && world.solid_cells == world.cells &&
                info.block_types <= world.cells);
    } else if (info.format == TUFF_FORMAT_SCHEM && world.cells > 0) {
        REQUIRE(world.max.x < info.size.x && world.max.y < info.size.y &&
                world.max.z < info.size.z);
    }
    tuff_entity_view entities = tuff_entities_view(tuff_scene_entities(scene));
    for (size_t row = 0; info.format == TUFF_FORMAT_SCN && row < entities.count; row++) {
        REQUIRE(strlen(tuff_scene_entity_name(scene, entities.id[row])) > 0);
    }
    for (size_t i = 0; tuff_scene_warning(scene, i); i++) {
        REQUIRE(!strchr(tuff_scene_warning(scene, i), '\n'));
    }
}

void fuzz_scene(tuff_context *context, const uint8_t *data, size_t size, size_t choice) {
    tuff_import_def def = tuff_default_import_def();
    def.bytes = data;
    def.byte_count = size;
    def.block_table = choice % 2 == 0 ? sample_table() : NULL;
    def.memory_limit = (size_t)4 << 20;
    if (choice / 2 % 4 == 0) {
        def.area_min = (tuff_cell){-20, -3, 1};
    }
    tuff_scene *scene;
    if (succeeded(context, tuff_scene_import(context, &def, &scene))) {
        check_scene(scene);
        tuff_scene_destroy(scene);
    }
}
