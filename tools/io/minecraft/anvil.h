/* Anvil, the format of Java Edition's worlds. A region file holds 32 x 32 of the game's chunks,
 * each a column of 16 x 16 x 16 sections. They are called columns here, apart from Tuff's chunks.
 */
#ifndef TUFF_IO_ANVIL_H
#define TUFF_IO_ANVIL_H

#include "minecraft/importer.h"

enum {
    SECTION_SIDE = 16,
    SECTION_CELLS = SECTION_SIDE * SECTION_SIDE * SECTION_SIDE,
    REGION_SIDE = 32,
    REGION_COLUMNS = REGION_SIDE * REGION_SIDE,
    SECTOR_BYTES = 4096
};

/** The coordinates of a column or a region, in its own units. */
typedef struct map_place {
    int32_t x, z;
} map_place;

typedef enum column_kind {
    COLUMN_FINISHED,
    COLUMN_UNFINISHED,
    COLUMN_HALF_UPGRADED, /**< From 1.17 or before, and still waiting for its ground below 0. */
    COLUMN_TOO_OLD,
    COLUMN_WITHOUT_BLOCKS, /**< From a save's entities or poi folder. */
    COLUMN_KINDS
} column_kind;

typedef struct anvil_column {
    column_kind kind;
    int32_t data_version;
    map_place place;         /**< Where it says that it is. */
    int32_t lowest, highest; /**< The sections that its world has at least. */
    nbt_value sections;
} anvil_column;

typedef struct anvil_reader {
    importer *in;
    /** A first pass only finds the newest data version, if the table depends on it. */
    bool surveying;
    bool begun;
    int32_t newest;
    size_t steps_done, steps;
    size_t columns[COLUMN_KINDS], damaged;
    char first_damage[MESSAGE_SIZE];
    tuff_buffer unpacked, outside;
    tuff_block section[SECTION_CELLS];
} anvil_reader;

typedef struct region_file {
    const char *path; /**< NULL in memory. */
    const uint8_t *bytes;
    size_t size;
    bool in_folder; /**< Its name places it, as in the game. Otherwise its columns do. */
    bool placed;
    map_place place;
} region_file;

tuff_status tuff_anvil_open_column(tuff_context *context, nbt_value root, anvil_column *out);
/** Places all of a finished column, or after a FORMAT error none of it. */
tuff_status tuff_anvil_place_column(anvil_reader *work, const anvil_column *column, map_place at);

/** Reads a name such as "r.-1.0.mca". */
bool tuff_anvil_parse_name(const char *name, const char *extension, map_place *out);
/** Counts the columns that a region's first sector lists: if it is placed, those in the area. */
size_t tuff_anvil_count_columns(const importer *in, const region_file *region);
tuff_status tuff_anvil_read_region(anvil_reader *work, region_file *region);
/** Turns the failure that was just reported into a warning, unless it ends the load. */
tuff_status tuff_anvil_skip_damage(anvil_reader *work, tuff_status status, const char *what);

typedef tuff_status anvil_pass(anvil_reader *work, void *regions);
/** Runs `pass`, which reads regions with that many columns, once or twice. */
tuff_status tuff_anvil_read(importer *in, size_t columns, anvil_pass *pass, void *regions);

#endif
