/* Builds a block table from minecraft-data's two JSON files. */
#include "minecraft/block_table.h"
#include "text/json.h"
#include "text/number.h"

#include <math.h>
#include <stdio.h>

#define NO_SHAPE UINT32_MAX

enum { MOST_VALUES = 1024 };

typedef struct table_reader {
    tuff_context *context;
    tuff_block_table *table;
    cJSON *blocks_json, *shapes_json;
    key_set shape_ids;
    LIST(uint32_t) shape_of_id;
    key_set shaped_blocks;
    LIST(const void *) shapes_of_block; /**< Each a cJSON number, or an array of them. */
    LIST(tuff_bounds) boxes;
} table_reader;

#define BAD_BLOCK(in, name, ...)                                                                   \
    (tuff_io_set_error((in)->context, __VA_ARGS__),                                                \
     tuff_io_locate_error((in)->context, TUFF_ERROR_FORMAT, name), TUFF_ERROR_FORMAT)

static bool read_index(const cJSON *number, size_t most, size_t *out) {
    double value = number && cJSON_IsNumber(number) ? number->valuedouble : -1;
    bool whole = value >= 0 && value <= (double)most && value == floor(value);
    *out = whole ? (size_t)value : 0;
    return whole;
}

static bool read_box(const cJSON *numbers, tuff_bounds *out) {
    float c[6];
    const cJSON *number = cJSON_IsArray(numbers) ? numbers->child : NULL;
    for (int i = 0; i < 6; i++, number = number->next) {
        if (!number || !cJSON_IsNumber(number) || number->valuedouble < -1 ||
            number->valuedouble > 2) {
            return false;
        }
        c[i] = (float)number->valuedouble + 0.0f; /* -0 would make equal shapes differ. */
    }
    *out = (tuff_bounds){{c[0], c[1], c[2]}, {c[3], c[4], c[5]}};
    return !number && c[0] <= c[3] && c[1] <= c[4] && c[2] <= c[5];
}

static tuff_status read_shape(table_reader *in, const cJSON *shape) {
    bool valid = cJSON_IsArray(shape);
    in->boxes.count = 0;
    for (const cJSON *numbers = shape->child; valid && numbers; numbers = numbers->next) {
        tuff_bounds box;
        valid = read_box(numbers, &box) && in->boxes.count < TUFF_MAX_PIECES;
        /* Tables before 1.16 have a box with no volume. */
        if (valid && box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z) {
            TRY(LIST_PUSH(in->context, in->boxes, box));
        }
    }
    size_t id, distinct;
    TRY(tuff_keys_add(in->context, &in->shape_ids, span_of(shape->string), &id));
    if (!valid || id < in->shape_of_id.count) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "shape %.60s %s", shape->string,
                    valid ? "is defined twice"
                          : "is not a list of up to 16384 boxes [x0, y0, z0, x1, y1, z1], each "
                            "with its low corner first and within -1 to 2");
    }
    span bytes = {(const char *)in->boxes.items, in->boxes.count * sizeof(tuff_bounds)};
    TRY(tuff_keys_add(in->context, &in->table->shapes, bytes, &distinct));
    return LIST_PUSH(in->context, in->shape_of_id, (uint32_t)distinct);
}

static tuff_status read_shapes(table_reader *in, span file) {
    TRY(tuff_io_parse_json(in->context, file, &in->shapes_json));
    const cJSON *blocks = json_member(in->shapes_json, "blocks");
    const cJSON *shapes = json_member(in->shapes_json, "shapes");
    if (!cJSON_IsObject(blocks) || !cJSON_IsObject(shapes)) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "expected an object that holds the objects \"blocks\" and \"shapes\"");
    }
    for (const cJSON *shape = shapes->child; shape; shape = shape->next) {
        TRY(read_shape(in, shape));
    }
    for (const cJSON *block = blocks->child; block; block = block->next) {
        size_t index;
        TRY(tuff_keys_add(in->context, &in->shaped_blocks, span_of(block->string), &index));
        if (index < in->shapes_of_block.count) {
            return BAD_BLOCK(in, block->string, "the block is listed twice");
        }
        TRY(LIST_PUSH(in->context, in->shapes_of_block, block));
    }
    return TUFF_OK;
}

static tuff_status add_value(table_reader *in, const char *text) {
    size_t word;
    TRY(tuff_keys_add(in->context, &in->table->words, span_of(text), &word));
    return LIST_PUSH(in->context, in->table->values, word);
}

