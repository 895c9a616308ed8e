/* The mover among plain cubes, in lanes. One probe brings all the cells that a move can touch into
 * registers, and the rest is arithmetic on those bits and on whole grid steps. It gives the full
 * pass's results to the bit, and gives up on any lane where that is in doubt. */
#ifndef TUFF_MOTION_CUBES_H
#define TUFF_MOTION_CUBES_H

#include <float.h>

#include "broad/probe.h"
#include "motion/job.h"

/** Cells and centres are counted from the probe's corner. */
typedef struct lane_body {
    /** As in the probe. If no move spans more than two cells along X or Z, as a walker's does not,
     *  it is `narrow`: the first word then has all four columns, by X and then by Z. */
    lane_i32 cubes[PROBE_WIDTH];
    bool narrow; /**< A constant. */
    lane_i32 at[3], half[3];
    lane_i32 low[3], high[3]; /**< The cells of its core. */
    lane_mask blocked[3];
} lane_body;

ALWAYS_INLINE void place_body(lane_body *box, int axis, lane_i32 at) {
    box->at[axis] = at;
    box->low[axis] = (at - (box->half[axis] - GRID_TOUCH)) >> GRID_BITS;
    box->high[axis] = (at + (box->half[axis] - GRID_TOUCH)) >> GRID_BITS;
}

/** In a narrow word, the columns in the first cell along X or Z. */
#define FIRST_COLUMNS(axis) ((axis) == 0 ? 0x00FF00FF : 0x0000FFFF)

/** Those from one cell to another. */
ALWAYS_INLINE lane_i32 narrow_columns(int axis, lane_i32 low, lane_i32 high) {
    return ((low - 1) >> 31 & FIRST_COLUMNS(axis)) | (-high >> 31 & ~FIRST_COLUMNS(axis));
}

/** The cubes from one Z to another, in one word. */
ALWAYS_INLINE lane_i32 cubes_across(const lane_body *box, lane_i32 low, lane_i32 high) {
    if (box->narrow) {
        return box->cubes[0] & narrow_columns(2, low, high);
    }
    lane_i32 merged = lane_int(0);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        merged |= lane_keep(lane_at_most(low, z) & lane_at_least(high, z), box->cubes[z]);
    }
    return merged;
}

/** The columns of such a word from one X to another. */
ALWAYS_INLINE lane_i32 columns_across(const lane_body *box, lane_i32 low, lane_i32 high) {
    return box->narrow ? narrow_columns(0, low, high) : bits_for_x(low, high);
}

ALWAYS_INLINE lane_mask has_cubes(const lane_body *box) {
    return lane_nonzero(box->narrow
                            ? box->cubes[0]
                            : box->cubes[0] | box->cubes[1] | box->cubes[2] | box->cubes[3]);
}

ALWAYS_INLINE lane_mask any_cube_in(const lane_body *box, const lane_i32 low[3],
                                    const lane_i32 high[3]) {
    return lane_share_bits(cubes_across(box, low[2], high[2]) &
                               columns_across(box, low[0], high[0]),
                           bits_for_y(low[1], high[1]));
}

/** Which layers along an axis hold a cube in line with the box: a bit each, or on X a byte. */
ALWAYS_INLINE lane_i32 layers_in_line(const lane_body *box, int axis) {
    if (axis == 2) {
        lane_i32 section =
                     bits_for_x(box->low[0], box->high[0]) & bits_for_y(box->low[1], box->high[1]),
                 layers = lane_int(0);
        UNROLLED
        for (int z = 0; z < PROBE_WIDTH; z++) {
            layers |= lane_flag(lane_nonzero(box->cubes[z] & section), 1 << z);
        }
        return layers;
    }
    lane_i32 word = cubes_across(box, box->low[2], box->high[2]);
    return axis == 0 ? word & bits_for_y(box->low[1], box->high[1])
                     : merge_columns(word & columns_across(box, box->low[0], box->high[0]));
}

/** gap_to_cube() along X or Z, where there is only one face to cross. */
ALWAYS_INLINE lane_i32 gap_to_middle(const lane_body *box, int axis, lane_mask forward) {
    const lane_i32 ahead =
                       box->cubes[0] & bits_for_y(box->low[1], box->high[1]) &
                       lane_select(forward, lane_int(~FIRST_COLUMNS(axis)), FIRST_COLUMNS(axis)),
                   gap = lane_select(forward, GRID_ONE - box->at[axis], box->at[axis] - GRID_ONE) -
                         box->half[axis];
    return lane_select(
        lane_share_bits(ahead, narrow_columns(2 - axis, box->low[2 - axis], box->high[2 - axis])),
        gap, INT32_MAX);
}

