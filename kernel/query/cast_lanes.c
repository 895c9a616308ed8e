/* Box casts. Each time the core's leading face crosses into a new layer of cells, the cells under
 * that face are probed. Plain cubes end the cast; the pieces in special cells are shortlisted.
 * Whatever floats leave too close to call is deferred, so the answers are those of the general
 * path. */
#include "query/course.h"
#include "query/narrow.h"

/** Positions along the path must fit in 32 bits of grid steps. */
#define MAX_LANE_TRAVEL 64.0f
#define BLOCKS_PER_STEP ((float)GRID_STEP)

/** The axis of a cast that has not set out: its "crossing" probes the whole core. */
#define AT_START 3

/** A cast under way. Every field is one word for each lane. */
typedef struct lane_cast {
    lane_i32 row; /**< In the tile. */
    lane_i32 chunk[3], local[3], half[3];
    lane_f32 unit[3], inverse[3], length;
    lane_i32 gap[3]; /**< From the box's true face to the next layer of cells on each axis. */
    /** The next crossing: its axis, and when the true face and the core get there. */
    lane_i32 axis;
    lane_f32 touch, enter;
} lane_cast;

#define CAST_WORDS ((int)(sizeof(lane_cast) / sizeof(lane_i32)))

/** The casts under way, packed together. As some end, new ones take their places. */
typedef struct cast_front {
    _Alignas(64) int32_t words[CAST_WORDS][AIMED_ROWS + MAX_LANES];
    probe_aim aims[AIMED_VECTORS];
    lane_mask certain[AIMED_VECTORS];
    int count;
    /* By row. */
    float inverse[3][TILE_ROWS];
} cast_front;

/** The casts that have just ended other than at their goals. */
typedef struct ended_casts {
    int32_t row[AIMED_ROWS + MAX_LANES], face[AIMED_ROWS + MAX_LANES],
        offset[3][AIMED_ROWS + MAX_LANES];
    float distance[AIMED_ROWS + MAX_LANES];
    int count;
} ended_casts;

ALWAYS_INLINE lane_cast load_casts(const cast_front *front, int at) {
    union {
        lane_cast cast;
        lane_i32 words[CAST_WORDS];
    } both;
    UNROLLED
    for (int i = 0; i < CAST_WORDS; i++) {
        both.words[i] = lane_load(front->words[i] + at);
    }
    return both.cast;
}

ALWAYS_INLINE int append_casts(cast_front *front, int count, lane_mask mask,
                               const lane_cast *cast) {
    const lane_packing packing = lane_packing_of(mask);
    UNROLLED
    for (int i = 0; i < CAST_WORDS; i++) {
        lane_pack(front->words[i] + count,
                  lane_load((const char *)cast + (size_t)i * sizeof(lane_i32)), packing);
    }
    return count + mask_count(mask);
}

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

ALWAYS_INLINE void narrow_add_casts(narrow_stage *stage, const lane_world *view, lane_mask mask,
                                    const lane_cast *cast, const lane_probe *probe) {
    lane_i32 carried[CARRIED_FOR_PATHS];
    lane_place origin;
    carried[CARRY_ROW] = cast->row;
    carried[CARRY_HORIZON] = lane_bits_of(REACH_OF(cast->length));
    FOR_AXES (a) {
        carried[CARRY_DIRECTION + a] = lane_bits_of(cast->unit[a]);
        origin.chunk[a] = cast->chunk[a];
        origin.local[a] = cast->local[a];
    }
    narrow_add_probe(stage, view, mask, carried, CARRIED_FOR_PATHS, &origin, cast->half, probe);
}

ALWAYS_INLINE void launch(const query *asked, lane_halves *sizes, lane_rows rows, int done,
                          path_tile *tile, cast_front *front) {
    const lane_place origin = load_places(&asked->position, rows);
    const lane_course course = load_course(asked, rows);
    lane_cast cast = {
        .row = lane_numbers() + done, .length = course.length, .axis = lane_int(AT_START)};
    lane_i32 low[3], high[3];
    update_halves(sizes, &asked->halves, rows);
    core_cells(origin.local, sizes->half, low, high);
    FOR_AXES (a) {
        cast.chunk[a] = origin.chunk[a];
        cast.local[a] = origin.local[a];
        cast.half[a] = sizes->half[a];
        cast.unit[a] = course.unit[a];
        cast.inverse[a] = course.inverse[a];
        cast.gap[a] = lane_select(lane_greater(course.inverse[a], 0.0f),
                                  ((high[a] + 1) << GRID_BITS) - origin.local[a],
                                  origin.local[a] - (low[a] << GRID_BITS)) -
                      cast.half[a];
        lane_store_f32(front->inverse[a] + done, course.inverse[a]);
        lane_store(tile->offset[a] + done, lane_int(0));
    }
    const lane_mask usable =
        origin.usable & course.valid & sizes->small &
        lane_greater(lane_max(lane_max(cast.half[0], cast.half[1]), cast.half[2]), 2 * GRID_TOUCH);
    store_start(tile, done, &origin);
    lane_store(tile->face + done, lane_select(usable, lane_int(FACE_NONE), FACE_DEFERRED));
    lane_store_f32(tile->distance + done, course.length);
    front->count = append_casts(front, front->count, usable, &cast);
}

