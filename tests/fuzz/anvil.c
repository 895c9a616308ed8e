/* Reads a region file. Its header would take up all of a short input, so the input's first bytes
 * are the header's first and the rest follows the header. */
#include "fuzz/scene.h"

#include <stdlib.h>

enum { GIVEN = 16, HEADER = 8192 };

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    uint8_t *file = size > GIVEN ? calloc(HEADER + size - GIVEN, 1) : NULL;
    if (file) {
        memcpy(file, data, GIVEN);
        memcpy(file + HEADER, data + GIVEN, size - GIVEN);
        fuzz_scene(context, file, HEADER + size - GIVEN, size);
        free(file);
    }
}
