/* A store of only the entities that a rule accepts, for a batch that would otherwise have to pass
 * over all the others for each of its rows. */
#include <string.h>

#include "entity/columns.h"

/** Looking through the store costs about one row's search for this many entities. */
#define ENTITIES_PER_SEARCH 128

static bool is_chosen(const tuff_entities *entities, size_t row, const layer_rule *rule) {
    const layer_set layers = entity_layers(entities, row);
    return rule_accepts(rule, &layers);
}

static void carve_subset(carver *from, size_t count, tuff_entities *subset) {
    tuff_carve_columns(from, count, subset);
    tuff_carve_index(from, count, &subset->index);
}

const tuff_entities *tuff_narrow_entities(tuff_context *context, const tuff_entities *entities,
                                          const layer_rule *rule, size_t searches,
                                          tuff_entities *subset) {
    const size_t all = entities->rows.count;
    if (searches < all / ENTITIES_PER_SEARCH + 16) {
        return entities;
    }
    size_t count = 0;
    for (size_t row = 0; row < all; row++) {
        count += is_chosen(entities, row, rule);
    }
    if (count > all / 4 || count > 2 * searches) {
        return entities;
    }
    *subset = (tuff_entities){0};
    carver sizes = {NULL, CACHE_LINE};
    carve_subset(&sizes, count, subset);
    char *block = tuff_scratch(context, sizes.used);
    if (!block) {
        return entities;
    }
    memset(block, 0, sizes.used);
    carve_subset(&(carver){block, -(uintptr_t)block % CACHE_LINE}, count, subset);
    for (size_t row = 0; subset->rows.count < count; row++) {
        if (is_chosen(entities, row, rule)) {
            tuff_copy_rows(subset, subset->rows.count++, entities, row, 1);
        }
    }
    tuff_index_build(context, subset, ALL_KINDS);
    return subset;
}
