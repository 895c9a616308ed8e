/* Turns rays into colours: a surface, the sensors before it, the sun and the open sky. */
#include "cli/picture/parts.h"

/** Rays towards the sky for each sample, whose misses light the corners less than open ground. */
enum { SKY_RAYS = 3 };
#define SENSOR_OPACITY 0.5

static const color sun_light = {0.72, 0.64, 0.50};
static const color sky_light = {0.36, 0.41, 0.51};
static const color ground_light = {0.32, 0.30, 0.27};
/** What reaches even a closed room, so that its walls can be told apart. */
static const color least_light = {0.11, 0.11, 0.12};

static color mix(color a, color b, double share) {
    return along(a, minus(b, a), share);
}

static size_t samples_in_pixel(const painter *paint) {
    return (size_t)(paint->def->samples * paint->def->samples);
}

static void aim_samples(painter *paint, size_t first, size_t count) {
    const size_t side = (size_t)paint->def->samples, width = (size_t)paint->def->width;
    const double columns = (double)(width * side), rows = (double)paint->def->height * (double)side;
    sample *next = paint->samples;
    for (size_t pixel = first; pixel < first + count; pixel++) {
        for (size_t i = 0; i < side * side; i++) {
            size_t column = pixel % width * side + i % side, row = pixel / width * side + i / side;
            *next++ =
                (sample){.direction = camera_ray(&paint->view, ((double)column + 0.5) / columns,
                                                 ((double)row + 0.5) / rows)};
        }
    }
}

static double depth_of_hit(const painter *paint, size_t row) {
    return length_of(minus(paint->rays.origin[row], paint->view.eye)) + paint->rays.distance[row];
}

/** How far off a surface a ray must start, given the error in the ray that found it. */
static double clearance(const picture_subject *subject, tuff_dvec3 point, double distance) {
    double rounding = subject->shape ? 1e-6 * length_of(point) + 4e-5 : 1e-3;
    return rounding + 1e-5 * distance;
}

static void keep_surface(painter *paint, size_t row) {
    const tracer *rays = &paint->rays;
    sample *seen = &paint->samples[rays->sample[row]];
    bool inside = rays->flags[row] & TUFF_HIT_INSIDE;
    tuff_dvec3 point = along(rays->origin[row], widen(rays->direction[row]), rays->distance[row]);
    seen->hit = true;
    seen->normal = inside ? scaled(seen->direction, -1) : widen(rays->normal[row]);
    seen->point = along(point, seen->normal, clearance(rays->subject, point, rays->distance[row]));
    seen->surface = color_of_hit(&paint->known, rays, row, false);
    seen->light = scaled(least_light, 1.1 + dot(seen->normal, (tuff_dvec3){0.1, 0.75, 0.35}));
}

static void keep_sensor(painter *paint, size_t row) {
    const tracer *rays = &paint->rays;
    sample *seen = &paint->samples[rays->sample[row]];
    bool faint = rays->entity[row] != TUFF_NO_ENTITY || rays->flags[row] & TUFF_HIT_INSIDE;
    seen->tint =
        scaled(color_of_hit(&paint->known, rays, row, true), 0.8 + 0.2 * rays->normal[row].y);
    seen->tint_share = faint ? SENSOR_OPACITY / 2 : SENSOR_OPACITY;
    seen->tint_depth = depth_of_hit(paint, row);
}

static tuff_status find_surfaces(painter *paint, size_t count) {
    tracer *rays = &paint->rays;
    trace_begin(rays, &paint->view.eye);
    for (size_t i = 0; i < count; i++) {
        trace_add(rays, i, paint->view.eye, paint->samples[i].direction, INFINITY);
    }
    CLI_TRY(trace_run(rays, TRACE_WITH_SENSORS));
    for (size_t row = 0; row < rays->count; row++) {
        if (rays->flags[row] & TUFF_HIT) {
            (may_be_sensor(&paint->known, rays, row) ? keep_sensor : keep_surface)(paint, row);
        }
    }
    return TUFF_OK;
}

/** Sensors are see-through, so the rays that may have met one are cast again at solids alone. */
static tuff_status look_through_sensors(painter *paint, size_t count) {
    tracer *rays = &paint->rays;
    trace_begin(rays, &paint->view.eye);
    for (size_t i = 0; i < count; i++) {
        if (paint->samples[i].tint_share > 0) {
            trace_add(rays, i, paint->view.eye, paint->samples[i].direction, INFINITY);
        }
    }
    CLI_TRY(trace_run(rays, TRACE_SOLIDS));
    for (size_t row = 0; row < rays->count; row++) {
        sample *seen = &paint->samples[rays->sample[row]];
        if (rays->flags[row] & TUFF_HIT) {
            keep_surface(paint, row);
            seen->tint_share *= depth_of_hit(paint, row) > seen->tint_depth + 1e-3;
        }
    }
    return TUFF_OK;
}

/** High, and over the camera's left shoulder, so that the three visible sides of a box differ. */
static tuff_dvec3 towards_sun(const camera *view) {
    const tuff_dvec3 up = {0, 1, 0};
    return unit(along(along(up, view->right, -0.55), cross(view->right, up), 0.3));
}

