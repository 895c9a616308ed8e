/* A ray against one obstacle, and a ray that starts in one. */
#include <float.h>

#include "query/geometry.h"
#include "query/ray.h"

#define MAX_NEAR_FACES 4

typedef struct crossing {
    double enter, before, exit;
    uint32_t plane;
} crossing;

static void cross(crossing *through, uint32_t plane, double time, double favor) {
    if (time + favor >= through->enter) {
        through->before = max_f64(through->before, min_f64(through->enter, time));
        through->enter = time;
        through->plane = plane;
    } else {
        through->before = max_f64(through->before, time);
    }
}

/** In floats, exactly as the walk through cells has it, so that the two never disagree on an edge.
 */
static bool cross_bounds(const query_row *ray, const obstacle *found, crossing *through) {
    uint32_t exit_axis = 0;
    UNROLLED
    for (uint32_t a = 0; a < 3; a++) {
        double low = found->min[a] - ray->center[a], high = found->max[a] - ray->center[a];
        if (ray->unit[a] != 0.0f) {
            bool forward = ray->unit[a] > 0.0f;
            if (forward && high <= 0.0) {
                return false;
            }
            /* A ray that starts on a low face is past it already, so any other plane wins a tie. */
            cross(through, 2 * a + !forward, (float)(forward ? low : high) * ray->inverse[a],
                  forward && low == 0.0 ? -DBL_MIN : 0.0);
            double exit = (float)(forward ? high : low) * ray->inverse[a];
            exit_axis = exit < through->exit ? a : exit_axis;
            through->exit = min_f64(through->exit, exit);
        } else if (low > 0.0 || high <= 0.0) {
            return false;
        }
    }
    /* At an edge the lower axis is crossed first, so the ray may leave before it enters. */
    return found->sloped || through->enter != through->exit || through->plane / 2 <= exit_axis;
}

static bool cross_slopes(const ray_search *along, const obstacle *found, crossing *through) {
    for (uint32_t i = 0; i < found->sloped->face_count; i++) {
        const piece_plane *plane = &found->sloped->planes[i];
        double height = plane_height(found, plane, along->path.center),
               closing = -dot3(plane->normal, along->path.direction);
        if (closing > 0.0) {
            /* A bound that is reached at the same time may be no face at all, so the slope wins. */
            cross(through, 6 + i, height / closing,
                  through->plane < 6 ? slope_slack(fabs(through->enter)) : 0.0);
        } else if (closing < 0.0) {
            through->exit = min_f64(through->exit, height / closing);
        } else if (height > 0.0) {
            return false;
        }
    }
    return true;
}

static bool is_nearer(const ray_search *along, const obstacle *found, double time, double clearance,
                      uint32_t plane) {
    double slack = found->sloped || along->what.sloped ? slope_slack(time) : 0.0;
    if (fabs(time - along->time) > slack) {
        return time < along->time;
    }
    /* Boxes are entered in the order of the walk. */
    if (found->kind == OBSTACLE_BLOCK && slack == 0.0 && along->normal[plane / 2] == 0.0) {
        return along->normal[2] != 0.0 || plane / 2 == 0;
    }
    /* Of two pieces that meet here, the ray crosses the open face of one, and an edge of the other.
     */
    if (found->kind == OBSTACLE_BLOCK && clearance != along->clearance) {
        return clearance > along->clearance;
    }
    return tuff_obstacle_precedes(found, &along->what);
}

static bool visit_with_ray(search *self, const obstacle *found) {
    ray_search *along = (ray_search *)self;
    crossing through = {-HUGE_VAL, -HUGE_VAL, HUGE_VAL, 0};
    if (!cross_bounds(along->ray, found, &through) || through.exit < 0.0 ||
        (found->sloped && !cross_slopes(along, found, &through))) {
        return true;
    }
    /* A start on a slope can be outside by the bytecode's floats, and just inside by doubles. */
    double slack = found->sloped ? slope_slack(fabs(through.enter)) : 0.0;
    piece_plane plane = obstacle_plane(found, through.plane);
    bool ahead = through.enter >= 0.0 || (through.plane >= 6 && through.exit > 0.0 &&
                                          plane_height(found, &plane, along->path.center) > -TOUCH);
    double time = max_f64(through.enter, 0.0),
           clearance = min_f64(through.enter - through.before, 1.0);
    if (!ahead || through.enter > through.exit + slack || time > along->reach ||
        (along->found && !is_nearer(along, found, time, clearance, through.plane))) {
        return true;
    }
    along->found = true;
    along->time = time;
    along->clearance = clearance;
    along->what = *found;
    along->path.horizon = min_f64(time + slope_slack(time), along->reach);
    memcpy(along->normal, plane.normal, sizeof plane.normal);
    return !along->any_hit;
}

