/* Looks block states up. */
#include "minecraft/block_table.h"

#include "minecraft/releases.h"

#include <stdio.h>

span tuff_state_block_name(span state) {
    span name = tuff_io_trim(tuff_io_split(&state, '['));
    span rest = name;
    return tuff_io_is_word(tuff_io_split(&rest, ':'), "minecraft") ? rest : name;
}

span tuff_state_properties(span state) {
    tuff_io_split(&state, '[');
    return tuff_io_trim(tuff_io_split(&state, ']'));
}

static const table_block *find_named(const tuff_block_table *table, span name) {
    char room[FOLDED_SIZE];
    size_t index = tuff_keys_find(&table->block_names, tuff_io_fold_case(name, room));
    return index == NO_KEY ? NULL : &table->blocks.items[index];
}

/** Since 1.17 a cauldron has no level, and one with water in it is a block of its own. */
static bool is_old_full_cauldron(span name, span properties) {
    return tuff_io_is_word(name, "cauldron") &&
           tuff_io_is_word(tuff_io_split(&properties, '='), "level") &&
           !tuff_io_is_word(properties, "0");
}

const table_block *tuff_table_find_block(const tuff_block_table *table, span state) {
    span name = tuff_state_block_name(state), other_name = tuff_other_block_name(name);
    const table_block *block = find_named(table, name);
    const table_block *other = other_name.length > 0 ? find_named(table, other_name) : NULL;
    return !block || (other && is_old_full_cauldron(name, tuff_state_properties(state))) ? other
                                                                                         : block;
}

static span name_of(const tuff_block_table *table, const table_block *block) {
    return tuff_keys_at(&table->block_names, (size_t)(block - table->blocks.items));
}

/** One property of a block, as a digit of its states' numbers. */
typedef struct state_digit {
    const table_property *property;
    size_t stride;
} state_digit;

static state_digit digit_at(const tuff_block_table *table, const table_block *block, size_t index) {
    const table_property *properties = &table->properties.items[block->first_property];
    state_digit digit = {&properties[index], 1};
    while (++index < block->property_count) {
        digit.stride *= properties[index].value_count;
    }
    return digit;
}

static bool find_digit(const tuff_block_table *table, const table_block *block, span name,
                       state_digit *out) {
    for (size_t i = 0; i < block->property_count; i++) {
        size_t word = table->properties.items[block->first_property + i].name;
        if (tuff_io_same_word(tuff_keys_at(&table->words, word), name)) {
            *out = digit_at(table, block, i);
            return true;
        }
    }
    return false;
}

static size_t value_in(const table_block *block, state_digit digit, size_t state) {
    return (state - block->first_state) / digit.stride % digit.property->value_count;
}

static span value_name(const tuff_block_table *table, state_digit digit, size_t value) {
    return tuff_keys_at(&table->words, table->values.items[digit.property->first_value + value]);
}

setting_result tuff_table_apply(const tuff_block_table *table, const table_block *block,
                                span setting, tuff_block *state) {
    span name = tuff_io_trim(tuff_io_split(&setting, '='));
    state_digit digit;
    if (!find_digit(table, block, name, &digit)) {
        bool old_empty_cauldron = tuff_io_is_word(name_of(table, block), "cauldron") &&
                                  tuff_io_is_word(name, "level") && tuff_io_is_word(setting, "0");
        return old_empty_cauldron ? SETTING_APPLIED : UNKNOWN_PROPERTY;
    }
    span wanted = tuff_io_trim(setting);
    for (int attempt = 0; attempt < 2 && wanted.length > 0; attempt++) {
        for (size_t value = 0; value < digit.property->value_count; value++) {
            if (tuff_io_same_word(value_name(table, digit, value), wanted)) {
                *state =
                    (tuff_block)(*state + (value - value_in(block, digit, *state)) * digit.stride);
                return SETTING_APPLIED;
            }
        }
        wanted = tuff_other_value_name(name_of(table, block), wanted);
    }
    return UNKNOWN_VALUE;
}