/** Older tables list no values for integers that count from zero. */
static tuff_status add_values(table_reader *in, const cJSON *json, size_t count) {
    const char *type = cJSON_GetStringValue(json_member(json, "type"));
    const cJSON *values = json_member(json, "values");
    if (type && tuff_io_is_word(span_of(type), "bool")) {
        TRY(add_value(in, "true"));
        return add_value(in, "false");
    }
    if (!values && type && tuff_io_is_word(span_of(type), "int")) {
        for (size_t i = 0; i < count; i++) {
            TRY(add_value(in, tuff_io_format_double((double)i).text));
        }
    }
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next) {
        if (cJSON_IsString(value) || cJSON_IsNumber(value)) {
            TRY(add_value(in, cJSON_IsString(value)
                                  ? value->valuestring
                                  : tuff_io_format_double(value->valuedouble).text));
        }
    }
    return TUFF_OK;
}

static tuff_status read_properties(table_reader *in, const char *name, const cJSON *list,
                                   table_block *block) {
    tuff_block_table *table = in->table;
    size_t combinations = 1;
    block->first_property = table->properties.count;
    for (const cJSON *json = list ? list->child : NULL; json; json = json->next) {
        const char *key = cJSON_GetStringValue(json_member(json, "name"));
        table_property property = {.first_value = table->values.count};
        if (!key ||
            !read_index(json_member(json, "num_values"), MOST_VALUES, &property.value_count) ||
            property.value_count == 0 || ++block->property_count > MOST_PROPERTIES) {
            return BAD_BLOCK(in, name,
                             "expected up to %d properties, each with a name and num_values from "
                             "1 to %d",
                             MOST_PROPERTIES, MOST_VALUES);
        }
        combinations *= property.value_count;
        if (combinations > block->state_count) {
            break;
        }
        TRY(tuff_keys_add(in->context, &table->words, span_of(key), &property.name));
        TRY(add_values(in, json, property.value_count));
        if (table->values.count - property.first_value != property.value_count) {
            return BAD_BLOCK(in, name, "property %.60s does not list its %zu values", key,
                             property.value_count);
        }
        TRY(LIST_PUSH(in->context, table->properties, property));
    }
    return combinations == block->state_count
               ? TUFF_OK
               : BAD_BLOCK(in, name, "its properties do not make its %zu states",
                           block->state_count);
}

static tuff_status read_state_range(table_reader *in, const char *name, const cJSON *json,
                                    table_block *block) {
    const cJSON *min = json_member(json, "minStateId"),
                *given_default = json_member(json, "defaultState");
    size_t first, last, usual;
    if (!min) {
        return FAIL(in->context, TUFF_ERROR_UNSUPPORTED,
                    "%.60s has no minStateId: tables from before Minecraft 1.13 are unsupported",
                    name);
    }
    if (!read_index(min, UINT16_MAX, &first) ||
        !read_index(json_member(json, "maxStateId"), UINT16_MAX, &last) ||
        !read_index(given_default ? given_default : min, last, &usual) || usual < first) {
        return BAD_BLOCK(
            in, name,
            "minStateId, defaultState and maxStateId must be numbers in that order, from 0 "
            "to the limit of 65535");
    }
    *block = (table_block){.first_state = (tuff_block)first,
                           .default_state = (tuff_block)usual,
                           .state_count = last - first + 1};
    while (in->table->states.count <= last) {
        TRY(LIST_PUSH(in->context, in->table->states,
                      (table_state){.collision = {.shape = NO_SHAPE}}));
    }
    return TUFF_OK;
}

static tuff_status assign_shape(table_reader *in, const char *name, const cJSON *id, size_t state) {
    char text[24] = "";
    size_t number;
    if (read_index(id, INT32_MAX, &number)) {
        snprintf(text, sizeof text, "%zu", number);
    }
    size_t index = tuff_keys_find(&in->shape_ids, span_of(text));
    if (index == NO_KEY) {
        return BAD_BLOCK(in, name, SHAPES_FILE " gives it a shape that it does not define");
    }
    if (in->table->states.items[state].collision.shape != NO_SHAPE) {
        return BAD_BLOCK(in, name, "state %zu belongs to another block too", state);
    }
    in->table->states.items[state].collision.shape = in->shape_of_id.items[index];
    return TUFF_OK;
}

