/* The module has no file system: JavaScript hands it bytes. These take the place of libtuff-io's
 * own calls, for a file that names another, as a region does an oversized chunk. */
#include "tuff/io.h"

static tuff_status no_files(tuff_context *context) {
    return tuff_context_fail(context, TUFF_ERROR_UNSUPPORTED,
                             "this needs another file, and WebAssembly has no file system");
}

tuff_status tuff_file_read(tuff_context *context, const char *path, size_t limit,
                           tuff_buffer *out) {
    (void)path, (void)limit, (void)out;
    return no_files(context);
}

tuff_status tuff_file_write(tuff_context *context, const char *path, const void *bytes,
                            size_t size) {
    (void)path, (void)bytes, (void)size;
    return no_files(context);
}
