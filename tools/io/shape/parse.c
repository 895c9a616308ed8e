/* One plane test from text: `0.5*x - y > 2 goto label else hit offset last`. */
#include <math.h>

#include "shape/code.h"

typedef struct parser {
    tuff_context *context;
    span rest;
} parser;

static bool is_letter(char c) {
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_' || (unsigned char)c > 127;
}

static span take_front(span *text, size_t length) {
    span front = {text->start, length};
    *text = span_after(*text, length);
    return front;
}

span tuff_io_take_name(span *text) {
    *text = tuff_io_trim(*text);
    size_t length = 0;
    while (length < text->length &&
           (is_letter(text->start[length]) || (length > 0 && is_digit(text->start[length])))) {
        length++;
    }
    return take_front(text, length);
}

static bool take_keyword(parser *in, const char *keyword) {
    span rest = in->rest;
    bool found = tuff_io_is_word(tuff_io_take_name(&rest), keyword);
    in->rest = found ? rest : in->rest;
    return found;
}

static bool take_symbol(parser *in, char symbol) {
    in->rest = tuff_io_trim(in->rest);
    bool found = in->rest.length > 0 && in->rest.start[0] == symbol;
    take_front(&in->rest, found);
    return found;
}

/** The characters that could belong to a number with no sign. */
static span take_digits(parser *in) {
    span text = in->rest = tuff_io_trim(in->rest);
    size_t length = 0;
    for (bool sign_may_follow = false; length < text.length; length++) {
        char next = to_lower(text.start[length]);
        bool exponent = next == 'e' && length > 0;
        if (!is_digit(next) && next != '.' && !exponent &&
            !(sign_may_follow && (next == '-' || next == '+'))) {
            break;
        }
        sign_may_follow = exponent;
    }
    return take_front(&in->rest, length);
}

static tuff_status expected(const parser *in, const char *what) {
    span rest = tuff_io_trim(in->rest);
    return rest.length == 0
               ? FAIL(in->context, TUFF_ERROR_FORMAT, "expected %s at the end of the line", what)
               : FAIL(in->context, TUFF_ERROR_FORMAT, "expected %s at `%.*s`", what,
                      SPAN_ARGUMENTS(rest));
}

/** Leaves `*value` alone, and `*found` false, when no number comes next. */
static tuff_status take_size(parser *in, float *value, bool *found) {
    *found = true;
    if (take_keyword(in, "inf") || take_keyword(in, "infinity")) {
        *value = INFINITY;
        return TUFF_OK;
    }
    span digits = take_digits(in);
    *found = digits.length > 0;
    if (*found && !tuff_io_parse_float(digits, value)) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "`%.*s` is not a number that a float can hold",
                    SPAN_ARGUMENTS(digits));
    }
    return TUFF_OK;
}

/** Takes a run of signs, and says whether there was any. */
static bool take_signs(parser *in, bool *negative) {
    *negative = false;
    for (bool any = false;; any = true) {
        bool minus = take_symbol(in, '-');
        if (!minus && !take_symbol(in, '+')) {
            return any;
        }
        *negative ^= minus;
    }
}

static tuff_status parse_term(parser *in, bool negative, code_instruction *out, bool *bare) {
    static const char *const names[3] = {"x", "y", "z"};
    float size = 1;
    bool numbered = false;
    TRY(take_size(in, &size, &numbered));
    if (numbered) {
        take_symbol(in, '*');
    }
    *bare = !numbered && !negative;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!take_keyword(in, names[axis])) {
            continue;
        }
        if (out->axes >> axis & 1) {
            return FAIL(in->context, TUFF_ERROR_FORMAT, "the sum has %s twice", names[axis]);
        }
        out->axes |= 1u << axis;
        out->parameters[axis] = negative ? -size : size;
        return TUFF_OK;
    }
    return expected(in, "x, y or z");
}

static tuff_status parse_plane(parser *in, code_instruction *out) {
    bool negative = false;
    bool bare = false;
    take_signs(in, &negative);
    do {
        TRY(parse_term(in, negative, out, &bare));
    } while (take_signs(in, &negative));
    if (tests_one_axis(out->axes) && !bare) {
        /* The tests on one axis have no coefficient, so this takes a second axis, times zero. */
        out->axes |= out->axes == 1 ? 2 : 1;
    }
    if (!take_symbol(in, '>')) {
        return expected(in, "`>`");
    }
    take_signs(in, &negative);
    float size = 0;
    bool found = false;
    TRY(take_size(in, &size, &found));
    out->parameters[3] = negative ? -size : size;
    return found ? TUFF_OK : expected(in, "a number");
}

static tuff_status parse_jump(parser *in, code_instruction *out, span *target) {
    if (!take_keyword(in, "goto")) {
        return expected(in, "`hit` or `goto`");
    }
    *target = tuff_io_take_name(&in->rest);
    if (target->length == 0) {
        return expected(in, "a label");
    }
    if (take_symbol(in, '+')) {
        parser before = *in;
        int64_t bytes = 0;
        if (!tuff_io_parse_integer(take_digits(in), &bytes) || bytes > UINT16_MAX) {
            return expected(&before, "a count of bytes up to 65535");
        }
        out->jump = (unsigned)bytes;
    }
    return TUFF_OK;
}

tuff_status tuff_io_parse_test(tuff_context *context, span text, size_t at, code_instruction *out,
                               span *target) {
    parser in = {context, text};
    *out = (code_instruction){0};
    TRY(parse_plane(&in, out));
    out->above_hits = take_keyword(&in, "hit");
    if (!out->above_hits) {
        TRY(parse_jump(&in, out, target));
    }
    out->below_hits = take_keyword(&in, "else");
    if (out->below_hits && !take_keyword(&in, "hit")) {
        return expected(&in, "`hit` after `else`");
    }
    out->offset_last = usual_offset_last(out, at);
    if (take_keyword(&in, "offset")) {
        out->offset_last = take_keyword(&in, "last");
        if (!out->offset_last && !take_keyword(&in, "first")) {
            return expected(&in, "`first` or `last`");
        }
    }
    return tuff_io_trim(in.rest).length == 0 ? TUFF_OK : expected(&in, "the end of the line");
}
