/* Takes a first look at the subject, to choose the side to see it from and how much to show. */
#include "cli/picture/parts.h"

#define FIRST_YAW 35.0
#define USUAL_PITCH 32.0
/** A side must show this many times the detail of an earlier one to replace it. */
#define CLEARLY_MORE 1.25
enum { GLANCE_SIDE = 200 };

/** What a view shows. */
typedef struct glance {
    camera_window outline;
    size_t edges; /**< Places where one surface gives way to another. */
} glance;

static bool is_edge(const tracer *rays, size_t row) {
    return rays->flags[row - 1] & TUFF_HIT &&
           dot(widen(rays->normal[row]), widen(rays->normal[row - 1])) < 0.9;
}

static tuff_status glance_at_row(tracer *rays, const picture_def *def, const camera *view,
                                 int64_t row, glance *seen) {
    const double across = 1 / (double)def->width, down = ((double)row + 0.5) / (double)def->height;
    const double pixel = (view->window.right - view->window.left) * across;
    const double y = view->window.top - pixel * ((double)row + 0.5);
    trace_begin(rays, &view->eye);
    for (size_t column = 0; column < (size_t)def->width; column++) {
        trace_add(rays, column, view->eye, camera_ray(view, ((double)column + 0.5) * across, down),
                  INFINITY);
    }
    CLI_TRY(trace_run(rays, TRACE_WITH_SENSORS));
    for (size_t i = 0; i < rays->count; i++) {
        if (rays->flags[i] & TUFF_HIT) {
            const double x = view->window.left + pixel * (rays->sample[i] + 0.5);
            const camera_window old = seen->outline;
            seen->outline = (camera_window){fmin(old.left, x - pixel), fmax(old.right, x + pixel),
                                            fmin(old.bottom, y - pixel), fmax(old.top, y + pixel)};
            seen->edges += i > 0 && is_edge(rays, i);
        }
    }
    return TUFF_OK;
}

/** Looks at the whole focus, with one ray a pixel. */
static tuff_status take_glance(tracer *rays, picture_def def, glance *seen) {
    def.zoom = 1;
    const camera view = camera_place(&def, rays->subject->focus);
    *seen = (glance){.outline = {INFINITY, -INFINITY, INFINITY, -INFINITY}};
    for (int64_t row = 0; row < def.height; row++) {
        CLI_TRY(glance_at_row(rays, &def, &view, row, seen));
    }
    return TUFF_OK;
}

/** Many models are a room or a front with a blank back, so take the corner with the most to see. */
static tuff_status choose_yaw(tracer *rays, picture_def *def) {
    picture_def trial = *def;
    trial.width = trial.height = GLANCE_SIDE;
    double most = 0;
    for (int corner = 0; corner < 4 && rays->subject->whole; corner++) {
        glance seen;
        trial.yaw = FIRST_YAW + 90 * corner;
        CLI_TRY(take_glance(rays, trial, &seen));
        if ((double)seen.edges > most * CLEARLY_MORE) {
            most = (double)seen.edges;
            def->yaw = trial.yaw;
        }
    }
    return TUFF_OK;
}

tuff_status frame_subject(tracer *rays, const picture_def *wanted, camera *view) {
    picture_def def = *wanted;
    const bool free_eye = isnan(def.eye.x);
    def.pitch = isnan(def.pitch) ? USUAL_PITCH : def.pitch;
    if (isnan(def.yaw)) {
        def.yaw = FIRST_YAW;
        CLI_TRY(free_eye ? choose_yaw(rays, &def) : TUFF_OK);
    }
    *view = camera_place(&def, rays->subject->focus);
    /* Few things fill the corners of their bounds, so close in on the outline. */
    if (free_eye && rays->subject->whole) {
        glance seen;
        CLI_TRY(take_glance(rays, def, &seen));
        if (seen.outline.left < seen.outline.right) {
            camera_fit(view, &def, seen.outline);
        }
    }
    return TUFF_OK;
}
