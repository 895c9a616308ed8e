/* Points. Among plain cubes one bit is the whole answer; special cells go on to the narrow stage.
 */
#include "query/verdicts.h"

/** `spot` is a cell's brick times 32, plus its bit. */
ALWAYS_INLINE lane_i32 brick_offset(lane_i32 entries, lane_i32 spot) {
    return plane_offset(entries) + (spot >> 5 << 2);
}

ALWAYS_INLINE void narrow_add_points(narrow_stage *stage, const lane_world *view, lane_mask mask,
                                     int done, const lane_place *point) {
    const lane_i32 none = lane_int(0), touch = lane_int(GRID_TOUCH);
    const lane_probe own_cell = {.corner = {point->local[0] >> GRID_BITS,
                                            point->local[1] >> GRID_BITS,
                                            point->local[2] >> GRID_BITS},
                                 .special = {lane_int(1), none, none, none}};
    lane_i32 carried[CARRIED_FOR_BOXES] = {lane_numbers() + done};
    narrow_add_probe(stage, view, mask, carried, CARRIED_FOR_BOXES, point,
                     (lane_i32[3]){touch, touch, touch}, &own_cell);
}

ALWAYS_INLINE lane_i32 spot_of(const lane_i32 cell[3]) {
    const lane_i32 x = cell[0] & DIM_MASK, y = cell[1] & DIM_MASK, z = cell[2] & DIM_MASK;
    return BRICK_INDEX(x, y, z) << 5 | BRICK_BIT(x, y, z);
}

/** For points that may be anywhere. Returns where they are usable. */
ALWAYS_INLINE lane_mask read_any_marks(const query *asked, const lane_world *view, lane_rows rows,
                                       lane_mask *marked, lane_mask *special) {
    const lane_place point = load_places(&asked->position, rows);
    const lane_i32 spot = spot_of((lane_i32[3]){
        point.local[0] >> GRID_BITS, point.local[1] >> GRID_BITS, point.local[2] >> GRID_BITS});
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        const lane_i32 entries = lane_entries(view, plane, point.chunk, point.usable);
        *(plane == SOLID_PLANE ? marked : special) =
            point.usable &
            lane_nonzero(lane_gather_bytes(view->planes, brick_offset(entries, spot)) &
                         lane_bit(spot & 31));
    }
    return point.usable;
}

/** Whether the solid bits alone are all that the caller wants. */
static bool is_settled_by_cubes(const query *asked) {
    return !asked->detailed && !asked->scene.entities && asked->scene.trusts_cubes &&
           !asked->row_layers && !asked->row_masks;
}

typedef struct point_tile {
    _Alignas(64) int32_t slots[TILE_ROWS]; /**< In the window. */
    int32_t spots[TILE_ROWS];
    int32_t marked[PLANE_COUNT][TILE_ROWS];
} point_tile;

/** Returns whether the window can answer for every point. The others get negative spots. */
ALWAYS_INLINE bool locate_points(const query *asked, const lane_world *view, size_t first,
                                 int count, point_tile *points) {
    lane_mask all = mask_where(true);
    for (int done = 0; done < count; done += LANES) {
        lane_i32 cell[3], chunk[3];
        lane_mask inside, near = load_cells(&asked->position, rows_at(first, done, count), cell);
        FOR_AXES (a) {
            chunk[a] = (cell[a] >> DIM_BITS) - view->corner[a];
        }
        lane_store(points->slots + done, window_slot(view, chunk, &inside));
        near &= inside | mask_where(!view->outliers);
        lane_store(points->spots + done, spot_of(cell) | lane_flag(mask_not(near), INT32_MIN));
        all &= near;
    }
    return mask_all(all);
}

/** In two short loops, each of which keeps many loads in flight. */
ALWAYS_INLINE void read_marks(const lane_world *view, int plane, int count, point_tile *points) {
    int32_t *words = points->marked[plane];
    for (int done = 0; done < count; done += LANES) {
        lane_store(words + done,
                   brick_offset(lane_gather(view->entries[plane], lane_load(points->slots + done)),
                                lane_load(points->spots + done) & INT32_MAX));
    }
    for (int done = 0; done < count; done += LANES) {
        lane_store(words + done, lane_gather_bytes(view->planes, lane_load(words + done)) &
                                     lane_bit(lane_load(points->spots + done) & 31));
    }
}

int LANE_NAME(test_points)(const query *shared, size_t first, int count, uint32_t *deferred) {
    const lane_world view = lane_world_of(shared->scene.world);
    const bool has_special = view.world->usage.special;
    point_tile points;
    const bool all_located = locate_points(shared, &view, first, count, &points);
    read_marks(&view, SOLID_PLANE, count, &points);
    if (all_located && !has_special && is_settled_by_cubes(shared)) {
        uint8_t *flags = shared->out.flags;
        for (int done = 0; done < count; done += LANES) {
            store_elements(
                flags, 0, 1, rows_at(first, done, count),
                lane_flag(lane_nonzero(lane_load(points.marked[SOLID_PLANE] + done)), TUFF_HIT));
        }
        return 0;
    }
    const query asked = *shared;
    overlap_tile tile;
    begin_tile(&tile, shared, first);
    if (has_special) {
        read_marks(&view, SPECIAL_PLANE, count, &points);
    }
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        lane_mask marked = lane_nonzero(lane_load(points.marked[SOLID_PLANE] + done)),
                  special = has_special
                                ? lane_nonzero(lane_load(points.marked[SPECIAL_PLANE] + done))
                                : mask_where(false),
                  usable = mask_where(true);
        if (UNLIKELY(mask_any(lane_less(lane_load(points.spots + done), 0)))) {
            usable = read_any_marks(&asked, &view, rows, &marked, &special);
        }
        special &= asked.scene.sensors ? usable : marked;
        const lane_mask cube = mask_without(marked, special);
        lane_store(tile.verdicts + done,
                   verdict_of(cube & rows_trust_cubes(&asked, rows), mask_without(usable, cube)));
        if (mask_any(special)) {
            const lane_place point = load_places(&asked.position, rows);
            narrow_add_points(&tile.narrow, &view, special, done, &point);
        }
    }
    return settle(&asked, &tile, count, deferred);
}
