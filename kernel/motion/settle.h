/* The second half of the quick pass: moves a vector of rows among their cubes, gives up those that
 * the full pass might move otherwise, and writes out the rest. */
#ifndef TUFF_MOTION_SETTLE_H
#define TUFF_MOTION_SETTLE_H

#include "motion/cubes.h"
#include "motion/quick_pass.h"

/** Cube tops are a whole block apart, so from on or just above one, a step this low climbs none. */
#define CUBE_STEP (GRID_ONE - 2 * GRID_CONTACT)

/** The highest thing near a box that is no plain cube, measured as the box is. */
typedef struct lane_ledge {
    lane_i32 top;
    lane_mask holds; /**< It is a floor that the box rests or lands on. */
} lane_ledge;

ALWAYS_INLINE lane_i32 feet_of(const lane_body *box) {
    return box->at[1] - box->half[1];
}

ALWAYS_INLINE lane_body body_of(const lane_move *move, bool narrow) {
    lane_body box;
    box.narrow = narrow;
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        box.cubes[z] = move->cubes[z];
    }
    if (narrow) {
        box.cubes[0] |= box.cubes[1] << 16;
    }
    FOR_AXES (a) {
        box.half[a] = move->half[a];
        box.blocked[a] = mask_where(false);
        place_body(&box, a, move->start.local[a] - move->corner[a] * GRID_ONE);
    }
    return box;
}

/** A fall that ends less than two touches into the floor is left out, as the core may get there
 * only past the goal. So is a slide that lands among cubes, for which the time of landing matters.
 */
ALWAYS_INLINE lane_ledge find_ledge(const lane_move *move, const lane_body *start,
                                    lane_i32 highest) {
    const lane_i32 top = lane_max(highest >> 1, -32 * GRID_ONE) - move->corner[1] * GRID_ONE,
                   gap = feet_of(start) - top;
    const lane_mask falls =
        lane_at_most(move->motion[1] + gap, -2 * GRID_TOUCH) &
        (lane_equal(gap, 0) | mask_not(has_cubes(start)) | has_option(move, OPTION_AXES));
    return (lane_ledge){top, lane_nonzero(highest & 1) & lane_at_least(gap, 0) &
                                 (falls | lane_equal(gap | move->motion[1], 0))};
}

