#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *system_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void system_release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

tuff_context_def tuff_default_context_def(void) {
    return (tuff_context_def){0};
}

tuff_status tuff_context_create(const tuff_context_def *def, tuff_context **out) {
    tuff_context_def chosen = def ? *def : tuff_default_context_def();
    if (!out || !chosen.allocator.allocate != !chosen.allocator.release) {
        return TUFF_ERROR_ARGUMENT;
    }
    if (!chosen.allocator.allocate) {
        chosen.allocator = (tuff_allocator){system_allocate, system_release, NULL};
    }
    tuff_context made = {.heap = {.allocator = chosen.allocator},
                         .parallel_for = chosen.parallel_for,
                         .parallel_user = chosen.parallel_user};
    TRY(tuff_context_set_backend(&made, chosen.backend));
    tuff_context *context = tuff_allocate(&made.heap, 1, sizeof *context);
    if (!context) {
        return TUFF_ERROR_MEMORY;
    }
    *context = made;
    *out = context;
    return TUFF_OK;
}

void tuff_context_destroy(tuff_context *context) {
    if (context) {
        tuff_release(&context->heap, context->scratch);
        tuff_release(&context->heap, context);
    }
}

const char *tuff_context_error(const tuff_context *context) {
    return context ? context->error : "the context is NULL";
}

void tuff_set_error(tuff_context *context, const char *format, ...) {
    if (!context) {
        return;
    }
    /* An argument may be the old message. */
    char text[TUFF_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(context->error, text, strlen(text) + 1);
}

tuff_status tuff_context_fail(tuff_context *context, tuff_status status, const char *message) {
    return FAIL(context, status, "%s", message ? message : tuff_status_name(status));
}

tuff_allocator tuff_context_allocator(const tuff_context *context) {
    return context ? context->heap.allocator
                   : (tuff_allocator){system_allocate, system_release, NULL};
}

void tuff_context_set_parallel_for(tuff_context *context, tuff_parallel_for parallel_for,
                                   void *user) {
    if (context) {
        context->parallel_for = parallel_for;
        context->parallel_user = user;
    }
}

void *tuff_scratch(tuff_context *context, size_t size) {
    if (!context->scratch || size > context->scratch_size) {
        size_t grown = size + size / 4;
        void *fresh = grown < size ? NULL : tuff_allocate(&context->heap, grown, 1);
        if (!fresh) {
            return NULL;
        }
        tuff_release(&context->heap, context->scratch);
        context->scratch = fresh;
        context->scratch_size = grown;
    }
    return context->scratch;
}
