/* Runs a Minecraft reader, and turns the block states that it meets into block types. */
#include "minecraft/importer.h"

#include "minecraft/releases.h"

static tuff_status warn_of_other_version(importer *in) {
    const int data_version = in->scene->info.data_version;
    const release_span *ours = tuff_releases_of_state_count(in->table->game_states);
    const release_span *theirs = tuff_releases_of_data_version(data_version);
    if (!ours || data_version <= 0 || ours == theirs) {
        return TUFF_OK;
    }
    return tuff_scene_warn(in->context, in->scene,
                           "the block table is for Minecraft %s, but the file is from %s (data "
                           "version %d), so some shapes may differ",
                           ours->name, theirs ? theirs->name : "a later version", data_version);
}

tuff_status tuff_importer_begin(importer *in, int data_version) {
    in->scene->info.data_version = data_version;
    in->table = in->def->block_table;
    if (in->def->table_folder) {
        tuff_block_table_def def = tuff_default_block_table_def();
        def.folder = in->def->table_folder;
        def.details = in->def->table_details;
        def.data_version = data_version;
        TRY(tuff_block_table_create(in->context, &def, &in->own_table));
        in->table = in->own_table;
    }
    in->next_id = in->table ? in->table->states.count : 1;
    return TUFF_OK;
}

tuff_status tuff_importer_add_state(importer *in, span text, size_t *index) {
    TRY(tuff_keys_add(in->context, &in->state_texts, text, index));
    return *index < in->states.count ? TUFF_OK
                                     : LIST_PUSH(in->context, in->states, (file_state){0});
}

static tuff_status write_text(importer *in, const char *separator, span text) {
    if (in->text.size + text.length > LONGEST_STATE) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "a block state is longer than the limit of %d bytes", LONGEST_STATE);
    }
    TRY(tuff_io_append(in->context, &in->text, separator, strlen(separator)));
    return tuff_io_append(in->context, &in->text, text.start, text.length);
}

/** An entry is {Name, Properties}. Since 26.3 it is {id, properties}, or for a default state the
 *  name alone, which a list that also holds compounds wraps in one, under the empty name. */
static tuff_status write_state(importer *in, nbt_value entry) {
    static const char *const names[] = {"Name", "id", "", "Properties", "properties"};
    nbt_value found[COUNT_OF(names)];
    tuff_nbt_find(entry, names, COUNT_OF(names), found);
    span name =
        tuff_nbt_string(nbt_either(nbt_either(found[0], found[1]), nbt_either(found[2], entry)));
    if (name.length == 0) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "entry %zu of the palette has no name",
                    in->palette.count);
    }
    in->text.size = 0;
    TRY(write_text(in, "", name));
    nbt_cursor properties = tuff_nbt_members(nbt_either(found[3], found[4]));
    bool any = false;
    for (nbt_value value; tuff_nbt_next(&properties, &value); any = true) {
        TRY(write_text(in, any ? "," : "[", properties.name));
        TRY(write_text(in, "=", tuff_nbt_string(value)));
    }
    return any ? write_text(in, "]", span_of("")) : TUFF_OK;
}

tuff_status tuff_importer_read_palette(importer *in, nbt_value list) {
    nbt_cursor entries = tuff_nbt_items(list);
    if (entries.left == 0 || entries.left > MOST_STATES) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "the palette has %zu entries, where it needs from 1 to %d", entries.left,
                    MOST_STATES);
    }
    in->palette.count = 0;
    for (nbt_value entry; tuff_nbt_next(&entries, &entry);) {
        size_t state;
        TRY(write_state(in, entry));
        TRY(tuff_importer_add_state(in, span_of_buffer(in->text), &state));
        TRY(LIST_PUSH(in->context, in->palette, state));
    }
    return TUFF_OK;
}

/** Defines a state that has no table's id: as a cube, or if a table lacks it, as nothing. */
static tuff_status define_unlisted(importer *in, tuff_block *id) {
    if (in->next_id > UINT16_MAX) {
        return FAIL(in->context, TUFF_ERROR_LIMIT,
                    "with the blocks that the table lacks, the states pass the limit of 65536 ids");
    }
    tuff_part part = tuff_default_part();
    part.form = in->table ? TUFF_PART_BOXES : TUFF_PART_CUBE;
    *id = (tuff_block)in->next_id++;
    return tuff_blocks_define(in->context, in->scene->blocks, *id, &part, 1);
}

static tuff_status define_listed(importer *in, span text, const table_block *block,
                                 tuff_block *id) {
    *id = block->default_state;
    span name = tuff_state_block_name(text), properties = tuff_state_properties(text);
    if (block->guessed_shapes) {
        TRY(tuff_scene_warn(in->context, in->scene,
                            "the block table's two files disagree on %.*s, so its shape is a guess",
                            SPAN_ARGUMENTS(name)));
    }
    for (int count = 0; properties.length > 0; count++) {
        if (count == MOST_PROPERTIES) {
            return FAIL(in->context, TUFF_ERROR_LIMIT,
                        "%.*s has more properties than the limit of %d", SPAN_ARGUMENTS(name),
                        MOST_PROPERTIES);
        }
        span setting = tuff_io_split(&properties, ',');
        setting_result result = tuff_table_apply(in->table, block, setting, id);
        if (result != SETTING_APPLIED) {
            span shown = result == UNKNOWN_VALUE ? setting : tuff_io_split(&setting, '=');
            TRY(tuff_scene_warn(in->context, in->scene,
                                "the block table has no %.*s[%.*s]; the property is ignored",
                                SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(shown)));
        }
    }
    return tuff_table_define(in->context, in->table, *id, &in->definer);
}

