#include "text/text.h"

typedef enum encoding { BYTES, UTF16_LITTLE, UTF16_BIG } encoding;

typedef struct decoder {
    const uint8_t *bytes;
    size_t size, at;
    encoding form;
} decoder;

enum { CONTROL_Z = 0x1A, NO_BREAK_SPACE = 0xA0, BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT = 0xFFFD };

static bool skip_bytes(decoder *in, const char *expected) {
    size_t length = strlen(expected);
    bool found = in->size - in->at >= length && memcmp(in->bytes + in->at, expected, length) == 0;
    in->at += found ? length : 0;
    return found;
}

static decoder start_decoding(const void *bytes, size_t size) {
    decoder in = {bytes, size, 0, BYTES};
    in.form = skip_bytes(&in, "\xFF\xFE") ? UTF16_LITTLE : BYTES;
    in.form = in.form == BYTES && skip_bytes(&in, "\xFE\xFF") ? UTF16_BIG : in.form;
    return in;
}

static size_t unit_size(const decoder *in) {
    return in->form == BYTES ? 1 : 2;
}

/** The next byte or 16-bit unit; zero past the end, and for half a unit. */
static uint32_t peek_unit(const decoder *in) {
    if (in->size - in->at < unit_size(in)) {
        return 0;
    }
    const uint8_t *unit = in->bytes + in->at;
    if (in->form == BYTES) {
        return unit[0];
    }
    return in->form == UTF16_BIG ? (uint32_t)unit[0] << 8 | unit[1]
                                 : (uint32_t)unit[1] << 8 | unit[0];
}

static size_t encode_utf8(uint32_t code, char *out) {
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    out[0] = (char)(leads[length] | code);
    return length;
}

static size_t decode_wide(decoder *in, uint32_t code, char *out) {
    uint32_t low = peek_unit(in);
    if (code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
        in->at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    } else if (code >> 11 == 0xD800 >> 11) {
        code = REPLACEMENT;
    }
    return code == BYTE_ORDER_MARK ? 0 : encode_utf8(code == NO_BREAK_SPACE ? ' ' : code, out);
}

/** Reads one character and writes up to four bytes. Files joined end to end have marks inside. */
static size_t decode_one(decoder *in, char *out) {
    uint32_t unit = peek_unit(in);
    if (in->form == BYTES && unit >= 0x80) {
        if (skip_bytes(in, "\xEF\xBB\xBF")) {
            return 0;
        }
        if (skip_bytes(in, "\xC2\xA0")) {
            return encode_utf8(' ', out);
        }
    }
    in->at += unit_size(in);
    if (unit == '\r') {
        in->at += peek_unit(in) == '\n' ? unit_size(in) : 0;
        unit = '\n';
    }
    if (unit == CONTROL_Z && in->at == in->size) {
        return 0;
    }
    if (in->form != BYTES) {
        return decode_wide(in, unit, out);
    }
    out[0] = (char)unit;
    return 1;
}

/** Decodes until the end, a zero or a lack of room, and returns the length. */
static size_t decode_run(decoder *in, char *out, size_t capacity) {
    size_t length = 0;
    while (length + 4 <= capacity && peek_unit(in) != 0) {
        length += decode_one(in, out + length);
    }
    return length;
}

tuff_status tuff_io_decode_text(tuff_context *context, const void *bytes, size_t size,
                                tuff_buffer *out) {
    if (size > TUFF_MAX_FILE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the text is larger than the limit of 1 GiB");
    }
    decoder in = start_decoding(bytes, size);
    size_t capacity = (in.form == BYTES ? size : size / 2 * 3) + 4;
    char *text = tuff_io_allocate(context, capacity + 1, 1);
    if (!text) {
        return OUT_OF_MEMORY(context);
    }
    size_t length = decode_run(&in, text, capacity);
    if (in.at < size) {
        text_place place = tuff_io_place_of(text, text + length);
        tuff_io_release(text);
        return FAIL(context, TUFF_ERROR_FORMAT, "line %zu, column %zu: %s", place.line,
                    place.column,
                    size - in.at < unit_size(&in)
                        ? "the UTF-16 text is cut off inside a character"
                        : "a zero byte: this is not UTF-8 text, nor UTF-16 with a byte-order mark");
    }
    *out = (tuff_buffer){(uint8_t *)text, length};
    return TUFF_OK;
}

span tuff_io_peek_text(const void *bytes, size_t size, char *room, size_t capacity) {
    decoder in = start_decoding(bytes, size);
    bool comment = false;
    while (peek_unit(&in) != 0) {
        size_t length = decode_one(&in, room);
        if (length == 0) {
            continue;
        }
        comment = room[0] != '\n' &&
                  (comment || room[0] == '#' || (room[0] == '/' && peek_unit(&in) == '/'));
        if (!comment && !is_space(room[0])) {
            return (span){room, length + decode_run(&in, room + length, capacity - length)};
        }
    }
    return (span){room, 0};
}

span tuff_io_split(span *rest, char separator) {
    const char *found = rest->length > 0 ? memchr(rest->start, separator, rest->length) : NULL;
    span before = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    if (rest->length > 0) {
        *rest = span_after(*rest, before.length + (found != NULL));
    }
    return before;
}

bool tuff_io_next_line(span *rest, span *line) {
    bool any = rest->length > 0;
    *line = tuff_io_split(rest, '\n');
    return any;
}

static span trim_front(span text) {
    while (text.length > 0 && is_space(text.start[0])) {
        text = span_after(text, 1);
    }
    return text;
}

span tuff_io_next_word(span *rest) {
    *rest = trim_front(*rest);
    span word = {rest->start, 0};
    while (rest->length > 0 && !is_space(rest->start[0])) {
        *rest = span_after(*rest, 1);
        word.length++;
    }
    return word;
}

span tuff_io_trim(span text) {
    text = trim_front(text);
    while (text.length > 0 && is_space(text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

span tuff_io_fold_case(span text, char room[FOLDED_SIZE]) {
    if (text.length > FOLDED_SIZE) {
        return text;
    }
    for (size_t i = 0; i < text.length; i++) {
        room[i] = to_lower(text.start[i]);
    }
    return (span){room, text.length};
}

bool tuff_io_same_word(span a, span b) {
    bool same = a.length == b.length;
    for (size_t i = 0; same && i < a.length; i++) {
        same = to_lower(a.start[i]) == to_lower(b.start[i]);
    }
    return same;
}

bool tuff_io_is_word(span text, const char *word) {
    return tuff_io_same_word(text, span_of(word));
}

bool tuff_io_is_any_word(span text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (tuff_io_is_word(text, words[i])) {
            return true;
        }
    }
    return false;
}

text_place tuff_io_place_of(const char *start, const char *at) {
    text_place place = {1, 1};
    for (const char *c = start; c < at; c++) {
        if (*c == '\n') {
            place = (text_place){place.line + 1, 1};
        } else if ((*c & 0xC0) != 0x80) {
            place.column++;
        }
    }
    return place;
}