/** Moves on to each lane's next crossing. Returns when the true face next touches any layer. */
ALWAYS_INLINE lane_f32 find_next_crossing(lane_cast *cast) {
    lane_f32 touch[3], enter[3];
    FOR_AXES (a) {
        const lane_mask still = lane_equal(cast->unit[a], 0.0f);
        const lane_f32 pace = lane_abs(cast->inverse[a]);
        const lane_f32 shift =
            lane_select(lane_greater(cast->inverse[a], 0.0f), lane_float(-0.5f), 0.5f);
        cast->gap[a] += lane_flag(lane_equal(cast->axis, a), GRID_ONE);
        touch[a] = lane_select(still, lane_float(FLT_MAX),
                               lane_to_f32(lane_max(cast->gap[a], 0)) * BLOCKS_PER_STEP * pace);
        enter[a] =
            lane_select(still, lane_float(FLT_MAX),
                        (lane_to_f32(cast->gap[a] + GRID_TOUCH) + shift) * BLOCKS_PER_STEP * pace);
    }
    cast->enter = lane_min(lane_min(enter[0], enter[1]), enter[2]);
    const lane_mask on_x = lane_equal(enter[0], cast->enter),
                    on_y = lane_equal(enter[1], cast->enter);
    cast->axis = lane_select(on_x, lane_int(0), lane_select(on_y, lane_int(1), 2));
    cast->touch = lane_select(on_x, touch[0], lane_select(on_y, touch[1], touch[2]));
    return lane_min(lane_min(touch[0], touch[1]), touch[2]);
}

/** The cells that may lie under the leading face between the two times. Returns where it is certain
 *  that all of them do. */
ALWAYS_INLINE lane_mask cells_under_face(const lane_cast *cast, lane_i32 low[3], lane_i32 high[3]) {
    lane_i32 rounding = lane_truncate(cast->enter * 16.0f) + 4, unsure = lane_int(0);
    FOR_AXES (a) {
        const lane_mask leads = lane_equal(cast->axis, a);
        const lane_f32 speed = cast->unit[a] * (float)GRID_ONE;
        const lane_i32 from = lane_truncate(speed * cast->touch),
                       to = lane_truncate(speed * cast->enter);
        const lane_i32 margin = lane_select(lane_equal(speed, 0.0f), lane_int(0), rounding),
                       core = cast->half[a] - GRID_TOUCH, ahead = cast->gap[a] + cast->half[a];
        const lane_i32 least = cast->local[a] + lane_min(from, to) - margin,
                       most = cast->local[a] + lane_max(from, to) + margin,
                       layer =
                           cast->local[a] + lane_select(lane_greater(speed, 0.0f), ahead, ~ahead);
        low[a] = lane_select(leads, layer, least - core) >> GRID_BITS;
        high[a] = lane_select(leads, layer, most + core) >> GRID_BITS;
        unsure |= lane_select(leads, lane_int(0),
                              ((least - core) ^ (most - core)) | ((least + core) ^ (most + core)));
    }
    return lane_equal(unsure >> GRID_BITS, 0);
}

ALWAYS_INLINE void aim_casts(const query *asked, const lane_world *view, cast_front *front) {
    const int count = front->count;
    if (LANES > 1) {
        append_casts(front, count, mask_where(true), &(lane_cast){0});
    }
    for (int i = 0; i * LANES < count; i++) {
        const lane_cast cast = load_casts(front, i * LANES);
        lane_mask active = mask_first(count - i * LANES);
        lane_i32 low[3], high[3];
        front->certain[i] = cells_under_face(&cast, low, high);
        if (asked->scene.missing) {
            active &= cells_are_loaded(view, cast.chunk, low, high, active);
        }
        aim_probe(cast.chunk, low, high, active, &front->aims[i]);
    }
    fetch_probes(view, front->aims, count);
}

