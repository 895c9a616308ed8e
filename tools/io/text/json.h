/* cJSON, with limits and with errors that give a place. */
#ifndef TUFF_IO_JSON_H
#define TUFF_IO_JSON_H

#include "text/text.h"

#include <cjson/cJSON.h>

#define MOST_JSON_BYTES ((size_t)64 << 20)

static inline const cJSON *json_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItem(object, name) : NULL;
}

/** Free the result with cJSON_Delete(). */
tuff_status tuff_io_parse_json(tuff_context *context, span file, cJSON **out);

#endif
