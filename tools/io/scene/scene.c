#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 10000 };

static void release_names(name_table *table) {
    tuff_keys_release(&table->ids);
    tuff_keys_release(&table->names);
    tuff_io_release(table->name_of_id.items);
}

void tuff_scene_let_go(tuff_scene *scene) {
    if (atomic_fetch_sub_explicit(&scene->meter.holds, 1, memory_order_acq_rel) == 1) {
        tuff_io_release(scene);
    }
}

void tuff_scene_destroy(tuff_scene *scene) {
    if (scene) {
        tuff_entities_destroy(scene->entities);
        tuff_world_destroy(scene->world);
        tuff_blocks_destroy(scene->blocks);
        release_names(&scene->block_names);
        release_names(&scene->entity_names);
        tuff_keys_release(&scene->warnings);
        tuff_scene_let_go(scene);
    }
}

tuff_status tuff_scene_warn(tuff_context *context, tuff_scene *scene, const char *format, ...) {
    char text[MESSAGE_SIZE] = "further warnings are left out";
    if (key_count(&scene->warnings) < MOST_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        tuff_io_make_printable(text);
    }
    return tuff_keys_add(context, &scene->warnings, span_of(text), NULL);
}

tuff_status tuff_names_add(tuff_context *context, name_table *table, uint64_t id, span name) {
    if (tuff_keys_find(&table->ids, KEY_OF(id)) != NO_KEY) {
        return TUFF_OK;
    }
    size_t index;
    TRY(tuff_keys_add(context, &table->ids, KEY_OF(id), NULL));
    TRY(tuff_keys_add(context, &table->names, name, &index));
    return LIST_PUSH(context, table->name_of_id, index);
}

static const char *find_name(const name_table *table, uint64_t id) {
    size_t index = tuff_keys_find(&table->ids, KEY_OF(id));
    return index == NO_KEY ? NULL
                           : tuff_keys_at(&table->names, table->name_of_id.items[index]).start;
}

tuff_blocks *tuff_scene_blocks(tuff_scene *scene) {
    return scene ? scene->blocks : NULL;
}

tuff_world *tuff_scene_world(tuff_scene *scene) {
    return scene ? scene->world : NULL;
}

tuff_entities *tuff_scene_entities(tuff_scene *scene) {
    return scene ? scene->entities : NULL;
}

tuff_scene_info tuff_scene_get_info(const tuff_scene *scene) {
    return scene ? scene->info : (tuff_scene_info){0};
}

const char *tuff_scene_entity_name(const tuff_scene *scene, tuff_entity entity) {
    return scene ? find_name(&scene->entity_names, entity) : NULL;
}

const char *tuff_scene_block_name(const tuff_scene *scene, tuff_block id) {
    return scene ? find_name(&scene->block_names, id) : NULL;
}

bool tuff_scene_block_color(const tuff_scene *scene, tuff_block id, uint32_t *rgb) {
    bool given = scene && id > 0 && id < scene->color_count;
    if (given && rgb) {
        *rgb = scene->colors[id];
    }
    return given;
}

const char *tuff_scene_warning(const tuff_scene *scene, size_t index) {
    bool present = scene && index < key_count(&scene->warnings);
    return present ? tuff_keys_at(&scene->warnings, index).start : NULL;
}
