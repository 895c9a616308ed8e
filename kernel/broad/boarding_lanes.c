/* Moves rows into ships' frames. It works in doubles, and from exact differences of places. */
#include "broad/atlas.h"
#include "broad/frames.h"
#include "broad/search.h"

/** Covers all rounding when a row is compared with a ship's bounds. */
#define BOUNDS_SLACK 0x1p-5
/** A path begins at least this far from a turned ship's cells, which is beyond any overhang. */
#define APPROACH 1.125
/** Where it begins is a multiple of this, so that the rest of its length is exact. */
#define START_STEP 0x1p-4

/** A vector of rows, before and after. Each array holds one word of the tile's quads. */
typedef struct boarders {
    _Alignas(64) int32_t chunk[4][LANES];
    int32_t center[4][LANES];
    float extent[4][LANES], direction[4][LANES], inverse[4][LANES];
    float start[LANES];
    int32_t kind[LANES], is_aligned[LANES];
    turned_collider turned[LANES]; /**< For the capsules and turned boxes among them. */
} boarders;

ALWAYS_INLINE void read_words(const quad *from, const int32_t rows[LANES], void *to) {
    lane_f32 words[4];
    lane_gather_quads(from, rows, words);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        lane_spill((int32_t *)to + i * LANES, lane_bits_of(words[i]));
    }
}

ALWAYS_INLINE void pack_quads(quad *to, const void *words, lane_packing packing) {
    lane_f32 packed[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        float room[LANES];
        lane_pack(room, lane_load((const int32_t *)words + i * LANES), packing);
        packed[i] = lane_load_f32(room);
    }
    lane_store_quads(to, packed);
}

/** An upright box turns with the ship. The bounds of other colliders are given. */
ALWAYS_INLINE void turn_extents(const wide_frame *frame, wide_mask aligned, int at, boarders *rows,
                                wide extent[3]) {
    const wide_mask is_box = wide_equal(wide_load_i32(rows->kind + at), (double)COLLIDER_BOX);
    wide own[3];
    FOR_AXES (a) {
        own[a] = wide_load_f32(rows->extent[a] + at);
    }
    FOR_AXES (a) {
        const wide reach = wide_abs(frame->turn[0][a]) * own[0] +
                           wide_abs(frame->turn[1][a]) * own[1] +
                           wide_abs(frame->turn[2][a]) * own[2];
        extent[a] = wide_select(
            is_box, wide_select(aligned, reach, wide_on_grid(PADDED_EXTENT(reach))), own[a]);
        wide_store_f32(rows->extent[a] + at, extent[a]);
    }
}

/** Keeps the stretch of each path that is near its ship, and returns where there is one. Where it
 *  begins depends only on the row and on the grid's cells, since that decides the last bits of a
 * hit. */
