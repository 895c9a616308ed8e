#include "motion/quick_pass.h"
#include "query/hits.h"

/** Grows the entities that move to all that they pass through, and returns those. */
static lane_mask sweep_entities(const entity_motion *others, const candidates *found,
                                lane_box *box) {
    const lane_i32 row = lane_select(found->live, found->piece, 0);
    lane_mask moves = mask_where(false);
    FOR_AXES (a) {
        const lane_f32 motion = lane_abs(lane_from_bits(lane_gather(others->along[a], row)));
        const lane_mask along = lane_greater(motion, 0.0f);
        const lane_fixed reach = fixed_of(lane_select(along, motion, 0.0f));
        box->spread[a] += reach.blocks;
        box->min[a] -= reach.steps;
        box->max[a] += reach.steps;
        moves |= along;
    }
    return moves;
}

/** Notes the hulls whose bounds are in reach, and returns those that are not in reach themselves.
 */
static NOINLINE unsigned note_hulls(summary *sum, const candidates *found, unsigned lanes) {
    lane_i32 reach[4], heights[4], ends[2][3];
    lane_gather_records(sum->reach, found->row, reach);
    lane_gather_records(sum->heights, found->row, heights);
    FOR_AXES (a) {
        const lane_i32 *sides = a == 1 ? heights : reach + a;
        ends[0][a] = sides[0] - found->box.cell[a] * GRID_ONE;
        ends[1][a] = sides[1] - found->box.cell[a] * GRID_ONE;
    }
    unsigned clear = 0;
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        const wide_hulls hulls = hulls_of(&sum->finder, found, &pick);
        wide center[3], half[3];
        FOR_WIDE(i) {
            sum->near_hulls[found->row[pick.lane[i]]] = 1;
        }
        FOR_AXES (a) {
            const wide low = wide_from_i32(&ends[0][a], &pick),
                       high = wide_from_i32(&ends[1][a], &pick);
            center[a] = (high + low) * (GRID_STEP / 2);
            half[a] = (high - low) * (GRID_STEP / 2) + 4 * TOUCH;
        }
        const wide_box box = wide_box_of(center, half);
        clear |= unpick_bits(wide_greater(core_outside_slopes(&hulls, &box), 0.0), &pick);
    }
    return clear;
}

ALWAYS_INLINE void raise_highest(summary *sum, const int32_t rows[LANES], lane_i32 value) {
    int32_t values[LANES];
    lane_spill(values, value);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        int32_t *highest = &sum->highest[rows[i]];
        *highest = values[i] > *highest ? values[i] : *highest;
    }
}

static unsigned sum_up_outlines(search *finder, const outlines *found) {
    summary *sum = (summary *)finder;
    const lane_i32 row = lane_load(found->row);
    lane_i32 limits[4], highest = lane_int(NO_TOP);
    lane_mask near = mask_where(false);
    lane_gather_records(sum->limits, found->row, limits);
    UNROLLED
    for (int box = 0; box < 2; box++) {
        const lane_mask in_reach =
                            outline_meets(found, box, (outline_limits){limits[0], limits[1]}),
                        under = outline_meets(found, box, (outline_limits){limits[2], limits[3]});
        const lane_i32 top = high_side_of_outline(found, box, 1) * 2;
        highest =
            lane_select(in_reach, lane_max(highest, lane_select(under, top + 1, top)), highest);
        near |= in_reach;
    }
    const outline_limits reach = {limits[0], limits[1]};
    const lane_mask live = found->live & lane_at_least(reach.above, 0),
                    sloped = live & near & found->sloped;
    /* One of many pieces that rises well above the feet is seldom a floor, so its bounds will do.
     */
    const lane_mask rough =
        live & lane_equal(found->first[0] & OUTLINE_EXACT, 0) &
        outline_meets(
            found, 0,
            (outline_limits){reach.above, reach.below - OUTLINE_WORD(0, OUTLINE_ONE / 4, 0)});
    const lane_mask known = rough | sloped | (live & found->exact);
    raise_highest(sum, found->row,
                  lane_select(mask_without(known, sloped),
                              lane_select(rough, as_no_box(highest), highest), NO_TOP));
    const lane_i32 id = lane_load(found->id);
    push_cells(&sum->ramps, sloped, row, found->cell, &id, NULL);
    if (UNLIKELY(sum->ramps.count >= QUEUE_ROWS)) {
        sum_up_ramps(sum);
    }
    const lane_mask settled = known | mask_without(live, near);
    FOR_LANES (lane, mask_bits(mask_without(found->present, settled))) {
        if (!sum->moves[found->row[lane] / LANES].is_described) {
            describe_rows(sum, found->row[lane] / LANES * LANES);
        }
    }
    return mask_bits(settled);
}

