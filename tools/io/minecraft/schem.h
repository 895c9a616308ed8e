/* A Sponge schematic is read in two passes. The first checks the whole file and keeps all but the
 * cells, since tags come in any order. The second unpacks the cells straight into chunks. */
#ifndef TUFF_IO_SCHEM_H
#define TUFF_IO_SCHEM_H

#include "minecraft/nbt.h"
#include "scene/scene.h"

typedef struct palette_entry {
    uint32_t index; /**< What the cells say. */
    size_t name;    /**< In the outline's `names`. */
    uint64_t cells;
    tuff_block id; /**< Set when its first cell is read. */
} palette_entry;

typedef struct schem_outline {
    int32_t version, data_version;
    int32_t size[3];
    key_set names;
    LIST(palette_entry) palette; /**< By rising index. */
    bool has_data;
    size_t data_offset, data_size;
} schem_outline;

/** The first pass. Release `names` and `palette` afterwards, even if it fails. */
tuff_status tuff_schem_outline(tuff_context *context, const uint8_t *bytes, size_t size,
                               schem_outline *out);

#endif
