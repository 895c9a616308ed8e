/* What a move does about solids that it begins in. */
#include "motion/body.h"

#define MAX_PUSHES 8

typedef struct overlaps {
    question asked;
    const body *box;
    wide_bounds core;
    wide_mask sinks;
    wide_flags flags;
    wide_exit deepest; /**< Of the contacts. */
} overlaps;

static wide_mask is_deeper(const wide_exit *way, const wide_exit *other) {
    static const int order[3] = {2, 0, 1};
    wide_mask wins = wide_where(false);
    for (int i = 0; i < 3; i++) {
        const wide own = way->normal[order[i]], others = other->normal[order[i]];
        wins = wide_greater(own, others) | (wide_equal(own, others) & wins);
    }
    return wide_greater(way->distance, other->distance) |
           (wide_equal(way->distance, other->distance) & wins);
}

static NOINLINE void note_overlap(overlaps *found, const wide_convex *shape, wide_mask inside,
                                  wide_mask one_way, wide_mask missing) {
    const question *asked = &found->asked;
    wide_exit way = shortest_exit(shape, asked->from, asked->half);
    if (wide_any(inside & one_way)) {
        const wide_exit up = exit_upwards(shape, asked->from, asked->half);
        keep_shorter(&way, one_way, up.distance,
                     (const wide[3]){wide_number(0.0), wide_number(1.0), wide_number(0.0)});
        inside &= ~one_way | (found->sinks & wide_at_most(up.distance, CONTACT_DEPTH));
    }
    const wide_mask deep = wide_greater(way.distance, CONTACT_DEPTH);
    found->flags |= wide_flag(inside & deep & missing, TUFF_MOVE_UNLOADED) |
                    wide_flag(inside & deep & ~missing, TUFF_MOVE_STUCK);
    found->asked.knows_inside |= inside & deep & ~missing;
    keep_shorter(&found->deepest, inside & ~deep & is_deeper(&way, &found->deepest), way.distance,
                 way.normal);
}

static void fold_overlaps(question *asked, const nearby *near) {
    overlaps *found = (overlaps *)asked;
    const wide_mask none = wide_where(false);
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_mask inside =
            asked->active & bounds_overlap(&near->boxes[i].bounds, &found->core);
        if (UNLIKELY(wide_any(inside))) {
            const wide_convex shape = convex_of_box(&near->boxes[i]);
            note_overlap(found, &shape, inside, none, none);
        }
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_mask inside =
            asked->active & is_present(found->box, slot) &
            convex_overlaps(&slot->shape, &found->core, asked->from, asked->half);
        if (wide_any(inside)) {
            note_overlap(found, &slot->shape, inside, slot->one_way, slot->missing);
        }
    }
}

static void find_overlaps(const body *box, const wide at[3], wide_mask active, overlaps *found) {
    begin_question(&found->asked, at, box->half, active);
    found->box = box;
    found->core = core_bounds(at, box->half);
    found->flags = (wide_flags){0};
    found->deepest =
        (wide_exit){wide_number(0.0), {wide_number(0.0), wide_number(0.0), wide_number(0.0)}};
    ask(box->around, box->near, &found->asked, fold_overlaps);
}

/** The deepest contact goes first: a box sunk into a floor may graze the next tile more shallowly
 *  from the side, and must not be pushed that way. */
void resolve_start(const body *box, progress *state, wide_mask sinks, wide_mask active) {
    wide at[3] = {state->at[0], state->at[1], state->at[2]};
    overlaps found;
    found.sinks = sinks;
    find_overlaps(box, at, active, &found);
    const wide_flags flags = found.flags;
    state->flags |= flags;
    active &= wide_greater(found.deepest.distance, 0.0) & ~has_flag(state, TUFF_MOVE_UNLOADED);
    /* Wedged, it stays where it is, and its contacts still block. */
    for (int push = 0; wide_any(active) && push < MAX_PUSHES; push++) {
        FOR_AXES (a) {
            at[a] = wide_on_grid(at[a] + found.deepest.normal[a] * found.deepest.distance);
        }
        find_overlaps(box, at, active, &found);
        const wide_mask clear = active & wide_equal(found.deepest.distance, 0.0);
        const wide_mask freed = clear & ~wide_nonzero(found.flags & ~flags);
        copy_vector(state->at, at, freed);
        if (box->senses) {
            sense_along(box, state, found.deepest.normal, wide_number(0.0), freed);
        }
        active &= ~clear;
    }
}
