/* The blocks along rays, as a wavefront: each pass does one thing for every live ray of a tile, so
 * that no load waits on the one before it, and then the live rays are packed together again.
 *
 * A ray crosses plane k of an axis at the float time (k - origin) * inverse, and takes crossings in
 * order of time, X before Y before Z on a tie, as cross_box() does. That alone fixes which cells it
 * visits, so skipping empty space cannot change a result. */
#include "broad/queue.h"

/** Cells are counted from the corner of the ray's chunk. */
typedef struct wavefront {
    _Alignas(64) int32_t row[TILE_BUFFER];
    int32_t cell[3][TILE_BUFFER];
    float end[TILE_BUFFER]; /**< When it has left every block behind. */
    int count;
    /* What each has come to. */
    _Alignas(64) const chunk_entry *entry[TILE_BUFFER];
    int32_t place[TILE_BUFFER]; /**< The number of its brick. */
    int32_t refused[TILE_BUFFER], flags[TILE_BUFFER], brick[TILE_BUFFER], partial[TILE_BUFFER];
} wavefront;

typedef struct lane_ray {
    lane_i32 cell[3], home[3];
    lane_f32 origin[3], inverse[4]; /**< The origin is measured from the home cell. */
} lane_ray;

ALWAYS_INLINE lane_ray load_rays(const tile *from, const int32_t *rows) {
    lane_ray ray;
    lane_i32 center[4];
    lane_gather_records(from->center, rows, center);
    lane_gather_quads(from->inverse, rows, ray.inverse);
    FOR_AXES (a) {
        ray.cell[a] = ray.home[a] = center[a] >> GRID_BITS;
        ray.origin[a] = lane_to_f32(center[a] & (GRID_ONE - 1)) * (float)GRID_STEP;
    }
    return ray;
}

ALWAYS_INLINE int append_rays(wavefront *to, int count, lane_mask mask, lane_i32 row,
                              const lane_i32 cell[3], lane_f32 end) {
    const lane_packing packing = lane_packing_of(mask);
    lane_pack(to->row + count, row, packing);
    FOR_AXES (a) {
        lane_pack(to->cell[a] + count, cell[a], packing);
    }
    lane_pack(to->end + count, lane_bits_of(end), packing);
    return count + mask_count(mask);
}

/** `plane` is counted from the ray's home cell. */
ALWAYS_INLINE lane_f32 crossing_time(const lane_ray *ray, int axis, lane_i32 plane) {
    return (lane_to_f32(plane) - ray->origin[axis]) * ray->inverse[axis];
}

/** When each ray leaves a range of chunks, or below zero if it never meets it. */
ALWAYS_INLINE lane_f32 time_to_leave(const range *chunks, const lane_i32 home[3],
                                     const lane_ray *ray) {
    const int32_t far = 1 << 14;
    lane_f32 begin = lane_float(0.0f), end = lane_float(FLT_MAX);
    FOR_AXES (a) {
        lane_f32 times[2];
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const int64_t bound = side ? chunks->max[a] + 1 : chunks->min[a];
            /* In quarters first, which cannot overflow. */
            const lane_i32 rough = (int32_t)(bound >> 2) - (home[a] >> 2);
            const lane_i32 apart =
                lane_select(lane_less(lane_abs(rough), far), (int32_t)bound - home[a],
                            lane_min(lane_max(rough, -far), far));
            times[side] = crossing_time(ray, a, apart * DIM - ray->home[a]);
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
        const lane_ray ray = load_rays(finder->rows, list->rows + at);
        lane_i32 home[4];
        lane_gather_records(finder->rows->chunk, list->rows + at, home);
        const lane_f32 end =
            clips ? time_to_leave(&seen->world->occupied, home, &ray) : lane_float(FLT_MAX);
        launched = append_rays(front, launched, mask_first(count - at) & lane_at_least(end, 0.0f),
                               lane_load(list->rows + at), ray.cell, end);
    }
    front->count = launched;
}

ALWAYS_INLINE lane_i32 bit_in_brick(const wavefront *front, int at) {
    return lane_bit(BRICK_BIT(lane_load(front->cell[0] + at), lane_load(front->cell[1] + at),
                              lane_load(front->cell[2] + at)));
}

ALWAYS_INLINE void look_up_bricks(const search *finder, const world_view *view, wavefront *front) {
    const int count = front->count;
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 cell[3] = {lane_load(front->cell[0] + at), lane_load(front->cell[1] + at),
                                  lane_load(front->cell[2] + at)};
        lane_i32 home[4];
        lane_gather_records(finder->rows->chunk, front->row + at, home);
        find_cell_entries(view, lane_load(front->row + at), home, cell, mask_first(count - at),
                          front->entry + at);
        lane_store(front->place + at,
                   BRICK_INDEX(cell[0] & DIM_MASK, cell[1] & DIM_MASK, cell[2] & DIM_MASK));
        lane_store(front->refused + at, home[3]);
    }
    for (int at = 0; at < count; at += LANES) {
        UNROLLED
        for (int i = at; i < at + LANES; i++) {
            front->flags[i] = (int32_t)front->entry[i]->flags;
            front->brick[i] = (int32_t)front->entry[i]->bits[SOLID_BITS]->bricks[front->place[i]];
        }
    }
}