/** Returns where it could decide. */
ALWAYS_INLINE lane_mask travel(const lane_move *move, const lane_ledge *ledge, lane_mask sure,
                               lane_body *box) {
    const lane_mask by_axes = sure & has_option(move, OPTION_AXES),
                    slides = mask_without(sure, by_axes);
    const lane_i32 wish[3] = {move->motion[0],
                              lane_select(ledge->holds, ledge->top - feet_of(box), move->motion[1]),
                              move->motion[2]};
    const lane_mask lands = ledge->holds & lane_less(move->motion[1], 0);
    lane_i32 motion[3];
    if (mask_any(by_axes)) {
        FOR_AXES (a) {
            motion[a] = lane_keep(by_axes, wish[a]);
        }
        shift_by_axes(box, motion);
    }
    if (mask_any(slides)) {
        lane_f32 landing = lane_float(-1.0f);
        FOR_AXES (a) {
            motion[a] = lane_keep(slides, wish[a]);
        }
        if (mask_any(lands)) {
            landing = lane_select(
                lands, (GRID_TOUCH + 1.0f) / lane_to_f32(lane_max(-move->motion[1], 1)), landing);
        }
        sure = by_axes | slide_body(box, motion, landing, slides);
    }
    box->blocked[1] |= lands;
    return sure;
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

/** Where a ledge is in the way, or is near the feet of a box that may step or does not simply stand
 *  level with it. */
ALWAYS_INLINE lane_mask ledge_matters(const move_job *job, const lane_move *move,
                                      const lane_ledge *ledge, const lane_body *start,
                                      const lane_body *end, lane_mask may_step) {
    const lane_i32 feet = feet_of(end), lowest = lane_min(feet_of(start), feet);
    const lane_mask near = lane_at_least(ledge->top, lowest - GRID_CONTACT),
                    level = lane_equal(feet, feet_of(start));
    if (!mask_any(near)) {
        return near;
    }
    const lane_i32 gap = gap_below(end), first_gap = gap_below(start);
    const lane_mask on_ledge =
        ledge->holds & lane_equal(feet, ledge->top) & lane_at_least(lane_min(gap, first_gap), 0);
    const lane_mask on_cube = mask_without(level & lane_equal(gap | first_gap, 0), ledge->holds) &
                              (end->blocked[1] | lane_equal(move->motion[1], 0));
    const lane_mask stands = (on_ledge | on_cube) & mask_where(!names_support(job));
    const lane_i32 next_top = GRID_ONE - (feet & (GRID_ONE - 1));
    const lane_mask no_top = level & lane_greater(next_top, move->step + 4 * GRID_TOUCH);
    return near &
           (lane_greater(ledge->top, lowest) | mask_not(stands | lane_greater(move->motion[1], 0)) |
            mask_without(may_step, no_top));
}

/** Where it may have to step, snap, stop at an edge or stay on its rim. */
ALWAYS_INLINE lane_mask options_matter(const lane_move *move, const lane_ledge *ledge,
                                       const lane_body *start, const lane_body *end,
                                       lane_mask may_step, lane_mask on_ground) {
    const lane_mask lands = end->blocked[1] & lane_less(move->motion[1], 0);
    lane_mask matters =
        may_step &
        (lane_greater(move->step, lane_min(2 * move->half[1] - 8 * GRID_TOUCH, CUBE_STEP)) |
         mask_without(has_option(move, OPTION_WAS_GROUNDED), lands));
    matters |= has_option(move, OPTION_WAS_GROUNDED) & lane_less(end->at[1], start->at[1]);
    if (mask_any(has_option(move, OPTION_SNAPS | OPTION_GUARDS))) {
        const lane_mask sinks = lane_at_most(move->motion[1], 0);
        const lane_mask stays = (ledge->holds & lane_equal(feet_of(start), ledge->top)) |
                                keeps_footing(*start, move->motion);
        matters |= mask_without(has_option(move, OPTION_SNAPS) & sinks, on_ground) &
                   lane_at_most(gap_below(start), GRID_CONTACT);
        matters |= mask_without(has_option(move, OPTION_GUARDS) & sinks, stays);
    }
    return matters;
}

/** Takes the boxes that follow a ramp to their goals, where nothing else is in the way, and returns
 *  those. Clears from `sure` all others that a ramp may treat otherwise than a floor. */
ALWAYS_INLINE lane_mask follow_ramps(const lane_move *move, const summary *sum, int done,
                                     const lane_body *start, lane_body *end, lane_mask *sure) {
    const lane_i32 top = lane_load(sum->ramp_top + done), last = lane_load(sum->ramp_end + done);
    /* A piece of any kind may lie just under a ramp. */
    const lane_mask alone = mask_where(!move->is_described);
    *sure &= lane_equal(last, NO_TOP) & (alone | lane_at_most(top, NO_TOP + 1));
    lane_mask follows = move->sure & alone & move->has_headroom & lane_greater(last, NO_TOP) &
                        lane_equal(lane_load(sum->highest + done), top * 2 + 1);
    if (!mask_any(follows)) {
        return follows;
    }
    const lane_i32 goal[3] = {start->at[0] + move->motion[0],
                              last - move->corner[1] * GRID_ONE + start->half[1],
                              start->at[2] + move->motion[2]};
    const lane_i32 lowest = (top >> GRID_BITS) - move->corner[1];
    follows &= lane_equal(start->cubes[0] & bits_for_y(lowest & 7, lane_int(WORD_HEIGHT - 1)), 0) &
               lane_within(lowest, WORD_HEIGHT);
    FOR_AXES (a) {
        end->at[a] = lane_select(follows, goal[a], end->at[a]);
        end->blocked[a] =
            a == 1 ? end->blocked[a] | follows : mask_without(end->blocked[a], follows);
    }
    return follows;
}

/** The cube under the centre if there is one, and else the first. A box that went off an edge in
 *  axes mode is supported by what it left. */
ALWAYS_INLINE void find_support(lane_move *move, const lane_body *start, const lane_body *end,
                                lane_mask on_ground) {
    lane_i32 low[3], high[3], cubes[PROBE_WIDTH], cell[3], middle[3];
    FOR_AXES (a) {
        low[a] = lane_select(on_ground, end->low[a], start->low[a]);
        high[a] = lane_select(on_ground, end->high[a], start->high[a]);
        middle[a] = lane_select(on_ground, end->at[a], start->at[a]) >> GRID_BITS;
    }
    middle[1] = end->low[1] - 1;
    const lane_mask underfoot = any_cube_in(end, middle, middle);
    const lane_i32 layer = bits_for_x(low[0], high[0]) & bits_for_y(middle[1], middle[1]);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        cubes[z] =
            lane_keep(lane_at_most(low[2], z) & lane_at_least(high[2], z), move->cubes[z] & layer);
    }
    first_cell(move->corner, cubes, cell);
    FOR_AXES (a) {
        move->support[a] = lane_select(underfoot, middle[a] + move->corner[a], cell[a]);
    }
}

/** Returns where it has met at most one wall, so that their order cannot matter. */
ALWAYS_INLINE lane_mask store_walls(const move_job *job, lane_rows rows, const lane_move *move,
                                    const lane_body *end) {
    lane_f32 normal[3];
    lane_i32 walls = lane_int(0);
    FOR_AXES (a) {
        const lane_mask forward = lane_greater(move->motion[a], 0),
                        met = move->sure & end->blocked[a] & (forward | mask_where(a != 1));
        normal[a] = lane_select(met, lane_select(forward, lane_float(-1.0f), 1.0f), 0.0f);
        walls += lane_flag(met, 1);
    }
    store_vectors(&job->wall_normal, rows, mask_where(true), normal);
    return lane_at_most(walls, 1);
}

