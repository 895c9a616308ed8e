/* Cameras and ray fans: one pattern of rays, cast from a pose for each agent. The rules at the top
 * of tuff/query.h hold here too.
 *
 * Before it is turned, a camera looks along -Z, with +X to its right and +Y up. */
#ifndef TUFF_CAMERA_H
#define TUFF_CAMERA_H

#include "tuff/query.h"

/** The rays that every camera casts, in its own frame: a pinhole's, or a list. */
typedef struct tuff_ray_pattern {
    size_t size; /**< Set by tuff_default_ray_pattern(). */
    /** There are `width * height` rays. A pinhole's go through the centres of its pixels, in rows
     *  from the top left. Default: 16 by 16. */
    uint32_t width, height;
    /** Half a pinhole's image, one block in front of it: the tangents of half its fields of view.
     *  Default: 1 and 1, for 90 degrees each way. */
    float half_width, half_height;
    tuff_vectors directions; /**< If set, one for each ray, in place of the pinhole. */
    float length;            /**< Of every ray, in blocks. Default: 64. */
    /** Gives a pinhole's distances along the camera's axis, as a depth buffer does, and not along
     *  each ray. A miss is still `length`. */
    bool planar_depth;
} tuff_ray_pattern;

TUFF_API tuff_ray_pattern tuff_default_ray_pattern(void);

typedef struct tuff_cameras {
    size_t size; /**< Set by tuff_default_cameras(). */
    size_t count;
    tuff_positions position;
    const tuff_quat *rotations; /**< Of any length but zero; or NULL for none. */
    const tuff_entity *ignore;  /**< Such as each agent's own body. */
    /** A world for each camera, in place of the call's own; or NULL. They need not share a block
     *  table, and any may be NULL for none. All cameras see the same entities. */
    const tuff_world *const *worlds;
} tuff_cameras;

TUFF_API tuff_cameras tuff_default_cameras(void);

typedef struct tuff_camera_pose {
    tuff_dvec3 position;
    tuff_quat rotation;
    tuff_entity ignore;
} tuff_camera_pose;

/** Casts the pattern from each camera. Each output is a run of images, one after another, with an
 *  element for each ray: `distance` is the depth image, and `block` and `entity` say what is seen.
 *  The filter's `row_layers` and `row_masks` have an element for each camera. A camera with a bad
 *  position or rotation has all its rays flagged invalid; a bad direction spoils that ray alone. A
 *  call may have TUFF_MAX_ROWS rays. */
TUFF_API tuff_status tuff_cast_cameras(tuff_context *context, const tuff_world *world,
                                       const tuff_entities *entities, const tuff_cameras *cameras,
                                       const tuff_ray_pattern *pattern, const tuff_filter *filter,
                                       const tuff_hits *out);
TUFF_API tuff_status tuff_cast_camera(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_camera_pose *camera,
                                      const tuff_ray_pattern *pattern, const tuff_filter *filter,
                                      const tuff_hits *out);

#endif
