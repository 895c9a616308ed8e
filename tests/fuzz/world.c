/* Reads one FORMAT of world. */
#include "fuzz/scene.h"

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    /* Only reading tells the formats of NBT apart. */
    bool nbt = FORMAT == TUFF_FORMAT_LITEMATIC || FORMAT == TUFF_FORMAT_STRUCTURE;
    tuff_format format = tuff_detect_format(data, size);
    if (format == (nbt ? TUFF_FORMAT_SCHEM : FORMAT) || format == TUFF_FORMAT_UNKNOWN) {
        fuzz_scene(context, data, size, size);
    }
}
