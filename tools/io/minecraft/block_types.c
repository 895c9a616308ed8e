/* Gives block states their parts: minecraft-data's boxes, and what it does not list. */
#include "minecraft/block_table.h"
#include "text/number.h"

#define FLUIDS (TUFF_LAYERS_WATER | TUFF_LAYERS_LAVA)

static tuff_layers sensors_by_name(span name, uint32_t details) {
    static const struct {
        tuff_layers layer;
        uint32_t detail;
        const char *names;
    } groups[] = {
        {TUFF_LAYERS_WATER, 0, "water bubble_column kelp kelp_plant seagrass tall_seagrass"},
        {TUFF_LAYERS_LAVA, 0, "lava"},
        {TUFF_LAYERS_CLIMBABLE, 0,
         "ladder scaffolding vine weeping_vines weeping_vines_plant twisting_vines "
         "twisting_vines_plant cave_vines cave_vines_plant"},
        {TUFF_LAYERS_COBWEB, TUFF_TABLE_EFFECT_SENSORS, "cobweb"},
        {TUFF_LAYERS_POWDER_SNOW, TUFF_TABLE_EFFECT_SENSORS, "powder_snow"},
        {TUFF_LAYERS_FIRE, TUFF_TABLE_EFFECT_SENSORS, "fire soul_fire"},
        {TUFF_LAYERS_PORTAL, TUFF_TABLE_EFFECT_SENSORS, "nether_portal end_portal end_gateway"}};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (span names = span_of(groups[i].names); names.length > 0;) {
            if (span_equals(tuff_io_next_word(&names), name) && !(groups[i].detail & ~details)) {
                return groups[i].layer;
            }
        }
    }
    return 0;
}

/** A source stands at eight ninths, and each level of flow one lower. From level 8 the fluid is
 *  falling, so there is always more on top. */
static uint32_t fluid_height(const tuff_block_table *table, tuff_block state, span name) {
    bool flows = tuff_io_is_word(name, "water") || tuff_io_is_word(name, "lava");
    int64_t level = 0;
    tuff_io_parse_integer(flows ? tuff_table_value(table, state, "level") : span_of(""), &level);
    return level >= 0 && level < 8 ? (uint32_t)(8 - level) : FULL_OF_FLUID;
}

static void add_details(tuff_block_table *table, tuff_block id, span name, tuff_layers sensors) {
    state_collision *state = &table->states.items[id].collision;
    bool waterlogged = tuff_io_is_word(tuff_table_value(table, id, "waterlogged"), "true");
    state->sensors = sensors | (waterlogged ? TUFF_LAYERS_WATER : 0);
    bool has_height = state->sensors & FLUIDS && table->details & TUFF_TABLE_FLUID_HEIGHTS;
    state->fluid_height = has_height ? fluid_height(table, id, name) : FULL_OF_FLUID;
    if (table->details & TUFF_TABLE_ONE_WAY_SCAFFOLDING && tuff_io_is_word(name, "scaffolding")) {
        bool hangs = tuff_io_is_word(tuff_table_value(table, id, "bottom"), "true") &&
                     !tuff_io_is_word(tuff_table_value(table, id, "distance"), "0");
        state->one_way_floors = hangs ? 2 : 1;
    }
}

static tuff_status add_twin(tuff_context *context, tuff_block_table *table, size_t id) {
    if (table->states.count > UINT16_MAX) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "with fluids at their true heights, the states pass the limit of 65536 ids");
    }
    table_state twin = table->states.items[id];
    twin.collision.fluid_height = FULL_OF_FLUID;
    table->states.items[id].twin = (tuff_block)table->states.count;
    return LIST_PUSH(context, table->states, twin);
}

tuff_status tuff_table_add_details(tuff_context *context, tuff_block_table *table) {
    table->game_states = table->states.count;
    for (size_t i = 0; i < table->blocks.count; i++) {
        const table_block *block = &table->blocks.items[i];
        span name = tuff_keys_at(&table->block_names, i);
        tuff_layers sensors = sensors_by_name(name, table->details);
        for (size_t id = block->first_state; id < block->first_state + block->state_count; id++) {
            table->states.items[id].block = (uint32_t)i + 1;
            table->states.items[id].origin = (tuff_block)id;
            add_details(table, (tuff_block)id, name, sensors);
            if (table->states.items[id].collision.fluid_height < FULL_OF_FLUID) {
                TRY(add_twin(context, table, id));
            }
        }
    }
    return TUFF_OK;
}