static tuff_status assign_shapes(table_reader *in, const char *name, table_block *block) {
    size_t index = tuff_keys_find(&in->shaped_blocks, span_of(name));
    const cJSON *id = index == NO_KEY ? NULL : in->shapes_of_block.items[index];
    size_t listed = cJSON_IsArray(id) ? (size_t)cJSON_GetArraySize(id) : 0;
    if (!id || listed % block->state_count != 0) {
        return BAD_BLOCK(in, name,
                         SHAPES_FILE " has %zu shapes for its %zu states: are both files from one "
                                     "version?",
                         listed, block->state_count);
    }
    /* The table of 1.16.1 has the shapes of 1.16.2, where three blocks gained a property. */
    size_t step = listed / block->state_count;
    block->guessed_shapes = step > 1;
    id = listed > 0 ? id->child : id;
    for (size_t i = 0; i < block->state_count; i++) {
        TRY(assign_shape(in, name, id, block->first_state + i));
        for (size_t k = 0; k < step && id; k++) {
            id = id->next;
        }
    }
    return TUFF_OK;
}

static tuff_status read_block(table_reader *in, const cJSON *json) {
    tuff_block_table *table = in->table;
    const char *name = cJSON_GetStringValue(json_member(json, "name"));
    if (!name) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "entry %zu is not a block with a name",
                    table->blocks.count + 1);
    }
    char room[FOLDED_SIZE];
    size_t index;
    TRY(tuff_keys_add(in->context, &table->block_names, tuff_io_fold_case(span_of(name), room),
                      &index));
    if (index < table->blocks.count) {
        return BAD_BLOCK(in, name, "the block is listed twice");
    }
    table_block block;
    TRY(read_state_range(in, name, json, &block));
    TRY(read_properties(in, name, json_member(json, "states"), &block));
    TRY(assign_shapes(in, name, &block));
    return LIST_PUSH(in->context, table->blocks, block);
}

/** Every version of Bedrock Edition has this block, and none of Java Edition. */
static bool is_bedrock(const cJSON *blocks) {
    for (const cJSON *json = blocks->child; json; json = json->next) {
        const char *name = cJSON_GetStringValue(json_member(json, "name"));
        if (name && strcmp(name, "info_update") == 0) {
            return true;
        }
    }
    return false;
}

static tuff_status parse_blocks(table_reader *in, span file) {
    TRY(tuff_io_parse_json(in->context, file, &in->blocks_json));
    if (!cJSON_IsArray(in->blocks_json) || !in->blocks_json->child) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "expected a list of blocks");
    }
    return is_bedrock(in->blocks_json)
               ? FAIL(in->context, TUFF_ERROR_UNSUPPORTED, "this is " BEDROCK_TABLE)
               : TUFF_OK;
}

static tuff_status read_blocks(table_reader *in) {
    for (const cJSON *json = in->blocks_json->child; json; json = json->next) {
        TRY(read_block(in, json));
    }
    /* A table cut down to the blocks that someone needs has gaps, which collide with nothing. */
    tuff_block_table *table = in->table;
    size_t empty;
    TRY(tuff_keys_add(in->context, &table->shapes, span_of(""), &empty));
    for (size_t i = 0; i < table->states.count; i++) {
        state_collision *state = &table->states.items[i].collision;
        state->shape = state->shape == NO_SHAPE ? (uint32_t)empty : state->shape;
    }
    TRY(tuff_table_add_details(in->context, table));
    const state_collision *first = &table->states.items[TUFF_AIR].collision;
    return first->shape == empty && first->sensors == 0
               ? TUFF_OK
               : FAIL(in->context, TUFF_ERROR_UNSUPPORTED,
                      "state 0 is not air: only tables of Java Edition are supported");
}

static tuff_status read_both(table_reader *in, table_file blocks, table_file shapes) {
    TRY(tuff_io_locate_error(in->context, parse_blocks(in, blocks.text), blocks.name));
    TRY(tuff_io_locate_error(in->context, read_shapes(in, shapes.text), shapes.name));
    return tuff_io_locate_error(in->context, read_blocks(in), blocks.name);
}

tuff_status tuff_table_parse(tuff_context *context, table_file blocks, table_file shapes,
                             uint32_t details, tuff_block_table **out) {
    table_reader in = {.context = context, .table = tuff_io_allocate(context, 1, sizeof *in.table)};
    if (!in.table) {
        return OUT_OF_MEMORY(context);
    }
    in.table->details = details;
    int rounding = tuff_io_round_to_nearest();
    tuff_status status = read_both(&in, blocks, shapes);
    tuff_io_restore_rounding(rounding);
    cJSON_Delete(in.blocks_json);
    cJSON_Delete(in.shapes_json);
    tuff_keys_release(&in.shape_ids);
    tuff_keys_release(&in.shaped_blocks);
    tuff_io_release(in.shape_of_id.items);
    tuff_io_release(in.shapes_of_block.items);
    tuff_io_release(in.boxes.items);
    if (status == TUFF_OK) {
        *out = in.table;
    } else {
        tuff_block_table_destroy(in.table);
    }
    return status;
}
