/* The blocks along rays, as a wavefront: each pass does one thing for every live ray of a tile, so
 * that no load waits on the one before it, and then the live rays are packed together again.
 *
 * A ray crosses plane k of an axis at the float time (k - origin) * inverse, and takes crossings in
 * order of time, X before Y before Z on a tie, as cross_box() does. That alone fixes which cells it
 * visits, so skipping empty space cannot change a result. */
#include "broad/fans.h"

#define ROW_BITS_MASK 0xFFFF
/** Rays that go on past cubes look at their horizons after this many passes. */
#define PIERCING_PASSES 4
/** Adding this to a small float leaves the nearest whole number in its low bits. */
#define ROUNDER 0x1.8p23f
#define ROUNDER_BITS 0x4B400000

/** Every field is one word for each lane. Each axis is mirrored if need be, so that the ray goes up
 * it: cell c, from the corner of the ray's chunk, then becomes ~c. */
typedef struct lane_ray {
    lane_i32 row; /**< With the classes of cube that it refuses. */
    lane_i32 cell[3], chunk[3];
    lane_i32 home[3]; /**< The cell below the plane that the origin is measured from. */
    lane_f32 origin[3];
    lane_f32 inverse[3]; /**< Not mirrored: its sign says whether the rest is. */
    lane_f32 end;        /**< Its horizon, or when it has left every block behind. */
} lane_ray;

enum {
    RAY_ROW,
    RAY_CELL,
    RAY_CHUNK = RAY_CELL + 3,
    RAY_HOME = RAY_CHUNK + 3,
    RAY_ORIGIN = RAY_HOME + 3,
    RAY_INVERSE = RAY_ORIGIN + 3,
    RAY_END = RAY_INVERSE + 3,
    RAY_WORDS
};

typedef struct wavefront {
    _Alignas(64) int32_t words[RAY_WORDS][TILE_BUFFER];
    /* What each has come to: its chunk, the number of its brick, and its bits there. */
    entry_places entries;
    /** With a world for each row: the page of each row's chunk, and then other pages by lane. */
    const chunk_page *pages[TILE_ROWS + TILE_BUFFER];
    _Alignas(64) uint32_t place[TILE_BUFFER];
    int32_t bit[TILE_BUFFER], octant[TILE_BUFFER];
    int32_t flags[TILE_BUFFER], brick[TILE_BUFFER], partial[TILE_BUFFER];
    /* When it leaves the empty space around it, and for each axis whether it does so later than a
     * lower one. It has ended if the time is NEVER. */
    float exit[TILE_BUFFER];
    int32_t after[2][TILE_BUFFER];
    int count;
} wavefront;

ALWAYS_INLINE lane_ray load_rays(const wavefront *front, int at) {
    lane_ray ray;
    ray.row = lane_load(front->words[RAY_ROW] + at);
    FOR_AXES (a) {
        ray.cell[a] = lane_load(front->words[RAY_CELL + a] + at);
        ray.chunk[a] = lane_load(front->words[RAY_CHUNK + a] + at);
        ray.home[a] = lane_load(front->words[RAY_HOME + a] + at);
        ray.origin[a] = lane_load_f32(front->words[RAY_ORIGIN + a] + at);
        ray.inverse[a] = lane_load_f32(front->words[RAY_INVERSE + a] + at);
    }
    ray.end = lane_load_f32(front->words[RAY_END] + at);
    return ray;
}

ALWAYS_INLINE int append_rays(wavefront *to, int count, lane_mask mask, const lane_ray *ray) {
    const lane_packing packing = lane_packing_of(mask);
    lane_pack(to->words[RAY_ROW] + count, ray->row, packing);
    FOR_AXES (a) {
        lane_pack(to->words[RAY_CHUNK + a] + count, ray->chunk[a], packing);
        lane_pack(to->words[RAY_HOME + a] + count, ray->home[a], packing);
        lane_pack(to->words[RAY_ORIGIN + a] + count, lane_bits_of(ray->origin[a]), packing);
        lane_pack(to->words[RAY_INVERSE + a] + count, lane_bits_of(ray->inverse[a]), packing);
        lane_pack(to->words[RAY_CELL + a] + count, ray->cell[a], packing);
    }
    lane_pack(to->words[RAY_END] + count, lane_bits_of(ray->end), packing);
    return count + mask_count(mask);
}

