#include "query/sweeps.h"

#include "geometry/sphere.h"
#include "query/meets.h"

/** Slopes rank this much early, and edges this much late, for each block of distance plus one:
 * where they tie, a slope hides what is behind it, and a face hides the edges of its neighbours. */
#define TIE_MARGIN (2 * TIME_ROUNDING)

/** The rows of a vector of candidates. */
typedef struct lane_cast {
    lane_i32 center[4];
    lane_f32 half[4];    /**< Then the radius. */
    lane_f32 inverse[4]; /**< Then the horizon. */
    lane_f32 unit[4];    /**< Then the length. Against boxes, most sweeps do without. */
    lane_f32 reach;      /**< Of that length, or else the horizon. */
} lane_cast;

/** A sweep, and what settles a tie. */
typedef struct ranked_sweep {
    lane_sweep sweep;
    lane_i32 face;
    lane_i32 fraction; /**< On a slope, the bits of the time that a float has no room for. */
    lane_mask shallow; /**< For a ray that starts inside: it is within a touch of the surface. */
    lane_mask grazes;  /**< Or it starts on an edge or a hull, which counts as the same. */
    lane_i32 point[3]; /**< On a hull, in grid steps from its cell. */
    lane_mask has_point;
} ranked_sweep;

ALWAYS_INLINE void load_casts(const search *finder, const candidates *found, collider_kind kind,
                              lane_cast *cast) {
    lane_gather_records(finder->rows->center, found->row, cast->center);
    lane_gather_quads(finder->rows->inverse, found->row, cast->inverse);
    cast->reach = cast->inverse[3];
    if (kind == COLLIDER_POINT) {
        cast->half[0] = cast->half[1] = cast->half[2] = lane_float(0.0f);
    } else {
        load_halves(finder, found->row, cast->half);
    }
}

ALWAYS_INLINE void load_units(const search *finder, const candidates *found, lane_cast *cast) {
    lane_gather_quads(finder->rows->direction, found->row, cast->unit);
    cast->reach = REACH_OF(cast->unit[3]);
}

ALWAYS_INLINE void set_float(lane_f32 *to, int lane, double value) {
    const float rounded = (float)value;
    memcpy((float *)to + lane, &rounded, sizeof rounded);
}

ALWAYS_INLINE void set_int(lane_i32 *to, int lane, int32_t value) {
    memcpy((int32_t *)to + lane, &value, sizeof value);
}

/** Puts the picked lanes' results in place of their bounds'. `sloped` is where the face changes. */
ALWAYS_INLINE void unpick_sweeps(const wide_sweep *from, wide_mask sloped, wide_mask early,
                                 const wide_pick *pick, ranked_sweep *to) {
    const wide time =
        wide_select(early, from->enter * (1.0 - TIE_MARGIN) - TIE_MARGIN, from->enter);
    for (int i = 0; i < pick->count; i++) {
        const int lane = pick->lane[i];
        set_float(&to->sweep.touch, lane, wide_get(from->touch, i));
        if (!(wide_bits(sloped) >> i & 1)) {
            continue;
        }
        const double exact = wide_get(time, i), lost = 0x1p27 / (4 * TIE_MARGIN);
        uint64_t bits;
        memcpy(&bits, &exact, sizeof bits);
        const uint64_t kept = bits >> 29 << 29;
        double rounded_down;
        memcpy(&rounded_down, &kept, sizeof kept);
        set_float(&to->sweep.enter, lane, max_f64(rounded_down, 0.0));
        set_int(&to->fraction, lane,
                exact > 0.0 ? (int32_t)((bits - kept) >> 2)
                            : (int32_t)(max_f64(exact + 4 * TIE_MARGIN, 1.0 / lost) * lost) - 1);
        set_int(&to->face, lane, 0);
        FOR_AXES (a) {
            set_float(&to->sweep.normal[a], lane, wide_get(from->normal[a], i));
        }
    }
}

ALWAYS_INLINE void unpick_points(const wide point[3], wide_mask mask, const wide_pick *pick,
                                 ranked_sweep *to) {
    for (int i = 0; i < pick->count; i++) {
        FOR_AXES (a) {
            set_int(&to->point[a], pick->lane[i],
                    (int32_t)grid_floor(grid_nearest(clamp_f64(wide_get(point[a], i), -1.0, 2.0))));
        }
    }
    to->has_point |= mask_from_bits(unpick_bits(mask, pick));
}

