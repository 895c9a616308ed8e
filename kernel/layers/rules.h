/* The layer rules that queries use, in one form, so that a single test serves them all. */
#ifndef TUFF_LAYERS_RULES_H
#define TUFF_LAYERS_RULES_H

#include "tuff/layers.h"

/** What the rules need to know of a block part or an entity. */
typedef struct layer_set {
    tuff_layers layers, mask, audio_mask;
} layer_set;

typedef enum rule_kind { RULE_QUERY, RULE_PHYSICS, RULE_AUDIO } rule_kind;

/** The asker's side: a filter, a mover, or a sound, whose `layers` are its audio layers. */
typedef struct layer_rule {
    rule_kind kind;
    tuff_layers layers, mask;
} layer_rule;

static inline bool mask_admits(tuff_layers mask, tuff_layers layers) {
    return !(mask & layers) && mask != TUFF_LAYERS_ALL;
}

static inline bool rule_accepts(const layer_rule *rule, const layer_set *other) {
    if (rule->kind == RULE_QUERY) {
        return (rule->layers & other->layers) && !(rule->mask & other->layers);
    }
    if (rule->kind == RULE_PHYSICS) {
        return mask_admits(rule->mask, other->layers) && mask_admits(other->mask, rule->layers);
    }
    return mask_admits(other->audio_mask, rule->layers);
}

#endif
