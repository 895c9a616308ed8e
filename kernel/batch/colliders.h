/* One description for the inputs of every query. */
#ifndef TUFF_BATCH_COLLIDERS_H
#define TUFF_BATCH_COLLIDERS_H

#include "batch/arrays.h"
#include "batch/tile.h"
#include "tuff/collider.h"

typedef struct collider_arrays {
    size_t count;
    collider_kind kind;
    bool travels;      /**< They have directions and lengths, */
    bool has_listener; /**< or, as sounds, listeners in place of those. */
    tuff_positions position, listener;
    tuff_vectors direction;
    float length;
    const float *lengths;
    tuff_vec3 half; /**< A radius is all three. */
    tuff_vectors halves;
    /** If set, the rows are read as points and then given their shapes from here. */
    const tuff_colliders *shapes;
    const tuff_entity *ignore;
} collider_arrays;

/** Checks the description, not the rows. */
tuff_status tuff_check_colliders(tuff_context *context, const collider_arrays *colliders);
/** For the message of a one-item call: what is wrong with a row that was flagged invalid. */
const char *tuff_collider_fault(const collider_arrays *colliders, size_t row);
/** The path from a sound to its listener. Returns what is wrong with it, or NULL. */
const char *tuff_read_sound(const collider_arrays *colliders, size_t row, float direction[3],
                            float *length);

static inline tuff_positions one_position(const tuff_dvec3 *at) {
    return (tuff_positions){.x = &at->x, .y = &at->y, .z = &at->z};
}

static inline tuff_vectors one_vector(const tuff_vec3 *vector) {
    return (tuff_vectors){&vector->x, &vector->y, &vector->z, 0};
}

#endif