ALWAYS_INLINE void note_ends(ended_casts *ended, lane_mask mask, lane_mask struck,
                             const lane_cast *cast, const lane_probe *probe) {
    const lane_packing packing = lane_packing_of(mask);
    const int count = ended->count;
    lane_i32 cell[3];
    first_cube(probe->corner, probe->cubes, cell);
    lane_pack(ended->row + count, cast->row, packing);
    lane_pack(ended->face + count, lane_select(struck, cast->axis, FACE_DEFERRED), packing);
    lane_pack(ended->distance + count,
              lane_bits_of(lane_select(lane_greater(cast->touch, LONG_CAST),
                                       cast->touch * LONG_CAST_SCALE, cast->touch)),
              packing);
    FOR_AXES (a) {
        lane_pack(ended->offset[a] + count, cell[a] - (cast->local[a] >> GRID_BITS), packing);
    }
    ended->count = count + mask_count(mask);
}

/** Takes every cast through one crossing. */
ALWAYS_INLINE void advance(const query *asked, const lane_world *view, narrow_stage *narrow,
                           path_tile *tile, cast_front *front) {
    ended_casts ended;
    int kept = 0;
    ended.count = 0;
    aim_casts(asked, view, front);
    for (int i = 0, count = front->count; i * LANES < count; i++) {
        const lane_mask live = mask_first(count - i * LANES), probed = front->aims[i].active;
        const lane_probe probe = read_probe(view, &front->aims[i], asked->scene.sensors);
        const lane_cast cast = load_casts(front, i * LANES);
        lane_cast next = cast;
        if (UNLIKELY(mask_any(probed & probe.doubt))) {
            narrow_add_casts(narrow, view, probed & probe.doubt, &cast, &probe);
        }
        const lane_mask clear = mask_without(probed, probe.any_cube),
                        arrived = clear & lane_greater(find_next_crossing(&next),
                                                       REACH_OF(cast.length) * (1.0f + 0x1p-20f)),
                        goes_on =
                            mask_without(clear, arrived) & lane_less(next.enter, MAX_LANE_TRAVEL),
                        struck = probed & probe.any_cube & front->certain[i] &
                                 lane_less(cast.axis, AT_START) &
                                 lane_less(cast.touch, cast.length * (1.0f - 0x1p-20f));
        const lane_mask ends = mask_without(live, arrived | goes_on);
        if (LANES > 1 || mask_any(ends)) {
            note_ends(&ended, ends, struck, &cast, &probe);
        }
        kept = append_casts(front, kept, goes_on, &next);
    }
    front->count = kept;
    for (int i = 0; i < ended.count; i++) {
        const int32_t row = ended.row[i];
        tile->face[row] = ended.face[i];
        tile->distance[row] = ended.distance[i];
        FOR_AXES (a) {
            tile->offset[a][row] = ended.offset[a][i];
        }
    }
}

/** A sphere goes as its bounding box: that settles the casts which meet nothing. */
ALWAYS_INLINE int finish(const query *asked, size_t first, int count, path_tile *tile,
                         const cast_front *front, uint32_t *deferred) {
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        const lane_i32 face = lane_load(tile->face + done);
        const lane_mask stands = lane_less(face, 0) | (rows_trust_cubes(asked, rows) &
                                                       mask_where(asked->shape == PROBE_BOX));
        lane_f32 inverse[3];
        FOR_AXES (a) {
            inverse[a] = lane_load_f32(front->inverse[a] + done);
        }
        deferred_count =
            store_paths(asked, rows, tile, done, lane_select(stands, face, FACE_DEFERRED),
                        lane_load_f32(tile->distance + done), inverse, deferred, deferred_count);
    }
    return deferred_count;
}

int LANE_NAME(cast_boxes)(const query *shared, size_t first, int count, path_tile *tile,
                          uint32_t *deferred) {
    const query asked = *shared;
    const lane_world view = lane_world_of(asked.scene.world);
    lane_halves sizes = common_halves(asked.half);
    narrow_stage narrow;
    cast_front front;
    front.count = 0;
    narrow_begin(&narrow, shared, first, CARRIED_FOR_PATHS, shortlist_pieces, tile->pieces);
    for (int done = 0; done < count || front.count > 0;) {
        for (; done < count && front.count <= AIMED_ROWS - LANES; done += LANES) {
            launch(&asked, &sizes, rows_at(first, done, count), done, tile, &front);
        }
        advance(&asked, &view, &narrow, tile, &front);
    }
    LANE_NAME(narrow_flush)(&narrow);
    return finish(&asked, first, count, tile, &front, deferred);
}
