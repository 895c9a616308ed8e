/* Box casts. Each time the core's leading face crosses into a new layer of cells, the cells under
 * that face are probed. Plain cubes end the cast; the pieces in special cells are shortlisted.
 * Whatever floats leave too close to call is deferred, so the answers are those of the general
 * path. */
#include "query/course.h"
#include "query/narrow.h"

/** Positions along the path must fit in 32 bits of grid steps. */
#define MAX_LANE_TRAVEL 64.0f
#define BLOCKS_PER_STEP ((float)GRID_STEP)

typedef struct lane_cast {
    lane_i32 row; /**< In the tile. */
    lane_place origin;
    lane_course course;
    lane_i32 half[3];
    lane_mask forward[3], moves[3];
    lane_f32 speed[3]; /**< Grid steps for each block of travel. */
    lane_i32 next[3];  /**< The layer of cells that the core enters next, on each axis. */
    lane_i32 gap[3];   /**< From the box's true face to that layer. */
} lane_cast;

typedef struct lane_hit {
    lane_i32 face, cell[3];
    lane_f32 distance;
} lane_hit;

static void shortlist_pieces(void *user, const lane_pieces *pieces) {
    shortlist *list = user;
    lane_f32 earliest;
    const unsigned possible = mask_bits(may_hit_piece(pieces, &earliest)),
                   whole = mask_bits(lane_nonzero(pieces->traits & SKETCH_WHOLE));
    int32_t rows[LANES], sketches[LANES], cells[3][LANES];
    float times[LANES];
    lane_store(rows, pieces->carried[CARRY_ROW]);
    lane_store(sketches, pieces->sketch);
    lane_store_f32(times, earliest);
    FOR_AXES (a) {
        lane_store(cells[a], (pieces->corner[a] + GRID_ONE - 1) >> GRID_BITS);
    }
    FOR_LANES (lane, possible) {
        const int32_t row = rows[lane];
        if (whole >> lane & 1 || list->count == SHORTLIST_ENTRIES) {
            list->head[row] = SHORTLIST_LOST;
            continue;
        }
        const uint16_t added = (uint16_t)list->count++;
        list->entries[added] = (shortlist_entry){
            (uint32_t)sketches[lane],
            times[lane],
            0,
            {(int8_t)cells[0][lane], (int8_t)cells[1][lane], (int8_t)cells[2][lane]}};
        list->entries[list->tail[row]].next = added;
        list->head[row] = list->head[row] ? list->head[row] : added;
        list->tail[row] = added;
    }
}

ALWAYS_INLINE void narrow_add_casts(narrow_stage *stage, const lane_world *view, lane_mask active,
                                    const lane_cast *cast, const lane_probe *probe) {
    if (UNLIKELY(mask_any(active & probe->doubt))) {
        lane_i32 carried[CARRIED_FOR_PATHS];
        carried[CARRY_ROW] = cast->row;
        carried[CARRY_HORIZON] = lane_bits_of(REACH_OF(cast->course.length));
        FOR_AXES (a) {
            carried[CARRY_DIRECTION + a] = lane_bits_of(cast->course.unit[a]);
        }
        narrow_add_probe(stage, view, active & probe->doubt, carried, CARRIED_FOR_PATHS,
                         &cast->origin, cast->half, probe);
    }
}

