/* Bytecode that loads must come back the same from text, and mean the same when rewritten. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

static void check_text(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_buffer text = {0}, back = {0};
    REQUIRE(tuff_shape_disassemble(context, data, size, &text) == TUFF_OK);
    REQUIRE(tuff_shape_assemble(context, text.data, text.size, &back) == TUFF_OK);
    REQUIRE(back.size == size && memcmp(back.data, data, size) == 0);
    tuff_buffer_release(&text);
    tuff_buffer_release(&back);
}

static void check_rewritten(tuff_context *context, const tuff_shape *shape) {
    size_t size;
    REQUIRE(tuff_shape_write(context, shape, NULL, 0, &size) == TUFF_OK);
    uint8_t *code = malloc(size);
    tuff_shape *again;
    REQUIRE(tuff_shape_write(context, shape, code, size, &size) == TUFF_OK);
    REQUIRE(tuff_shape_load(context, code, size, TUFF_LOAD_STRICT, &again) == TUFF_OK);
    static const float places[] = {-1, 0, 0.3f, 1};
    enum { COUNT = 64 };
    tuff_vec3 points[COUNT];
    uint8_t flags[COUNT];
    for (int i = 0; i < COUNT; i++) {
        points[i] = (tuff_vec3){places[i % 4], places[i / 4 % 4], places[i / 16]};
    }
    REQUIRE(tuff_shape_test_points(context, again, tuff_vectors_interleaved(points, 0), COUNT,
                                   flags) == TUFF_OK);
    for (int i = 0; i < COUNT; i++) {
        REQUIRE(tuff_shape_test_point(shape, points[i]) == (flags[i] == TUFF_HIT));
    }
    tuff_shape_destroy(again);
    free(code);
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_shape *shape;
    if (succeeded(context, tuff_shape_load(context, data, size, 0, &shape))) {
        tuff_bounds bounds;
        check_text(context, data, size);
        check_rewritten(context, shape);
        succeeded(context, tuff_shape_bounds(context, shape, &bounds));
        try_as_block(context, shape);
        tuff_shape_destroy(shape);
    }
}
