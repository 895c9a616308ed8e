#include "io/minecraft_samples.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#ifndef __clang_analyzer__ /* It misreads the header's own code. */
#define XXH_INLINE_ALL
#endif
#define XXH_NO_LONG_LONG
#include <xxhash.h>

enum { SECTOR = 4096, TAG_BYTE = 1 };
enum { FIRST_PADDED = 2529, FIRST_UNWRAPPED = 2844, FIRST_WITH_BARE_NAMES = 5023 };

tuff_block_table_def sample_table_def(void) {
    tuff_block_table_def def = tuff_default_block_table_def();
    def.blocks_json = sample_blocks_json;
    def.blocks_size = strlen(sample_blocks_json);
    def.shapes_json = sample_shapes_json;
    def.shapes_size = strlen(sample_shapes_json);
    return def;
}

uint32_t sample_index(uint32_t cell, uint32_t palette_size) {
    return (cell * 7 + cell / 19 + 1) % palette_size;
}

static void put_string(bytes *out, const char *text, size_t length) {
    put_big(out, (uint32_t)length, 2);
    put_bytes(out, text, length);
}

static void begin_list(bytes *out, const char *name, uint32_t type, uint32_t count) {
    if (name) {
        nbt_name(out, TAG_LIST, name);
    }
    put_big(out, type, 1);
    put_big(out, count, 4);
}

static uint32_t count_states(const char *palette) {
    uint32_t count = 1;
    for (; *palette; palette++) {
        count += *palette == ' ';
    }
    return count;
}

static void put_state(bytes *out, const char *state, bool new_names) {
    size_t length = strcspn(state, " [");
    bool has_properties = state[length] == '[';
    nbt_name(out, TAG_STRING, !new_names ? "Name" : has_properties ? "id" : "");
    put_string(out, state, length);
    if (has_properties) {
        nbt_name(out, TAG_COMPOUND, new_names ? "properties" : "Properties");
        for (state += length; *state != ']'; state += length) {
            if (*state++ != '=') {
                put_big(out, TAG_STRING, 1);
            }
            length = strcspn(state, "=,]");
            put_string(out, state, length);
        }
        nbt_end(out);
    }
    nbt_end(out);
}

static void put_palette(bytes *out, const char *name, const char *palette, bool new_names) {
    bool bare = new_names && !strchr(palette, '[');
    uint32_t count = count_states(palette);
    begin_list(out, name, bare ? TAG_STRING : TAG_COMPOUND, count);
    for (; count > 0; count--, palette += strcspn(palette, " ") + 1) {
        if (bare) {
            put_string(out, palette, strcspn(palette, " "));
        } else {
            put_state(out, palette, new_names);
        }
    }
}

static uint32_t bits_for(uint32_t palette_size, uint32_t bits) {
    return palette_size > 1u << bits ? bits_for(palette_size, bits + 1) : bits;
}

/** One bit at a time. */
static void put_cells(bytes *out, const char *name, uint32_t cells, uint32_t palette_size,
                      uint32_t bits, bool padded) {
    bytes words = {0};
    uint32_t at = 0;
    for (uint32_t cell = 0; cell < cells; cell++) {
        at += padded && at % 64 + bits > 64 ? 64 - at % 64 : 0;
        for (uint32_t bit = 0; bit < bits; bit++, at++) {
            if (at % 64 == 0) {
                put_bytes(&words, &(uint64_t){0}, 8);
            }
            words.data[at / 64 * 8 + 7 - at % 64 / 8] |=
                (uint8_t)((sample_index(cell, palette_size) >> bit & 1) << at % 8);
        }
    }
    nbt_integer(out, TAG_LONGS, name, (uint32_t)words.size / 8);
    put_bytes(out, words.data, words.size);
    free(words.data);
}

