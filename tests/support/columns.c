#include "support/columns.h"

#include <stdlib.h>
#include <string.h>

#define RUBBISH 0x5A

/** Three arrays, or one interleaved. */
typedef struct triple {
    char *axis[3];
    size_t stride;
} triple;

void columns_free(columns *c) {
    while (c->owned_count > 0) {
        free(c->owned[--c->owned_count]);
    }
}

static char *allocate(columns *c, size_t size, size_t padding) {
    size_t count = c->batch->count;
    size_t bytes = c->how.shift + (count ? count * (size + padding) - padding : 0);
    char *memory = must_allocate(bytes, 1);
    c->owned[c->owned_count++] = memset(memory, RUBBISH, bytes);
    return memory + c->how.shift;
}

static triple allocate_triple(columns *c, size_t size) {
    triple t = {.stride = c->how.padding ? 3 * size + c->how.padding : 0};
    char *interleaved = t.stride ? allocate(c, 3 * size, c->how.padding) : NULL;
    for (size_t axis = 0; axis < 3; axis++) {
        t.axis[axis] =
            t.stride ? interleaved + (c->batch->count ? axis * size : 0) : allocate(c, size, 0);
    }
    return t;
}

static void *element(void *array, size_t stride, size_t size, size_t i) {
    return (char *)array + i * (stride ? stride : size);
}

static const void *member(const columns *c, size_t i, size_t offset) {
    return (const char *)&c->batch->rows[i] + offset;
}

void *column_out(columns *c, unsigned output, size_t size) {
    return c->how.unused & output ? NULL : allocate(c, size, 0);
}

tuff_vectors_out vectors_out(columns *c, unsigned output) {
    triple t = c->how.unused & output ? (triple){0} : allocate_triple(c, sizeof(float));
    return (tuff_vectors_out){(void *)t.axis[0], (void *)t.axis[1], (void *)t.axis[2], t.stride};
}

static tuff_positions_out allocate_positions(columns *c, tuff_position_form form) {
    if (form == TUFF_FORM_EXACT) {
        size_t padding = c->how.padding;
        return tuff_positions_out_exact((void *)allocate(c, sizeof(tuff_position), padding),
                                        padding ? sizeof(tuff_position) + padding : 0);
    }
    triple t = allocate_triple(c, form == TUFF_FORM_F32 ? sizeof(float) : sizeof(double));
    tuff_dvec3 origin =
        form == TUFF_FORM_F32 ? scene_place(c->scene, FLOAT_ORIGIN) : (tuff_dvec3){0, 0, 0};
    return (tuff_positions_out){t.axis[0], t.axis[1], t.axis[2], t.stride, form, origin};
}

tuff_positions_out positions_out(columns *c) {
    return c->how.unused & OUT_POINT ? (tuff_positions_out){0}
                                     : allocate_positions(c, c->how.out_form);
}

void *column_in(columns *c, size_t offset, size_t size) {
    char *array = allocate(c, size, 0);
    for (size_t i = 0; i < c->batch->count; i++) {
        memcpy(array + i * size, member(c, i, offset), size);
    }
    return array;
}

bool column_varies(const columns *c, size_t offset, size_t size) {
    for (size_t i = 1; i < c->batch->count; i++) {
        if (memcmp(member(c, 0, offset), member(c, i, offset), size) != 0) {
            return true;
        }
    }
    return c->how.per_row;
}

tuff_vectors vectors_in(columns *c, size_t offset) {
    tuff_vectors_out v = vectors_out(c, 0);
    void *axes[3] = {v.x, v.y, v.z};
    for (size_t i = 0; i < 3 * c->batch->count; i++) {
        memcpy(element(axes[i % 3], v.stride, sizeof(float), i / 3),
               member(c, i / 3, offset + i % 3 * sizeof(float)), sizeof(float));
    }
    return (tuff_vectors){v.x, v.y, v.z, v.stride};
}

/** A coordinate that makes no sense goes into the offset. */
static tuff_position exact_position(const scene *s, vec local) {
    vec offset = local;
    for (int axis = 0; axis < 3; axis++) {
        local.v[axis] = fabs(local.v[axis]) < 1e6 ? floor(local.v[axis]) : SCENE_MIDDLE;
    }
    tuff_cell cell = scene_cell(s, local);
    tuff_position position = {.chunk = tuff_chunk_of(cell),
                              .offset = vec3_of(vec_snap(vec_sub(offset, local), 0x1p-24))};
    position.block[0] = (uint32_t)cell.x % TUFF_CHUNK_DIM;
    position.block[1] = (uint32_t)cell.y % TUFF_CHUNK_DIM;
    position.block[2] = (uint32_t)cell.z % TUFF_CHUNK_DIM;
    return position;
}

static void write_position(const scene *s, tuff_positions_out to, size_t i, vec local) {
    if (to.form == TUFF_FORM_EXACT) {
        tuff_position position = exact_position(s, local);
        memcpy(element(to.x, to.stride, sizeof position, i), &position, sizeof position);
        return;
    }
    void *axes[3] = {to.x, to.y, to.z};
    tuff_dvec3 world = scene_place(s, local);
    vec wide = VEC_OF(world);
    for (int axis = 0; axis < 3; axis++) {
        float narrow = (float)(local.v[axis] - FLOAT_ORIGIN.v[axis]);
        if (to.form == TUFF_FORM_F32) {
            memcpy(element(axes[axis], to.stride, sizeof narrow, i), &narrow, sizeof narrow);
        } else {
            memcpy(element(axes[axis], to.stride, sizeof(double), i), &wide.v[axis],
                   sizeof(double));
        }
    }
}

tuff_positions positions_in(columns *c, size_t offset) {
    tuff_positions_out p = allocate_positions(c, c->how.form);
    for (size_t i = 0; i < c->batch->count; i++) {
        write_position(c->scene, p, i, *(const vec *)member(c, i, offset));
    }
    return (tuff_positions){p.x, p.y, p.z, p.stride, p.form, p.origin};
}

void read_element(const void *array, size_t i, void *value, size_t size) {
    if (array) {
        memcpy(value, (const char *)array + i * size, size);
    }
}

static vec read_triple(void *x, void *y, void *z, size_t stride, bool wide, size_t i) {
    void *axes[3] = {x, y, z};
    vec result;
    for (int axis = 0; axis < 3; axis++) {
        float narrow;
        size_t size = wide ? sizeof(double) : sizeof(float);
        if (wide) {
            memcpy(&result.v[axis], element(axes[axis], stride, size, i), size);
        } else {
            memcpy(&narrow, element(axes[axis], stride, size, i), size);
            result.v[axis] = narrow;
        }
    }
    return result;
}

tuff_vec3 read_vector(tuff_vectors_out v, size_t i) {
    return vec3_of(v.x ? read_triple(v.x, v.y, v.z, v.stride, false, i) : VEC(0, 0, 0));
}

vec read_position(const columns *c, tuff_positions_out p, size_t i) {
    if (!p.x) {
        return VEC(0, 0, 0);
    }
    if (p.form == TUFF_FORM_EXACT) {
        tuff_position position;
        memcpy(&position, element(p.x, p.stride, sizeof position, i), sizeof position);
        tuff_cell cell = tuff_position_cell(position);
        return vec_add(scene_local(c->scene, dvec3_of(VEC_OF(cell))), VEC_OF(position.offset));
    }
    vec value = read_triple(p.x, p.y, p.z, p.stride, p.form == TUFF_FORM_F64, i);
    return p.form == TUFF_FORM_F64 ? scene_local(c->scene, dvec3_of(value))
                                   : vec_add(value, FLOAT_ORIGIN);
}
