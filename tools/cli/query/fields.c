/* Reads a line's fields as the library's types. */
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/query/line.h"

/** Doubles hold every integer below this exactly, and the world is far smaller. */
#define EXACT_LIMIT 9007199254740992.0

void line_flag(query_line *line, const char *name, bool *out) {
    const cJSON *field = line_field(line, name);
    if (cJSON_IsBool(field)) {
        *out = cJSON_IsTrue(field);
    } else if (field) {
        line_fail(line, "'%s' must be true or false", name);
    }
}

void line_text(query_line *line, const char *name, const char **out) {
    const cJSON *field = line_field(line, name);
    if (field && cJSON_IsString(field)) {
        *out = field->valuestring;
    } else if (field) {
        line_fail(line, "'%s' must be a string", name);
    }
}

static bool check_size(query_line *line, const char *name, double number, double limit) {
    if (!(fabs(number) <= limit)) {
        line_fail(line, "a number in '%s' is too large", name);
    }
    return line_is_good(line);
}

void line_integer(query_line *line, const char *name, int64_t min, int64_t max, int64_t *out) {
    const cJSON *field = line_field(line, name);
    double number = cJSON_GetNumberValue(field);
    if (number >= (double)min && number <= (double)max && number == floor(number)) {
        *out = (int64_t)number;
    } else if (field) {
        line_fail(line, "'%s' must be a whole number from %" PRId64 " to %" PRId64, name, min, max);
    }
}

void line_float(query_line *line, const char *name, float *out) {
    const cJSON *field = line_field(line, name);
    if (field && !cJSON_IsNumber(field)) {
        line_fail(line, "'%s' must be a number", name);
    } else if (field && check_size(line, name, field->valuedouble, FLT_MAX)) {
        *out = (float)field->valuedouble;
    }
}

/** Whether `list` is exactly `count` numbers. */
static bool copy_numbers(const cJSON *list, size_t count, double *numbers) {
    const cJSON *item = cJSON_IsArray(list) ? list->child : NULL;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if (!item || !cJSON_IsNumber(item)) {
            return false;
        }
        numbers[i] = item->valuedouble;
    }
    return !item;
}

/** Whether the field is there, and is `count` numbers no larger than `limit`. */
static bool read_numbers(query_line *line, const char *name, size_t count, double limit,
                         double *numbers) {
    const cJSON *field = line_field(line, name);
    if (!field) {
        return false;
    }
    if (!copy_numbers(field, count, numbers)) {
        line_fail(line, "'%s' must be a list of %zu numbers", name, count);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        check_size(line, name, numbers[i], limit);
    }
    return line_is_good(line);
}

