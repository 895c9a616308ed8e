/* Reads moves into lanes, decides which of them the cube mover can finish, and writes those out. */
#include "motion/job.h"
#include "motion/ledges.h"

/** A longer move cannot fit a probe, and is kept out so that it cannot overflow. */
#define MAX_LANE_MOTION 8.0f
/** Cube tops are a whole block apart, so a lower step than this can climb none. */
#define CUBE_STEP 0.99f

/** The movers' settings, as far as they matter among cubes. */
enum {
    OPTION_VALID = 1,
    OPTION_AXES = 2,
    OPTION_CLIMBS = 4,
    OPTION_SNAPS = 8,
    OPTION_GUARDS = 16,
    OPTION_STOPS = 32
};

typedef struct lane_move {
    lane_rows rows;
    lane_place start;
    lane_i32 motion[3], options;
    lane_f32 velocity[3];
    lane_i32 corner[3]; /**< Of the probe, from the start's chunk. */
    lane_mask sure;
    lane_mask among_pieces; /**< Its probe has special cells. */
    lane_mask on_ledge;     /**< A piece holds it up all the way. */
} lane_move;

/** A vector with special cells is looked at twice: to queue them, and once they are summed up. */
typedef struct move_tile {
    narrow_stage narrow;
    ledge_tile ledges;
    scene seen;
    tuff_layers layers[TILE_ROWS], masks[TILE_ROWS]; /**< When the rows have their own movers. */
    size_t first;
    bool summed_up;
} move_tile;

static int32_t options_of(const tuff_mover *mover) {
    return OPTION_VALID | (mover->mode == TUFF_MODE_AXES ? OPTION_AXES : 0) |
           (mover->step >= CUBE_STEP ? OPTION_CLIMBS : 0) |
           (mover->snap > 0.0f ? OPTION_SNAPS : 0) | (mover->edge_guard ? OPTION_GUARDS : 0) |
           (mover->unloaded == TUFF_UNLOADED_STOP ? OPTION_STOPS : 0);
}

ALWAYS_INLINE lane_mask has_option(const lane_move *move, int32_t option) {
    return lane_nonzero(move->options & option);
}

/** Reads the rows' own movers, and returns where their layers let them trust the cubes. */
static lane_mask load_movers(const move_job *job, lane_rows rows, move_tile *tile,
                             int32_t options[LANES]) {
    tuff_layers *layers = tile->layers + (rows.first - tile->first),
                *masks = tile->masks + (rows.first - tile->first);
    lane_store(layers, lane_int(0));
    lane_store(masks, lane_int(0));
    memset(options, 0, sizeof(int32_t) * LANES);
    for (int i = 0; i < rows.count; i++) {
        size_t row = rows.first + (size_t)i;
        tuff_mover mover;
        READ_ROW(mover, job->movers, row);
        options[i] = tuff_mover_fault(&mover) ? 0 : options_of(&mover);
        layers[i] = word_for_row(job->query.row_layers, row, mover.layers);
        masks[i] = word_for_row(job->query.row_masks, row, mover.mask);
    }
    return lane_trusts_cubes(job->query.scene.world, RULE_PHYSICS, lane_load(layers),
                             lane_load(masks));
}

/** Returns where the cubes can be trusted. */
ALWAYS_INLINE lane_mask load_move(const move_job *job, int32_t common_options, move_tile *tile,
                                  lane_move *move) {
    lane_f32 motion[3];
    move->start = load_places(&job->query.position, move->rows);
    load_vectors(&job->motion, move->rows, (tuff_vec3){0}, motion);
    load_vectors(&job->velocity, move->rows, (tuff_vec3){0}, move->velocity);
    move->sure = move->start.usable;
    FOR_AXES (a) {
        lane_mask fits = lane_at_most(lane_abs(motion[a]), MAX_LANE_MOTION);
        move->motion[a] = lane_round(lane_select(fits, motion[a], 0.0f) * (float)GRID_ONE);
        move->sure &= fits & lane_at_most(lane_abs(move->velocity[a]), FLT_MAX);
    }
    if (!job->movers) {
        move->options = lane_int(common_options);
        return rows_trust_cubes(&job->query, move->rows);
    }
    int32_t options[LANES];
    lane_mask trusts = load_movers(job, move->rows, tile, options);
    move->options = lane_load(options);
    move->sure &= has_option(move, OPTION_VALID);
    return trusts;
}