/** All ones where an axis is mirrored. */
ALWAYS_INLINE lane_i32 mirror_of(const lane_ray *ray, int axis) {
    return lane_bits_of(ray->inverse[axis]) >> 31;
}

ALWAYS_INLINE void true_cells(const lane_ray *ray, lane_i32 cell[3]) {
    FOR_AXES (a) {
        cell[a] = ray->cell[a] ^ mirror_of(ray, a);
    }
}

/** When the ray leaves a layer of cells. */
ALWAYS_INLINE lane_f32 time_past(const lane_ray *ray, int axis, lane_i32 cell) {
    return (lane_to_f32(cell - ray->home[axis]) - ray->origin[axis]) * lane_abs(ray->inverse[axis]);
}

/** When each ray leaves a range of chunks, or below zero if it never meets it. */
ALWAYS_INLINE lane_f32 time_to_leave(const range *chunks, const lane_ray *ray) {
    const int32_t far = 1 << 14;
    lane_f32 begin = lane_float(0.0f), end = lane_float(FLT_MAX);
    FOR_AXES (a) {
        lane_f32 times[2];
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const int64_t bound = side ? chunks->max[a] + 1 : chunks->min[a];
            /* In quarters first, which cannot overflow. */
            const lane_i32 rough = (int32_t)(bound >> 2) - (ray->chunk[a] >> 2);
            const lane_i32 apart =
                lane_select(lane_less(lane_abs(rough), far), (int32_t)bound - ray->chunk[a],
                            lane_min(lane_max(rough, -far), far));
            times[side] = time_past(ray, a, (apart * DIM ^ mirror_of(ray, a)) + ~mirror_of(ray, a));
        }
        begin = lane_max(begin, lane_min(times[0], times[1]));
        end = lane_min(end, lane_max(times[0], times[1]));
    }
    return lane_select(lane_at_most(begin, end), end, -1.0f);
}

ALWAYS_INLINE void launch(const search *finder, const row_list *list, wavefront *front) {
    const scene *seen = finder->scene;
    const bool clips = !seen->missing && !seen->world_by_row;
    const int count = clips && range_is_empty(&seen->world->occupied) ? 0 : list->count;
    int launched = 0;
    for (int at = 0; at < count; at += LANES) {
        lane_i32 chunk[4], center[4];
        lane_f32 inverse[4];
        read_listed_records(finder->rows->chunk, list->rows + at, chunk);
        read_listed_records(finder->rows->center, list->rows + at, center);
        read_listed_quads(finder->rows->inverse, list->rows + at, inverse);
        lane_ray ray;
        ray.row = lane_load(list->rows + at) | chunk[3];
        FOR_AXES (a) {
            const lane_f32 origin = lane_to_f32(center[a] & (GRID_ONE - 1)) * (float)GRID_STEP;
            ray.chunk[a] = chunk[a];
            ray.inverse[a] = inverse[a];
            ray.cell[a] = center[a] >> GRID_BITS ^ mirror_of(&ray, a);
            ray.home[a] = ray.cell[a] + ~mirror_of(&ray, a);
            ray.origin[a] = lane_select(lane_less(inverse[a], 0.0f), -origin, origin);
        }
        ray.end =
            clips ? lane_min(time_to_leave(&seen->world->occupied, &ray), inverse[3]) : inverse[3];
        launched = append_rays(front, launched,
                               mask_first(count - at) & lane_at_least(ray.end, 0.0f), &ray);
    }
    front->count = launched;
}

