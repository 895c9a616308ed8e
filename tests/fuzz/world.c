/* Reads one FORMAT of world, and checks what it loaded against what the file said of itself. */
#include "fuzz/fuzz.h"
#include "io/samples.h"

/** Made once, and kept until the process ends. */
static const tuff_block_table *sample_table(void) {
    static tuff_block_table *table;
    tuff_context *context;
    if (!table && tuff_context_create(NULL, &context) == TUFF_OK) {
        REQUIRE(tuff_block_table_read(context, sample_blocks_json, strlen(sample_blocks_json),
                                      sample_shapes_json, strlen(sample_shapes_json),
                                      &table) == TUFF_OK);
        tuff_context_destroy(context);
    }
    return table;
}

static void check_scene(tuff_scene *scene) {
    tuff_scene_info info = tuff_scene_get_info(scene);
    tuff_world_info world = tuff_world_get_info(tuff_scene_world(scene));
    REQUIRE(info.format == FORMAT && info.block_types <= world.cells);
    if (info.format == TUFF_FORMAT_VOX) {
        REQUIRE(world.cells <= info.placed_voxels && world.solid_cells == world.cells);
    } else if (world.cells > 0) {
        REQUIRE(world.max.x < info.size.x && world.max.y < info.size.y &&
                world.max.z < info.size.z);
    }
    tuff_entity_view entities = tuff_entities_view(tuff_scene_entities(scene));
    for (size_t row = 0; row < entities.count; row++) {
        REQUIRE(strlen(tuff_scene_entity_name(scene, entities.id[row])) > 0);
    }
    for (size_t i = 0; tuff_scene_warning(scene, i); i++) {
        REQUIRE(!strchr(tuff_scene_warning(scene, i), '\n'));
    }
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_format format = tuff_detect_format(data, size);
    if (format != FORMAT && format != TUFF_FORMAT_UNKNOWN) {
        return;
    }
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = size % 2 == 0 ? sample_table() : NULL;
    def.memory_limit = (size_t)4 << 20;
    tuff_scene *scene;
    if (succeeded(context, tuff_scene_read(context, data, size, &def, &scene))) {
        check_scene(scene);
        tuff_scene_destroy(scene);
    }
}