tuff_block tuff_block_table_submerged(const tuff_block_table *table, tuff_block state,
                                      tuff_block above) {
    if (!table || state >= table->states.count || above >= table->states.count) {
        return state;
    }
    const table_state *lower = &table->states.items[state], *upper = &table->states.items[above];
    return lower->twin && lower->collision.sensors & upper->collision.sensors & FLUIDS ? lower->twin
                                                                                       : state;
}

static tuff_part part_of_boxes(const tuff_bounds *boxes, size_t count) {
    tuff_part part = tuff_default_part();
    part.form = TUFF_PART_BOXES;
    part.boxes = boxes;
    part.box_count = count;
    return part;
}

static tuff_status define_solid(tuff_context *context, const tuff_block_table *table,
                                tuff_block state, state_definer *definer) {
    static const tuff_bounds floors[] = {{{0, 0.875f, 0}, {1, 1, 1}}, {{0, 0, 0}, {1, 0.125f, 1}}};
    state_collision collision = table->states.items[state].collision;
    for (size_t i = 0; i < collision.one_way_floors; i++) {
        tuff_part part = part_of_boxes(&floors[i], 1);
        TRY(tuff_blocks_add_one_way_part(context, definer->blocks, state, &part));
    }
    span shape = tuff_keys_at(&table->shapes, collision.shape);
    if (collision.one_way_floors > 0 || (shape.length == 0 && collision.sensors != 0)) {
        return TUFF_OK;
    }
    TRY(tuff_io_reserve(context, &definer->boxes, shape.length, 1));
    memcpy(definer->boxes, shape.start, shape.length);
    tuff_part part = part_of_boxes(definer->boxes, shape.length / sizeof(tuff_bounds));
    return tuff_blocks_add_part(context, definer->blocks, state, &part);
}

static tuff_status define_sensors(tuff_context *context, state_collision collision,
                                  tuff_block state, tuff_blocks *blocks) {
    const tuff_bounds fluid = {.max = {1, (float)collision.fluid_height / FULL_OF_FLUID, 1}};
    for (tuff_layers layer = TUFF_LAYERS_WATER; layer != 0; layer >>= 1) {
        if (collision.sensors & layer) {
            tuff_part part = layer & FLUIDS && collision.fluid_height < FULL_OF_FLUID
                                 ? part_of_boxes(&fluid, 1)
                                 : tuff_default_part();
            part.sensor = true;
            part.collision_layers = layer;
            TRY(tuff_blocks_add_part(context, blocks, state, &part));
        }
    }
    return TUFF_OK;
}

static tuff_status copy_type(tuff_context *context, const tuff_blocks *from, tuff_block id,
                             tuff_blocks *to) {
    TRY(tuff_blocks_define_like(context, to, id, TUFF_AIR));
    tuff_part part;
    for (size_t i = 0; tuff_blocks_get_part(from, id, i, &part); i++) {
        TRY(tuff_blocks_is_one_way(from, id, i)
                ? tuff_blocks_add_one_way_part(context, to, id, &part)
                : tuff_blocks_add_part(context, to, id, &part));
    }
    return TUFF_OK;
}

tuff_status tuff_table_define(tuff_context *context, const tuff_block_table *table,
                              tuff_block state, state_definer *definer) {
    if (state == TUFF_AIR || tuff_blocks_get_info(definer->blocks, state).defined) {
        return TUFF_OK;
    }
    if (tuff_blocks_get_info(definer->changed, state).defined) {
        return copy_type(context, definer->changed, state, definer->blocks);
    }
    state_collision collision = table->states.items[state].collision;
    size_t kind;
    TRY(tuff_keys_add(context, &definer->kinds, KEY_OF(collision), &kind));
    if (kind < definer->first_of_kind.count) {
        return tuff_blocks_define_like(context, definer->blocks, state,
                                       definer->first_of_kind.items[kind]);
    }
    TRY(LIST_PUSH(context, definer->first_of_kind, state));
    TRY(define_solid(context, table, state, definer));
    return define_sensors(context, collision, state, definer->blocks);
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
    int rounding = tuff_io_round_to_nearest();
    tuff_status status = tuff_blocks_create(context, &definer.blocks);
    for (size_t state = 0; status == TUFF_OK && state < table->states.count; state++) {
        status = tuff_table_define(context, table, (tuff_block)state, &definer);
    }
    tuff_io_restore_rounding(rounding);
    if (status == TUFF_OK) {
        *out = definer.blocks;
    } else {
        tuff_blocks_destroy(definer.blocks);
    }
    tuff_definer_release(&definer);
    return status;
}
