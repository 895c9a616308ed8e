/* Frames the subject, paints every pixel, and writes the file. */
#include <stb_image_write.h>
#include <stdlib.h>

#include "cli/picture/parts.h"
#include "cli/scenery.h"

picture_def picture_default_def(void) {
    return (picture_def){.width = 1200,
                         .height = 750,
                         .samples = 2,
                         .yaw = 35,
                         .pitch = 32,
                         .fov = 35,
                         .zoom = 1,
                         .eye = {NAN, NAN, NAN},
                         .target = {NAN, NAN, NAN}};
}

/** Widens `outline` by the pixels of one row in which anything is seen. */
static tuff_status outline_row(painter *paint, int64_t row, camera_window *outline) {
    const camera_window window = paint->view.window;
    const double width = (double)paint->def->width, height = (double)paint->def->height;
    const double pixel = (window.top - window.bottom) / height;
    const double y = window.top - pixel * ((double)row + 0.5);
    tracer *rays = &paint->rays;
    rays->count = 0;
    for (size_t column = 0; column < (size_t)paint->def->width; column++) {
        tuff_dvec3 direction =
            camera_ray(&paint->view, ((double)column + 0.5) / width, ((double)row + 0.5) / height);
        trace_add(rays, column, paint->view.eye, direction, INFINITY);
    }
    tuff_status status = trace_run(rays, TRACE_WITH_SENSORS);
    for (size_t i = 0; status == TUFF_OK && i < rays->count; i++) {
        if (rays->flags[i] & TUFF_HIT) {
            double x = window.left + pixel * (rays->sample[i] + 0.5);
            *outline =
                (camera_window){fmin(outline->left, x - pixel), fmax(outline->right, x + pixel),
                                fmin(outline->bottom, y - pixel), fmax(outline->top, y + pixel)};
        }
    }
    return status;
}

/** Few things fill the corners of their bounds, so a first look finds what there is to frame. */
static tuff_status frame_subject(painter *paint) {
    const picture_subject *subject = paint->rays.subject;
    const picture_def *def = paint->def;
    if (!subject->whole || !isnan(def->eye.x)) {
        paint->view = camera_place(def, subject->focus);
        return TUFF_OK;
    }
    picture_def unzoomed = *def;
    unzoomed.zoom = 1;
    paint->view = camera_place(&unzoomed, subject->focus);
    camera_window outline = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    tuff_status status = TUFF_OK;
    for (int64_t row = 0; status == TUFF_OK && row < def->height; row++) {
        status = outline_row(paint, row, &outline);
    }
    camera_fit(&paint->view, def, outline.left < outline.right ? outline : paint->view.window);
    return status;
}

static tuff_status paint_all(painter *paint, uint8_t *pixels) {
    const picture_def *def = paint->def;
    const size_t total = (size_t)(def->width * def->height);
    const size_t batch = TRACE_ROWS / (size_t)(def->samples * def->samples);
    tuff_status status = frame_subject(paint);
    for (size_t first = 0; status == TUFF_OK && first < total; first += batch) {
        status = paint_pixels(paint, first, total - first < batch ? total - first : batch,
                              pixels + 3 * first);
    }
    return status;
}

typedef struct png_file {
    tuff_context *context;
    const char *path;
    tuff_status status;
} png_file;

/** The encoder hands over a PNG file in one piece. */
static void store_png(void *user, void *bytes, int size) {
    png_file *file = user;
    file->status = tuff_file_write(file->context, file->path, bytes, (size_t)size);
}

tuff_status picture_write(tuff_context *context, const picture_subject *subject,
                          const picture_def *def, const char *path, picture_cost *cost) {
    painter *paint = calloc(1, sizeof *paint);
    uint8_t *pixels = calloc((size_t)(def->width * def->height), 3);
    png_file file = {context, path, TUFF_OK};
    *cost = (picture_cost){0};
    if (paint && pixels) {
        paint->def = def;
        paint->rays.context = context;
        paint->rays.subject = subject;
        paint->rays.cost = cost;
        file.status = paint_all(paint, pixels);
    } else {
        file.status = cli_out_of_memory(context);
    }
    if (file.status == TUFF_OK && !stbi_write_png_to_func(store_png, &file, (int)def->width,
                                                          (int)def->height, 3, pixels, 0)) {
        file.status = cli_out_of_memory(context);
    }
    free(pixels);
    free(paint);
    return file.status;
}

picture_subject picture_of_world(const cli_world *world) {
    region bounds = scenery_bounds(world->world, world->entities);
    bool empty = region_is_empty(bounds);
    if (empty) {
        bounds = region_of_cells((tuff_cell){0}, (tuff_cell){0});
    }
    /* A block's parts may reach one block outside its cell. */
    return (picture_subject){.world = world->world,
                             .entities = world->entities,
                             .scene = world->scene,
                             .bounds = region_grown(bounds, 1.5),
                             .focus = region_grown(bounds, 1),
                             .whole = true,
                             .empty = empty};
}

picture_subject picture_of_part(const cli_world *world, region part) {
    picture_subject subject = picture_of_world(world);
    subject.focus = part;
    subject.whole = false;
    return subject;
}
