#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

size_t json_character_length(const char *text) {
    static const uint32_t lowest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) {
        return 0;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < lowest_code[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

static uint32_t line_separator(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xC2 && bytes[1] == 0x85) {
        return 0x85;
    }
    if (bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] == 0xA8 || bytes[2] == 0xA9)) {
        return 0x2000u | (bytes[2] & 0x3Fu);
    }
    return 0;
}

void json_put_text(FILE *out, const char *text) {
    fputc('"', out);
    while (*text) {
        size_t length = json_character_length(text);
        unsigned char first = (unsigned char)*text;
        /* Unicode's own line ends are escaped too, because some readers split lines at them. */
        uint32_t escaped = length == 0 ? 0xFFFD : first < 0x20 ? first : line_separator(text);
        if (escaped) {
            fprintf(out, "\\u%04" PRIx32, escaped);
        } else if (first == '"' || first == '\\') {
            fprintf(out, "\\%c", first);
        } else {
            fwrite(text, 1, length, out);
        }
        text += length ? length : 1;
    }
    fputc('"', out);
}

void json_put_number(FILE *out, double number) {
    if (!isfinite(number)) {
        fputs("null", out);
        return;
    }
    if (number == floor(number) && fabs(number) < 1e15) {
        fprintf(out, "%" PRId64, (int64_t)number);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (digits == 17 || strtod(text, NULL) == number) {
            break;
        }
    }
    fputs(text, out);
}

void json_put_triple(FILE *out, double x, double y, double z) {
    fputc('[', out);
    json_put_number(out, x);
    fputc(',', out);
    json_put_number(out, y);
    fputc(',', out);
    json_put_number(out, z);
    fputc(']', out);
}

void json_put_cell(FILE *out, tuff_cell cell) {
    fprintf(out, "[%" PRId64 ",%" PRId64 ",%" PRId64 "]", cell.x, cell.y, cell.z);
}
