/* A set of byte strings, numbered in the order in which they were added. Values that go with them
 * live in the caller's own array, at the same index. */
#ifndef TUFF_IO_KEYS_H
#define TUFF_IO_KEYS_H

#include "text/text.h"

#define NO_KEY SIZE_MAX

/** Empty when all zero. */
typedef struct key_set {
    tuff_buffer text;  /**< Each key with a zero byte after it. */
    LIST(size_t) ends; /**< Where the next key begins. */
    uint32_t *slots;   /**< An index plus one, or zero. */
    size_t slot_count;
} key_set;

/** A variable's bytes as a key. Its type must have no padding. */
#define KEY_OF(variable) ((span){(const char *)&(variable), sizeof(variable)})

static inline size_t key_count(const key_set *keys) {
    return keys->ends.count;
}

/** Finds a key or adds a copy. A new key's index is the count before the call. `index` may be NULL.
 */
tuff_status tuff_keys_add(tuff_context *context, key_set *keys, span key, size_t *index);
/** A key's index, or NO_KEY. */
size_t tuff_keys_find(const key_set *keys, span key);
/** A key, with a zero byte after it. Valid until the next is added. */
span tuff_keys_at(const key_set *keys, size_t index);
void tuff_keys_release(key_set *keys);

#endif
