/* Rays through the bit planes, as a wavefront: each pass does one thing for every live ray of a
 * tile, so that no load waits on the one before it, and then the live rays are packed together
 * again. They visit the same cells as ray.h lays down. */
#include "query/course.h"
#include "query/narrow.h"

/** Stopped rays wait until there are this many, or more than are live. */
#define SIFT_BATCH 64
/** Stands for a chunk outside the window. No real entry has marks but no plane. */
#define ENTRY_UNKNOWN ENTRY_OCTANTS

/** Cells are counted from the window's corner. */
typedef struct ray_arrays {
    int32_t cell[3][TILE_BUFFER], home[3][TILE_BUFFER];
    float origin[3][TILE_BUFFER], inverse[3][TILE_BUFFER];
    float end[TILE_BUFFER];
    int32_t row[TILE_BUFFER]; /**< In the tile. */
} ray_arrays;

typedef struct wavefront {
    ray_arrays live;
    int32_t entry[TILE_BUFFER], brick[TILE_BUFFER];
    int count;
    /* Rays that have just come to a marked cell. */
    int32_t stopped_row[TILE_BUFFER], stopped_at[3][TILE_BUFFER];
    int stopped_count;
    /* By row. */
    int32_t home[3][TILE_ROWS];
    float origin[3][TILE_ROWS], inverse[3][TILE_ROWS], length[TILE_ROWS], end[TILE_ROWS];
} wavefront;

typedef struct lane_ray {
    lane_i32 cell[3], home[3], row;
    lane_f32 origin[3], inverse[3], end;
} lane_ray;

ALWAYS_INLINE lane_ray load_rays(const ray_arrays *from, int at) {
    lane_ray ray;
    FOR_AXES (a) {
        ray.cell[a] = lane_load(from->cell[a] + at);
        ray.home[a] = lane_load(from->home[a] + at);
        ray.origin[a] = lane_load_f32(from->origin[a] + at);
        ray.inverse[a] = lane_load_f32(from->inverse[a] + at);
    }
    ray.end = lane_load_f32(from->end + at);
    ray.row = lane_load(from->row + at);
    return ray;
}

ALWAYS_INLINE int append_rays(ray_arrays *to, int count, lane_mask mask, const lane_ray *ray) {
    lane_packing packing = lane_packing_of(mask);
    FOR_AXES (a) {
        lane_pack(to->cell[a] + count, ray->cell[a], packing);
        lane_pack(to->home[a] + count, ray->home[a], packing);
        lane_pack(to->origin[a] + count, lane_bits_of(ray->origin[a]), packing);
        lane_pack(to->inverse[a] + count, lane_bits_of(ray->inverse[a]), packing);
    }
    lane_pack(to->end + count, lane_bits_of(ray->end), packing);
    lane_pack(to->row + count, ray->row, packing);
    return count + mask_count(mask);
}

/** Gives the lanes past the last live ray harmless numbers. */
ALWAYS_INLINE void pad_rays(wavefront *front) {
    if (LANES > 1) {
        const lane_f32 one = lane_float(1.0f);
        append_rays(&front->live, front->count, mask_where(true),
                    &(lane_ray){.inverse = {one, one, one}});
    }
}

/** `plane` is counted from the ray's own cell. */
ALWAYS_INLINE lane_f32 crossing_time(const lane_ray *ray, int axis, lane_i32 plane) {
    return (lane_to_f32(plane) - ray->origin[axis]) * ray->inverse[axis];
}

/** Ends each ray where it leaves the chunks that hold marks. Returns those that meet them at all.
 */
ALWAYS_INLINE lane_mask clip_to_marks(const tuff_world *world, const lane_place *origin,
                                      lane_ray *ray) {
    lane_f32 begin = lane_float(0.0f);
    FOR_AXES (a) {
        lane_f32 times[2];
        UNROLLED
        for (int side = 0; side < 2; side++) {
            int32_t bound =
                (int32_t)max_i64(min_i64(side ? world->marked.max[a] + 1 : world->marked.min[a],
                                         LANE_CHUNK_LIMIT + (1 << 16)),
                                 -LANE_CHUNK_LIMIT - (1 << 16));
            lane_i32 near = lane_min(lane_max(lane_int(bound), origin->chunk[a] - (1 << 14)),
                                     origin->chunk[a] + (1 << 14));
            times[side] = crossing_time(
                ray, a, (near - origin->chunk[a]) * DIM - (origin->local[a] >> GRID_BITS));
        }
        begin = lane_max(begin, lane_min(times[0], times[1]));
        ray->end = lane_min(ray->end, lane_max(times[0], times[1]));
    }
    return lane_at_most(begin, ray->end);
}

