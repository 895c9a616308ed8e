/* Solids that move carry the boxes that stand on them, and push those in their way. Each is tested
 * as it sees the box: it stays where it ends the tick, and the box starts that much further on. */
#include "motion/body.h"
#include "motion/voyage.h"

/** A box that is still in a solid's way after this many pushes is crushed. */
#define MAX_PUSHES 12
/** A shallower overlap is left for the next tick. */
#define LEAST_PUSH (TOUCH / 16)
/** A push that gains less than this share is blocked. One that a slanted wall turns aside is made
 *  longer, by up to this factor. */
#define LEAST_GAIN 0.01
#define MOST_LEVERAGE 4.0

/** Finds the solid with the least `rank`, and of those the one in the lowest row. */
typedef struct solid_search {
    question asked;
    const body *box;
    const wide *start, *at;
    wide half[3];
    wide rank, row;
    wide vector[3]; /**< Its motion, or its push. */
    wide_mask was_crushed;
} solid_search;

ALWAYS_INLINE wide rows_of(const obstacle_name names[WIDE], wide_mask mask) {
    wide rows = wide_number(0.0);
    FOR_LANES (lane, wide_bits(mask)) {
        wide_put(&rows, (int)lane, ~names[lane].piece);
    }
    return rows;
}

/** How the solids of a slot move. A box stays upright while a ship turns, so the ship sees it turn.
 */
typedef struct solid_motion {
    wide along[3];
    wide chord[3]; /**< As in a voyage. */
    wide_mask turns;
} solid_motion;

/** A ship's is that of its point which starts at `point`. */
static solid_motion motion_at(const body *box, const convex_slot *slot, const wide point[3]) {
    const move_job *job = box->around->job;
    solid_motion motion = {.turns = wide_where(false)};
    FOR_LANES (bit, wide_bits(slot->moves)) {
        const int lane = (int)bit;
        const size_t row = entity_row_of(&slot->name[lane]);
        const ship *frame = ship_at_end(job, row);
        const voyage *trip = voyage_of(&job->others, frame);
        double along[3], origin[3], start[3];
        FOR_AXES (a) {
            along[a] = motion_of_entity(&job->others, a, row);
            start[a] = wide_get(point[a], lane);
        }
        if (trip) {
            origin_from_chunk(frame, box->around->home[row_of_lane(box, lane)], origin);
            motion_aboard(trip, origin, start, along);
        }
        FOR_AXES (a) {
            wide_put(&motion.along[a], lane, along[a]);
            wide_put(&motion.chord[a], lane, trip ? trip->chord[a] : 0.0);
        }
    }
    motion.turns = wide_greater(wide_dot(motion.chord, motion.chord), 0.0);
    return motion;
}

/** How far the turn alone can bring a solid into the box. */
ALWAYS_INLINE wide turning_depth(const body *box, const solid_motion *motion) {
    return wide_sqrt(wide_dot(motion->chord, motion->chord) * wide_dot(box->half, box->half));
}

/** How far it can raise or lower ground with this normal, at a corner of the box's underside. */
ALWAYS_INLINE wide turning_rise(const body *box, const solid_motion *motion, const wide normal[3]) {
    const wide about = wide_dot(motion->chord, normal),
               tilt = wide_max(wide_dot(motion->chord, motion->chord) - about * about, 0.0);
    return wide_sqrt(tilt) * (box->half[0] + box->half[2]) /
           wide_max(normal[1], 1.0 / MOST_LEVERAGE);
}

static void offer_solid(solid_search *best, wide_mask met, wide rank,
                        const obstacle_name names[WIDE], const wide vector[3]) {
    const wide row = rows_of(names, met);
    met &= wide_less(rank, best->rank) | (wide_equal(rank, best->rank) & wide_less(row, best->row));
    best->rank = wide_select(met, rank, best->rank);
    best->row = wide_select(met, row, best->row);
    copy_vector(best->vector, vector, met);
}

/** The highest wins, and of two that are level the one under the centre. */
static void fold_carriers(question *asked, const nearby *near) {
    solid_search *best = (solid_search *)asked;
    const body *box = best->box;
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_bounds *bounds = &slot->shape.bounds;
        if (!wide_any(asked->active & slot->moves)) {
            continue;
        }
        solid_motion moved = motion_at(
            box, slot,
            (const wide[3]){best->start[0], best->start[1] - box->half[1], best->start[2]});
        wide *motion = moved.along;
        const wide from[3] = {best->start[0] + motion[0], best->start[1] + motion[1],
                              best->start[2] + motion[2]};
        const wide_bounds core = core_bounds(from, box->half),
                          center = {{from[0], from[1], from[2]}, {from[0], from[1], from[2]}};
        const wide_exit up = exit_upwards(&slot->shape, from, box->half);
        const wide_mask stands =
            asked->active & slot->moves & overlap_on_axis(bounds, &core, 0) &
            overlap_on_axis(bounds, &core, 2) &
            wide_at_most(wide_abs(up.distance),
                         CONTACT_DEPTH + turning_rise(box, &moved, up.normal)) &
            can_walk_on(box, up.normal[1]);
        const wide_mask underfoot =
            overlap_on_axis(bounds, &center, 0) & overlap_on_axis(bounds, &center, 2);
        const wide gap = wide_select(moved.turns, -up.distance, wide_max(-up.distance, 0.0));
        motion[1] = wide_select(moved.turns, motion[1] + up.distance, motion[1]);
        offer_solid(best, stands, gap + wide_select(underfoot, -TOUCH, TOUCH), slot->name, motion);
    }
}

