#include "text/text.h"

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