static void put_sections(bytes *out, column_def def, bool wrapped) {
    const char *palette = def.uniform ? strrchr(def.palette, ' ') + 1 : def.palette;
    uint32_t count = count_states(palette);
    begin_list(out, wrapped ? "Sections" : "sections", TAG_COMPOUND, 2);
    nbt_name(out, TAG_BYTE, "Y"); /* A section of light alone. */
    put_big(out, (uint32_t)-9, 1);
    nbt_end(out);
    if (!wrapped) {
        nbt_name(out, TAG_COMPOUND, "block_states");
    }
    if (count > 1) {
        put_cells(out, wrapped ? "BlockStates" : "data", 4096, count,
                  def.bits ? def.bits : bits_for(count, 4), def.data_version >= FIRST_PADDED);
    }
    put_palette(out, wrapped ? "Palette" : "palette", palette,
                def.data_version >= FIRST_WITH_BARE_NAMES);
    if (!wrapped) {
        nbt_end(out);
    }
    nbt_name(out, TAG_BYTE, "Y");
    put_big(out, (uint32_t)def.y, 1);
    nbt_end(out);
}

bytes column_of(column_def def) {
    bool wrapped = def.data_version < FIRST_UNWRAPPED;
    const char *finished = def.data_version < 1700 ? "postprocessed"
                           : wrapped               ? "full"
                                                   : "minecraft:full";
    const char *status = def.status ? def.status : finished;
    bytes out = {0};
    nbt_name(&out, TAG_COMPOUND, "");
    if (wrapped) {
        nbt_name(&out, TAG_COMPOUND, "Level");
    } else {
        nbt_integer(&out, TAG_INT, "yPos", (uint32_t)-4);
    }
    put_sections(&out, def, wrapped);
    nbt_integer(&out, TAG_INT, "xPos", (uint32_t)def.x);
    nbt_integer(&out, TAG_INT, "zPos", (uint32_t)def.z);
    nbt_name(&out, TAG_STRING, "Status");
    put_string(&out, status, strlen(status));
    if (wrapped) {
        nbt_end(&out);
    }
    nbt_integer(&out, TAG_INT, "DataVersion", def.data_version);
    nbt_end(&out);
    return out;
}

/** Small blocks, of which every other is stored as it is, and last an empty one. */
static bytes in_lz4_blocks(bytes plain) {
    enum { BLOCK = 1024 };
    bytes out = {0};
    for (size_t at = 0, size = 1; size > 0; at += size) {
        char packed[BLOCK * 2];
        const char *from = (const char *)plain.data + at;
        size = plain.size - at < BLOCK ? plain.size - at : BLOCK;
        bool stored = size == 0 || at / BLOCK % 2 == 1;
        size_t length =
            stored ? size : (size_t)LZ4_compress_default(from, packed, (int)size, sizeof packed);
        put_text(&out, "LZ4Block%c", stored ? 0x10 : 0x20);
        put_little(&out, (uint32_t)length);
        put_little(&out, (uint32_t)size);
        put_little(&out, size > 0 ? XXH32(from, size, 0x9747B28C) & 0x0FFFFFFF : 0);
        put_bytes(&out, stored ? from : packed, length);
    }
    return out;
}

bytes compressed(bytes plain, uint32_t compression) {
    if (compression == GZIP || compression == UNCOMPRESSED) {
        return compression == GZIP ? gzipped(plain) : plain;
    }
    bytes out = {0};
    if (compression == LZ4) {
        out = in_lz4_blocks(plain);
    } else {
        uLong size = compressBound(plain.size);
        out.data = malloc(size);
        compress(out.data, &size, plain.data, plain.size);
        out.size = out.capacity = size;
    }
    free(plain.data);
    return out;
}

void region_put(bytes *region, uint32_t slot, uint32_t compression, bytes data) {
    while (region->size < (size_t)2 * SECTOR || region->size % SECTOR != 0) {
        put_big(region, 0, 1);
    }
    size_t start = region->size;
    region->size = (size_t)slot * 4;
    put_big(region, (uint32_t)(start / SECTOR << 8 | ((data.size + 4) / SECTOR + 1)), 4);
    region->size = start;
    put_big(region, (uint32_t)data.size + 1, 4);
    put_big(region, compression, 1);
    put_bytes(region, data.data, data.size);
    free(data.data);
}

