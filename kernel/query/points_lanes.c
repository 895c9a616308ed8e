/* Points among blocks. A plain cube's bit is the whole answer, so most are never read into the
 * tile. */
#include "broad/queue.h"
#include "query/overlap.h"

typedef struct point_cells {
    entry_places places;
    _Alignas(64) uint32_t number[TILE_ROWS]; /**< Of its brick. */
    int32_t bit[TILE_ROWS];                  /**< Zero for a point that is left to the sources. */
    int32_t cubes[TILE_ROWS]; /**< Its brick's solid bits, or none if its type must be looked up. */
    lane_mask near[TILE_ROWS / LANES];
} point_cells;

ALWAYS_INLINE void locate_vector(const scene *seen, const lane_directory *view,
                                 const tuff_positions *position, lane_rows rows, int at,
                                 point_cells *points) {
    lane_i32 cell[3];
    const lane_mask usable = load_position_cells(position, rows, cell);
    const lane_i32 chunk[3] = {cell[0] >> DIM_BITS, cell[1] >> DIM_BITS, cell[2] >> DIM_BITS};
    const lane_i32 local[3] = {cell[0] & DIM_MASK, cell[1] & DIM_MASK, cell[2] & DIM_MASK};
    points->near[at / LANES] = near_entities(seen, chunk, local, local);
    locate_entries(view, chunk, usable, &points->places, at);
    lane_store(points->number + at, BRICK_INDEX(local[0], local[1], local[2]));
    lane_store(points->bit + at, lane_keep(usable, lane_bit(BRICK_BIT(cell[0], cell[1], cell[2]))));
}

ALWAYS_INLINE void locate_points(const overlap_search *overlap, point_cells *points) {
    const scene *seen = &overlap->asked->scene;
    const lane_directory view = lane_directory_of(seen->world);
    const tuff_positions position = overlap->asked->colliders.position;
    const size_t first = overlap->first;
    const int count = overlap->count;
    int done = 0;
    /* The usual case has a loop of its own, from which the compiler drops these tests. */
    if (position.form == TUFF_FORM_F64 && is_packed(position.stride, sizeof(double)) &&
        !view.keys) {
        const tuff_positions packed = {.x = position.x, .y = position.y, .z = position.z};
        for (; done + LANES <= count; done += LANES) {
            locate_vector(seen, &view, &packed, (lane_rows){first + (size_t)done, LANES}, done,
                          points);
        }
    }
    for (; done < count; done += LANES) {
        locate_vector(seen, &view, &position, rows_at(first, done, count), done, points);
    }
    /* In a loop of its own, so that the cache misses overlap. */
    for (int at = 0; at < count; at += LANES) {
        UNROLLED
        for (ptrdiff_t i = at; i < (ptrdiff_t)at + LANES; i++) {
            copy_word(&points->cubes[i],
                      entry_at(&points->places, i)->bits[SOLID_BITS]->bricks + points->number[i]);
        }
    }
}

/** Lists the points whose types must be looked up. Unless sensors count, those have a solid bit. */
static void find_typed_points(const overlap_search *overlap, point_cells *points, row_list *typed) {
    const scene *seen = &overlap->asked->scene;
    int32_t refused[TILE_ROWS];
    clear_list(typed);
    for (int at = 0; at < overlap->count; at += LANES) {
        const lane_i32 wanted = seen->sensors ? lane_int(-1) : lane_load(points->cubes + at);
        lane_store(refused + at,
                   classes_refused_at(overlap, rows_at(overlap->first, at, overlap->count)));
        add_rows(typed,
                 mask_first(overlap->count - at) &
                     lane_share_bits(wanted, lane_load(points->bit + at)),
                 lane_numbers() + at);
    }
    int32_t bits[TILE_BUFFER];
    const int count = typed->count;
    for (int i = 0; i < count; i++) {
        const int32_t row = typed->rows[i];
        const chunk_entry *entry = entry_at(&points->places, row);
        bits[i] = ((int32_t)entry->bits[PARTIAL_BITS]->bricks[points->number[row]] |
                   ((int32_t)entry->flags & refused[row] ? points->cubes[row] : 0)) &
                  points->bit[row];
    }
    clear_list(typed);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 row = lane_load(typed->rows + at);
        add_rows(typed, mask_first(count - at) & lane_nonzero(lane_load(bits + at)), row);
    }
    for (int i = 0; i < typed->count; i++) {
        points->cubes[typed->rows[i]] = 0;
    }
    pad_list(typed);
}

