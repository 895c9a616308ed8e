/* Stepping up: the nearby tops are tried, lowest first. */
#include "motion/body.h"
#include "motion/voyage.h"

/** A converted mesh has thousands of tops. After this many, only the highest is tried. */
#define MAX_STEP_TRIES 16
/** A long move looks for tops only this far from where it was blocked. */
#define TOP_REACH 8.0

typedef struct top_search {
    question asked;
    const body *box;
    const wide *base;
    wide goal[3], corner[3]; /**< Where it is bound, and where it turns on the way in axes mode. */
    wide_bounds slab;        /**< What the core may pass through while it steps. */
    wide above, limit;
    wide lowest, next, highest; /**< `next` is the lowest but one. */
} top_search;

ALWAYS_INLINE void note_top(top_search *tops, wide height, wide_mask near) {
    near &= wide_greater(height, tops->above) & wide_at_most(height, tops->limit);
    const wide other = wide_select(near & ~wide_equal(height, tops->lowest), height, NEVER);
    tops->next = wide_min(tops->next, wide_max(tops->lowest, other));
    tops->lowest = wide_min(tops->lowest, other);
    tops->highest = wide_max(tops->highest, wide_select(near, height, -NEVER));
}

/** A slope's top is its height where the box would stand, as near to `spot` as that can be. A slope
 *  that rises beyond the step is climbed as far as the step allows. */
static void note_slope(top_search *tops, const wide_convex *shape, const wide spot[3],
                       wide_mask near) {
    const body *box = tops->box;
    wide at[3] = {spot[0], tops->base[1], spot[2]};
    for (int a = 0; a < 3; a += 2) {
        at[a] = wide_min(wide_max(at[a], shape->bounds.min[a] - box->half[a]),
                         shape->bounds.max[a] + box->half[a]);
    }
    const wide_exit up = exit_upwards(shape, at, box->half);
    note_top(tops, wide_min(round_towards(up.distance, wide_number(1.0)), box->step),
             near & wide_less(up.normal[1], 1.0) & can_walk_on(box, up.normal[1]));
}

/** A turned ship is searched in its own frame, so a piece of it whose bounds alone reach the slab
 *  may or may not have been gathered. Returns the lanes that have such a piece. */
static wide_mask misses_slab(const top_search *tops, const convex_slot *slot, wide_mask near) {
    const tuff_entities *ships = tops->box->around->job->scene.ships;
    wide_mask turned = wide_where(false);
    FOR_LANES (lane, ships ? wide_bits(near) : 0) {
        const int32_t row = ~slot->name[lane].piece;
        const ship *one = row >= 0 ? ship_at_end(tops->box->around->job, (size_t)row) : NULL;
        wide_put_mask(&turned, (int)lane, one && !one->is_aligned);
    }
    if (!wide_any(turned)) {
        return turned;
    }
    wide center[3], half[3];
    FOR_AXES (a) {
        center[a] = (tops->slab.min[a] + tops->slab.max[a]) * 0.5;
        half[a] = (tops->slab.max[a] - tops->slab.min[a]) * 0.5 + TOUCH;
    }
    return turned & ~convex_overlaps(&slot->shape, &tops->slab, center, half);
}

/** The bounds of a turned box say little about its top. Returns where that is out of reach over the
 *  whole slab, or is the ground that a slide follows anyway. */
static wide_mask offers_no_step(const top_search *tops, const wide_convex *shape,
                                wide_mask turned) {
    if (!wide_any(turned)) {
        return turned;
    }
    const body *box = tops->box;
    const wide_box at_base = box_seen_from(shape, tops->base, box->half);
    wide_top top;
    top_of_slabs(shape->slabs, &at_base, &top);
    wide fall = wide_number(0.0), level = wide_number(0.0);
    for (int a = 0; a < 3; a += 2) {
        fall += wide_abs(top.normal[a]) *
                (2.0 * box->half[a] + wide_abs(tops->goal[a] - tops->base[a]));
        level += top.normal[a] * top.normal[a];
    }
    const wide_mask too_high = wide_greater(-top.gap - fall, tops->limit) &
                               ~can_walk_on(box, wide_sqrt(level)),
                    underfoot = top.holds & wide_at_most(wide_abs(top.gap), CONTACT_DEPTH) &
                                can_walk_on(box, top.normal[1]) & ~box->by_axes;
    return turned & (too_high | underfoot);
}

