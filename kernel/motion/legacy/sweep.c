#include "motion/legacy/sweep.h"

#define NEWTON_STEPS 100
#define NEWTON_CLOSE 1e-10

/** When the core is inside all the planes seen so far. */
typedef struct passage {
    double enter, exit, touch;
    uint32_t entered_by, touched_by; /**< Plane numbers. */
    bool on_edge;
} passage;

static void enter_plane(passage *through, uint32_t number, double core_time, double touch_time) {
    if (core_time >= through->enter) {
        through->on_edge = core_time == through->enter;
        through->enter = core_time;
        through->entered_by = number;
    }
    if (touch_time >= through->touch) {
        through->touch = touch_time;
        through->touched_by = number;
    }
}

static double gap_to_bounds(const box_path *path, const obstacle *found, uint32_t axis) {
    return (path->direction[axis] > 0.0 ? found->min[axis] - path->center[axis]
                                        : path->center[axis] - found->max[axis]) -
           path->half[axis];
}

static bool pass_bounds(const box_path *path, const obstacle *found, passage *through) {
    *through = (passage){.enter = -HUGE_VAL, .exit = HUGE_VAL, .touch = -HUGE_VAL};
    UNROLLED
    for (uint32_t a = 0; a < 3; a++) {
        double core = path->half[a] - TOUCH, center = path->center[a] + CORE_SHIFT;
        double low = found->min[a] - center - core, high = found->max[a] - center + core;
        if (path->inverse[a] != 0.0) {
            bool forward = path->inverse[a] > 0.0;
            enter_plane(through, 2 * a + !forward, (forward ? low : high) * path->inverse[a],
                        gap_to_bounds(path, found, a) * fabs(path->inverse[a]));
            through->exit = min_f64(through->exit, (forward ? high : low) * path->inverse[a]);
        } else if (low > 0.0 || high < 0.0) {
            return false;
        }
    }
    return through->enter <= through->exit && through->exit >= 0.0;
}

static bool pass_slopes(const box_path *path, const obstacle *found, passage *through) {
    for (uint32_t i = 0; i < found->sloped->plane_count; i++) {
        const piece_plane *plane = &found->sloped->planes[i];
        const double *normal = plane->normal;
        double gap = plane_height(found, plane, path->center) - box_reach(normal, path->half);
        double core_gap = gap + (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2])) * TOUCH +
                          (normal[0] + normal[1] + normal[2]) * CORE_SHIFT;
        double closing = -dot3(normal, path->direction);
        if (closing > PARALLEL) {
            enter_plane(through, 6 + i, core_gap / closing, gap / closing);
        } else if (core_gap > 0.0) {
            return false;
        } else if (closing < -PARALLEL) {
            through->exit = min_f64(through->exit, core_gap / closing);
        }
    }
    return through->enter <= through->exit;
}

static bool is_underfoot(const sweep *moving, const obstacle *found) {
    return found->cell[0] == floor_i64(moving->path.center[0] + CORE_SHIFT) &&
           found->cell[2] == floor_i64(moving->path.center[2] + CORE_SHIFT);
}

static bool wins_tie(const sweep *moving, const impact *hit) {
    const impact *first = &moving->first;
    if (hit->what.kind != first->what.kind) {
        return hit->what.kind < first->what.kind;
    }
    if (hit->time != first->time) {
        return hit->time < first->time;
    }
    if (hit->on_edge != first->on_edge) {
        return first->on_edge;
    }
    if (moving->kind == SWEEP_GROUND &&
        is_underfoot(moving, &hit->what) != is_underfoot(moving, &first->what)) {
        return is_underfoot(moving, &hit->what);
    }
    return tuff_obstacle_precedes(&hit->what, &first->what);
}

static void offer(sweep *moving, const impact *hit) {
    if (!moving->found || hit->core_time < moving->first.core_time ||
        (hit->core_time == moving->first.core_time && wins_tie(moving, hit))) {
        moving->found = true;
        moving->first = *hit;
        moving->path.horizon = clamp_f64(hit->core_time, 0.0, moving->limit);
    }
}

