/* What libFuzzer calls: runs the target, and checks that it gave all its memory back. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

#define MOST_BYTES ((size_t)64 << 20)

static void *allocate(void *user, size_t size) {
    size_t *live = user;
    void *memory = size <= MOST_BYTES - *live ? malloc(size) : NULL;
    *live += memory ? size : 0;
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    *(size_t *)user -= size;
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t live = 0;
    tuff_context_def def = tuff_default_context_def();
    def.allocator = (tuff_allocator){allocate, release, &live};
    tuff_context *context;
    REQUIRE(tuff_context_create(&def, &context) == TUFF_OK);
    fuzz_one(context, data, size);
    tuff_context_destroy(context);
    REQUIRE(live == 0);
    return 0;
}
