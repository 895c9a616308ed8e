/* Meshes to shapes, with a word on standard error about what that took. */
#ifndef TUFF_CLI_MESH_H
#define TUFF_CLI_MESH_H

#include "cli/cli.h"
#include "tuff/shape_io.h"

/** Says what a repair did, and warns of sheets that were left out. `path` names the mesh. */
tuff_status cli_convert_mesh(tuff_context *context, const char *path, const tuff_mesh *mesh,
                             const tuff_mesh_def *options, tuff_shape **out);
/** For commands that only show a mesh: repairs it if it needs that, with a warning. */
tuff_status cli_convert_any_mesh(tuff_context *context, const char *path, const tuff_mesh *mesh,
                                 tuff_shape **out);

#endif
