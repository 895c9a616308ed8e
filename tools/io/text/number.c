/* The C library does the work, with this thread in the C locale and the standard rounding mode. */
#include "text/number.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 2047 };

int tuff_io_round_to_nearest(void) {
    int host = fegetround();
    tuff_io_restore_rounding(FE_TONEAREST);
    return host;
}

void tuff_io_restore_rounding(int host) {
    if (fegetround() != host) {
        fesetround(host);
    }
}

/** The host's settings, to put back. */
typedef struct host_numbers {
    int rounding;
#ifdef _WIN32
    int threading;
    char locale[256];
#else
    locale_t locale, own;
#endif
} host_numbers;

static host_numbers begin_c_numbers(void) {
    host_numbers host = {.rounding = tuff_io_round_to_nearest()};
#ifdef _WIN32
    host.threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    snprintf(host.locale, sizeof host.locale, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
#else
    host.own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    host.locale = uselocale(host.own);
#endif
    return host;
}

static void end_c_numbers(const host_numbers *host) {
#ifdef _WIN32
    setlocale(LC_NUMERIC, host->locale);
    _configthreadlocale(host->threading);
#else
    uselocale(host->locale);
    if (host->own) {
        freelocale(host->own);
    }
#endif
    tuff_io_restore_rounding(host->rounding);
}

/** Makes a string of text that has only these characters. That keeps out the spaces, hexadecimal
 *  numbers and words that the C library would take. */
static bool copy_number(span text, const char *allowed, char out[LONGEST_NUMBER + 1]) {
    if (text.length == 0 || text.length > LONGEST_NUMBER) {
        return false;
    }
    memcpy(out, text.start, text.length);
    out[text.length] = 0;
    return strspn(out, allowed) == text.length;
}

bool tuff_io_parse_integer(span text, int64_t *out) {
    char copy[LONGEST_NUMBER + 1], *end;
    if (!copy_number(text, "0123456789+-", copy)) {
        return false;
    }
    errno = 0;
    long long value = strtoll(copy, &end, 10);
    if (*end != 0 || errno != 0 || value < -INT64_MAX) {
        return false;
    }
    *out = value;
    return true;
}

/** Reads into whichever output is not NULL. */
static bool parse_real(span text, double *wide, float *narrow) {
    char copy[LONGEST_NUMBER + 1], *end = copy;
    if (!copy_number(text, "0123456789.-+eE", copy)) {
        return false;
    }
    const host_numbers host = begin_c_numbers();
    double wide_value = wide ? strtod(copy, &end) : 0;
    float narrow_value = narrow ? strtof(copy, &end) : 0;
    end_c_numbers(&host);
    if (*end != 0 || isinf(wide_value) || isinf(narrow_value)) {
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

/* "%g" drops trailing zeros, so the search starts at the digits that the type always keeps. */
static number_text format_real(double value, bool narrow) {
    number_text out;
    const host_numbers host = begin_c_numbers();
    for (int digits = narrow ? 6 : 15; digits <= (narrow ? 9 : 17); digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if ((narrow ? strtof(out.text, NULL) : strtod(out.text, NULL)) == value) {
            break;
        }
    }
    end_c_numbers(&host);
    return out;
}

number_text tuff_io_format_double(double value) {
    return format_real(value, false);
}

number_text tuff_io_format_float(float value) {
    return format_real(value, true);
}
