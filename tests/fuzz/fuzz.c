#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

bool succeeded(const tuff_context *context, tuff_status status) {
    REQUIRE(status == TUFF_OK || tuff_context_error(context)[0] != 0);
    return status == TUFF_OK;
}

void try_as_block(tuff_context *context, const tuff_shape *shape) {
    tuff_blocks *blocks = NULL;
    tuff_part part = tuff_default_part();
    part.form = TUFF_PART_SHAPE;
    part.shape = shape;
    if (succeeded(context, tuff_blocks_create(context, &blocks)) &&
        succeeded(context, tuff_blocks_define(context, blocks, 1, &part, 1))) {
        REQUIRE(tuff_blocks_get_info(blocks, 1).pieces <= TUFF_MAX_PIECES);
    }
    tuff_blocks_destroy(blocks);
}