/** The gap from the box's face to the next cube on an axis. Huge when there is none. */
ALWAYS_INLINE lane_i32 gap_to_cube(const lane_body *box, int axis, lane_mask forward) {
    if (box->narrow && axis != 1) {
        return gap_to_middle(box, axis, forward);
    }
    const int spacing = axis == 0 ? 3 : 0;
    lane_i32 layers = layers_in_line(box, axis);
    lane_i32 ahead = layers & -(lane_bit(box->high[axis] << spacing) << (axis == 0 ? 8 : 1)),
             behind = layers & (lane_bit(box->low[axis] << spacing) - 1);
    lane_i32 nearest = lane_select(forward, ahead & -ahead, behind),
             face = (lane_highest_bit(nearest) >> spacing) << GRID_BITS;
    lane_i32 gap = lane_select(forward, face - box->at[axis], box->at[axis] - face - GRID_ONE) -
                   box->half[axis];
    return lane_select(lane_nonzero(nearest), gap, INT32_MAX);
}

ALWAYS_INLINE lane_i32 gap_below(const lane_body *box) {
    return gap_to_cube(box, 1, mask_where(false));
}

ALWAYS_INLINE void shift_body(lane_body *box, int axis, lane_i32 motion) {
    lane_mask moves = lane_nonzero(motion), forward = lane_greater(motion, 0);
    if ((LANES == 1 || !box->narrow) && !mask_any(moves)) {
        return;
    }
    lane_i32 gap = gap_to_cube(box, axis, forward), length = lane_abs(motion),
             allowed = lane_min(lane_max(gap, 0), length);
    box->blocked[axis] |= moves & lane_less(gap, length);
    place_body(box, axis, box->at[axis] + lane_select(forward, allowed, -allowed));
}

/** Lanes with no motion stay as they are. */
ALWAYS_INLINE void shift_by_axes(lane_body *box, const lane_i32 motion[3]) {
    lane_mask z_first = lane_less(lane_abs(motion[0]), lane_abs(motion[2]));
    shift_body(box, 1, motion[1]);
    shift_body(box, 0, lane_select(z_first, lane_int(0), motion[0]));
    shift_body(box, 2, motion[2]);
    shift_body(box, 0, lane_select(z_first, motion[0], 0));
}

/** A slide in progress. The box is at `box->at + motion * time`, and a blocked axis has no motion.
 */
typedef struct lane_slide {
    lane_i32 motion[3];
    lane_f32 pace[3];         /**< Time for each grid step. */
    lane_i32 next[3], gap[3]; /**< The next layer of cells on each axis, and how far off it is. */
    lane_f32 last_touch, last_enter; /**< Of the latest stop. */
} lane_slide;

/** Tests the cells under a leading face: those that may be there while it crosses, and those that
 * must. */
ALWAYS_INLINE void test_crossing(const lane_body *box, const lane_slide *slide,
                                 const lane_mask on[3], lane_f32 touch, lane_f32 enter,
                                 lane_mask *possible, lane_mask *certain) {
    lane_i32 outer_low[3], outer_high[3], inner_low[3], inner_high[3], inverted = lane_int(0);
    FOR_AXES (a) {
        lane_f32 speed = lane_to_f32(slide->motion[a]);
        lane_i32 from = lane_truncate(speed * touch), to = lane_truncate(speed * enter),
                 core = box->half[a] - GRID_TOUCH;
        /* A stop takes the box back by up to a touch, and the rest covers the floats' rounding. */
        lane_i32 margin = lane_flag(lane_nonzero(slide->motion[a]), GRID_TOUCH + 64);
        lane_i32 least = box->at[a] + lane_min(from, to) - margin,
                 most = box->at[a] + lane_max(from, to) + margin;
        outer_low[a] = lane_select(on[a], slide->next[a], lane_max((least - core) >> GRID_BITS, 0));
        outer_high[a] = lane_select(
            on[a], slide->next[a],
            lane_min((most + core) >> GRID_BITS, (a == 1 ? WORD_HEIGHT : PROBE_WIDTH) - 1));
        inner_low[a] = lane_select(on[a], slide->next[a], (most - core) >> GRID_BITS);
        inner_high[a] = lane_select(on[a], slide->next[a], (least + core) >> GRID_BITS);
        inverted |= inner_high[a] - inner_low[a];
    }
    *possible = any_cube_in(box, outer_low, outer_high);
    *certain = any_cube_in(box, inner_low, inner_high) & lane_at_least(inverted, 0);
}

ALWAYS_INLINE lane_slide begin_slide(const lane_body *box, const lane_i32 motion[3],
                                     lane_f32 landing) {
    lane_slide slide = {.last_touch = lane_float(0.0f), .last_enter = landing};
    FOR_AXES (a) {
        lane_mask forward = lane_greater(motion[a], 0);
        slide.motion[a] = motion[a];
        slide.pace[a] = 1.0f / lane_to_f32(lane_max(lane_abs(motion[a]), 1));
        slide.next[a] = lane_select(forward, box->high[a] + 1, box->low[a] - 1);
        slide.gap[a] = lane_select(forward, ((box->high[a] + 1) << GRID_BITS) - box->at[a],
                                   box->at[a] - (box->low[a] << GRID_BITS)) -
                       box->half[a];
    }
    return slide;
}

/** Takes each lane's next crossing into a layer of cells. Returns whether any had one, and clears
 *  from `sure` those that were too close to call. */
