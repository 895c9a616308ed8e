/* Where the eye stands, and which way each pixel looks. */
#include "cli/picture/parts.h"

/** The share of the picture's side that the subject fills. */
#define FILL 0.92

static double radians(double degrees) {
    return degrees * TURN / 360;
}

static camera_window window_around(const camera *view, region focus) {
    camera_window window = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i < 8; i++) {
        tuff_dvec3 corner = {i & 1 ? focus.max.x : focus.min.x, i & 2 ? focus.max.y : focus.min.y,
                             i & 4 ? focus.max.z : focus.min.z};
        tuff_dvec3 offset = minus(corner, view->eye);
        offset = scaled(offset, 1 / dot(offset, view->forward));
        double x = dot(offset, view->right), y = dot(offset, view->up);
        window = (camera_window){fmin(window.left, x), fmax(window.right, x),
                                 fmin(window.bottom, y), fmax(window.top, y)};
    }
    return window;
}

static camera_window centered_window(const picture_def *def, double x, double y,
                                     double half_height) {
    half_height /= def->zoom;
    double half_width = half_height * (double)def->width / (double)def->height;
    return (camera_window){x - half_width, x + half_width, y - half_height, y + half_height};
}

void camera_fit(camera *view, const picture_def *def, camera_window wanted) {
    bool aimed = !isnan(def->target.x);
    double x = aimed ? 0 : (wanted.left + wanted.right) / 2;
    double y = aimed ? 0 : (wanted.bottom + wanted.top) / 2;
    double half_width = fmax(wanted.right - x, x - wanted.left);
    double half_height = fmax(wanted.top - y, y - wanted.bottom);
    half_height = fmax(half_height, half_width * (double)def->height / (double)def->width);
    view->window = centered_window(def, x, y, half_height / FILL);
}

camera camera_place(const picture_def *def, region focus) {
    const double yaw = radians(def->yaw), pitch = radians(def->pitch);
    const double half_angle = radians(def->fov) / 2;
    const tuff_dvec3 target = isnan(def->target.x) ? region_center(focus) : def->target;
    const bool placed = !isnan(def->eye.x);
    camera view = {.eye = def->eye,
                   .forward = {-sin(yaw) * cos(pitch), -sin(pitch), -cos(yaw) * cos(pitch)},
                   .right = {cos(yaw), 0, -sin(yaw)}};
    if (!placed) {
        double radius = region_diagonal(focus) / 2 + length_of(minus(target, region_center(focus)));
        view.eye = along(target, view.forward, -radius / sin(half_angle));
    } else if (length_of(minus(target, view.eye)) > 0) {
        view.forward = unit(minus(target, view.eye));
        tuff_dvec3 level = cross(view.forward, (tuff_dvec3){0, 1, 0});
        view.right = length_of(level) > 0 ? unit(level) : (tuff_dvec3){1, 0, 0};
    }
    view.up = cross(view.right, view.forward);
    if (placed) {
        view.window = centered_window(def, 0, 0, tan(half_angle));
    } else {
        camera_fit(&view, def, window_around(&view, focus));
    }
    return view;
}

tuff_dvec3 camera_ray(const camera *view, double across, double down) {
    const camera_window *window = &view->window;
    double x = window->left + (window->right - window->left) * across;
    double y = window->top + (window->bottom - window->top) * down;
    return unit(along(along(view->forward, view->right, x), view->up, y));
}
