/* Turns the colliders that have a direction of their own. */
#include "broad/ships.h"

#include "base/rotation.h"

turned_collider tuff_turned_box(tuff_quat rotation, const float half[3]) {
    const double sizes[3] = {half[0], half[1], half[2]};
    turned_collider box = {.shape.real = {half[0], half[1], half[2], 0.0f},
                           .rotation.real = {rotation.x, rotation.y, rotation.z, rotation.w}};
    double axes[3][3];
    rotation_matrix(rotation, axes);
    for (int a = 0; a < 3; a++) {
        box.extent[a] = (float)grid_nearest(PADDED_EXTENT(turned_reach(axes[a], sizes)));
    }
    return box;
}

turned_collider tuff_turn_collider(const ship *frame, const tile *from, int32_t row) {
    const float *shape = from->shape[row].real, *turn = from->rotation[row].real;
    if (from->kind[row] == COLLIDER_TURNED) {
        return tuff_turned_box(
            rotation_within(frame->rotation, (tuff_quat){turn[0], turn[1], turn[2], turn[3]}),
            shape);
    }
    turned_collider capsule = {.shape.real[3] = shape[3]};
    double axis[3];
    into_ship(frame, (const double[3]){shape[0], shape[1], shape[2]}, axis);
    for (int a = 0; a < 3; a++) {
        capsule.shape.real[a] = (float)axis[a];
        capsule.extent[a] = (float)grid_nearest(PADDED_EXTENT(fabs(axis[a]) + shape[3]));
    }
    return capsule;
}
