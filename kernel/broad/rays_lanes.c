/* The blocks along rays, as a wavefront: each pass does one thing for every live ray of a tile, so
 * that no load waits on the one before it, and then the live rays are packed together again.
 *
 * A ray crosses plane k of an axis at the float time (k - origin) * inverse, and takes crossings in
 * order of time, X before Y before Z on a tie, as cross_box() does. That alone fixes which cells it
 * visits, so skipping empty space cannot change a result. */
#include "broad/queue.h"

#define ROW_BITS_MASK 0xFFFF

/** Every field is one word for each lane. Cells are counted from the corner of the ray's chunk. */
typedef struct lane_ray {
    lane_i32 row; /**< With the classes of cube that it refuses. */
    lane_i32 cell[3], chunk[3], center[3];
    lane_f32 inverse[3];
    lane_f32 end; /**< Its horizon, or when it has left every block behind. */
} lane_ray;

enum {
    RAY_ROW,
    RAY_CELL,
    RAY_CHUNK = RAY_CELL + 3,
    RAY_CENTER = RAY_CHUNK + 3,
    RAY_INVERSE = RAY_CENTER + 3,
    RAY_END = RAY_INVERSE + 3,
    RAY_WORDS
};

typedef struct wavefront {
    _Alignas(64) int32_t words[RAY_WORDS][TILE_BUFFER];
    /* What each has come to. */
    const chunk_entry *entry[TILE_BUFFER];
    uint32_t place[TILE_BUFFER]; /**< The number of its brick. */
    int32_t flags[TILE_BUFFER], brick[TILE_BUFFER], partial[TILE_BUFFER];
    int count;
} wavefront;

ALWAYS_INLINE lane_ray load_rays(const wavefront *front, int at) {
    lane_ray ray;
    ray.row = lane_load(front->words[RAY_ROW] + at);
    FOR_AXES (a) {
        ray.cell[a] = lane_load(front->words[RAY_CELL + a] + at);
        ray.chunk[a] = lane_load(front->words[RAY_CHUNK + a] + at);
        ray.center[a] = lane_load(front->words[RAY_CENTER + a] + at);
        ray.inverse[a] = lane_load_f32(front->words[RAY_INVERSE + a] + at);
    }
    ray.end = lane_load_f32(front->words[RAY_END] + at);
    return ray;
}

ALWAYS_INLINE int append_rays(wavefront *to, int count, lane_mask mask, const lane_ray *ray) {
    const lane_packing packing = lane_packing_of(mask);
    lane_pack(to->words[RAY_ROW] + count, ray->row, packing);
    FOR_AXES (a) {
        lane_pack(to->words[RAY_CELL + a] + count, ray->cell[a], packing);
        lane_pack(to->words[RAY_CHUNK + a] + count, ray->chunk[a], packing);
        lane_pack(to->words[RAY_CENTER + a] + count, ray->center[a], packing);
        lane_pack(to->words[RAY_INVERSE + a] + count, lane_bits_of(ray->inverse[a]), packing);
    }
    lane_pack(to->words[RAY_END] + count, lane_bits_of(ray->end), packing);
    return count + mask_count(mask);
}

ALWAYS_INLINE lane_i32 home_cell(const lane_ray *ray, int axis) {
    return ray->center[axis] >> GRID_BITS;
}

/** From the corner of the home cell. */
ALWAYS_INLINE lane_f32 origin_of(const lane_ray *ray, int axis) {
    return lane_to_f32(ray->center[axis] & (GRID_ONE - 1)) * (float)GRID_STEP;
}

/** `plane` is counted from the ray's home cell. */
ALWAYS_INLINE lane_f32 crossing_time(const lane_ray *ray, int axis, lane_i32 plane) {
    return (lane_to_f32(plane) - origin_of(ray, axis)) * ray->inverse[axis];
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
            times[side] = crossing_time(ray, a, apart * DIM - home_cell(ray, a));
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
        lane_i32 home[4], center[4];
        lane_f32 inverse[4];
        lane_gather_records(finder->rows->chunk, list->rows + at, home);
        lane_gather_records(finder->rows->center, list->rows + at, center);
        lane_gather_quads(finder->rows->inverse, list->rows + at, inverse);
        lane_ray ray;
        ray.row = lane_load(list->rows + at) | home[3];
        FOR_AXES (a) {
            ray.cell[a] = center[a] >> GRID_BITS;
            ray.chunk[a] = home[a];
            ray.center[a] = center[a];
            ray.inverse[a] = inverse[a];
        }
        ray.end = clips ? lane_min(time_to_leave(&seen->world->occupied, home, &ray), inverse[3])
                        : inverse[3];
        launched = append_rays(front, launched,
                               mask_first(count - at) & lane_at_least(ray.end, 0.0f), &ray);
    }
    front->count = launched;
}