/** The first that the box would go into, on a straight way from where it started to where it is.
 *  Against a ship that turns, the box is made small enough to start clear of it. */
static void fold_pushers(question *asked, const nearby *near) {
    solid_search *best = (solid_search *)asked;
    const body *box = best->box;
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        if (!wide_any(asked->active & slot->moves)) {
            continue;
        }
        const solid_motion moved = motion_at(box, slot, best->start);
        const wide shrink = turning_depth(box, &moved);
        wide from[3], half[3], direction[3], normal[3];
        box_path path;
        FOR_AXES (a) {
            half[a] = wide_max(box->half[a] - shrink, TOUCH);
            from[a] = best->start[a] + moved.along[a];
            direction[a] = best->at[a] - from[a];
        }
        begin_box_path(&path, from, half, direction);
        wide_mask met = asked->active & slot->moves;
        const wide_interval inside =
            cross_convex(&slot->shape, &path, met, wide_number(0.0), normal);
        met &= is_met(&inside);
        if (!wide_any(met)) {
            continue;
        }
        set_axis_normal(inside.face, direction, normal);
        const wide_mask outside = wide_greater(inside.enter, 0.0);
        const wide_exit contact = shortest_exit(&slot->shape, from, half);
        copy_vector(normal, contact.normal, ~outside);
        const wide closing = -wide_dot(normal, direction),
                   depth = wide_select(outside, (1.0 - inside.touch) * closing,
                                       contact.distance + closing);
        met &= (outside | wide_at_most(contact.distance, CONTACT_DEPTH)) &
               wide_greater(closing, ALONG_PLANE) & wide_greater(depth, LEAST_PUSH) &
               (~slot->one_way | wide_greater(normal[1], NEGLIGIBLE));
        offer_solid(best, met, inside.enter, slot->name,
                    (const wide[3]){normal[0] * depth, normal[1] * depth, normal[2] * depth});
    }
}

/** What fold_pushers() leaves: the deepest overlap that a ship's turn can account for. */
static void fold_grazes(question *asked, const nearby *near) {
    solid_search *best = (solid_search *)asked;
    const body *box = best->box;
    const wide_bounds core = core_bounds(best->at, box->half);
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_mask inside = asked->active & slot->moves & ~slot->one_way &
                                 convex_overlaps(&slot->shape, &core, best->at, box->half);
        if (!wide_any(inside)) {
            continue;
        }
        const solid_motion moved = motion_at(box, slot, best->start);
        const wide_exit way = shortest_exit(&slot->shape, best->at, box->half);
        offer_solid(best,
                    inside & moved.turns &
                        wide_at_most(way.distance,
                                     CONTACT_DEPTH + MOST_LEVERAGE * turning_depth(box, &moved)),
                    -way.distance, slot->name,
                    (const wide[3]){way.normal[0] * way.distance, way.normal[1] * way.distance,
                                    way.normal[2] * way.distance});
    }
}

ALWAYS_INLINE wide_mask are_entities(const obstacle_name names[WIDE], wide_mask mask) {
    FOR_LANES (lane, wide_bits(mask)) {
        wide_put_mask(&mask, (int)lane, names[lane].piece < 0);
    }
    return mask;
}

/** Those that it is inside: any that moves, or any at all if it was crushed before. */
static void fold_traps(question *asked, const nearby *near) {
    solid_search *best = (solid_search *)asked;
    const wide_bounds core = core_bounds(best->at, asked->half);
    const wide rank = wide_number(0.0);
    for (int i = 0; i < near->used[LIST_BOXES] && wide_any(best->was_crushed); i++) {
        const box_slot *slot = &near->boxes[i];
        offer_solid(best,
                    are_entities(slot->name, asked->active & best->was_crushed &
                                                 bounds_overlap(&slot->bounds, &core)),
                    rank, slot->name, best->vector);
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_mask inside = asked->active & (slot->moves | best->was_crushed) &
                                 ~slot->one_way & is_present(best->box, slot) &
                                 convex_overlaps(&slot->shape, &core, best->at, asked->half);
        offer_solid(best, are_entities(slot->name, inside), rank, slot->name, best->vector);
    }
}

