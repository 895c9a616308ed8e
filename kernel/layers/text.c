/* Layer sets as text, in and out. Nothing here depends on the locale. */
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "tuff/layers.h"

#define QUOTED_AT_MOST 60
/* Digits and exponents stop growing here: far past any layer, and far short of overflow. */
#define SATURATED 1000000

typedef struct reader {
    tuff_context *context;
    const char *text;
    size_t size, at;
} reader;

static char peek(const reader *in) {
    return (char)(in->at < in->size ? in->text[in->at] : '\0');
}

static void skip_spaces(reader *in) {
    while (peek(in) == ' ' || (peek(in) >= '\t' && peek(in) <= '\r')) {
        in->at++;
    }
}

/** Consumes the lower-case `word` if it comes next, in either case. */
static bool take_here(reader *in, const char *word) {
    reader ahead = *in;
    for (; *word; word++, ahead.at++) {
        char next = peek(&ahead);
        if ((next >= 'A' && next <= 'Z' ? next - 'A' + 'a' : next) != *word) {
            return false;
        }
    }
    *in = ahead;
    return true;
}

static bool take(reader *in, const char *word) {
    skip_spaces(in);
    return take_here(in, word);
}

static int quoted_length(size_t size) {
    return (int)(size < QUOTED_AT_MOST ? size : QUOTED_AT_MOST);
}

static tuff_status expected(const reader *in, const char *what) {
    return FAIL(in->context, TUFF_ERROR_FORMAT, "expected %s at character %zu of the layers `%.*s`",
                what, in->at + 1, quoted_length(in->size), in->text);
}

static bool at_digit(const reader *in) {
    return peek(in) >= '0' && peek(in) <= '9';
}

/** `digits` times ten to the `exponent`, where `digits` does not end in a zero. */
typedef struct decimal {
    int64_t digits, exponent, trailing_zeros;
} decimal;

static int64_t shifted(int64_t value, int64_t places) {
    for (; places > 0 && value != 0 && value < SATURATED; places--) {
        value *= 10;
    }
    return value;
}

static size_t read_digits(reader *in, decimal *number, int exponent_step) {
    size_t start = in->at;
    for (; at_digit(in); in->at++) {
        number->exponent += exponent_step;
        number->trailing_zeros++;
        if (peek(in) != '0') {
            number->digits = shifted(number->digits, number->trailing_zeros) + (peek(in) - '0');
            number->trailing_zeros = 0;
        }
    }
    return in->at - start;
}

static bool take_minus(reader *in) {
    return !take_here(in, "+") && take_here(in, "-");
}

static tuff_status read_layer(reader *in, tuff_layers *layers) {
    skip_spaces(in);
    size_t start = in->at;
    bool negative = take_minus(in);
    decimal number = {0};
    size_t digit_count = read_digits(in, &number, 0);
    digit_count += take_here(in, ".") ? read_digits(in, &number, -1) : 0;
    if (digit_count == 0) {
        return expected(in, "a layer number");
    }
    if (take_here(in, "e")) {
        int sign = take_minus(in) ? -1 : 1;
        decimal power = {0};
        if (read_digits(in, &power, 0) == 0) {
            return expected(in, "an exponent");
        }
        number.exponent += sign * shifted(power.digits, power.trailing_zeros);
    }
    int64_t places = number.exponent + number.trailing_zeros;
    int64_t value = shifted(number.digits, places);
    if (negative || places < 0 || value < 1 || value > 32) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "there is no layer %.*s: layers are whole numbers from 1 to 32",
                    quoted_length(in->at - start), in->text + start);
    }
    *layers |= (tuff_layers)1 << (value - 1);
    return TUFF_OK;
}

static tuff_status read_list(reader *in, const char *closer, tuff_layers *layers) {
    while (!take(in, closer)) {
        TRY(read_layer(in, layers));
        if (!take(in, ",") && peek(in) != *closer) {
            return expected(in, *closer == ']' ? "`,` or `]`" : "`,` or `)`");
        }
    }
    return TUFF_OK;
}

static tuff_status read_call(reader *in, tuff_layers *layers) {
    if (!take(in, "(")) {
        return expected(in, "`(`");
    }
    if (!take(in, "[")) {
        return read_list(in, ")", layers);
    }
    TRY(read_list(in, "]", layers));
    return take(in, ")") ? TUFF_OK : expected(in, "`)`");
}

tuff_status tuff_layers_parse(tuff_context *context, const char *text, size_t size,
                              tuff_layers *out) {
    REQUIRE(context, text);
    REQUIRE(context, out);
    reader in = {.context = context, .text = text, .size = size};
    tuff_layers layers = TUFF_LAYERS_NONE;
    if (take(&in, "all")) {
        layers = TUFF_LAYERS_ALL;
    } else if (take(&in, "[")) {
        TRY(read_list(&in, "]", &layers));
    } else if (take(&in, "only")) {
        TRY(read_call(&in, &layers));
    } else if (take(&in, "without")) {
        TRY(read_call(&in, &layers));
        layers = ~layers;
    } else if (!take(&in, "none")) {
        return expected(&in, "all, none, [...], only(...) or without(...)");
    }
    skip_spaces(&in);
    if (in.at < size) {
        return expected(&in, "the end");
    }
    *out = layers;
    return TUFF_OK;
}

static size_t append(char *text, size_t length, const char *more) {
    size_t added = strlen(more);
    memcpy(text + length, more, added + 1);
    return length + added;
}

size_t tuff_layers_format(tuff_layers layers, char text[TUFF_LAYERS_TEXT_SIZE]) {
    if (!text) {
        return 0;
    }
    bool most = __builtin_popcount(layers) > 16;
    tuff_layers listed = most ? ~layers : layers;
    if (!listed) {
        return append(text, 0, most ? "all" : "none");
    }
    size_t length = append(text, 0, most ? "without(" : "only(");
    while (listed) {
        char number[16];
        snprintf(number, sizeof number, "%d", __builtin_ctz(listed) + 1);
        listed &= listed - 1;
        length = append(text, append(text, length, number), listed ? ", " : ")");
    }
    return length;
}
