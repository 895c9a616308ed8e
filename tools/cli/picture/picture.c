/* Frames the subject, paints every pixel, and writes the file. */
#include <stb_image_write.h>
#include <stdlib.h>

#include "cli/picture/parts.h"
#include "cli/scenery.h"

picture_def picture_default_def(void) {
    return (picture_def){.width = 1200,
                         .height = 750,
                         .samples = 2,
                         .yaw = NAN,
                         .pitch = NAN,
                         .fov = 35,
                         .zoom = 1,
                         .eye = {NAN, NAN, NAN},
                         .target = {NAN, NAN, NAN}};
}

cli_option picture_width_option(picture_def *def) {
    return (cli_option){"width",
                        0,
                        "N",
                        "the picture's, in pixels (default: 1200)",
                        .integer = &def->width,
                        .min = 1,
                        .max = PICTURE_MAX_SIDE};
}

cli_option picture_height_option(picture_def *def) {
    return (cli_option){"height",
                        0,
                        "N",
                        "the picture's, in pixels (default: 750)",
                        .integer = &def->height,
                        .min = 1,
                        .max = PICTURE_MAX_SIDE};
}

static tuff_status paint_all(painter *paint, uint8_t *pixels) {
    const picture_def *def = paint->def;
    const size_t total = (size_t)(def->width * def->height);
    const size_t batch = TRACE_ROWS / (size_t)(def->samples * def->samples);
    tuff_status status = frame_subject(&paint->rays, def, &paint->view);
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
    return (picture_subject){.blocks = world->blocks,
                             .world = world->world,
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
