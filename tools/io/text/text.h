/* Text as people save it. Nothing here depends on the locale. */
#ifndef TUFF_IO_TEXT_H
#define TUFF_IO_TEXT_H

#include "base/support.h"

#include <string.h>

/** A run of characters inside some longer text. It has no terminator. */
typedef struct span {
    const char *start;
    size_t length;
} span;

/** For a "%.*s" in a message: a span, cut to a length that leaves room for the rest. */
#define SPAN_ARGUMENTS(text) (int)((text).length < 60 ? (text).length : 60), (text).start

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

static inline span span_of_buffer(tuff_buffer buffer) {
    return (span){(const char *)buffer.data, buffer.size};
}

static inline span span_after(span text, size_t skipped) {
    return (span){text.start + skipped, text.length - skipped};
}

static inline bool span_equals(span a, span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/** Copies text as UTF-8 with no byte-order mark, with "\n" for every line end and a zero byte after
 *  it. It reads UTF-16 that has a mark, turns no-break spaces into spaces, and drops a final
 * Ctrl-Z. Other bytes above 127 pass as they are. A zero inside is a FORMAT error that gives its
 * place. */
tuff_status tuff_io_decode_text(tuff_context *context, const void *bytes, size_t size,
                                tuff_buffer *out);
/** Decodes as much as fits in `room` of what follows the leading spaces and comment lines, to tell
 *  formats apart with no allocation. It stops before a zero. */
span tuff_io_peek_text(const void *bytes, size_t size, char *room, size_t capacity);

/** Takes the next line off the front of `*rest`, without its "\n". False when nothing is left. */
bool tuff_io_next_line(span *rest, span *line);
/** Takes the next run of non-spaces off the front of `*rest`. Empty when there is none. */
span tuff_io_next_word(span *rest);
/** Splits `*rest` at the first `separator`: returns what is before it, and keeps what is after. */
span tuff_io_split(span *rest, char separator);
span tuff_io_trim(span text);
#define FOLDED_SIZE 128
/** A copy in lower case, or `text` itself if it is too long for that. */
span tuff_io_fold_case(span text, char room[FOLDED_SIZE]);

/* These compare, ignoring the case of ASCII letters. */
bool tuff_io_same_word(span a, span b);
bool tuff_io_is_any_word(span text, const char *const *words, size_t count);
bool tuff_io_is_word(span text, const char *word);

/** Both count from 1, and the column counts characters. */
typedef struct text_place {
    size_t line, column;
} text_place;

/** Where `at` lies in decoded text that begins at `start`. It reads all that is between them. */
text_place tuff_io_place_of(const char *start, const char *at);

#endif
