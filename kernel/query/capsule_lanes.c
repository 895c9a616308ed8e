/* Overlaps and casts of capsules. The distance from a travelling axis to a convex piece is convex
 * in time, so Newton's method closes in on the first contact from before it, and never overshoots.
 */
#include "geometry/capsule.h"
#include "query/oriented.h"

/** A capsule this near has arrived. */
#define ARRIVED 0x1p-20f
/** A graze takes the most steps: each halves what is left. */
#define MOST_STEPS 40

/** The rows of a vector of candidates. */
typedef struct lane_capsule {
    lane_i32 center[4];
    lane_f32 axis[4]; /**< Then the radius. */
    lane_f32 inverse_axis[3];
    /** A cast is measured from `start` along its path, so that a long one loses no digits. */
    lane_gaps gaps;
    lane_f32 unit[4], start;
} lane_capsule;

/** The way from the axis, at `share` along it, to the nearest point of the piece. */
typedef struct lane_nearest {
    lane_f32 offset[3], share;
} lane_nearest;

ALWAYS_INLINE void load_capsules(const tile *rows, const candidates *found, lane_capsule *capsule) {
    lane_gather_records(rows->center, found->row, capsule->center);
    lane_gather_quads(rows->shape, found->row, capsule->axis);
    invert_axis(capsule->axis, capsule->inverse_axis);
    capsule->gaps = gaps_from_point(&found->box, capsule->center);
}

/** `time` is NULL for capsules that do not travel. */
static void find_nearest_on_hulls(const search *finder, const candidates *found,
                                  const lane_capsule *capsule, const lane_f32 *time, unsigned lanes,
                                  lane_nearest *nearest) {
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide center[3], axis[3], offset[3];
        const wide_hulls hulls = pick_hulls(finder, found, &pick, capsule->center, center);
        pick_vector(capsule->axis, &pick, axis);
        for (int a = 0; time && a < 3; a++) {
            center[a] += wide_from_f32(&capsule->unit[a], &pick) *
                         (wide_from_f32(&capsule->start, &pick) + wide_from_f32(time, &pick));
        }
        unpick_f32(axis_to_hull(&hulls, center, axis, offset), &pick, &nearest->share);
        FOR_AXES (a) {
            unpick_f32(offset[a], &pick, &nearest->offset[a]);
        }
    }
}

unsigned LANE_NAME(capsules_meet)(const search *finder, const candidates *found) {
    lane_capsule capsule;
    lane_nearest nearest;
    load_capsules(finder->rows, found, &capsule);
    axis_to_box(&capsule.gaps, capsule.axis, capsule.inverse_axis, nearest.offset);
    const lane_f32 core = capsule.axis[3] - TUFF_TOUCH;
    const lane_mask near =
        found->live & lane_at_most(lane_dot(nearest.offset, nearest.offset), core * core);
    if (!hull_lanes(found, near)) {
        return mask_bits(near);
    }
    lane_nearest on_hulls = nearest;
    find_nearest_on_hulls(finder, found, &capsule, NULL, hull_lanes(found, near), &on_hulls);
    return mask_bits(near & lane_at_most(lane_dot(on_hulls.offset, on_hulls.offset), core * core));
}

/** Where a capsule comes within some distance of its piece. Times are from its `start`. */
typedef struct lane_arrival {
    lane_f32 time, closing; /**< `closing` is how fast the distance shrinks then. */
    lane_f32 normal[3], point[3];
    lane_mask met, at_once;
} lane_arrival;

/** Brings the `live` lanes forward from `to->time` until they are within `radius`. Those that have
 *  not by `end`, or cannot be within a touch of it by `horizon`, are not met. */
static void advance(const search *finder, const candidates *found, const lane_capsule *capsule,
                    const lane_f32 *radius, const lane_f32 *end, const lane_f32 *horizon,
                    const lane_mask *wanted, lane_arrival *to) {
    lane_mask live = *wanted;
    to->met = to->at_once = mask_where(false);
    for (int step = 0; mask_any(live); step++) {
        lane_gaps gaps;
        lane_nearest nearest;
        FOR_AXES (a) {
            gaps.low[a] = capsule->gaps.low[a] - capsule->unit[a] * to->time;
            gaps.high[a] = capsule->gaps.high[a] - capsule->unit[a] * to->time;
        }
        nearest.share = axis_to_box(&gaps, capsule->axis, capsule->inverse_axis, nearest.offset);
        if (hull_lanes(found, live)) {
            lane_nearest on_hulls = nearest;
            find_nearest_on_hulls(finder, found, capsule, &to->time, hull_lanes(found, live),
                                  &on_hulls);
            nearest = on_hulls;
        }
        const lane_f32 squared = lane_dot(nearest.offset, nearest.offset),
                       distance = lane_sqrt(lane_max(squared, (float)PARALLEL)),
                       gap = distance - *radius;
        /* Rounding can bring a very thin capsule's axis to the piece, where it has no normal. */
        const lane_mask clear = live & lane_greater(distance, *radius * 0.5f);
        FOR_AXES (a) {
            to->normal[a] = lane_select(clear, -nearest.offset[a] / distance, to->normal[a]);
            to->point[a] = lane_select(live,
                                       capsule->unit[a] * to->time +
                                           capsule->axis[a] * nearest.share + nearest.offset[a],
                                       to->point[a]);
        }
        to->closing = -lane_dot(to->normal, capsule->unit);
        const lane_f32 pace = 1.0f / lane_max(to->closing, (float)PARALLEL),
                       next = to->time + lane_max(gap, 0.0f) * pace;
        const lane_mask within = lane_at_most(squared, *radius * *radius),
                        nears = lane_at_most(next, *end) &
                                lane_at_most(next - TUFF_TOUCH * pace, *horizon),
                        arrived = within | (nears & (lane_at_most(gap, ARRIVED) |
                                                     lane_equal(next, to->time) |
                                                     mask_where(step == MOST_STEPS)));
        to->at_once |= live & within & mask_where(step == 0);
        to->met |= live & arrived;
        to->time = lane_select(live & nears, next, to->time);
        live = mask_without(live & nears, arrived);
    }
}

