/* Shapes in and out of files. */
#include "base/support.h"
#include "tuff/shape_io.h"

tuff_status tuff_shape_load_file(tuff_context *context, const char *path, uint32_t flags,
                                 tuff_shape **out) {
    tuff_buffer code = {0};
    TRY(tuff_file_read(context, path, TUFF_MAX_BYTECODE_BYTES, &code));
    tuff_status status = tuff_shape_load(context, code.data, code.size, flags, out);
    tuff_buffer_release(&code);
    return tuff_io_locate_error(context, status, path);
}

tuff_status tuff_shape_save_file(tuff_context *context, const tuff_shape *shape, const char *path) {
    size_t size = 0;
    TRY(tuff_shape_write(context, shape, NULL, 0, &size));
    void *code = tuff_io_allocate(context, size, 1);
    if (!code) {
        return OUT_OF_MEMORY(context);
    }
    tuff_status status = tuff_shape_write(context, shape, code, size, &size);
    if (status == TUFF_OK) {
        status = tuff_file_write(context, path, code, size);
    }
    tuff_io_release(code);
    return status;
}

tuff_status tuff_shape_assemble_file(tuff_context *context, const char *path, tuff_buffer *bytes) {
    tuff_buffer text = {0};
    TRY(tuff_file_read(context, path, TUFF_MAX_FILE_BYTES, &text));
    tuff_status status = tuff_shape_assemble(context, text.data, text.size, bytes);
    tuff_buffer_release(&text);
    return tuff_io_locate_error(context, status, path);
}
