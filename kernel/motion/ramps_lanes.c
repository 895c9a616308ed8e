/* Sums up the blocks that are one hull, by their first planes. A move may stay clear of that plane.
 * Where it is the only one, the hull is a ramp, and three kinds of move on it are simple:
 * - In axes mode, a box that goes downhill only falls onto it, as onto a floor.
 * - In axes mode, one that goes uphill lands, and then steps to its height at the goal.
 * - A slide that lands on it follows it to the goal.
 * The heights are those that the full pass rounds to. Where one is in doubt, the hull counts as its
 * bounds. */
#include "geometry/hull.h"
#include "motion/quick_pass.h"
#include "motion/slope_limit.h"

/** More than the core's entry into a ramp can lag behind the box's touch. Of two tops that are
 *  closer than this, the lower may stop a fall. */
#define RAMP_DOUBT (16 * GRID_TOUCH)
/** The least Y of a ramp's normal. */
#define STEEPEST_RAMP 0.25

/** A vector of hulls, and the moves of their rows. Heights are in grid steps from a hull's cell. */
typedef struct ramp_moves {
    _Alignas(64) int32_t start[LANES]; /**< The plane's height under the box, */
    int32_t end[LANES];                /**< and where its feet end if it follows that. */
    lane_move move;
    const double *planes[LANES];
    unsigned clear, descends, follows;
} ramp_moves;

ALWAYS_INLINE void copy_lane(lane_i32 *to, int to_lane, const lane_i32 *from, unsigned from_lane) {
    copy_word((int32_t *)to + to_lane, (const int32_t *)from + from_lane);
}

ALWAYS_INLINE void read_ramps(const summary *sum, int at, ramp_moves *to) {
    const piece_table *table = &sum->job->scene.blocks->pieces;
    for (int i = 0; i < LANES; i++) {
        const unsigned row = (unsigned)sum->ramps.row[at + i], lane = row % LANES;
        const lane_move *from = &sum->moves[row / LANES];
        const uint32_t span = table->spans[sum->ramps.first[at + i]];
        to->planes[i] = (const double *)table->pieces[span >> SPAN_FIRST_SHIFT].hull->planes;
        copy_lane(&to->move.options, i, &from->options, lane);
        copy_lane(&to->move.step, i, &from->step, lane);
        FOR_AXES (a) {
            copy_lane(&to->move.start.local[a], i, &from->start.local[a], lane);
            copy_lane(&to->move.half[a], i, &from->half[a], lane);
            copy_lane(&to->move.motion[a], i, &from->motion[a], lane);
        }
    }
}

/** As round_towards() does upwards. Clears `sure` where other rounding could change that. */
ALWAYS_INLINE wide round_up(wide steps, wide_mask *sure) {
    const wide biased = wide_min(wide_max(steps, -4.0 * GRID_ONE), 4.0 * GRID_ONE) + ROUNDING_BIAS,
               rounded = wide_round(biased, 1.0);
    *sure &= wide_less(wide_abs(biased - rounded), 0.499);
    return rounded;
}