/** Goes on from the bounds of hulls to their sloped planes, for rays and boxes. */
static void sweep_slopes(const hit_search *best, const candidates *found, const lane_cast *cast,
                         bool is_ray, const lane_f32 *bounds_exit, unsigned lanes,
                         ranked_sweep *ranked) {
    lane_sweep *sweep = &ranked->sweep;
    unsigned missed = 0, outside = 0, shallow = 0;
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide center[3], half[3], direction[3];
        const wide_hulls hulls = pick_hulls(&best->search, found, &pick, cast->center, center);
        pick_vector(cast->half, &pick, half);
        pick_vector(cast->unit, &pick, direction);
        const wide_box box = wide_box_of(center, half);
        const slope_interval slopes = cross_slopes(&hulls, &box, direction, !is_ray);
        const wide enter = wide_from_f32(&sweep->enter, &pick),
                   exit = wide_from_f32(bounds_exit, &pick),
                   slack = (wide_max(enter, 0.0) + 1.0) * TIME_ROUNDING;
        const wide_mask met =
            wide_at_least(slopes.exit, 0.0) &
            wide_at_most(slopes.enter, slopes.exit + wide_select(slopes.exposed, slack, 0.0)) &
            wide_at_most(slopes.enter, exit + slack) & wide_at_most(enter, slopes.exit + slack);
        missed |= unpick_bits(~met, &pick);
        if (!wide_any(met)) {
            continue;
        }
        outside |= unpick_bits(wide_greater(slopes.enter, 0.0), &pick);
        shallow |= unpick_bits(wide_less(slopes.depth, TOUCH), &pick);
        const wide_mask sloped =
            wide_at_least(slopes.normal_time + wide_select(slopes.exposed, slack, -slack), enter);
        wide_sweep hull = {.enter = wide_max(wide_max(slopes.enter, enter - slack), 0.0)};
        hull.touch = is_ray ? wide_select(sloped, hull.enter, enter)
                            : wide_max(slopes.touch, wide_from_f32(&sweep->touch, &pick));
        FOR_AXES (a) {
            hull.normal[a] =
                wide_select(sloped, slopes.normal[a], wide_from_f32(&sweep->normal[a], &pick));
        }
        unpick_sweeps(&hull, sloped, slopes.exposed, &pick, ranked);
        if (best->wants_points) {
            wide point[3];
            FOR_AXES (a) {
                point[a] = center[a] += direction[a] * wide_max(hull.touch, 0.0);
            }
            if (!is_ray) {
                box_contact_point(&hulls, center, half, hull.normal, point);
            }
            unpick_points(point, is_ray ? sloped : met, &pick, ranked);
        }
    }
    sweep->met = mask_without(sweep->met, mask_from_bits(missed));
    sweep->inside = mask_without(sweep->inside, mask_from_bits(outside));
    ranked->shallow |= mask_from_bits(shallow);
}

static void sweep_spheres_hulls(const hit_search *best, const candidates *found,
                                const lane_cast *cast, unsigned lanes, ranked_sweep *ranked) {
    lane_sweep *sweep = &ranked->sweep;
    const lane_mask taken = mask_from_bits(lanes);
    unsigned missed = 0, inside = 0, rounded = 0;
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide center[3], direction[3], point[3];
        const wide_hulls hulls = pick_hulls(&best->search, found, &pick, cast->center, center);
        const wide radius = wide_from_f32(&cast->half[3], &pick);
        pick_vector(cast->unit, &pick, direction);
        const wide_sweep hull =
            sweep_sphere_hull(&hulls, center, radius, direction,
                              wide_max(wide_from_f32(&cast->inverse[3], &pick), 0.0));
        const wide_mask met = wide_less(hull.enter, NEVER);
        missed |= unpick_bits(~met, &pick);
        inside |= unpick_bits(wide_equal(hull.enter, 0.0), &pick);
        rounded |= unpick_bits(hull.rounded, &pick);
        unpick_sweeps(&hull, met, ~hull.rounded, &pick, ranked);
        if (best->wants_points) {
            FOR_AXES (a) {
                point[a] = center[a] + direction[a] * hull.touch - hull.normal[a] * radius;
            }
            unpick_points(point, met, &pick, ranked);
        }
    }
    sweep->met = mask_without(sweep->met, mask_from_bits(missed));
    sweep->inside = mask_without(sweep->inside, taken) | mask_from_bits(inside);
    sweep->rounded = mask_without(sweep->rounded, taken) | mask_from_bits(rounded);
}