ALWAYS_INLINE void launch(const query *asked, const lane_world *view, size_t first, int count,
                          path_tile *tile, wavefront *front) {
    int launched = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_place origin = load_places(&asked->position, rows);
        lane_course course = load_course(asked, rows);
        lane_ray ray = {.row = lane_numbers() + done, .end = REACH_OF(course.length)};
        FOR_AXES (a) {
            ray.cell[a] = ray.home[a] =
                window_cell(view, a, origin.chunk[a]) + (origin.local[a] >> GRID_BITS);
            lane_store(front->home[a] + done, ray.home[a]);
            ray.origin[a] =
                lane_select(lane_equal(course.unit[a], 0.0f), lane_float(0.5f),
                            lane_to_f32(origin.local[a] & (GRID_ONE - 1)) * (float)GRID_STEP);
            ray.inverse[a] = course.inverse[a];
            lane_store_f32(front->origin[a] + done, ray.origin[a]);
            lane_store_f32(front->inverse[a] + done, ray.inverse[a]);
            lane_store(tile->offset[a] + done, lane_int(0));
        }
        lane_mask usable = origin.usable & course.valid;
        lane_store_f32(front->length + done, course.length);
        lane_store(tile->face + done, lane_select(usable, lane_int(FACE_NONE), FACE_DEFERRED));
        store_start(tile, done, &origin);
        if (!asked->scene.missing) {
            usable &= clip_to_marks(view->world, &origin, &ray);
        }
        lane_store_f32(front->end + done, ray.end);
        launched = append_rays(&front->live, launched, usable, &ray);
    }
    front->count = launched;
    front->stopped_count = 0;
}

/** Looks up each ray's chunk and then its brick, in one of the planes. A ray that only the general
 *  path can take on gets a full brick, so that it stops. */
ALWAYS_INLINE void look_up(const lane_world *view, wavefront *front, int plane, bool missing) {
    int32_t entries[TILE_BUFFER];
    int32_t *found = plane == SOLID_PLANE ? front->entry : entries;
    const int32_t(*cell)[TILE_BUFFER] = (const int32_t(*)[TILE_BUFFER])front->live.cell;
    const int count = front->count;
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 chunk[3] = {lane_load(cell[0] + at) >> DIM_BITS,
                                   lane_load(cell[1] + at) >> DIM_BITS,
                                   lane_load(cell[2] + at) >> DIM_BITS};
        lane_mask inside;
        lane_store(found + at,
                   lane_gather(view->entries[plane], window_slot(view, chunk, &inside)) |
                       (view->outliers ? lane_flag(mask_not(inside), ENTRY_UNKNOWN) : lane_int(0)));
    }
    for (int at = 0; at < count; at += LANES) {
        lane_i32 entry = lane_load(found + at), x = lane_load(cell[0] + at) & DIM_MASK,
                 y = lane_load(cell[1] + at) & DIM_MASK, z = lane_load(cell[2] + at) & DIM_MASK;
        /* Where the brick is known to be empty, all lanes read the same word, which is in the
         * cache. */
        lane_mask marked = lane_nonzero(entry & lane_bit(OCTANT_BIT(x, y, z)));
        lane_i32 brick = lane_gather_bytes(
            view->planes,
            lane_select(marked, plane_offset(entry) + (BRICK_INDEX(x, y, z) << 2), 0));
        if (plane == SPECIAL_PLANE) {
            brick |= lane_load(front->brick + at);
            lane_store(front->entry + at, entry | lane_load(front->entry + at));
        } else if (missing || view->outliers) {
            brick |= lane_flag(missing ? lane_equal(entry & ENTRY_LOADED, 0)
                                       : lane_equal(entry, ENTRY_UNKNOWN),
                               -1);
        }
        lane_store(front->brick + at, brick);
    }
}

