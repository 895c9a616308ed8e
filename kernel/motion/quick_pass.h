/* The quick pass: a short cut for the moves that meet only plain cubes, or else only their floor.
 * Cubes stay bits. Of everything else that is near a row, it keeps just the highest top. */
#ifndef TUFF_MOTION_QUICK_PASS_H
#define TUFF_MOTION_QUICK_PASS_H

#include "broad/queue.h"
#include "motion/job.h"

/** How many rows share a search. */
#define SPAN_ROWS 128
/** The `highest` of a row with nothing near. */
#define NO_TOP INT32_MIN

/** The movers' settings, as far as they matter here. */
enum { OPTION_AXES = 1, OPTION_SNAPS = 2, OPTION_GUARDS = 4, OPTION_WAS_GROUNDED = 8 };

/** A vector of moves, in grid steps. */
typedef struct lane_move {
    lane_place start;
    lane_i32 half[3], motion[3];
    lane_i32 options, step;
    lane_i32 corner[3], cubes[PROBE_WIDTH]; /**< As in a probe. */
    lane_i32 support[3]; /**< The cell that it ends on, if that is wanted and it is `supported`. */
    lane_i32 sensed, near_sensors; /**< As in the summary, for the fluids that the bits tell. */
    lane_mask wanted, supported;
    lane_mask sure;      /**< Cleared where it takes the full pass. */
    bool is_near_others; /**< Some lane has a part in the summary. */
} lane_move;

/** What lies near each row of a span apart from plain cubes, measured from its chunk's corner. */
typedef struct summary {
    search finder;
    const entity_motion *others;
    /** The least and most X, and the same for Z: of all that it may touch, and of what its core is
     *  over all the way. */
    quad reach[SPAN_ROWS], footprint[SPAN_ROWS];
    /** The least and most Y: of all that it may touch, and of its core at the start. */
    quad heights[SPAN_ROWS];
    /** Twice the highest top, plus one if that is a floor: a plain box under the footprint. */
    _Alignas(64) int32_t highest[SPAN_ROWS];
    /** The layers of the sensors that it starts in, and of those that it may touch. */
    int32_t sensed[SPAN_ROWS], near_sensors[SPAN_ROWS];
    /** Nonzero where the bounds of a hull are in reach. Only one that is itself has a top above. */
    int32_t near_hulls[SPAN_ROWS];
} summary;

#define sum_up LANE_NAME(sum_up)
#define sum_up_ships LANE_NAME(sum_up_ships)

/** A summary's collector. */
void sum_up(search *finder, const candidates *found);
/** Leaves the rows that are near the bounds of a ship to the full pass. */
void sum_up_ships(summary *sum, const row_list *list);

ALWAYS_INLINE lane_mask has_option(const lane_move *move, int32_t option) {
    return lane_nonzero(move->options & option);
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
