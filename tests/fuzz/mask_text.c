/* A set that was read must be written as text that reads back the same. */
#include "fuzz/fuzz.h"

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    const tuff_layers before = 0x5A5A5A5A;
    tuff_layers layers = before, again;
    if (!succeeded(context, tuff_layers_parse(context, (const char *)data, size, &layers))) {
        REQUIRE(layers == before);
        return;
    }
    char text[TUFF_LAYERS_TEXT_SIZE];
    size_t length = tuff_layers_format(layers, text);
    REQUIRE(tuff_layers_parse(context, text, length, &again) == TUFF_OK && again == layers);
}