ALWAYS_INLINE wide_mask turn_paths(const wide_frame *frame, wide_mask aligned, const wide extent[3],
                                   int at, boarders *rows, wide center[3]) {
    wide outer[3], outer_inverse[3], unit[3], enter = wide_number(0.0), approach = enter,
                                              horizon = wide_load_f32(rows->inverse[3] + at);
    FOR_AXES (a) {
        outer[a] = wide_load_f32(rows->direction[a] + at);
        outer_inverse[a] = wide_load_f32(rows->inverse[a] + at);
    }
    /* A turned ship's times are rounded otherwise than those that set the horizon. */
    horizon += wide_select(aligned, 0.0, (horizon + 1.0) * 0x1p-17);
    FOR_AXES (a) {
        unit[a] = part_aboard(frame, outer, a);
        const wide_mask moves =
            wide_at_least(wide_abs(unit[a]), wide_select(aligned, 1e-30, MIN_DIRECTION));
        wide inverse = 1.0 / wide_select(moves, unit[a], 1.0);
        if (wide_bits(aligned)) {
            inverse = wide_select(aligned, part_aboard(frame, outer_inverse, a), inverse);
        }
        inverse = wide_select(moves, inverse, NEVER_INVERSE);
        const wide pace = wide_abs(inverse), reach = (extent[a] + BOUNDS_SLACK) * pace,
                   low = (frame->bounds[0][a] - center[a]) * inverse,
                   high = (frame->bounds[1][a] - center[a]) * inverse;
        enter = wide_max(wide_min(low, high) - reach, enter);
        horizon = wide_min(wide_max(low, high) + reach, horizon);
        approach = wide_max(wide_min((frame->cells[0][a] - center[a]) * inverse,
                                     (frame->cells[1][a] - center[a]) * inverse) -
                                (extent[a] + APPROACH) * pace,
                            approach);
        wide_store_f32(rows->direction[a] + at, wide_select(moves, unit[a], 0.0));
        wide_store_f32(rows->inverse[a] + at, inverse);
    }
    const wide_mask reaches = wide_at_most(enter, horizon);
    /* An aligned ship gives the very bits that its blocks would in the world. */
    const wide nearest = wide_round(wide_select(reaches & ~aligned, approach, 0.0), START_STEP),
               start = wide_select(wide_greater(nearest, approach), nearest - START_STEP, nearest);
    FOR_AXES (a) {
        center[a] += unit[a] * start;
    }
    wide_store_f32(rows->start + at, start);
    wide_store_f32(rows->inverse[3] + at, horizon - start);
    return reaches;
}

/** Returns the lanes that reach their ships. */
ALWAYS_INLINE unsigned move_aboard(const ship *const frames[WIDE], bool travels, bool are_rays,
                                   int at, boarders *rows) {
    const wide_frame frame = load_frames(frames);
    const wide_mask aligned = wide_nonzero(wide_load_flags(rows->is_aligned + at));
    wide_mask reaches = wide_at_least(wide_load_f32(rows->inverse[3] + at), 0.0);
    wide offset[3], center[3], extent[3] = {0};
    FOR_AXES (a) {
        offset[a] = wide_load_i32(rows->chunk[a] + at) * DIM - frame.position[a] +
                    wide_load_i32(rows->center[a] + at) * GRID_STEP;
    }
    FOR_AXES (a) {
        center[a] = part_aboard(&frame, offset, a);
    }
    if (!are_rays) {
        turn_extents(&frame, aligned, at, rows, extent);
    }
    if (travels) {
        reaches &= turn_paths(&frame, aligned, extent, at, rows, center);
    } else {
        FOR_AXES (a) {
            reaches &= wide_at_least(center[a] + (extent[a] + BOUNDS_SLACK), frame.bounds[0][a]) &
                       wide_at_most(center[a] - (extent[a] + BOUNDS_SLACK), frame.bounds[1][a]);
        }
    }
    FOR_AXES (a) {
        const wide placed = wide_on_grid(wide_select(reaches, center[a], 0.0)),
                   chunk = wide_round((placed + GRID_STEP / 2) * (1.0 / DIM) - 0.5, 1.0);
        wide_store_i32(rows->chunk[a] + at, chunk);
        wide_store_i32(rows->center[a] + at, (placed - chunk * DIM) * GRID_ONE);
    }
    return wide_bits(reaches) << at;
}

ALWAYS_INLINE void read_boarders(const tile *from, const int32_t numbers[LANES],
                                 const ship *const frames[LANES], bool travels, bool are_rays,
                                 boarders *to) {
    lane_store(to->is_aligned,
               lane_gather_at((const uint8_t *const *)frames, offsetof(ship, is_aligned)) & 0xFF);
    read_words(from->chunk, numbers, to->chunk);
    read_words(from->center, numbers, to->center);
    read_words(from->inverse, numbers, to->inverse);
    lane_store(to->chunk[3], lane_int(0));
    if (travels) {
        read_words(from->direction, numbers, to->direction);
    } else {
        memset(to->direction, 0, sizeof to->direction);
        lane_store_f32(to->start, lane_float(0.0f));
    }
    if (are_rays) {
        return;
    }
    read_words(from->extent, numbers, to->extent);
    FOR_LANES (lane, mask_bits(lane_at_least(lane_load(to->kind), COLLIDER_CAPSULE))) {
        to->turned[lane] = tuff_turn_collider(frames[lane], from, numbers[lane]);
        FOR_AXES (a) {
            to->extent[a][lane] = to->turned[lane].extent[a];
        }
    }
}

