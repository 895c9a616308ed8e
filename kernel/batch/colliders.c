#include "batch/colliders.h"

/** A listener this near a wall's surface, such as one on the floor, is not behind it. */
#define LISTENER_SLACK 0x1p-14

tuff_status tuff_check_colliders(tuff_context *context, const collider_arrays *colliders) {
    TRY(tuff_check_row_count(context, colliders->count));
    if (colliders->count == 0) {
        return TUFF_OK;
    }
    TRY(tuff_check_positions(context, &colliders->position, "positions"));
    TRY(tuff_check_optional_vectors(context, &colliders->halves, "halves"));
    if (colliders->shapes) {
        TRY(tuff_check_optional_vectors(context, &colliders->shapes->halves, "halves"));
        TRY(tuff_check_optional_vectors(context, &colliders->shapes->axes, "axes"));
    }
    if (colliders->has_listener) {
        return tuff_check_positions(context, &colliders->listener, "listener");
    }
    return colliders->travels ? tuff_check_vectors(context, &colliders->direction, "direction")
                              : TUFF_OK;
}

const char *tuff_read_sound(const collider_arrays *colliders, size_t row, float direction[3],
                            float *length) {
    place source, listener;
    if (!read_place(&colliders->position, row, &source) ||
        !read_place(&colliders->listener, row, &listener)) {
        return FAULT_POSITION;
    }
    double apart[3];
    for (int a = 0; a < 3; a++) {
        apart[a] = (double)(listener.at[a] - source.at[a]) * GRID_STEP;
        direction[a] = (float)apart[a];
    }
    double distance = sqrt(dot3(apart, apart));
    direction[1] = distance > 0.0 ? direction[1] : 1.0f;
    *length = (float)max_f64(distance * (1.0 - 0x1p-20) - LISTENER_SLACK, 0.0);
    return distance <= TUFF_MAX_LENGTH ? NULL
                                       : "the listener is more than 65536 blocks from the source";
}

/** For a capsule or turned box that is given once for the batch. */
static const char *shape_fault(const tuff_colliders *shape) {
    const tuff_vec3 half = shape->half, axis = shape->axis;
    const tuff_quat q = shape->rotation;
    if (shape->kind == TUFF_COLLIDER_CAPSULE) {
        if (!size_is_valid(fabsf(axis.x)) || !size_is_valid(fabsf(axis.y)) ||
            !size_is_valid(fabsf(axis.z))) {
            return "a part of the axis is not a number from -4096 to 4096";
        }
        return size_is_valid(shape->radius) ? NULL : FAULT_SIZE;
    }
    if (!size_is_valid(half.x) || !size_is_valid(half.y) || !size_is_valid(half.z)) {
        return FAULT_SIZE;
    }
    const double sum = (double)fabsf(q.x) + fabsf(q.y) + fabsf(q.z) + fabsf(q.w);
    return isfinite(sum) && sum > 0.0 ? NULL : "the rotation is zero, NaN or infinite";
}

const char *tuff_collider_fault(const collider_arrays *colliders, size_t row) {
    place where;
    float vector[3], length;
    if (!read_place(&colliders->position, row, &where)) {
        return FAULT_POSITION;
    }
    vector_for_row(&colliders->halves, row, colliders->half, vector);
    if (!size_is_valid(vector[0]) || !size_is_valid(vector[1]) || !size_is_valid(vector[2])) {
        return FAULT_SIZE;
    }
    if (colliders->shapes && shape_fault(colliders->shapes)) {
        return shape_fault(colliders->shapes);
    }
    if (colliders->has_listener) {
        return tuff_read_sound(colliders, row, vector, &length);
    }
    if (!colliders->travels) {
        return NULL;
    }
    if (!length_is_valid(float_for_row(colliders->lengths, row, colliders->length))) {
        return FAULT_LENGTH;
    }
    vector_for_row(&colliders->direction, row, (tuff_vec3){0}, vector);
    const bool finite = isfinite(vector[0]) && isfinite(vector[1]) && isfinite(vector[2]);
    return finite && (vector[0] != 0.0f || vector[1] != 0.0f || vector[2] != 0.0f)
               ? NULL
               : FAULT_DIRECTION;
}
