/* Looks into NBT that is whole in memory, for the formats whose tags are needed out of order. The
 * bytes are checked once, so no later call can fail: a value that is absent, or not of the type
 * that a call needs, has no members and no items. */
#ifndef TUFF_IO_NBT_VALUE_H
#define TUFF_IO_NBT_VALUE_H

#include "minecraft/nbt.h"

typedef struct nbt_value {
    nbt_type type; /**< NBT_END if it is absent. */
    const uint8_t *bytes;
} nbt_value;

/** Walks a compound, a list or an array. */
typedef struct nbt_cursor {
    const uint8_t *at;
    nbt_type item_type; /**< NBT_END in a compound. */
    size_t left;
    span name; /**< Of the member that was read last. */
} nbt_cursor;

/** Checks plain NBT whose root is a compound. */
tuff_status tuff_nbt_root(tuff_context *context, const uint8_t *bytes, size_t size, nbt_value *out);

nbt_cursor tuff_nbt_members(nbt_value compound);
/** Its `left` is the number of items, and its `at` their bytes. */
nbt_cursor tuff_nbt_items(nbt_value list);
bool tuff_nbt_next(nbt_cursor *cursor, nbt_value *out);

/** Finds a compound's members in one pass, by `count` names. */
void tuff_nbt_find(nbt_value compound, const char *const *names, size_t count, nbt_value *out);
nbt_value tuff_nbt_member(nbt_value compound, const char *name);
/** False, with `*out` unchanged, unless it is a byte, a short or an int. */
bool tuff_nbt_integer(nbt_value value, int32_t *out);
/** Empty unless it is a string. */
span tuff_nbt_string(nbt_value value);
/** Reads a list or an array of three integers, or a compound of x, y and z. */
bool tuff_nbt_cell(nbt_value value, tuff_cell *out);

static inline bool nbt_is_present(nbt_value value) {
    return value.type != NBT_END;
}

/** For a member that has had two names. */
static inline nbt_value nbt_either(nbt_value first, nbt_value second) {
    return nbt_is_present(first) ? first : second;
}

#endif
