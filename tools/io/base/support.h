/* What every reader needs: errors with a message, and memory from the context's allocator. */
#ifndef TUFF_IO_SUPPORT_H
#define TUFF_IO_SUPPORT_H

#include "tuff/io.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifdef __MINGW32__
#include <stdio.h>
#define PRINTF_STYLE __MINGW_PRINTF_FORMAT
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(format_index, first) __attribute__((format(PRINTF_STYLE, format_index, first)))

/** Room for one error or warning. */
#define MESSAGE_SIZE 512

/** Returns from the caller unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        tuff_status try_status = (call);                                                           \
        if (try_status != TUFF_OK) {                                                               \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

/** Leaves a message in the context, and has the value `status`. */
#define FAIL(context, status, ...) (tuff_io_set_error(context, __VA_ARGS__), (tuff_status)(status))
#define OUT_OF_MEMORY(context) FAIL(context, TUFF_ERROR_MEMORY, "out of memory")
/** For a definition whose first field is not its size. */
#define WRONG_SIZE(context, default_function)                                                      \
    FAIL(context, TUFF_ERROR_ARGUMENT, "the definition's size is wrong: start from %s()",          \
         default_function)

/** Turns control characters into '?': a message quotes a file, and may go to a terminal. */
void tuff_io_make_printable(char *text);
/** An argument may be the old message. Floats would follow the locale: see number.h. */
PRINTF_LIKE(2, 3) void tuff_io_set_error(tuff_context *context, const char *format, ...);
/** If `status` is a failure, puts "`place`: " before its message. Returns `status`. */
tuff_status tuff_io_locate_error(tuff_context *context, tuff_status status, const char *place);

/** Room for `count` cleared elements, aligned as malloc's are. NULL on overflow or refusal, but not
 *  for a count of 0. The block remembers its allocator, and may become a tuff_buffer's data. */
void *tuff_io_allocate(tuff_context *context, size_t count, size_t size);
/** Takes back a block, or NULL. */
void tuff_io_release(void *memory);

/** Makes room for `needed` elements in the array that `pointer` points to (NULL at first), keeping
 *  its contents and growing by at least half. New room is not cleared. A failure changes nothing.
 */
tuff_status tuff_io_reserve(tuff_context *context, void *pointer, size_t needed, size_t size);

/** A growing array, empty when all zero. Release `items` when done. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }
/** Appends one item to a LIST, and has a status as its value. */
#define LIST_PUSH(context, list, ...)                                                              \
    (tuff_io_reserve(context, &(list).items, (list).count + 1, sizeof *(list).items) == TUFF_OK    \
         ? ((list).items[(list).count] = (__VA_ARGS__), (list).count++, TUFF_OK)                   \
         : TUFF_ERROR_MEMORY)

/** Adds bytes to a buffer, empty when all zero, and keeps a zero byte after them. */
tuff_status tuff_io_append(tuff_context *context, tuff_buffer *buffer, const void *bytes,
                           size_t size);

static inline uint32_t big_endian_32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline uint32_t little_endian_32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