void LANE_NAME(collect_capsule_casts)(search *self, const candidates *found) {
    lane_capsule capsule;
    lane_f32 inverse[4];
    lane_gaps whole;
    load_capsules(self->rows, found, &capsule);
    lane_gather_quads(self->rows->direction, found->row, capsule.unit);
    lane_gather_quads(self->rows->inverse, found->row, inverse);
    const lane_f32 radius = capsule.axis[3], core = radius - TUFF_TOUCH, zero = lane_float(0.0f);
    FOR_AXES (a) {
        whole.low[a] = capsule.gaps.low[a] - (lane_abs(capsule.axis[a]) + radius);
        whole.high[a] = capsule.gaps.high[a] + (lane_abs(capsule.axis[a]) + radius);
    }
    const lane_gaps core_bounds = core_gaps(whole);
    const lane_interval bounds = cross_box(&core_bounds, inverse);
    const lane_f32 first_touch = lane_max(touch_time(&whole, inverse), 0.0f),
                   limit = lane_max(inverse[3], 0.0f);
    const lane_mask live = found->live & bounds.met & lane_at_most(first_touch, limit);
    if (!mask_any(live)) {
        return;
    }
    capsule.start = lane_select(live, lane_max(bounds.enter, 0.0f), zero);
    FOR_AXES (a) {
        capsule.gaps.low[a] -= capsule.unit[a] * capsule.start;
        capsule.gaps.high[a] -= capsule.unit[a] * capsule.start;
    }
    /* The horizon only saves work, so it errs on the late side. */
    const lane_f32 end = lane_min(bounds.exit - capsule.start, 2.0f * TUFF_MAX_LENGTH),
                   horizon = limit - capsule.start + TIE_SLACK(limit);
    lane_arrival entry = {.time = zero};
    face_normal(bounds.axis, inverse, entry.normal);
    advance(self, found, &capsule, &core, &end, &horizon, &live, &entry);
    if (!mask_any(entry.met)) {
        return;
    }
    lane_sweep sweep = {.met = entry.met,
                        .inside = entry.at_once & lane_equal(capsule.start, 0.0f),
                        .enter = capsule.start + entry.time};
    const lane_f32 lag =
        lane_min(TUFF_TOUCH / lane_max(entry.closing, (float)PARALLEL), sweep.enter - first_touch);
    const lane_mask grazes =
        mask_without(entry.met, sweep.inside) & lane_greater(lag * lag, radius * (TUFF_TOUCH / 8));
    sweep.touch = sweep.enter - lag;
    if (mask_any(grazes)) {
        /* Its tangent is too rough a guide to when it first touched. */
        lane_arrival touch = entry;
        touch.time -= lag;
        advance(self, found, &capsule, &radius, &entry.time, &entry.time, &grazes, &touch);
        sweep.touch = lane_select(grazes, capsule.start + touch.time, sweep.touch);
        FOR_AXES (a) {
            entry.point[a] = touch.point[a];
        }
    }
    sweep.touch -= (radius + lane_abs(capsule.axis[0]) + lane_abs(capsule.axis[1]) +
                    lane_abs(capsule.axis[2])) *
                   REACH_ROUNDING;
    lane_f32 sizes[3];
    FOR_AXES (a) {
        sweep.normal[a] = entry.normal[a];
        sizes[a] = lane_abs(entry.normal[a]);
        entry.point[a] += capsule.unit[a] * capsule.start;
    }
    /* A face hides the edges of its neighbours. */
    sweep.rounded = lane_less(lane_largest(sizes), sizes[0] + sizes[1] + sizes[2]) &
                    lane_equal(found->traits & PIECE_HULL, 0);
    sweep.enter += lane_select(sweep.rounded, TIE_SLACK(sweep.enter), zero);
    LANE_NAME(offer_sweeps)((hit_search *)self, found, &sweep, entry.point);
}