/** Gives the lanes past the last ray harmless numbers. */
ALWAYS_INLINE void pad_rays(wavefront *front) {
    UNROLLED
    for (int i = 0; LANES > 1 && i < RAY_WORDS; i++) {
        lane_store_f32(front->words[i] + front->count, lane_float(i >= RAY_INVERSE ? 1.0f : 0.0f));
    }
}

static void find_first_pages(const tile *rows, const row_list *list, wavefront *front) {
    front->pages[0] = &tuff_empty_page; /* The padding's. */
    for (const int32_t *row = list->rows; row < list->rows + list->count; row++) {
        const int32_t *chunk = rows->chunk[*row].whole;
        front->pages[*row] =
            directory_page(&rows->world[*row]->chunks, (int64_t[3]){chunk[0], chunk[1], chunk[2]});
    }
    front->entries.pages = front->pages;
}

/** locate_cells() for rays with worlds of their own. Those are small, as ships are, so few rays
 *  leave their first page. */
ALWAYS_INLINE void locate_in_own_worlds(const world_view *view, const lane_ray *ray,
                                        const lane_i32 cell[3], wavefront *front, int at) {
    const lane_i32 row = ray->row & ROW_BITS_MASK;
    lane_i32 chunk[3], beyond = lane_int(0);
    FOR_AXES (a) {
        chunk[a] = ray->chunk[a] + (cell[a] >> DIM_BITS);
        beyond |= (chunk[a] + PAGE_BIAS) ^ (ray->chunk[a] + PAGE_BIAS);
    }
    const lane_mask left = lane_nonzero(beyond >> PAGE_BITS);
    store_entry_places(&front->entries, at,
                       lane_select(left, lane_numbers() + (TILE_ROWS + at), row), chunk);
    FOR_LANES (lane, mask_bits(left)) {
        front->pages[TILE_ROWS + (unsigned)at + lane] =
            at + (int)lane >= front->count
                ? &tuff_empty_page
                : directory_page(&view->by_row[lane_get(row, lane)]->chunks,
                                 (int64_t[3]){lane_get(chunk[0], lane), lane_get(chunk[1], lane),
                                              lane_get(chunk[2], lane)});
    }
}

ALWAYS_INLINE void look_up_bricks(const world_view *view, wavefront *front) {
    const int count = front->count;
    for (int at = 0; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        lane_i32 cell[3];
        true_cells(&ray, cell);
        const lane_i32 x = cell[0] & DIM_MASK, y = cell[1] & DIM_MASK, z = cell[2] & DIM_MASK;
        lane_store(front->place + at, BRICK_INDEX(x, y, z));
        lane_store(front->bit + at,
                   lane_keep(mask_first(count - at), lane_bit(BRICK_BIT(x, y, z))));
        lane_store(front->octant + at, lane_bit(OCTANT_BIT(x, y, z)));
        if (UNLIKELY(view->by_row && !view->near_edge)) {
            locate_in_own_worlds(view, &ray, cell, front, at);
        } else {
            locate_cells(view, ray.row & ROW_BITS_MASK, ray.chunk, cell, mask_where(true),
                         &front->entries, at);
        }
    }
    for (ptrdiff_t at = 0; at < count; at += LANES) {
        UNROLLED
        for (ptrdiff_t i = at; i < at + LANES; i++) {
            const chunk_entry *entry = entry_at(&front->entries, i);
            copy_word(&front->flags[i], &entry->flags);
            copy_word(&front->brick[i], entry->bits[SOLID_BITS]->bricks + front->place[i]);
        }
    }
}

/** Only for the rays that have come to something solid, unless sensors count. */
ALWAYS_INLINE void look_up_partial_bricks(const scene *seen, wavefront *front) {
    int32_t wanted[TILE_BUFFER];
    int count = 0;
    for (int at = 0; at < front->count; at += LANES) {
        const lane_mask stops =
                            lane_nonzero(lane_load(front->brick + at) & lane_load(front->bit + at)),
                        near = lane_nonzero(lane_load(front->flags + at) >> ENTRY_PARTIAL_SHIFT &
                                            lane_load(front->octant + at));
        lane_store(front->partial + at, lane_int(0));
        count = append_lanes(wanted, count, near & (stops | mask_where(seen->sensors)),
                             lane_numbers() + at);
    }
    for (const int32_t *i = wanted; i < wanted + count; i++) {
        front->partial[*i] =
            (int32_t)entry_at(&front->entries, *i)->bits[PARTIAL_BITS]->bricks[front->place[*i]];
    }
}

