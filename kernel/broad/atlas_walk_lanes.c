/* Vectors of rays walk an atlas cell by cell, in registers. They cross planes at the same times and
 * in the same order as in rays_lanes.c. */
#include "broad/atlas_walk.h"

/** Between these, the rays that have ended make room for others. */
#define STEPS_A_PASS 6
/** Beside a ray's number: it may leave its first filled cell as it starts. */
#define LEAVES_AT_ONCE INT32_MIN

/** Rays are numbered by their places in the list. */
typedef struct atlas_rays {
    /** By number: the corner of its row's chunk in the atlas; then its row. */
    _Alignas(64) quad corner[TILE_BUFFER];
    /* Those that are still on their way. The plane after the next, and the origin, are measured
     * from the first cell, and mirrored if the ray goes down that axis. */
    int32_t number[TILE_BUFFER], column[TILE_BUFFER], layer[TILE_BUFFER];
    float plane[3][TILE_BUFFER], origin[3][TILE_BUFFER], inverse[3][TILE_BUFFER], end[TILE_BUFFER];
    /* Those that have come to a filled cell, and its column above its layer. */
    int32_t stopped[TILE_BUFFER], stop[TILE_BUFFER];
    int count, stop_count;
} atlas_rays;

ALWAYS_INLINE void leave_unfinished(unfinished_rays *rest, lane_mask mask, lane_i32 row,
                                    const lane_i32 cell[3]) {
    if (!mask_any(mask)) {
        return;
    }
    quad cells[LANES];
    int32_t rows[LANES];
    lane_store_records(cells, cell[0], cell[1], cell[2], row);
    lane_spill(rows, row);
    FOR_LANES (lane, mask_bits(mask)) {
        rest->cell[rows[lane]] = cells[lane];
    }
    add_rows(&rest->list, mask, row);
}

/** Starts the rays that begin in or beside their worlds. */
ALWAYS_INLINE void start_rays(const tile *rows, const row_list *list, const atlas *map,
                              const int32_t *world_numbers, bool has_one_world, atlas_rays *rays,
                              unfinished_rays *rest) {
    int count = 0;
    for (int at = 0; at < list->count; at += LANES) {
        const lane_i32 row = lane_load(list->rows + at);
        const lane_mask listed = mask_first(list->count - at);
        lane_i32 chunk[4], center[4], low[4], size[4], corner[3], cell[3];
        lane_f32 inverse[4], origin[3], words[2][4];
        read_listed_records(rows->chunk, list->rows + at, chunk);
        read_listed_records(rows->center, list->rows + at, center);
        read_listed_quads(rows->inverse, list->rows + at, inverse);
        int32_t numbers[LANES] = {0};
        if (!has_one_world) {
            lane_spill(numbers, lane_gather(world_numbers, row));
        }
        lane_gather_spaced_quads(map->worlds->chunk, 2, numbers, words[0]);
        lane_gather_spaced_quads(map->worlds->size, 2, numbers, words[1]);
        lane_bits_of_quads(words[0], low);
        lane_bits_of_quads(words[1], size);
        lane_mask near = listed;
        FOR_AXES (a) {
            corner[a] = (chunk[a] - low[a]) * DIM;
            cell[a] = center[a] >> GRID_BITS;
            origin[a] = lane_to_f32(center[a] & (GRID_ONE - 1)) * (float)GRID_STEP;
            const lane_i32 home = corner[a] + cell[a],
                           last = lane_keep(lane_greater(inverse[a], 0.0f), size[a]) - home;
            near &= lane_at_least(home, -ATLAS_BORDER) &
                    lane_less(home, a == 1 ? lane_int(2 * ATLAS_HEIGHT) : size[a] + ATLAS_BORDER);
            inverse[3] = lane_min(inverse[3], (lane_to_f32(last) - origin[a]) * inverse[a]);
        }
        leave_unfinished(rest, mask_without(listed, near), row, cell);
        corner[0] += low[3];
        corner[2] += size[3];
        lane_store_records(rays->corner + at, corner[0], corner[1], corner[2], row);
        near &= lane_at_least(inverse[3], 0.0f);
        const lane_packing packing = lane_packing_of(near);
        lane_pack(rays->number + count, lane_numbers() + at, packing);
        lane_pack(rays->column + count, (corner[2] + cell[2]) * ATLAS_PITCH + corner[0] + cell[0],
                  packing);
        lane_pack(rays->layer + count, corner[1] + cell[1], packing);
        pack_floats(rays->end + count, inverse[3], packing);
        FOR_AXES (a) {
            const lane_mask forward = lane_greater(inverse[a], 0.0f);
            pack_floats(rays->plane[a] + count, lane_select(forward, lane_float(2.0f), 1.0f),
                        packing);
            pack_floats(rays->origin[a] + count, lane_select(forward, origin[a], -origin[a]),
                        packing);
            pack_floats(rays->inverse[a] + count, inverse[a], packing);
        }
        count += mask_count(near);
    }
    rays->count = count;
    rays->stop_count = 0;
}

