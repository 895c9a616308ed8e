/* What the OBJ and STL readers share. */
#ifndef TUFF_IO_MESH_H
#define TUFF_IO_MESH_H

#include "text/number.h"
#include "tuff/shape_io.h"

#define STL_HEADER_BYTES 84

typedef struct mesh_reader {
    tuff_context *context;
    LIST(tuff_dvec3) vertices;
    LIST(uint32_t) indices;
    LIST(uint32_t) polygon; /**< The vertices of the face that is being read. */
    size_t line;
} mesh_reader;

/** Takes a vertex's three coordinates off the front of `*words`. */
tuff_status tuff_io_read_vertex(mesh_reader *in, span *words);
/** Splits `polygon` into triangles, and empties it. */
tuff_status tuff_io_close_polygon(mesh_reader *in);

/** Changes the text as it goes. */
tuff_status tuff_io_read_obj(mesh_reader *in, tuff_buffer text);
tuff_status tuff_io_read_text_stl(mesh_reader *in, span text);
/** Whether the file is as long as its count of triangles says. */
bool tuff_io_is_binary_stl(const uint8_t *bytes, size_t size);
tuff_status tuff_io_read_binary_stl(mesh_reader *in, const uint8_t *bytes, size_t size);

#endif
