/* Looks block states up, and turns them into block types. */
#include "minecraft/block_table.h"

span tuff_state_block_name(span state) {
    span name = tuff_io_trim(tuff_io_split(&state, '['));
    span rest = name;
    return tuff_io_is_word(tuff_io_split(&rest, ':'), "minecraft") ? rest : name;
}

span tuff_state_properties(span state) {
    tuff_io_split(&state, '[');
    return tuff_io_trim(tuff_io_split(&state, ']'));
}

const table_block *tuff_table_find_block(const tuff_block_table *table, span name) {
    char room[FOLDED_SIZE];
    size_t index = tuff_keys_find(&table->block_names, tuff_io_fold_case(name, room));
    return index == NO_KEY ? NULL : &table->blocks.items[index];
}

static bool is_table_word(const tuff_block_table *table, size_t word, span text) {
    return tuff_io_same_word(tuff_keys_at(&table->words, word), tuff_io_trim(text));
}

setting_result tuff_table_apply(const tuff_block_table *table, const table_block *block,
                                span setting, tuff_block *state) {
    span name = tuff_io_split(&setting, '=');
    size_t stride = block->state_count;
    for (size_t i = 0; i < block->property_count; i++) {
        const table_property *property = &table->properties.items[block->first_property + i];
        stride /= property->value_count;
        if (!is_table_word(table, property->name, name)) {
            continue;
        }
        size_t old = (size_t)(*state - block->first_state) / stride % property->value_count;
        for (size_t value = 0; value < property->value_count; value++) {
            if (is_table_word(table, table->values.items[property->first_value + value], setting)) {
                *state = (tuff_block)(*state - old * stride + value * stride);
                return SETTING_APPLIED;
            }
        }
        return UNKNOWN_VALUE;
    }
    return UNKNOWN_PROPERTY;
}

void tuff_table_mark_sensors(tuff_block_table *table, span name, const table_block *block) {
    static const char *const watery[] = {"water",      "bubble_column", "kelp",
                                         "kelp_plant", "seagrass",      "tall_seagrass"};
    static const char *const climbable[] = {
        "ladder",        "scaffolding",          "vine",
        "weeping_vines", "twisting_vines",       "weeping_vines_plant",
        "cave_vines",    "twisting_vines_plant", "cave_vines_plant"};
    tuff_layers always =
        (tuff_io_is_any_word(name, watery, COUNT_OF(watery)) ? TUFF_LAYERS_WATER : 0) |
        (tuff_io_is_word(name, "lava") ? TUFF_LAYERS_LAVA : 0) |
        (tuff_io_is_any_word(name, climbable, COUNT_OF(climbable)) ? TUFF_LAYERS_CLIMBABLE : 0);
    for (size_t id = block->first_state; id < block->first_state + block->state_count; id++) {
        tuff_block wet = (tuff_block)id;
        bool waterlogged =
            tuff_table_apply(table, block, span_of("waterlogged=true"), &wet) == SETTING_APPLIED &&
            wet == id;
        table->states.items[id].sensors = always | (waterlogged ? TUFF_LAYERS_WATER : 0);
    }
}

static tuff_status define_parts(tuff_context *context, const tuff_block_table *table,
                                tuff_block state, state_definer *definer) {
    static const tuff_layers sensors[] = {TUFF_LAYERS_WATER, TUFF_LAYERS_LAVA,
                                          TUFF_LAYERS_CLIMBABLE};
    table_state kind = table->states.items[state];
    span shape = tuff_keys_at(&table->shapes, kind.shape);
    TRY(tuff_io_reserve(context, &definer->boxes, shape.length, 1));
    memcpy(definer->boxes, shape.start, shape.length);
    tuff_part parts[1 + COUNT_OF(sensors)] = {tuff_default_part()};
    parts[0].form = TUFF_PART_BOXES;
    parts[0].boxes = definer->boxes;
    parts[0].box_count = shape.length / sizeof(tuff_bounds);
    size_t count = shape.length > 0 || kind.sensors == 0;
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        if (kind.sensors & sensors[i]) {
            tuff_part *part = &parts[count++];
            *part = tuff_default_part();
            part->sensor = true;
            part->collision_layers = sensors[i];
        }
    }
    return tuff_blocks_define(context, definer->blocks, state, parts, count);
}

