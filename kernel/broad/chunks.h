/* What can be told of a chunk without reading its cells. */
#ifndef TUFF_BROAD_CHUNKS_H
#define TUFF_BROAD_CHUNKS_H

#include "broad/scene.h"

static inline layer_rule rule_of_row(const scene *seen, const tile *rows, int32_t row) {
    return seen->rule_by_row ? (layer_rule){seen->rule.kind, rows->layers[row], rows->mask[row]}
                             : seen->rule;
}

static inline bool part_is_seen(const scene *seen, const layer_rule *rule, const block_part *part) {
    return (part->sensor ? seen->sensors : seen->solids) && part->solid->piece_count > 0 &&
           rule_accepts(rule, &part->layers);
}

static inline bool shows_partial_cells(const scene *seen, const chunk_entry *entry) {
    return entry_octants(entry, PARTIAL_BITS) &
           (seen->sensors ? ENTRY_OCTANTS : entry_octants(entry, SOLID_BITS));
}

/** False only if none of the chunk's own blocks has a part that is seen. */
static inline bool chunk_may_be_seen(const scene *seen, const layer_rule *rule,
                                     const chunk_entry *entry) {
    bool some = false;
    if (!entry->blocks) {
        const block_type *type = entry->uniform ? &seen->blocks->types[entry->uniform] : NULL;
        for (uint32_t i = 0; type && i < type->part_count; i++) {
            some |= part_is_seen(seen, rule, &type->parts[i]);
        }
        return some;
    }
    for (uint32_t left = seen->solids ? entry->own & CUBE_CLASSES : 0; left; left &= left - 1) {
        some |= rule_accepts(rule, &seen->blocks->cube_classes[__builtin_ctz(left)]);
    }
    return some || shows_partial_cells(seen, entry);
}

#endif
