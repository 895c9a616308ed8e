/* Sweeps of the full pass. The core's entry says what is hit, and the box's touch where it stops.
 */
#include "motion/body.h"

/** Added to a missing chunk's face, so that a solid wins a tie with it. */
#define FACE_MISSING 4.0
/** Two pieces of one slope are entered no further apart than this. */
#define SAME_RANK 1e-9

typedef struct sweep {
    question asked;
    const body *box;
    box_path path;
    wide limit;
    double least_cut; /**< Below zero where the limit is included. */
    int axis;
    impact *first;
} sweep;

/** How one obstacle stops a sweep. */
typedef struct stop {
    wide_mask found;
    wide rank, face, time, normal[3];
} stop;

ALWAYS_INLINE wide_mask cuts_short(const sweep *moving, const wide_interval *inside) {
    return wide_less(inside->touch + moving->least_cut * inside->pace, moving->limit);
}

ALWAYS_INLINE wide_mask comes_first(wide rank, wide face, wide time, const impact *first) {
    return wide_less(rank, first->rank) |
           (wide_equal(rank, first->rank) &
            (wide_less(face, first->face) |
             (wide_equal(face, first->face) & wide_less(time, first->time))));
}

/** An overlap no deeper than CONTACT_DEPTH stops at once a box that heads further in. */
static NOINLINE void stop_from_inside(const sweep *moving, const wide_convex *shape,
                                      wide_mask inside, wide_mask one_way, stop *at) {
    const box_path *path = &moving->path;
    wide_exit way = shortest_exit(shape, path->center, path->half);
    if (wide_any(inside & one_way)) {
        const wide_exit up = exit_upwards(shape, path->center, path->half);
        keep_shorter(&way, one_way, up.distance, up.normal);
    }
    inside &= wide_at_most(way.distance, CONTACT_DEPTH) &
              wide_less(wide_dot(way.normal, path->direction), -LEAST_CUT);
    wide face = wide_number(FACE_SLOPED);
    FOR_AXES (a) {
        face = wide_select(wide_equal(wide_abs(way.normal[a]), 1.0), (double)a, face);
    }
    at->found |= inside;
    at->rank = wide_select(inside, 0.0, at->rank);
    at->time = wide_select(inside, 0.0, at->time);
    at->face = wide_select(inside, face, at->face);
    copy_vector(at->normal, way.normal, inside);
}

ALWAYS_INLINE wide_mask comes_near(const sweep *moving, const wide_interval *inside) {
    return is_met(inside) & wide_at_most(inside->touch, moving->limit + TOUCH);
}

/** `inside` is the interval in the bounds, and `wanted` no more than comes near those. */
ALWAYS_INLINE stop meet_within_bounds(const sweep *moving, const wide_convex *shape,
                                      wide_interval inside, wide_mask one_way, wide_mask wanted) {
    stop at;
    FOR_AXES (a) {
        at.normal[a] = wide_number(0.0);
    }
    if (has_slopes(shape)) {
        const slope_cutoff cutoff = {
            wanted, moving->least_cut < 0.0 ? wide_number(NEVER) : moving->limit, wide_number(0.0)};
        cross_slopes_of(shape, &moving->path, cutoff, &inside, at.normal);
        wanted &= is_met(&inside);
    }
    const wide_mask outside = wide_greater(inside.enter, 0.0),
                    sloped = wide_equal(inside.face, FACE_SLOPED);
    const wide_mask from_above =
        (sloped & wide_greater(at.normal[1], NEGLIGIBLE)) |
        (wide_equal(inside.face, 1.0) & wide_less(moving->path.direction[1], 0.0));
    at.found = wanted & outside & cuts_short(moving, &inside) & (from_above | ~one_way);
    at.time = wide_max(inside.touch, 0.0);
    at.rank = wide_max(inside.rank, wide_select(sloped, at.time, -NEVER));
    at.face = inside.face;
    if (UNLIKELY(wide_any(wanted & ~outside))) {
        stop changed = at;
        stop_from_inside(moving, shape, wanted & ~outside, one_way, &changed);
        at = changed;
    }
    return at;
}

static stop meet_convex(const sweep *moving, const wide_convex *shape, wide_mask one_way,
                        wide_mask wanted) {
    const wide_interval inside = cross_bounds(&shape->bounds, &moving->path);
    return meet_within_bounds(moving, shape, inside, one_way, wanted & comes_near(moving, &inside));
}

