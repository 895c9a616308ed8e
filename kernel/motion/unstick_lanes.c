/* The shortest push along one axis that frees a box. */
#include "motion/body.h"

/** A box that is longer than this is searched by slabs, from the front. */
#define THICKEST_SLAB 4.0

typedef struct exit_search {
    question asked;
    const body *box;
    box_path path;
    wide_bounds slab; /**< The part of its core that is being looked at. */
    wide slab_half[3];
    int axis;
    bool forward;
    /** For its core to clear what it was found to overlap; zero when that is nothing. */
    wide distance;
} exit_search;

ALWAYS_INLINE void note_exit(exit_search *way, wide_mask inside, wide distance) {
    way->distance = wide_max(
        way->distance, wide_select(inside & way->asked.active, wide_max(distance, GRID_STEP), 0.0));
}

/** Any overlap will do to go on from: no free place can lie before its exit. */
static void fold_exits(question *asked, const nearby *near) {
    exit_search *way = (exit_search *)asked;
    const box_path *path = &way->path;
    const wide_box box = wide_box_of(path->center, path->half);
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_bounds *bounds = &near->boxes[i].bounds;
        note_exit(way, bounds_overlap(bounds, &way->slab),
                  distance_past(bounds, box.core_center, box.core_half, way->axis, way->forward));
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_mask inside =
            ~slot->one_way & convex_overlaps(&slot->shape, &way->slab, path->center, path->half);
        if (wide_any(inside)) {
            note_exit(
                way, inside,
                exit_on_axis(&slot->shape, box.core_center, box.core_half, way->axis, way->forward)
                    .distance);
        }
    }
    asked->horizon = wide_select(wide_greater(way->distance, 0.0), (double)ROW_FINISHED, 1.0);
}

/** Looks at the part of the box that lies from `back` to `front` ahead of its centre. */
static wide find_exit(exit_search *way, wide back, wide front, wide_mask active) {
    const box_path *path = &way->path;
    wide *half = way->slab_half;
    memcpy(half, path->half, sizeof path->half);
    half[way->axis] = (front - back) / 2;
    begin_question(&way->asked, path->center, half, active);
    way->asked.from[way->axis] += (front + back) / 2 * path->direction[way->axis];
    way->asked.to[way->axis] = way->asked.from[way->axis];
    way->asked.ends_early = true;
    way->slab = core_bounds(way->asked.from, half);
    way->distance = wide_number(0.0);
    ask(way->box->around, way->box->near, &way->asked, fold_exits);
    return way->distance;
}

/** Halves its way to the foremost thing that the box overlaps, so that the cost of a large one
 * follows the chunks that it meets and not their blocks. */
static wide find_furthest_exit(exit_search *way, wide_mask active) {
    const wide half = way->path.half[way->axis];
    wide back = -half, front = half, furthest = find_exit(way, back, front, active);
    active &= wide_greater(furthest, 0.0);
    for (;;) {
        back = wide_max(back, furthest - half);
        active &= wide_greater(front - back, THICKEST_SLAB);
        if (!wide_any(active)) {
            return furthest;
        }
        const wide middle = (back + front) / 2, distance = find_exit(way, middle, front, active);
        const wide_mask found = wide_greater(distance, 0.0);
        furthest = wide_max(furthest, distance);
        back = wide_select(found, middle, back);
        front = wide_select(found, front, middle);
    }
}

/** How far the box must go to be free. Where that is more than `limit`, it is just some such
 * distance. Which overlaps a search happens upon depends on the back end, so the box goes only as
 * far as its core must. That ends at the same place by any steps, and from there it is set flush.
 */
static wide distance_to_freedom(const body *box, const wide start[3], int axis, bool forward,
                                wide limit, wide_mask active) {
    exit_search way = {.box = box, .axis = axis, .forward = forward};
    wide gone = wide_number(0.0), at[3] = {start[0], start[1], start[2]};
    wide short_by = wide_number(0.0);
    while (wide_any(active)) {
        at[axis] = start[axis] + (forward ? gone - short_by : short_by - gone);
        begin_axis_path(&way.path, at, box->half, axis, wide_where(forward));
        const wide distance = find_furthest_exit(&way, active);
        const wide_mask overlaps = active & wide_greater(distance, 0.0);
        const wide margin = wide_select(overlaps, forward ? TOUCH : TOUCH - GRID_STEP, 0.0);
        gone += wide_select(overlaps, round_towards(distance, wide_number(1.0)) + margin - short_by,
                            0.0);
        active &= (overlaps | wide_greater(short_by, 0.0)) & wide_at_most(gone, limit);
        short_by = margin;
    }
    return gone;
}

void unstick_body(const body *box, progress *state, wide limit, wide_mask active) {
    static const int axes[6] = {1, 0, 0, 2, 2, 1};
    static const bool forwards[6] = {true, false, true, false, true, false};
    const wide start[3] = {state->at[0], state->at[1], state->at[2]};
    wide_mask freed = wide_where(false), open = active;
    limit += TOUCH / 16;
    /* The reach doubles, so that a near way out is found before a far one is followed to its end.
     */
    for (wide reach = wide_max(wide_max(box->half[0], box->half[2]), wide_max(box->half[1], 1.0));
         wide_any(open); reach *= 2.0) {
        wide shortest = wide_min(limit, reach) + GRID_STEP;
        for (int i = 0; i < 6; i++) {
            const wide_mask trying = open & wide_greater(shortest, 0.0);
            const wide most = wide_min(shortest - GRID_STEP,
                                       room_in_world(box, start, axes[i], forwards[i])),
                       distance =
                           distance_to_freedom(box, start, axes[i], forwards[i], most, trying);
            const wide_mask shorter = trying & wide_at_most(distance, most);
            wide end[3] = {start[0], start[1], start[2]};
            end[axes[i]] += forwards[i] ? distance : -distance;
            copy_vector(state->at, end, shorter);
            shortest = wide_select(shorter, distance, shortest);
            freed |= shorter;
        }
        open &= ~freed & wide_less(reach, limit);
    }
    state->flags |= wide_flag(active & ~freed, TUFF_MOVE_STUCK);
}
