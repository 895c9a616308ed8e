/* Reads a box of cells around each of many places. */
#include "base/tasks.h"
#include "batch/arrays.h"
#include "tuff/query.h"
#include "tuff/region.h"
#include "world/regions.h"

/** A small view is at most a chunk long each way, and so lies in at most eight. */
#define SMALL_SIDE DIM
/** The ids in a cache line. */
#define LINE_IDS 32

typedef struct view_job {
    const tuff_world *world;
    const tuff_views *views;
    loose_block *ids;
    uint8_t *flags;
    size_t cells; /**< In one view. */
    bool small;
    /** For each number of turns, the view along the world's axes, and where its cells are written.
     */
    range boxes[4];
    layout layouts[4];
} view_job;

/** Where the rows of a view lie in one chunk. A uniform chunk repeats one row. */
typedef struct row_source {
    const tuff_block *first;
    ptrdiff_t layer_step, row_step;
} row_source;

typedef struct small_view {
    row_source sources[2][2][2]; /**< By Y, Z and X. */
    tuff_block uniform_rows[2][2][2][DIM];
    int lengths[3][2]; /**< Along each axis, in the first chunk and in the second. */
} small_view;

typedef struct located_view {
    const tuff_world *world; /**< NULL for an invalid row. */
    range box;
    unsigned turns;
    small_view small;
} located_view;

static void find_source(const view_job *job, located_view *view, int x, int y, int z) {
    small_view *small = &view->small;
    const int64_t *low = view->box.min;
    const int64_t cell[3] = {low[0] + (x ? small->lengths[0][0] : 0),
                             low[1] + (y ? small->lengths[1][0] : 0),
                             low[2] + (z ? small->lengths[2][0] : 0)};
    const chunk_entry *entry = world_entry_at(view->world, cell);
    if (!entry->blocks) {
        const tuff_block id = entry->flags & ENTRY_LOADED ? entry->uniform : job->views->missing;
        for (int i = 0; i < DIM; i++) {
            small->uniform_rows[y][z][x][i] = id;
        }
        small->sources[y][z][x] = (row_source){small->uniform_rows[y][z][x], 0, 0};
        return;
    }
    const tuff_block *first = entry->blocks->ids + cell_index_of(cell);
    small->sources[y][z][x] = (row_source){first, (ptrdiff_t)DIM * DIM, DIM};
    const int last = (small->lengths[2][z] - 1) * DIM;
    for (int layer = 0; layer < small->lengths[1][y]; layer++, first += (ptrdiff_t)DIM * DIM) {
        for (int i = 0; i < last; i += LINE_IDS) {
            __builtin_prefetch(first + i);
        }
        __builtin_prefetch(first + last);
    }
}

/** Reads a row, and starts to fetch the ids of a small view. */
static void locate(const view_job *job, size_t row, located_view *view) {
    const tuff_views *views = job->views;
    view->world = job->world;
    if (views->worlds) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the rows are pointers. */
        READ_ROW(view->world, views->worlds, row);
    }
    place where;
    if (!view->world || !read_place(&views->position, row, &where)) {
        view->world = NULL;
        return;
    }
    view->turns = views->turns ? views->turns[row] % 4 : 0;
    view->box = job->boxes[view->turns];
    int(*lengths)[2] = view->small.lengths;
    for (int a = 0; a < 3; a++) {
        const int side = (int)(view->box.max[a] - view->box.min[a] + 1);
        view->box.min[a] += where.at[a] >> GRID_BITS;
        view->box.max[a] += where.at[a] >> GRID_BITS;
        lengths[a][0] = (int)min_i64(side, DIM - (view->box.min[a] & DIM_MASK));
        lengths[a][1] = side - lengths[a][0];
    }
    for (int y = 0; job->small && y <= (lengths[1][1] > 0); y++) {
        for (int z = 0; z <= (lengths[2][1] > 0); z++) {
            for (int x = 0; x <= (lengths[0][1] > 0); x++) {
                find_source(job, view, x, y, z);
            }
        }
    }
}

/** Writes a small view in YZX order, along the world's axes. Each part of a row is copied at a
 *  chunk's full width, and what follows overwrites the excess; so up to DIM ids past the end are
 *  junk. */
ALWAYS_INLINE void gather(const small_view *view, loose_block *to, int parts) {
    const int near = view->lengths[0][0], width = near + view->lengths[0][1];
    for (int y = 0; y < 2; y++) {
        for (int layer = 0; layer < view->lengths[1][y]; layer++) {
            for (int z = 0; z < 2 && view->lengths[2][z]; z++) {
                const row_source left = view->sources[y][z][0],
                                 right = view->sources[y][z][parts - 1];
                ptrdiff_t in_left = layer * left.layer_step, in_right = layer * right.layer_step;
                for (int row = view->lengths[2][z]; row > 0; row--) {
                    memcpy(to, left.first + in_left, DIM * sizeof *to);
                    if (parts == 2) {
                        memcpy(to + near, right.first + in_right, DIM * sizeof *to);
                    }
                    in_left += left.row_step;
                    in_right += right.row_step;
                    to += width;
                }
            }
        }
    }
}

