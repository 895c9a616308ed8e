/* One line of input, and its fields. A line keeps its first fault, so a caller reads all that it
 * needs and then looks once. Each reader leaves its output alone if the field is absent or null. */
#ifndef TUFF_CLI_QUERY_LINE_H
#define TUFF_CLI_QUERY_LINE_H

#include <cjson/cJSON.h>

#include "cli/cli.h"

/** Room for the largest bytecode in hex, and the rest of its line. */
#define QUERY_MAX_LINE (2 * TUFF_MAX_BYTECODE_BYTES + ((size_t)1 << 20))

typedef struct query_line {
    tuff_context *context;
    uint64_t number;
    cJSON *object;
    char fault[640]; /**< Empty while the line is good. */
} query_line;

void line_fail(query_line *line, const char *format, ...) CLI_PRINTF(2);
/** Records the context's error unless `status` is OK. Returns whether the line is still good. */
bool line_check(query_line *line, tuff_status status);
/** Zeroed memory to free(), or NULL with a fault. */
void *line_allocate(query_line *line, size_t count, size_t size);

static inline bool line_is_good(const query_line *line) {
    return !line->fault[0];
}

/** Parses `size` bytes, followed by a terminator, into `line->object`, which the caller deletes. */
void line_parse(query_line *line, const char *text, size_t size);
/** Refuses missing, repeated and unknown fields. The lists are names between ", ". */
void line_check_fields(query_line *line, const char *required, const char *optional);

const cJSON *line_field(const query_line *line, const char *name);
void line_flag(query_line *line, const char *name, bool *out);
/** The text lasts as long as the line. */
void line_text(query_line *line, const char *name, const char **out);
/** The index of the field's text among `choices`, names between ", ". Absent is the first. */
int line_choice(query_line *line, const char *name, const char *choices);
void line_integer(query_line *line, const char *name, int64_t min, int64_t max, int64_t *out);
void line_float(query_line *line, const char *name, float *out);
void line_place(query_line *line, const char *name, tuff_dvec3 *out);
void line_vector(query_line *line, const char *name, tuff_vec3 *out);
/** A vector whose length does not matter, so that it can be scaled to fit floats. */
void line_direction(query_line *line, const char *name, tuff_vec3 *out);
void line_rotation(query_line *line, const char *name, tuff_quat *out);
void line_cell(query_line *line, const char *name, tuff_cell *out);
void line_layers(query_line *line, const char *name, tuff_layers *out);
void line_bounds(query_line *line, const char *name, tuff_bounds *out);
/** A list of lists of `width` numbers, 6 at most, as floats to free(). */
void line_float_rows(query_line *line, const char *name, size_t width, float **out, size_t *count);
/** Bytecode in hex, as a shape to destroy. */
void line_shape(query_line *line, const char *name, tuff_shape **out);

#endif
