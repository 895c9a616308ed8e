#include "io/samples.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void make_room(bytes *out, size_t more) {
    if (!out->data || out->size + more > out->capacity) {
        out->capacity = (out->size + more) * 2 + 16;
        uint8_t *grown = realloc(out->data, out->capacity);
        if (!grown) {
            abort();
        }
        out->data = grown;
    }
}

void put_bytes(bytes *out, const void *data, size_t size) {
    make_room(out, size);
    if (size > 0) {
        memcpy(out->data + out->size, data, size);
    }
    out->size += size;
}

void put_text(bytes *out, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_bytes(out, text, strlen(text));
}

void put_little(bytes *out, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        put_bytes(out, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
    }
}

void put_big(bytes *out, uint32_t value, int size) {
    while (size-- > 0) {
        put_bytes(out, &(uint8_t){(uint8_t)(value >> 8 * size)}, 1);
    }
}

bytes bytes_of(const char *text) {
    bytes out = {0};
    put_bytes(&out, text, strlen(text));
    return out;
}

bytes gzipped(bytes plain) {
    z_stream stream = {.next_in = plain.data, .avail_in = (uInt)plain.size};
    deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    bytes packed = {0};
    make_room(&packed, deflateBound(&stream, plain.size));
    stream.next_out = packed.data;
    stream.avail_out = (uInt)packed.capacity;
    deflate(&stream, Z_FINISH);
    packed.size = stream.total_out;
    deflateEnd(&stream);
    free(plain.data);
    return packed;
}

bytes vox_begin(uint32_t version) {
    bytes file = bytes_of("VOX ");
    put_little(&file, version);
    vox_chunk(&file, "MAIN", (bytes){0});
    return file;
}

void vox_chunk(bytes *file, const char *id, bytes content) {
    put_bytes(file, id, 4);
    put_little(file, (uint32_t)content.size);
    put_little(file, 0);
    put_bytes(file, content.data, content.size);
    free(content.data);
    size_t size = file->size;
    file->size = 16; /* The size of MAIN's children. */
    put_little(file, (uint32_t)size - 20);
    file->size = size;
}

void vox_model(bytes *file, uint32_t x, uint32_t y, uint32_t z, const uint8_t *voxels,
               size_t count) {
    bytes size = {0}, list = {0};
    put_little(&size, x);
    put_little(&size, y);
    put_little(&size, z);
    vox_chunk(file, "SIZE", size);
    put_little(&list, (uint32_t)count);
    put_bytes(&list, voxels, count * 4);
    vox_chunk(file, "XYZI", list);
}

static uint32_t count_of(const char *text, size_t length, char wanted) {
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == wanted;
    }
    return count;
}

static void put_dictionary(bytes *out, const char *text) {
    uint32_t pairs = count_of(text, strcspn(text, "|"), '=');
    put_little(out, pairs);
    for (uint32_t i = 0; i < pairs * 2; i++) {
        size_t length = strcspn(text, "=;|");
        put_little(out, (uint32_t)length);
        put_bytes(out, text, length);
        text += length + 1;
    }
}

static void put_frames(bytes *out, const char *frames, const uint32_t *first_model) {
    uint32_t count = count_of(frames, strlen(frames), '|') + 1;
    put_little(out, count);
    for (uint32_t i = 0; i < count; i++) {
        if (first_model) {
            put_little(out, *first_model + i);
        }
        put_dictionary(out, frames);
        frames += strcspn(frames, "|") + 1;
    }
}

static bytes begin_node(uint32_t id, const char *own) {
    bytes node = {0};
    put_little(&node, id);
    put_dictionary(&node, own);
    return node;
}

void vox_transform(bytes *file, uint32_t id, const char *own, uint32_t child, uint32_t layer,
                   const char *frames) {
    bytes node = begin_node(id, own);
    put_little(&node, child);
    put_little(&node, UINT32_MAX);
    put_little(&node, layer);
    put_frames(&node, frames, NULL);
    vox_chunk(file, "nTRN", node);
}

void vox_group(bytes *file, uint32_t id, const uint32_t *children, size_t count) {
    bytes node = begin_node(id, "");
    put_little(&node, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        put_little(&node, children[i]);
    }
    vox_chunk(file, "nGRP", node);
}

void vox_shape(bytes *file, uint32_t id, uint32_t first_model, const char *frames) {
    bytes node = begin_node(id, "");
    put_frames(&node, frames, &first_model);
    vox_chunk(file, "nSHP", node);
}