/** Gives a row that has boarded what not every row has. */
static void add_details(ship_tile *to, int at, const scene *outer, const tile *from,
                        const turned_collider *turned) {
    const int32_t row = to->outer_row[at];
    const ship *frame = to->ship[at];
    tile *rows = &to->rows;
    if (rows->kind[at] >= COLLIDER_CAPSULE) {
        rows->shape[at] = turned->shape;
        rows->rotation[at] = turned->rotation;
    } else if (rows->kind[at] == COLLIDER_BOX && !frame->is_aligned) {
        const tuff_quat turn = frame->rotation;
        rows->kind[at] = COLLIDER_TURNED;
        rows->shape[at] = from->extent[row];
        rows->rotation[at] = (quad){.real = {0.0f - turn.x, 0.0f - turn.y, 0.0f - turn.z, turn.w}};
    }
    if (outer->rule_by_row) {
        rows->layers[at] = from->layers[row];
        rows->mask[at] = from->mask[row];
    }
}

void LANE_NAME(board_ships)(ship_tile *to, const scene *outer, const tile *from,
                            const int32_t numbers[LANES], const ship *const frames[LANES],
                            int count, bool travels) {
    const bool are_rays = travels && from->kind[numbers[0]] == COLLIDER_POINT;
    const lane_i32 kind =
        are_rays ? lane_int(COLLIDER_POINT) : lane_gather(from->kind, lane_load(numbers));
    boarders moved;
    unsigned reached = 0;
    lane_spill(moved.kind, kind);
    read_boarders(from, numbers, frames, travels, are_rays, &moved);
    UNROLLED
    for (int at = 0; at < LANES; at += WIDE) {
        reached |= are_rays  ? move_aboard(frames + at, true, true, at, &moved)
                   : travels ? move_aboard(frames + at, true, false, at, &moved)
                             : move_aboard(frames + at, false, false, at, &moved);
    }
    if (travels) {
        const lane_f32 start = lane_load_f32(moved.start),
                       whole = lane_load_f32(moved.direction[3]),
                       length =
                           lane_select(lane_greater(start, 0.0f), REACH_OF(whole) - start, whole);
        lane_store_f32(moved.direction[3], length);
        lane_store_f32(moved.inverse[3],
                       lane_min(lane_load_f32(moved.inverse[3]), REACH_OF(length)));
    }
    const lane_mask boards = mask_from_bits(reached) & mask_first(count);
    const lane_packing packing = lane_packing_of(boards);
    tile *rows = &to->rows;
    int at = to->count;
    pack_quads(rows->chunk + at, moved.chunk, packing);
    pack_quads(rows->center + at, moved.center, packing);
    pack_quads(rows->direction + at, moved.direction, packing);
    pack_quads(rows->inverse + at, moved.inverse, packing);
    if (are_rays) {
        memset(rows->extent + at, 0, LANES * sizeof(quad));
    } else {
        pack_quads(rows->extent + at, moved.extent, packing);
    }
    lane_pack(rows->kind + at, kind, packing);
    lane_pack(to->outer_row + at, lane_load(numbers), packing);
    lane_pack(to->start + at, lane_load(moved.start), packing);
    /* Every lane is written, so that no branch depends on how many board. */
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        to->ship[at] = frames[lane];
        rows->world[at] = frames[lane]->grid;
        at += (int)(reached >> lane & 1);
    }
    at = to->count;
    FOR_LANES (lane, mask_any(lane_nonzero(kind ^ COLLIDER_POINT)) || outer->rule_by_row
                         ? mask_bits(boards)
                         : 0) {
        add_details(to, at++, outer, from, &moved.turned[lane]);
    }
    to->count += mask_count(boards);
}

