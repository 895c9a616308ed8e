/* What the renderer's files share. */
#ifndef TUFF_CLI_PICTURE_PARTS_H
#define TUFF_CLI_PICTURE_PARTS_H

#include "cli/picture/picture.h"

#define TURN 6.283185307179586

/** The most rays in a batch. */
enum { TRACE_ROWS = 16384 };

/* camera.c */

/** A rectangle on the plane one unit in front of the eye. */
typedef struct camera_window {
    double left, right, bottom, top;
} camera_window;

typedef struct camera {
    tuff_dvec3 eye, forward, right, up;
    camera_window window;
} camera;

/** Stands where the definition says, or where the whole focus is in view. */
camera camera_place(const picture_def *def, region focus);
/** Shows `wanted` as large as the picture's shape, a margin and the zoom allow. */
void camera_fit(camera *view, const picture_def *def, camera_window wanted);
/** The unit direction through a point of the picture, from (0, 0) at top left to (1, 1). */
tuff_dvec3 camera_ray(const camera *view, double across, double down);

/* trace.c */

/** A batch of rays and their hits. */
typedef struct tracer {
    tuff_context *context;
    const picture_subject *subject;
    picture_cost *cost;
    size_t count;
    /** Above zero, the rays are a camera's: they all begin at the first origin, and go this far.
     *  Otherwise each is clipped to the subject's bounds. */
    float camera_reach;
    uint32_t sample[TRACE_ROWS]; /**< The caller's own number for each ray. */
    tuff_dvec3 origin[TRACE_ROWS];
    tuff_vec3 direction[TRACE_ROWS];
    float length[TRACE_ROWS];
    uint8_t flags[TRACE_ROWS];
    float distance[TRACE_ROWS];
    tuff_vec3 normal[TRACE_ROWS];
    tuff_cell cell[TRACE_ROWS];
    tuff_block block[TRACE_ROWS];
    uint8_t part[TRACE_ROWS];
    tuff_entity entity[TRACE_ROWS];
} tracer;

typedef enum trace_kind { TRACE_SOLIDS, TRACE_WITH_SENSORS, TRACE_ANY_SOLID } trace_kind;

/** Empties the batch. `eye` is where all its rays will begin, or NULL. */
void trace_begin(tracer *rays, const tuff_dvec3 *eye);
/** Adds a ray, unless it misses the bounds. `direction` has unit length. */
void trace_add(tracer *rays, size_t number, tuff_dvec3 origin, tuff_dvec3 direction, double length);
tuff_status trace_run(tracer *rays, trace_kind kind);
/** For a walk over the samples in order, with `*row` from 0: did this one have a ray that hit? */
bool trace_next_is_hit(const tracer *rays, size_t number, size_t *row);

/* framing.c */

tuff_status frame_subject(tracer *rays, const picture_def *wanted, camera *view);

/* colors.c */

/** Linear red, green and blue in x, y and z. */
typedef tuff_dvec3 color;

typedef struct block_look {
    bool known, has_sensor;
    tuff_vec3 solid, sensor;
} block_look;

/** Each block type is looked up when it is first seen. */
typedef struct palette {
    block_look looks[UINT16_MAX + 1];
} palette;

color color_from_rgb(uint32_t rgb);
/** Did ray `row` hit an area, or a block that has a sensor among its parts? */
bool may_be_sensor(palette *known, const tracer *rays, size_t row);
/** The colour of what ray `row` hit. */
color color_of_hit(palette *known, const tracer *rays, size_t row, bool sensor);

/* shade.c */

/** What one ray from the eye saw. */
typedef struct sample {
    tuff_dvec3 direction;
    bool hit;
    tuff_dvec3 point, normal; /**< The point is lifted just off the surface. */
    color surface, light;
    color tint; /**< Of a sensor in front of the surface. */
    double tint_share, tint_depth;
} sample;

typedef struct painter {
    const picture_def *def;
    camera view;
    palette known;
    tracer rays;
    sample samples[TRACE_ROWS];
} painter;

/** Paints `count` pixels from number `first` on, three bytes each. Their samples fit one batch. */
tuff_status paint_pixels(painter *paint, size_t first, size_t count, uint8_t *pixels);

#endif