/** A vector of rays on their way. Times are bits, which are quicker to compare than floats. */
typedef struct lane_walkers {
    lane_i32 column, layer, step[3], times[3];
    lane_f32 plane[3], origin[3], pace[3], end;
    lane_mask live, seeking; /**< It has not reached its end; and it has met nothing either. */
    lane_i32 stop;           /**< The first filled cell, or -1. */
} lane_walkers;

ALWAYS_INLINE void cross_plane(lane_walkers *rays, int axis, lane_mask crosses) {
    const lane_f32 next = (rays->plane[axis] - rays->origin[axis]) * rays->pace[axis];
    rays->times[axis] = lane_select(crosses, lane_bits_of(next), rays->times[axis]);
    rays->plane[axis] = lane_select(crosses, rays->plane[axis] + 1.0f, rays->plane[axis]);
    lane_i32 *moved = axis == 1 ? &rays->layer : &rays->column;
    *moved = lane_select(crosses, *moved + rays->step[axis], *moved);
}

/** A ray that has stopped walks on unheeded, so that no gather waits for the one before. */
ALWAYS_INLINE void visit_cells(lane_walkers *rays, lane_i32 words) {
    const lane_mask first = rays->seeking & lane_within(rays->layer, ATLAS_HEIGHT) &
                            lane_share_bits(words, lane_bit(rays->layer));
    rays->seeking ^= first;
    rays->stop = lane_select(first, rays->column * ATLAS_HEIGHT + rays->layer, rays->stop);
}

/** Goes one cell on, or two where the first is in the same column. */
ALWAYS_INLINE void take_step(lane_walkers *rays, const int32_t *columns) {
    const lane_i32 words = lane_gather(columns, lane_keep(rays->live, rays->column)),
                   *times = rays->times;
    visit_cells(rays, words);
    cross_plane(rays, 1,
                lane_less(times[1], times[0]) & lane_at_most(times[1], times[2]) &
                    lane_at_most(lane_from_bits(times[1]), rays->end));
    visit_cells(rays, words);
    const lane_i32 time = lane_min(lane_min(times[0], times[2]), times[1]);
    const lane_mask by_x = lane_equal(rays->times[0], time),
                    by_y = mask_without(lane_equal(rays->times[1], time), by_x);
    cross_plane(rays, 0, by_x);
    cross_plane(rays, 1, by_y);
    cross_plane(rays, 2, mask_not(by_x | by_y));
    rays->live &= lane_at_most(lane_from_bits(time), rays->end);
    rays->seeking &= rays->live;
}

