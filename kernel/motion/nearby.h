/* What lies near the boxes of the full pass. A move asks about the same few obstacles many times,
 * so they are gathered once, into slots that lie side by side: slot k holds each lane's kth
 * obstacle.
 *
 * A question is a fold over the slots, which depends on neither their order nor on any that are
 * repeated or out of its way. So one that reaches past what was gathered, or a box with more around
 * it than there are slots, just has the sources searched again and the slots folded as they fill.
 */
#ifndef TUFF_MOTION_NEARBY_H
#define TUFF_MOTION_NEARBY_H

#include "broad/search.h"
#include "geometry/convex.h"
#include "motion/job.h"
#include "motion/turned_pieces.h"

/** How many small boxes share a search, and the slots below. Half as many large ones do. The slots
 *  are as many as the stack has room for. */
#define GROUP_ROWS 32
#define GROUP_VECTORS (GROUP_ROWS / WIDE)

enum {
    BOX_SLOTS = 20 * GROUP_VECTORS,
    CONVEX_SLOTS = 5 * GROUP_VECTORS,
    SENSOR_SLOTS = 2 * GROUP_VECTORS
};
typedef enum slot_list { LIST_BOXES, LIST_CONVEXES, LIST_SENSORS, SLOT_LISTS } slot_list;

/** A block's cell and piece; or, with `piece` below zero, the entity in row `~piece`. A ship's
 *  `cell` is as in aboard.h. */
typedef struct obstacle_name {
    int32_t cell[3], piece;
} obstacle_name;

static inline size_t entity_row_of(const obstacle_name *name) {
    return (uint32_t)~name->piece;
}

/** Boxes that stand still and block from every side, which is nearly everything. */
typedef struct box_slot {
    wide_bounds bounds;
    obstacle_name name[WIDE];
} box_slot;

typedef struct convex_slot {
    wide_convex shape;
    wide_mask one_way, missing;
    wide_mask yields; /**< A solid that this box, also a solid, may push. */
    wide_mask moves;  /**< A solid, which lies here as at the end of the tick. */
    obstacle_name name[WIDE];
} convex_slot;

typedef struct sensor_slot {
    wide_convex shape;
    wide_flags layers;
} sensor_slot;

/** All is measured in blocks from the corner of each row's chunk. */
typedef struct nearby {
    wide_bounds region;
    unsigned present; /**< The lanes that have a row. */
    /** The lanes whose slots do not hold all the solids, or all the sensors, in the region. */
    unsigned lacks_solids, lacks_sensors;
    /** How many slots it has, how many have been emptied, and how many are in use in any lane. */
    int room[SLOT_LISTS], opened[SLOT_LISTS], used[SLOT_LISTS];
    int count[SLOT_LISTS][WIDE];
    wide_flags sensed; /**< The layers of the sensors that a box starts in, which take no slot. */
    box_slot *boxes;
    convex_slot *convexes;
    sensor_slot *sensors;
} nearby;

/** Each kind of question has this as its first member. It is about what a box of size `half`
 * touches between two centres: along the line if it `travels`, and otherwise anywhere in their
 * bounds. */
typedef struct question {
    wide from[3], to[3];
    wide_mask active;
    /** The share of the way past which nothing matters any more, or ROW_FINISHED. */
    wide horizon;
    /** Where no more solids that lie wholly inside the box at its start could matter. */
    wide_mask knows_inside;
    const wide *half;
    bool travels, senses;
    bool ends_early; /**< Whether one that does not travel ever finishes a row. */
} question;

typedef void (*slot_fold)(question *asked, const nearby *near);

/** The planes have room for the largest piece in every lane, and for more. */
enum { TURNED_PIECES = 48, TURNED_PLANES = (WIDE + 2) * MAX_TURNED_PLANES };

/** How many surfaces a slide can touch at once. */
#define MAX_SURFACES 6

/** What only a scene with ships needs. */
typedef struct turned_store {
    int count, plane_count;
    unsigned clearings;
    turned_piece pieces[TURNED_PIECES];
    piece_plane planes[TURNED_PLANES];
    /* The slabs of the slots, of the latest sweep's impact, and of a slide's surfaces. */
    wide_slabs convexes[CONVEX_SLOTS], sensors[SENSOR_SLOTS], impact, surfaces[MAX_SURFACES];
} turned_store;

