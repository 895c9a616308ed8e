/* Puts what the sources find into the slots of motion/nearby.h. */
#ifndef TUFF_MOTION_SLOTS_H
#define TUFF_MOTION_SLOTS_H

#include "motion/nearby.h"

/** Where the obstacle of an empty lane lies. */
#define FAR_AWAY 1e9

/** One candidate. */
typedef struct obstacle {
    double min[3], max[3];
    obstacle_name name;
} obstacle;

#define share_slots LANE_NAME(share_slots)
#define find_slot LANE_NAME(find_slot)
#define keep_candidates LANE_NAME(keep_candidates)
#define keep_cubes LANE_NAME(keep_cubes)
#define keep_outlines LANE_NAME(keep_outlines)

/** Shares the slots out among the vectors that are to be `gathered`, and empties them. */
void share_slots(surroundings *around);
/** A lane whose slots are full begins again at the first, once they have been folded. */
int find_slot(surroundings *around, nearby *near, slot_list list, int lane);

/* The collector, and its two short cuts. Those serve only the first search of a group. */
void keep_candidates(search *finder, const candidates *found);
unsigned keep_cubes(search *finder, const struct lane_probe *probe, const int32_t rows[LANES]);
unsigned keep_outlines(search *finder, const struct outlines *found);

ALWAYS_INLINE void clear_bounds(wide_bounds *bounds) {
    FOR_AXES (a) {
        bounds->min[a] = bounds->max[a] = wide_number(FAR_AWAY);
    }
}

ALWAYS_INLINE void open_slot(nearby *near, slot_list list, int number) {
    if (list == LIST_BOXES) {
        clear_bounds(&near->boxes[number].bounds);
    } else if (list == LIST_CONVEXES) {
        convex_slot *slot = &near->convexes[number];
        clear_bounds(&slot->shape.bounds);
        clear_hulls(&slot->shape);
        slot->one_way = slot->missing = slot->moves = slot->yields = wide_where(false);
    } else {
        clear_bounds(&near->sensors[number].shape.bounds);
        clear_hulls(&near->sensors[number].shape);
        near->sensors[number].layers = (wide_flags){0};
    }
}

ALWAYS_INLINE int take_slot(surroundings *around, nearby *near, slot_list list, int lane) {
    int number = near->count[list][lane];
    if (UNLIKELY(number == near->opened[list])) {
        number = find_slot(around, near, list, lane);
    }
    near->count[list][lane] = number + 1;
    near->used[list] = number < near->used[list] ? near->used[list] : number + 1;
    return number;
}

ALWAYS_INLINE void put_bounds(wide_bounds *bounds, int lane, const obstacle *found) {
    FOR_AXES (a) {
        wide_put(&bounds->min[a], lane, found->min[a]);
        wide_put(&bounds->max[a], lane, found->max[a]);
    }
}

ALWAYS_INLINE void put_convex(wide_convex *shape, int lane, const obstacle *found,
                              const piece *hull) {
    put_bounds(&shape->bounds, lane, found);
    FOR_AXES (a) {
        wide_put(&shape->origin[a], lane, found->name.cell[a]);
    }
    put_hull(shape, lane, hull);
    wide_put_mask(&shape->is_turned, lane, false);
}

/** The next of a row's convex slots, for an obstacle that stands still and blocks from every side.
 */
ALWAYS_INLINE convex_slot *take_convex_slot(surroundings *around, int row,
                                            const obstacle_name *name) {
    const int lane = (int)((unsigned)row % WIDE);
    nearby *near = &around->near[(unsigned)row / WIDE];
    convex_slot *slot = &near->convexes[take_slot(around, near, LIST_CONVEXES, lane)];
    if (UNLIKELY(wide_any(slot->one_way | slot->missing | slot->moves | slot->yields))) {
        wide_put_mask(&slot->one_way, lane, false);
        wide_put_mask(&slot->missing, lane, false);
        wide_put_mask(&slot->moves, lane, false);
        wide_put_mask(&slot->yields, lane, false);
    }
    slot->name[lane] = *name;
    return slot;
}

ALWAYS_INLINE void keep_box(surroundings *around, int row, const obstacle *found) {
    const int lane = (int)((unsigned)row % WIDE);
    nearby *near = &around->near[(unsigned)row / WIDE];
    box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, lane)];
    put_bounds(&slot->bounds, lane, found);
    slot->name[lane] = found->name;
}

#endif
