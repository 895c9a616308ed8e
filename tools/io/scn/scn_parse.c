#include "scn/scn.h"

enum { LONGEST_NAME = 1024 };

typedef struct parser {
    scn_document *document;
    char *at; /**< The text ends with its only zero byte. */
} parser;

void tuff_scn_locate(const scn_document *document, const char *at) {
    text_place place = tuff_io_place_of((const char *)document->text.data, at);
    tuff_io_set_error(document->context, "line %zu, column %zu: %s", place.line, place.column,
                      tuff_context_error(document->context));
}

/** Moves to the next token and returns its first character. Comments become spaces. */
static char peek(parser *in) {
    for (;;) {
        if (in->at[0] == '#' || (in->at[0] == '/' && in->at[1] == '/')) {
            memset(in->at, ' ', strcspn(in->at, "\n"));
        }
        if (!is_space(*in->at)) {
            return *in->at;
        }
        in->at++;
    }
}

static bool accept(parser *in, char expected) {
    bool found = peek(in) == expected;
    in->at += found;
    return found;
}

static size_t word_length(const char *at) {
    return strcspn(at, " \t\n\v\f\r[]{}(),=:;/#\"");
}

static span take_word(parser *in) {
    peek(in);
    span word = {in->at, word_length(in->at)};
    in->at += word.length;
    return word;
}

static tuff_status unexpected(parser *in, const char *wanted) {
    if (peek(in) == 0) {
        return SCN_FAIL(in->document, in->at, "expected %s, but the file is cut off", wanted);
    }
    span found = {in->at, word_length(in->at) > 0 ? word_length(in->at) : 1};
    return SCN_FAIL(in->document, in->at, "expected %s, but found \"%.*s\"", wanted,
                    SPAN_ARGUMENTS(found));
}

/** Takes what follows an opening quote. */
static tuff_status take_string(parser *in, span *out) {
    const char *start = in->at;
    while (*in->at != '"') {
        if (*in->at == 0) {
            return SCN_FAIL(in->document, start - 1, "this string is never closed");
        }
        in->at += in->at[0] == '\\' && in->at[1] != 0 ? 2 : 1;
    }
    *out = (span){start, (size_t)(in->at++ - start)};
    return TUFF_OK;
}

static tuff_status check_depth(parser *in, int depth) {
    if (depth <= TUFF_MAX_FILE_NESTING) {
        return TUFF_OK;
    }
    return SCN_LIMIT(in->document, in->at - 1, "this is nested deeper than the limit of %d",
                     TUFF_MAX_FILE_NESTING);
}

static tuff_status open_item(parser *in, size_t *index) {
    *index = in->document->items.count;
    return LIST_PUSH(in->document->context, in->document->items, (scn_item){0});
}

static void close_item(parser *in, size_t index, scn_item item) {
    item.size = (uint32_t)(in->document->items.count - index);
    in->document->items.items[index] = item;
}

static tuff_status parse_value(parser *in, span key, int depth);

static tuff_status parse_field(parser *in, const char *wanted, int depth) {
    span key;
    if (accept(in, '"')) {
        TRY(take_string(in, &key));
    } else if ((key = take_word(in)).length == 0) {
        return unexpected(in, wanted);
    }
    if (!accept(in, '=') && !accept(in, ':')) {
        return SCN_FAIL(in->document, key.start, "expected = after \"%.*s\"", SPAN_ARGUMENTS(key));
    }
    return parse_value(in, key, depth);
}

/** Takes what follows an opening bracket. Commas are optional. */
static tuff_status parse_members(parser *in, char opening, int depth) {
    const char *start = in->at - 1;
    char closing = (char)(opening == '(' ? ')' : opening == '[' ? ']' : '}');
    TRY(check_depth(in, depth));
    while (!accept(in, closing)) {
        if (*in->at == 0) {
            return SCN_FAIL(in->document, start, "this %c is never closed", opening);
        }
        TRY(opening == '{' ? parse_field(in, "a field or }", depth)
                           : parse_value(in, (span){in->at, 0}, depth));
        accept(in, ',');
    }
    return TUFF_OK;
}

