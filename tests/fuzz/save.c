/* Reads the input as a save, and again as the sections of one whose checksum is right. What loads
 * must save and load again with the same hashes. */
#include "fuzz/fuzz.h"
#include "io/save_sample.h"

#include <stdlib.h>

static void check_round_trip(tuff_context *context, tuff_scene *scene) {
    tuff_save_def def = save_def_of((sample_state){
        tuff_scene_blocks(scene), tuff_scene_world(scene), tuff_scene_entities(scene)});
    def.names = scene;
    tuff_buffer file;
    tuff_scene *again;
    if (!succeeded(context, tuff_save_to_memory(context, &def, &file))) {
        return;
    }
    tuff_status status = tuff_scene_read(context, file.data, file.size, NULL, &again);
    tuff_buffer_release(&file);
    REQUIRE(status == TUFF_OK || status == TUFF_ERROR_LIMIT || status == TUFF_ERROR_MEMORY);
    if (status == TUFF_OK) {
        REQUIRE(tuff_world_hash(tuff_scene_world(again)) == tuff_world_hash(def.world));
        REQUIRE(tuff_entities_hash(tuff_scene_entities(again)) == tuff_entities_hash(def.entities));
        tuff_scene_destroy(again);
    }
}

static void read_save(tuff_context *context, const uint8_t *data, size_t size) {
    const tuff_scene_def def = {.memory_limit = (size_t)16 << 20};
    tuff_scene *scene;
    if (tuff_detect_format(data, size) == TUFF_FORMAT_SAVE &&
        succeeded(context, tuff_scene_read(context, data, size, &def, &scene))) {
        check_round_trip(context, scene);
        tuff_scene_destroy(scene);
    }
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    bytes file = save_around(data, size);
    read_save(context, data, size);
    read_save(context, file.data, file.size);
    free(file.data);
}