static bool stop_at_once(void *user, uint32_t row) {
    (void)user;
    (void)row;
    return false;
}

/** The lanes whose cells, from `low` to `high`, come near an entity with one of the roles. */
static unsigned near_entities(const tuff_entities *entities, unsigned roles, unsigned lanes,
                              const lane_i32 chunk[3], const lane_i32 low[3],
                              const lane_i32 high[3]) {
    int32_t min[3][LANES], max[3][LANES];
    unsigned near = 0;
    FOR_AXES (a) {
        lane_i32 corner = chunk[a] * (DIM << COARSE_BITS) + INT32_MIN;
        lane_store(min[a], corner + (low[a] << COARSE_BITS) - 1);
        lane_store(max[a], corner + ((high[a] + 1) << COARSE_BITS) + 1);
    }
    for (const entity_group *group = entities->index.groups;
         group < entities->index.groups + entities->index.group_count; group++) {
        if (!(roles >> group->role & 1)) {
            continue;
        }
        const range reach = chunks_of_cells(group_reach(group));
        lane_mask within = mask_from_bits(lanes & ~near);
        FOR_AXES (a) {
            within &= lane_at_least(chunk[a] + (high[a] >> DIM_BITS),
                                    (int32_t)max_i64(reach.min[a], INT32_MIN)) &
                      lane_at_most(chunk[a] + (low[a] >> DIM_BITS),
                                   (int32_t)min_i64(reach.max[a], INT32_MAX));
        }
        FOR_LANES (lane, mask_bits(within)) {
            const coarse_box box = {.min = {min[0][lane], min[1][lane], min[2][lane]},
                                    .max = {max[0][lane], max[1][lane], max[2][lane]}};
            near |= (unsigned)!LANE_NAME(search_group)(entities, group, &box, stop_at_once, NULL)
                    << lane;
        }
    }
    return near;
}

/** Probes all that the move can touch, and the ground just under that. */
ALWAYS_INLINE lane_probe probe_move(const move_job *job, const lane_world *view,
                                    const lane_halves *sizes, lane_mask trusts, lane_move *move,
                                    lane_i32 low[3], lane_i32 high[3]) {
    FOR_AXES (a) {
        low[a] = (move->start.local[a] + lane_min(move->motion[a], 0) - sizes->half[a] -
                  (a == 1 ? GRID_CONTACT + 1 : 0)) >>
                 GRID_BITS;
        high[a] =
            (move->start.local[a] + lane_max(move->motion[a], 0) + sizes->half[a]) >> GRID_BITS;
    }
    move->sure &= sizes->small;
    lane_probe probe = probe_cells(view, move->start.chunk, low, high, move->sure, job->senses);
    move->sure = mask_without(move->sure & probe.fits, mask_without(probe.any_cube, trusts));
    move->among_pieces = move->sure & probe.doubt;
    return probe;
}

ALWAYS_INLINE void queue_pieces(const lane_world *view, const lane_halves *sizes,
                                const lane_move *move, const lane_probe *probe, move_tile *tile) {
    const int done = (int)(move->rows.first - tile->first);
    lane_i32 carried[CARRIED_FOR_MOVES] = {lane_numbers() + done};
    FOR_AXES (a) {
        carried[CARRY_DIRECTION + a] = move->motion[a];
    }
    lane_store(tile->ledges.near + done, lane_int(0));
    lane_store(tile->ledges.support + done, lane_int(NO_SUPPORT));
    lane_store(tile->ledges.sensed + done, lane_int(0));
    narrow_add_probe(&tile->narrow, view, move->among_pieces, carried, CARRIED_FOR_MOVES,
                     &move->start, sizes->half, probe);
}

