#include "api/query.h"

#include "base/float_mode.h"
#include "broad/atlas.h"

/** The fewest tiles that are worth a task of their own. */
#define OVERLAP_GRAIN 16
#define CAST_GRAIN 4
/** So many rows in one world are worth a tile of their own. */
#define LONG_RUN 64

tuff_filter tuff_default_filter(void) {
    return (tuff_filter){.layers = TUFF_LAYERS_ALL};
}

tuff_status tuff_begin_query(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_filter *filter,
                             query *asked) {
    static const tuff_filter everything = {.layers = TUFF_LAYERS_ALL};
    REQUIRE(context, context);
    TRY(tuff_check_committed(context, entities));
    TRY(tuff_check_not_aboard(context, world, entities));
    filter = filter ? filter : &everything;
    if (filter->unloaded != TUFF_UNLOADED_EMPTY && filter->unloaded != TUFF_UNLOADED_STOP) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the filter's `unloaded` has the unknown value %d", (int)filter->unloaded);
    }
    asked->scene =
        (scene){.world = world,
                .entities = entities,
                .rule = {RULE_QUERY, filter->layers, filter->mask},
                .row_layers = filter->row_layers,
                .row_masks = filter->row_masks,
                .entity_kinds = SEES_MOVERS | SEES_SOLIDS | (filter->sensors ? SEES_AREAS : 0),
                .solids = true,
                .sensors = filter->sensors,
                .missing = filter->unloaded == TUFF_UNLOADED_STOP};
    asked->any_hit = false;
    asked->sensed = NULL;
    return TUFF_OK;
}

static void settle(const tuff_context *context, query *asked) {
    scene *seen = &asked->scene;
    seen->missing &= asked->colliders.travels;
    seen->rule_by_row = seen->row_layers || seen->row_masks;
    seen->ignore_by_row = asked->colliders.ignore != NULL;
    (seen->world_by_row ? tuff_scene_settle_worlds : tuff_scene_settle)(context, seen);
}

tuff_status tuff_check_query(tuff_context *context, query *asked) {
    TRY(tuff_check_colliders(context, &asked->colliders));
    if (asked->colliders.count > 0) {
        TRY(tuff_check_positions_out(context, &asked->out.point, "point"));
        TRY(tuff_check_vectors_out(context, &asked->out.normal, "normal"));
    }
    settle(context, asked);
    return TUFF_OK;
}

typedef struct world_runs {
    const query *asked;
    tile_work work;
} world_runs;

/** Asks each long run of rows as a batch with one world, where lanes find its chunks. */
static void answer_runs(const void *job, size_t first, int count) {
    const world_runs *runs = job;
    const scene *seen = &runs->asked->scene;
    query one = *runs->asked;
    one.scene.world_by_row = false;
    for (const size_t end = first + (size_t)count; first < end;) {
        const size_t left = seen->rows_per_world - first % seen->rows_per_world,
                     rows = left < end - first ? left : end - first;
        one.scene.world = world_of_batch_row(seen, first);
        runs->work(&one, first, (int)rows);
        first += rows;
    }
}

tuff_status tuff_run_batch(tuff_context *context, query *asked, const tuff_hits *out,
                           tile_work work) {
    REQUIRE(context, out);
    asked->out = asked->any_hit ? (tuff_hits){.flags = out->flags} : *out;
    TRY(tuff_check_query(context, asked));
    const collider_arrays *rows = &asked->colliders;
    const size_t grain = rows->travels ? CAST_GRAIN : OVERLAP_GRAIN;
    atlas grids;
    if (asked->scene.ships && rows->travels && rows->kind == COLLIDER_POINT && !rows->shapes &&
        tuff_make_fleet_atlas(context, &asked->scene, rows->count, &grids)) {
        asked->scene.atlas = &grids;
    }
    if (asked->scene.rows_per_world >= LONG_RUN) {
        const world_runs runs = {asked, work};
        tuff_run_tiles(context, rows->count, grain, answer_runs, &runs);
    } else {
        tuff_run_tiles(context, rows->count, grain, work, asked);
    }
    asked->scene.atlas = NULL;
    return TUFF_OK;
}

tuff_status tuff_run_one(tuff_context *context, query *asked, tile_work work) {
    settle(context, asked);
    const float_mode host = float_mode_enter();
    work(asked, 0, 1);
    const char *fault =
        *asked->out.flags & TUFF_HIT_INVALID ? tuff_collider_fault(&asked->colliders, 0) : NULL;
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
