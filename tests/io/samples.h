/* Writes small files of each format, for the tests and as seeds for the fuzzers. */
#ifndef TESTS_IO_SAMPLES_H
#define TESTS_IO_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Empty when all zero. Free `data` afterwards. */
typedef struct bytes {
    uint8_t *data;
    size_t size, capacity;
} bytes;

void put_bytes(bytes *out, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void put_text(bytes *out, const char *format, ...);
void put_little(bytes *out, uint32_t value);
void put_big(bytes *out, uint32_t value, int size);
bytes bytes_of(const char *text);
/** Frees `plain`. */
bytes gzipped(bytes plain);

/* .vox. A dictionary is written "key=value;key=value". */

bytes vox_begin(uint32_t version);
/** Adds a chunk and frees `content`. */
void vox_chunk(bytes *file, const char *id, bytes content);
/** Each voxel is x, y, z and a colour. */
void vox_model(bytes *file, uint32_t x, uint32_t y, uint32_t z, const uint8_t *voxels,
               size_t count);
/** `frames` holds a dictionary for each, with | between them. */
void vox_transform(bytes *file, uint32_t id, const char *own, uint32_t child, uint32_t layer,
                   const char *frames);
void vox_group(bytes *file, uint32_t id, const uint32_t *children, size_t count);
/** Frame i shows model `first_model + i`. */
void vox_shape(bytes *file, uint32_t id, uint32_t first_model, const char *frames);
void vox_layer(bytes *file, uint32_t id, const char *own);

/* NBT and .schem. */

enum { TAG_SHORT = 2, TAG_INT, TAG_BYTES = 7, TAG_STRING, TAG_LIST, TAG_COMPOUND, TAG_LONGS = 12 };

void nbt_name(bytes *out, uint32_t type, const char *name);
void nbt_integer(bytes *out, uint32_t type, const char *name, uint32_t value);
void nbt_end(bytes *out);

typedef struct schem_def {
    uint32_t version;
    bool wrapped;
    uint32_t size[3];
    const char *palette; /**< States with spaces between them. */
    uint32_t index_step; /**< State i has index i times this; zero stands for one. */
    const void *data;
    size_t data_size;
} schem_def;

/** Plain NBT. The cells come before the palette and the size, among tags to skip. */
bytes schem_of(schem_def def);

/* One of each format, which uses most of what the format has. */

bytes sample_vox(void);
bytes sample_schem(uint32_t version);
extern const char sample_scene[];

/** The state ids in the sample table. */
enum {
    STATE_STONE = 1,
    STATE_WATER = 2, /**< By level: 0, 1. */
    STATE_LAVA = 4,
    STATE_SLAB = 5,   /**< By type: top, bottom, double; then waterlogged: true, false. */
    STATE_FENCE = 11, /**< A post, 1.5 tall. */
    STATE_LADDER = 12,
    STATE_SNOW = 14, /**< By layers: 1, 2. */
    STATE_CAVE_AIR = 16,
    STATE_COUNT = 17
};
extern const char sample_blocks_json[], sample_shapes_json[];

#endif
