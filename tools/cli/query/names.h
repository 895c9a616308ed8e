/* The names of bodies, found by row and by text. */
#ifndef TUFF_CLI_QUERY_NAMES_H
#define TUFF_CLI_QUERY_NAMES_H

#include "tuff/types.h"

/** Start from zero. */
typedef struct name_table {
    char **names; /**< By row. */
    size_t count;
    uint32_t *slots; /**< A hash table of row + 1, with twice the room of `names`. */
    size_t slot_count;
} name_table;

/** Makes room for one more name, and returns a copy of `name` to hand to names_add() or free().
 *  NULL if memory runs out. */
char *names_prepare(name_table *table, const char *name);
void names_add(name_table *table, char *name);
/** Finds the first row with this name. */
bool names_find(const name_table *table, const char *name, size_t *row);
void names_release(name_table *table);

#endif