/** Only for the rays that have come to something solid, unless sensors count. */
ALWAYS_INLINE void look_up_partial_bricks(const scene *seen, wavefront *front) {
    int32_t wanted[TILE_BUFFER];
    int count = 0;
    for (int at = 0; at < front->count; at += LANES) {
        const lane_mask stops =
            lane_nonzero(lane_load(front->brick + at) & bit_in_brick(front, at));
        lane_store(front->partial + at, lane_int(0));
        count = append_lanes(wanted, count, stops | mask_where(seen->sensors), lane_numbers() + at);
    }
    for (const int32_t *i = wanted; i < wanted + count; i++) {
        front->partial[*i] =
            (int32_t)front->entry[*i]->bits[PARTIAL_BITS]->bricks[front->place[*i]];
    }
}

/** Takes each ray out of the aligned box around its cell, and returns the time. */
ALWAYS_INLINE lane_f32 leave_box(lane_ray *ray, lane_i32 across, lane_i32 up) {
    lane_mask forward[3];
    lane_f32 times[3];
    FOR_AXES (a) {
        const lane_i32 size = a == 1 ? up : across;
        forward[a] = lane_greater(ray->inverse[a], 0.0f);
        times[a] =
            crossing_time(ray, a,
                          lane_select(forward[a], (ray->cell[a] | size) + 1, ray->cell[a] & ~size) -
                              ray->home[a]);
    }
    const lane_f32 time = lane_least(times);
    lane_mask later = mask_where(false);
    FOR_AXES (a) {
        const lane_i32 plane = lane_round(ray->origin[a] + time / ray->inverse[a]);
        const lane_f32 there = crossing_time(ray, a, plane);
        const lane_mask crossed =
            a == 0 ? lane_at_most(there, time)
                   : lane_less(there, time) | mask_without(lane_equal(there, time), later);
        const lane_i32 cell = plane + ray->home[a] - lane_flag(crossed ^ forward[a], 1);
        ray->cell[a] =
            lane_select(forward[a], lane_max(cell, ray->cell[a]), lane_min(cell, ray->cell[a]));
        later |= lane_equal(times[a], time);
    }
    return time;
}

/** Queues what each ray has come to, and moves on those that may get past it. With `plain`, that
 * can only be a cube which every ray accepts. */
ALWAYS_INLINE void advance(candidate_queue *queue, wavefront *front, bool plain) {
    const scene *seen = queue->finder->scene;
    const tile *rows = queue->finder->rows;
    int kept = 0;
    for (int at = 0, count = front->count; at < count; at += LANES) {
        const lane_i32 row = lane_load(front->row + at), bit = bit_in_brick(front, at);
        lane_i32 flags = lane_load(front->flags + at), brick = lane_load(front->brick + at);
        lane_ray ray = load_rays(rows, front->row + at);
        FOR_AXES (a) {
            ray.cell[a] = lane_load(front->cell[a] + at);
        }
        lane_mask live = mask_first(count - at), cube = live & lane_nonzero(brick & bit);
        if (!plain) {
            const lane_i32 partial = lane_load(front->partial + at);
            const lane_mask typed = (live & lane_nonzero(partial & bit)) |
                                    (cube & lane_nonzero(flags & lane_load(front->refused + at)));
            cube = mask_without(cube, typed);
            queue_cells(queue, typed, row, ray.cell, 0);
            queue_owners(queue, typed, row, ray.cell, seen->usage.reached);
            if (seen->sensors) {
                brick |= partial;
                flags |= flags >> ENTRY_PARTIAL_SHIFT & ENTRY_OCTANTS;
            }
            const lane_mask missing = live & lane_equal(flags & ENTRY_LOADED, 0);
            if (seen->missing && mask_any(missing)) {
                const lane_i32 cell[3] = {ray.cell[0], ray.cell[1], ray.cell[2]};
                LANE_NAME(offer_missing)(queue, &missing, front->row + at, cell, cell);
                live = mask_without(live, missing);
            }
        }
        queue_cubes(queue, cube, row, ray.cell);

        const lane_mask no_brick = lane_equal(brick, 0),
                        no_octant = lane_equal(flags & lane_bit(OCTANT_BIT(ray.cell[0] & DIM_MASK,
                                                                           ray.cell[1] & DIM_MASK,
                                                                           ray.cell[2] & DIM_MASK)),
                                               0);
        const lane_i32 large =
            lane_select(lane_equal(flags & ENTRY_OCTANTS, 0), lane_int(DIM_MASK), DIM / 2 - 1);
        const lane_f32 end = lane_load_f32(front->end + at),
                       time = leave_box(&ray, lane_select(no_octant, large, lane_flag(no_brick, 3)),
                                        lane_select(no_octant, large, lane_flag(no_brick, 1)));
        kept = append_rays(front, kept,
                           mask_without(live, cube) &
                               lane_at_most(time, lane_min(end, ray.inverse[3])),
                           row, ray.cell, end);
    }
    front->count = kept;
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
    launch(finder, list, &front);
    while (front.count > 0) {
        if (LANES > 1) {
            const lane_i32 none = lane_int(0);
            append_rays(&front, front.count, mask_where(true), lane_int(front.row[0]),
                        (const lane_i32[3]){none, none, none}, lane_float(0.0f));
        }
        look_up_bricks(finder, &view, &front);
        if (plain) {
            advance(&queue, &front, true);
            continue;
        }
        look_up_partial_bricks(seen, &front);
        advance(&queue, &front, false);
        /* A ray goes on past a partial block until its pieces have been tested. */
        if (queue.cells.count + queue.blocks.count >= min_i64(4 * LANES, front.count / 2 + 1)) {
            LANE_NAME(flush_queue)(&queue);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}
