/* Reads one FORMAT of mesh, and goes on to make a shape and a block type of it in each mode. */
#include "fuzz/fuzz.h"

static bool converts(tuff_context *context, const tuff_mesh *mesh, tuff_mesh_mode mode) {
    tuff_mesh_def options = tuff_default_mesh_def();
    options.mode = mode;
    tuff_shape *shape;
    if (!succeeded(context, tuff_shape_convert_mesh(context, mesh, &options, NULL, &shape))) {
        return false;
    }
    try_as_block(context, shape);
    tuff_shape_destroy(shape);
    return true;
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    tuff_format format = tuff_detect_format(data, size);
    tuff_mesh mesh;
    if ((format != FORMAT && format != TUFF_FORMAT_UNKNOWN) ||
        !succeeded(context, tuff_mesh_read(context, data, size, &mesh))) {
        return;
    }
    for (size_t i = 0; i < mesh.triangle_count * 3; i++) {
        REQUIRE(mesh.indices[i] < mesh.vertex_count);
    }
    for (int fit = 0; fit < 2; fit++) {
        mesh.fit_cell = fit;
        bool is_closed = converts(context, &mesh, TUFF_MESH_CLOSED);
        bool is_repaired = converts(context, &mesh, TUFF_MESH_REPAIR);
        REQUIRE(is_repaired || !is_closed);
        converts(context, &mesh, TUFF_MESH_HULL);
    }
    tuff_mesh_release(&mesh);
}
