/* A Sponge schematic is read in two passes. The first checks the whole file and keeps all but the
 * cells, since tags come in any order. The second unpacks the cells straight into chunks. */
#ifndef TUFF_IO_SCHEM_H
#define TUFF_IO_SCHEM_H

#include "minecraft/importer.h"

typedef struct palette_entry {
    uint32_t index; /**< What the cells say. */
    size_t state;   /**< In the importer's `states`. */
} palette_entry;

typedef struct schem_outline {
    tuff_format format; /**< If it is another than a schematic, only `unpacked_size` holds. */
    size_t unpacked_size;
    int32_t version, data_version;
    int32_t size[3];
    LIST(palette_entry) palette; /**< By rising index. */
    bool has_data;
    size_t data_offset, data_size;
} schem_outline;

/** The first pass. Release `palette` afterwards, even if it fails. */
tuff_status tuff_schem_outline(importer *in, const uint8_t *bytes, size_t size, schem_outline *out);
/** The second pass. */
tuff_status tuff_read_schem(importer *in, const uint8_t *bytes, size_t byte_count,
                            const schem_outline *outline);

#endif
