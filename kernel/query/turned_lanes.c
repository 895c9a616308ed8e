/* Overlaps and casts of turned boxes. */
#include "geometry/separation.h"
#include "query/oriented.h"

/** The picked lanes' boxes, and their pieces, which are all hulls or all boxes. */
static void pick_pairs(const search *finder, const candidates *found, const wide_pick *pick,
                       const lane_turned *turned, const lane_i32 center[3], const lane_gaps *gaps,
                       wide_solid *other, wide_collider *box) {
    *box = (wide_collider){.count = 3};
    FOR_AXES (a) {
        pick_vector(turned->axis[a], pick, box->axis[a]);
        box->half[a] = wide_from_f32(&turned->core[a], pick) + TOUCH;
    }
    if (lane_get(found->traits, (unsigned)pick->lane[0]) & PIECE_HULL) {
        other->hulls = pick_hulls(finder, found, pick, center, box->center);
        begin_hull_solid(other);
    } else {
        pick_vector(gaps->low, pick, other->min);
        pick_vector(gaps->high, pick, other->max);
        begin_box_solid(other);
    }
}

unsigned LANE_NAME(turned_boxes_meet)(const search *finder, const candidates *found) {
    lane_i32 center[4];
    lane_gather_records(finder->rows->center, found->row, center);
    const lane_turned turned = load_turned(finder->rows, found->row);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    const lane_mask near = turned_meets_box(&turned, &gaps, found->live);
    unsigned met = mask_bits(near);
    for (unsigned left = hull_lanes(found, near); left;) {
        const wide_pick pick = pick_lanes(&left);
        wide_solid other;
        wide_collider box;
        pick_pairs(finder, found, &pick, &turned, center, &gaps, &other, &box);
        met &= ~unpick_bits(~turned_meets_solid(&other, &box, wide_where(true)), &pick);
    }
    return met;
}

/** The rows of a vector of candidates. */
typedef struct turned_cast {
    lane_turned box;
    lane_i32 center[4];
    lane_gaps gaps;
    lane_f32 unit[4], horizon;
} turned_cast;

/** Puts the results for hulls in place of those for their bounds. */
static void sweep_hulls(const search *finder, const candidates *found, const turned_cast *cast,
                        unsigned lanes, lane_sweep *sweep) {
    const lane_mask taken = mask_from_bits(lanes);
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide_solid other;
        wide_collider box;
        wide direction[3];
        pick_pairs(finder, found, &pick, &cast->box, cast->center, &cast->gaps, &other, &box);
        pick_vector(cast->unit, &pick, direction);
        const wide_sweep hull =
            sweep_turned_hull(&other, &box, direction, wide_from_f32(&cast->horizon, &pick));
        unpick_f32(hull.enter, &pick, &sweep->enter);
        unpick_f32(wide_min(wide_max(hull.touch, 0.0), NEVER), &pick, &sweep->touch);
        FOR_AXES (a) {
            unpick_f32(hull.normal[a], &pick, &sweep->normal[a]);
        }
    }
    sweep->met = mask_without(sweep->met, taken & lane_at_least(sweep->enter, NEVER));
    sweep->inside = mask_without(sweep->inside, taken) | (taken & lane_equal(sweep->enter, 0.0f));
}

static void find_points(const search *finder, const candidates *found, const turned_cast *cast,
                        const lane_sweep *sweep, unsigned lanes, lane_f32 points[3]) {
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide_solid other;
        wide_collider box;
        wide normal[3], start[3], point[3];
        pick_pairs(finder, found, &pick, &cast->box, cast->center, &cast->gaps, &other, &box);
        pick_vector(sweep->normal, &pick, normal);
        const wide time = wide_max(wide_from_f32(&sweep->touch, &pick), 0.0),
                   scale = time + box.half[0] + box.half[1] + box.half[2];
        FOR_AXES (a) {
            start[a] = box.center[a];
            box.center[a] += wide_from_f32(&cast->unit[a], &pick) * time;
        }
        turned_contact_point(&other, &box, normal, scale * TIME_ROUNDING + TOUCH, point);
        FOR_AXES (a) {
            unpick_f32(point[a] - start[a], &pick, &points[a]);
        }
    }
}

void LANE_NAME(collect_turned_casts)(search *self, const candidates *found) {
    hit_search *best = (hit_search *)self;
    turned_cast cast;
    lane_f32 inverse[4], points[3] = {0};
    lane_gather_records(self->rows->center, found->row, cast.center);
    lane_gather_quads(self->rows->direction, found->row, cast.unit);
    lane_gather_quads(self->rows->inverse, found->row, inverse);
    cast.box = load_turned(self->rows, found->row);
    cast.gaps = gaps_from_point(&found->box, cast.center);
    cast.horizon = lane_max(inverse[3], 0.0f);
    lane_sweep sweep =
        sweep_turned_box(&cast.box, &cast.gaps, cast.unit, inverse, cast.horizon, found->live);
    if (!mask_any(sweep.met)) {
        return;
    }
    if (hull_lanes(found, sweep.met)) {
        sweep_hulls(self, found, &cast, hull_lanes(found, sweep.met), &sweep);
    }
    if (best->wants_points) {
        const lane_mask outside = mask_without(sweep.met, sweep.inside);
        const unsigned hulls = hull_lanes(found, outside);
        find_points(self, found, &cast, &sweep, hulls, points);
        find_points(self, found, &cast, &sweep, mask_bits(outside) & ~hulls, points);
    }
    LANE_NAME(offer_sweeps)(best, found, &sweep, points);
}
