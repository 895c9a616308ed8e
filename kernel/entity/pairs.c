/* Pairs and neighbours. */
#include "entity/pairs.h"

typedef struct pair_job {
    const tuff_kernels *kernels;
    const tuff_entities *entities;
    tuff_neighbor_def def;
    uint32_t *counts;
} pair_job;

/** One entity's search for its partners. */
typedef struct partner_search {
    const tuff_entities *entities;
    uint32_t row;
    grid_box box;
    layer_rule rule;
    list_sink *sink;
    uint32_t found, cap;
} partner_search;

bool tuff_rows_overlap(const tuff_entities *entities, uint32_t one, uint32_t other) {
    grid_box first = entity_box(entities, one), second = entity_box(entities, other);
    return grid_boxes_overlap(&first, &second);
}

static partner_search search_from(const tuff_entities *entities, uint32_t row, list_sink *sink) {
    return (partner_search){.entities = entities,
                            .row = row,
                            .box = entity_box(entities, row),
                            .sink = sink,
                            .rule = {RULE_PHYSICS, entities->rows.collision_layers[row],
                                     entities->rows.collision_mask[row]}};
}

static bool is_partner(const partner_search *search, uint32_t other) {
    grid_box box = entity_box(search->entities, other);
    return other != search->row && grid_boxes_overlap(&search->box, &box);
}

static bool visit_partner(void *user, uint32_t other) {
    const partner_search *search = user;
    if (is_partner(search, other)) {
        append_ordered_pair(search->sink, search->entities, search->row, other);
    }
    return true;
}

/** About how many rows of cells it takes for all of one group to search another. */
static uint64_t search_cost(const entity_group *from, const entity_group *into) {
    uint64_t rows = 1;
    for (int a = 1; a < 3; a++) {
        rows *= (uint64_t)(from->extent[a] >> into->shift[a]) + 2;
    }
    return from->count * (uint64_t)min_i64((int64_t)rows + 4, into->count / 8 + 4);
}

/** Of two groups, the one for which it is cheaper searches the other. */
static bool should_search(const entity_group *from, const entity_group *into) {
    uint64_t forward = search_cost(from, into), backward = search_cost(into, from);
    return from != into && (forward < backward || (forward == backward && from < into)) &&
           !group_refuses(into, from->all_layers, from->all_masks);
}

static void pair_across(const pair_job *job, const entity_group *into, uint32_t begin, uint32_t end,
                        list_sink *sink) {
    for (uint32_t at = begin; at < end; at++) {
        partner_search search = search_from(job->entities, job->entities->index.low[at].row, sink);
        tuff_search_group(job->kernels, job->entities, into, &search.box, NULL, &search.rule,
                          visit_partner, &search);
    }
}

/** The rows here are places in the sorted arrays. */
static void pair_tile(const void *data, size_t first, int count, list_sink *sink) {
    const pair_job *job = data;
    const entity_group *groups = job->entities->index.groups,
                       *groups_end = groups + job->entities->index.group_count;
    for (const entity_group *group = groups; group < groups_end; group++) {
        uint32_t begin = (uint32_t)max_i64((int64_t)first, group->first);
        uint32_t end = (uint32_t)min_i64((int64_t)first + count, group->first + group->count);
        if (begin >= end) {
            continue;
        }
        if (!group_refuses(group, group->all_layers, group->all_masks)) {
            job->kernels->pair_group(job->entities, group, begin, (int)(end - begin), sink);
        }
        for (const entity_group *other = groups; other < groups_end; other++) {
            if (should_search(group, other)) {
                pair_across(job, other, begin, end, sink);
            }
        }
    }
}

static tuff_status run_pairs(tuff_context *context, list_work work, const pair_job *job,
                             tuff_pairs *out) {
    TRY(tuff_check_committed(context, job->entities));
    list_sink sink = {
        .columns = {out->first_row, out->second_row, out->first, out->second},
        .sizes = {sizeof(uint32_t), sizeof(uint32_t), sizeof(tuff_entity), sizeof(tuff_entity)},
        .capacity = out->capacity};
    TRY(tuff_run_list(context, job->entities->rows.count, work, job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_find_pairs(tuff_context *context, const tuff_entities *entities, tuff_pairs *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, out);
    return run_pairs(context, pair_tile,
                     &(pair_job){.kernels = context->kernels, .entities = entities}, out);
}

static bool visit_neighbor(void *user, uint32_t other) {
    partner_search *search = user;
    if (is_partner(search, other)) {
        append_pair(search->sink, search->entities, search->row, other);
        search->found++;
    }
    return search->found < search->cap;
}

static void neighbor_tile(const void *data, size_t first, int count, list_sink *sink) {
    const pair_job *job = data;
    const int64_t margin = (int64_t)(grid_nearest(job->def.margin) * GRID_ONE);
    for (size_t row = first; row < first + (size_t)count; row++) {
        partner_search search = search_from(job->entities, (uint32_t)row, sink);
        search.cap = job->def.cap;
        for (int a = 0; a < 3; a++) {
            search.box.min[a] -= margin;
            search.box.max[a] += margin;
        }
        if (search.cap > 0) {
            tuff_search_roles(job->kernels, job->entities, ROLES_BODY | ROLES_AREA, &search.box,
                              &search.rule, visit_neighbor, &search);
        }
        WRITE_ROW(job->counts, row, search.found);
    }
}

tuff_neighbor_def tuff_default_neighbor_def(void) {
    return (tuff_neighbor_def){.cap = 8};
}

tuff_status tuff_find_neighbors(tuff_context *context, const tuff_entities *entities,
                                const tuff_neighbor_def *def, uint32_t *counts, tuff_pairs *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    pair_job job = {context->kernels, entities, def ? *def : tuff_default_neighbor_def(), counts};
    if (!size_is_valid(job.def.margin)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the margin is not a number from 0 to 4096");
    }
    tuff_pairs unwanted = {0};
    return run_pairs(context, neighbor_tile, &job, out ? out : &unwanted);
}
