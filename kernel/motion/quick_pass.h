/* The quick pass: a short cut for the moves that meet only plain cubes, or else only their floor.
 * Cubes stay bits. Of everything else that is near a row, it keeps just the highest top. */
#ifndef TUFF_MOTION_QUICK_PASS_H
#define TUFF_MOTION_QUICK_PASS_H

#include "broad/outlines.h"
#include "broad/queue.h"
#include "motion/job.h"

/** How many rows share a search. */
#define SPAN_ROWS 256
#define SPAN_VECTORS (SPAN_ROWS / LANES)
/** The `highest` of a row with nothing near. */
#define NO_TOP INT32_MIN
/** Above every box that the quick pass takes, and small enough to double. */
#define OUT_OF_REACH (63 * GRID_ONE)
/** A `highest` that leaves its row to the full pass. */
#define IN_THE_WAY ((OUT_OF_REACH + 1) * 2)

/** A vector of moves, in grid steps. */
typedef struct lane_move {
    lane_place start;
    lane_i32 half[3], motion[3];
    lane_i32 options, step;
    lane_i32 corner[3], cubes[PROBE_WIDTH]; /**< As in a probe. */
    lane_i32 support[3]; /**< The cell that it ends on, if that is wanted and it is `supported`. */
    lane_i32 sensed, near_sensors; /**< As in the summary, for the fluids that the bits tell. */
    lane_mask wanted, supported;
    lane_mask has_headroom; /**< No block is in the cells of its head, or in those above. */
    lane_mask sure;         /**< Cleared where it takes the full pass. */
    lane_i32 refused;       /**< As in the tile. */
    bool is_narrow;         /**< As a lane_body. */
    bool is_near_others;    /**< Some lane has a part in the summary. */
    bool is_described;      /**< The summary and the tile have its rows, for pieces of any kind. */
} lane_move;

/** What lies near each row of a span apart from plain cubes, measured from its chunk's corner. */
typedef struct summary {
    search finder;
    const move_job *job;
    /** The outline_limits of all that it may touch, and of what its core is over all the way. The
     *  first is below zero for a row that is too large for outlines. */
    quad limits[SPAN_ROWS];
    /** The least and most X, and the same for Z, of those two. */
    quad reach[SPAN_ROWS], footprint[SPAN_ROWS];
    /** The least and most Y: of all that it may touch, and of its core at the start. */
    quad heights[SPAN_ROWS];
    /** Twice the highest top, plus one if that is a floor: a plain box under the footprint. */
    _Alignas(64) int32_t highest[SPAN_ROWS];
    /** The layers of the sensors that it starts in, and of those that it may touch. */
    int32_t sensed[SPAN_ROWS], near_sensors[SPAN_ROWS];
    /** Odd where the bounds of a hull are in reach, with the X and Z of one's outline's normal in
     * its halves. */
    int32_t near_hulls[SPAN_ROWS];
    /** Where a ramp has been taken for a floor: its top, and where the feet end if they follow it.
     *  Otherwise NO_TOP. A hull that the row clears has a top just above that. */
    int32_t ramp_top[SPAN_ROWS], ramp_end[SPAN_ROWS];
    cell_queue ramps; /**< The sloped outlines in reach, with their ids in `first`. */
    lane_move moves[SPAN_VECTORS];
} summary;

#define begin_summary LANE_NAME(begin_summary)
#define describe_rows LANE_NAME(describe_rows)
#define sum_up_ramps LANE_NAME(sum_up_ramps)
#define sum_up_ships LANE_NAME(sum_up_ships)

void begin_summary(summary *sum, const move_job *job, tile *rows);
/** Readies the vector that begins at row `done` for candidates. It must have been opened. */
void describe_rows(summary *sum, int done);
/** Empties `ramps`. */
void sum_up_ramps(summary *sum);
/** Leaves the rows that are near a piece of a ship to the full pass. */
void sum_up_ships(summary *sum, const row_list *list);

ALWAYS_INLINE lane_mask has_option(const lane_move *move, int32_t option) {
    return lane_nonzero(move->options & option);
}

/** All that the move can touch, and the ground just under that. */
ALWAYS_INLINE void reach_of(const lane_move *move, lane_i32 low[3], lane_i32 high[3]) {
    FOR_AXES (a) {
        low[a] = move->start.local[a] + lane_min(move->motion[a], 0) - move->half[a] -
                 (a == 1 ? GRID_CONTACT + 1 : 0);
        high[a] = move->start.local[a] + lane_max(move->motion[a], 0) + move->half[a];
    }
}

/** What is not a box counts as a step higher, so that it is never taken for level ground. */
ALWAYS_INLINE lane_i32 as_no_box(lane_i32 highest) {
    return (highest | 1) + 1;
}

/** In axes mode a floor matters only where the box comes down, unless more is asked about it. */
ALWAYS_INLINE lane_mask lands_at_start(const move_job *job, lane_i32 options) {
    return lane_equal(options & (OPTION_AXES | OPTION_SNAPS | OPTION_GUARDS), OPTION_AXES) &
           mask_where(!asks_about_ground(job));
}

/** The first and last step that its core is over all the way. On Y, those of its core at the start.
 */
ALWAYS_INLINE void footprint_of(const move_job *job, const lane_move *move, lane_i32 first[3],
                                lane_i32 last[3]) {
    const lane_mask only_at_start = lands_at_start(job, move->options);
    FOR_AXES (a) {
        const lane_i32 core = move->half[a] - GRID_TOUCH,
                       motion = a == 1 ? lane_int(0)
                                       : lane_select(only_at_start, lane_int(0), move->motion[a]);
        first[a] = move->start.local[a] + lane_max(motion, 0) - core;
        last[a] = move->start.local[a] + lane_min(motion, 0) + core;
    }
}

/** Gives a vector of rows an empty summary, and readies it for the outlines near its `small` rows.
 */
ALWAYS_INLINE void open_summary(summary *sum, int done, lane_mask small) {
    lane_move *move = &sum->moves[done / LANES];
    lane_i32 low[3], high[3], first[3], last[3];
    reach_of(move, low, high);
    footprint_of(sum->job, move, first, last);
    FOR_AXES (a) {
        high[a] -= 1;
    }
    first[1] = low[1];
    last[1] = high[1];
    const outline_limits reach = limits_of_steps(low, high),
                         footprint = limits_of_steps(first, last);
    lane_store_records(sum->limits + done, lane_select(small, reach.above & INT32_MAX, -1),
                       reach.below, footprint.above, footprint.below);
    store_whole_quads(sum->finder.rows->chunk + done, move->start.chunk, move->refused);
    lane_store(sum->highest + done, lane_int(NO_TOP));
    lane_store(sum->ramp_top + done, lane_int(NO_TOP));
    lane_store(sum->ramp_end + done, lane_int(NO_TOP));
    lane_store(sum->sensed + done, lane_int(0));
    lane_store(sum->near_sensors + done, lane_int(0));
    lane_store(sum->near_hulls + done, lane_int(0));
    move->is_near_others = true;
    move->is_described = false;
}

ALWAYS_INLINE lane_i32 load_flags(const uint16_t *array, lane_rows rows) {
    int32_t words[LANES] = {0};
    for (int i = 0; i < rows.count; i++) {
        uint16_t flags;
        READ_ROW(flags, array, rows.first + (size_t)i);
        words[i] = flags;
    }
    return lane_load(words);
}

#endif
