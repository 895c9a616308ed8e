#include "kernel/fixture.h"

FIXTURE(traits);

static tuff_trait_arrays traits_of(const tuff_entities *store) {
    tuff_trait_arrays arrays = tuff_default_trait_arrays();
    OK(tuff_entities_get_traits(context, store, &arrays));
    return arrays;
}

Test(traits, they_follow_their_rows_through_removal_and_copies) {
    const tuff_entity plain = add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    EXPECT(traits_of(entities).weight[0] == 1 && traits_of(entities).gravity_scale[0] == 1 &&
           traits_of(entities).drag[0] == 0 && traits_of(entities).flags[0] == 0);
    const tuff_entity_def def = tuff_default_entity_def();
    const tuff_entity_traits given = {sizeof given, 7, -2, 3, TUFF_TRAIT_ONE_WAY};
    OK(tuff_entities_add_with_traits(context, entities, &def, &given, 1, NULL));
    OK(tuff_entities_remove(context, entities, &plain, 1));
    tuff_entities *copy = NULL;
    OK(tuff_entities_create(context, &copy));
    OK(tuff_entities_copy(context, copy, entities));
    const tuff_trait_arrays kept = traits_of(copy);
    EXPECT(kept.weight[0] == 7 && kept.gravity_scale[0] == -2 && kept.drag[0] == 3 &&
           kept.flags[0] == TUFF_TRAIT_ONE_WAY);
    tuff_entities_destroy(copy);
}

Test(traits, each_changes_the_hash_until_it_is_set_back) {
    add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    add_body(TUFF_ENTITY_SOLID, AT(1, 2, 3), PLAYER);
    const uint64_t plain = tuff_entities_hash(entities);
    const tuff_trait_arrays arrays = traits_of(entities);
    tuff_entities_edit(entities);
    arrays.weight[1] = 2;
    const uint64_t heavy = tuff_entities_hash(entities);
    arrays.weight[1] = 1;
    arrays.gravity_scale[1] = 2;
    EXPECT(heavy != plain && tuff_entities_hash(entities) != plain &&
           tuff_entities_hash(entities) != heavy);
    arrays.gravity_scale[1] = 1;
    EXPECT(tuff_entities_hash(entities) == plain);
}

Test(traits, bad_ones_are_refused_by_an_add_and_by_a_commit) {
    static const struct {
        tuff_entity_traits traits;
        const char *words;
    } cases[] = {{{sizeof(tuff_entity_traits), -1, 1, 0, 0}, "weight"},
                 {{sizeof(tuff_entity_traits), INFINITY, 1, 0, 0}, "weight"},
                 {{sizeof(tuff_entity_traits), 1, NAN, 0, 0}, "gravity"},
                 {{sizeof(tuff_entity_traits), 1, 1, -1, 0}, "drag"},
                 {{sizeof(tuff_entity_traits), 1, 1, 0, 1u << 31}, "flags"}};
    const tuff_entity_def def = tuff_default_entity_def();
    add_defined(&def);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tuff_entity_traits *bad = &cases[i].traits;
        REFUSED(tuff_entities_add_with_traits(context, entities, &def, bad, 1, NULL), ARGUMENT,
                cases[i].words);
        const tuff_trait_arrays arrays = traits_of(entities);
        EXPECT(tuff_entities_edit(entities).count == 1);
        arrays.weight[0] = bad->weight;
        arrays.gravity_scale[0] = bad->gravity_scale;
        arrays.drag[0] = bad->drag;
        arrays.flags[0] = bad->flags;
        REFUSED(tuff_entities_commit(context, entities), ARGUMENT, cases[i].words);
    }
    REFUSED(
        tuff_entities_add_with_traits(context, entities, &def, &(tuff_entity_traits){0}, 1, NULL),
        ARGUMENT, "tuff_default_entity_traits");
    REFUSED(tuff_entities_get_traits(context, entities, &(tuff_trait_arrays){0}), ARGUMENT,
            "tuff_default_trait_arrays");
}