/** Queues the cells of a vector of rays whose types must be looked up, and returns where they are.
 */
ALWAYS_INLINE lane_mask queue_typed(candidate_queue *queue, const wavefront *front, int at,
                                    const lane_ray *ray, lane_mask filled) {
    const lane_mask partial =
                        lane_nonzero(lane_load(front->partial + at) & lane_load(front->bit + at)),
                    refused =
                        lane_nonzero(lane_load(front->flags + at) & ray->row & ~ROW_BITS_MASK);
    const lane_mask typed =
        (filled & (partial | refused)) | (partial & mask_where(queue->finder->scene->sensors));
    lane_i32 cell[3];
    true_cells(ray, cell);
    queue_cells(queue, typed, ray->row & ROW_BITS_MASK, cell, CELL_AND_OWNERS);
    return typed;
}

/** Offers the chunks that are missing, and returns where they are. */
static unsigned stop_at_missing(candidate_queue *queue, const wavefront *front, int at) {
    const lane_mask missing =
        mask_first(front->count - at) & lane_equal(lane_load(front->flags + at) & ENTRY_LOADED, 0);
    if (mask_any(missing)) {
        const lane_ray ray = load_rays(front, at);
        lane_i32 cell[3];
        int32_t rows[LANES];
        true_cells(&ray, cell);
        lane_store(rows, ray.row & ROW_BITS_MASK);
        LANE_NAME(offer_missing)(queue, &missing, rows, cell, cell);
    }
    return mask_bits(missing);
}

/** Queues what each ray has come to, and finds when it leaves the largest empty box around it. With
 *  `plain`, it can only have come to a cube that every ray accepts. */
ALWAYS_INLINE void find_exits(candidate_queue *queue, wavefront *front, bool plain) {
    const scene *seen = queue->finder->scene;
    const lane_mask stops = mask_where(!seen->pierced);
    for (int at = 0, count = front->count; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        lane_i32 flags = lane_load(front->flags + at), brick = lane_load(front->brick + at),
                 cell[3];
        lane_mask cube = lane_nonzero(brick & lane_load(front->bit + at)),
                  ends = mask_not(mask_first(count - at));
        if (!plain) {
            cube = mask_without(cube, queue_typed(queue, front, at, &ray, cube));
            if (seen->sensors) {
                brick |= lane_load(front->partial + at);
                flags |= flags >> ENTRY_PARTIAL_SHIFT & ENTRY_OCTANTS;
            }
            if (seen->missing) {
                ends |= mask_from_bits(stop_at_missing(queue, front, at));
            }
        }
        const lane_mask no_brick = lane_equal(brick, 0);
        const lane_i32 large =
            lane_flag(lane_equal(flags & lane_load(front->octant + at), 0), DIM / 2 - 1) |
            lane_flag(lane_equal(flags & ENTRY_OCTANTS, 0), DIM_MASK);
        lane_f32 times[3];
        FOR_AXES (a) {
            times[a] =
                time_past(&ray, a, ray.cell[a] | large | lane_flag(no_brick, a == 1 ? 1 : 3));
        }
        const lane_f32 time = lane_least(times);
        /* A cube that the ray leaves as it starts hides nothing: the next may hold the start too.
         */
        ends |= cube & stops & lane_greater(time, TUFF_TOUCH);
        lane_store_f32(front->exit + at, lane_select(ends, lane_float(NEVER), time));
        lane_store(front->after[0] + at, lane_flag(lane_equal(times[0], time), -1));
        lane_store(front->after[1] + at,
                   lane_flag(lane_equal(lane_min(times[0], times[1]), time), -1));
        true_cells(&ray, cell);
        queue_cubes(queue, cube, ray.row & ROW_BITS_MASK, cell);
    }
}

