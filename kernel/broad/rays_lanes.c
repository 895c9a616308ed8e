/* The blocks along rays, as a wavefront: each pass does one thing for every live ray of a tile, so
 * that no load waits on the one before it, and then the live rays are packed together again.
 *
 * A ray crosses plane k of an axis at the float time (k - origin) * inverse, and takes crossings in
 * order of time, X before Y before Z on a tie, as cross_box() does. That alone fixes which cells it
 * visits, so skipping empty space cannot change a result. */
#include "broad/atlas_walk.h"

#define ROW_BITS_MASK 0xFFFF
/** Rays that go on past cubes look at their horizons after this many passes. */
#define PIERCING_PASSES 4
/** Others do so after this many, or once so many blocks are waiting to be tested. */
#define UNTESTED_PASSES 32
#define UNTESTED_BLOCKS (12 * LANES)
/** How many cells a ray may pass in one brick before it is looked up again. */
#define BRICK_STEPS (LANES == 1 ? 8 : 2)
/** Beside a stop's row: its type must be looked up. */
#define TYPED_STOP INT32_MIN
/** Then its cells can be counted in a word. */
#define MOST_DENSE_PAGES (1 << 22)
/** Adding this to a small float leaves the nearest whole number in its low bits. */
#define ROUNDER 0x1.8p23f
#define ROUNDER_BITS 0x4B400000

/** Every field is one word for each lane. Each axis is mirrored if need be, so that the ray goes up
 * it: cell c then becomes ~c. Cells are counted from a page's corner, which page_shift() gives. */
typedef struct lane_ray {
    lane_i32 row; /**< With the classes of cube that it refuses. */
    lane_i32 cell[3];
    lane_i32 home[3]; /**< The cell below the plane that the origin is measured from. */
    lane_f32 origin[3];
    lane_f32 inverse[3]; /**< Not mirrored: its sign says whether the rest is. */
    lane_f32 end;        /**< Its horizon, or when it has left every block behind. */
} lane_ray;

enum {
    RAY_ROW,
    RAY_CELL,
    RAY_HOME = RAY_CELL + 3,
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
    int32_t flags[TILE_BUFFER], brick[TILE_BUFFER], partial[TILE_BUFFER];
    int32_t octant[TILE_BUFFER], bit[TILE_BUFFER];
    /* When it leaves the empty space around it, and for each axis whether it does so later than a
     * lower one. It has ended if the time is NEVER. */
    float exit[TILE_BUFFER];
    int32_t after[2][TILE_BUFFER];
    cell_queue stops; /**< The cells with a bit set that rays have come to. */
    int count;
    const page_table *dense; /**< If every ray is near this one dense table. */
} wavefront;

/** The cells from the corner of the dense table, or else of a chunk's own page, to that chunk. */
ALWAYS_INLINE lane_i32 page_shift(const wavefront *front, int axis, lane_i32 chunk) {
    return (front->dense ? chunk - front->dense->low[axis] : (chunk + PAGE_BIAS) & PAGE_MASK) * DIM;
}

/** Counts cells from the corner of their rows' chunks again, and reads those. */
ALWAYS_INLINE void back_to_rows(const tile *rows, const wavefront *front, const int32_t row[LANES],
                                lane_i32 cell[3], lane_i32 chunk[4]) {
    lane_gather_records(rows->chunk, row, chunk);
    FOR_AXES (a) {
        cell[a] -= page_shift(front, a, chunk[a]);
    }
}

