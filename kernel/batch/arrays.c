#include "batch/arrays.h"

bool tuff_read_other_place(const tuff_positions *from, size_t row, place *out) {
    if (from->form == TUFF_FORM_EXACT) {
        tuff_position exact;
        memcpy(&exact, (const char *)from->x + row_offset(row, from->stride, sizeof exact),
               sizeof exact);
        return tuff_place_from_exact(&exact, out);
    }
    /* Each is put on the grid by itself, so that a far origin costs the floats no precision. */
    size_t offset = row_offset(row, from->stride, sizeof(float));
    place origin;
    if (!place_from_f64(from->origin.x, from->origin.y, from->origin.z, &origin) ||
        !place_from_f64(read_f32(from->x, offset), read_f32(from->y, offset),
                        read_f32(from->z, offset), out)) {
        return false;
    }
    for (int a = 0; a < 3; a++) {
        out->at[a] += origin.at[a];
    }
    return place_in_world(*out);
}

void tuff_write_place(const tuff_positions_out *to, size_t row, place value) {
    if (!to->x) {
        return;
    }
    if (to->form == TUFF_FORM_EXACT) {
        tuff_position exact = tuff_place_to_exact(value);
        memcpy((char *)to->x + row_offset(row, to->stride, sizeof exact), &exact, sizeof exact);
        return;
    }
    char *const arrays[3] = {to->x, to->y, to->z};
    const double origin[3] = {to->origin.x, to->origin.y, to->origin.z};
    for (int a = 0; a < 3; a++) {
        if (to->form == TUFF_FORM_F64) {
            double coordinate = grid_to_f64(value.at[a]);
            memcpy(arrays[a] + row_offset(row, to->stride, sizeof coordinate), &coordinate,
                   sizeof coordinate);
        } else {
            float coordinate =
                (float)((double)(grid_clamp(value.at[a]) - grid_floor(origin[a])) * GRID_STEP);
            memcpy(arrays[a] + row_offset(row, to->stride, sizeof coordinate), &coordinate,
                   sizeof coordinate);
        }
    }
}

static tuff_status check_arrays(tuff_context *context, bool present, size_t stride, size_t size,
                                const char *name) {
    if (!present) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "an array of `%s` is NULL", name);
    }
    if (stride != 0 && stride < size) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "`%s` has a stride of %zu bytes, but each element takes %zu", name, stride,
                    size);
    }
    return TUFF_OK;
}

tuff_status tuff_check_positions(tuff_context *context, const tuff_positions *positions,
                                 const char *name) {
    bool all = positions->x && positions->y && positions->z;
    switch (positions->form) {
    case TUFF_FORM_F64:
        return check_arrays(context, all, positions->stride, sizeof(double), name);
    case TUFF_FORM_F32:
        if (!coordinate_in_world(positions->origin.x) ||
            !coordinate_in_world(positions->origin.y) ||
            !coordinate_in_world(positions->origin.z)) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "the origin of `%s` is not in the world",
                        name);
        }
        return check_arrays(context, all, positions->stride, sizeof(float), name);
    case TUFF_FORM_EXACT:
        return check_arrays(context, positions->x, positions->stride, sizeof(tuff_position), name);
    }
    return FAIL(context, TUFF_ERROR_ARGUMENT, "`%s` has the unknown form %d", name,
                (int)positions->form);
}

tuff_status tuff_check_vectors(tuff_context *context, const tuff_vectors *vectors,
                               const char *name) {
    return check_arrays(context, vectors->x && vectors->y && vectors->z, vectors->stride,
                        sizeof(float), name);
}

tuff_status tuff_check_optional_vectors(tuff_context *context, const tuff_vectors *vectors,
                                        const char *name) {
    return vectors->x || vectors->y || vectors->z ? tuff_check_vectors(context, vectors, name)
                                                  : TUFF_OK;
}

tuff_status tuff_check_positions_out(tuff_context *context, const tuff_positions_out *positions,
                                     const char *name) {
    tuff_positions same = {positions->x,      positions->y,    positions->z,
                           positions->stride, positions->form, positions->origin};
    return positions->x ? tuff_check_positions(context, &same, name) : TUFF_OK;
}

tuff_status tuff_check_vectors_out(tuff_context *context, const tuff_vectors_out *vectors,
                                   const char *name) {
    tuff_vectors same = {vectors->x, vectors->y, vectors->z, vectors->stride};
    return vectors->x ? tuff_check_vectors(context, &same, name) : TUFF_OK;
}

tuff_status tuff_check_row_count(tuff_context *context, size_t count) {
    return count <= TUFF_MAX_ROWS
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_LIMIT, "the batch has %zu rows; the limit is %zu", count,
                      TUFF_MAX_ROWS);
}