/** Takes each ray out of the aligned box around its cell, and returns the time. */
ALWAYS_INLINE lane_f32 leave_box(lane_ray *ray, lane_i32 wide, lane_i32 tall) {
    lane_mask forward[3];
    lane_f32 times[3];
    FOR_AXES (a) {
        lane_i32 size = a == 1 ? tall : wide;
        forward[a] = lane_greater(ray->inverse[a], 0.0f);
        times[a] =
            crossing_time(ray, a,
                          lane_select(forward[a], (ray->cell[a] | size) + 1, ray->cell[a] & ~size) -
                              ray->home[a]);
    }
    lane_f32 time = lane_min(lane_min(times[0], times[1]), times[2]);
    lane_mask later = mask_where(false);
    FOR_AXES (a) {
        lane_i32 plane = lane_round(ray->origin[a] + time / ray->inverse[a]);
        lane_f32 there = crossing_time(ray, a, plane);
        lane_mask crossed =
            a == 0 ? lane_at_most(there, time)
                   : lane_less(there, time) | mask_without(lane_equal(there, time), later);
        lane_i32 cell = plane + ray->home[a] - lane_flag(crossed ^ forward[a], 1);
        ray->cell[a] =
            lane_select(forward[a], lane_max(cell, ray->cell[a]), lane_min(cell, ray->cell[a]));
        later |= lane_equal(times[a], time);
    }
    return time;
}

ALWAYS_INLINE void advance(wavefront *front) {
    int kept = 0, stopped = front->stopped_count;
    for (int at = 0, count = front->count; at < count; at += LANES) {
        lane_ray ray = load_rays(&front->live, at);
        lane_i32 entry = lane_load(front->entry + at), brick = lane_load(front->brick + at);
        lane_i32 x = ray.cell[0] & DIM_MASK, y = ray.cell[1] & DIM_MASK, z = ray.cell[2] & DIM_MASK;
        lane_mask live = mask_first(count - at),
                  stops = live & lane_nonzero(brick & lane_bit(BRICK_BIT(x, y, z)));
        lane_packing packing = lane_packing_of(stops);
        lane_pack(front->stopped_row + stopped, ray.row, packing);
        FOR_AXES (a) {
            lane_pack(front->stopped_at[a] + stopped, ray.cell[a], packing);
        }
        stopped += mask_count(stops);

        lane_mask no_brick = lane_equal(brick, 0),
                  no_octant = lane_equal(entry & lane_bit(OCTANT_BIT(x, y, z)), 0);
        lane_i32 large =
            lane_select(lane_equal(entry & ENTRY_OCTANTS, 0), lane_int(DIM_MASK), DIM / 2 - 1);
        lane_f32 time = leave_box(&ray, lane_select(no_octant, large, lane_flag(no_brick, 3)),
                                  lane_select(no_octant, large, lane_flag(no_brick, 1)));
        kept = append_rays(&front->live, kept,
                           mask_without(live, stops) & lane_at_most(time, ray.end), &ray);
    }
    front->count = kept;
    front->stopped_count = stopped;
}

/** When each ray entered its cell, and by which axis. Zero for its own cell. */
ALWAYS_INLINE lane_f32 entry_time(const lane_ray *ray, const lane_i32 offset[3], lane_i32 *axis) {
    lane_f32 time = lane_float(0.0f);
    *axis = lane_int(0);
    FOR_AXES (a) {
        lane_f32 there = crossing_time(ray, a, offset[a] + lane_flag(lane_less(offset[a], 0), 1));
        lane_mask last = lane_nonzero(offset[a]) & lane_at_least(there, time);
        time = lane_select(last, there, time);
        *axis = lane_select(last, lane_int(a), *axis);
    }
    return time;
}