/** Keeps the piece of each slope that wins, for a slide on it. Of two that tie, the name decides.
 */
static void keep_slopes(impact *first, const wide_convex *shape, const obstacle_name names[WIDE],
                        wide_mask wins, wide_mask ties) {
    FOR_LANES (lane, wide_bits(ties)) {
        wide_put_mask(&wins, (int)lane, name_precedes(&names[lane], &first->name[lane]));
    }
    FOR_LANES (lane, wide_bits(wins)) {
        first->name[lane] = names[lane];
    }
    if (first->has_slopes) {
        copy_convex(&first->what, shape, wins);
    } else {
        copy_whole_convex(&first->what, shape);
    }
}

ALWAYS_INLINE void offer(const sweep *moving, const stop *at, const wide_convex *shape,
                         const obstacle_name names[WIDE], bool on_axis) {
    impact *first = moving->first;
    /* The flattest wins, and the small parts tell all other normals apart. */
    const wide lean = at->normal[0] * (core_nudge[0] * 0x1p8) +
                      at->normal[2] * (core_nudge[2] * 0x1p4) - at->normal[1];
    const wide_mask sloped = at->found & wide_equal(at->face, FACE_SLOPED),
                    level = sloped & wide_equal(at->rank, first->rank) &
                            wide_equal(at->face, first->face) & wide_equal(at->time, first->time),
                    wins = (at->found & comes_first(at->rank, at->face, at->time, first)) |
                           (level & wide_less(lean, first->lean));
    if (on_axis) {
        first->has_slopes |= wide_any(sloped);
    } else if (wide_any(sloped)) {
        keep_slopes(first, shape, names, wins & sloped, level & wide_equal(lean, first->lean));
        first->has_slopes = true;
    }
    copy_vector(first->normal, at->normal, wins);
    first->lean = wide_select(wins, lean, first->lean);
    first->rank = wide_select(wins, at->rank, first->rank);
    first->face = wide_select(wins, at->face, first->face);
    first->time = wide_select(wins, at->time, first->time);
}

static NOINLINE void fold_boxes_from_inside(sweep *moving, const nearby *near) {
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_mask inside =
            moving->asked.active & bounds_overlap(&near->boxes[i].bounds, &moving->path.core);
        if (wide_any(inside)) {
            const wide_convex shape = convex_of_box(&near->boxes[i]);
            const stop at = meet_convex(moving, &shape, wide_where(false), inside);
            offer(moving, &at, &shape, near->boxes[i].name, true);
        }
    }
}

/** A little more than the box passes through. */
ALWAYS_INLINE wide_bounds swept_bounds(const question *asked) {
    wide_bounds swept = bounds_asked(asked);
    FOR_AXES (a) {
        swept.min[a] -= TOUCH;
        swept.max[a] += TOUCH;
    }
    return swept;
}

ALWAYS_INLINE void fold_the_rest(sweep *moving, const nearby *near, wide_mask inside,
                                 bool on_axis) {
    if (UNLIKELY(wide_any(inside & moving->asked.active))) {
        fold_boxes_from_inside(moving, near);
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_interval bounds =
            on_axis ? cross_bounds_on_axis(&slot->shape.bounds, &moving->path, moving->axis)
                    : cross_bounds(&slot->shape.bounds, &moving->path);
        const wide_mask wanted =
            moving->asked.active & is_present(moving->box, slot) & comes_near(moving, &bounds);
        if (wide_any(wanted)) {
            stop at = meet_within_bounds(moving, &slot->shape, bounds, slot->one_way, wanted);
            if (wide_any(at.found)) {
                at.face += wide_select(slot->missing, FACE_MISSING, 0.0);
                offer(moving, &at, &slot->shape, slot->name, on_axis);
            }
        }
    }
    if (UNLIKELY(moving->box->around->asked)) {
        moving->asked.horizon =
            wide_min(moving->first->rank / wide_max(moving->limit, ALONG_PLANE), 1.0);
    }
}

