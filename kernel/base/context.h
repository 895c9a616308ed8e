/* The inside of a context, and how the kernel reports errors. */
#ifndef TUFF_BASE_CONTEXT_H
#define TUFF_BASE_CONTEXT_H

#include "base/memory.h"
#include "tuff/context.h"

#define TUFF_ERROR_TEXT_SIZE 512

struct tuff_kernels;

struct tuff_context {
    heap heap;
    const struct tuff_kernels *kernels;
    tuff_parallel_for parallel_for;
    void *parallel_user;
    /** Sends every row through the whole pipeline. Tests hold the short cuts to the same bits. */
    bool skips_short_cuts;
    void *scratch;
    size_t scratch_size;
    char error[TUFF_ERROR_TEXT_SIZE];
};

/* MinGW's "printf" means the old Windows one, though in C11 mode it supplies a standard one. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif

/** Formats the message into the context, which may be NULL. */
__attribute__((format(PRINTF_STYLE, 2, 3), cold)) void tuff_set_error(tuff_context *context,
                                                                      const char *format, ...);

/** An expression that leaves a message and has the value `status`. */
#define FAIL(context, status, ...) (tuff_set_error(context, __VA_ARGS__), (tuff_status)(status))
#define FAIL_MEMORY(context, what) FAIL(context, TUFF_ERROR_MEMORY, "out of memory for %s", what)

/** Returns from a public function when a pointer that it needs is NULL. */
#define REQUIRE(context, pointer)                                                                  \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            return FAIL(context, TUFF_ERROR_ARGUMENT, "%s: `%s` is NULL", __func__, #pointer);     \
        }                                                                                          \
    } while (0)

/** The same for a struct that begins with its size, which the function `maker` sets. */
#define REQUIRE_SIZE(context, pointer, maker)                                                      \
    do {                                                                                           \
        if ((pointer)->size != sizeof *(pointer)) {                                                \
            return FAIL(context, TUFF_ERROR_ARGUMENT,                                              \
                        "%s: the size of `%s` is %zu; start from %s()", __func__, #pointer,        \
                        (pointer)->size, #maker);                                                  \
        }                                                                                          \
    } while (0)

/** Passes an error on to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        tuff_status tried = (call);                                                                \
        if (tried != TUFF_OK) {                                                                    \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/** At least `size` bytes that last until the next request, or NULL when memory runs out. */
void *tuff_scratch(tuff_context *context, size_t size);

#endif
