/* Shaded pictures of what the collision code sees, made with batch rays alone. */
#ifndef TUFF_CLI_PICTURE_H
#define TUFF_CLI_PICTURE_H

#include "cli/cli.h"
#include "cli/geometry.h"

enum { PICTURE_MAX_SIDE = 8192, PICTURE_MAX_SAMPLES = 8 };

/** A lone shape, or else a world with its entities. */
typedef struct picture_subject {
    const tuff_shape *shape;
    const tuff_blocks *blocks;
    const tuff_world *world;
    const tuff_entities *entities;
    const tuff_scene *scene; /**< Gives the blocks their colours. NULL for the built-in ones. */
    region bounds;           /**< Nothing outside is drawn. */
    region focus;            /**< What the camera frames. */
    bool whole;              /**< The focus holds everything, so frame its outline. */
    bool empty, cut;         /**< There is nothing; or it has no end, and the bounds cut it. */
} picture_subject;

typedef struct picture_def {
    int64_t width, height;
    int64_t samples; /**< Along each side of a pixel. */
    /** Where the camera stands, in degrees, unless `eye` is set. NaN to have them chosen. */
    double yaw, pitch;
    double fov, zoom;
    tuff_dvec3 eye, target; /**< NaN to have them chosen. */
} picture_def;

typedef struct picture_cost {
    uint64_t rays;
    double ray_seconds; /**< Inside the library's calls. */
} picture_cost;

picture_def picture_default_def(void);
cli_option picture_width_option(picture_def *def);
cli_option picture_height_option(picture_def *def);
/** All of a world and its entities. */
picture_subject picture_of_world(const cli_world *world);
/** The same, with the camera on one part. */
picture_subject picture_of_part(const cli_world *world, region part);
tuff_status picture_of_shape(tuff_context *context, const tuff_shape *shape, picture_subject *out);

/** Draws the subject, and writes it as a PNG file, whole or not at all. */
tuff_status picture_write(tuff_context *context, const picture_subject *subject,
                          const picture_def *def, const char *path, picture_cost *cost);

#endif
