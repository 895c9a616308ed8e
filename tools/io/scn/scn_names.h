/* The names of a .scn file's nodes and variables. */
#ifndef TUFF_IO_SCN_NAMES_H
#define TUFF_IO_SCN_NAMES_H

#include "scn/scn.h"

/** Names that are found as written, or failing that, in any letter case if only one fits. */
typedef struct symbols {
    key_set exact, folded;
    LIST(size_t) values, exact_of_folded;
} symbols;

/** Start from zero, with the document. */
typedef struct scn_names {
    const scn_document *document;
    symbols nodes;      /**< To their numbers. */
    symbols variables;  /**< To indices of items. */
    size_t *definition; /**< For each item that uses a variable, the item that it stands for. */
    uint64_t expanded;  /**< The length of all uses of variables. */
    tuff_buffer text;
} scn_names;

static inline bool has_sigil(const scn_item *item, char sigil) {
    return item->kind == SCN_WORD && item->text.start[0] == sigil;
}

tuff_status tuff_scn_gather_names(scn_names *names, size_t *node_count);
void tuff_scn_release_names(scn_names *names);

/** A node's number, or NO_KEY. */
size_t tuff_scn_find_node(const scn_names *names, span name);
bool tuff_scn_is_defined(const scn_names *names, const scn_item *use);
/** Replaces a variable with the value that it has there. */
tuff_status tuff_scn_resolve(scn_names *names, const scn_item **value);
/** A value's text with all variables inside it replaced. Valid until the next call. */
tuff_status tuff_scn_expand(scn_names *names, const scn_item *value, span *out);

#endif