static void fold_sweep(question *asked, const nearby *near) {
    sweep *moving = (sweep *)asked;
    impact *first = moving->first;
    wide_mask any_inside = wide_where(false);
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_interval inside = cross_bounds(&near->boxes[i].bounds, &moving->path);
        const wide time = wide_max(inside.touch, 0.0);
        const wide_mask met = is_met(&inside), outside = wide_greater(inside.enter, 0.0);
        const wide_mask wins = met & outside & cuts_short(moving, &inside) &
                               comes_first(inside.enter, inside.face, time, first);
        any_inside |= met & ~outside;
        first->rank = wide_select(wins, inside.enter, first->rank);
        first->face = wide_select(wins, inside.face, first->face);
        first->time = wide_select(wins, time, first->time);
    }
    fold_the_rest(moving, near, any_inside, false);
}

/** Along one axis the nearest box in line is the first. Returns where the core starts in any. */
ALWAYS_INLINE wide_mask fold_boxes_on_axis(const sweep *moving, const nearby *near, int axis) {
    const box_path *path = &moving->path;
    wide nearest = wide_number(NEVER);
    wide_mask any_inside = wide_where(false);
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        const wide_interval box = cross_bounds_on_axis(&near->boxes[i].bounds, path, axis);
        const wide_mask ahead = wide_at_least(box.exit, 0.0),
                        outside = wide_greater(box.enter, 0.0);
        any_inside |= ahead & ~outside;
        nearest = wide_min(nearest, wide_select(ahead & outside, box.enter, NEVER));
    }
    const wide_interval inside = {nearest,           nearest,          nearest - path->lag[axis],
                                  wide_number(axis), wide_number(1.0), nearest};
    const wide time = wide_max(inside.touch, 0.0);
    impact *first = moving->first;
    const wide_mask wins =
        cuts_short(moving, &inside) & comes_first(nearest, inside.face, time, first);
    first->rank = wide_select(wins, nearest, first->rank);
    first->face = wide_select(wins, inside.face, first->face);
    first->time = wide_select(wins, time, first->time);
    return any_inside;
}

static void fold_on_axis(question *asked, const nearby *near) {
    sweep *moving = (sweep *)asked;
    fold_the_rest(moving, near, fold_boxes_on_axis(moving, near, moving->axis), true);
}

ALWAYS_INLINE void begin_sweep(sweep *moving, const body *box, wide limit, double least_cut,
                               wide_mask active, impact *hit) {
    begin_question(&moving->asked, moving->path.center, box->half, active);
    moving->asked.travels = true;
    moving->asked.knows_inside = wide_where(true);
    moving->box = box;
    moving->limit = limit;
    moving->least_cut = least_cut;
    moving->first = hit;
    FOR_AXES (a) {
        moving->asked.to[a] += moving->path.direction[a] * limit;
        hit->normal[a] = wide_number(0.0);
    }
    hit->rank = hit->face = hit->lean = wide_number(NEVER);
    hit->time = limit;
    hit->has_slopes = false;
}

ALWAYS_INLINE void end_sweep(const sweep *moving, impact *hit) {
    hit->found = moving->asked.active & wide_less(hit->rank, NEVER);
    hit->missing = hit->found & wide_at_least(hit->face, FACE_MISSING);
    hit->sloped = hit->found & wide_equal(hit->face, FACE_SLOPED);
    set_axis_normal(hit->face - wide_select(hit->missing, FACE_MISSING, 0.0),
                    moving->path.direction, hit->normal);
}

void sweep_body(const body *box, const wide at[3], const wide direction[3], wide limit,
                wide_mask active, impact *hit) {
    sweep moving;
    begin_box_path(&moving.path, at, box->half, direction);
    begin_sweep(&moving, box, limit, LEAST_CUT, active, hit);
    hit->what.slabs = box->around->turned ? &box->around->turned->impact : NULL;
    ask(box->around, box->near, &moving.asked, fold_sweep);
    end_sweep(&moving, hit);
}

/** For when the slots hold only boxes: then the sweep can stay in registers. False if it reaches
 *  past them, or starts in one. */
ALWAYS_INLINE bool sweep_among_boxes(const body *box, const wide at[3], int axis, wide distance,
                                     double least_cut, wide_mask active, impact *hit) {
    sweep moving;
    begin_axis_path(&moving.path, at, box->half, axis, wide_greater(distance, 0.0));
    begin_sweep(&moving, box, wide_abs(distance), least_cut, active, hit);
    const wide_mask inside = active & fold_boxes_on_axis(&moving, box->near, axis);
    end_sweep(&moving, hit);
    return !(wide_bits(inside) | lanes_not_covered(box->near, &moving.asked));
}

