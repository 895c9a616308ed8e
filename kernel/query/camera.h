/* A call for cameras. Its rows are rays: all of the first camera's, then all of the next one's. */
#ifndef TUFF_QUERY_CAMERA_H
#define TUFF_QUERY_CAMERA_H

#include "query/query.h"
#include "tuff/camera.h"

typedef struct camera_job {
    query query; /**< Its scene is settled for each world in turn. */
    const tuff_context *context;
    tuff_cameras cameras;
    tuff_ray_pattern pattern;
    size_t rays; /**< For each camera. */
} camera_job;

typedef struct camera_pose {
    place position;
    float axes[3][3]; /**< Where its own X, Y and Z point. */
} camera_pose;

/** Returns what is wrong with a camera, or NULL. */
const char *tuff_read_pose(const tuff_cameras *cameras, size_t camera, camera_pose *pose);

static inline const tuff_world *world_of_camera(const camera_job *job, size_t camera) {
    const tuff_world *world = job->query.scene.world;
    if (job->cameras.worlds) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the array is one of pointers. */
        READ_ROW(world, job->cameras.worlds, camera);
    }
    return world;
}

#endif