void vox_layer(bytes *file, uint32_t id, const char *own) {
    bytes layer = begin_node(id, own);
    put_little(&layer, UINT32_MAX);
    vox_chunk(file, "LAYR", layer);
}

bytes sample_vox(void) {
    bytes file = vox_begin(200);
    vox_model(&file, 2, 1, 1, (const uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2}, 2);
    vox_transform(&file, 0, "", 1, UINT32_MAX, "");
    vox_group(&file, 1, (const uint32_t[]){2, 3, 4, 5}, 4);
    vox_transform(&file, 2, "_name=plain", 6, 0, "_t=40 0 0");
    vox_transform(&file, 3, "", 6, 0, "_r=17;_t=-40 0 0");
    vox_transform(&file, 4, "_hidden=1", 6, 0, "_t=0 9 0");
    vox_transform(&file, 5, "", 6, 1, "_f=0;_t=0 0 9");
    vox_shape(&file, 6, 0, "");
    vox_layer(&file, 0, "_hidden=0");
    vox_layer(&file, 1, "_hidden=1");
    vox_chunk(&file, "NOTE", bytes_of("skipped"));
    return file;
}

void nbt_name(bytes *out, uint32_t type, const char *name) {
    put_big(out, type, 1);
    put_big(out, (uint32_t)strlen(name), 2);
    put_bytes(out, name, strlen(name));
}

void nbt_integer(bytes *out, uint32_t type, const char *name, uint32_t value) {
    nbt_name(out, type, name);
    put_big(out, value, type == TAG_SHORT ? 2 : 4);
}

void nbt_end(bytes *out) {
    put_big(out, 0, 1);
}

/** A tag of every type, some under names that mean something one level up. */
static void put_tags_to_skip(bytes *out) {
    static const char contents[] = "\1\0\1b\7"
                                   "\2\0\5Width\0\77"
                                   "\4\0\1l12345678"
                                   "\5\0\1g1234"
                                   "\6\0\1h12345678"
                                   "\7\0\11BlockData\0\0\0\2xy"
                                   "\10\0\1s\0\2hi"
                                   "\11\0\1n\0\0\0\0\0"
                                   "\11\0\1o\12\0\0\0\2\3\0\1i1234\0\0"
                                   "\12\0\7Palette\3\0\1p\0\0\0\0\0"
                                   "\13\0\1q\0\0\0\0011234"
                                   "\14\0\1r\0\0\0\00112345678";
    nbt_name(out, TAG_COMPOUND, "Metadata");
    put_bytes(out, contents, sizeof contents); /* The terminator ends the compound. */
}

static void put_blocks(bytes *out, schem_def def) {
    nbt_integer(out, TAG_BYTES, def.version == 3 ? "Data" : "BlockData", (uint32_t)def.data_size);
    put_bytes(out, def.data, def.data_size);
    nbt_name(out, TAG_COMPOUND, "Palette");
    uint32_t index = 0;
    for (const char *state = def.palette; *state; index += def.index_step ? def.index_step : 1) {
        size_t length = strcspn(state, " ");
        put_big(out, TAG_INT, 1);
        put_big(out, (uint32_t)length, 2);
        put_bytes(out, state, length);
        put_big(out, index, 4);
        state += length + (state[length] == ' ');
    }
    nbt_end(out);
}

bytes schem_of(schem_def def) {
    bytes out = {0};
    if (def.wrapped) {
        nbt_name(&out, TAG_COMPOUND, "");
    }
    nbt_name(&out, TAG_COMPOUND, "Schematic");
    put_tags_to_skip(&out);
    if (def.palette && def.version == 3) {
        nbt_name(&out, TAG_COMPOUND, "Blocks");
        put_blocks(&out, def);
        nbt_end(&out);
    } else if (def.palette) {
        put_blocks(&out, def);
    }
    nbt_integer(&out, TAG_INT, "Version", def.version);
    nbt_integer(&out, TAG_INT, "DataVersion", 3465);
    static const char *const names[] = {"Width", "Height", "Length"};
    for (int i = 0; i < 3; i++) {
        nbt_integer(&out, TAG_SHORT, names[i], def.size[i]);
    }
    put_big(&out, 0, def.wrapped ? 2 : 1);
    return out;
}

