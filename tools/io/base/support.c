#include "base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Stands before each block. */
typedef struct block_header {
    _Alignas(max_align_t) tuff_allocator allocator;
    size_t size;
} block_header;

void tuff_io_make_printable(char *text) {
    for (; *text; text++) {
        if ((uint8_t)*text < ' ' || *text == 127) {
            *text = '?';
        }
    }
}

void tuff_io_set_error(tuff_context *context, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tuff_io_make_printable(message);
    tuff_context_fail(context, TUFF_ERROR_FORMAT, message);
}

tuff_status tuff_io_locate_error(tuff_context *context, tuff_status status, const char *place) {
    if (status != TUFF_OK) {
        /* The end of a long path says more than its start, and the cause must still fit. */
        const size_t longest = 200;
        size_t length = strlen(place);
        tuff_io_set_error(context, "%s%s: %s", length > longest ? "..." : "",
                          length > longest ? place + length - longest : place,
                          tuff_context_error(context));
    }
    return status;
}

static void *allocate_uncleared(tuff_context *context, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 2 - sizeof(block_header)) / size) {
        return NULL;
    }
    tuff_allocator allocator = tuff_context_allocator(context);
    block_header *header = allocator.allocate(allocator.user, sizeof *header + count * size);
    if (!header) {
        return NULL;
    }
    *header = (block_header){.allocator = allocator, .size = count * size};
    return header + 1;
}

void *tuff_io_allocate(tuff_context *context, size_t count, size_t size) {
    void *memory = allocate_uncleared(context, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void tuff_io_release(void *memory) {
    if (memory) {
        block_header *header = (block_header *)memory - 1;
        header->allocator.release(header->allocator.user, header, sizeof *header + header->size);
    }
}

tuff_status tuff_io_reserve(tuff_context *context, void *pointer, size_t needed, size_t size) {
    void *old;
    memcpy(&old, pointer, sizeof old);
    size_t old_size = old ? ((block_header *)old - 1)->size : 0;
    size_t capacity = old_size / size;
    if (old && needed <= capacity) {
        return TUFF_OK;
    }
    size_t grown = capacity + capacity / 2 + 4;
    void *fresh = allocate_uncleared(context, needed > grown ? needed : grown, size);
    if (!fresh) {
        return OUT_OF_MEMORY(context);
    }
    if (old) {
        memcpy(fresh, old, old_size);
    }
    tuff_io_release(old);
    memcpy(pointer, &fresh, sizeof fresh);
    return TUFF_OK;
}

tuff_status tuff_io_append(tuff_context *context, tuff_buffer *buffer, const void *bytes,
                           size_t size) {
    TRY(tuff_io_reserve(context, &buffer->data, buffer->size + size + 1, 1));
    if (size > 0) {
        memcpy(buffer->data + buffer->size, bytes, size);
    }
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return TUFF_OK;
}

void tuff_buffer_release(tuff_buffer *buffer) {
    if (buffer) {
        tuff_io_release(buffer->data);
        *buffer = (tuff_buffer){0};
    }
}