/** Lanes past the last stopped ray are not `live`, and read row 0. */
ALWAYS_INLINE lane_ray load_stopped(const wavefront *front, int at, lane_mask live) {
    lane_ray ray;
    ray.row = lane_select(live, lane_load(front->stopped_row + at), 0);
    FOR_AXES (a) {
        ray.home[a] = lane_gather(front->home[a], ray.row);
        ray.cell[a] = lane_select(live, lane_load(front->stopped_at[a] + at), ray.home[a]);
        ray.origin[a] = lane_from_bits(lane_gather(front->origin[a], ray.row));
        ray.inverse[a] = lane_from_bits(lane_gather(front->inverse[a], ray.row));
    }
    ray.end = lane_from_bits(lane_gather(front->end, ray.row));
    return ray;
}

/** Notes where the stopped rays are, as hits on a face still to be found. */
ALWAYS_INLINE void note_stops(path_tile *tile, const wavefront *front) {
    for (int i = 0; i < front->stopped_count; i++) {
        int32_t row = front->stopped_row[i];
        tile->face[row] = 0;
        FOR_AXES (a) {
            tile->offset[a][row] = front->stopped_at[a][i] - front->home[a][row];
        }
    }
}

/** Defers the rays that stopped where nothing is loaded, and keeps those in special cells. */
ALWAYS_INLINE void keep_special_stops(const lane_world *view, path_tile *tile, wavefront *front,
                                      bool missing) {
    int kept = 0;
    for (int at = 0, count = front->stopped_count; at < count; at += LANES) {
        const lane_mask live = mask_first(count - at);
        lane_i32 cell[3], chunk[3], local[3];
        FOR_AXES (a) {
            cell[a] = lane_load(front->stopped_at[a] + at);
            chunk[a] = cell[a] >> DIM_BITS;
            local[a] = cell[a] & DIM_MASK;
        }
        lane_mask inside;
        lane_i32 slot = window_slot(view, chunk, &inside);
        if (missing) {
            inside &= lane_nonzero(lane_gather(view->entries[SOLID_PLANE], slot) & ENTRY_LOADED);
        }
        FOR_LANES (lane, mask_bits(mask_without(live, inside))) {
            tile->face[front->stopped_row[at + (int)lane]] = FACE_DEFERRED;
        }
        lane_i32 brick = lane_gather_bytes(
            view->planes, plane_offset(lane_gather(view->entries[SPECIAL_PLANE], slot)) +
                              (BRICK_INDEX(local[0], local[1], local[2]) << 2));
        lane_mask special =
            live & inside & lane_nonzero(brick & lane_bit(BRICK_BIT(local[0], local[1], local[2])));
        FOR_AXES (a) {
            append_lanes(front->stopped_at[a], kept, special, cell[a]);
        }
        kept = append_lanes(front->stopped_row, kept, special, lane_load(front->stopped_row + at));
    }
    front->stopped_count = kept;
}

static void defer_rays_that_may_hit(void *user, const lane_pieces *pieces) {
    path_tile *tile = user;
    lane_f32 earliest;
    int32_t rows[LANES];
    lane_store(rows, pieces->carried[CARRY_ROW]);
    FOR_LANES (lane, mask_bits(may_hit_piece(pieces, &earliest))) {
        tile->face[rows[lane]] = FACE_DEFERRED;
    }
}

/** A ray goes to the narrow stage as a tiny box that starts where it enters the cell. The box's
 *  size covers the rounding so far. */
ALWAYS_INLINE void narrow_add_rays(narrow_stage *stage, const lane_ray *ray, lane_mask live) {
    const lane_i32 none = lane_int(0);
    lane_i32 offset[3], axis, carried[CARRIED_FOR_PATHS];
    FOR_AXES (a) {
        offset[a] = ray->cell[a] - ray->home[a];
    }
    const lane_f32 time = entry_time(ray, offset, &axis);
    carried[CARRY_ROW] = ray->row;
    carried[CARRY_HORIZON] = lane_bits_of(ray->end - time);
    FOR_AXES (a) {
        /* On an axis that it does not move along, its origin has been lost. */
        lane_mask moves = lane_less(lane_abs(ray->inverse[a]), NEVER_INVERSE);
        lane_f32 unit = lane_select(moves, 1.0f / ray->inverse[a], 0.0f);
        lane_f32 within = ray->origin[a] - lane_to_f32(offset[a]) + time * unit;
        carried[CARRY_CENTER + a] = ray->cell[a] * GRID_ONE + lane_round(within * (float)GRID_ONE);
        carried[CARRY_CORE + a] =
            lane_select(moves, lane_round((time + 4.0f) * 32.0f), GRID_ONE / 2);
        carried[CARRY_DIRECTION + a] = lane_bits_of(unit);
    }
    narrow_add(stage, live, carried, CARRIED_FOR_PATHS, ray->cell,
               (lane_i32[PROBE_WIDTH]){lane_int(1), none, none, none});
}

