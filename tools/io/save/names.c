/* The name section: what a scene calls its block types and entities, and their colours. */
#include "save/sections.h"

static void write_name(save_writer *out, uint64_t id, const char *name, size_t *count) {
    if (name) {
        tuff_put_number(out, id, 8);
        tuff_put_text(out, span_of(name));
        ++*count;
    }
}

tuff_status tuff_write_names(save_writer *out, const tuff_save_def *def) {
    const tuff_scene *scene = def->names;
    size_t count_at = out->bytes.size, count = 0;
    tuff_put_number(out, 0, 4);
    for (size_t id = 0; scene && id <= UINT16_MAX; id++) {
        write_name(out, id, tuff_scene_block_name(scene, (tuff_block)id), &count);
    }
    tuff_patch_number(out, count_at, count);

    const tuff_entity_view entities = tuff_entities_view(def->entities);
    count_at = out->bytes.size;
    count = 0;
    tuff_put_number(out, 0, 4);
    for (size_t row = 0; scene && row < entities.count; row++) {
        write_name(out, entities.id[row], tuff_scene_entity_name(scene, entities.id[row]), &count);
    }
    tuff_patch_number(out, count_at, count);

    count = scene ? scene->color_count : 0;
    tuff_put_number(out, count, 4);
    tuff_put_array(out, scene ? scene->colors : NULL, count, sizeof *scene->colors);
    return TUFF_OK;
}

static tuff_status read_name_list(save_reader *in, name_table *table) {
    for (size_t count = tuff_take_count(in, 12); count > 0; count--) {
        uint64_t id = tuff_take_number(in, 8);
        span name = tuff_take_text(in);
        TRY(in->status);
        TRY(tuff_names_add(in->context, table, id, name));
    }
    return in->status;
}

tuff_status tuff_read_names(save_reader *in, tuff_scene *scene) {
    TRY(read_name_list(in, &scene->block_names));
    TRY(read_name_list(in, &scene->entity_names));
    size_t count = tuff_take_count(in, sizeof *scene->colors);
    if (count > VOX_COLORS) {
        return NEWER_SAVE(in, "a list of %zu colours", count);
    }
    tuff_take_array(in, scene->colors, count, sizeof *scene->colors);
    scene->color_count = count;
    return TUFF_OK;
}