/** Returns the lanes that start clear of cubes. */
ALWAYS_INLINE lane_mask begin_casts(const query *asked, const lane_world *view,
                                    narrow_stage *narrow, lane_cast *cast, lane_mask active) {
    lane_i32 low[3], high[3];
    core_cells(cast->origin.local, cast->half, low, high);
    FOR_AXES (a) {
        lane_i32 at = cast->origin.local[a];
        cast->forward[a] = lane_greater(cast->course.inverse[a], 0.0f);
        cast->moves[a] = mask_not(lane_equal(cast->course.unit[a], 0.0f));
        cast->speed[a] = cast->course.unit[a] * (float)GRID_ONE;
        cast->next[a] = lane_select(cast->forward[a], high[a] + 1, low[a] - 1);
        cast->gap[a] = lane_select(cast->forward[a], ((high[a] + 1) << GRID_BITS) - at,
                                   at - (low[a] << GRID_BITS)) -
                       cast->half[a];
    }
    lane_probe probe =
        probe_cells(view, cast->origin.chunk, low, high, active, asked->scene.sensors);
    active = mask_without(active & probe.fits, probe.any_cube);
    narrow_add_casts(narrow, view, active, cast, &probe);
    return asked->scene.missing
               ? active & cells_are_loaded(view, cast->origin.chunk, low, high, active)
               : active;
}

/** The next crossing of each lane: its axis, and when the true face and the core get there. */
typedef struct lane_crossing {
    lane_mask on[3];
    lane_f32 touch, enter;
    lane_f32 earliest_touch; /**< On any axis. */
} lane_crossing;

ALWAYS_INLINE lane_crossing next_crossing(const lane_cast *cast) {
    lane_crossing next;
    lane_f32 touch[3], enter[3];
    FOR_AXES (a) {
        lane_f32 pace = lane_abs(cast->course.inverse[a]);
        touch[a] =
            lane_select(cast->moves[a],
                        lane_to_f32(lane_max(cast->gap[a], 0)) * BLOCKS_PER_STEP * pace, FLT_MAX);
        enter[a] = lane_select(cast->moves[a],
                               (lane_to_f32(cast->gap[a] + GRID_TOUCH) +
                                lane_select(cast->forward[a], lane_float(-0.5f), 0.5f)) *
                                   BLOCKS_PER_STEP * pace,
                               FLT_MAX);
    }
    next.enter = lane_min(lane_min(enter[0], enter[1]), enter[2]);
    next.earliest_touch = lane_min(lane_min(touch[0], touch[1]), touch[2]);
    next.on[0] = lane_equal(enter[0], next.enter);
    next.on[1] = mask_without(lane_equal(enter[1], next.enter), next.on[0]);
    next.on[2] = mask_not(next.on[0] | next.on[1]);
    next.touch = lane_select(next.on[0], touch[0], lane_select(next.on[1], touch[1], touch[2]));
    return next;
}

/** The cells that may lie under the leading face between the two times. Returns where it is certain
 *  that all of them do. */
ALWAYS_INLINE lane_mask cells_under_face(const lane_cast *cast, const lane_crossing *next,
                                         lane_i32 low[3], lane_i32 high[3]) {
    lane_f32 early = lane_min(next->touch, MAX_LANE_TRAVEL),
             late = lane_min(next->enter, MAX_LANE_TRAVEL);
    lane_i32 rounding = lane_truncate(late * 16.0f) + 4, unsure = lane_int(0);
    FOR_AXES (a) {
        lane_i32 from = lane_truncate(cast->speed[a] * early),
                 to = lane_truncate(cast->speed[a] * late);
        lane_i32 margin = lane_select(cast->moves[a], rounding, 0),
                 core = cast->half[a] - GRID_TOUCH;
        lane_i32 least = cast->origin.local[a] + lane_min(from, to) - margin,
                 most = cast->origin.local[a] + lane_max(from, to) + margin;
        low[a] = lane_select(next->on[a], cast->next[a], (least - core) >> GRID_BITS);
        high[a] = lane_select(next->on[a], cast->next[a], (most + core) >> GRID_BITS);
        unsure |= lane_select(next->on[a], lane_int(0),
                              ((least - core) ^ (most - core)) | ((least + core) ^ (most + core)));
    }
    return lane_equal(unsure >> GRID_BITS, 0);
}