static tuff_status add_sunlight(painter *paint, size_t count) {
    const tuff_dvec3 sun = towards_sun(&paint->view);
    tracer *rays = &paint->rays;
    trace_begin(rays, NULL);
    for (size_t i = 0; i < count; i++) {
        const sample *seen = &paint->samples[i];
        if (seen->hit && dot(seen->normal, sun) > 0) {
            trace_add(rays, i, seen->point, sun, INFINITY);
        }
    }
    CLI_TRY(trace_run(rays, TRACE_ANY_SOLID));
    for (size_t i = 0, row = 0; i < count; i++) {
        sample *seen = &paint->samples[i];
        if (seen->hit && !trace_next_is_hit(rays, i, &row)) {
            seen->light = along(seen->light, sun_light, fmax(dot(seen->normal, sun), 0));
        }
    }
    return TUFF_OK;
}

/** Direction `index` of `count` on a spiral about +Z, denser near it as diffuse light is. Every
 *  pixel uses the same ones, so the picture has no grain. */
static tuff_dvec3 spiral_direction(size_t index, size_t count) {
    double spread = ((double)index + 0.5) / (double)count, angle = (double)index * TURN * 0.381966;
    return (tuff_dvec3){sqrt(spread) * cos(angle), sqrt(spread) * sin(angle), sqrt(1 - spread)};
}

static tuff_dvec3 about_normal(tuff_dvec3 direction, tuff_dvec3 normal) {
    tuff_dvec3 other = fabs(normal.y) < 0.99 ? (tuff_dvec3){0, 1, 0} : (tuff_dvec3){1, 0, 0};
    tuff_dvec3 side = unit(cross(normal, other));
    return along(along(scaled(normal, direction.z), side, direction.x), cross(normal, side),
                 direction.y);
}

static tuff_status add_skylight(painter *paint, size_t count, size_t round) {
    const size_t in_pixel = samples_in_pixel(paint);
    const double reach = region_diagonal(paint->rays.subject->focus) / 24;
    tuff_dvec3 directions[PICTURE_MAX_SAMPLES * PICTURE_MAX_SAMPLES];
    for (size_t i = 0; i < in_pixel; i++) {
        directions[i] = spiral_direction(round * in_pixel + i, SKY_RAYS * in_pixel);
    }
    tracer *rays = &paint->rays;
    trace_begin(rays, NULL);
    for (size_t i = 0, within = 0; i < count;
         i++, within = within + 1 < in_pixel ? within + 1 : 0) {
        const sample *seen = &paint->samples[i];
        if (seen->hit) {
            trace_add(rays, i, seen->point, about_normal(directions[within], seen->normal), reach);
        }
    }
    CLI_TRY(trace_run(rays, TRACE_ANY_SOLID));
    for (size_t i = 0, row = 0; i < count; i++) {
        sample *seen = &paint->samples[i];
        if (seen->hit && !trace_next_is_hit(rays, i, &row)) {
            color open = mix(ground_light, sky_light, 0.5 + 0.5 * seen->normal.y);
            seen->light = along(seen->light, open, 1.0 / SKY_RAYS);
        }
    }
    return TUFF_OK;
}

static color sample_color(const sample *seen, color background) {
    color lit = {seen->surface.x * seen->light.x, seen->surface.y * seen->light.y,
                 seen->surface.z * seen->light.z};
    return mix(seen->hit ? lit : background, seen->tint, seen->tint_share);
}

static uint8_t to_byte(double level) {
    return (uint8_t)(level < 1 ? sqrt(level) * 256 : 255);
}

static void store_pixels(const painter *paint, size_t first, size_t count, uint8_t *pixels) {
    const size_t in_pixel = samples_in_pixel(paint);
    const color zenith = color_from_rgb(0x9CC0E8), horizon = color_from_rgb(0xE6EEF4);
    for (size_t i = 0; i < count; i++) {
        size_t row = (first + i) / (size_t)paint->def->width;
        color background = mix(zenith, horizon, (double)row / (double)paint->def->height);
        color sum = {0};
        for (size_t j = i * in_pixel; j < (i + 1) * in_pixel; j++) {
            sum = along(sum, sample_color(&paint->samples[j], background), 1 / (double)in_pixel);
        }
        *pixels++ = to_byte(sum.x);
        *pixels++ = to_byte(sum.y);
        *pixels++ = to_byte(sum.z);
    }
}

tuff_status paint_pixels(painter *paint, size_t first, size_t count, uint8_t *pixels) {
    const size_t samples = count * samples_in_pixel(paint);
    aim_samples(paint, first, count);
    CLI_TRY(find_surfaces(paint, samples));
    CLI_TRY(look_through_sensors(paint, samples));
    CLI_TRY(add_sunlight(paint, samples));
    for (size_t round = 0; round < SKY_RAYS; round++) {
        CLI_TRY(add_skylight(paint, samples, round));
    }
    store_pixels(paint, first, count, pixels);
    return TUFF_OK;
}
