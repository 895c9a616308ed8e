/* The input is the blocks file, the shapes file and a state to look up, with a zero after each. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

static void check_table(tuff_context *context, const tuff_block_table *table, const char *text) {
    size_t states = tuff_block_table_get_info(table).states;
    tuff_block state;
    if (succeeded(context, tuff_block_table_find(context, table, text, &state))) {
        REQUIRE(state < states);
    }
    tuff_blocks *blocks;
    REQUIRE(tuff_block_table_make_blocks(context, table, &blocks) == TUFF_OK);
    REQUIRE(tuff_blocks_get_info(blocks, (tuff_block)(states - 1)).defined);
    tuff_blocks_destroy(blocks);
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    char *blocks = memcpy(calloc(size + 3, 1), data, size);
    const char *shapes = blocks + strlen(blocks) + 1;
    tuff_block_table *table;
    if (succeeded(context, tuff_block_table_read(context, blocks, strlen(blocks), shapes,
                                                 strlen(shapes), &table))) {
        check_table(context, table, shapes + strlen(shapes) + 1);
        tuff_block_table_destroy(table);
    }
    free(blocks);
}