/** Up to GROUP_ROWS rows, numbered as in the tile. */
typedef struct surroundings {
    search finder;
    const move_job *job;
    int32_t numbers[GROUP_ROWS]; /**< In the batch, and padded to whole vectors. */
    /** While the sources are searched for one question. */
    question *asked;
    slot_fold fold;
    unsigned turns;
    bool has_overflowed;                 /**< Some row's slots were too few. */
    nearby *gathered, *gathered_end;     /**< Those that have the slots now. */
    turned_store *turned;                /**< NULL with no ships. */
    int32_t home[GROUP_ROWS][4];         /**< Each row's chunk, */
    int32_t home_by_axis[3][GROUP_ROWS]; /**< and the same for lanes. */
    int32_t options[GROUP_ROWS];
    quad start[GROUP_ROWS], half[GROUP_ROWS];
    quad limits[GROUP_ROWS]; /**< The outline_limits of its region, as in the summary. */
    tile rows;
    nearby near[GROUP_VECTORS];
    box_slot boxes[BOX_SLOTS];
    convex_slot convexes[CONVEX_SLOTS];
    sensor_slot sensors[SENSOR_SLOTS];
} surroundings;

#define gather_nearby LANE_NAME(gather_nearby)
#define ask_sources LANE_NAME(ask_sources)
#define gather_ships LANE_NAME(gather_ships)
#define sample_blocks LANE_NAME(sample_blocks)
#define is_under_center LANE_NAME(is_under_center)
#define write_ship_support LANE_NAME(write_ship_support)

/** The ships' part of a search. */
void gather_ships(surroundings *around, const row_list *list, bool along_paths);
/** The blocks' part, for a large box whose row is aimed at its bounds. Returns whether the missing
 *  chunks are still to be searched. */
bool sample_blocks(surroundings *around, int row);
/** Whether an entity's name is that of a ship's cell under `foot`. */
bool is_under_center(const surroundings *around, int row, const double foot[3],
                     const obstacle_name *name);
/** If the entity is a ship, writes the cell and block, and adds its spin at `foot` to `velocity`.
 */
void write_ship_support(const surroundings *around, int row, const double foot[3],
                        const obstacle_name *name, float velocity[3]);

/** Shares the slots out among `count` rows from `first`, which begins a vector, and fills them with
 *  all that touches their regions. */
void gather_nearby(surroundings *around, int first, int count);
void ask_sources(surroundings *around, nearby *near, question *asked, slot_fold fold,
                 unsigned lanes);

ALWAYS_INLINE wide_bounds bounds_asked(const question *asked) {
    wide_bounds region;
    FOR_AXES (a) {
        region.min[a] = wide_min(asked->from[a], asked->to[a]) - asked->half[a];
        region.max[a] = wide_max(asked->from[a], asked->to[a]) + asked->half[a];
    }
    return region;
}

ALWAYS_INLINE unsigned lanes_not_covered(const nearby *near, const question *asked) {
    const wide_bounds wanted = bounds_asked(asked);
    wide_mask outside = wide_where(false);
    FOR_AXES (a) {
        outside |= wide_less(wanted.min[a], near->region.min[a]) |
                   wide_greater(wanted.max[a], near->region.max[a]);
    }
    return wide_bits(asked->active) &
           (wide_bits(outside) | (asked->senses ? near->lacks_sensors : near->lacks_solids));
}

ALWAYS_INLINE void ask(surroundings *around, nearby *near, question *asked, slot_fold fold) {
    const unsigned lanes = lanes_not_covered(near, asked);
    asked->horizon = wide_number(1.0);
    fold(asked, near);
    if (UNLIKELY(lanes)) {
        ask_sources(around, near, asked, fold, lanes);
    }
}

/** Blocks by cell in Z, X, Y order and then by piece, and after them entities by row. */
static inline bool name_precedes(const obstacle_name *one, const obstacle_name *other) {
    static const int order[3] = {2, 0, 1};
    if ((one->piece < 0 || other->piece < 0) && one->piece != other->piece) {
        return one->piece > other->piece;
    }
    for (int i = 0; i < 3; i++) {
        if (one->cell[order[i]] != other->cell[order[i]]) {
            return one->cell[order[i]] < other->cell[order[i]];
        }
    }
    return one->piece < other->piece;
}

#endif
