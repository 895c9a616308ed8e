#include "fixture.h"

#include <stdlib.h>

#define MOST_HELD 4096

tuff_context *context;

static size_t live_bytes;
static size_t allowance = SIZE_MAX;
static tuff_shape *shapes[MOST_HELD];
static void *blocks[MOST_HELD];
static size_t shape_count, block_count;
static uint64_t random_state = 1;

static void *counted_allocate(void *user, size_t size) {
    (void)user;
    if (allowance-- == 0) {
        return NULL;
    }
    live_bytes += size;
    return malloc(size);
}

static void counted_release(void *user, void *memory, size_t size) {
    (void)user;
    live_bytes -= size;
    free(memory);
}

void open_context(void) {
    tuff_context_def def = {.allocator = {counted_allocate, counted_release, NULL}};
    cr_assert(tuff_context_create(&def, &context) == TUFF_OK);
}

void close_context(void) {
    while (shape_count > 0) {
        tuff_shape_destroy(shapes[--shape_count]);
    }
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
    tuff_context_destroy(context);
    cr_assert(live_bytes == 0, "%zu bytes leaked", live_bytes);
}

tuff_shape *kept(tuff_shape *shape) {
    CHECK(shape_count < MOST_HELD, "too many shapes");
    return shapes[shape_count++] = shape;
}

void *scratch(size_t size) {
    CHECK(block_count < MOST_HELD, "too many blocks");
    return blocks[block_count++] = calloc(size + 1, 1);
}

void refuse_each_allocation(tuff_status (*attempt)(void *), void *data) {
    size_t before = live_bytes;
    for (size_t granted = 0;; granted++) {
        allowance = granted;
        tuff_status status = attempt(data);
        bool refused = allowance > granted;
        allowance = SIZE_MAX;
        CHECK(status == (refused ? TUFF_ERROR_MEMORY : TUFF_OK), "allocation %zu: %s", granted,
              tuff_context_error(context));
        CHECK(live_bytes == before, "a leak after allocation %zu", granted);
        if (!refused) {
            cr_assert(granted > 0);
            return;
        }
    }
}

uint32_t random_below(uint32_t limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

float random_between(float low, float high) {
    return low + (high - low) * (float)random_below(1 << 24) * 0x1p-24f;
}

tuff_vec3 random_point(float low, float high) {
    float x = random_between(low, high);
    float y = random_between(low, high);
    return (tuff_vec3){x, y, random_between(low, high)};
}