/** Gives up the lanes that come near a missing chunk or an entity, or start in a cube. */
ALWAYS_INLINE lane_body survey(const move_job *job, const lane_world *view,
                               const lane_halves *sizes, const lane_probe *probe,
                               const lane_i32 low[3], const lane_i32 high[3], lane_move *move) {
    lane_mask stops = move->sure & has_option(move, OPTION_STOPS);
    if (mask_any(stops)) {
        move->sure = mask_without(
            move->sure,
            mask_without(stops, cells_are_loaded(view, move->start.chunk, low, high, stops)));
    }
    const unsigned roles =
        job->entities
            ? job->entities->index.roles & (job->senses ? ROLES_SOLID | ROLES_AREA : ROLES_SOLID)
            : 0;
    if (roles) {
        const lane_i32 copies[3][3] = {
            {move->start.chunk[0], move->start.chunk[1], move->start.chunk[2]},
            {low[0], low[1], low[2]},
            {high[0], high[1], high[2]}};
        move->sure = mask_without(
            move->sure, mask_from_bits(near_entities(job->entities, roles, mask_bits(move->sure),
                                                     copies[0], copies[1], copies[2])));
    }
    lane_body box;
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        box.cubes[z] = probe->cubes[z];
    }
    FOR_AXES (a) {
        move->corner[a] = probe->corner[a];
        box.half[a] = sizes->half[a];
        box.blocked[a] = mask_where(false);
        place_body(&box, a, move->start.local[a] - (probe->corner[a] << GRID_BITS));
    }
    move->sure = mask_without(move->sure, any_cube_in(&box, box.low, box.high));
    return box;
}

/** Where one cube is underfoot both at the start and at the goal, so that no edge can be near. */
ALWAYS_INLINE lane_mask keeps_footing(lane_body box, const lane_i32 motion[3]) {
    lane_mask overlaps = mask_where(true);
    for (int a = 0; a < 3; a += 2) {
        lane_i32 low = box.low[a], high = box.high[a];
        place_body(&box, a, box.at[a] + motion[a]);
        box.low[a] = lane_max(low, box.low[a]);
        box.high[a] = lane_min(high, box.high[a]);
        overlaps &= lane_at_most(box.low[a], box.high[a]);
    }
    return overlaps & lane_at_most(gap_below(&box), GRID_TOUCH);
}

ALWAYS_INLINE void travel(lane_move *move, lane_body *box) {
    lane_mask by_axes = move->sure & has_option(move, OPTION_AXES),
              slides = mask_without(move->sure, by_axes);
    const lane_i32 wish[3] = {move->motion[0],
                              lane_select(move->on_ledge, lane_int(0), move->motion[1]),
                              move->motion[2]};
    lane_i32 motion[3];
    if (mask_any(by_axes)) {
        FOR_AXES (a) {
            motion[a] = lane_select(by_axes, wish[a], 0);
        }
        shift_by_axes(box, motion);
    }
    if (mask_any(slides)) {
        FOR_AXES (a) {
            motion[a] = lane_select(slides, wish[a], 0);
        }
        move->sure = by_axes | slide_body(box, motion, slides);
    }
}

/** Before the move: finds the lanes on ledges, and gives up those that pieces may turn aside. A
 *  slower fall than two touches is left out, as its core may meet the ledge only past the goal. */
ALWAYS_INLINE void heed_pieces(lane_move *move, lane_i32 near) {
    const lane_mask falls_clearly =
        lane_equal(move->motion[1], 0) | lane_at_most(move->motion[1], -2 * GRID_TOUCH);
    move->on_ledge = lane_nonzero(near & NEAR_LEDGE) & falls_clearly;
    move->sure =
        mask_without(move->sure, lane_nonzero(near & NEAR_OTHER) |
                                     mask_without(lane_nonzero(near & NEAR_LEVEL), move->on_ledge));
}