ALWAYS_INLINE bool take_crossing(lane_body *box, lane_slide *slide, lane_mask *sure) {
    lane_f32 enters[3];
    FOR_AXES (a) {
        lane_mask crosses = lane_less(lane_max(slide->gap[a], 0), lane_abs(slide->motion[a]));
        /* One step more covers the core's nudge. */
        enters[a] = lane_select(
            crosses, lane_to_f32(slide->gap[a] + (GRID_TOUCH + 1)) * slide->pace[a], FLT_MAX);
    }
    lane_f32 enter = lane_min(lane_min(enters[0], enters[1]), enters[2]), touch = lane_float(0.0f);
    lane_mask active = *sure & lane_less(enter, FLT_MAX), on[3], taken = mask_where(false),
              possible, certain;
    if (!mask_any(active)) {
        return false;
    }
    FOR_AXES (a) {
        on[a] = mask_without(active & lane_equal(enters[a], enter), taken);
        taken |= on[a];
        touch = lane_select(on[a], lane_to_f32(lane_max(slide->gap[a], 0)) * slide->pace[a], touch);
    }
    test_crossing(box, slide, on, touch, lane_min(enter, 1.0f), &possible, &certain);
    /* Two stops at once are only sure to leave the box flush with both when it began so. */
    lane_mask apart = lane_greater(touch, slide->last_enter * (1.0f + 0x1p-18f)) |
                      lane_equal(touch + slide->last_touch, 0.0f);
    lane_mask stops = active & certain & apart;
    *sure = mask_without(
        *sure, active & (mask_without(possible, stops) | lane_at_least(enter, 1.0f - 0x1p-18f)));
    slide->last_touch = lane_select(stops, touch, slide->last_touch);
    slide->last_enter = lane_select(stops, enter, slide->last_enter);
    FOR_AXES (a) {
        lane_mask here = on[a] & stops, forward = lane_greater(slide->motion[a], 0);
        lane_i32 travel = lane_select(here, lane_max(slide->gap[a], 0), 0);
        box->at[a] += lane_select(forward, travel, -travel);
        box->blocked[a] |= here;
        slide->motion[a] = lane_select(here, lane_int(0), slide->motion[a]);
        slide->gap[a] += lane_flag(on[a], GRID_ONE);
        slide->next[a] += lane_select(on[a], lane_select(forward, lane_int(1), -1), 0);
    }
    return true;
}

/** The commonest crossing, without the search for it: a box that is pressed onto a cube, and cannot
 *  go GRID_CONTACT sideways before its core is in that. */
ALWAYS_INLINE void stop_on_cube(lane_body *box, lane_slide *slide) {
    lane_i32 low[3], high[3];
    lane_mask stops = lane_equal(slide->gap[1], 0) & lane_less(slide->motion[1], -4 * GRID_TOUCH);
    low[1] = high[1] = slide->next[1];
    for (int a = 0; a < 3; a += 2) {
        const lane_i32 inner = box->half[a] - GRID_CONTACT;
        low[a] = (box->at[a] - inner) >> GRID_BITS;
        high[a] = (box->at[a] + inner) >> GRID_BITS;
        stops &= lane_greater(lane_min(inner, slide->gap[a] - GRID_CONTACT), 0) &
                 lane_less(lane_abs(slide->motion[a]) >> 7, -slide->motion[1]);
    }
    stops &= any_cube_in(box, low, high);
    box->blocked[1] |= stops;
    slide->motion[1] = lane_select(stops, lane_int(0), slide->motion[1]);
    slide->last_enter = lane_select(stops, (GRID_TOUCH + 1.0f) * slide->pace[1], slide->last_enter);
}

/** Where any cube lies in the bounds of what is left of a slide. */
ALWAYS_INLINE lane_mask may_meet_cubes(const lane_body *box, const lane_slide *slide) {
    lane_i32 low[3], high[3];
    FOR_AXES (a) {
        const lane_i32 motion = slide->motion[a], goal = box->at[a] + motion;
        low[a] = lane_select(lane_less(motion, 0), (goal - box->half[a]) >> GRID_BITS, box->low[a]);
        high[a] =
            lane_select(lane_greater(motion, 0), (goal + box->half[a]) >> GRID_BITS, box->high[a]);
    }
    return any_cube_in(box, low, high);
}

/** Lanes with no motion stay as they are. `landing` is when the core would have entered a floor
 * that is no cube, or below zero. Returns those of `sure` that it could decide. */
ALWAYS_INLINE lane_mask slide_body(lane_body *box, const lane_i32 motion[3], lane_f32 landing,
                                   lane_mask sure) {
    lane_slide slide = begin_slide(box, motion, landing);
    stop_on_cube(box, &slide);
    lane_mask crossing = sure & may_meet_cubes(box, &slide);
    sure ^= crossing;
    while (mask_any(crossing) && take_crossing(box, &slide, &crossing)) {
    }
    sure |= crossing;
    FOR_AXES (a) {
        place_body(box, a, box->at[a] + slide.motion[a]);
    }
    return sure;
}

#endif
