#include "io/save_sample.h"

#include <stdlib.h>
#include <zlib.h>

enum { HEADER = 24 };

static void require(tuff_status status) {
    if (status != TUFF_OK) {
        abort();
    }
}

static void define_types(tuff_context *context, tuff_blocks *blocks) {
    const tuff_bounds post = {{0.375f, 0, 0.375f}, {0.625f, 1.5f, 0.625f}};
    const tuff_bounds ledge = {{0, 0.75f, 0}, {1, 1, 1}};
    const tuff_plane planes[] = {{{-0.3f, 1, 0.1f}, 0.4f}, {{1, 0.7f, 1}, 1.9f}};
    tuff_part cube = tuff_default_part(), parts[] = {cube, cube};
    require(tuff_blocks_define(context, blocks, TYPE_CUBE, &cube, 1));
    parts[0].form = TUFF_PART_BOXES;
    parts[0].boxes = &post;
    parts[0].box_count = 1;
    parts[0].collision_mask = TUFF_LAYERS(7);
    parts[0].audio_mask = TUFF_LAYERS(8, 9);
    parts[1].sensor = true;
    parts[1].collision_layers = TUFF_LAYERS_WATER;
    require(tuff_blocks_define(context, blocks, TYPE_WET_FENCE, parts, 2));
    parts[0].boxes = &ledge;
    require(tuff_blocks_add_one_way_part(context, blocks, TYPE_LEDGE, parts));
    tuff_shape *ramp;
    require(tuff_shape_from_planes(context, planes, 2, &ramp));
    cube.form = TUFF_PART_SHAPE;
    cube.shape = ramp;
    cube.bounds.max.x = 1.25f;
    require(tuff_blocks_define(context, blocks, TYPE_RAMP, &cube, 1));
    tuff_shape_destroy(ramp);
    for (int id = FIRST_ALIKE; id < FIRST_ALIKE + ALIKE; id++) {
        require(tuff_blocks_define_like(context, blocks, (tuff_block)id, TYPE_RAMP));
    }
}

static void set_cells(tuff_context *context, tuff_world *world) {
    const int64_t far = -((int64_t)1 << 33);
    require(tuff_world_fill(context, world, (tuff_cell){-32, -32, 0}, (tuff_cell){31, 31, 31},
                            TUFF_AIR));
    require(tuff_world_fill(context, world, (tuff_cell){-32, -20, 0}, (tuff_cell){31, -1, 31},
                            TYPE_CUBE));
    require(tuff_world_fill(context, world, (tuff_cell){far, 0, far},
                            (tuff_cell){far + 31, 31, far + 31}, TYPE_CUBE));
    for (int i = 0; i < 512; i++) {
        tuff_cell crowded = {i % 8 - 24, 8 + i / 64, 16 + i / 8 % 8};
        tuff_cell scattered = {i * 5 % 64 - 32, i % 11 == 0 ? 2 : 0, i * 3 % 29};
        require(
            tuff_world_set_cell(context, world, crowded, (tuff_block)(FIRST_ALIKE + i % ALIKE)));
        require(
            tuff_world_set_cell(context, world, scattered, (tuff_block)(i % 7 % (TYPE_LEDGE + 1))));
    }
}

static void add_entities(tuff_context *context, tuff_entities *entities) {
    tuff_entity ids[20];
    for (uint32_t i = 0; i < 20; i++) {
        tuff_entity_def def = {.center = {i * 0.7 - 6, 3.1 + i % 3, 9},
                               .velocity = {(float)i - 9, 1, 0.5f},
                               .half = {i % 5 == 2 ? 3 : 0.3f, 0.9f, 0.4f},
                               .kind = i % 5 < 3 ? (tuff_entity_kind)(i % 5) : TUFF_ENTITY_MOVER,
                               1 + i % 2,
                               256 + i * 512,
                               30 + i,
                               40 + i,
                               50 + i,
                               60 + i,
                               70 + i,
                               80 + i,
                               .user = UINT64_MAX - i};
        const tuff_entity_traits traits = {sizeof traits, (float)i, 0.5f, 0.25f, i % 10 == 1};
        require(tuff_entities_add_with_traits(context, entities, &def, &traits, 1, &ids[i]));
    }
    require(tuff_entities_commit(context, entities));
    require(tuff_take_area_events(context, entities, &(tuff_area_events){.capacity = 1000}));
    require(tuff_entities_remove(context, entities,
                                 (const tuff_entity[]){ids[3], ids[19], ids[0], ids[8]}, 4));
    const tuff_entity_def late = tuff_default_entity_def();
    require(tuff_entities_add(context, entities, &late, 1, NULL));
    tuff_entities_edit(entities).move_flags[1] = 5;
    require(tuff_entities_commit(context, entities));
}

sample_state sample_state_create(tuff_context *context) {
    sample_state state;
    require(tuff_blocks_create(context, &state.blocks));
    define_types(context, state.blocks);
    require(tuff_world_create(context, state.blocks, &state.world));
    set_cells(context, state.world);
    require(tuff_entities_create(context, &state.entities));
    add_entities(context, state.entities);
    return state;
}

void sample_state_destroy(sample_state state) {
    tuff_entities_destroy(state.entities);
    tuff_world_destroy(state.world);
    tuff_blocks_destroy(state.blocks);
}

tuff_save_def save_def_of(sample_state state) {
    tuff_save_def def = tuff_default_save_def();
    def.blocks = state.blocks;
    def.world = state.world;
    def.entities = state.entities;
    return def;
}

bytes save_body(const uint8_t *file, size_t size) {
    uLong length = file[12] | (uLong)file[13] << 8 | (uLong)file[14] << 16;
    bytes body = {malloc(length), length, length};
    if (uncompress(body.data, &length, file + HEADER, size - HEADER) != Z_OK) {
        abort();
    }
    return body;
}

bytes save_around(const uint8_t *body, size_t size) {
    uLong length = compressBound(size);
    uint8_t *packed = malloc(length);
    compress2(packed, &length, body, size, 0);
    bytes file = bytes_of("\x89TUFF\r\n\x1A");
    put_little(&file, 1);
    put_little(&file, (uint32_t)size);
    put_little(&file, (uint32_t)length);
    put_little(&file, (uint32_t)crc32(crc32(0, file.data, 20), packed, (uInt)length));
    put_bytes(&file, packed, length);
    free(packed);
    return file;
}