tuff_status tuff_table_define(tuff_context *context, const tuff_block_table *table,
                              tuff_block state, state_definer *definer) {
    if (state == TUFF_AIR || tuff_blocks_get_info(definer->blocks, state).defined) {
        return TUFF_OK;
    }
    size_t kind;
    TRY(tuff_keys_add(context, &definer->kinds, KEY_OF(table->states.items[state]), &kind));
    if (kind < definer->first_of_kind.count) {
        return tuff_blocks_define_like(context, definer->blocks, state,
                                       definer->first_of_kind.items[kind]);
    }
    TRY(LIST_PUSH(context, definer->first_of_kind, state));
    return define_parts(context, table, state, definer);
}

void tuff_definer_release(state_definer *definer) {
    tuff_keys_release(&definer->kinds);
    tuff_io_release(definer->first_of_kind.items);
    tuff_io_release(definer->boxes);
}

tuff_status tuff_block_table_make_blocks(tuff_context *context, const tuff_block_table *table,
                                         tuff_blocks **out) {
    if (!context || !table || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the block table or the output is NULL");
    }
    state_definer definer = {0};
    tuff_status status = tuff_blocks_create(context, &definer.blocks);
    for (size_t state = 0; status == TUFF_OK && state < table->states.count; state++) {
        status = tuff_table_define(context, table, (tuff_block)state, &definer);
    }
    if (status == TUFF_OK) {
        *out = definer.blocks;
    } else {
        tuff_blocks_destroy(definer.blocks);
    }
    tuff_definer_release(&definer);
    return status;
}

tuff_status tuff_block_table_find(tuff_context *context, const tuff_block_table *table,
                                  const char *text, tuff_block *state) {
    if (!table || !text || !state) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the block table, text or output is NULL");
    }
    span whole = tuff_io_trim(span_of(text));
    const char *close = strchr(text, ']');
    if (strchr(text, '[') && close != whole.start + whole.length - 1) {
        return FAIL(context, TUFF_ERROR_FORMAT, "the properties of %s do not end it with ]", text);
    }
    span name = tuff_state_block_name(whole), properties = tuff_state_properties(whole);
    const table_block *block = tuff_table_find_block(table, name);
    if (!block) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "the block table lacks %.*s",
                    SPAN_ARGUMENTS(name));
    }
    tuff_block found = block->default_state;
    while (properties.length > 0) {
        span setting = tuff_io_split(&properties, ',');
        if (tuff_table_apply(table, block, setting, &found) != SETTING_APPLIED) {
            return FAIL(context, TUFF_ERROR_NOT_FOUND, "the block table has no %.*s[%.*s]",
                        SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(setting));
        }
    }
    *state = found;
    return TUFF_OK;
}

tuff_block_table_info tuff_block_table_get_info(const tuff_block_table *table) {
    if (!table) {
        return (tuff_block_table_info){0};
    }
    return (tuff_block_table_info){.blocks = table->blocks.count,
                                   .states = table->states.count,
                                   .shapes = key_count(&table->shapes)};
}

void tuff_block_table_destroy(tuff_block_table *table) {
    if (table) {
        tuff_keys_release(&table->block_names);
        tuff_keys_release(&table->words);
        tuff_keys_release(&table->shapes);
        tuff_io_release(table->blocks.items);
        tuff_io_release(table->properties.items);
        tuff_io_release(table->values.items);
        tuff_io_release(table->states.items);
        tuff_io_release(table);
    }
}