/** `spare` is how many ids after the view are still to be written. */
static void write_view(const view_job *job, const located_view *view, loose_block *ids,
                       size_t spare) {
    const tuff_block missing = job->views->missing;
    if (!view->world) {
        for (size_t i = 0; i < job->cells; i++) {
            ids[i] = missing;
        }
        return;
    }
    if (!job->small) {
        tuff_read_region(view->world, &view->box, missing, ids, job->layouts[view->turns]);
        return;
    }
    tuff_block staged[SMALL_SIDE * SMALL_SIDE * SMALL_SIDE + DIM];
    const bool direct = view->turns == 0 && job->views->order == TUFF_ORDER_YZX && spare >= DIM;
    for (size_t i = 0; i < job->cells; i += LINE_IDS) {
        __builtin_prefetch(ids + i, 1);
    }
    if (view->small.lengths[0][1]) {
        gather(&view->small, direct ? ids : staged, 2);
    } else {
        gather(&view->small, direct ? ids : staged, 1);
    }
    if (!direct) {
        int64_t sides[3];
        sides_of(&view->box, sides);
        tuff_copy_box(ids, job->layouts[view->turns], staged,
                      tuff_layout_in_order(TUFF_ORDER_YZX, sides), sides);
    }
}

static void read_tile(const void *data, size_t first, int count) {
    const view_job *job = data;
    const size_t end = first + (size_t)count;
    /* One view is on its way from memory while the one before is written. */
    located_view views[2];
    locate(job, first, &views[first % 2]);
    for (size_t row = first; row < end; row++) {
        if (row + 1 < end) {
            locate(job, row + 1, &views[(row + 1) % 2]);
        }
        write_view(job, &views[row % 2], job->ids + row * job->cells, (end - row - 1) * job->cells);
        if (job->flags) {
            job->flags[row] = views[row % 2].world ? 0 : TUFF_HIT_INVALID;
        }
    }
}

tuff_views tuff_default_views(void) {
    return (tuff_views){.size = sizeof(tuff_views), .min = {-4, -4, -4}, .max = {4, 4, 4}};
}

static tuff_status check_extent(tuff_context *context, const range *box) {
    const int64_t limit = (int64_t)TUFF_MAX_SIZE;
    for (int a = 0; a < 3; a++) {
        if (box->min[a] < -limit || box->min[a] > box->max[a] || box->max[a] > limit) {
            return FAIL(context, box->min[a] > box->max[a] ? TUFF_ERROR_ARGUMENT : TUFF_ERROR_LIMIT,
                        "the views run from %lld to %lld on %c; they must run upwards, between "
                        "-%lld and %lld",
                        (long long)box->min[a], (long long)box->max[a], "xyz"[a], (long long)limit,
                        (long long)limit);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_read_views(tuff_context *context, const tuff_world *world, const tuff_views *views,
                            tuff_block *ids, size_t id_count, uint8_t *flags) {
    REQUIRE(context, context);
    REQUIRE(context, views);
    REQUIRE_SIZE(context, views, tuff_default_views);
    const range box = {{views->min.x, views->min.y, views->min.z},
                       {views->max.x, views->max.y, views->max.z}};
    TRY(check_extent(context, &box));
    TRY(tuff_check_order(context, views->order));
    TRY(tuff_check_row_count(context, views->count));
    const uint64_t cells = (uint64_t)range_volume(&box);
    if (id_count % cells != 0 || id_count / cells != views->count) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the array has %zu ids, which is not %zu views of %llu cells", id_count,
                    views->count, (unsigned long long)cells);
    }
    if (views->count == 0) {
        return TUFF_OK;
    }
    if (!views->worlds) {
        REQUIRE(context, world);
    }
    REQUIRE(context, ids);
    TRY(tuff_check_positions(context, &views->position, "position"));
    int64_t sides[3];
    sides_of(&box, sides);
    view_job job = {.world = world, .views = views, .cells = (size_t)cells};
    job.ids = ids;
    job.flags = flags;
    job.small = max_i64(max_i64(sides[0], sides[1]), sides[2]) <= SMALL_SIDE;
    for (unsigned turns = 0; turns < 4; turns++) {
        job.boxes[turns] = tuff_turn_box(box, turns);
        job.layouts[turns] =
            tuff_turn_layout(tuff_layout_in_order(views->order, sides), sides, turns);
    }
    tuff_run_tiles(context, views->count, 1, read_tile, &job);
    return TUFF_OK;
}
