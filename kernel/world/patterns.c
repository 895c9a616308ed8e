#include "world/patterns.h"

bool tuff_patterns_add(tuff_world *world, unsigned pattern, const occupancy *bits) {
    const patterns *old = world->patterns;
    patterns *set = (patterns *)old;
    if (!old || !shared_is_writable(old)) {
        set = tuff_shared_create(&world->heap.allocator, sizeof *set);
        if (!set) {
            return false;
        }
        for (int i = 0; i < PATTERN_COUNT; i++) {
            set->bitmaps[i] = old ? old->bitmaps[i] : NULL;
            if (set->bitmaps[i]) {
                shared_retain(set->bitmaps[i]);
            }
        }
        tuff_patterns_release(&world->heap.allocator, old);
        world->patterns = set;
    }
    shared_retain(bits);
    set->bitmaps[pattern] = bits;
    return true;
}

void tuff_patterns_release(const tuff_allocator *allocator, const patterns *set) {
    if (set && shared_disown(set)) {
        for (int i = 0; i < PATTERN_COUNT; i++) {
            tuff_shared_release(allocator, set->bitmaps[i]);
        }
        tuff_shared_free(allocator, set);
    }
}

size_t tuff_patterns_bytes(const patterns *set) {
    size_t bytes = 0;
    for (int i = 0; set && i < PATTERN_COUNT; i++) {
        bytes += set->bitmaps[i] ? tuff_shared_bytes(set->bitmaps[i], 0) : 0;
    }
    return set ? tuff_shared_bytes(set, bytes) : 0;
}
