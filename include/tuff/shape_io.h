/* libtuff-io: shapes from mesh files, and bytecode as text. Each reader works from memory
 * or from a path, and its errors name the line or the byte. Link with tuff::io. */
#ifndef TUFF_SHAPE_IO_H
#define TUFF_SHAPE_IO_H

#include "tuff/io.h"

/** Reads an OBJ or STL file, whichever its content says it is, and splits polygons into triangles.
 *  Vertices are as the file lists them, not yet welded. Set `fit_cell` if you like, hand the mesh
 *  to tuff_shape_from_mesh(), and release it. */
TUFF_API tuff_status tuff_mesh_load(tuff_context *context, const char *path, tuff_mesh *out);
TUFF_API tuff_status tuff_mesh_read(tuff_context *context, const void *bytes, size_t size,
                                    tuff_mesh *out);
/** Frees a mesh from the two calls above, and clears the struct. An all-zero mesh is fine. */
TUFF_API void tuff_mesh_release(tuff_mesh *mesh);

/** tuff_shape_load() for a file of bytecode. */
TUFF_API tuff_status tuff_shape_load_file(tuff_context *context, const char *path, uint32_t flags,
                                          tuff_shape **out);
/** Writes the shape's bytecode to a file, whole or not at all. */
TUFF_API tuff_status tuff_shape_save_file(tuff_context *context, const tuff_shape *shape,
                                          const char *path);

/** Turns bytecode that loads into text that assembles to the very same bytes. */
TUFF_API tuff_status tuff_shape_disassemble(tuff_context *context, const void *bytes, size_t size,
                                            tuff_buffer *text);
/** Turns text into bytecode, and fails unless that loads. */
TUFF_API tuff_status tuff_shape_assemble(tuff_context *context, const void *text, size_t size,
                                         tuff_buffer *bytes);
TUFF_API tuff_status tuff_shape_assemble_file(tuff_context *context, const char *path,
                                              tuff_buffer *bytes);

#endif