/** After it: gives up those that sank towards a piece, or met a wall that a piece may help to
 *  climb, or have a cube's top a hair above their ledge. */
ALWAYS_INLINE void check_pieces(lane_move *move, lane_i32 near, const lane_body *start,
                                lane_body *end) {
    const lane_mask sank = lane_nonzero(near & NEAR_LOWER) & lane_less(end->at[1], start->at[1]),
                    walled = move->among_pieces & (end->blocked[0] | end->blocked[2]),
                    grazes =
                        move->on_ledge & lane_less(lane_min(gap_below(start), gap_below(end)), 0);
    move->sure = mask_without(move->sure, sank | walled | grazes);
    end->blocked[1] |= move->on_ledge & lane_less(move->motion[1], 0);
}

/** Gives up the lanes that may have to step, snap or stop at an edge. */
ALWAYS_INLINE void check_options(lane_move *move, const lane_body *start, const lane_body *end,
                                 lane_mask on_ground) {
    lane_mask sinks = lane_at_most(move->motion[1], 0);
    lane_mask unsure = has_option(move, OPTION_CLIMBS) & (end->blocked[0] | end->blocked[2]);
    lane_mask snaps = mask_without(has_option(move, OPTION_SNAPS) & sinks, on_ground),
              guards = has_option(move, OPTION_GUARDS) & sinks;
    if (mask_any(snaps)) {
        unsure |= snaps & lane_at_most(gap_below(start), GRID_CONTACT);
    }
    if (mask_any(guards)) {
        unsure |= mask_without(guards, move->on_ledge | keeps_footing(*start, move->motion));
    }
    move->sure = mask_without(move->sure, unsure);
}

/** Puts the ledge's cell in place of the cube's, unless the cube is as high and comes first. */
ALWAYS_INLINE void choose_ledge(const lane_move *move, const lane_body *end, lane_mask underfoot,
                                lane_i32 ledge_key, lane_i32 cell[3]) {
    lane_i32 home[3], offset[3];
    FOR_AXES (a) {
        home[a] = move->start.local[a] >> GRID_BITS;
        offset[a] = cell[a] - home[a];
    }
    const lane_i32 key =
        lane_min(ledge_key, lane_select(lane_equal(gap_below(end), 0),
                                        support_key(offset, underfoot), NO_SUPPORT));
    FOR_AXES (a) {
        cell[a] = lane_select(move->on_ledge, home[a] + cell_of_support(key, a), cell[a]);
    }
}

/** The cube under the centre if there is one, and else the first. A box that went off an edge in
 *  axes mode is supported by what it left. */
ALWAYS_INLINE void store_support(const move_job *job, const lane_move *move, const lane_body *start,
                                 const lane_body *end, const int32_t *ledge_keys,
                                 lane_mask on_ground, lane_mask grounded) {
    lane_i32 low[3], high[3], cubes[PROBE_WIDTH], cell[3], middle[3];
    FOR_AXES (a) {
        low[a] = lane_select(on_ground, end->low[a], start->low[a]);
        high[a] = lane_select(on_ground, end->high[a], start->high[a]);
        middle[a] = end->at[a] >> GRID_BITS;
    }
    middle[1] = end->low[1] - 1;
    lane_mask underfoot = on_ground & any_cube_in(end, middle, middle);
    lane_i32 layer = bits_for_x(low[0], high[0]) & bits_for_y(middle[1], middle[1]);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        cubes[z] = lane_select(lane_at_most(low[2], z) & lane_at_least(high[2], z),
                               end->cubes[z] & layer, 0);
    }
    first_cube(move->corner, cubes, cell);
    FOR_AXES (a) {
        cell[a] = lane_select(underfoot, middle[a] + move->corner[a], cell[a]);
    }
    if (mask_any(move->on_ledge)) {
        choose_ledge(move, end, underfoot, lane_load(ledge_keys), cell);
    }
    int32_t chunks[3][LANES], cells[3][LANES];
    FOR_AXES (a) {
        lane_store(chunks[a], lane_select(grounded, move->start.chunk[a], 0));
        lane_store(cells[a], lane_select(grounded, cell[a], 0));
    }
    const unsigned supported = mask_bits(grounded);
    for (int i = 0; i < move->rows.count; i++) {
        const int64_t at[3] = {(int64_t)chunks[0][i] * DIM + cells[0][i],
                               (int64_t)chunks[1][i] * DIM + cells[1][i],
                               (int64_t)chunks[2][i] * DIM + cells[2][i]};
        const tuff_cell support = {at[0], at[1], at[2]};
        const tuff_block block = job->out.support_block && supported >> i & 1
                                     ? world_block_at(job->query.scene.world, at)
                                     : TUFF_AIR;
        WRITE_ROW(job->out.support_cell, move->rows.first + (size_t)i, support);
        WRITE_ROW(job->out.support_block, move->rows.first + (size_t)i, block);
    }
}

