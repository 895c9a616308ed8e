/* The shortest push along one axis that frees a box. */
#include "base/float_mode.h"
#include "motion/job.h"

typedef struct exit_search {
    search search;
    const double *at, *half, *direction;
    double distance; /**< To come clear of all that it overlaps; zero when that is nothing. */
} exit_search;

static bool visit_overlap(search *self, const obstacle *found) {
    exit_search *way = (exit_search *)self;
    if (tuff_obstacle_meets(found, self)) {
        /* The span is measured from the core's centre, which is half a step up each axis. */
        const double center[3] = {way->at[0] - CORE_SHIFT, way->at[1] - CORE_SHIFT,
                                  way->at[2] - CORE_SHIFT};
        way->distance =
            max_f64(way->distance,
                    max_f64(tuff_overlap_span(found, center, way->half, way->direction, 0.0).exit,
                            GRID_STEP));
    }
    return true;
}

/** How far the box must go in a direction to be free, or infinity if that is more than `limit`. */
static double distance_to_freedom(const body *box, const double start[3], const double direction[3],
                                  double limit) {
    for (double gone = 0.0; gone <= limit;) {
        const double at[3] = {start[0] + direction[0] * gone, start[1] + direction[1] * gone,
                              start[2] + direction[2] * gone};
        exit_search way = {{.visit = visit_overlap}, at, box->half, direction, 0.0};
        search_core(&way.search, at, box->half);
        tuff_body_search(box, &way.search);
        if (way.distance == 0.0) {
            return gone;
        }
        gone += grid_nearest(way.distance);
    }
    return HUGE_VAL;
}

static void unstick(const body *box, progress *state, double limit) {
    static const double directions[6][3] = {{0, 1, 0},  {-1, 0, 0}, {1, 0, 0},
                                            {0, 0, -1}, {0, 0, 1},  {0, -1, 0}};
    const double *best = NULL;
    double shortest = 0.0;
    limit += TOUCH / 16;
    /* The reach doubles, so that a near way out is found before a far one is followed to its end.
     */
    for (int doublings = 0; !best && (doublings == 0 || (1 << (doublings - 1)) < limit);
         doublings++) {
        shortest = min_f64(limit, 1 << doublings) + GRID_STEP;
        for (int i = 0; i < 6 && shortest > 0.0; i++) {
            double distance =
                distance_to_freedom(box, state->at, directions[i], shortest - GRID_STEP);
            best = distance < shortest ? directions[i] : best;
            shortest = min_f64(shortest, distance);
        }
    }
    for (int a = 0; best && a < 3; a++) {
        state->at[a] += best[a] * shortest;
    }
    state->flags = best ? 0 : TUFF_MOVE_STUCK;
}

static NOINLINE const char *unstick_row(const move_job *job, size_t row, bool is_free) {
    body box;
    progress state;
    const float limit = float_for_row(job->limits, row, job->limit);
    const char *fault = tuff_read_body(job, row, &box, &state);
    fault = fault || length_is_valid(limit) ? fault : "the limit is not a number from 0 to 65536";
    if (!fault && !is_free) {
        unstick(&box, &state, limit);
        fault = place_in_world(scene_place(&box.scene, state.at))
                    ? NULL
                    : "the push would leave the world";
    }
    if (fault) {
        tuff_write_invalid_move(job, row);
    } else {
        tuff_write_progress(job, row, &box, &state);
    }
    return fault;
}

/** The overlap kernel picks out the boxes that are free already, which is nearly all. */
static void unstick_tile(const void *data, size_t first, int count) {
    const move_job *job = data;
    size_t left = 0;
    for (int i = 0; i < count; i++) {
        bool is_free = false;
        unstick_row(job, first + (size_t)i, is_free);
        left += !is_free;
    }
    if (job->deferred_rows) {
        atomic_fetch_add_explicit(job->deferred_rows, left, memory_order_relaxed);
    }
}

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, const tuff_unsticks *boxes,
                         const tuff_mover *mover, const tuff_move_results *out, move_job *job) {
    const tuff_moves moves = {.count = boxes->count,
                              .center = boxes->center,
                              .half = boxes->half,
                              .halves = boxes->halves,
                              .ignore = boxes->ignore,
                              .row_layers = boxes->row_layers,
                              .row_masks = boxes->row_masks};
    job->limit = boxes->limit;
    job->limits = boxes->limits;
    return tuff_move_job_begin(context, world, entities, &moves, mover, out, job);
}

tuff_status tuff_unstick_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_unsticks *boxes,
                               const tuff_mover *mover, const tuff_move_results *out) {
    move_job job;
    REQUIRE(context, boxes);
    TRY(begin(context, world, entities, boxes, mover, out, &job));
    tuff_run_moves(context, &job, unstick_tile, &job);
    return TUFF_OK;
}

tuff_status tuff_unstick_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_unstick *box,
                             const tuff_mover *mover, tuff_move_result *out) {
    move_job job;
    REQUIRE(context, box);
    REQUIRE(context, out);
    const tuff_unsticks one = {.count = 1,
                               .center = one_position(&box->center),
                               .half = box->half,
                               .limit = box->limit,
                               .ignore = &box->ignore};
    const tuff_move_results results = tuff_move_result_as_arrays(out);
    TRY(begin(context, world, entities, &one, mover, &results, &job));
    float_mode host = float_mode_enter();
    const char *fault = unstick_row(&job, 0, false);
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
