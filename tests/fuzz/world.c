/* Reads one FORMAT of world. */
#include "fuzz/scene.h"

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_format format = tuff_detect_format(data, size);
    if (format == FORMAT || format == TUFF_FORMAT_UNKNOWN) {
        fuzz_scene(context, data, size, size);
    }
}