static void fold_tops(question *asked, const nearby *near) {
    top_search *tops = (top_search *)asked;
    const wide feet = tops->base[1] - tops->box->half[1];
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_bounds *bounds = &near->boxes[i].bounds;
        note_top(tops, bounds->max[1] - feet, bounds_overlap(bounds, &tops->slab));
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        wide_mask in_slab = asked->active & ~slot->missing & is_present(tops->box, slot) &
                            bounds_overlap(&slot->shape.bounds, &tops->slab);
        in_slab &= ~offers_no_step(tops, &slot->shape, in_slab & slot->shape.is_turned);
        in_slab &= ~misses_slab(tops, slot, in_slab);
        note_top(tops, slot->shape.bounds.max[1] - feet, in_slab);
        if (has_slopes(&slot->shape) && wide_any(in_slab)) {
            note_slope(tops, &slot->shape, tops->base, in_slab);
            note_slope(tops, &slot->shape, tops->goal, in_slab);
            if (wide_any(in_slab & tops->box->by_axes)) {
                note_slope(tops, &slot->shape, tops->corner, in_slab & tops->box->by_axes);
            }
        }
    }
}

static void begin_tops(top_search *tops, const body *box, const step_plan *plan, wide half[3]) {
    const wide *base = plan->base->at;
    question *asked = &tops->asked;
    tops->box = box;
    tops->base = base;
    tops->above = plan->lowest;
    tops->limit = box->step + TOUCH;
    half[1] = box->step / 2 + 3 * TOUCH;
    begin_question(asked, (const wide[3]){base[0], base[1] - box->half[1] + box->step / 2, base[2]},
                   half, wide_where(false));
    for (int a = 0; a < 3; a += 2) {
        half[a] = box->half[a];
        tops->goal[a] = base[a] + plan->motion[a];
        asked->from[a] =
            wide_max(wide_min(base[a], tops->goal[a]), plan->blocked_at[a] - TOP_REACH);
        asked->to[a] =
            wide_max(wide_min(wide_max(base[a], tops->goal[a]), plan->blocked_at[a] + TOP_REACH),
                     asked->from[a]);
    }
    const wide_mask z_first = wide_less(wide_abs(plan->motion[0]), wide_abs(plan->motion[2]));
    tops->corner[0] = wide_select(z_first, base[0], tops->goal[0]);
    tops->corner[2] = wide_select(z_first, tops->goal[2], base[2]);
    const wide_bounds first = core_bounds(asked->from, half), last = core_bounds(asked->to, half);
    FOR_AXES (a) {
        tops->slab.min[a] = first.min[a];
        tops->slab.max[a] = last.max[a];
    }
}

wide_mask try_steps(const body *box, progress *state, const step_plan *plan, wide_mask active) {
    top_search tops;
    wide half[3];
    wide_mask taken = wide_where(false);
    begin_tops(&tops, box, plan, half);
    for (int tries = 0; tries <= MAX_STEP_TRIES && wide_any(active); tries++) {
        if (tries % 2 == 0) {
            tops.asked.active = active;
            tops.lowest = tops.next = wide_number(NEVER);
            tops.highest = wide_number(-NEVER);
            ask(box->around, box->near, &tops.asked, fold_tops);
        } else {
            tops.lowest = tops.next;
        }
        active &= wide_less(tops.lowest, NEVER);
        if (!wide_any(active)) {
            break;
        }
        tops.above = wide_select(active, tries < MAX_STEP_TRIES ? tops.lowest : tops.highest, 0.0);
        const wide height = wide_max(tops.above, 0.0);
        progress stepped = *plan->base;
        wide_mask better = plan->attempt(box, &stepped, height, plan->motion, active);
        better &= gets_further(plan->start, stepped.at, state->at);
        stepped.stepped = wide_min(wide_max(stepped.at[1] - plan->base->at[1], 0.0), height);
        copy_progress(state, &stepped, better);
        taken |= better;
        /* A step that ends against a ramp has found a top that is buried under it. */
        active &= ~better | has_flag(&stepped, MET_RAMP);
    }
    return taken;
}