ALWAYS_INLINE void store_move(const move_job *job, lane_move *move, const lane_body *end,
                              lane_mask grounded) {
    const tuff_move_results *out = &job->out;
    lane_i32 flags = lane_flag(grounded, TUFF_MOVE_GROUNDED);
    lane_place center = move->start;
    FOR_AXES (a) {
        lane_mask forward = lane_greater(move->motion[a], 0);
        lane_mask into =
            lane_greater(lane_select(forward, move->velocity[a], -move->velocity[a]), 0.0f);
        lane_mask clipped = end->blocked[a] & into;
        if (a == 1) {
            clipped |= mask_without(grounded, has_option(move, OPTION_AXES)) &
                       lane_less(move->velocity[a], 0.0f);
        }
        flags |= lane_select(end->blocked[a], lane_select(forward, lane_int(2), 1) << 2 * a, 0);
        move->velocity[a] = lane_select(clipped, lane_float(0.0f), move->velocity[a] + 0.0f);
        center.local[a] = end->at[a] + (move->corner[a] << GRID_BITS);
    }
    store_places(&out->center, move->rows, move->sure, &center);
    store_elements(out->flags, 0, 2, move->rows, lane_select(move->sure, flags, 0));
    store_vectors(&out->velocity, move->rows, move->sure, move->velocity);
    if (out->ground_normal.x) {
        const lane_f32 up[3] = {lane_float(0.0f), lane_select(grounded, lane_float(1.0f), 0.0f),
                                lane_float(0.0f)};
        store_vectors(&out->ground_normal, move->rows, mask_where(true), up);
    }
}

/** Returns false, having written nothing, if the vector has to wait for the narrow stage. */
ALWAYS_INLINE bool move_vector(const move_job *job, const lane_world *view,
                               const lane_halves *sizes, int32_t options, lane_mask wanted,
                               move_tile *tile, lane_move *move) {
    const size_t done = move->rows.first - tile->first;
    const lane_mask trusts = load_move(job, options, tile, move);
    lane_i32 low[3], high[3];
    move->sure &= wanted;
    move->on_ledge = mask_where(false);
    const lane_probe probe = probe_move(job, view, sizes, trusts, move, low, high);
    if (UNLIKELY(tile->summed_up)) {
        heed_pieces(move, lane_load(tile->ledges.near + done));
    } else if (UNLIKELY(mask_any(move->among_pieces))) {
        queue_pieces(view, sizes, move, &probe, tile);
        return false;
    }
    const lane_body start = survey(job, view, sizes, &probe, low, high, move);
    lane_body end = start;
    travel(move, &end);
    if (UNLIKELY(tile->summed_up)) {
        check_pieces(move, lane_load(tile->ledges.near + done), &start, &end);
        store_elements(job->out.sensed, 0, 4, move->rows, lane_load(tile->ledges.sensed + done));
    }
    const bool names_support = job->out.support_cell || job->out.support_block;
    lane_mask by_axes = has_option(move, OPTION_AXES), on_ground = mask_where(false),
              sinks = lane_at_most(move->motion[1], 0);
    if (names_support || !mask_all(mask_without(by_axes, has_option(move, OPTION_SNAPS)))) {
        on_ground = move->on_ledge | lane_at_most(gap_below(&end), GRID_TOUCH);
    }
    if (mask_any(has_option(move, OPTION_CLIMBS | OPTION_SNAPS | OPTION_GUARDS))) {
        check_options(move, &start, &end, on_ground);
    }
    lane_mask grounded =
        move->sure & sinks & ((by_axes & end.blocked[1]) | mask_without(on_ground, by_axes));
    store_move(job, move, &end, grounded);
    if (names_support) {
        store_support(job, move, &start, &end, tile->ledges.support + done, on_ground, grounded);
    }
    return true;
}