/** Returns where the velocity that was given is finite. */
ALWAYS_INLINE lane_mask store_velocity(const move_job *job, lane_rows rows, const lane_move *move,
                                       const lane_body *end, lane_mask grounded, lane_mask sure) {
    lane_f32 velocity[3];
    load_vectors(&job->in.velocity, rows, (tuff_vec3){0}, velocity);
    FOR_AXES (a) {
        const lane_mask forward = lane_greater(move->motion[a], 0),
                        falls = lane_less(velocity[a], 0.0f);
        lane_mask ends = end->blocked[a] & ((forward & lane_greater(velocity[a], 0.0f)) |
                                            mask_without(falls, forward));
        ends |= a == 1 ? grounded & falls : ends;
        sure &= lane_at_most(lane_abs(velocity[a]), FLT_MAX);
        velocity[a] = lane_select(ends, lane_float(0.0f), velocity[a] + 0.0f);
    }
    store_vectors(&job->out.velocity, rows, sure, velocity);
    return sure;
}

ALWAYS_INLINE void store_move(const move_job *job, lane_rows rows, const lane_move *move,
                              const lane_body *end, lane_mask grounded, lane_mask sure) {
    lane_place center = move->start;
    lane_i32 flags = lane_flag(grounded, TUFF_MOVE_GROUNDED);
    FOR_AXES (a) {
        center.local[a] = end->at[a] + move->corner[a] * GRID_ONE;
        flags |=
            lane_keep(end->blocked[a], lane_select(lane_greater(move->motion[a], 0),
                                                   lane_int(2 << 2 * a), lane_int(1 << 2 * a)));
    }
    if (job->at_feet) {
        center.local[1] -= move->half[1];
    }
    store_places(&job->out.center, rows, sure, &center);
    if (job->previous_flags) {
        /* These may be the same array, which the full pass has still to read. */
        flags = lane_select(sure, flags, load_flags(job->previous_flags, rows));
    }
    store_elements(job->out.flags, 0, sizeof(uint16_t), rows, flags);
    if (job->out.ground_normal.x) {
        const lane_f32 zero = lane_float(0.0f);
        store_vectors(
            &job->out.ground_normal, rows, mask_where(true),
            (const lane_f32[3]){zero, lane_select(grounded & sure, lane_float(1.0f), 0.0f), zero});
    }
}

/** `done` is the vector's first row in the summary. Returns the lanes that are settled. */
ALWAYS_INLINE lane_mask settle_vector(const move_job *job, lane_rows rows, lane_move *move,
                                      const summary *sum, int done, bool narrow) {
    const lane_body start = body_of(move, narrow);
    lane_body end = start;
    lane_ledge ledge = {lane_int(0), mask_where(false)};
    lane_i32 sensed = move->sensed, near_sensors = move->near_sensors;
    lane_mask sure = mask_without(move->sure, any_cube_in(&start, start.low, start.high));
    if (move->is_near_others) {
        ledge = find_ledge(move, &start, lane_load(sum->highest + done));
        sensed |= lane_load(sum->sensed + done);
        near_sensors |= lane_load(sum->near_sensors + done);
    }
    sure &= lane_equal(near_sensors & ~sensed, 0);
    sure = travel(move, &ledge, sure, &end);
    const lane_mask by_axes = has_option(move, OPTION_AXES),
                    turned = end.blocked[0] | end.blocked[2],
                    may_step = turned & lane_nonzero(move->step);
    lane_mask on_ground = ledge.holds & lane_equal(feet_of(&end), ledge.top);
    if (names_support(job) || !mask_all(mask_without(by_axes, has_option(move, OPTION_SNAPS)))) {
        on_ground |= lane_at_most(gap_below(&end), GRID_TOUCH);
    }
    if (move->is_near_others) {
        sure = mask_without(sure, job->unsticks
                                      ? lane_greater(ledge.top, feet_of(&start))
                                      : ledge_matters(job, move, &ledge, &start, &end, may_step));
        /* A wall may turn it into a hull, and a step is tried at the top of a hull's bounds. */
        sure = mask_without(sure, turned & lane_nonzero(lane_load(sum->near_hulls + done)));
    }
    sure = mask_without(sure, options_matter(move, &ledge, &start, &end, may_step, on_ground));
    if (move->is_near_others) {
        const lane_mask followed = follow_ramps(move, sum, done, &start, &end, &sure);
        sure |= followed & lane_equal(near_sensors & ~sensed, 0);
        on_ground |= followed;
    }
    const lane_mask grounded = lane_at_most(move->motion[1], 0) &
                               ((by_axes & end.blocked[1]) | mask_without(on_ground, by_axes)) &
                               mask_where(!job->unsticks);
    if (job->wall_normal.x) {
        sure &= store_walls(job, rows, move, &end);
    }
    if (job->out.velocity.x || job->in.velocity.x != job->in.motion.x) {
        sure = store_velocity(job, rows, move, &end, grounded, sure);
    }
    store_move(job, rows, move, &end, grounded, sure);
    store_elements(job->out.sensed, 0, sizeof(tuff_layers), rows, lane_keep(sure, sensed));
    if (job->out.support_cell || job->out.support_block) {
        find_support(move, &start, &end, on_ground);
        move->supported = grounded & sure;
    }
    return sure;
}

#endif
