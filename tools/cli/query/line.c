/* Parses a line, and checks which fields it has. */
#include "cli/query/line.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json.h"

enum { MAX_NESTING = 64, MAX_VALUES = 1 << 22 };

void line_fail(query_line *line, const char *format, ...) {
    if (line_is_good(line)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line->fault, sizeof line->fault, format, arguments);
        va_end(arguments);
    }
}

bool line_check(query_line *line, tuff_status status) {
    if (status != TUFF_OK) {
        line_fail(line, "%s", tuff_context_error(line->context));
    }
    return line_is_good(line);
}

void *line_allocate(query_line *line, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        line_fail(line, "out of memory");
    }
    return memory;
}

static void check_encoding(query_line *line, const char *text, size_t size) {
    if (memchr(text, '\0', size)) {
        line_fail(line, "the line holds a zero byte: the input must be UTF-8, not UTF-16");
    }
    for (size_t at = 0; at < size && line_is_good(line);) {
        size_t length = json_character_length(text + at);
        if (length == 0) {
            line_fail(line, "the text at column %zu is not UTF-8", at + 1);
        }
        at += length;
    }
}

/** Refuses what cJSON would cut short, or spend gigabytes on. */
static void check_limits(query_line *line, const char *text, size_t size) {
    bool in_string = false;
    size_t values = 0;
    ptrdiff_t depth = 0;
    for (size_t at = 0; at < size && depth <= MAX_NESTING; at++) {
        char letter = text[at];
        if (letter == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            bool opens = letter == '[' || letter == '{';
            values += opens || letter == ',';
            depth += opens - (letter == ']' || letter == '}');
        } else if (letter == '\\' && strncmp(text + ++at, "u0000", 5) == 0) {
            line_fail(line, "the text at column %zu holds \\u0000", at);
        }
    }
    if (depth > MAX_NESTING) {
        line_fail(line, "the line nests more than %d deep", MAX_NESTING);
    } else if (values > MAX_VALUES) {
        line_fail(line, "the line holds more than %d values", MAX_VALUES);
    }
}

void line_parse(query_line *line, const char *text, size_t size) {
    check_encoding(line, text, size);
    check_limits(line, text, size);
    if (!line_is_good(line)) {
        return;
    }
    const char *end = text;
    line->object = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (line->object) {
        if (!cJSON_IsObject(line->object)) {
            line_fail(line, "a line must be a JSON object, such as {\"op\":\"info\"}");
        }
    } else if (end >= text + size) {
        line_fail(line, "not valid JSON: the line ends too soon (an operation takes one line)");
    } else {
        line_fail(line, "not valid JSON at column %zu, near '%.20s'", (size_t)(end - text) + 1,
                  end);
    }
}

/** Steps through names between ", ". False after the last. */
static bool next_name(const char **list, char name[32]) {
    size_t length = strcspn(*list, ",");
    memcpy(name, *list, length);
    name[length] = '\0';
    *list += length + strspn(*list + length, ", ");
    return length > 0;
}

static int find_name(const char *list, const char *wanted) {
    char name[32];
    for (int index = 0; next_name(&list, name); index++) {
        if (strcmp(name, wanted) == 0) {
            return index;
        }
    }
    return -1;
}

void line_check_fields(query_line *line, const char *required, const char *optional) {
    for (const cJSON *field = line->object->child; field && line_is_good(line);
         field = field->next) {
        const char *name = field->string;
        /* The last two let a test keep its expected answer beside the question. */
        if (find_name(required, name) < 0 && find_name(optional, name) < 0 &&
            find_name("op, expect, tolerance", name) < 0) {
            line_fail(line, "unknown field '%.64s': this operation takes %s%s%s", name,
                      required[0] ? required : "none", optional[0] ? ", " : "", optional);
        } else if (cJSON_GetObjectItemCaseSensitive(line->object, name) != field) {
            line_fail(line, "'%s' is given twice", name);
        }
    }
    for (char name[32]; next_name(&required, name);) {
        if (!line_field(line, name)) {
            line_fail(line, "'%s' is missing", name);
        }
    }
}

const cJSON *line_field(const query_line *line, const char *name) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(line->object, name);
    return cJSON_IsNull(field) ? NULL : field;
}

int line_choice(query_line *line, const char *name, const char *choices) {
    const char *text = NULL;
    line_text(line, name, &text);
    int index = text ? find_name(choices, text) : 0;
    if (index < 0) {
        line_fail(line, "'%s' is '%.64s', but must be one of: %s", name, text, choices);
        return 0;
    }
    return index;
}