void tuff_ray_search_begin(ray_search *along, const query_row *ray, bool any_hit) {
    along->search.scene = &ray->scene;
    along->search.visit = visit_with_ray;
    along->search.path = &along->path;
    for (int a = 0; a < 3; a++) {
        along->search.min[a] = -HUGE_VAL;
        along->search.max[a] = HUGE_VAL;
        along->path.center[a] = ray->center[a];
        along->path.half[a] = 0.0;
        along->path.direction[a] = ray->unit[a];
        along->path.inverse[a] = ray->unit[a] != 0.0f ? ray->inverse[a] : 0.0f;
    }
    along->ray = ray;
    along->reach = REACH_OF(ray->length);
    along->path.horizon = along->reach;
    along->any_hit = any_hit;
    along->found = false;
}

typedef struct point_search {
    search search;
    bool found;
    obstacle what;
} point_search;

static bool visit_with_point(search *self, const obstacle *found) {
    point_search *point = (point_search *)self;
    if (tuff_obstacle_holds(found, self->min) &&
        (!point->found || tuff_obstacle_precedes(found, &point->what))) {
        point->found = true;
        point->what = *found;
    }
    return true;
}

static bool find_holder(const scene *seen, const double at[3], obstacle *holder) {
    point_search point;
    point.search =
        (search){seen, visit_with_point, {at[0], at[1], at[2]}, {at[0], at[1], at[2]}, NULL};
    point.found = false;
    if (seen->world) {
        tuff_search_blocks(&point.search, search_cells(&point.search));
    }
    tuff_search_entities(&point.search);
    if (point.found && holder) {
        *holder = point.what;
    }
    return point.found;
}

/** A face that the start lies within a touch of, and that the ray does not run along. */
typedef struct near_face {
    double normal[3], depth;
} near_face;

/** Returns how many there are, and sets a bit of `entered` for each that the ray heads into. */
static int find_near_faces(const query_row *ray, const obstacle *holder,
                           near_face faces[MAX_NEAR_FACES], unsigned *entered) {
    const double direction[3] = {ray->unit[0], ray->unit[1], ray->unit[2]};
    int count = 0;
    /* Slopes come first, since a bound may be no face at all. */
    for (uint32_t i = obstacle_face_count(holder); i-- > 0 && count < MAX_NEAR_FACES;) {
        piece_plane plane = obstacle_plane(holder, i);
        double depth = -plane_height(holder, &plane, ray->center),
               rate = dot3(plane.normal, direction);
        if (depth < TOUCH && rate != 0.0) {
            *entered |= (unsigned)(rate < 0.0) << count;
            faces[count] = (near_face){{plane.normal[0], plane.normal[1], plane.normal[2]},
                                       depth + (i < 6 ? GRID_STEP : 8 * GRID_STEP)};
            count++;
        }
    }
    return count;
}

/** Whether crossing the chosen faces leads out of every solid. The place is left in `outside`. */
static bool leads_outside(const query_row *ray, const near_face *faces, unsigned chosen,
                          double outside[3]) {
    for (int a = 0; a < 3; a++) {
        outside[a] = ray->center[a];
        for (unsigned left = chosen; left; left &= left - 1) {
            outside[a] += faces[__builtin_ctz(left)].normal[a] * faces[__builtin_ctz(left)].depth;
        }
        outside[a] = grid_nearest(outside[a]);
    }
    return !find_holder(&ray->scene, outside, NULL);
}

ray_start tuff_ray_start(query_row *ray, answer *result) {
    obstacle holder;
    if (!find_holder(&ray->scene, ray->center, &holder)) {
        return START_FREE;
    }
    near_face faces[MAX_NEAR_FACES];
    unsigned entered = 0, choices = 1u << find_near_faces(ray, &holder, faces, &entered);
    double outside[3];
    for (unsigned chosen = 1; chosen < choices; chosen++) {
        if (!(chosen & entered) && leads_outside(ray, faces, chosen, outside)) {
            memcpy(ray->center, outside, sizeof outside);
            return START_MOVED;
        }
    }
    *result = (answer){.flags = TUFF_HIT | TUFF_HIT_INSIDE, .what = holder};
    for (unsigned chosen = 1; chosen < choices; chosen++) {
        if (chosen & entered && leads_outside(ray, faces, chosen, outside)) {
            result->flags = TUFF_HIT;
            for (int a = 0; a < 3; a++) {
                result->normal[a] = (float)faces[__builtin_ctz(chosen & entered)].normal[a];
            }
            break;
        }
    }
    return START_HIT;
}
