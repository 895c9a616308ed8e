/* The shortest push in any direction that frees a box. A box in a solid can only get out past one
 * of its faces, so each place that is tried names a few more, and they are tried nearest first. */
#include "motion/body.h"

/** At most this many places are tried, and no more cells than this are looked at in all. */
#define MAX_TRIES 256
#define MAX_CELLS_TRIED 0x1p21
#define MAX_WAITING 128
#define FACES 6

typedef struct push {
    float along[3], length_squared;
} push;

/** One lane's places that are still to be tried. */
typedef struct frontier {
    push waiting[MAX_WAITING];
    int count;
} frontier;

/** Of all that a box overlaps, the obstacle that it is deepest in, with its ways out. */
typedef struct blocker {
    question asked;
    wide_bounds core;
    wide_exit shortest;
    wide past[FACES];
} blocker;

static void note_blocker(blocker *deepest, const wide_convex *shape, wide_mask inside) {
    const question *asked = &deepest->asked;
    if (!wide_any(inside)) {
        return;
    }
    const wide_exit way = shortest_exit(shape, asked->from, asked->half);
    wide past[FACES];
    wide_mask wins = wide_where(false);
    for (int face = 0; face < FACES; face++) {
        past[face] = exit_on_axis(shape, asked->from, asked->half, face / 2, face & 1).distance;
        wins = wide_greater(past[face], deepest->past[face]) |
               (wide_equal(past[face], deepest->past[face]) & wins);
    }
    wins = inside & (wide_greater(way.distance, deepest->shortest.distance) |
                     (wide_equal(way.distance, deepest->shortest.distance) & wins));
    keep_shorter(&deepest->shortest, wins, way.distance, way.normal);
    for (int face = 0; face < FACES; face++) {
        deepest->past[face] = wide_select(wins, past[face], deepest->past[face]);
    }
}

static void fold_blockers(question *asked, const nearby *near) {
    blocker *deepest = (blocker *)asked;
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_convex shape = convex_of_box(&near->boxes[i]);
        note_blocker(deepest, &shape,
                     asked->active & bounds_overlap(&shape.bounds, &deepest->core));
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        note_blocker(deepest, &slot->shape,
                     asked->active & ~slot->one_way &
                         convex_overlaps(&slot->shape, &deepest->core, asked->from, asked->half));
    }
}

/** A push that would go back on an axis is left out, so that they only grow. With no room, the
 * longest is forgotten. */
static void add_push(frontier *places, const double from[3], const double step[3],
                     double longest_squared) {
    push next = {0};
    for (int a = 0; a < 3; a++) {
        if (from[a] * step[a] < 0.0) {
            return;
        }
        next.along[a] = (float)grid_nearest(from[a] + step[a]);
        next.length_squared += next.along[a] * next.along[a];
    }
    int longest = 0;
    for (int i = 0; i < places->count; i++) {
        const float *along = places->waiting[i].along;
        if (along[0] == next.along[0] && along[1] == next.along[1] && along[2] == next.along[2]) {
            return;
        }
        longest = places->waiting[i].length_squared > places->waiting[longest].length_squared
                      ? i
                      : longest;
    }
    if (next.length_squared > longest_squared) {
        return;
    }
    if (places->count < MAX_WAITING) {
        places->waiting[places->count++] = next;
    } else if (next.length_squared < places->waiting[longest].length_squared) {
        places->waiting[longest] = next;
    }
}

static void add_ways_out(frontier *places, const blocker *deepest, const wide tried[3], int lane,
                         double longest_squared) {
    const double from[3] = {wide_get(tried[0], lane), wide_get(tried[1], lane),
                            wide_get(tried[2], lane)};
    double step[3];
    for (int face = 0; face < FACES; face++) {
        step[0] = step[1] = step[2] = 0.0;
        step[face / 2] = wide_get(deepest->past[face], lane) * (face & 1 ? 1.0 : -1.0);
        add_push(places, from, step, longest_squared);
    }
    for (int a = 0; a < 3; a++) {
        step[a] = wide_get(deepest->shortest.normal[a] * deepest->shortest.distance, lane);
    }
    add_push(places, from, step, longest_squared);
}

/** The shortest, and the highest on a tie. */
static push take_shortest(frontier *places) {
    push *best = places->waiting;
    for (push *other = best + 1; other < places->waiting + places->count; other++) {
        const bool ties = other->length_squared == best->length_squared;
        best = other->length_squared < best->length_squared ||
                       (ties && other->along[1] > best->along[1])
                   ? other
                   : best;
    }
    const push taken = *best;
    *best = places->waiting[--places->count];
    return taken;
}

void push_out_body(const body *box, progress *state, wide limit, wide_mask active) {
    const wide start[3] = {state->at[0], state->at[1], state->at[2]};
    frontier places[WIDE];
    unstick_body(box, state, limit, active);
    wide tried[3] = {state->at[0] - start[0], state->at[1] - start[1], state->at[2] - start[2]};
    const wide longest = wide_select(has_flag(state, TUFF_MOVE_STUCK), limit + TOUCH / 16,
                                     wide_sqrt(wide_dot(tried, tried)) - TOUCH);
    const wide cells =
        (2.0 * box->half[0] + 1.0) * (2.0 * box->half[1] + 1.0) * (2.0 * box->half[2] + 1.0);
    FOR_WIDE(lane) {
        places[lane].waiting[0] = (push){0};
        places[lane].count = 1;
    }
    active &= wide_greater(longest, 0.0);
    for (int tries = 1; wide_any(active &= wide_at_most(cells * (double)tries, MAX_CELLS_TRIED)) &&
                        tries <= MAX_TRIES;
         tries++) {
        FOR_LANES (lane, wide_bits(active)) {
            const push next = take_shortest(&places[lane]);
            FOR_AXES (a) {
                wide_put(&tried[a], (int)lane, next.along[a]);
            }
        }
        const wide at[3] = {start[0] + tried[0], start[1] + tried[1], start[2] + tried[2]};
        blocker deepest = {.core = core_bounds(at, box->half)};
        wide_mask in_world = active;
        for (int face = 0; face < FACES; face++) {
            in_world &= wide_at_least(room_in_world(box, at, face / 2, face & 1), 0.0);
        }
        begin_question(&deepest.asked, at, box->half, in_world);
        ask(box->around, box->near, &deepest.asked, fold_blockers);
        const wide_mask freed = in_world & wide_equal(deepest.shortest.distance, 0.0);
        copy_vector(state->at, at, freed);
        state->flags = wide_keep(~freed, state->flags);
        active &= ~freed;
        FOR_LANES (lane, wide_bits(active)) {
            if (wide_bits(in_world) >> lane & 1) {
                add_ways_out(&places[lane], &deepest, tried, (int)lane,
                             wide_get(longest * longest, (int)lane));
            }
            wide_put_mask(&active, (int)lane, places[lane].count > 0);
        }
    }
}