/** Takes each ray to the cell that it is in at its exit, and drops those that have ended. */
ALWAYS_INLINE void advance(wavefront *front) {
    int kept = 0;
    for (int at = 0, count = front->count; at < count; at += LANES) {
        lane_ray ray = load_rays(front, at);
        const lane_f32 exit = lane_load_f32(front->exit + at), time = lane_min(exit, ray.end);
        FOR_AXES (a) {
            /* The nearest plane has been crossed if it comes earlier, or on a tie is of no later an
             * axis. As integers, times from zero up keep their order. */
            const lane_f32 pace = lane_abs(ray.inverse[a]),
                           plane = ray.origin[a] + time / pace + ROUNDER;
            const lane_i32 there = lane_bits_of((plane - ROUNDER - ray.origin[a]) * pace);
            const lane_i32 until =
                lane_bits_of(time) +
                (a == 0 ? lane_int(0) : lane_load(front->after[a - (a > 0)] + at));
            const lane_i32 past = lane_bits_of(plane) + (ray.home[a] - (ROUNDER_BITS - 1));
            ray.cell[a] = lane_max(past + lane_flag(lane_greater(there, until), -1), ray.cell[a]);
        }
        kept = append_rays(front, kept, lane_at_most(exit, ray.end), &ray);
    }
    front->count = kept;
}

/** Takes each ray to the cell that it is in at a time above zero. */
static NOINLINE void skip_ahead(wavefront *front, float time) {
    pad_rays(front);
    for (int at = 0; at < front->count; at += LANES) {
        lane_store_f32(front->exit + at,
                       lane_select(mask_first(front->count - at), lane_float(time), NEVER));
        lane_store(front->after[0] + at, lane_int(0));
        lane_store(front->after[1] + at, lane_int(0));
    }
    advance(front);
}

/** Brings each ray's end in to its horizon. */
static void heed_horizons(tile *rows, wavefront *front) {
    for (int i = 0; i < front->count; i++) {
        float end;
        memcpy(&end, &front->words[RAY_END][i], sizeof end);
        const float horizon = *horizon_of(rows, front->words[RAY_ROW][i] & ROW_BITS_MASK);
        end = horizon < end ? horizon : end;
        memcpy(&front->words[RAY_END][i], &end, sizeof end);
    }
}

void LANE_NAME(search_blocks_along_rays)(search *finder, const row_list *list) {
    const scene *seen = finder->scene;
    if (!seen->world) {
        return;
    }
    const bool plain =
        !seen->usage.partial && !seen->missing && !seen->refused_classes && !seen->rule_by_row;
    candidate_queue queue;
    wavefront front;
    begin_queue(&queue, finder, true);
    const world_view view = queue.view;
    if (plain && LANE_NAME(walk_fan)(&queue, list)) {
        LANE_NAME(flush_queue)(&queue);
        return;
    }
    launch(finder, list, &front);
    if (seen->world_by_row) {
        find_first_pages(finder->rows, list, &front);
    }
    if (UNLIKELY(seen->resumes_at > 0.0f)) {
        skip_ahead(&front, seen->resumes_at);
    }
    for (int pass = 1; front.count > 0; pass++) {
        if (seen->pierced && pass % PIERCING_PASSES == 0) {
            LANE_NAME(flush_queue)(&queue);
            heed_horizons(finder->rows, &front);
        }
        pad_rays(&front);
        look_up_bricks(&view, &front);
        if (plain) {
            find_exits(&queue, &front, true);
            advance(&front);
            continue;
        }
        look_up_partial_bricks(seen, &front);
        find_exits(&queue, &front, false);
        advance(&front);
        /* A ray goes on past a partial block until its pieces have been tested. */
        if (queue.cells.count + queue.blocks.count >= min_i64(4 * LANES, front.count / 2 + 1)) {
            LANE_NAME(flush_queue)(&queue);
            heed_horizons(finder->rows, &front);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}
