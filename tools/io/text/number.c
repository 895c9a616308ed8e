/* The C library does the rounding. It is never shown a decimal point, which is all that a locale
 * changes. */
#include "text/number.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* No tie between two doubles has more digits than this, so later ones only count as zero or not. */
enum { KEPT_DIGITS = 780, PLAIN_SIZE = KEPT_DIGITS + 32 };

int tuff_io_round_to_nearest(void) {
    int host = fegetround();
    if (host != FE_TONEAREST) {
        fesetround(FE_TONEAREST);
    }
    return host;
}

void tuff_io_restore_rounding(int host) {
    if (host != FE_TONEAREST) {
        fesetround(host);
    }
}

/** Takes off a sign, if there is one, and says whether it was a minus. */
static bool take_sign(span *text) {
    bool negative = text->length > 0 && text->start[0] == '-';
    if (negative || (text->length > 0 && text->start[0] == '+')) {
        *text = span_after(*text, 1);
    }
    return negative;
}

/** Reads a signed run of digits whose size stops growing at `most`, which then sets `*capped`. */
static bool read_integer(span text, int64_t most, int64_t *out, bool *capped) {
    bool negative = take_sign(&text);
    int64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.start[i])) {
            return false;
        }
        int digit = text.start[i] - '0';
        *capped = *capped || value > (most - digit) / 10;
        value = *capped ? most : value * 10 + digit;
    }
    *out = negative ? -value : value;
    return text.length > 0;
}

bool tuff_io_parse_integer(span text, int64_t *out) {
    int64_t value;
    bool capped = false;
    if (!read_integer(text, INT64_MAX, &value, &capped) || capped) {
        return false;
    }
    *out = value;
    return true;
}

/** Takes digits and a point off `*text`: the number is `digits` times ten to the `*scale`. Returns
 *  how many digits it wrote, or 0 if there were none. */
static size_t take_digits(span *text, char *digits, int64_t *scale) {
    size_t count = 0;
    bool any = false, after_point = false, dropped = false;
    for (; text->length > 0; *text = span_after(*text, 1)) {
        char c = text->start[0];
        if (c == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (!is_digit(c)) {
            break;
        }
        any = true;
        *scale -= after_point;
        if (count == KEPT_DIGITS) {
            dropped = dropped || c != '0';
            ++*scale;
        } else if (count > 0 || c != '0') {
            digits[count++] = c;
        }
    }
    if (any && (dropped || count == 0)) {
        digits[count++] = dropped ? '1' : '0';
        --*scale;
    }
    return count;
}

/** Rewrites `-1.25e1` as `-125e-1`. */
static bool remove_point(span text, char plain[PLAIN_SIZE]) {
    plain[0] = take_sign(&text) ? '-' : '+';
    int64_t scale = 0, exponent = 0;
    size_t count = take_digits(&text, plain + 1, &scale);
    bool capped = false;
    if (count == 0 || (text.length > 0 &&
                       (to_lower(text.start[0]) != 'e' ||
                        !read_integer(span_after(text, 1), INT64_MAX / 4, &exponent, &capped)))) {
        return false;
    }
    scale += exponent;
    scale = scale > 9999 ? 9999 : scale < -9999 ? -9999 : scale;
    snprintf(plain + 1 + count, PLAIN_SIZE - 1 - count, "e%d", (int)scale);
    return true;
}

/** Reads into whichever output is not NULL. */
static bool parse_real(span text, double *wide, float *narrow) {
    char plain[PLAIN_SIZE];
    if (!remove_point(text, plain)) {
        return false;
    }
    int host = tuff_io_round_to_nearest();
    double wide_value = wide ? strtod(plain, NULL) : 0;
    float narrow_value = narrow ? strtof(plain, NULL) : 0;
    tuff_io_restore_rounding(host);
    if (isinf(wide_value) || isinf(narrow_value)) {
        return false;
    }
    if (wide) {
        *wide = wide_value;
    }
    if (narrow) {
        *narrow = narrow_value;
    }
    return true;
}

bool tuff_io_parse_double(span text, double *out) {
    return parse_real(text, out, NULL);
}

bool tuff_io_parse_float(span text, float *out) {
    return parse_real(text, NULL, out);
}

static number_text format_digits(double value, int digits) {
    char local[64];
    int host = tuff_io_round_to_nearest();
    snprintf(local, sizeof local, "%.*g", digits, value);
    tuff_io_restore_rounding(host);
    number_text out = {{0}};
    size_t length = 0;
    for (const char *c = local; *c && length + 1 < sizeof out.text; c++) {
        if (is_digit(*c) || strchr("+-einfa", *c)) {
            out.text[length++] = *c;
        } else if (length == 0 || out.text[length - 1] != '.') {
            out.text[length++] = '.'; /* The locale's point may be several bytes long. */
        }
    }
    return out;
}

/* "%g" drops trailing zeros, so the search starts at the digits that the type always keeps. */
static number_text format_real(double value, bool narrow) {
    for (int digits = narrow ? 6 : 15;; digits++) {
        number_text out = format_digits(value, digits);
        double wide_back = 0;
        float narrow_back = 0;
        bool read =
            parse_real(span_of(out.text), narrow ? NULL : &wide_back, narrow ? &narrow_back : NULL);
        if (digits == (narrow ? 9 : 17) || (read && (narrow ? narrow_back : wide_back) == value)) {
            return out;
        }
    }
}

number_text tuff_io_format_double(double value) {
    return format_real(value, false);
}

number_text tuff_io_format_float(float value) {
    return format_real(value, true);
}
