/* Turns a text file, however it was saved, into plain UTF-8. */
#include "text/text.h"

#include <errno.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <iconv.h>
#endif

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define CONTROL_Z "\x1A"

static bool skip(span *text, const char *expected) {
    size_t length = strlen(expected);
    bool found = text->length >= length && memcmp(text->start, expected, length) == 0;
    *text = span_after(*text, found ? length : 0);
    return found;
}

/** The kind of UTF-16 that a file's mark announces, or NULL. */
static const char *wide_encoding(span file) {
    return skip(&file, "\xFF\xFE") ? "UTF-16LE" : skip(&file, "\xFE\xFF") ? "UTF-16BE" : NULL;
}

#ifdef _WIN32
/** As below, a character at a time, since Windows takes only its own byte order. */
static span from_utf16(span file, char *out, size_t capacity, int *error) {
    const size_t high = file.start[0] == '\xFF';
    size_t length = 0;
    for (*error = 0; file.length > 0 && *error == 0;) {
        const uint8_t *bytes = (const uint8_t *)file.start;
        const size_t count = file.length > 1 && bytes[high] >> 2 == 0xD8 >> 2 ? 2 : 1;
        wchar_t units[2];
        char encoded[4];
        for (size_t i = 0; i < count && 2 * count <= file.length; i++) {
            units[i] = (wchar_t)(bytes[2 * i + high] << 8 | bytes[2 * i + !high]);
        }
        const size_t size =
            2 * count > file.length
                ? 0
                : (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count,
                                              encoded, sizeof encoded, NULL, NULL);
        *error = 2 * count > file.length    ? EINVAL
                 : size == 0                ? EILSEQ
                 : size > capacity - length ? E2BIG
                                            : 0;
        if (*error == 0) {
            memcpy(out + length, encoded, size);
            length += size;
            file = span_after(file, 2 * count);
        }
    }
    return (span){out, length};
}
#else
/** Converts as much as it can. `*error` is iconv's reason to stop, or 0. */
static span from_utf16(span file, char *out, size_t capacity, int *error) {
    iconv_t converter = iconv_open("UTF-8", wide_encoding(file));
    char *from = (char *)file.start, *to = out;
    bool opened = (intptr_t)converter != -1;
    *error = !opened                                                               ? ENOMEM
             : iconv(converter, &from, &file.length, &to, &capacity) == (size_t)-1 ? errno
                                                                                   : 0;
    if (opened) {
        iconv_close(converter);
    }
    return (span){out, (size_t)(to - out)};
}
#endif

/** Takes one character, and gives it as it should be read. False at the end, and before a zero.
 *  Files that were joined end to end have marks inside. */
static inline bool next_character(span *text, char *out) {
    while (text->length > 0 && text->start[0] == BYTE_ORDER_MARK[0] &&
           skip(text, BYTE_ORDER_MARK)) {
    }
    if ((text->length == 1 && skip(text, CONTROL_Z)) || text->length == 0 || text->start[0] == 0) {
        return false;
    }
    *out = text->start[0];
    if (*out == NO_BREAK_SPACE[0] && skip(text, NO_BREAK_SPACE)) {
        *out = ' ';
    } else if (*out == '\r') {
        *out = '\n';
        (void)(skip(text, "\r\n") || skip(text, "\r"));
    } else {
        *text = span_after(*text, 1);
    }
    return true;
}

tuff_status tuff_io_decode_text(tuff_context *context, const void *bytes, size_t size,
                                tuff_buffer *out) {
    if (size > TUFF_MAX_FILE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the text is larger than the limit of 1 GiB");
    }
    span rest = {size > 0 ? bytes : "", size};
    size_t capacity = wide_encoding(rest) ? size / 2 * 3 : size, length = 0;
    char *text = tuff_io_allocate(context, capacity + 1, 1);
    int error = text ? 0 : ENOMEM;
    rest = text && wide_encoding(rest) ? from_utf16(rest, text, capacity, &error) : rest;
    if (error == ENOMEM) {
        tuff_io_release(text);
        return OUT_OF_MEMORY(context);
    }
    for (char c; next_character(&rest, &c);) {
        text[length++] = c;
    }
    text[length] = 0;
    if (rest.length > 0 || error != 0) {
        text_place place = tuff_io_place_of(text, text + length);
        tuff_io_release(text);
        return FAIL(context, TUFF_ERROR_FORMAT, "line %zu, column %zu: %s", place.line,
                    place.column,
                    rest.length > 0
                        ? "a zero byte: this is not UTF-8 text, nor UTF-16 with a byte-order mark"
                    : error == EINVAL ? "the UTF-16 text is cut off inside a character"
                                      : "the UTF-16 text has half of a surrogate pair");
    }
    *out = (tuff_buffer){(uint8_t *)text, length};
    return TUFF_OK;
}

span tuff_io_peek_text(const void *bytes, size_t size, char *room, size_t capacity) {
    char converted[1 << 16];
    span rest = {size > 0 ? bytes : "", size};
    rest = wide_encoding(rest) ? from_utf16(rest, converted, sizeof converted, &(int){0}) : rest;
    size_t length = 0;
    bool comment = false;
    for (char c; length < capacity && next_character(&rest, &c);) {
        bool slashes = c == '/' && rest.length > 0 && rest.start[0] == '/';
        comment = length == 0 && c != '\n' && (comment || c == '#' || slashes);
        if (length > 0 || (!comment && !is_space(c))) {
            room[length++] = c;
        }
    }
    return (span){room, length};
}