bytes sample_schem(uint32_t version) {
    static const uint8_t cells[] = {1, 2, 3, 4, 0, 5, 6, 7, 7, 8, 0, 1};
    return schem_of((schem_def){
        .version = version,
        .wrapped = version == 3,
        .size = {3, 2, 2},
        .palette = "minecraft:air minecraft:stone minecraft:oak_slab[waterlogged=true,type=top] "
                   "oak_fence[mossy=true] minecraft:water minecraft:cave_air mod:gear[on=true] "
                   "mod:gear[on=false] minecraft:snow[layers=9] mod:unused",
        .data = cells,
        .data_size = sizeof cells});
}

const char sample_scene[] =
    "# A floor, a player on it and a trigger.\n"
    "$root = @Level\n"
    "$walls = only(2, 32)\n"
    "[Level]\n"
    "script_vars = { speed = 6.5 names: [\"a\", \"b\\\"]\"] label = %loc:\"hi\" }\n"
    "    [Node3D] position = (10, 0.5, -2.5e1) [/Node3D]\n"
    "[/Level]\n"
    "[Floor]\n"
    "parent = $root\n"
    "    [StaticBody3D]\n"
    "        collision_layers = $walls // shared\n"
    "        [Node3D] position = (0, -1, 0) rotation_deg = (0, 90, 0) [/Node3D]\n"
    "    [/StaticBody3D]\n"
    "[/Floor]\n"
    "[FloorShape]\n"
    "parent = @Floor\n"
    "    [CollisionShape3D] shape = { type = \"cube\", size = (8, 0.5, 4) } [/CollisionShape3D]\n"
    "[/FloorShape]\n"
    "[Player]\n"
    "    [CharacterBody3D] collision_mask = [3] [Node3D/] [/CharacterBody3D]\n"
    "[/Player]\n"
    "[Trigger]\n"
    "    [Area3D]\n"
    "        [CollisionShape3D] shape = { type = sphere radius = 1.5 } [/CollisionShape3D]\n"
    "        [Node3D] scale = (1, 2, 1) rotation = (0, 0, 0, 1) [/Node3D]\n"
    "    [/Area3D]\n"
    "[/Trigger]";

#define BLOCK(name, first, usual, last, states)                                                    \
    "{\"name\": \"" name "\", \"minStateId\": " #first ", \"defaultState\": " #usual               \
    ", \"maxStateId\": " #last ", \"states\": [" states "]}"
#define WATERLOGGED "{\"name\": \"waterlogged\", \"type\": \"bool\", \"num_values\": 2}"

/* clang-format off */
const char sample_blocks_json[] = "["
    BLOCK("air", 0, 0, 0, "") ",\n"
    BLOCK("stone", 1, 1, 1, "") ",\n"
    BLOCK("water", 2, 2, 3, "{\"name\": \"level\", \"type\": \"int\", \"num_values\": 2}") ",\n"
    BLOCK("lava", 4, 4, 4, "") ",\n"
    BLOCK("oak_slab", 5, 8, 10, "{\"name\": \"type\", \"type\": \"enum\", \"num_values\": 3, "
          "\"values\": [\"top\", \"bottom\", \"double\"]}, " WATERLOGGED) ",\n"
    BLOCK("oak_fence", 11, 11, 11, "") ",\n"
    BLOCK("ladder", 12, 13, 13, WATERLOGGED) ",\n"
    BLOCK("snow", 14, 14, 15, "{\"name\": \"layers\", \"type\": \"int\", \"num_values\": 2, "
          "\"values\": [\"1\", \"2\"]}") ",\n"
    BLOCK("cave_air", 16, 16, 16, "") "]";
/* clang-format on */

const char sample_shapes_json[] =
    "{\"blocks\": {\"air\": 0, \"stone\": 1, \"water\": 0, \"lava\": 0, \"oak_fence\": 4,\n"
    "\"oak_slab\": [2, 2, 3, 3, 6, 6], \"ladder\": 5, \"snow\": [7, 3], \"cave_air\": 0},\n"
    "\"shapes\": {\"0\": [], \"1\": [[0, 0, 0, 1, 1, 1]], \"2\": [[0, 0.5, 0, 1, 1, 1]],\n"
    "\"3\": [[0, 0, 0, 1, 5e-1, 1]], \"4\": [[0.375, 0, 0.375, 0.625, 1.5, 0.625]],\n"
    "\"5\": [[0, 0, 0.8125, 1, 1, 1]], \"6\": [[-0.0, 0, 0, 1, 1, 1]],\n"
    "\"7\": [[0, 0, 0, 1, 0, 1]]}}";
