/* The index follows from the rows alone: not from the back end, the threads or earlier commits. */
#include <stdlib.h>

#include "crowds/crowd.h"
#include "support/threads.h"

/** Of the pairs in their order, and of what each member's box and a ray from it meet. */
static uint64_t hash_answers(const crowd *c, const tuff_entities *entities) {
    const tuff_boxes boxes = tuff_entities_boxes(entities);
    const size_t room = 20 * boxes.count, rows = boxes.count < 500 ? boxes.count : 500;
    uint32_t *firsts = must_allocate(room, sizeof *firsts),
             *seconds = must_allocate(room, sizeof *seconds);
    tuff_pairs pairs = {.capacity = room, .first_row = firsts, .second_row = seconds};
    OK(tuff_find_pairs(c->context, entities, &pairs));
    uint64_t hash = hash_bytes(hash_bytes(pairs.count, firsts, room * sizeof *firsts), seconds,
                               room * sizeof *seconds);
    tuff_entity found[500];
    tuff_filter filter = tuff_default_filter();
    filter.layers = TUFF_LAYERS(1, 2);
    const tuff_rays rays = {rows, boxes.center, boxes.halves, 30, NULL, boxes.ignore};
    OK(tuff_cast_rays(c->context, NULL, entities, &rays, &filter, &(tuff_hits){.entity = found}));
    free(firsts);
    free(seconds);
    return hash_bytes(hash, found, rows * sizeof *found);
}

static uint64_t hash_fresh_copy(const crowd *c) {
    tuff_entities *copy = NULL;
    OK(tuff_entities_create(c->context, &copy));
    OK(tuff_entities_copy(c->context, copy, c->entities));
    const uint64_t hash = hash_answers(c, copy);
    tuff_entities_destroy(copy);
    return hash;
}

Test(commits, every_back_end_gives_the_same_order) {
    for (int seed = 0; seed < 4 * LAYOUTS; seed++) {
        crowd *c = crowd_create(seed, 1500);
        const uint64_t wanted = hash_answers(c, c->entities);
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            OK(tuff_context_set_backend(c->context, tuff_backend_name(i)));
            cr_assert(hash_fresh_copy(c) == wanted, "crowd %d on %s", seed, tuff_backend_name(i));
        }
        crowd_destroy(c);
    }
}

Test(commits, a_large_one_is_shared_out_and_gives_the_same_order) {
    static const int seeds[] = {FIELD, ARENAS + LAYOUTS, TOWER + 2 * LAYOUTS};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        crowd *c = crowd_create(seeds[i], 70001);
        const uint64_t wanted = hash_answers(c, c->entities);
        thread_team team = {.threads = 3};
        tuff_context *shared = NULL;
        tuff_entities *copy = NULL;
        OK(tuff_context_create(
            &(tuff_context_def){.parallel_for = run_on_threads, .parallel_user = &team}, &shared));
        OK(tuff_entities_create(c->context, &copy));
        OK(tuff_entities_copy(shared, copy, c->entities));
        cr_assert(team.tasks > 8 && hash_answers(c, copy) == wanted, "crowd %d", seeds[i]);
        tuff_entities_destroy(copy);
        tuff_context_destroy(shared);
        crowd_destroy(c);
    }
}

static void make_small_edit(crowd *c) {
    const tuff_entity_arrays rows = tuff_entities_edit(c->entities);
    const size_t one = random_bits(&c->random) % rows.count,
                 other = random_bits(&c->random) % rows.count;
    tuff_entity_def def = tuff_default_entity_def();
    switch (random_int(&c->random, 0, 8)) {
    case 0:
        rows.x[one] = rows.x[other];
        rows.z[one] = rows.z[other];
        break;
    case 1:
        rows.half_x[one] = rows.half_x[other];
        break;
    case 2:
        rows.kind[one] = rows.kind[other];
        break;
    case 3:
        rows.collision_layers[one] = rows.collision_layers[other];
        break;
    case 4:
        rows.collision_mask[one] = rows.collision_mask[other];
        break;
    case 5:
        OK(tuff_entities_remove(c->context, c->entities, rows.id + one, 1));
        break;
    case 6:
        def.center = (tuff_dvec3){rows.x[one], rows.y[one], rows.z[one]};
        OK(tuff_entities_add(c->context, c->entities, &def, 1, NULL));
        break;
    case 7:
        rows.y[one] = NAN;
        cr_assert(tuff_entities_commit(c->context, c->entities) == TUFF_ERROR_ARGUMENT);
        rows.y[one] = rows.y[other == one ? (one + 1) % rows.count : other];
        break;
    default:
        break;
    }
}

Test(commits, what_is_kept_from_the_last_one_is_never_stale) {
    for (int seed = 0; seed < 6; seed++) {
        crowd *c = crowd_create(seed * LAYOUTS + (seed % 2 ? CLOUD : FIELD), 200);
        for (int round = 0; round < 300; round++) {
            make_small_edit(c);
            OK(tuff_entities_commit(c->context, c->entities));
            cr_assert(hash_answers(c, c->entities) == hash_fresh_copy(c), "crowd %d, round %d",
                      c->seed, round);
        }
        crowd_destroy(c);
    }
}

static double mean_step(const crowd *c) {
    double sum = 0;
    for (size_t row = 1; row < c->view.count; row++) {
        sum += vec_length(vec_sub(center_of(c, row), center_of(c, row - 1)));
    }
    return sum / (double)c->view.count;
}

Test(commits, sorting_brings_near_rows_together_and_keeps_ids_with_their_rows) {
    enum { COUNT = 10000 };
    static tuff_entity ids[COUNT];
    static double xs[COUNT];
    crowd *c = crowd_create(FIELD, COUNT);
    tuff_trait_arrays traits = tuff_default_trait_arrays();
    OK(tuff_entities_get_traits(c->context, c->entities, &traits));
    const tuff_entity_arrays rows = tuff_entities_edit(c->entities);
    for (size_t row = 0; row < COUNT; row++) {
        ids[row] = rows.id[row];
        xs[row] = rows.x[row];
        rows.user[row] = row;
        traits.weight[row] = (float)row;
    }
    const double before = mean_step(c);
    OK(tuff_entities_sort(c->context, c->entities));
    cr_assert_lt(mean_step(c), before / 10);
    for (size_t i = 0, row = 0; i < COUNT; i++) {
        cr_assert(tuff_entities_find(c->entities, ids[i], &row) && rows.id[row] == ids[i] &&
                  rows.x[row] == xs[i] && rows.user[row] == i && traits.weight[row] == (float)i);
    }
    cr_assert(hash_answers(c, c->entities) == hash_fresh_copy(c));
    crowd_destroy(c);
}