/** The layers in which a probe has a cube between the sides of a quad of the summary. */
ALWAYS_INLINE lane_i32 layers_between(const lane_probe *probe, const lane_i32 sides[4]) {
    lane_i32 first[2], last[2], merged = lane_int(0);
    UNROLLED
    for (int i = 0; i < 2; i++) {
        first[i] = (sides[2 * i] >> GRID_BITS) - probe->corner[2 * i];
        last[i] = ((sides[2 * i + 1] - 1) >> GRID_BITS) - probe->corner[2 * i];
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        merged |= lane_keep(lane_at_most(first[1], z) & lane_at_least(last[1], z), probe->cubes[z]);
    }
    first[0] = lane_max(first[0], 0);
    last[0] = lane_min(last[0], PROBE_WIDTH - 1);
    return lane_keep(lane_at_most(first[0], last[0]),
                     merge_columns(merged & bits_for_x(first[0] & 3, last[0] & 3)));
}

/** For the rows that are too large for one probe. */
static unsigned sum_up_cubes(search *finder, const lane_probe *probe, const int32_t rows[LANES]) {
    summary *sum = (summary *)finder;
    lane_i32 reach[4], footprint[4], heights[4];
    lane_gather_records(sum->reach, rows, reach);
    lane_gather_records(sum->footprint, rows, footprint);
    lane_gather_records(sum->heights, rows, heights);
    const lane_i32 over_head = lane_min(((heights[1] - 1) >> GRID_BITS) + 1 - probe->corner[1],
                                        WORD_HEIGHT),
                   layers = layers_between(probe, reach) & (lane_bit(lane_max(over_head, 0)) - 1),
                   layer = lane_highest_bit(layers | 1);
    const lane_mask under = lane_share_bits(layers_between(probe, footprint), lane_bit(layer));
    raise_highest(sum, rows,
                  lane_select(lane_nonzero(layers),
                              (probe->corner[1] + layer + 1) * (2 * GRID_ONE) + lane_flag(under, 1),
                              NO_TOP));
    return ALL_LANE_BITS;
}

static void sum_up(search *finder, const candidates *found) {
    summary *sum = (summary *)finder;
    lane_i32 reach[4], footprint[4], heights[4], min[3], max[3];
    lane_mask moves = mask_where(false);
    if (found->owner == OWNER_BLOCK) {
        FOR_AXES (a) {
            min[a] = found->box.cell[a] * GRID_ONE + found->box.min[a];
            max[a] = found->box.cell[a] * GRID_ONE + found->box.max[a];
        }
    } else {
        lane_box box = found->box;
        if (found->owner == OWNER_ENTITY && sum->job->others.along[0]) {
            moves = sweep_entities(&sum->job->others, found, &box);
        }
        FOR_AXES (a) {
            min[a] = fixed_to_steps(box.cell[a] - box.spread[a], box.min[a]);
            max[a] = fixed_to_steps(box.cell[a] + box.spread[a], box.max[a]);
        }
    }
    lane_gather_records(sum->reach, found->row, reach);
    lane_gather_records(sum->footprint, found->row, footprint);
    lane_gather_records(sum->heights, found->row, heights);
    lane_mask near = found->live & lane_greater(max[0], reach[0]) & lane_less(min[0], reach[1]) &
                     lane_greater(max[2], reach[2]) & lane_less(min[2], reach[3]) &
                     lane_greater(max[1], heights[0]) & lane_less(min[1], heights[1]);
    const unsigned hulls = hull_lanes(found, near);
    if (hulls) {
        near = mask_without(near, mask_from_bits(note_hulls(sum, found, hulls)));
    }
    const lane_mask is_box = mask_without(lane_equal(found->traits & PIECE_HULL, 0) &
                                              mask_where(found->owner != OWNER_MISSING),
                                          moves);
    const lane_mask under = is_box & lane_greater(max[0], footprint[0]) &
                            lane_less(min[0], footprint[1]) & lane_greater(max[2], footprint[2]) &
                            lane_less(min[2], footprint[3]);
    const lane_mask sensor = near & lane_nonzero(found->traits & PIECE_SENSOR);
    const lane_i32 top =
        lane_select(moves, lane_int(OUT_OF_REACH), lane_min(max[1], OUT_OF_REACH)) * 2;
    raise_highest(sum, found->row,
                  lane_select(mask_without(near, sensor),
                              lane_select(is_box, top + lane_flag(under, 1), as_no_box(top)),
                              NO_TOP));
    if (!mask_any(sensor)) {
        return;
    }
    const lane_mask starts_in =
        sensor & under & lane_greater(max[1], heights[2]) & lane_less(min[1], heights[3]);
    int32_t values[LANES], layers[LANES];
    lane_store(values, lane_keep(starts_in, found->layers));
    lane_store(layers, lane_keep(sensor, found->layers));
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        sum->sensed[found->row[i]] |= values[i];
        sum->near_sensors[found->row[i]] |= layers[i];
    }
}

