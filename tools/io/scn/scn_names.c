#include "scn/scn_names.h"

static tuff_status set_symbol(tuff_context *context, symbols *table, span name, size_t value) {
    char room[FOLDED_SIZE];
    size_t exact, folded;
    TRY(tuff_keys_add(context, &table->exact, name, &exact));
    if (exact < table->values.count) {
        table->values.items[exact] = value;
        return TUFF_OK;
    }
    TRY(LIST_PUSH(context, table->values, value));
    TRY(tuff_keys_add(context, &table->folded, tuff_io_fold_case(name, room), &folded));
    if (folded < table->exact_of_folded.count) {
        table->exact_of_folded.items[folded] = NO_KEY;
        return TUFF_OK;
    }
    return LIST_PUSH(context, table->exact_of_folded, exact);
}

static size_t find_symbol(const symbols *table, span name) {
    char room[FOLDED_SIZE];
    size_t index = tuff_keys_find(&table->exact, name);
    if (index == NO_KEY) {
        index = tuff_keys_find(&table->folded, tuff_io_fold_case(name, room));
        index = index == NO_KEY ? NO_KEY : table->exact_of_folded.items[index];
    }
    return index == NO_KEY ? NO_KEY : table->values.items[index];
}

static void release_symbols(symbols *table) {
    tuff_keys_release(&table->exact);
    tuff_keys_release(&table->folded);
    tuff_io_release(table->values.items);
    tuff_io_release(table->exact_of_folded.items);
}

/** Older files mark variables with @, as they do nodes. */
static bool may_be_variable(const scn_item *item) {
    return has_sigil(item, '$') || has_sigil(item, '@');
}

/** A use takes the last value given before it, or if there is none, the first after it. */
static tuff_status bind_uses(scn_names *names) {
    tuff_context *context = names->document->context;
    const scn_item *file = names->document->items.items;
    names->definition = tuff_io_allocate(context, file->size, sizeof *names->definition);
    if (!names->definition) {
        return OUT_OF_MEMORY(context);
    }
    FOR_EACH_INSIDE(item, file) {
        for (const scn_item *use = item; use < item + item->size; use++) {
            names->definition[use - file] =
                may_be_variable(use) ? find_symbol(&names->variables, use->text) : NO_KEY;
        }
        if (item->kind != SCN_TAG) {
            TRY(set_symbol(context, &names->variables, item->key, (size_t)(item - file)));
        }
    }
    return TUFF_OK;
}

tuff_status tuff_scn_gather_names(scn_names *names, size_t *node_count) {
    tuff_context *context = names->document->context;
    const scn_item *file = names->document->items.items;
    FOR_EACH_INSIDE(item, file) {
        bool node = item->kind == SCN_TAG;
        symbols *table = node ? &names->nodes : &names->variables;
        if (tuff_keys_find(&table->exact, item->key) == NO_KEY) {
            TRY(set_symbol(context, table, item->key,
                           node ? table->values.count : (size_t)(item - file)));
        } else if (node) {
            return SCN_FAIL(names->document, item->text.start,
                            "a node named %.*s is defined already", SPAN_ARGUMENTS(item->key));
        }
    }
    *node_count = names->nodes.values.count;
    return bind_uses(names);
}

void tuff_scn_release_names(scn_names *names) {
    release_symbols(&names->nodes);
    release_symbols(&names->variables);
    tuff_io_release(names->definition);
    tuff_buffer_release(&names->text);
}

size_t tuff_scn_find_node(const scn_names *names, span name) {
    return find_symbol(&names->nodes, name);
}

bool tuff_scn_is_defined(const scn_names *names, const scn_item *use) {
    return names->definition[use - names->document->items.items] != NO_KEY;
}

static tuff_status refuse_use(const scn_names *names, const scn_item *use) {
    return SCN_FAIL(names->document, use->text.start, "%.*s is %s", SPAN_ARGUMENTS(use->text),
                    tuff_scn_is_defined(names, use) ? "defined by way of itself" : "never defined");
}

tuff_status tuff_scn_resolve(scn_names *names, const scn_item **value) {
    const scn_document *document = names->document;
    for (int depth = 0; may_be_variable(*value); depth++) {
        const scn_item *use = *value;
        bool defined = tuff_scn_is_defined(names, use);
        if (has_sigil(use, '@') &&
            (!defined || tuff_scn_find_node(names, span_after(use->text, 1)) != NO_KEY)) {
            break;
        }
        if (!defined || depth == TUFF_MAX_FILE_NESTING) {
            return refuse_use(names, use);
        }
        *value = &document->items.items[names->definition[use - document->items.items]];
        names->expanded += (*value)->text.length;
        if (names->expanded > ((uint64_t)1 << 24) + (uint64_t)document->text.size * 64) {
            return SCN_LIMIT(document, use->text.start,
                             "variables expand past the limit of 64 times the file's size");
        }
    }
    return TUFF_OK;
}

static tuff_status expand(scn_names *names, const scn_item *value, int depth) {
    tuff_context *context = names->document->context;
    const char *copied = value->text.start;
    for (const scn_item *use = value + 1; use < value + value->size; use++) {
        const scn_item *meant = use;
        TRY(tuff_scn_resolve(names, &meant));
        if (meant != use) {
            TRY(tuff_io_append(context, &names->text, copied, (size_t)(use->text.start - copied)));
            TRY(depth < TUFF_MAX_FILE_NESTING ? expand(names, meant, depth + 1)
                                              : refuse_use(names, use));
            copied = use->text.start + use->text.length;
        }
    }
    return tuff_io_append(context, &names->text, copied,
                          value->text.length - (size_t)(copied - value->text.start));
}

tuff_status tuff_scn_expand(scn_names *names, const scn_item *value, span *out) {
    names->text.size = 0;
    TRY(expand(names, value, 0));
    *out = span_of_buffer(names->text);
    return TUFF_OK;
}