ALWAYS_INLINE void meet_planes(const outlines *found, wide ground_cosine, int at,
                               ramp_moves *ramps) {
    const lane_move *move = &ramps->move;
    const wide_mask by_axes =
        wide_nonzero(wide_load_flags((const int32_t *)&move->options + at) & OPTION_AXES);
    wide plane[4], center[3], half[3], motion[3], gain[3];
    wide_gather_quads(ramps->planes + at, plane);
    FOR_AXES (a) {
        center[a] = wide_of_lanes(&move->start.local[a], at) -
                    wide_of_lanes(&found->cell[a], at) * GRID_ONE;
        half[a] = wide_of_lanes(&move->half[a], at);
        motion[a] = wide_of_lanes(&move->motion[a], at);
        gain[a] = motion[a] * plane[a];
    }
    const wide gap = wide_dot(plane, center) - box_reach(plane, half) - plane[3] * GRID_ONE,
               across = gain[0] + gain[2], uphill = wide_min(gain[0], 0.0) + wide_min(gain[2], 0.0),
               closing = wide_select(by_axes, uphill, across) + wide_min(gain[1], 0.0);
    ramps->clear |= wide_bits(wide_greater(gap + wide_min(closing, 0.0), GRID_CONTACT + RAMP_DOUBT))
                    << at;

    const wide drop = 1.0 / wide_max(plane[1], STEEPEST_RAMP), feet = center[1] - half[1],
               height = feet - gap * drop, landed = wide_min(height, feet);
    wide_mask sure = wide_at_least(plane[1], STEEPEST_RAMP);
    const wide start = round_up(height, &sure), rise = height - landed - across * drop,
               step = round_up(rise, &sure);
    wide_store_i32(ramps->start + at, start);
    wide_store_i32(ramps->end + at,
                   round_up(landed + wide_select(by_axes, step, -across * drop), &sure));
    ramps->descends |= wide_bits(sure & by_axes & wide_equal(uphill, 0.0)) << at;

    /* A slide must have some way left to go after it lands, or none at all. */
    const wide sunk = -(gap + gain[1] + wide_select(by_axes, 0.0, across)),
               sideways = wide_abs(motion[0]) + wide_abs(motion[2]);
    const wide_mask steps = wide_equal(gain[0] * gain[2], 0.0) &
                            wide_greater(step, 2 * RAMP_DOUBT) &
                            wide_less(step + RAMP_DOUBT, wide_of_lanes(&move->step, at)),
                    slides =
                        wide_greater(sunk * sideways, closing * -16.0) | wide_equal(sideways, 0.0);
    ramps->follows |=
        wide_bits(sure & is_walkable(plane[1], ground_cosine) & wide_less(motion[1], 0.0) &
                  wide_at_least(feet, start) & wide_greater(sunk, RAMP_DOUBT) &
                  wide_less(rise, GRID_ONE - RAMP_DOUBT) &
                  ((by_axes & steps) | (~by_axes & slides)))
        << at;
}

ALWAYS_INLINE lane_mask is_near_multiple(lane_i32 value, int32_t unit) {
    return lane_at_most((value + RAMP_DOUBT) & (unit - 1), 2 * RAMP_DOUBT);
}

ALWAYS_INLINE lane_mask is_near_outlines(lane_i32 value) {
    return is_near_multiple(value, GRID_ONE / OUTLINE_ONE);
}

/** Where nothing that the batch or the row asks for sets it apart from a plain move. */
ALWAYS_INLINE lane_mask may_follow(const move_job *job, const lane_move *move, lane_i32 height) {
    const lane_mask falls = lane_greater(move->start.local[1] - move->half[1], height);
    lane_mask may = mask_without(
        mask_where(!job->in.movers && !asks_about_ground(job)),
        has_option(move, OPTION_SNAPS | OPTION_GUARDS | (job->out.stepped ? OPTION_AXES : 0)) |
            (falls & has_option(move, OPTION_WAS_GROUNDED)));
    /* A slide that leaves a piece just before its goal may stop there. */
    for (int a = 0; a < 3; a += 2) {
        const lane_i32 back =
            lane_select(lane_less(move->motion[a], 0), move->half[a], -move->half[a]);
        may = mask_without(may, is_near_outlines(move->start.local[a] + move->motion[a] + back) &
                                    lane_nonzero(move->motion[a]));
    }
    return may;
}

/** Where a ramp's bounds lie under the box's core, wherever it `goes`. */
ALWAYS_INLINE lane_mask lies_under(const outlines *found, const lane_move *move, lane_mask goes) {
    lane_mask under = mask_where(true);
    for (int a = 0; a < 3; a += 2) {
        const lane_i32 core = move->half[a] - GRID_TOUCH, motion = lane_keep(goes, move->motion[a]);
        under &= lane_at_most(low_side_of_outline(found, 0, a),
                              move->start.local[a] + lane_min(motion, 0) + core) &
                 lane_greater(high_side_of_outline(found, 0, a),
                              move->start.local[a] + lane_max(motion, 0) - core);
    }
    return under;
}