/** Where each collider touches what it hit: exactly on an axis face, so that a ray can leave from
 * it. */
ALWAYS_INLINE void find_points(const candidates *found, const lane_cast *cast, collider_kind kind,
                               const ranked_sweep *ranked, lane_hits *hits) {
    FOR_AXES (a) {
        const lane_f32 normal = hits->normal[a], zero = lane_float(0.0f);
        const lane_f32 foremost = kind == COLLIDER_SPHERE ? normal * cast->half[3]
                                  : kind == COLLIDER_BOX  ? normal * cast->half[a]
                                                          : zero;
        lane_fixed at = fixed_of(lane_select(mask_without(hits->hit, ranked->has_point),
                                             cast->unit[a] * hits->distance - foremost, zero));
        at.blocks = lane_select(ranked->has_point, found->box.cell[a], at.blocks);
        at.steps = lane_select(ranked->has_point, ranked->point[a], at.steps + cast->center[a]);
        const lane_mask flat =
            mask_without(lane_greater(ranked->face, 0), ranked->has_point | ranked->sweep.rounded);
        hits->point[a] = clamp_into_box(&found->box, a, at, flat & lane_less(normal, 0.0f),
                                        flat & lane_greater(normal, 0.0f));
    }
}

ALWAYS_INLINE void offer(hit_search *best, const candidates *found, const lane_cast *cast,
                         collider_kind kind, const ranked_sweep *ranked) {
    const lane_sweep *sweep = &ranked->sweep;
    const lane_f32 reach = cast->reach;
    const lane_mask inside = sweep->inside;
    lane_hits hits;
    hits.hit = sweep->met & (inside | lane_at_most(sweep->touch, reach));
    lane_f32 time = lane_abs(lane_select(inside, lane_float(0.0f), sweep->enter));
    if (kind == COLLIDER_SPHERE) {
        time += lane_select(sweep->rounded, (time + 1.0f) * TIE_MARGIN, 0.0f);
    }
    hits.rank = lane_select(inside, lane_int(RANK_INSIDE), lane_bits_of(time) + RANK_TIME);
    hits.order =
        order_of(found->owner, lane_select(inside, lane_flag(ranked->grazes, 1), ranked->face),
                 found->box.cell, found->piece, cast->center);
    hits.order =
        lane_select(mask_without(lane_equal(ranked->face, 0), inside),
                    (hits.order & -(1 << ORDER_OWNER_SHIFT)) | ranked->fraction, hits.order);
    hits.horizon = lane_min((time + 1.0f) * (4 * TIE_MARGIN) + time, cast->inverse[3]);
    if (best->any_hit && !best->search.scene->missing) {
        hits.horizon = lane_float(4 * TIE_MARGIN);
    }
    lane_mask finished = inside;
    if (kind == COLLIDER_POINT) {
        finished = mask_without(inside, ranked->shallow);
        hits.rank = lane_select(inside & ranked->shallow,
                                lane_select(lane_nonzero(found->traits & PIECE_HULL),
                                            lane_int(RANK_ON_HULL), RANK_ON_BOX),
                                hits.rank);
    }
    /* The index keeps no order, so the lowest row is found only by seeing them all. */
    if (found->owner != OWNER_ENTITY) {
        hits.horizon = lane_select(finished, lane_float(ROW_FINISHED), hits.horizon);
    }
    hits.distance = lane_max(sweep->touch, 0.0f);
    if (kind != COLLIDER_POINT) {
        hits.distance *=
            lane_select(lane_greater(hits.distance, LONG_CAST), lane_float(LONG_CAST_SCALE), 1.0f);
    }
    FOR_AXES (a) {
        hits.normal[a] = sweep->normal[a];
    }
    if (best->wants_points) {
        find_points(found, cast, kind, ranked, &hits);
    }
    LANE_NAME(keep_hits)(best, found, &hits, true);
}

