/* The public calls for piercing rays. */
#include "query/pierce.h"

#include "api/query.h"
#include "base/float_mode.h"

tuff_piercing tuff_default_piercing(void) {
    return (tuff_piercing){.size = sizeof(tuff_piercing), .budget = INFINITY};
}

tuff_pierced tuff_default_pierced(void) {
    return (tuff_pierced){.size = sizeof(tuff_pierced)};
}

/** By its bits, which no floating-point mode of the host's can change. */
static bool is_cost(const void *cost) {
    uint32_t bits;
    memcpy(&bits, cost, sizeof bits);
    return bits <= 0x7F800000u || bits == 0x80000000u;
}

static tuff_status check_costs(tuff_context *context, pierce_job *job) {
    const tuff_piercing *piercing = &job->piercing;
    if (!is_cost(&piercing->block_cost) || !is_cost(&piercing->entity_cost)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "`%s` is negative or NaN",
                    is_cost(&piercing->block_cost) ? "entity_cost" : "block_cost");
    }
    if (piercing->block_cost_count > 0) {
        REQUIRE(context, piercing->block_costs);
    }
    for (size_t id = 0; id < min_size(piercing->block_cost_count, BLOCK_IDS); id++) {
        if (!is_cost((const char *)piercing->block_costs + id * sizeof(float))) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "the cost of block %zu is negative or NaN",
                        id);
        }
    }
    const float_mode host = float_mode_enter();
    job->has_costs = piercing->block_cost_count > 0 || piercing->block_cost > 0.0f ||
                     piercing->entity_cost > 0.0f;
    float_mode_leave(host);
    return TUFF_OK;
}

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, const tuff_rays *rays,
                         const tuff_piercing *piercing, const tuff_filter *filter,
                         const tuff_pierced *out, pierce_job *job) {
    TRY(tuff_begin_query(context, world, entities, filter, &job->query));
    if (piercing) {
        REQUIRE_SIZE(context, piercing, tuff_default_piercing);
    }
    job->piercing = piercing ? *piercing : tuff_default_piercing();
    job->out = *out;
    job->query.colliders = describe_rays(rays);
    job->query.out = (tuff_hits){0};
    job->query.scene.pierced = true;
    TRY(check_costs(context, job));
    return tuff_check_query(context, &job->query);
}

static tuff_status run(tuff_context *context, const pierce_job *job, list_work work,
                       tuff_pierced *out) {
    list_sink sink = {
        {out->row, out->entry, out->exit, out->cell, out->block, out->part, out->entity},
        {sizeof *out->row, sizeof *out->entry, sizeof *out->exit, sizeof *out->cell,
         sizeof *out->block, sizeof *out->part, sizeof *out->entity},
        .capacity = out->capacity};
    TRY(tuff_run_list(context, job->query.colliders.count, work, job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_pierce_rays(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_rays *rays,
                             const tuff_piercing *piercing, const tuff_filter *filter,
                             tuff_pierced *out) {
    pierce_job job;
    REQUIRE(context, rays);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_pierced);
    TRY(begin(context, world, entities, rays, piercing, filter, out, &job));
    return run(context, &job, context->kernels->pierce_tile, out);
}

static NOINLINE const char *fault_of_ray(const pierce_job *job) {
    const tuff_piercing *piercing = &job->piercing;
    if (!(float_for_row(piercing->budgets, 0, piercing->budget) >= 0.0f)) {
        return "the budget is negative or NaN";
    }
    if (!size_is_valid(float_for_row(piercing->margins, 0, piercing->margin))) {
        return "the margin is not a number from 0 to 4096";
    }
    return tuff_collider_fault(&job->query.colliders, 0);
}

tuff_status tuff_pierce_ray(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_ray *ray,
                            const tuff_piercing *piercing, const tuff_filter *filter,
                            tuff_pierced *out) {
    pierce_job job;
    REQUIRE(context, ray);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_pierced);
    TRY(begin(context, world, entities, RAYS_OF_ONE(ray), piercing, filter, out, &job));
    const float_mode host = float_mode_enter();
    const char *fault = fault_of_ray(&job);
    float_mode_leave(host);
    TRY(run(context, &job, tuff_kernels_scalar.pierce_tile, out));
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
