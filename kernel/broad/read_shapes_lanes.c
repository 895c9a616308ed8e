/* Reads the shapes of a batch that has capsules, turned boxes, or a kind for each row. A row gets
 * the simplest kind that has its shape, so that equal shapes give equal answers. */
#include "broad/search.h"
#include "geometry/turned.h"

typedef struct lane_shape {
    lane_i32 kind;
    lane_f32 extent[4], shape[4], rotation[4]; /**< As in the tile. */
} lane_shape;

ALWAYS_INLINE lane_i32 load_kinds(const tuff_colliders *from, lane_rows rows) {
    uint8_t kinds[MAX_LANES] = {0};
    if (!from->kinds) {
        return lane_int((int32_t)from->kind);
    }
    if (rows.count == LANES) {
        return lane_load_u8(from->kinds + rows.first);
    }
    memcpy(kinds, from->kinds + rows.first, (size_t)rows.count);
    return lane_load_u8(kinds);
}

/** Scaled so that the largest part is one. Returns where they are valid. */
ALWAYS_INLINE lane_mask load_rotations(const tuff_colliders *from, lane_rows rows,
                                       lane_f32 rotation[4]) {
    const float common[4] = {from->rotation.x, from->rotation.y, from->rotation.z,
                             from->rotation.w};
    const size_t stride = from->rotation_stride ? from->rotation_stride : sizeof(tuff_quat);
    const bool packed = from->rotations && stride == sizeof(tuff_quat) && rows.count == LANES;
    lane_i32 largest = lane_int(0);
    if (packed) {
        fetch_next_tile(from->rotations, stride, stride, rows);
        lane_load_quads((const char *)from->rotations + rows.first * stride, rotation);
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        if (!packed) {
            rotation[i] =
                from->rotations
                    ? lane_from_bits(load_words(
                          (const char *)from->rotations + (size_t)i * sizeof(float), stride, rows))
                    : lane_float(common[i]);
        }
        /* As integers, NaN and infinity are simply larger than every finite size. */
        largest = lane_max(largest, lane_bits_of(lane_abs(rotation[i])));
    }
    const lane_mask valid = lane_within(largest - 1, 0x7F7FFFFF);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rotation[i] = lane_select(valid, rotation[i] / lane_from_bits(largest), 1.0f);
    }
    return valid;
}

/** Bounds that were worked out in floats, made sure to hold their collider and put on the grid. */
ALWAYS_INLINE lane_f32 round_up_extent(lane_f32 extent) {
    return extent * (1.0f + 0x1p-20f) + 0x1p-22f + 0.5f - 0.5f;
}

ALWAYS_INLINE void read_boxes(const tuff_colliders *from, lane_rows rows, lane_mask wanted,
                              lane_mask turns, lane_shape *to) {
    const lane_size size = load_sizes(&from->halves, from->half, rows);
    lane_i32 kind = kinds_by_size(COLLIDER_BOX, &size);
    lane_mask valid = size.valid;
    if (mask_any(turns)) {
        valid = mask_without(valid, mask_without(turns, load_rotations(from, rows, to->rotation)));
        turns &= lane_nonzero(kind) & lane_greater(lane_dot(to->rotation, to->rotation), 0.0f);
        kind = lane_select(turns, lane_int(COLLIDER_TURNED), kind);
    }
    to->kind = lane_select(wanted, lane_select(valid, kind, COLLIDER_INVALID), to->kind);
    FOR_AXES (a) {
        to->shape[a] = to->extent[a] = lane_select(wanted, size.extent[a], 0.0f);
    }
}

/** A capsule too thin to have a core becomes a turned box with only a length. It is turned from the
 *  nearest of the world's axes, so that one that lies in an axis plane stays exactly there. */
