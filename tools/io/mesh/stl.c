/* STL, as text and as binary. Normals are skipped: the order of a facet's corners says the same. */
#include <math.h>

#include "mesh/mesh.h"

#define COUNT_AT 80
#define RECORD_BYTES 50
#define CORNERS_AT 12

typedef enum stl_place { OUTSIDE, IN_SOLID, IN_FACET, IN_LOOP, AFTER_LOOP } stl_place;

typedef struct stl_keyword {
    const char *word;
    stl_place before, after;
    int skipped; /**< The words that follow it, or -1 for the rest of the line. */
} stl_keyword;

static const stl_keyword keywords[] = {
    {"vertex", IN_LOOP, IN_LOOP, 0},       {"facet", IN_SOLID, IN_FACET, 0},
    {"normal", IN_FACET, IN_FACET, 3},     {"outer", IN_FACET, IN_FACET, 0},
    {"loop", IN_FACET, IN_LOOP, 0},        {"endloop", IN_LOOP, AFTER_LOOP, 0},
    {"endfacet", AFTER_LOOP, IN_SOLID, 0}, {"solid", OUTSIDE, IN_SOLID, -1},
    {"endsolid", IN_SOLID, OUTSIDE, -1},   {"color", IN_SOLID, IN_SOLID, -1}};

static const char *expected_at(stl_place place) {
    static const char *const words[] = {"`solid`", "`facet` or `endsolid`", "`outer loop`",
                                        "`vertex` or `endloop`", "`endfacet`"};
    return words[place];
}

static tuff_status read_operands(mesh_reader *in, const stl_keyword *keyword, span *line) {
    for (int i = 0; i < keyword->skipped; i++) {
        tuff_io_next_word(line);
    }
    line->length = keyword->skipped < 0 ? 0 : line->length;
    if (keyword->before != IN_LOOP) {
        return TUFF_OK;
    }
    if (keyword->after == IN_LOOP) {
        TRY(LIST_PUSH(in->context, in->polygon, (uint32_t)in->vertices.count));
        return tuff_io_read_vertex(in, line);
    }
    return tuff_io_close_polygon(in);
}

static tuff_status read_line(mesh_reader *in, span line, stl_place *place) {
    for (span word = tuff_io_next_word(&line); word.length > 0; word = tuff_io_next_word(&line)) {
        const stl_keyword *keyword = keywords;
        while (keyword->before != *place || !tuff_io_is_word(word, keyword->word)) {
            if (++keyword == keywords + COUNT_OF(keywords)) {
                return FAIL(in->context, TUFF_ERROR_FORMAT, "line %zu: expected %s, not `%.*s`",
                            in->line, expected_at(*place), SPAN_ARGUMENTS(word));
            }
        }
        *place = keyword->after;
        TRY(read_operands(in, keyword, &line));
    }
    return TUFF_OK;
}

tuff_status tuff_io_read_text_stl(mesh_reader *in, span text) {
    stl_place place = OUTSIDE;
    for (span line; tuff_io_next_line(&text, &line);) {
        in->line++;
        TRY(read_line(in, tuff_io_split(&line, '#'), &place));
    }
    return place == OUTSIDE ? TUFF_OK
                            : FAIL(in->context, TUFF_ERROR_FORMAT,
                                   "the file is cut off after line %zu: expected %s", in->line,
                                   expected_at(place));
}

static size_t attribute_word(const uint8_t *record) {
    return record[RECORD_BYTES - 2] | (size_t)record[RECORD_BYTES - 1] << 8;
}

/** The word that ends a record was meant to count further bytes, but most writers leave 0 or a
 *  colour there. It is a count when following it ends exactly with the file. */
static bool has_attribute_bytes(const uint8_t *bytes, size_t size) {
    size_t at = STL_HEADER_BYTES;
    uint32_t left = little_endian_32(bytes + COUNT_AT);
    for (; left > 0 && at + RECORD_BYTES <= size; left--) {
        at += RECORD_BYTES + attribute_word(bytes + at);
    }
    return left == 0 && at == size;
}

static uint64_t promised_size(const uint8_t *bytes) {
    return STL_HEADER_BYTES + (uint64_t)little_endian_32(bytes + COUNT_AT) * RECORD_BYTES;
}

bool tuff_io_is_binary_stl(const uint8_t *bytes, size_t size) {
    if (size < STL_HEADER_BYTES || size < promised_size(bytes)) {
        return false;
    }
    /* Some writers leave a few bytes of padding, but room for another triangle means a bad count.
     */
    size_t spare = size - (size_t)promised_size(bytes);
    return spare == 0 || (spare < size - STL_HEADER_BYTES &&
                          (spare < RECORD_BYTES || has_attribute_bytes(bytes, size)));
}

static tuff_status check_header(tuff_context *context, const uint8_t *bytes, size_t size) {
    if (size < STL_HEADER_BYTES) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "not a mesh, or a binary STL that is cut off at byte %zu, in its header", size);
    }
    uint32_t count = little_endian_32(bytes + COUNT_AT);
    uint64_t promised = promised_size(bytes);
    if (!tuff_io_is_binary_stl(bytes, size)) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "not a mesh, or a binary STL that %s: the count at byte %d says %u triangles, "
                    "which take %llu bytes, and the file has %zu",
                    size < promised ? "is cut off" : "runs on past its end", COUNT_AT, count,
                    (unsigned long long)promised, size);
    }
    return count <= TUFF_MAX_MESH_TRIANGLES
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_LIMIT, "the mesh has %u triangles; the limit is %zu",
                      count, TUFF_MAX_MESH_TRIANGLES);
}

tuff_status tuff_io_read_binary_stl(mesh_reader *in, const uint8_t *bytes, size_t size) {
    TRY(check_header(in->context, bytes, size));
    uint32_t corner_count = 3 * little_endian_32(bytes + COUNT_AT);
    bool spaced = has_attribute_bytes(bytes, size);
    size_t record = STL_HEADER_BYTES;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        size_t at = record + CORNERS_AT + corner % 3 * 12;
        if (corner % 3 == 2) {
            record += RECORD_BYTES + (spaced ? attribute_word(bytes + record) : 0);
        }
        float point[3];
        for (size_t axis = 0; axis < 3; axis++, at += sizeof(float)) {
            uint32_t bits = little_endian_32(bytes + at);
            memcpy(&point[axis], &bits, sizeof bits);
            if (!isfinite(point[axis])) {
                return FAIL(in->context, TUFF_ERROR_FORMAT,
                            "the coordinate at byte %zu is not a finite number", at);
            }
        }
        TRY(LIST_PUSH(in->context, in->vertices, (tuff_dvec3){point[0], point[1], point[2]}));
        TRY(LIST_PUSH(in->context, in->indices, corner));
    }
    return TUFF_OK;
}