bool LANE_NAME(board_one_ship)(ship_tile *to, const search *outer, const int32_t *numbers,
                               int count, const ship *frame) {
    const ship *frames[LANES];
    int32_t some[LANES];
    to->count = 0;
    for (int done = 0; done < count; done += LANES) {
        for (int i = 0; i < LANES; i++) {
            some[i] = numbers[min_i64(done + i, count - 1)];
            frames[i] = frame;
        }
        LANE_NAME(board_ships)
        (to, outer->scene, outer->rows, some, frames, (int)min_i64(count - done, LANES), false);
    }
    if (to->count > 0) {
        LANE_NAME(settle_ship_tile)(to, outer->scene);
    }
    return to->count > 0;
}

static void describe_grids(ship_tile *aboard, const scene *outer) {
    const tuff_world *const *grids = aboard->rows.world;
    const int count = aboard->count;
    scene *seen = &aboard->scene;
    usage used = grids[0]->usage;
    for (int at = 1; at < count && !seen->world_by_row; at++) {
        seen->world_by_row = grids[at] != grids[0];
    }
    if (seen->world_by_row && !(outer->atlas && outer->atlas->shares_usage)) {
        for (int at = 1; at < count; at++) {
            add_usage(&used, &grids[at]->usage);
        }
    }
    seen->usage = used;
    if (outer->atlas) {
        const ship *stored = outer->ships->fleet.ships;
        for (int at = 0; at < count; at++) {
            aboard->atlas_worlds[at] = (int32_t)(aboard->ship[at] - stored);
        }
        seen->atlas = outer->atlas;
        seen->atlas_worlds = aboard->atlas_worlds;
    }
}

void LANE_NAME(settle_ship_tile)(ship_tile *aboard, const scene *outer) {
    const ship *first = aboard->ship[0];
    tile *rows = &aboard->rows;
    scene *seen = &aboard->scene;
    *seen = (scene){.world = first->grid,
                    .rule = outer->rule,
                    .solids = outer->solids || first->is_area,
                    .sensors = outer->ship_sensors || first->is_area,
                    .pierced = outer->pierced,
                    .rule_by_row = outer->rule_by_row,
                    .skips_short_cuts = outer->skips_short_cuts};
    if (first->is_prop || first->is_area) {
        /* The entity's own layers have decided. */
        seen->rule = (layer_rule){RULE_QUERY, TUFF_LAYERS_ALL, TUFF_LAYERS_NONE};
        seen->rule_by_row = false;
    }
    describe_grids(aboard, outer);
    tuff_scene_settle_blocks(seen);
    for (int at = 0; (seen->refused_classes || seen->rule_by_row) && at < aboard->count;
         at += LANES) {
        int32_t refused[LANES];
        lane_store(refused,
                   classes_refused(seen, lane_load(rows->layers + at), lane_load(rows->mask + at)));
        for (int i = 0; i < LANES; i++) {
            rows->chunk[at + i].whole[3] = refused[i];
        }
    }
    for (int kind = 0, unlisted = aboard->count; kind < COLLIDER_KINDS; kind++) {
        row_list *list = &aboard->lists[kind];
        clear_list(list);
        for (int at = 0; unlisted > 0 && at < aboard->count; at += LANES) {
            add_rows(list,
                     mask_first(aboard->count - at) & lane_equal(lane_load(rows->kind + at), kind),
                     lane_numbers() + at);
        }
        pad_list(list);
        unlisted -= list->count;
    }
}