static void straighten(const lane_f32 axis[3], const lane_mask *thin, lane_shape *to) {
    const lane_f32 sizes[3] = {lane_abs(axis[0]), lane_abs(axis[1]), lane_abs(axis[2])};
    const lane_f32 largest = lane_max(lane_largest(sizes), (float)GRID_STEP),
                   length = lane_sqrt(lane_dot(axis, axis));
    lane_mask left = *thin;
    FOR_AXES (a) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        const lane_mask nearest = left & lane_equal(sizes[a], largest);
        const lane_f32 scale = 1.0f / lane_select(lane_less(axis[a], 0.0f), -largest, largest);
        to->rotation[a] = lane_select(nearest, lane_float(0.0f), to->rotation[a]);
        to->rotation[b] = lane_select(nearest, -axis[c] * scale, to->rotation[b]);
        to->rotation[c] = lane_select(nearest, axis[b] * scale, to->rotation[c]);
        to->shape[a] = lane_select(*thin, lane_select(nearest, length, 0.0f), to->shape[a]);
        left = mask_without(left, nearest);
    }
    to->rotation[3] = lane_select(*thin, 1.0f + length / largest, to->rotation[3]);
    to->kind = lane_select(*thin, lane_int(COLLIDER_TURNED), to->kind);
}

ALWAYS_INLINE void read_rounds(const tuff_colliders *from, lane_rows rows, lane_mask wanted,
                               lane_mask stretched, lane_shape *to) {
    const lane_size size = load_sizes(&(tuff_vectors){from->radii, from->radii, from->radii, 0},
                                      (tuff_vec3){from->radius, from->radius, from->radius}, rows);
    lane_i32 kind = kinds_by_size(COLLIDER_SPHERE, &size);
    lane_mask valid = size.valid;
    lane_f32 axis[3], sizes[3];
    load_vectors(&from->axes, rows, from->axis, axis);
    FOR_AXES (a) {
        const lane_mask fits = lane_at_most(lane_abs(axis[a]), TUFF_MAX_SIZE);
        valid = mask_without(valid, mask_without(stretched, fits));
        axis[a] = lane_select(stretched & fits, axis[a], 0.0f);
        sizes[a] = lane_abs(axis[a]);
    }
    stretched &= valid & lane_at_least(lane_largest(sizes), (float)GRID_STEP);
    const lane_mask thin = stretched & lane_equal(kind, COLLIDER_POINT);
    const lane_f32 radius = lane_select(wanted & lane_nonzero(kind), size.extent[0], 0.0f);
    kind = lane_select(stretched, lane_int(COLLIDER_CAPSULE), kind);
    to->kind = lane_select(wanted, lane_select(valid, kind, COLLIDER_INVALID), to->kind);
    FOR_AXES (a) {
        to->shape[a] = lane_select(stretched, axis[a], to->shape[a]);
        to->extent[a] =
            lane_select(wanted, lane_select(stretched, round_up_extent(sizes[a] + radius), radius),
                        to->extent[a]);
    }
    to->shape[3] = to->extent[3] = radius;
    if (UNLIKELY(mask_any(thin))) {
        lane_shape straight = *to;
        straighten(axis, &thin, &straight);
        *to = straight;
    }
}

void LANE_NAME(read_shapes)(const tuff_colliders *from, size_t first, int begin, int count,
                            tile *to) {
    const lane_f32 zero = lane_float(0.0f);
    for (int done = begin; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        const lane_i32 given = load_kinds(from, rows);
        const lane_mask turns = lane_equal(given, TUFF_COLLIDER_TURNED_BOX),
                        stretched = lane_equal(given, TUFF_COLLIDER_CAPSULE),
                        boxes = turns | lane_equal(given, TUFF_COLLIDER_BOX),
                        rounds = stretched | lane_equal(given, TUFF_COLLIDER_SPHERE);
        lane_shape read = {lane_flag(lane_nonzero(given), COLLIDER_INVALID),
                           {zero, zero, zero, zero},
                           {zero, zero, zero, zero},
                           {zero, zero, zero, lane_float(1.0f)}};
        if (mask_any(boxes)) {
            read_boxes(from, rows, boxes, turns, &read);
        }
        if (mask_any(rounds)) {
            read_rounds(from, rows, rounds, stretched, &read);
        }
        const lane_mask turned = lane_equal(read.kind, COLLIDER_TURNED);
        if (mask_any(turned)) {
            const lane_turned box = turned_box_of(read.rotation, read.shape);
            FOR_AXES (a) {
                const lane_slab slab = turned_slab(&box, &(lane_gaps){0}, a);
                read.extent[a] =
                    lane_select(turned, round_up_extent(slab.core + slab.margin), read.extent[a]);
            }
        }
        lane_store(to->kind + done, lane_max(read.kind, lane_load(to->kind + done)));
        lane_store_quads(to->extent + done, read.extent);
        lane_store_quads(to->shape + done, read.shape);
        lane_store_quads(to->rotation + done, read.rotation);
    }
}