/** Reads a vector of a list's points into the tile. */
ALWAYS_INLINE void read_listed_points(overlap_search *overlap, const int32_t numbers[LANES]) {
    const lane_place points =
        load_listed_places(&overlap->asked->colliders.position, overlap->first, numbers);
    tile *rows = overlap->best.search.rows;
    quad made[2][LANES];
    store_whole_quads(made[0], points.chunk, lane_int(0));
    store_whole_quads(made[1], points.local, lane_int(0));
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        rows->chunk[numbers[i]] = made[0][i];
        rows->center[numbers[i]] = made[1][i];
        rows->extent[numbers[i]] = rows->inverse[numbers[i]] = (quad){{0}};
    }
}

/** Reads the points that are left to the sources. Few of a vector tend to be. */
static void read_near_points(overlap_search *overlap) {
    const tuff_entity *ignore = overlap->asked->colliders.ignore;
    pad_list(&overlap->near);
    for (int at = 0; at < overlap->near.count; at += LANES) {
        read_listed_points(overlap, overlap->near.rows + at);
    }
    if (ignore) {
        memcpy(overlap->best.search.rows->ignore,
               (const char *)ignore + overlap->first * sizeof *ignore,
               (size_t)overlap->count * sizeof *ignore);
    }
    for (int i = 0, read = 0; i < overlap->hard.count; i++) {
        if (overlap->hard.rows[i] >= read) {
            read = overlap->hard.rows[i] / LANES * LANES;
            read_vector(overlap, read);
            read += LANES;
        }
    }
}

static void queue_points(overlap_search *overlap, const row_list *typed) {
    static const quad no_extent;
    const quad *common_extent = overlap->best.search.common_extent;
    candidate_queue queue;
    begin_queue(&queue, &overlap->best.search, false);
    overlap->best.search.common_extent = &no_extent;
    for (int at = 0; at < typed->count; at += LANES) {
        lane_i32 center[4];
        if (!overlap->all_read) {
            read_listed_points(overlap, typed->rows + at);
        }
        lane_gather_records(overlap->best.search.rows->center, typed->rows + at, center);
        queue_cells(&queue, mask_first(typed->count - at), lane_load(typed->rows + at),
                    (const lane_i32[3]){center[0] >> GRID_BITS, center[1] >> GRID_BITS,
                                        center[2] >> GRID_BITS},
                    CELL_AND_OWNERS);
    }
    LANE_NAME(flush_queue)(&queue);
    overlap->best.search.common_extent = common_extent;
}

ALWAYS_INLINE void start_points(overlap_search *overlap, const point_cells *points, bool any_hit) {
    for (int at = 0, count = overlap->count; at < count; at += LANES) {
        const lane_i32 bit = lane_load(points->bit + at);
        const lane_mask cube = lane_share_bits(lane_load(points->cubes + at), bit);
        lane_i32 center[4] = {0}, cell[3] = {0};
        if (!any_hit) {
            lane_load_records(overlap->best.search.rows->center + at, center);
            FOR_AXES (a) {
                cell[a] = center[a] >> GRID_BITS;
            }
        }
        start_with_cubes(overlap, any_hit, at, cube, lane_equal(bit, 0), points->near[at / LANES],
                         cell, center);
    }
}

void LANE_NAME(overlap_points)(overlap_search *overlap) {
    const scene *seen = &overlap->asked->scene;
    point_cells points;
    row_list typed;
    clear_list(&typed);
    locate_points(overlap, &points);
    if (seen->usage.partial || seen->refused_classes || seen->rule_by_row) {
        find_typed_points(overlap, &points, &typed);
    }
    if (overlap->best.any_hit) {
        start_points(overlap, &points, true);
    } else {
        start_points(overlap, &points, false);
    }
    if (!overlap->all_read && overlap->near.count > 0) {
        read_near_points(overlap);
    }
    if (typed.count > 0) {
        queue_points(overlap, &typed);
    }
}
