/* Writes JSON values straight to a stream. */
#ifndef TUFF_CLI_JSON_H
#define TUFF_CLI_JSON_H

#include <stdio.h>

#include "tuff/types.h"

/** The length of the character that starts terminated `text`, or 0 if it is not valid UTF-8. */
size_t json_character_length(const char *text);

/** A byte that is not UTF-8 becomes U+FFFD, so any text gives valid JSON. */
void json_put_text(FILE *out, const char *text);
/** With enough digits to read back as the same double. */
void json_put_number(FILE *out, double number);
void json_put_triple(FILE *out, double x, double y, double z);
void json_put_cell(FILE *out, tuff_cell cell);

#endif
