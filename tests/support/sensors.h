/* The queries of sensors, in the rows and answers of support/batch.h. */
#ifndef TESTS_SUPPORT_SENSORS_H
#define TESTS_SUPPORT_SENSORS_H

#include "support/batch.h"

typedef enum sensor_kind {
    SENSOR_DISTANCE, /**< A row's `length` is its limit. */
    SENSOR_PIERCE,   /**< Its `radius` is its margin, and `velocity.x` its budget. */
    SENSOR_CAMERA,   /**< Its `velocity` and `radius` are its rotation. */
    SENSOR_DRAWING,
    SENSOR_NEAREST, /**< As a distance, and the entities are its items. */
    SENSOR_KINDS
} sensor_kind;

/** Free `rows.rows` afterwards. */
typedef struct sensor_batch {
    sensor_kind kind;
    batch rows;
    tuff_piercing piercing;
    tuff_ray_pattern pattern;
    tuff_primitive primitive;
    bool one_by_one; /**< Asks through the one-item twins, which take doubles alone. */
} sensor_batch;

/** A pierced thing, a pixel or a primitive. A pierced thing's exit is `velocity.x`. */
typedef struct sensed_item {
    answer answer;
    vec corners[3];
} sensed_item;

/** A row's items are counted and hashed in its answer, and follow those of the row before. A
 *  piercing ray's `velocity.x` is what it spent. */
typedef struct sensed {
    answer *answers;
    sensed_item *items;
} sensed;

/** The seed's scene, but that nothing overhangs the world's edge, where rays do not look. */
scene *sensor_scene_create(uint64_t seed);
sensor_batch sensor_batch_random(scene *s, sensor_kind kind, size_t count);
/** Every output is asked for, whatever the layout leaves unused. */
sensed ask_sensors(const scene *s, tuff_context *context, const sensor_batch *b, layout how);
void sensed_free(sensed *found);

/** Folds the answers to a random batch of each kind into a hash. */
uint64_t record_sensors(uint64_t hash, scene *s, size_t count);

#endif