static void sweep_along(const body *box, const wide at[3], int axis, wide distance,
                        double least_cut, wide_mask active, impact *hit) {
    if (box->near->used[LIST_CONVEXES] == 0 &&
        (axis == 0   ? sweep_among_boxes(box, at, 0, distance, least_cut, active, hit)
         : axis == 1 ? sweep_among_boxes(box, at, 1, distance, least_cut, active, hit)
                     : sweep_among_boxes(box, at, 2, distance, least_cut, active, hit))) {
        return;
    }
    sweep moving;
    begin_axis_path(&moving.path, at, box->half, axis, wide_greater(distance, 0.0));
    begin_sweep(&moving, box, wide_abs(distance), least_cut, active, hit);
    moving.axis = axis;
    ask(box->around, box->near, &moving.asked, fold_on_axis);
    end_sweep(&moving, hit);
}

void sweep_on_axis(const body *box, const wide at[3], int axis, wide distance, wide_mask active,
                   impact *hit) {
    sweep_along(box, at, axis, distance, LEAST_CUT, active & ~wide_equal(distance, 0.0), hit);
}

void find_ground(const body *box, const wide at[3], wide reach, wide_mask active, ground *below) {
    sweep_along(box, at, 1, -reach, -LEAST_CUT, active, &below->hit);
    below->found = below->hit.found & ~below->hit.missing & can_walk_on(box, below->hit.normal[1]);
}

typedef struct naming {
    sweep moving;
    wide rank;
    obstacle_name *names;
    int32_t under[2][WIDE]; /**< The X and Z of the cell under each centre. */
    unsigned named;
} naming;

static bool is_underfoot(const naming *ground_names, unsigned lane, const obstacle_name *name) {
    if (name->piece < 0) {
        const body *box = ground_names->moving.box;
        double foot[3];
        find_foot(box, ground_names->moving.path.center, (int)lane, foot);
        return is_under_center(box->around, row_of_lane(box, (int)lane), foot, name);
    }
    return name->cell[0] == ground_names->under[0][lane] &&
           name->cell[2] == ground_names->under[1][lane];
}

static void offer_names(naming *best, const stop *at, wide_mask missing,
                        const obstacle_name names[WIDE]) {
    FOR_LANES (lane,
               wide_bits(at->found & ~missing & wide_at_most(at->rank, best->rank + SAME_RANK))) {
        const bool is_first = !(best->named >> lane & 1),
                   underfoot = is_underfoot(best, lane, &names[lane]);
        if (is_first || (underfoot == is_underfoot(best, lane, &best->names[lane])
                             ? name_precedes(&names[lane], &best->names[lane])
                             : underfoot)) {
            best->names[lane] = names[lane];
        }
        best->named |= 1u << lane;
    }
}

static void fold_names(question *asked, const nearby *near) {
    naming *best = (naming *)asked;
    const wide_bounds swept = swept_bounds(asked);
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        if (!wide_any(asked->active & bounds_overlap(&near->boxes[i].bounds, &swept))) {
            continue;
        }
        const wide_convex shape = convex_of_box(&near->boxes[i]);
        const stop at = meet_convex(&best->moving, &shape, wide_where(false), asked->active);
        offer_names(best, &at, wide_where(false), near->boxes[i].name);
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const stop at = meet_convex(&best->moving, &slot->shape, slot->one_way,
                                    asked->active & is_present(best->moving.box, slot));
        offer_names(best, &at, slot->missing, slot->name);
    }
}

unsigned name_ground(const body *box, const wide at[3], const impact *hit, wide_mask active,
                     obstacle_name names[WIDE]) {
    naming best;
    impact unused;
    begin_axis_path(&best.moving.path, at, box->half, 1, wide_where(false));
    begin_sweep(&best.moving, box, wide_number(TOUCH), -LEAST_CUT, active, &unused);
    best.rank = hit->rank;
    best.names = names;
    best.named = 0;
    FOR_WIDE(i) {
        best.under[0][i] = (int32_t)floor_i64(wide_get(at[0], i) + GRID_STEP / 2);
        best.under[1][i] = (int32_t)floor_i64(wide_get(at[2], i) + GRID_STEP / 2);
    }
    ask(box->around, box->near, &best.moving.asked, fold_names);
    return best.named;
}