void region_add(bytes *region, column_def def) {
    uint32_t slot = (uint32_t)((def.z & 31) * 32 + (def.x & 31));
    region_put(region, slot, ZLIB, compressed(column_of(def), ZLIB));
}

bytes sample_region(void) {
    bytes region = {0};
    region_add(&region, (column_def){1631, .x = -1, .z = 33, .y = 2, .palette = "air stone"});
    region_add(&region, (column_def){3839, .x = -2, .z = 33, .y = -3, .palette = "lava mod:gear"});
    return region;
}

bytes litematic_begin(uint32_t version, uint32_t data_version) {
    bytes file = {0};
    nbt_name(&file, TAG_COMPOUND, "");
    nbt_integer(&file, TAG_INT, "Version", version);
    nbt_integer(&file, TAG_INT, "MinecraftDataVersion", data_version);
    nbt_name(&file, TAG_COMPOUND, "Regions");
    return file;
}

static void put_named_cell(bytes *out, const char *name, tuff_cell cell) {
    nbt_name(out, TAG_COMPOUND, name);
    nbt_integer(out, TAG_INT, "z", (uint32_t)cell.z);
    nbt_integer(out, TAG_INT, "x", (uint32_t)cell.x);
    nbt_integer(out, TAG_INT, "y", (uint32_t)cell.y);
    nbt_end(out);
}

void litematic_region(bytes *file, const char *name, tuff_cell position, tuff_cell size,
                      const char *palette) {
    const int64_t most_written = 100000, cells = llabs(size.x * size.y * size.z);
    uint32_t count = count_states(palette);
    nbt_name(file, TAG_COMPOUND, name);
    put_cells(file, "BlockStates", (uint32_t)(cells < most_written ? cells : most_written), count,
              bits_for(count, 2), false);
    put_named_cell(file, "Position", position);
    put_palette(file, "BlockStatePalette", palette, false);
    put_named_cell(file, "Size", size);
    nbt_end(file);
}

void litematic_end(bytes *file) {
    put_big(file, 0, 2);
}

bytes sample_litematic(void) {
    bytes file = litematic_begin(6, 3465);
    litematic_region(&file, "one", (tuff_cell){1, 2, 3}, (tuff_cell){-3, 2, 4},
                     "air stone water oak_slab[type=top,waterlogged=true] mod:gear");
    litematic_region(&file, "two", (tuff_cell){0, 2, 3}, (tuff_cell){2, -2, 2}, "air lava");
    litematic_end(&file);
    return file;
}

static void put_listed_cell(bytes *out, const char *name, uint32_t x, uint32_t y, uint32_t z) {
    begin_list(out, name, TAG_INT, 3);
    put_big(out, x, 4);
    put_big(out, y, 4);
    put_big(out, z, 4);
}

bytes sample_structure(uint32_t data_version) {
    bytes file = {0};
    nbt_name(&file, TAG_COMPOUND, "");
    begin_list(&file, "blocks", TAG_COMPOUND, 2);
    for (uint32_t i = 0; i < 2; i++) {
        put_listed_cell(&file, "pos", i * 2, i, i);
        nbt_integer(&file, TAG_INT, "state", i);
        nbt_end(&file);
    }
    put_listed_cell(&file, "size", 3, 2, 20);
    begin_list(&file, "palettes", TAG_LIST, 2);
    put_palette(&file, NULL, "stone oak_slab[type=top]", data_version >= FIRST_WITH_BARE_NAMES);
    put_palette(&file, NULL, "lava lava", false);
    nbt_integer(&file, TAG_INT, "DataVersion", data_version);
    nbt_end(&file);
    return file;
}