/** Returns whether the search goes on. */
static bool start_inside(sweep *moving, const obstacle *found) {
    impact hit = {.what = *found, .stop_axis = -1};
    if (moving->kind == SWEEP_BOX || moving->kind == SWEEP_SPHERE) {
        hit.inside = true;
        hit.core_time = -1.0;
        offer(moving, &hit);
        /* The index has no fixed order, so all entities are seen and the lowest row is named. */
        return found->kind == OBSTACLE_ENTITY;
    }
    if (tuff_obstacle_depth(found, moving->path.center, moving->path.half, hit.normal) <=
            CONTACT_DEPTH &&
        dot3(hit.normal, moving->path.direction) < -CORE_SHIFT) {
        offer(moving, &hit);
    }
    return true;
}

static bool visit_with_box(search *self, const obstacle *found) {
    sweep *moving = (sweep *)self;
    passage through;
    if (!pass_bounds(&moving->path, found, &through) || through.touch > moving->limit ||
        (moving->found && through.enter > moving->first.core_time) ||
        (found->sloped && !pass_slopes(&moving->path, found, &through))) {
        return true;
    }
    if (through.enter <= 0.0) {
        return start_inside(moving, found);
    }
    piece_plane plane = obstacle_plane(found, through.entered_by);
    double overshoot = (through.touch - moving->limit) * dot3(plane.normal, moving->path.direction);
    if (moving->kind == SWEEP_MOVE ? overshoot > CORE_SHIFT : overshoot >= 0.0) {
        impact hit = {*found,
                      through.enter,
                      max_f64(through.touch, 0.0),
                      {plane.normal[0], plane.normal[1], plane.normal[2]},
                      -1,
                      0.0,
                      false,
                      through.on_edge};
        if (through.touched_by < 6) {
            hit.stop_axis = (int)through.touched_by / 2;
            hit.gap = max_f64(gap_to_bounds(&moving->path, found, through.touched_by / 2), 0.0);
        }
        offer(moving, &hit);
    }
    return true;
}

/** Advances `*time` until the centre is within `radius`. Distance to a convex solid is convex along
 * a line, so Newton's steps close in from before and never overshoot. */
static bool approach(const box_path *path, const obstacle *found, double radius, double limit,
                     double *time, double normal[3]) {
    for (int step = 0; step < NEWTON_STEPS && *time <= limit; step++) {
        double center[3], nearest[3];
        for (int a = 0; a < 3; a++) {
            center[a] = path->center[a] + path->direction[a] * *time;
        }
        double distance = tuff_obstacle_nearest(found, center, nearest);
        for (int a = 0; distance > 0.0 && a < 3; a++) {
            normal[a] = (center[a] - nearest[a]) / distance;
        }
        double closing = -dot3(normal, path->direction);
        if (distance - radius <= NEWTON_CLOSE) {
            return true;
        }
        if (closing <= NEWTON_CLOSE) {
            return false;
        }
        *time += (distance - radius) / closing;
    }
    return false;
}

static bool visit_with_sphere(search *self, const obstacle *found) {
    sweep *moving = (sweep *)self;
    const double radius = moving->path.half[0];
    impact hit = {.what = *found, .stop_axis = -1};
    passage through;
    if (!pass_bounds(&moving->path, found, &through) ||
        (moving->found && through.enter > moving->first.core_time + TOUCH)) {
        return true;
    }
    if (!approach(&moving->path, found, radius, moving->limit, &hit.time, hit.normal)) {
        return true;
    }
    hit.core_time = hit.time;
    if (!approach(&moving->path, found, radius - TOUCH, through.exit + 1.0, &hit.core_time,
                  hit.normal)) {
        return true;
    }
    if (hit.core_time == 0.0) {
        return start_inside(moving, found);
    }
    offer(moving, &hit);
    return true;
}

void tuff_sweep_begin(sweep *moving, const scene *seen, sweep_kind kind, const double center[3],
                      const double half[3], const double direction[3], double limit) {
    moving->search.scene = seen;
    moving->search.visit = kind == SWEEP_SPHERE ? visit_with_sphere : visit_with_box;
    moving->search.path = &moving->path;
    begin_path(&moving->path, center, half, direction, limit);
    moving->limit = limit;
    moving->kind = kind;
    moving->found = false;
}
