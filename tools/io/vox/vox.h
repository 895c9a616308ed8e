/* A MagicaVoxel file, parsed but not yet placed. Axes are the file's own, with z up. */
#ifndef TUFF_IO_VOX_H
#define TUFF_IO_VOX_H

#include "scene/scene.h"

/** For a message that begins with the place in the file. */
#define VOX_FAIL(context, status, offset, format, ...)                                             \
    FAIL(context, status, "byte offset %zu: " format, (size_t)(offset), __VA_ARGS__)

typedef struct vox_model {
    uint32_t size[3];
    const uint8_t *voxels; /**< x, y, z and colour, a byte each. */
    size_t count;
} vox_model;

/** Takes a lattice point p to the one whose coordinate i is sign[i] * p[axis[i]] + shift[i]. */
typedef struct vox_transform {
    int axis[3], sign[3];
    int64_t shift[3];
} vox_transform;

#define VOX_IDENTITY ((vox_transform){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}})

typedef enum vox_node_kind { VOX_TRANSFORM, VOX_GROUP, VOX_SHAPE } vox_node_kind;

typedef struct vox_node {
    vox_node_kind kind;
    size_t offset;
    const uint8_t *children; /**< Node ids, four bytes each. */
    size_t child_count;
    vox_transform transform;
    bool hidden;
    uint32_t layer;
    bool has_model;
    uint32_t model;
} vox_node;

typedef struct vox_file {
    LIST(vox_model) models;
    LIST(vox_node) nodes;
    key_set node_ids; /**< In the order of `nodes`. */
    key_set hidden_layers;
} vox_file;

/** Puts the file's visible voxels into the scene's world. */
tuff_status tuff_vox_place(tuff_context *context, const vox_file *file, tuff_scene *scene);

#endif