static tuff_status define_state(importer *in, file_state *state, span text) {
    static const char *const airs[] = {"air", "cave_air", "void_air"};
    state->defined = true;
    if (tuff_io_is_any_word(tuff_state_block_name(text), airs, COUNT_OF(airs))) {
        return TUFF_OK;
    }
    const table_block *block = in->table ? tuff_table_find_block(in->table, text) : NULL;
    state->listed = block != NULL;
    TRY(block ? define_listed(in, text, block, &state->id) : define_unlisted(in, &state->id));
    return tuff_names_add(in->context, &in->scene->block_names, state->id, text);
}

tuff_status tuff_importer_count(importer *in, size_t state, uint64_t cells) {
    file_state *entry = &in->states.items[state];
    entry->cells += cells;
    return entry->defined ? TUFF_OK
                          : define_state(in, entry, tuff_keys_at(&in->state_texts, state));
}

tuff_status tuff_importer_resolve(importer *in, tuff_block *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t index = in->palette.items[cells[i]];
        file_state *state = &in->states.items[index];
        if (state->defined) {
            state->cells++;
        } else {
            TRY(tuff_importer_count(in, index, 1));
        }
        cells[i] = state->id;
    }
    return TUFF_OK;
}

/** Names each block that the table lacks once, with the cells of all its states. */
static tuff_status warn_of_unknown(importer *in, key_set *unknown, uint64_t *cells) {
    for (size_t i = 0; i < in->states.count; i++) {
        const file_state *state = &in->states.items[i];
        if (state->id != TUFF_AIR && !state->listed) {
            span text = tuff_keys_at(&in->state_texts, i);
            size_t index;
            TRY(tuff_keys_add(in->context, unknown, tuff_io_split(&text, '['), &index));
            cells[index] += state->cells;
        }
    }
    for (size_t i = 0; i < key_count(unknown); i++) {
        TRY(tuff_scene_warn(in->context, in->scene,
                            "the block table lacks %.200s, which has no collision (%llu %s)",
                            tuff_keys_at(unknown, i).start, (unsigned long long)cells[i],
                            cells[i] == 1 ? "cell" : "cells"));
    }
    return TUFF_OK;
}

static tuff_status warn_of_shapes(importer *in) {
    if (!in->table) {
        return tuff_scene_warn(in->context, in->scene,
                               "with no block table (--blocks), every block but air is a cube");
    }
    TRY(warn_of_other_version(in));
    key_set unknown = {0};
    uint64_t *cells = tuff_io_allocate(in->context, in->states.count, sizeof *cells);
    tuff_status status = cells ? warn_of_unknown(in, &unknown, cells) : OUT_OF_MEMORY(in->context);
    tuff_keys_release(&unknown);
    tuff_io_release(cells);
    return status;
}

static tuff_status import(importer *in, const uint8_t *bytes, size_t size) {
    tuff_scene *scene = in->scene;
    TRY(!bytes                                    ? tuff_read_world_folder(in)
        : scene->info.format == TUFF_FORMAT_ANVIL ? tuff_read_region_file(in, bytes, size)
                                                  : tuff_read_build(in, bytes, size));
    TRY(tuff_importer_submerge(in));
    scene->info.block_types = key_count(&scene->block_names.ids);
    if (scene->info.format != TUFF_FORMAT_SCHEM) {
        scene->info.palette_size = in->states.count;
    }
    tuff_chunk any;
    if (tuff_has_area(in->def) && !tuff_world_next_chunk(scene->world, &(size_t){0}, &any)) {
        TRY(tuff_scene_warn(in->context, scene, "nothing lies in the area that was asked for"));
    }
    return warn_of_shapes(in);
}

tuff_status tuff_read_minecraft(tuff_context *context, const uint8_t *bytes, size_t size,
                                const tuff_import_def *def, tuff_scene *scene) {
    importer *in = tuff_io_allocate(context, 1, sizeof *in);
    if (!in) {
        return OUT_OF_MEMORY(context);
    }
    in->context = context;
    in->scene = scene;
    in->def = def;
    in->definer = (state_definer){.blocks = scene->blocks, .changed = def->changed_types};
    tuff_status status = import(in, bytes, size);
    tuff_block_table_destroy(in->own_table);
    tuff_definer_release(&in->definer);
    tuff_keys_release(&in->state_texts);
    tuff_buffer_release(&in->text);
    tuff_io_release(in->states.items);
    tuff_io_release(in->palette.items);
    tuff_io_release(in);
    return status;
}