ALWAYS_INLINE lane_mask rows_to_move(const move_job *job, lane_rows rows) {
    return job->kinds ? mask_first(rows.count) &
                            lane_equal(lane_load_u8(job->kinds + rows.first), TUFF_ENTITY_MOVER)
                      : mask_first(rows.count);
}

/** With no world there is no probe, so every row is deferred; the rows that are left out get zeros.
 */
static int defer_all(const move_job *job, size_t first, int count, uint32_t *deferred) {
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        store_vectors(&job->out.ground_normal, rows, mask_where(true),
                      (lane_f32[3]){lane_float(0.0f), lane_float(0.0f), lane_float(0.0f)});
        deferred_count =
            append_lanes(deferred, deferred_count, rows_to_move(job, rows), row_numbers(rows));
    }
    clear_rows(job->out.support_cell, sizeof(tuff_cell), first, count);
    clear_rows(job->out.support_block, sizeof(tuff_block), first, count);
    return deferred_count;
}

ALWAYS_INLINE void begin_tile(const move_job *job, size_t first, move_tile *tile) {
    narrow_begin(&tile->narrow, &job->query, first, CARRIED_FOR_MOVES, sum_up_pieces,
                 &tile->ledges);
    if (job->senses) {
        tile->seen = job->query.scene;
        tile->seen.sensors = true;
        tile->narrow.seen = &tile->seen;
    }
    if (job->movers) {
        tile->narrow.row_layers = (const char *)tile->layers;
        tile->narrow.row_masks = (const char *)tile->masks;
    }
    tile->first = first;
    tile->summed_up = false;
}

int LANE_NAME(move_boxes)(const move_job *job, size_t first, int count, uint32_t *deferred) {
    clear_rows(job->out.support_entity, sizeof(tuff_entity), first, count);
    clear_rows(job->out.stepped, sizeof(float), first, count);
    clear_rows(job->out.sensed, sizeof(tuff_layers), first, count);
    if (!job->query.scene.world) {
        return defer_all(job, first, count, deferred);
    }
    const lane_world view = lane_world_of(job->query.scene.world);
    const int32_t options = options_of(&job->mover);
    lane_halves sizes = common_halves(job->query.half);
    move_tile tile;
    begin_tile(job, first, &tile);
    /* The tile's vectors, and then again those that had to wait. */
    const int vectors = (count + LANES - 1) / LANES;
    int16_t waiting[TILE_ROWS / LANES];
    int deferred_count = 0, waiting_count = 0;
    for (int i = 0; i < vectors + waiting_count; i++) {
        if (UNLIKELY(i == vectors)) {
            LANE_NAME(narrow_flush)(&tile.narrow);
            tile.summed_up = true;
        }
        lane_move move;
        move.rows = rows_at(first, (i < vectors ? i : waiting[i - vectors]) * LANES, count);
        lane_mask wanted = rows_to_move(job, move.rows);
        update_halves(&sizes, &job->query.halves, move.rows);
        if (move_vector(job, &view, &sizes, options, wanted, &tile, &move)) {
            deferred_count = append_lanes(deferred, deferred_count, mask_without(wanted, move.sure),
                                          row_numbers(move.rows));
        } else {
            waiting[waiting_count++] = (int16_t)i;
        }
    }
    return deferred_count;
}
