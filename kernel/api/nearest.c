#include "query/nearest.h"

#include "api/query.h"
#include "base/float_mode.h"
#include "entity/columns.h"

#define NEAREST_GRAIN 2
#define MIN_RADIUS 0.0625
#define FAULT_LIMIT "the limit is not a number from 0 to 4096"

tuff_nearest_def tuff_default_nearest_def(void) {
    return (tuff_nearest_def){.size = sizeof(tuff_nearest_def), .max_hits = 1, .limit = 16.0f};
}

tuff_nearest tuff_default_nearest(void) {
    return (tuff_nearest){.size = sizeof(tuff_nearest)};
}

/** A group's cells were sized to how closely its members stand, so they tell how far to look. */
static float guess_radius(const scene *seen, uint32_t wanted) {
    const entity_index *index = &seen->entities->index;
    double density = 0.0;
    FOR_GROUPS (number, groups_of_kinds(index, seen->entity_kinds)) {
        const entity_group *group = &index->groups[number];
        const double column = (double)(1 << group->grid.shift[2]) / COARSE_ONE;
        density += group->totals.count / (column * column * (group->grid.key_count >> COLUMN_BITS));
    }
    return density > 0.0 ? (float)max_f64(sqrt((wanted + 1) / (3.0 * density)), MIN_RADIUS)
                         : TUFF_MAX_SIZE;
}

static tuff_status describe(tuff_context *context, const tuff_entities *entities,
                            const tuff_points *points, const tuff_nearest_def *def,
                            const tuff_filter *filter, const tuff_nearest *out, nearest_job *job) {
    REQUIRE_SIZE(context, out, tuff_default_nearest);
    if (def) {
        REQUIRE_SIZE(context, def, tuff_default_nearest_def);
    }
    job->def = def ? *def : tuff_default_nearest_def();
    job->out = *out;
    if (job->def.max_hits < 1 || job->def.max_hits > TUFF_MAX_NEAREST) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "`max_hits`, the count of nearest entities, is not from 1 to %d",
                    TUFF_MAX_NEAREST);
    }
    TRY(tuff_begin_query(context, NULL, entities, filter, &job->asked));
    job->asked.colliders = (collider_arrays){
        .count = points->count, .position = points->position, .ignore = points->ignore};
    job->asked.out = (tuff_hits){0};
    return tuff_check_query(context, &job->asked);
}

static NOINLINE tuff_status run(tuff_context *context, nearest_job *job) {
    scene *seen = &job->asked.scene;
    tuff_entities subset;
    if (seen->entities && !seen->rule_by_row && !seen->ships) {
        seen->entities = tuff_narrow_entities(context, seen->entities, &seen->rule,
                                              job->asked.colliders.count, &subset);
        tuff_scene_settle(context, seen);
    }
    seen->ignore_by_row = false;
    job->first_radius = seen->entities ? guess_radius(seen, job->def.max_hits) : 0.0f;
    tuff_run_tiles(context, job->asked.colliders.count, NEAREST_GRAIN,
                   context->kernels->nearest_tile, job);
    seen->entities = seen->ships = NULL;
    return TUFF_OK;
}

tuff_status tuff_find_nearest(tuff_context *context, const tuff_entities *entities,
                              const tuff_points *points, const tuff_nearest_def *def,
                              const tuff_filter *filter, const tuff_nearest *out) {
    REQUIRE(context, entities);
    REQUIRE(context, points);
    REQUIRE(context, out);
    nearest_job job;
    TRY(describe(context, entities, points, def, filter, out, &job));
    WITH_STANDARD_FLOATS(tuff_status, run(context, &job));
}

static NOINLINE tuff_status run_one(tuff_context *context, nearest_job *job) {
    const char *fault =
        size_is_valid(float_for_row(job->def.limits, 0, job->def.limit)) ? NULL : FAULT_LIMIT;
    place where;
    fault = read_place(&job->asked.colliders.position, 0, &where) ? fault : FAULT_POSITION;
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : run(context, job);
}

tuff_status tuff_find_nearest_to_point(tuff_context *context, const tuff_entities *entities,
                                       const tuff_point *point, const tuff_nearest_def *def,
                                       const tuff_filter *filter, const tuff_nearest *out) {
    REQUIRE(context, entities);
    REQUIRE(context, point);
    REQUIRE(context, out);
    nearest_job job;
    TRY(describe(context, entities,
                 &(tuff_points){1, one_position(&point->position), &point->ignore}, def, filter,
                 out, &job));
    WITH_STANDARD_FLOATS(tuff_status, run_one(context, &job));
}