/** What a vector of hulls adds to the summary. */
typedef struct ramp_notes {
    _Alignas(64) int32_t highest[LANES];
    int32_t top[LANES], end[LANES], facing[LANES];
} ramp_notes;

/** Those with no `top` are as any other piece. Of the rest, a row's must all be one ramp. */
ALWAYS_INLINE void keep_notes(summary *sum, const int32_t *rows, int count,
                              const ramp_notes *notes) {
    for (int i = 0; i < count; i++) {
        const int32_t row = rows[i];
        const bool differs =
            (notes->top[i] != NO_TOP) & (sum->ramp_top[row] != NO_TOP) &
            ((notes->top[i] != sum->ramp_top[row]) | (notes->end[i] != sum->ramp_end[row]));
        sum->highest[row] =
            (int32_t)max_i64(sum->highest[row], differs ? IN_THE_WAY : notes->highest[i]);
        sum->ramp_top[row] = (int32_t)max_i64(sum->ramp_top[row], notes->top[i]);
        sum->ramp_end[row] = (int32_t)max_i64(sum->ramp_end[row], notes->end[i]);
        sum->near_hulls[row] = notes->facing[i];
    }
}

ALWAYS_INLINE void judge_ramps(const move_job *job, const outlines *found, const ramp_moves *ramps,
                               ramp_notes *notes) {
    const lane_move *move = &ramps->move;
    const lane_i32 start = lane_load(ramps->start) + found->cell[1] * GRID_ONE,
                   end = lane_load(ramps->end) + found->cell[1] * GRID_ONE,
                   limit = high_side_of_outline(found, 0, 1);
    const lane_mask clear = mask_from_bits(ramps->clear);
    /* Its top must be clearly apart from any outline's, and the box's head from any cube's side. */
    const lane_mask on_plane = mask_without(
        found->exact & lane_less(start, limit),
        clear | is_near_outlines(start) | is_near_multiple(start + 2 * move->half[1], GRID_ONE));
    const lane_mask descends = on_plane & mask_from_bits(ramps->descends) &
                               lands_at_start(job, move->options),
                    follows = mask_without(on_plane & mask_from_bits(ramps->follows) &
                                               lane_less(end, limit) & may_follow(job, move, start),
                                           is_near_outlines(end));
    const lane_i32 top = lane_select(follows, lane_min(start, end), start);
    lane_spill(notes->highest,
               lane_select(descends | follows,
                           top * 2 + lane_flag(lies_under(found, move, follows), 1),
                           lane_select(clear, lane_int(NO_TOP), as_no_box(limit * 2))));
    lane_spill(notes->top, lane_select(descends | follows, top,
                                       lane_select(clear, lane_int(NO_TOP + 1), NO_TOP)));
    lane_spill(notes->end, lane_select(follows, end, NO_TOP));
    lane_spill(notes->facing, (found->plane[0] & 0xFFFF) | found->plane[1] << 16 | 1);
}

void sum_up_ramps(summary *sum) {
    cell_queue *waiting = &sum->ramps;
    if (waiting->count == 0) {
        return;
    }
    const wide ground_cosine = cosine_of_degrees(wide_number(sum->job->mover.max_slope));
    lane_store(waiting->row + waiting->count, lane_int(waiting->row[0]));
    lane_store(waiting->first + waiting->count, lane_int(waiting->first[0]));
    for (int at = 0; at < waiting->count; at += LANES) {
        outlines found;
        ramp_moves ramps;
        ramp_notes notes;
        found.row = waiting->row + at;
        found.present = mask_first(waiting->count - at);
        load_cells(waiting, at, found.cell);
        load_outlines(&sum->finder, waiting->first + at, &found);
        read_ramps(sum, at, &ramps);
        ramps.clear = ramps.descends = ramps.follows = 0;
        UNROLLED
        for (int half = 0; half < LANES; half += WIDE) {
            meet_planes(&found, ground_cosine, half, &ramps);
        }
        judge_ramps(sum->job, &found, &ramps, &notes);
        keep_notes(sum, found.row, (int)min_i64(waiting->count - at, LANES), &notes);
    }
    waiting->count = 0;
}
