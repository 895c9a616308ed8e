/* Text that assembles must give bytecode that loads. */
#include "fuzz/fuzz.h"

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_buffer code;
    if (succeeded(context, tuff_shape_assemble(context, data, size, &code))) {
        tuff_shape *shape = NULL;
        tuff_status status = tuff_shape_load(context, code.data, code.size, 0, &shape);
        REQUIRE(status == TUFF_OK || status == TUFF_ERROR_MEMORY);
        tuff_shape_destroy(shape);
        tuff_buffer_release(&code);
    }
}