/** What the bounds give, for a ray or for the core of a box. */
ALWAYS_INLINE void begin_sweep(const lane_interval *bounds, const lane_cast *cast, lane_f32 touch,
                               lane_mask live, ranked_sweep *ranked) {
    lane_sweep *sweep = &ranked->sweep;
    sweep->enter = bounds->enter;
    sweep->touch = touch;
    sweep->inside = lane_less(bounds->enter, 0.0f);
    sweep->met = live & bounds->met & (sweep->inside | lane_at_most(touch, cast->inverse[3]));
    sweep->rounded = ranked->shallow = ranked->grazes = ranked->has_point = mask_where(false);
    ranked->face = bounds->axis + 1;
    ranked->fraction = ranked->point[0] = ranked->point[1] = ranked->point[2] = lane_int(0);
    face_normal(bounds->axis, cast->inverse, sweep->normal);
}

void LANE_NAME(collect_rays)(search *self, const candidates *found) {
    lane_cast cast;
    load_casts(self, found, COLLIDER_POINT, &cast);
    const lane_gaps gaps = gaps_from_point(&found->box, cast.center);
    const lane_interval bounds = cross_box(&gaps, cast.inverse);
    ranked_sweep ranked;
    begin_sweep(&bounds, &cast, bounds.enter, found->live, &ranked);
    if (!mask_any(ranked.sweep.met)) {
        return;
    }
    const unsigned hulls = hull_lanes(found, ranked.sweep.met);
    if (hulls || ((hit_search *)self)->wants_points) {
        load_units(self, found, &cast);
    }
    if (hulls) {
        sweep_slopes((hit_search *)self, found, &cast, true, &bounds.exit, hulls, &ranked);
    }
    if (found->owner != OWNER_MISSING) {
        FOR_AXES (a) {
            ranked.shallow |=
                mask_without(lane_less(lane_min(-gaps.low[a], gaps.high[a]), TUFF_TOUCH),
                             lane_equal(cast.inverse[a], NEVER_INVERSE));
        }
        const lane_mask on_hull =
            lane_nonzero(found->traits & PIECE_HULL) & lane_less(ranked.sweep.touch, (float)SLIVER);
        ranked.grazes = mask_without(lane_equal(bounds.exit, 0.0f) | on_hull, ranked.sweep.inside);
        ranked.shallow |= ranked.grazes;
        ranked.sweep.inside |= ranked.grazes;
    }
    offer((hit_search *)self, found, &cast, COLLIDER_POINT, &ranked);
}

void LANE_NAME(collect_box_casts)(search *self, const candidates *found) {
    lane_cast cast;
    load_casts(self, found, COLLIDER_BOX, &cast);
    const lane_gaps gaps = gaps_from_box(&found->box, cast.center, cast.half),
                    core = core_gaps(gaps);
    const lane_interval bounds = cross_box(&core, cast.inverse);
    ranked_sweep ranked;
    begin_sweep(&bounds, &cast, touch_time(&gaps, cast.inverse), found->live, &ranked);
    if (!mask_any(ranked.sweep.met)) {
        return;
    }
    const unsigned hulls = hull_lanes(found, ranked.sweep.met);
    if (hulls || ((hit_search *)self)->wants_points) {
        load_units(self, found, &cast);
    }
    if (hulls) {
        sweep_slopes((hit_search *)self, found, &cast, false, &bounds.exit, hulls, &ranked);
    }
    offer((hit_search *)self, found, &cast, COLLIDER_BOX, &ranked);
}

void LANE_NAME(collect_sphere_casts)(search *self, const candidates *found) {
    lane_cast cast;
    load_casts(self, found, COLLIDER_SPHERE, &cast);
    load_units(self, found, &cast);
    const lane_gaps gaps = gaps_from_point(&found->box, cast.center);
    ranked_sweep ranked = {.face = lane_int(1)};
    ranked.sweep = sweep_sphere_box(&gaps, cast.half[3], cast.unit, cast.inverse,
                                    lane_max(cast.inverse[3], 0.0f), found->live);
    if (!mask_any(ranked.sweep.met)) {
        return;
    }
    const unsigned hulls = hull_lanes(found, ranked.sweep.met);
    if (hulls) {
        sweep_spheres_hulls((hit_search *)self, found, &cast, hulls, &ranked);
    }
    offer((hit_search *)self, found, &cast, COLLIDER_SPHERE, &ranked);
}