/** Of the rays that stopped in special cells, defers those that may hit a piece there, and sends
 *  the others on. */
ALWAYS_INLINE void sift_stops(narrow_stage *stage, path_tile *tile, wavefront *front) {
    const int count = front->stopped_count;
    for (int at = 0; at < count; at += LANES) {
        const lane_ray ray = load_stopped(front, at, mask_first(count - at));
        narrow_add_rays(stage, &ray, mask_first(count - at));
    }
    LANE_NAME(narrow_flush)(stage);
    int passed = 0;
    for (int i = 0; i < count; i++) {
        const int32_t row = front->stopped_row[i], passes = tile->face[row] != FACE_DEFERRED;
        tile->face[row] = passes ? FACE_NONE : FACE_DEFERRED;
        front->stopped_row[passed] = row;
        FOR_AXES (a) {
            front->stopped_at[a][passed] = front->stopped_at[a][i];
        }
        passed += passes;
    }
    for (int at = 0; at < passed; at += LANES) {
        const lane_mask live = mask_first(passed - at);
        lane_ray ray = load_stopped(front, at, live);
        lane_f32 time = leave_box(&ray, lane_int(0), lane_int(0));
        front->count =
            append_rays(&front->live, front->count, live & lane_at_most(time, ray.end), &ray);
    }
}

ALWAYS_INLINE int finish(const query *asked, size_t first, int count, path_tile *tile,
                         const wavefront *front, uint32_t *deferred) {
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_i32 face = lane_load(tile->face + done), axis, offset[3];
        lane_ray ray;
        FOR_AXES (a) {
            offset[a] = lane_load(tile->offset[a] + done);
            ray.origin[a] = lane_load_f32(front->origin[a] + done);
            ray.inverse[a] = lane_load_f32(front->inverse[a] + done);
        }
        lane_f32 time = entry_time(&ray, offset, &axis),
                 length = lane_load_f32(front->length + done);
        lane_mask stopped = lane_equal(face, 0),
                  hit = stopped & lane_nonzero(offset[0] | offset[1] | offset[2]) &
                        rows_trust_cubes(asked, rows);
        face = lane_select(hit, axis, lane_select(stopped, lane_int(FACE_DEFERRED), face));
        deferred_count = store_paths(asked, rows, tile, done, face,
                                     lane_select(hit, lane_min(lane_abs(time), length), length),
                                     ray.inverse, deferred, deferred_count);
    }
    return deferred_count;
}

int LANE_NAME(cast_rays)(const query *shared, size_t first, int count, path_tile *tile,
                         uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    _Alignas(64) wavefront front;
    narrow_stage narrow;
    const bool sifts = view.world->usage.special || view.outliers || asked.scene.missing;
    narrow_begin(&narrow, shared, first, CARRIED_FOR_PATHS, defer_rays_that_may_hit, tile);
    launch(&asked, &view, first, count, tile, &front);
    while (front.count > 0) {
        pad_rays(&front);
        look_up(&view, &front, SOLID_PLANE, asked.scene.missing);
        if (asked.scene.sensors) {
            look_up(&view, &front, SPECIAL_PLANE, false);
        }
        advance(&front);
        if (front.count == 0 ||
            (sifts && front.stopped_count >= min_i64(SIFT_BATCH, front.count))) {
            note_stops(tile, &front);
            if (sifts) {
                keep_special_stops(&view, tile, &front, asked.scene.missing);
                sift_stops(&narrow, tile, &front);
            }
            front.stopped_count = 0;
        }
    }
    return finish(&asked, first, count, tile, &front, deferred);
}