ALWAYS_INLINE lane_i32 bit_in_brick(const lane_ray *ray) {
    return lane_bit(BRICK_BIT(ray->cell[0], ray->cell[1], ray->cell[2]));
}

ALWAYS_INLINE void look_up_bricks(const world_view *view, wavefront *front) {
    const int count = front->count;
    for (int at = 0; at < count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        find_cell_entries(view, ray.row & ROW_BITS_MASK, ray.chunk, ray.cell,
                          mask_first(count - at), front->entry + at);
        lane_store(front->place + at, BRICK_INDEX(ray.cell[0] & DIM_MASK, ray.cell[1] & DIM_MASK,
                                                  ray.cell[2] & DIM_MASK));
    }
    for (int at = 0; at < count; at += LANES) {
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            const chunk_entry *entry = (front->entry + at)[i];
            uint32_t flags = entry->flags,
                     brick = entry->bits[SOLID_BITS]->bricks[(front->place + at)[i]];
            KEEP_SCALAR(flags);
            KEEP_SCALAR(brick);
            (front->flags + at)[i] = (int32_t)flags;
            (front->brick + at)[i] = (int32_t)brick;
        }
    }
}

/** Only for the rays that have come to something solid, unless sensors count. */
ALWAYS_INLINE void look_up_partial_bricks(const scene *seen, wavefront *front) {
    int32_t wanted[TILE_BUFFER];
    int count = 0;
    for (int at = 0; at < front->count; at += LANES) {
        const lane_ray ray = load_rays(front, at);
        const lane_mask stops = lane_nonzero(lane_load(front->brick + at) & bit_in_brick(&ray));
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
                              home_cell(ray, a));
    }
    const lane_f32 time = lane_least(times);
    lane_mask later = mask_where(false);
    FOR_AXES (a) {
        const lane_i32 plane = lane_round(origin_of(ray, a) + time / ray->inverse[a]);
        const lane_f32 there = crossing_time(ray, a, plane);
        const lane_mask crossed =
            a == 0 ? lane_at_most(there, time)
                   : lane_less(there, time) | mask_without(lane_equal(there, time), later);
        const lane_i32 cell = plane + home_cell(ray, a) - lane_flag(crossed ^ forward[a], 1);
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
    int kept = 0;
    for (int at = 0, count = front->count; at < count; at += LANES) {
        lane_ray ray = load_rays(front, at);
        const lane_i32 row = ray.row & ROW_BITS_MASK, bit = bit_in_brick(&ray);
        lane_i32 flags = lane_load(front->flags + at), brick = lane_load(front->brick + at);
        lane_mask live = mask_first(count - at), cube = live & lane_nonzero(brick & bit);
        if (!plain) {
            const lane_i32 partial = lane_load(front->partial + at);
            const lane_mask typed = (live & lane_nonzero(partial & bit)) |
                                    (cube & lane_nonzero(flags & (ray.row & ~ROW_BITS_MASK)));
            cube = mask_without(cube, typed);
            queue_cells(queue, typed, row, ray.cell, CELL_AND_OWNERS);
            if (seen->sensors) {
                brick |= partial;
                flags |= flags >> ENTRY_PARTIAL_SHIFT & ENTRY_OCTANTS;
            }
            const lane_mask missing = live & lane_equal(flags & ENTRY_LOADED, 0);
            if (seen->missing && mask_any(missing)) {
                const lane_i32 cell[3] = {ray.cell[0], ray.cell[1], ray.cell[2]};
                int32_t rows[LANES];
                lane_store(rows, row);
                LANE_NAME(offer_missing)(queue, &missing, rows, cell, cell);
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
        const lane_f32 time = leave_box(&ray, lane_select(no_octant, large, lane_flag(no_brick, 3)),
                                        lane_select(no_octant, large, lane_flag(no_brick, 1)));
        kept =
            append_rays(front, kept, mask_without(live, cube) & lane_at_most(time, ray.end), &ray);
    }
    front->count = kept;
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
    launch(finder, list, &front);
    while (front.count > 0) {
        if (LANES > 1) {
            const lane_f32 one = lane_float(1.0f);
            const lane_i32 none = lane_int(0);
            append_rays(&front, front.count, mask_where(true),
                        &(lane_ray){none,
                                    {none, none, none},
                                    {none, none, none},
                                    {none, none, none},
                                    {one, one, one},
                                    one});
        }
        look_up_bricks(&view, &front);
        if (plain) {
            advance(&queue, &front, true);
            continue;
        }
        look_up_partial_bricks(seen, &front);
        advance(&queue, &front, false);
        /* A ray goes on past a partial block until its pieces have been tested. */
        if (queue.cells.count + queue.blocks.count >= min_i64(4 * LANES, front.count / 2 + 1)) {
            LANE_NAME(flush_queue)(&queue);
            heed_horizons(finder->rows, &front);
        }
    }
    LANE_NAME(flush_queue)(&queue);
}