void begin_summary(summary *sum, const move_job *job, tile *rows) {
    sum->finder = (search){.scene = &job->scene,
                           .rows = rows,
                           .collect = sum_up,
                           .collect_outlines = sum_up_outlines,
                           .collect_cubes = sum_up_cubes};
    sum->job = job;
    sum->ramps.count = 0;
}

void describe_rows(summary *sum, int done) {
    lane_move *move = &sum->moves[done / LANES];
    tile *rows = sum->finder.rows;
    lane_i32 low[3], high[3], first[3], last[3], center[3];
    lane_f32 extent[3];
    reach_of(move, low, high);
    footprint_of(sum->job, move, first, last);
    FOR_AXES (a) {
        center[a] = (low[a] + high[a]) >> 1;
        extent[a] = lane_to_f32(high[a] - center[a] + GRID_TOUCH) * (float)GRID_STEP;
    }
    lane_store_records(sum->reach + done, low[0], high[0], low[2], high[2]);
    lane_store_records(sum->footprint + done, first[0], last[0] + 1, first[2], last[2] + 1);
    lane_store_records(sum->heights + done, low[1], high[1], first[1], last[1] + 1);
    store_whole_quads(rows->center + done, center, lane_int(0));
    lane_store(rows->kind + done, lane_int(COLLIDER_BOX));
    store_vector_quads(rows->extent + done, extent, lane_float(0.0f));
    clear_horizons(rows, done);
    move->is_described = true;
}

/** A search in the frames of ships. */
typedef struct ship_survey {
    search finder;
    summary *sum;
    const ship_tile *aboard;
} ship_survey;

static void note_ship_pieces(search *finder, const candidates *found) {
    const ship_survey *self = (const ship_survey *)finder;
    FOR_LANES (lane, mask_bits(found->live)) {
        self->sum->highest[self->aboard->outer_row[found->row[lane]]] = IN_THE_WAY;
    }
}

/** One layer of cubes is a bare deck, and so goes with the ramps. */
static unsigned note_ship_cubes(search *finder, const lane_probe *probe,
                                const int32_t rows[LANES]) {
    const ship_survey *self = (const ship_survey *)finder;
    const lane_i32 layers =
        merge_columns(probe->cubes[0] | probe->cubes[1] | probe->cubes[2] | probe->cubes[3]);
    int32_t is_bare[LANES];
    lane_spill(is_bare, lane_flag(lane_equal(layers & (layers - 1), 0), 1));
    FOR_LANES (lane, mask_bits(probe->any_cube)) {
        const int32_t row = self->aboard->outer_row[rows[lane]];
        self->sum->highest[row] = IN_THE_WAY;
        self->sum->near_hulls[row] |= is_bare[lane];
    }
    return ALL_LANE_BITS;
}

static void survey_ships(void *user, ship_tile *aboard) {
    ship_survey self = {{.scene = &aboard->scene,
                         .rows = &aboard->rows,
                         .collect = note_ship_pieces,
                         .collect_cubes = note_ship_cubes},
                        user,
                        aboard};
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_BOX, false);
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_TURNED, false);
}

void sum_up_ships(summary *sum, const row_list *list) {
    LANE_NAME(search_ships_in_frames)
    (&sum->finder, sum->job->others.ends, list, false, survey_ships, sum);
}
