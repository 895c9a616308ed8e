/* Hands an NBT file to the reader of its format. */
#include "minecraft/schem.h"

/** A schematic is streamed. The others are held whole, since their cells cannot be read in order.
 */
static tuff_status read_whole(importer *in, const uint8_t *bytes, size_t size, size_t unpacked_size,
                              tuff_buffer *unpacked) {
    if (is_gzip(bytes, size)) {
        TRY(tuff_io_reserve(in->context, &unpacked->data, unpacked_size + 1, 1));
        TRY(tuff_io_inflate(in->context, bytes, size, unpacked_size, unpacked));
        bytes = unpacked->data;
        size = unpacked->size;
    }
    nbt_value root;
    TRY(tuff_nbt_root(in->context, bytes, size, &root));
    return in->scene->info.format == TUFF_FORMAT_LITEMATIC ? tuff_read_litematic(in, root)
                                                           : tuff_read_structure(in, root);
}

tuff_status tuff_read_build(importer *in, const uint8_t *bytes, size_t size) {
    schem_outline outline;
    tuff_buffer unpacked = {0};
    tuff_status status = tuff_schem_outline(in, bytes, size, &outline);
    if (status == TUFF_OK) {
        in->scene->info.format = outline.format;
        status = outline.format == TUFF_FORMAT_SCHEM
                     ? tuff_read_schem(in, bytes, size, &outline)
                     : read_whole(in, bytes, size, outline.unpacked_size, &unpacked);
    }
    tuff_buffer_release(&unpacked);
    tuff_io_release(outline.palette.items);
    return status;
}
