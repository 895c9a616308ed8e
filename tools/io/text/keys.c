#include "text/keys.h"

/* The table's address is the seed, so that a file cannot be made to collide in advance. No result
 * depends on it. */
static size_t first_slot(const key_set *keys, span key) {
    uint64_t hash = (uintptr_t)keys->slots ^ key.length;
    for (size_t at = 0; at < key.length; at += 4) {
        uint32_t word = 0;
        if (key.length - at >= 4) {
            memcpy(&word, key.start + at, 4);
        } else {
            memcpy(&word, key.start + at, key.length - at);
        }
        hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return (size_t)(hash * 0x9E3779B97F4A7C15u >> 32) & (keys->slot_count - 1);
}

/** The slot that holds the key, or the empty one where it belongs. */
static uint32_t *find_slot(const key_set *keys, span key) {
    size_t at = first_slot(keys, key);
    while (keys->slots[at] != 0 && !span_equals(tuff_keys_at(keys, keys->slots[at] - 1), key)) {
        at = (at + 1) & (keys->slot_count - 1);
    }
    return &keys->slots[at];
}

static tuff_status grow_slots(tuff_context *context, key_set *keys) {
    size_t count = keys->slot_count > 0 ? keys->slot_count * 2 : 16;
    uint32_t *slots = count <= UINT32_MAX ? tuff_io_allocate(context, count, sizeof *slots) : NULL;
    if (!slots) {
        return OUT_OF_MEMORY(context);
    }
    tuff_io_release(keys->slots);
    keys->slots = slots;
    keys->slot_count = count;
    for (size_t i = 0; i < key_count(keys); i++) {
        *find_slot(keys, tuff_keys_at(keys, i)) = (uint32_t)i + 1;
    }
    return TUFF_OK;
}

tuff_status tuff_keys_add(tuff_context *context, key_set *keys, span key, size_t *index) {
    if (key_count(keys) * 2 >= keys->slot_count) {
        TRY(grow_slots(context, keys));
    }
    uint32_t *slot = find_slot(keys, key);
    if (*slot == 0) {
        TRY(tuff_io_append(context, &keys->text, key.start, key.length));
        TRY(LIST_PUSH(context, keys->ends, ++keys->text.size));
        *slot = (uint32_t)key_count(keys);
    }
    if (index) {
        *index = *slot - 1;
    }
    return TUFF_OK;
}

size_t tuff_keys_find(const key_set *keys, span key) {
    uint32_t slot = keys->slot_count > 0 ? *find_slot(keys, key) : 0;
    return slot == 0 ? NO_KEY : slot - 1;
}

span tuff_keys_at(const key_set *keys, size_t index) {
    size_t start = index > 0 ? keys->ends.items[index - 1] : 0;
    return (span){(const char *)keys->text.data + start, keys->ends.items[index] - start - 1};
}

void tuff_keys_release(key_set *keys) {
    tuff_buffer_release(&keys->text);
    tuff_io_release(keys->ends.items);
    tuff_io_release(keys->slots);
    *keys = (key_set){0};
}