ALWAYS_INLINE void record_hits(lane_hit *hit, lane_mask struck, const lane_crossing *next,
                               const lane_probe *probe) {
    lane_i32 cell[3];
    first_cube(probe->corner, probe->cubes, cell);
    FOR_AXES (a) {
        hit->cell[a] = lane_select(struck, cell[a], hit->cell[a]);
        hit->face = lane_select(struck & next->on[a], lane_int(a), hit->face);
    }
    hit->distance = lane_select(struck,
                                lane_select(lane_greater(next->touch, LONG_CAST),
                                            next->touch * LONG_CAST_SCALE, next->touch),
                                hit->distance);
}

/** Lanes that cannot be decided here keep the face FACE_DEFERRED. */
ALWAYS_INLINE void sweep_cubes(const query *asked, const lane_world *view, narrow_stage *narrow,
                               lane_cast *cast, lane_mask active, lane_mask decides,
                               lane_hit *hit) {
    const lane_f32 beyond = REACH_OF(cast->course.length) * (1.0f + 0x1p-20f),
                   within = cast->course.length * (1.0f - 0x1p-20f);
    for (;;) {
        lane_crossing next = next_crossing(cast);
        lane_mask arrived = active & lane_greater(next.earliest_touch, beyond);
        hit->face = lane_select(arrived, lane_int(FACE_NONE), hit->face);
        active = mask_without(active, arrived) & lane_less(next.enter, MAX_LANE_TRAVEL);
        if (!mask_any(active)) {
            return;
        }
        lane_i32 low[3], high[3];
        lane_mask certain = cells_under_face(cast, &next, low, high);
        lane_probe probe =
            probe_cells(view, cast->origin.chunk, low, high, active, asked->scene.sensors);
        active &= probe.fits;
        narrow_add_casts(narrow, view, active, cast, &probe);
        if (asked->scene.missing) {
            active &= cells_are_loaded(view, cast->origin.chunk, low, high, active);
        }
        record_hits(hit,
                    active & probe.any_cube & certain & decides & lane_less(next.touch, within),
                    &next, &probe);
        active = mask_without(active, probe.any_cube);
        FOR_AXES (a) {
            cast->gap[a] += lane_flag(next.on[a], GRID_ONE);
            cast->next[a] +=
                lane_select(next.on[a], lane_select(cast->forward[a], lane_int(1), -1), 0);
        }
    }
}

/** A sphere goes as its bounding box: that settles the casts which meet nothing. */
int LANE_NAME(cast_boxes)(const query *shared, size_t first, int count, path_tile *tile,
                          uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    lane_halves sizes = common_halves(asked.half);
    narrow_stage narrow;
    narrow_begin(&narrow, shared, first, CARRIED_FOR_PATHS, shortlist_pieces, tile->pieces);
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_cast cast;
        cast.row = lane_numbers() + done;
        cast.origin = load_places(&asked.position, rows);
        cast.course = load_course(&asked, rows);
        update_halves(&sizes, &asked.halves, rows);
        FOR_AXES (a) {
            cast.half[a] = sizes.half[a];
        }
        lane_mask has_size = lane_greater(
            lane_max(lane_max(cast.half[0], cast.half[1]), cast.half[2]), 2 * GRID_TOUCH);
        lane_mask active =
            begin_casts(&asked, &view, &narrow, &cast,
                        cast.origin.usable & cast.course.valid & sizes.small & has_size);
        lane_hit hit = {.face = lane_int(FACE_DEFERRED), .distance = cast.course.length};
        sweep_cubes(&asked, &view, &narrow, &cast, active,
                    rows_trust_cubes(&asked, rows) & mask_where(asked.shape == PROBE_BOX), &hit);
        store_start(tile, done, &cast.origin);
        FOR_AXES (a) {
            lane_store(tile->offset[a] + done,
                       lane_select(lane_at_least(hit.face, 0),
                                   hit.cell[a] - (cast.origin.local[a] >> GRID_BITS), 0));
        }
        deferred_count = store_paths(&asked, rows, tile, done, hit.face, hit.distance,
                                     cast.course.inverse, deferred, deferred_count);
    }
    LANE_NAME(narrow_flush)(&narrow);
    return deferred_count;
}
