/* Reads one FORMAT of mesh, and goes on to make a shape and a block type of it. */
#include "fuzz/fuzz.h"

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
        tuff_shape *shape;
        mesh.fit_cell = fit;
        if (succeeded(context, tuff_shape_from_mesh(context, &mesh, &shape))) {
            try_as_block(context, shape);
            tuff_shape_destroy(shape);
        }
    }
    tuff_mesh_release(&mesh);
}
