#include "motion/body.h"

/** The list reaches this far past the box, to take in the ground and any push out of contact. */
#define SURVEY_MARGIN (2 * CONTACT_DEPTH)
/** A longer move is cheaper to follow along its path than to list by its bounds. */
#define MAX_SURVEY_VOLUME 512.0
/** Lets a slope of exactly the limit through, whatever the rounding. */
#define SLOPE_SLACK 1e-6

static bool list_nearby(search *self, const obstacle *found) {
    body *box = (body *)((char *)self - offsetof(body, nearby_region));
    if (box->nearby_count < MAX_NEARBY) {
        box->nearby[box->nearby_count] = *found;
    }
    return ++box->nearby_count <= MAX_NEARBY;
}

void tuff_body_survey(body *box, const double one[3], const double other[3]) {
    search *region = &box->nearby_region;
    double volume = 1.0;
    for (int a = 0; a < 3; a++) {
        region->min[a] = min_f64(one[a], other[a]) - box->half[a] - SURVEY_MARGIN;
        region->max[a] = max_f64(one[a], other[a]) + box->half[a] + SURVEY_MARGIN;
        volume *= region->max[a] - region->min[a] + 1.0;
    }
    region->scene = &box->scene;
    region->visit = list_nearby;
    region->path = NULL;
    box->nearby_count = volume <= MAX_SURVEY_VOLUME ? 0 : MAX_NEARBY + 1;
    if (box->nearby_count == 0) {
        tuff_search_scene(region);
    }
}

/** Returns false, having done nothing, when the list does not cover the region. */
static bool search_nearby(const body *box, search *region) {
    bool covered = box->nearby_count <= MAX_NEARBY;
    for (int a = 0; a < 3; a++) {
        covered &= (region->min[a] >= box->nearby_region.min[a]) &
                   (region->max[a] <= box->nearby_region.max[a]);
    }
    for (const obstacle *found = box->nearby; covered && found < box->nearby + box->nearby_count;
         found++) {
        if (search_touches(region, found->min, found->max) && !region->visit(region, found)) {
            break;
        }
    }
    return covered;
}

void tuff_body_search(const body *box, search *region) {
    region->scene = &box->scene;
    region->path = NULL;
    if (!search_nearby(box, region)) {
        tuff_search_scene(region);
    }
}

bool tuff_body_sweep(const body *box, const double at[3], const double direction[3], double limit,
                     sweep_kind kind, impact *hit) {
    sweep moving;
    tuff_sweep_begin(&moving, &box->scene, kind, at, box->half, direction, limit);
    search_core(&moving.search, at, box->half);
    for (int a = 0; a < 3; a++) {
        double travel = direction[a] * limit;
        moving.search.min[a] += travel < 0.0 ? travel - 2 * TOUCH : 0.0;
        moving.search.max[a] += travel > 0.0 ? travel + 2 * TOUCH : 0.0;
    }
    if (!search_nearby(box, &moving.search)) {
        tuff_walk_blocks(&moving.search);
        tuff_walk_entities(&moving.search);
    }
    if (moving.found) {
        *hit = moving.first;
    }
    return moving.found;
}

time_span tuff_overlap_span(const obstacle *found, const double center[3], const double half[3],
                            const double direction[3], double depth) {
    const double shifted[3] = {center[0] + CORE_SHIFT, center[1] + CORE_SHIFT,
                               center[2] + CORE_SHIFT};
    const double shrunk[3] = {half[0] - depth, half[1] - depth, half[2] - depth};
    time_span span = {-HUGE_VAL, HUGE_VAL};
    for (uint32_t i = 0; i < obstacle_plane_count(found); i++) {
        piece_plane plane = obstacle_plane(found, i);
        double gap = plane_height(found, &plane, shifted) - box_reach(plane.normal, shrunk),
               rate = dot3(plane.normal, direction);
        if (rate < -ALONG_PLANE) {
            span.enter = max_f64(span.enter, -gap / rate);
        } else if (rate > ALONG_PLANE) {
            span.exit = min_f64(span.exit, -gap / rate);
        } else if (gap > 0.0) {
            span.enter = HUGE_VAL;
        }
    }
    return span;
}

typedef struct sensing {
    search search;
    box_path path;
    tuff_layers layers;
} sensing;

static bool visit_sensor(search *self, const obstacle *found) {
    sensing *sense = (sensing *)self;
    if (found->layers & ~sense->layers) {
        time_span span = tuff_overlap_span(found, sense->path.center, sense->path.half,
                                           sense->path.direction, TOUCH);
        sense->layers |=
            max_f64(span.enter, 0.0) <= min_f64(span.exit, sense->path.horizon) ? found->layers : 0;
    }
    return true;
}

static tuff_layers sense_along(const body *box, const double at[3], const double direction[3],
                               double time) {
    sensing sense = {
        .search = {.scene = &box->sensors, .visit = visit_sensor, .path = &sense.path}};
    begin_path(&sense.path, at, box->half, direction, time);
    tuff_walk_blocks(&sense.search);
    tuff_walk_entities(&sense.search);
    return sense.layers;
}

void tuff_body_advance(const body *box, progress *state, const double direction[3], double time,
                       const impact *hit) {
    time = hit ? hit->time : time;
    if (box->sensors.world || box->sensors.entities) {
        state->sensed |= sense_along(box, state->at, direction, time);
    }
    for (int a = 0; a < 3; a++) {
        /* At an axis plane the gap is exact, where the time has been rounded. */
        state->at[a] += hit && hit->stop_axis == a ? (direction[a] > 0.0 ? hit->gap : -hit->gap)
                                                   : direction[a] * time;
    }
    if (hit && hit->what.kind == OBSTACLE_MISSING) {
        state->flags |= TUFF_MOVE_UNLOADED;
    }
}

bool tuff_body_shift(const body *box, progress *state, int axis, double distance, impact *hit) {
    double direction[3] = {0.0, 0.0, 0.0};
    direction[axis] = distance > 0.0 ? 1.0 : -1.0;
    bool cut = distance != 0.0 &&
               tuff_body_sweep(box, state->at, direction, fabs(distance), SWEEP_MOVE, hit);
    if (distance != 0.0) {
        tuff_body_advance(box, state, direction, fabs(distance), cut ? hit : NULL);
    }
    return cut;
}

/** By its series, because libm's cosine differs between platforms. */
static double cosine_of_degrees(double degrees) {
    static const double factors[] = {1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                     1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    double angle = degrees * (3.14159265358979323846 / 180.0), sum = 1.0;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        sum = 1.0 - sum * (angle * angle * factors[i]);
    }
    return sum;
}

bool tuff_body_can_walk_on(const body *box, const double normal[3]) {
    return normal[1] == 1.0 || (normal[1] > SLOPE_SLACK &&
                                normal[1] >= cosine_of_degrees(box->mover.max_slope) - SLOPE_SLACK);
}

bool tuff_body_find_ground(const body *box, const double at[3], double reach, impact *ground) {
    return tuff_body_sweep(box, at, (double[3]){0.0, -1.0, 0.0}, reach, SWEEP_GROUND, ground) &&
           ground->what.kind != OBSTACLE_MISSING && tuff_body_can_walk_on(box, ground->normal);
}
