#include "text/json.h"

/* Each takes cJSON some 80 bytes. A real table has a few hundred thousand. */
#define MOST_VALUES ((size_t)1 << 22)

static tuff_status fail_at(tuff_context *context, tuff_status status, span text, const char *at,
                           const char *cause) {
    text_place place = tuff_io_place_of(text.start, at);
    return FAIL(context, status, "line %zu, column %zu: %s", place.line, place.column, cause);
}

/** Checks the limits before cJSON allocates, and finds out whether the text ends too soon. */
static tuff_status measure(tuff_context *context, span text, bool *unfinished) {
    size_t values = 0, depth = 0;
    bool quoted = false;
    for (const char *at = text.start; *at; at++) {
        if (quoted || *at == '"') {
            quoted = quoted != (*at == '"');
            at += *at == '\\' && at[1] != 0;
        } else if (*at == ']' || *at == '}') {
            depth -= depth > 0;
        } else if (*at == '[' || *at == '{' || *at == ',') {
            depth += *at != ',';
            if (depth > TUFF_MAX_FILE_NESTING || ++values > MOST_VALUES) {
                return fail_at(context, TUFF_ERROR_LIMIT, text, at,
                               values > MOST_VALUES ? "more values than the limit of 2^22"
                                                    : "nested deeper than the limit of 64");
            }
        }
    }
    *unfinished = depth > 0 || values == 0;
    return TUFF_OK;
}

static tuff_status parse(tuff_context *context, span text, cJSON **out) {
    bool unfinished = false;
    TRY(measure(context, text, &unfinished));
    const char *end = text.start;
    *out = cJSON_ParseWithLengthOpts(text.start, text.length + 1, &end, true);
    return *out
               ? TUFF_OK
               : fail_at(context, TUFF_ERROR_FORMAT, text, end,
                         unfinished ? "the JSON is cut off or malformed" : "the JSON is malformed");
}

tuff_status tuff_io_parse_json(tuff_context *context, span file, cJSON **out) {
    if (file.length > MOST_JSON_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the file is larger than the limit of 64 MiB");
    }
    tuff_buffer text;
    TRY(tuff_io_decode_text(context, file.start, file.length, &text));
    tuff_status status = parse(context, span_of_buffer(text), out);
    tuff_buffer_release(&text);
    return status;
}
