/* Numbers to and from text: correctly rounded, whatever the host's locale and rounding mode. */
#ifndef TUFF_IO_NUMBER_H
#define TUFF_IO_NUMBER_H

#include "text/text.h"

/** Sets the standard rounding mode, and returns the host's for the next call. */
int tuff_io_round_to_nearest(void);
void tuff_io_restore_rounding(int host);

/* Each reads the whole span, and leaves `*out` alone if it returns false. */

/** Reads forms such as `1`, `-.5`, `+2.` and `1.5E-3`. False for `inf`, `nan` and overflow. */
bool tuff_io_parse_double(span text, double *out);
/** The same, rounded once, straight to a float. */
bool tuff_io_parse_float(span text, float *out);
/** Reads decimal digits with an optional sign. False when the size passes INT64_MAX. */
bool tuff_io_parse_integer(span text, int64_t *out);

/** Use as `tuff_io_format_double(x).text` among a call's arguments. */
typedef struct number_text {
    char text[32];
} number_text;

/** Few digits that read back as the same bits: `0.1`, `-0`, `1e-07`; or `inf`, `-inf`, `nan`. */
number_text tuff_io_format_double(double value);
number_text tuff_io_format_float(float value);

#endif
