#include "tuff/types.h"

int tuff_version(void) {
    return TUFF_VERSION;
}

int tuff_chunk_dim(void) {
    return TUFF_CHUNK_DIM;
}

const char *tuff_status_name(tuff_status status) {
    switch (status) {
    case TUFF_OK:
        return "ok";
    case TUFF_ERROR_ARGUMENT:
        return "bad argument";
    case TUFF_ERROR_MEMORY:
        return "out of memory";
    case TUFF_ERROR_LIMIT:
        return "past a limit";
    case TUFF_ERROR_FORMAT:
        return "malformed input";
    case TUFF_ERROR_STATE:
        return "not allowed now";
    case TUFF_ERROR_NOT_FOUND:
        return "not found";
    case TUFF_ERROR_UNSUPPORTED:
        return "unsupported";
    case TUFF_ERROR_IO:
        return "input or output failed";
    }
    return "unknown status";
}