static tuff_vec3 to_vector(const double *numbers) {
    return (tuff_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

void line_place(query_line *line, const char *name, tuff_dvec3 *out) {
    double numbers[3];
    if (read_numbers(line, name, 3, DBL_MAX, numbers)) {
        *out = (tuff_dvec3){numbers[0], numbers[1], numbers[2]};
    }
}

void line_vector(query_line *line, const char *name, tuff_vec3 *out) {
    double numbers[3];
    if (read_numbers(line, name, 3, FLT_MAX, numbers)) {
        *out = to_vector(numbers);
    }
}

void line_direction(query_line *line, const char *name, tuff_vec3 *out) {
    double numbers[3];
    if (!read_numbers(line, name, 3, DBL_MAX, numbers)) {
        return;
    }
    int exponent;
    frexp(fmax(fabs(numbers[0]), fmax(fabs(numbers[1]), fabs(numbers[2]))), &exponent);
    if (abs(exponent) > FLT_MAX_EXP / 2) {
        for (size_t i = 0; i < 3; i++) {
            numbers[i] = ldexp(numbers[i], -exponent);
        }
    }
    *out = to_vector(numbers);
}

void line_rotation(query_line *line, const char *name, tuff_quat *out) {
    double parts[4];
    if (read_numbers(line, name, 4, FLT_MAX, parts)) {
        *out = (tuff_quat){(float)parts[0], (float)parts[1], (float)parts[2], (float)parts[3]};
    }
}

void line_cell(query_line *line, const char *name, tuff_cell *out) {
    double numbers[3];
    if (!read_numbers(line, name, 3, EXACT_LIMIT - 1, numbers)) {
        return;
    }
    for (size_t i = 0; i < 3; i++) {
        if (numbers[i] != floor(numbers[i])) {
            line_fail(line, "'%s' is a cell, so its numbers must be whole", name);
        }
    }
    *out = (tuff_cell){(int64_t)numbers[0], (int64_t)numbers[1], (int64_t)numbers[2]};
}

void line_bounds(query_line *line, const char *name, tuff_bounds *out) {
    double numbers[6];
    if (read_numbers(line, name, 6, FLT_MAX, numbers)) {
        *out = (tuff_bounds){to_vector(numbers), to_vector(numbers + 3)};
    }
}

void line_float_rows(query_line *line, const char *name, size_t width, float **out, size_t *count) {
    const cJSON *field = line_field(line, name);
    if (!field) {
        return;
    }
    if (!cJSON_IsArray(field)) {
        line_fail(line, "'%s' must be a list of lists of %zu numbers", name, width);
        return;
    }
    *count = (size_t)cJSON_GetArraySize(field);
    float *next = *out = line_allocate(line, *count * width, sizeof **out);
    size_t index = 1;
    for (const cJSON *row = field->child; next && row; row = row->next, index++) {
        double numbers[6];
        if (!copy_numbers(row, width, numbers)) {
            line_fail(line, "item %zu of '%s' must be a list of %zu numbers", index, name, width);
            return;
        }
        for (size_t i = 0; i < width && check_size(line, name, numbers[i], FLT_MAX); i++) {
            *next++ = (float)numbers[i];
        }
    }
}

static void check_field(query_line *line, const char *name, tuff_status status) {
    if (status != TUFF_OK) {
        line_fail(line, "'%s': %s", name, tuff_context_error(line->context));
    }
}

void line_layers(query_line *line, const char *name, tuff_layers *out) {
    const cJSON *field = line_field(line, name);
    if (field && cJSON_IsString(field)) {
        const char *text = field->valuestring;
        check_field(line, name, tuff_layers_parse(line->context, text, strlen(text), out));
    } else if (field) {
        line_fail(line, "'%s' must be a string, such as \"[1, 2]\" or \"all\"", name);
    }
}

/** Decodes pairs of digits, with any spaces between the pairs. Returns the number of bytes. */
static size_t decode_hex(query_line *line, const char *name, const char *text, uint8_t *bytes) {
    size_t size = 0;
    for (const char *next = text; *(next += strspn(next, " ")); next += 2) {
        uint8_t byte = 0;
        for (size_t i = 0; i < 2; i++) {
            int digit = tolower((unsigned char)next[i]);
            if (!isxdigit(digit)) {
                line_fail(line, "'%s' must be pairs of hex digits, but is not at character %zu",
                          name, (size_t)(next - text) + i + 1);
                return 0;
            }
            byte = (uint8_t)(byte * 16 + (isdigit(digit) ? digit - '0' : digit - 'a' + 10));
        }
        bytes[size++] = byte;
    }
    return size;
}

void line_shape(query_line *line, const char *name, tuff_shape **out) {
    const char *text = NULL;
    line_text(line, name, &text);
    uint8_t *bytes = text ? line_allocate(line, strlen(text) / 2, 1) : NULL;
    size_t size = bytes ? decode_hex(line, name, text, bytes) : 0;
    if (bytes && line_is_good(line)) {
        check_field(line, name, tuff_shape_load(line->context, bytes, size, 0, out));
    }
    free(bytes);
}
