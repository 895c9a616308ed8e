#include "cli/query/names.h"

#include <stdlib.h>
#include <string.h>

#include "cli/hash.h"

/** The slot that holds `name`, or the empty one where it belongs. */
static uint32_t *find_slot(const name_table *table, const char *name) {
    size_t slot = (size_t)hash_bytes(0, name, strlen(name));
    for (;; slot++) {
        uint32_t *entry = &table->slots[slot & (table->slot_count - 1)];
        if (!*entry || strcmp(table->names[*entry - 1], name) == 0) {
            return entry;
        }
    }
}

static void index_row(name_table *table, size_t row) {
    uint32_t *slot = find_slot(table, table->names[row]);
    if (!*slot) {
        *slot = (uint32_t)row + 1;
    }
}

static bool grow(name_table *table) {
    size_t slot_count = table->slot_count ? table->slot_count * 2 : 64;
    char **names = realloc(table->names, slot_count / 2 * sizeof *names);
    if (!names) {
        return false;
    }
    table->names = names;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (size_t row = 0; row < table->count; row++) {
        index_row(table, row);
    }
    return true;
}

char *names_prepare(name_table *table, const char *name) {
    return table->count < table->slot_count / 2 || grow(table) ? strdup(name) : NULL;
}

void names_add(name_table *table, char *name) {
    table->names[table->count] = name;
    index_row(table, table->count++);
}

bool names_find(const name_table *table, const char *name, size_t *row) {
    uint32_t entry = table->count ? *find_slot(table, name) : 0;
    *row = (size_t)entry - 1;
    return entry != 0;
}

void names_release(name_table *table) {
    for (size_t row = 0; row < table->count; row++) {
        free(table->names[row]);
    }
    free(table->names);
    free(table->slots);
}
