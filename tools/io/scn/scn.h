/* A .scn file's syntax, as a flat tree. */
#ifndef TUFF_IO_SCN_H
#define TUFF_IO_SCN_H

#include "text/keys.h"

typedef enum scn_kind {
    SCN_TAG,    /**< [Name] ... [/Name], or [Name/]. */
    SCN_WORD,   /**< A number, name, @node or $variable. */
    SCN_STRING, /**< Its text has no quotes. */
    SCN_LIST,   /**< In round or square brackets. */
    SCN_OBJECT, /**< In braces. */
    SCN_CALL    /**< Such as only(1, 2). */
} scn_kind;

/** A tag or a value. What it holds follows it directly. */
typedef struct scn_item {
    scn_kind kind;
    uint32_t size; /**< This item and all inside it. */
    span key;      /**< A tag's or a field's name; empty in a list. */
    span text;     /**< A value's source, with comments blanked out. */
} scn_item;

#define FOR_EACH_INSIDE(child, parent)                                                             \
    for (const scn_item *(child) = (parent) + 1; (child) < (parent) + (parent)->size;              \
         (child) += (child)->size)

typedef struct scn_document {
    tuff_context *context;
    tuff_buffer text;
    LIST(scn_item) items; /**< The first holds all others. */
} scn_document;

/** Fills in `items` from `text`. */
tuff_status tuff_scn_parse(scn_document *document);
/** Puts the line and column of `at` before the last error's message. */
void tuff_scn_locate(const scn_document *document, const char *at);

#define SCN_ERROR(status, document, at, ...)                                                       \
    (tuff_io_set_error((document)->context, __VA_ARGS__), tuff_scn_locate(document, at), (status))
#define SCN_FAIL(...) SCN_ERROR(TUFF_ERROR_FORMAT, __VA_ARGS__)
#define SCN_LIMIT(...) SCN_ERROR(TUFF_ERROR_LIMIT, __VA_ARGS__)

#endif
