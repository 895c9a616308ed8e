/* Pairs, neighbours and their depths. */
#include "entity/pairs.h"

#include "simd/kernels.h"

#define DEPTH_GRAIN 16

/** About how many runs it takes for all of one group to search another. */
static uint64_t search_cost(const entity_group *from, const entity_group *into) {
    uint64_t runs = 1;
    for (int a = into->grid.layered ? 1 : 2; a < 3; a++) {
        runs *= ((uint64_t)(from->half[a] + into->half[a]) * 2 >> into->grid.shift[a]) + 1;
    }
    return from->totals.count * (uint64_t)min_i64((int64_t)runs + 2, into->totals.count / 8 + 2);
}

/** Of two groups, the one for which it is cheaper searches the other. */
static bool should_search(const entity_group *from, const entity_group *into) {
    const uint64_t forward = search_cost(from, into), backward = search_cost(into, from);
    return (forward < backward || (forward == backward && from <= into)) &&
           !group_refuses(&into->totals, from->totals.all_layers, from->totals.all_masks);
}

static tuff_status run_pairs(tuff_context *context, const tuff_entities *entities, list_work work,
                             const void *job, tuff_pairs *out) {
    list_sink sink = {
        .columns = {out->first_row, out->second_row, out->first, out->second},
        .sizes = {sizeof(uint32_t), sizeof(uint32_t), sizeof(tuff_entity), sizeof(tuff_entity)},
        .capacity = out->capacity};
    TRY(tuff_run_list(context, entities->rows.count, work, job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_find_pairs(tuff_context *context, const tuff_entities *entities, tuff_pairs *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, out);
    TRY(tuff_check_committed(context, entities));
    const entity_index *index = &entities->index;
    pair_job job = {.entities = entities};
    FOR_GROUPS (from, index->present) {
        FOR_GROUPS (into, index->present) {
            job.searched[from] |=
                (uint32_t)should_search(&index->groups[from], &index->groups[into]) << into;
        }
    }
    return run_pairs(context, entities, context->kernels->list_pairs, &job, out);
}

tuff_neighbor_def tuff_default_neighbor_def(void) {
    return (tuff_neighbor_def){.cap = 8};
}

tuff_status tuff_find_neighbors(tuff_context *context, const tuff_entities *entities,
                                const tuff_neighbor_def *def, uint32_t *counts, tuff_pairs *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    neighbor_job job = {.entities = entities, .def = def ? *def : tuff_default_neighbor_def()};
    job.counts = counts;
    if (!size_is_valid(job.def.margin)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the margin is not a number from 0 to 4096");
    }
    TRY(tuff_check_committed(context, entities));
    tuff_pairs unwanted = {0};
    return run_pairs(context, entities, context->kernels->list_neighbors, &job,
                     out ? out : &unwanted);
}

tuff_status tuff_measure_pairs(tuff_context *context, const tuff_entities *entities,
                               const tuff_pairs *pairs, float *depth, tuff_vectors_out normal) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, pairs);
    TRY(tuff_check_committed(context, entities));
    TRY(tuff_check_vectors_out(context, &normal, "normal"));
    depth_job job = {entities,
                     {pairs->first_row, pairs->second_row},
                     {pairs->first, pairs->second},
                     NULL,
                     normal};
    job.depth = depth;
    const size_t count = min_size(pairs->count, pairs->capacity);
    for (int side = 0; side < 2 && count > 0; side++) {
        const char *name = side ? "second" : "first";
        if (!job.rows[side] && !job.ids[side]) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "the pairs have neither `%s_row` nor `%s`",
                        name, name);
        }
        for (size_t pair = 0; pair < count; pair++) {
            if (row_in_pair(&job, side, pair) >= entities->rows.count) {
                return FAIL(context, TUFF_ERROR_NOT_FOUND,
                            "the %s entity of pair %zu is not in the store", name, pair);
            }
        }
    }
    tuff_run_tiles(context, count, DEPTH_GRAIN, context->kernels->measure_pairs, &job);
    return TUFF_OK;
}
