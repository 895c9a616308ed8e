#include "query/camera.h"

#include "base/rotation.h"

const char *tuff_read_pose(const tuff_cameras *cameras, size_t camera, camera_pose *pose) {
    tuff_quat rotation = {0.0f, 0.0f, 0.0f, 1.0f};
    if (cameras->rotations) {
        READ_ROW(rotation, cameras->rotations, camera);
    }
    const double squared = squared_length_of(rotation);
    *pose = (camera_pose){.axes = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}}};
    if (!(isfinite(squared) && squared > 0.0)) {
        return "the rotation is zero, NaN or infinite";
    }
    double matrix[3][3];
    rotation_matrix(rotation, matrix);
    for (int i = 0; i < 3; i++) {
        for (int a = 0; a < 3; a++) {
            pose->axes[i][a] = (float)matrix[a][i];
        }
    }
    place position;
    if (!read_place(&cameras->position, camera, &position)) {
        return FAULT_POSITION;
    }
    pose->position = position;
    return NULL;
}
