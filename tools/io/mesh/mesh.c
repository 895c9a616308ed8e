/* Reading a mesh file of either kind. */
#include "mesh/mesh.h"

#define LONGEST_NUMBER 64

/** Exporters that follow their user's locale write a decimal comma. */
static bool parse_coordinate(span word, double *out) {
    if (tuff_io_parse_double(word, out)) {
        return true;
    }
    char copy[LONGEST_NUMBER];
    const char *comma = memchr(word.start, ',', word.length);
    if (!comma || word.length > sizeof copy) {
        return false;
    }
    memcpy(copy, word.start, word.length);
    copy[comma - word.start] = '.';
    return tuff_io_parse_double((span){copy, word.length}, out);
}

tuff_status tuff_io_read_vertex(mesh_reader *in, span *words) {
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        span word = tuff_io_next_word(words);
        if (word.length == 0) {
            return FAIL(in->context, TUFF_ERROR_FORMAT,
                        "line %zu: a vertex needs three coordinates, and this has %d", in->line,
                        axis);
        }
        if (!parse_coordinate(word, &at[axis])) {
            return FAIL(in->context, TUFF_ERROR_FORMAT,
                        "line %zu: the coordinate `%.*s` is not a finite number", in->line,
                        SPAN_ARGUMENTS(word));
        }
    }
    return LIST_PUSH(in->context, in->vertices, (tuff_dvec3){at[0], at[1], at[2]});
}

/** A binary STL's header may begin with "solid", but the top byte of its count is always zero. */
static bool is_binary(const uint8_t *bytes, size_t size) {
    bool utf16 = size >= 2 && bytes[0] >= 0xFE && (bytes[0] ^ bytes[1]) == 1;
    return !utf16 && memchr(bytes, 0, size < STL_HEADER_BYTES ? size : STL_HEADER_BYTES);
}

static tuff_status read_any(mesh_reader *in, const uint8_t *bytes, size_t size) {
    tuff_format format = tuff_detect_format(bytes, size);
    bool binary = is_binary(bytes, size);
    if (format == TUFF_FORMAT_VOX || format == TUFF_FORMAT_SCHEM ||
        (format == TUFF_FORMAT_SCN && !binary)) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "not an OBJ or STL file: it is %s",
                    format == TUFF_FORMAT_SCHEM ? "a schematic, or compressed" : "a world file");
    }
    if (binary) {
        return tuff_io_read_binary_stl(in, bytes, size);
    }
    tuff_buffer text = {0};
    TRY(tuff_io_decode_text(in->context, bytes, size, &text));
    tuff_status status = format == TUFF_FORMAT_STL ? tuff_io_read_text_stl(in, span_of_buffer(text))
                                                   : tuff_io_read_obj(in, text);
    tuff_buffer_release(&text);
    return status;
}

tuff_status tuff_mesh_read(tuff_context *context, const void *bytes, size_t size, tuff_mesh *out) {
    if (!context || !out || (!bytes && size > 0)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the bytes or the output is NULL");
    }
    if (size == 0) {
        return FAIL(context, TUFF_ERROR_FORMAT, "the file is empty");
    }
    if (size > TUFF_MAX_FILE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the file has %zu bytes; the limit is 1 GiB", size);
    }
    mesh_reader in = {.context = context};
    tuff_status status = read_any(&in, bytes, size);
    if (status == TUFF_OK && in.indices.count == 0) {
        status = FAIL(context, TUFF_ERROR_FORMAT, "the mesh has no faces");
    }
    tuff_io_release(in.polygon.items);
    tuff_mesh mesh = {.vertices = in.vertices.items,
                      .vertex_count = in.vertices.count,
                      .indices = in.indices.items,
                      .triangle_count = in.indices.count / 3};
    if (status == TUFF_OK) {
        *out = mesh;
    } else {
        tuff_mesh_release(&mesh);
    }
    return status;
}

tuff_status tuff_mesh_load(tuff_context *context, const char *path, tuff_mesh *out) {
    tuff_buffer file = {0};
    TRY(tuff_file_read(context, path, TUFF_MAX_FILE_BYTES, &file));
    tuff_status status = tuff_mesh_read(context, file.data, file.size, out);
    tuff_buffer_release(&file);
    return tuff_io_locate_error(context, status, path);
}

void tuff_mesh_release(tuff_mesh *mesh) {
    if (mesh) {
        tuff_io_release((void *)mesh->vertices);
        tuff_io_release((void *)mesh->indices);
        *mesh = (tuff_mesh){0};
    }
}