static tuff_status parse_value(parser *in, span key, int depth) {
    size_t index;
    TRY(open_item(in, &index));
    char first = peek(in);
    scn_item item = {.kind = SCN_WORD, .key = key, .text = take_word(in)};
    if (item.text.length > 0 && first == '%' && accept(in, ':')) { /* %loc:"key" */
        first = peek(in);
        item.text = take_word(in);
    }
    if (item.text.length > 0) {
        bool known = tuff_io_is_word(item.text, "only") || tuff_io_is_word(item.text, "without");
        if ((known || *in->at == '(') && accept(in, '(')) {
            item.kind = SCN_CALL;
            TRY(parse_members(in, '(', depth + 1));
        }
    } else if (accept(in, '"')) {
        item.kind = SCN_STRING;
        TRY(take_string(in, &item.text));
    } else if (accept(in, '(') || accept(in, '[') || accept(in, '{')) {
        item.kind = first == '{' ? SCN_OBJECT : SCN_LIST;
        TRY(parse_members(in, first, depth + 1));
    } else {
        return unexpected(in, "a value");
    }
    if (item.kind != SCN_WORD && item.kind != SCN_STRING) {
        item.text.length = (size_t)(in->at - item.text.start);
    }
    close_item(in, index, item);
    return TUFF_OK;
}

static tuff_status parse_contents(parser *in, span tag, int depth);

/** Takes what follows the [ of an opening tag. */
static tuff_status parse_tag(parser *in, int depth) {
    size_t index;
    TRY(check_depth(in, depth));
    TRY(open_item(in, &index));
    span name = take_word(in);
    if (name.length == 0) {
        return unexpected(in, "a tag's name");
    }
    if (name.length > LONGEST_NAME) {
        return SCN_LIMIT(in->document, name.start, "this name is longer than the limit of %d bytes",
                         LONGEST_NAME);
    }
    bool self_closing = accept(in, '/');
    if (!accept(in, ']')) {
        return unexpected(in, "] after a tag's name");
    }
    if (!self_closing) {
        TRY(parse_contents(in, name, depth));
    }
    close_item(in, index, (scn_item){.kind = SCN_TAG, .key = name, .text = name});
    return TUFF_OK;
}

static tuff_status parse_closing_tag(parser *in, const char *start, span tag) {
    span name = take_word(in);
    if (!accept(in, ']')) {
        return unexpected(in, "] after a tag's name");
    }
    if (tag.length == 0) {
        return SCN_FAIL(in->document, start, "[/%.*s] closes nothing", SPAN_ARGUMENTS(name));
    }
    if (!tuff_io_same_word(name, tag)) {
        return SCN_FAIL(in->document, start, "expected [/%.*s], but found [/%.*s]",
                        SPAN_ARGUMENTS(tag), SPAN_ARGUMENTS(name));
    }
    return TUFF_OK;
}

/** Takes fields and tags up to the end of `tag`, or with none, of the file. */
static tuff_status parse_contents(parser *in, span tag, int depth) {
    while (peek(in) != 0) {
        const char *start = in->at;
        if (accept(in, '[')) {
            if (accept(in, '/')) {
                return parse_closing_tag(in, start, tag);
            }
            TRY(parse_tag(in, depth + 1));
        } else if (depth == 0 && *start != '$' && *start != '@') {
            return unexpected(in, "a [Node] or a $variable");
        } else {
            TRY(parse_field(in, "a field or a tag", depth));
            (void)(accept(in, ',') || accept(in, ';'));
        }
    }
    return depth == 0 ? TUFF_OK
                      : SCN_FAIL(in->document, tag.start - 1, "[%.*s] is never closed",
                                 SPAN_ARGUMENTS(tag));
}

tuff_status tuff_scn_parse(scn_document *document) {
    parser in = {document, (char *)document->text.data};
    size_t index;
    TRY(open_item(&in, &index));
    TRY(parse_contents(&in, (span){in.at, 0}, 0));
    close_item(&in, index, (scn_item){.kind = SCN_TAG});
    return TUFF_OK;
}
