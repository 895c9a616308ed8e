/* Wavefront OBJ. Vertices are read in a pass of their own, as a face may name a later one. */
#include "mesh/mesh.h"

/* Stands in for the end of a line that a backslash continues. */
#define JOINED_LINE '\r'

typedef struct statement_reader {
    span rest;
    size_t next_line;
} statement_reader;

/** Blanks out comments and the backslashes that continue lines. */
static void join_lines(tuff_buffer text) {
    bool comment = false;
    uint8_t *last = NULL;
    for (uint8_t *at = text.data; at < text.data + text.size; at++) {
        comment = (comment || *at == '#') && *at != '\n';
        if (comment) {
            *at = ' ';
        } else if (*at == '\n' && last && *last == '\\') {
            *last = ' ';
            *at = JOINED_LINE;
        }
        last = *at == ' ' || *at == '\t' ? last : at;
    }
}

static bool next_statement(mesh_reader *in, statement_reader *reader, span *keyword, span *words) {
    if (!tuff_io_next_line(&reader->rest, words)) {
        return false;
    }
    in->line = reader->next_line++;
    for (size_t i = 0; i < words->length; i++) {
        reader->next_line += words->start[i] == JOINED_LINE;
    }
    *keyword = tuff_io_next_word(words);
    return true;
}

/** Statements that say nothing of the solid are skipped, as are the many that exporters invent. */
static tuff_status check_skippable(const mesh_reader *in, span keyword) {
    if (tuff_io_is_word(keyword, "surf")) {
        return FAIL(in->context, TUFF_ERROR_UNSUPPORTED,
                    "line %zu: free-form surfaces are not supported: export polygons instead",
                    in->line);
    }
    bool plain = true;
    for (size_t i = 0; i < keyword.length; i++) {
        char letter = to_lower(keyword.start[i]);
        plain &= (letter >= 'a' && letter <= 'z') || letter == '_' || (i > 1 && is_digit(letter));
    }
    if (plain) {
        return TUFF_OK;
    }
    return in->vertices.count == 0
               ? FAIL(in->context, TUFF_ERROR_FORMAT,
                      "not an OBJ or STL file: line %zu is a statement of neither", in->line)
               : FAIL(in->context, TUFF_ERROR_FORMAT, "line %zu: `%.*s` is not an OBJ statement",
                      in->line, SPAN_ARGUMENTS(keyword));
}

static tuff_status read_vertices(mesh_reader *in, span text) {
    statement_reader reader = {text, 1};
    for (span keyword, words; next_statement(in, &reader, &keyword, &words);) {
        /* A weight or a colour may follow the coordinates. */
        TRY(tuff_io_is_word(keyword, "v") ? tuff_io_read_vertex(in, &words)
                                          : check_skippable(in, keyword));
    }
    return in->vertices.count > 0
               ? TUFF_OK
               : FAIL(in->context, TUFF_ERROR_FORMAT, "not an OBJ or STL file: it has no vertices");
}

static tuff_status read_corner(mesh_reader *in, span word, size_t vertices_so_far) {
    span rest = word;
    int64_t number = 0;
    if (!tuff_io_parse_integer(tuff_io_split(&rest, '/'), &number) || number == 0) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "line %zu: `%.*s` is not a vertex number; they count from 1, or back from -1",
                    in->line, SPAN_ARGUMENTS(word));
    }
    int64_t index = number > 0 ? number - 1 : (int64_t)vertices_so_far + number;
    if (index < 0 || index >= (int64_t)in->vertices.count) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "line %zu: there is no vertex %lld: the file has %zu%s", in->line,
                    (long long)number, index < 0 ? vertices_so_far : in->vertices.count,
                    index < 0 ? " up to here" : "");
    }
    return LIST_PUSH(in->context, in->polygon, (uint32_t)index);
}

static tuff_status read_face(mesh_reader *in, span words, size_t vertices_so_far) {
    for (span word = tuff_io_next_word(&words); word.length > 0; word = tuff_io_next_word(&words)) {
        TRY(read_corner(in, word, vertices_so_far));
    }
    return tuff_io_close_polygon(in);
}

tuff_status tuff_io_read_obj(mesh_reader *in, tuff_buffer text) {
    join_lines(text);
    TRY(read_vertices(in, span_of_buffer(text)));
    statement_reader reader = {span_of_buffer(text), 1};
    size_t vertices_so_far = 0;
    for (span keyword, words; next_statement(in, &reader, &keyword, &words);) {
        vertices_so_far += tuff_io_is_word(keyword, "v");
        if (tuff_io_is_word(keyword, "f") || tuff_io_is_word(keyword, "fo")) {
            TRY(read_face(in, words, vertices_so_far));
        }
    }
    return TUFF_OK;
}