ALWAYS_INLINE lane_ray load_rays(const wavefront *front, int at) {
    lane_ray ray;
    ray.row = lane_load(front->words[RAY_ROW] + at);
    FOR_AXES (a) {
        ray.cell[a] = lane_load(front->words[RAY_CELL + a] + at);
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

ALWAYS_INLINE lane_f32 time_at_plane(const lane_ray *ray, int axis, lane_f32 plane) {
    return (plane - ray->origin[axis]) * lane_abs(ray->inverse[axis]);
}

/** When the ray leaves a layer of cells. */
ALWAYS_INLINE lane_f32 time_past(const lane_ray *ray, int axis, lane_i32 cell) {
    return time_at_plane(ray, axis, lane_to_f32(cell - ray->home[axis]));
}

/** When each ray leaves a range of chunks, or below zero if it never meets it. */
ALWAYS_INLINE lane_f32 time_to_leave(const range *chunks, const lane_i32 chunk[3],
                                     const lane_ray *ray) {
    const int32_t far = 1 << 14;
    lane_f32 begin = lane_float(0.0f), end = lane_float(FLT_MAX);
    FOR_AXES (a) {
        lane_f32 times[2];
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const int64_t bound = side ? chunks->max[a] + 1 : chunks->min[a];
            /* In quarters first, which cannot overflow. */
            const lane_i32 rough = (int32_t)(bound >> 2) - (chunk[a] >> 2);
            const lane_i32 apart =
                lane_select(lane_less(lane_abs(rough), far), (int32_t)bound - chunk[a],
                            lane_min(lane_max(rough, -far), far));
            times[side] = time_past(ray, a, (apart * DIM ^ mirror_of(ray, a)) + ~mirror_of(ray, a));
        }
        begin = lane_max(begin, lane_min(times[0], times[1]));
        end = lane_min(end, lane_max(times[0], times[1]));
    }
    return lane_select(lane_at_most(begin, end), end, -1.0f);
}

/** Unless `resumed` is NULL, it holds the cell that each row has already come to. */
ALWAYS_INLINE void launch(const search *finder, const row_list *list, const quad *resumed,
                          wavefront *front) {
    const scene *seen = finder->scene;
    const bool clips = !seen->missing && !seen->world_by_row;
    const int count = clips && range_is_empty(&seen->world->occupied) ? 0 : list->count;
    const page_table *table = &seen->world->chunks.table;
    int launched = 0;
    front->dense =
        clips && !seen->near_edge && !table->keys && table->count < MOST_DENSE_PAGES ? table : NULL;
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
            ray.inverse[a] = inverse[a];
            ray.cell[a] = center[a] >> GRID_BITS ^ mirror_of(&ray, a);
            ray.home[a] = ray.cell[a] + ~mirror_of(&ray, a);
            ray.origin[a] = lane_select(lane_less(inverse[a], 0.0f), -origin, origin);
        }
        if (resumed) {
            lane_i32 cell[4];
            lane_gather_records(resumed, list->rows + at, cell);
            FOR_AXES (a) {
                ray.cell[a] = cell[a] ^ mirror_of(&ray, a);
            }
        }
        ray.end = clips ? lane_min(time_to_leave(&seen->world->occupied, chunk, &ray), inverse[3])
                        : inverse[3];
        FOR_AXES (a) {
            const lane_i32 shift =
                (page_shift(front, a, chunk[a]) ^ mirror_of(&ray, a)) - mirror_of(&ray, a);
            ray.cell[a] += shift;
            ray.home[a] += shift;
        }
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

/** Finds the chunks of rays with worlds of their own. Those are small, as ships are, so few rays
 *  leave their first page. */
ALWAYS_INLINE void locate_in_own_worlds(const tile *rows, lane_i32 row, const lane_i32 chunk[3],
                                        wavefront *front, int at) {
    const lane_mask left = lane_nonzero((chunk[0] | chunk[1] | chunk[2]) >> PAGE_BITS);
    store_page_places(&front->entries, at,
                      lane_select(left, lane_numbers() + (TILE_ROWS + at), row), chunk);
    FOR_LANES (lane, mask_bits(left)) {
        const int32_t own = lane_get(row, lane);
        int64_t wanted[3];
        FOR_AXES (a) {
            wanted[a] = first_chunk_of_page(page_of_chunk(rows->chunk[own].whole[a])) +
                        lane_get(chunk[a], lane);
        }
        front->pages[TILE_ROWS + (unsigned)at + lane] =
            directory_page(&rows->world[own]->chunks, wanted);
    }
}

ALWAYS_INLINE void look_up_bricks(const tile *rows, const world_view *view, wavefront *front) {
    const int count = front->count;
    for (int at = 0; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        lane_i32 cell[3], home[4];
        true_cells(&ray, cell);
        const lane_i32 x = cell[0] & DIM_MASK, y = cell[1] & DIM_MASK, z = cell[2] & DIM_MASK,
                       row = ray.row & ROW_BITS_MASK,
                       chunk[3] = {cell[0] >> DIM_BITS, cell[1] >> DIM_BITS, cell[2] >> DIM_BITS};
        lane_store(front->place + at, BRICK_INDEX(x, y, z));
        lane_store(front->octant + at, lane_bit(OCTANT_BIT(x, y, z)));
        if (front->dense) {
            front->entries.pages = view->directory.pages;
            store_page_places(&front->entries, at,
                              pages_in_table(&view->directory, chunk, mask_where(true)), chunk);
        } else if (view->by_row && !view->near_edge) {
            locate_in_own_worlds(rows, row, chunk, front, at);
        } else {
            int32_t numbers[LANES];
            lane_spill(numbers, row);
            back_to_rows(rows, front, numbers, cell, home);
            locate_cells(view, row, home, cell, mask_where(true), &front->entries, at);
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

ALWAYS_INLINE void look_up_partial_bricks(wavefront *front, bool only_at_solids) {
    int32_t wanted[TILE_BUFFER];
    int count = 0;
    for (int at = 0; at < front->count; at += LANES) {
        const lane_mask filled = lane_share_bits(lane_load(front->brick + at),
                                                 lane_load(front->bit + at)),
                        near = lane_share_bits(lane_load(front->flags + at) >> ENTRY_PARTIAL_SHIFT,
                                               lane_load(front->octant + at));
        lane_store(front->partial + at, lane_int(0));
        count =
            append_lanes(wanted, count, only_at_solids ? near & filled : near, lane_numbers() + at);
    }
    for (const int32_t *i = wanted; i < wanted + count; i++) {
        front->partial[*i] =
            (int32_t)entry_at(&front->entries, *i)->bits[PARTIAL_BITS]->bricks[front->place[*i]];
    }
}

static NOINLINE void queue_stops(candidate_queue *queue, wavefront *front) {
    cell_queue *stops = &front->stops;
    pad_cells(stops);
    for (int at = 0; at < stops->count; at += LANES) {
        const lane_i32 word = lane_load(stops->row + at), row = word & ROW_BITS_MASK;
        const lane_mask live = mask_first(stops->count - at), typed = live & lane_less(word, 0);
        lane_i32 cell[3], chunk[4];
        load_cells(stops, at, cell);
        lane_spill(stops->row + at, row);
        back_to_rows(queue->finder->rows, front, stops->row + at, cell, chunk);
        queue_cubes(queue, live ^ typed, row, cell);
        if (mask_any(typed)) {
            queue_cells(queue, typed, row, cell, CELL_AND_OWNERS);
        }
    }
    stops->count = 0;
}

/** Offers the chunks that are missing, and returns where they are. */
static unsigned stop_at_missing(candidate_queue *queue, const wavefront *front, int at) {
    const lane_mask missing =
        mask_first(front->count - at) & lane_equal(lane_load(front->flags + at) & ENTRY_LOADED, 0);
    if (mask_any(missing)) {
        const lane_ray ray = load_rays(front, at);
        lane_i32 cell[3], chunk[4];
        int32_t rows[LANES];
        true_cells(&ray, cell);
        lane_store(rows, ray.row & ROW_BITS_MASK);
        back_to_rows(queue->finder->rows, front, rows, cell, chunk);
        LANE_NAME(offer_missing)(queue, &missing, rows, cell, cell);
    }
    return mask_bits(missing);
}

/** Takes each ray on through its brick, to a cell with a bit set or to the last, as far as
 *  BRICK_STEPS go. As integers, times from zero up keep their order, here and below. */
ALWAYS_INLINE void cross_bricks(wavefront *front, lane_i32 sensed) {
    for (int at = 0, count = front->count; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        const lane_i32 brick =
                           lane_load(front->brick + at) | (lane_load(front->partial + at) & sensed),
                       mirror =
                           BRICK_BIT(mirror_of(&ray, 0), mirror_of(&ray, 1), mirror_of(&ray, 2));
        lane_i32 number = BRICK_BIT(ray.cell[0], ray.cell[1], ray.cell[2]), times[3], last[3];
        lane_f32 next[3];
        FOR_AXES (a) {
            const lane_f32 plane = lane_to_f32(ray.cell[a] - ray.home[a]);
            next[a] = plane + 1.0f;
            times[a] = lane_bits_of(time_at_plane(&ray, a, plane));
            last[a] = lane_bits_of(time_past(&ray, a, ray.cell[a] | (a == 1 ? 1 : 3)));
        }
        const lane_i32 end =
            lane_keep(lane_nonzero(brick), lane_min(lane_min(last[0], last[1]), last[2]));
        UNROLLED
        for (int step = 0; step < BRICK_STEPS; step++) {
            const lane_i32 time = lane_min(lane_min(times[0], times[1]), times[2]);
            lane_mask goes =
                lane_less(time, end) & lane_equal(brick & lane_bit(number ^ mirror), 0);
            if (LANES == 1 && !mask_any(goes)) {
                break;
            }
            FOR_AXES (a) {
                const lane_mask crosses = a == 2 ? goes : goes & lane_equal(times[a], time);
                goes ^= crosses;
                times[a] =
                    lane_select(crosses, lane_bits_of(time_at_plane(&ray, a, next[a])), times[a]);
                next[a] = lane_select(crosses, next[a] + 1.0f, next[a]);
                number = lane_select(crosses, number + BRICK_BIT(a == 0, a == 1, a == 2), number);
            }
        }
        lane_store(front->words[RAY_CELL] + at, (ray.cell[0] & ~3) | (number & 3));
        lane_store(front->words[RAY_CELL + 1] + at, (ray.cell[1] & ~1) | number >> 4);
        lane_store(front->words[RAY_CELL + 2] + at, (ray.cell[2] & ~3) | (number >> 2 & 3));
        lane_store(front->bit + at, lane_keep(mask_first(count - at), lane_bit(number ^ mirror)));
    }
}

/** A chunk's flags, as if its partial bits were solid ones. */
ALWAYS_INLINE lane_i32 with_partial_octants(lane_i32 flags) {
    const lane_i32 partial = flags >> ENTRY_PARTIAL_SHIFT & ENTRY_OCTANTS;
    return flags | partial | lane_flag(lane_nonzero(partial), 3 << ENTRY_TOP_SHIFT) |
           lane_flag(lane_greater(partial, 0x0F), ENTRY_TOP);
}

/** When each ray passes the far sides of the largest empty box that it is known to be in: the air
 *  above its chunk's blocks, an eighth of the chunk, a brick, or else only its cell. */
ALWAYS_INLINE void leave_empty_box(const lane_ray *ray, lane_i32 flags, lane_i32 octant,
                                   lane_mask no_brick, lane_f32 times[3]) {
    const lane_i32 down = mirror_of(ray, 1),
                   clear = lane_keep(lane_share_bits(flags, lane_int(ENTRY_OCTANTS)),
                                     CLEAR_LAYER(flags)),
                   eighth = lane_flag(lane_equal(flags & octant, 0), DIM / 2 - 1);
    const lane_mask above = lane_at_least((ray->cell[1] ^ down) & DIM_MASK, clear);
    const lane_i32 width = lane_select(above, lane_int(DIM_MASK), eighth | lane_flag(no_brick, 3));
    times[0] = time_past(ray, 0, ray->cell[0] | width);
    times[1] = time_past(ray, 1,
                         lane_select(above, (ray->cell[1] | DIM_MASK) - (clear & down),
                                     ray->cell[1] | eighth | lane_flag(no_brick, 1)));
    times[2] = time_past(ray, 2, ray->cell[2] | width);
}

/** Queues what each ray has come to, and finds when it leaves the largest empty box around it. With
 *  `plain`, it can only have come to a cube that every ray accepts. */
ALWAYS_INLINE void find_exits(candidate_queue *queue, wavefront *front, bool plain) {
    const scene *seen = queue->finder->scene;
    const lane_mask stops = mask_where(!seen->pierced);
    const lane_i32 sensed = lane_int(!plain && seen->sensors ? -1 : 0);
    if (!plain && seen->sensors) {
        look_up_partial_bricks(front, false);
    }
    cross_bricks(front, sensed);
    if (!plain && !seen->sensors) {
        look_up_partial_bricks(front, true);
    }
    for (int at = 0, count = front->count; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        const lane_i32 bit = lane_load(front->bit + at), row = ray.row & ROW_BITS_MASK,
                       partial = lane_load(front->partial + at),
                       brick = lane_load(front->brick + at) | (partial & sensed);
        lane_i32 flags = lane_load(front->flags + at), cell[3];
        lane_mask cube = lane_share_bits(brick, bit), ends = mask_not(mask_first(count - at));
        const lane_mask typed = plain ? mask_where(false)
                                      : lane_share_bits(partial, bit) |
                                            lane_share_bits(flags, ray.row & ~ROW_BITS_MASK);
        true_cells(&ray, cell);
        push_cells(&front->stops, cube, lane_select(typed, row | TYPED_STOP, row), cell, NULL,
                   NULL);
        cube = mask_without(cube, typed);
        if (!plain && seen->sensors) {
            flags = with_partial_octants(flags);
        }
        if (!plain && UNLIKELY(seen->missing)) {
            ends |= mask_from_bits(stop_at_missing(queue, front, at));
        }
        lane_f32 times[3];
        leave_empty_box(&ray, flags, lane_load(front->octant + at), lane_equal(brick, 0), times);
        const lane_f32 time = lane_least(times);
        /* A cube that the ray leaves as it starts hides nothing: the next may hold the start too.
         * Nor does one that it leaves as it enters, since a slope beyond would win that tie. */
        lane_f32 entry = lane_float(0.0f);
        FOR_AXES (a) {
            entry = plain ? entry : lane_max(entry, time_past(&ray, a, ray.cell[a] - 1));
        }
        ends |= cube & stops & lane_greater(time, entry * (1.0f + 0x1p-20f) + TUFF_TOUCH);
        lane_store_f32(front->exit + at, lane_select(ends, lane_float(NEVER), time));
        lane_store(front->after[0] + at, lane_flag(lane_equal(times[0], time), -1));
        lane_store(front->after[1] + at,
                   lane_flag(lane_equal(lane_min(times[0], times[1]), time), -1));
        if (UNLIKELY(front->stops.count >= QUEUE_ROWS)) {
            queue_stops(queue, front);
        }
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
             * axis. */
            const lane_f32 plane = ray.origin[a] + time / lane_abs(ray.inverse[a]) + ROUNDER;
            const lane_i32 there = lane_bits_of(time_at_plane(&ray, a, plane - ROUNDER));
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

/** Tests all that is waiting, and brings each ray's end in to its horizon. */
static void heed_horizons(candidate_queue *queue, wavefront *front) {
    queue_stops(queue, front);
    LANE_NAME(flush_queue)(queue);
    for (int at = 0; at < front->count; at += LANES) {
        const lane_i32 row = lane_keep(mask_first(front->count - at),
                                       lane_load(front->words[RAY_ROW] + at) & ROW_BITS_MASK);
        const lane_f32 horizon =
            lane_from_bits(lane_gather(horizon_of(queue->finder->rows, 0), row * 4));
        lane_store_f32(front->words[RAY_END] + at,
                       lane_min(lane_load_f32(front->words[RAY_END] + at), horizon));
    }
}

static bool take_short_cut(candidate_queue *queue, const row_list *list, bool plain,
                           unfinished_rays *rest) {
    const scene *seen = queue->finder->scene;
    if (seen->pierced || seen->sensors) {
        return false;
    }
    if (seen->atlas_worlds) {
        LANE_NAME(walk_fleet_atlas)(queue, list, plain, rest);
        return true;
    }
    return plain && LANE_NAME(walk_fan)(queue, list, rest);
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
    unfinished_rays rest;
    const bool resumes = take_short_cut(&queue, list, plain, &rest);
    list = resumes ? &rest.list : list;
    launch(finder, list, resumes ? rest.cell : NULL, &front);
    if (seen->world_by_row) {
        find_first_pages(finder->rows, list, &front);
    }
    if (UNLIKELY(seen->resumes_at > 0.0f)) {
        skip_ahead(&front, seen->resumes_at);
    }
    front.stops.count = 0;
    for (int pass = 1; front.count > 0; pass++) {
        /* A ray goes on past a partial block until its pieces have been tested. */
        const int waiting = front.stops.count + queue.cells.count + queue.blocks.count;
        if (seen->pierced
                ? pass % PIERCING_PASSES == 0
                : !plain && (pass % UNTESTED_PASSES == 0 ||
                             waiting >= min_i64(UNTESTED_BLOCKS, (int64_t)front.count * LANES))) {
            heed_horizons(&queue, &front);
        }
        pad_rays(&front);
        look_up_bricks(finder->rows, &view, &front);
        if (plain) {
            find_exits(&queue, &front, true);
        } else {
            find_exits(&queue, &front, false);
        }
        advance(&front);
    }
    heed_horizons(&queue, &front);
}