span tuff_table_value(const tuff_block_table *table, tuff_block state, const char *property) {
    const table_block *block = &table->blocks.items[table->states.items[state].block - 1];
    state_digit digit;
    return find_digit(table, block, span_of(property), &digit)
               ? value_name(table, digit, value_in(block, digit, state))
               : span_of("");
}

/** Applies all the settings in a state's text. */
static tuff_status apply_all(tuff_context *context, const tuff_block_table *table,
                             const table_block *block, span text, tuff_block *state) {
    for (span properties = tuff_state_properties(text); properties.length > 0;) {
        span setting = tuff_io_split(&properties, ',');
        if (tuff_table_apply(table, block, setting, state) != SETTING_APPLIED) {
            return FAIL(context, TUFF_ERROR_NOT_FOUND, "the block table has no %.*s[%.*s]",
                        SPAN_ARGUMENTS(tuff_state_block_name(text)), SPAN_ARGUMENTS(setting));
        }
    }
    return TUFF_OK;
}

static tuff_status find_block_of(tuff_context *context, const tuff_block_table *table,
                                 const char *text, const table_block **out) {
    span whole = tuff_io_trim(span_of(text));
    if (strchr(text, '[') && strchr(text, ']') != whole.start + whole.length - 1) {
        return FAIL(context, TUFF_ERROR_FORMAT, "the properties of %s do not end it with ]", text);
    }
    *out = tuff_table_find_block(table, whole);
    return *out ? TUFF_OK
                : FAIL(context, TUFF_ERROR_NOT_FOUND, "the block table lacks %.*s",
                       SPAN_ARGUMENTS(tuff_state_block_name(whole)));
}

tuff_status tuff_block_table_find(tuff_context *context, const tuff_block_table *table,
                                  const char *text, tuff_block *state) {
    if (!table || !text || !state) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the block table, text or output is NULL");
    }
    const table_block *block;
    TRY(find_block_of(context, table, text, &block));
    tuff_block found = block->default_state;
    TRY(apply_all(context, table, block, span_of(text), &found));
    *state = found;
    return TUFF_OK;
}

tuff_status tuff_block_table_list_states(tuff_context *context, const tuff_block_table *table,
                                         const char *text, tuff_block *states, size_t capacity,
                                         size_t *count) {
    if (!table || !text || !count || (!states && capacity > 0)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the block table, text or an output is NULL");
    }
    const table_block *block;
    TRY(find_block_of(context, table, text, &block));
    size_t found = 0;
    for (int twins = 0; twins < 2; twins++) {
        for (size_t id = block->first_state; id < block->first_state + block->state_count; id++) {
            tuff_block applied = (tuff_block)id;
            TRY(apply_all(context, table, block, span_of(text), &applied));
            tuff_block twin = table->states.items[id].twin;
            if (applied == id && (!twins || twin) && found++ < capacity) {
                states[found - 1] = twins ? twin : applied;
            }
        }
    }
    *count = found;
    return TUFF_OK;
}

bool tuff_block_table_state_text(const tuff_block_table *table, tuff_block state,
                                 char text[TUFF_STATE_TEXT_SIZE]) {
    if (!table || !text || state >= table->states.count || table->states.items[state].block == 0) {
        return false;
    }
    const table_state *entry = &table->states.items[state];
    const table_block *block = &table->blocks.items[entry->block - 1];
    int length = snprintf(text, TUFF_STATE_TEXT_SIZE, "%s", name_of(table, block).start);
    for (size_t i = 0; i < block->property_count && length < TUFF_STATE_TEXT_SIZE; i++) {
        state_digit digit = digit_at(table, block, i);
        length +=
            snprintf(text + length, (size_t)(TUFF_STATE_TEXT_SIZE - length), "%s%s=%s%s",
                     i == 0 ? "[" : "", tuff_keys_at(&table->words, digit.property->name).start,
                     value_name(table, digit, value_in(block, digit, entry->origin)).start,
                     i + 1 < block->property_count ? "," : "]");
    }
    return true;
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