/** Returns where one was found. */
static wide_mask find_solid(solid_search *best, const wide from[3], slot_fold fold,
                            wide_mask active) {
    const body *box = best->box;
    memcpy(best->half, box->half, sizeof best->half);
    best->half[1] += fold == fold_carriers ? CONTACT_DEPTH : 0.0;
    begin_question(&best->asked, from, best->half, active);
    copy_vector(best->asked.to, best->at, active);
    best->asked.travels = true;
    best->rank = best->row = wide_number(NEVER);
    best->vector[0] = best->vector[1] = best->vector[2] = wide_number(0.0);
    if (wide_any(active)) {
        ask(box->around, box->near, &best->asked, fold);
    }
    return active & wide_less(best->rank, NEVER);
}

/** It changes only where the box is, and what it has sensed. */
static void shove(const body *box, progress *state, const wide motion[3], wide_mask active) {
    progress shoved = *state;
    move_by_sliding(box, &shoved, motion, false, active);
    round_position(&shoved);
    copy_vector(state->at, shoved.at, active);
    state->sensed = shoved.sensed;
}

static wide_mask ride(solid_search *best, progress *state, wide_mask active) {
    ground below;
    active = find_solid(best, best->start, fold_carriers, active);
    if (!wide_any(active)) {
        return active;
    }
    find_ground(best->box, state->at, wide_number(CONTACT_DEPTH), active, &below);
    active &= ~below.found | wide_less(best->rank, below.hit.time);
    shove(best->box, state, best->vector, active);
    return active;
}

/** Adds the lanes that it pushes to `displaced`, and returns those that could not give way. */
static wide_mask give_way(solid_search *best, progress *state, slot_fold fold, wide_mask active,
                          wide_mask *displaced, wide *crushed_by) {
    wide_mask crushed = wide_where(false);
    wide leverage = wide_number(1.0), last_row = wide_number(NEVER);
    for (int push = 0; wide_any(active = find_solid(best, best->start, fold, active)); push++) {
        *crushed_by = wide_select(active, best->row, *crushed_by);
        *displaced |= active;
        if (push == MAX_PUSHES) {
            return crushed | active;
        }
        const wide before[3] = {state->at[0], state->at[1], state->at[2]},
                   scale = wide_select(wide_equal(best->row, last_row), leverage, 1.0);
        const wide motion[3] = {best->vector[0] * scale, best->vector[1] * scale,
                                best->vector[2] * scale};
        shove(best->box, state, motion, active);
        const wide gone[3] = {state->at[0] - before[0], state->at[1] - before[1],
                              state->at[2] - before[2]};
        const wide gain =
            wide_dot(gone, motion) / wide_select(active, wide_dot(motion, motion), 1.0);
        const wide_mask blocked = active & wide_less(gain, LEAST_GAIN);
        /* What is left may be no more than a touch. */
        crushed |= blocked & wide_greater(wide_dot(best->vector, best->vector), TOUCH * TOUCH);
        active &= ~blocked;
        leverage = 1.0 / wide_max(gain, 1.0 / MOST_LEVERAGE);
        last_row = best->row;
    }
    return crushed;
}

wide_mask carry_body(body *box, progress *state, wide_mask was_crushed, wide_mask active,
                     wide *crushed_by) {
    const nearby *near = box->near;
    if (!near->used[LIST_CONVEXES] && !near->lacks_solids && !wide_any(was_crushed)) {
        return wide_where(false);
    }
    progress carried = *state;
    box->passes_moving = true;
    box->displaced = active;
    /* A one-way floor leaves it no more room to give way than any other. */
    const wide_mask sinks = wide_where(true);
    resolve_start(box, &carried, sinks, active);
    const wide start[3] = {carried.at[0], carried.at[1], carried.at[2]};
    solid_search best = {.box = box, .start = start, .at = carried.at, .was_crushed = was_crushed};
    active &= ~has_flag(&carried, TUFF_MOVE_UNLOADED);
    wide_mask displaced = ride(&best, &carried, active);
    wide_mask crushed = give_way(&best, &carried, fold_pushers, active, &displaced, crushed_by);
    if (box->around->job->others.ends) {
        /* Whether it got clear is decided below. */
        wide grazed_by = wide_number(0.0);
        give_way(&best, &carried, fold_grazes, active & ~crushed, &displaced, &grazed_by);
    }
    box->passes_moving = false;
    box->displaced = displaced;

    /* It is trapped if being pushed out of contact, as its own move begins by, would not free it.
     */
    if (wide_any(find_solid(&best, carried.at, fold_traps, active & ~crushed))) {
        progress freed = carried;
        resolve_start(box, &freed, sinks, active & ~crushed);
        best.at = freed.at;
        const wide_mask trapped = find_solid(&best, freed.at, fold_traps, active & ~crushed);
        *crushed_by = wide_select(trapped, best.row, *crushed_by);
        crushed |= trapped;
    }
    copy_vector(state->at, carried.at, displaced);
    state->sensed = select_flags(displaced, carried.sensed, state->sensed);
    state->flags |= wide_flag(crushed, TUFF_MOVE_CRUSHED);
    return crushed;
}