/** Takes every ray a few cells on, and packs together those that have met nothing. */
static void walk(const int32_t *columns, atlas_rays *rays) {
    int kept = 0, stops = rays->stop_count;
    for (int at = 0, count = rays->count; at < count; at += LANES) {
        const lane_i32 number = lane_load(rays->number + at);
        lane_walkers some = {.column = lane_load(rays->column + at),
                             .layer = lane_load(rays->layer + at),
                             .end = lane_load_f32(rays->end + at),
                             .live = mask_first(count - at),
                             .seeking = mask_first(count - at),
                             .stop = lane_int(-1)};
        FOR_AXES (a) {
            const lane_f32 inverse = lane_load_f32(rays->inverse[a] + at);
            some.plane[a] = lane_load_f32(rays->plane[a] + at);
            some.origin[a] = lane_load_f32(rays->origin[a] + at);
            some.pace[a] = lane_abs(inverse);
            some.step[a] = (lane_bits_of(inverse) >> 31 | 1) * (a == 2 ? ATLAS_PITCH : 1);
            some.times[a] = lane_bits_of((some.plane[a] - 1.0f - some.origin[a]) * some.pace[a]);
        }
        const lane_mask at_once = lane_at_most(
            lane_from_bits(lane_min(lane_min(some.times[0], some.times[1]), some.times[2])),
            TUFF_TOUCH);
        UNROLLED
        for (int i = 0; i < STEPS_A_PASS; i++) {
            take_step(&some, columns);
        }
        const lane_mask found = lane_at_least(some.stop, 0);
        append_lanes(rays->stopped, stops, found, number | lane_flag(at_once, LEAVES_AT_ONCE));
        stops = append_lanes(rays->stop, stops, found, some.stop);
        const lane_packing packing = lane_packing_of(some.seeking);
        lane_pack(rays->number + kept, number, packing);
        lane_pack(rays->column + kept, some.column, packing);
        lane_pack(rays->layer + kept, some.layer, packing);
        pack_floats(rays->end + kept, some.end, packing);
        FOR_AXES (a) {
            pack_floats(rays->plane[a] + kept, some.plane[a], packing);
            pack_floats(rays->origin[a] + kept, some.origin[a], packing);
            pack_floats(rays->inverse[a] + kept, lane_load_f32(rays->inverse[a] + at), packing);
        }
        kept += mask_count(some.seeking);
    }
    rays->count = kept;
    rays->stop_count = stops;
}

/** A cube that a ray leaves as it starts hides nothing, so such a ray must go on. */
static void hand_on_stops(candidate_queue *queue, atlas_rays *rays, bool plain,
                          unfinished_rays *rest) {
    for (int at = 0; at < rays->stop_count; at += LANES) {
        const lane_mask live = mask_first(rays->stop_count - at);
        const lane_i32 stopped = lane_keep(live, lane_load(rays->stopped + at)),
                       stop = lane_load(rays->stop + at), column = stop >> ATLAS_HEIGHT_BITS;
        lane_i32 corner[4];
        int32_t numbers[LANES];
        lane_spill(numbers, stopped & ~LEAVES_AT_ONCE);
        lane_gather_records(rays->corner, numbers, corner);
        const lane_i32 cell[3] = {(column & (ATLAS_PITCH - 1)) - corner[0],
                                  (stop & (ATLAS_HEIGHT - 1)) - corner[1],
                                  (column >> ATLAS_PITCH_BITS) - corner[2]};
        const lane_mask ends = live & mask_where(plain) & lane_at_least(stopped, 0);
        queue_cubes(queue, ends, corner[3], cell);
        leave_unfinished(rest, mask_without(live, ends), corner[3], cell);
    }
    pad_list(&rest->list);
}

ALWAYS_INLINE void walk_atlas(candidate_queue *queue, const row_list *list, const atlas *map,
                              bool has_one_world, bool plain, unfinished_rays *rest) {
    atlas_rays rays;
    clear_list(&rest->list);
    start_rays(queue->finder->rows, list, map, queue->finder->scene->atlas_worlds, has_one_world,
               &rays, rest);
    while (rays.count > 0) {
        walk(map->columns, &rays);
    }
    hand_on_stops(queue, &rays, plain, rest);
}

void LANE_NAME(walk_fleet_atlas)(candidate_queue *queue, const row_list *list, bool plain,
                                 unfinished_rays *rest) {
    walk_atlas(queue, list, queue->finder->scene->atlas, false, plain, rest);
}

void LANE_NAME(walk_world_atlas)(candidate_queue *queue, const row_list *list, const atlas *map,
                                 unfinished_rays *rest) {
    walk_atlas(queue, list, map, true, true, rest);
}
