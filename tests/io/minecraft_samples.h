/* Writes small Minecraft worlds and builds, for the tests and as seeds for the fuzzers. A palette
 * is written as states with spaces between them. */
#ifndef TESTS_IO_MINECRAFT_SAMPLES_H
#define TESTS_IO_MINECRAFT_SAMPLES_H

#include "io/samples.h"
#include "tuff/import.h"

enum { GZIP = 1, ZLIB, UNCOMPRESSED, LZ4, OUTSIDE = 128 };

tuff_block_table_def sample_table_def(void);

/** The palette index that the writers give to cell number `cell`, in YZX order. */
uint32_t sample_index(uint32_t cell, uint32_t palette_size);

typedef struct column_def {
    uint32_t data_version; /**< It decides the tags, the packing and the palette's form. */
    int32_t x, z;
    int32_t y;          /**< Of its one section with blocks. */
    const char *status; /**< NULL for a finished one. */
    const char *palette;
    uint32_t bits; /**< Zero for as few as the game takes. */
    bool uniform;  /**< The section is all the palette's last state. */
} column_def;

/** Plain NBT. */
bytes column_of(column_def def);
/** Frees `plain`. */
bytes compressed(bytes plain, uint32_t compression);
/** Adds a column to a region file, which is empty at first, and frees `data`. */
void region_put(bytes *region, uint32_t slot, uint32_t compression, bytes data);
/** Adds a column where it belongs, with zlib. */
void region_add(bytes *region, column_def def);
bytes sample_region(void);

bytes litematic_begin(uint32_t version, uint32_t data_version);
void litematic_region(bytes *file, const char *name, tuff_cell position, tuff_cell size,
                      const char *palette);
void litematic_end(bytes *file);
bytes sample_litematic(void);

/** 3 x 2 x 20, with stone at (0, 0, 0) and a top slab at (2, 1, 1), in the first of two palettes.
 */
bytes sample_structure(uint32_t data_version);

#endif
