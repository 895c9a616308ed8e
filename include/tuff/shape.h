/* Shapes: solids described by a bytecode of plane tests. A shape never changes once made, so any
 * number of threads may use it. The caller destroys each shape that a call hands out. */
#ifndef TUFF_SHAPE_H
#define TUFF_SHAPE_H

#include "tuff/types.h"

/** For tuff_shape_load(): refuse a reachable instruction of unknown type, which is otherwise a
 * miss. */
#define TUFF_LOAD_STRICT 1u

/** Checks bytecode and flattens it into a branch table. An error names the byte offset. */
TUFF_API tuff_status tuff_shape_load(tuff_context *context, const void *bytes, size_t size,
                                     uint32_t flags, tuff_shape **out);
TUFF_API void tuff_shape_destroy(tuff_shape *shape);

/** Writes bytecode for the shape and sets `*size` to its length. With `bytes` NULL it only
 * measures; a `capacity` that is too small is an error that still sets `*size`. */
TUFF_API tuff_status tuff_shape_write(tuff_context *context, const tuff_shape *shape, void *bytes,
                                      size_t capacity, size_t *size);

typedef struct tuff_shape_info {
    size_t nodes;         /**< Plane tests in the branch table. */
    size_t depth;         /**< Tests on the longest path. */
    size_t unknown_types; /**< Reachable instructions of unknown type in the loaded bytecode. */
    size_t memory_bytes;
} tuff_shape_info;

TUFF_API tuff_shape_info tuff_shape_get_info(const tuff_shape *shape);

/** The tight bounds of the solid: infinite where it has no end, and with min above max when it is
 *  empty. This cuts the shape into convex pieces, and fails with LIMIT when there are too many. */
TUFF_API tuff_status tuff_shape_bounds(tuff_context *context, const tuff_shape *shape,
                                       tuff_bounds *out);

/** The union of `count` boxes. Like a cell, each holds its low faces and not its high ones. */
TUFF_API tuff_status tuff_shape_from_boxes(tuff_context *context, const tuff_bounds *boxes,
                                           size_t count, tuff_shape **out);
/** The convex solid that lies below all the planes, so their normals point outwards. */
TUFF_API tuff_status tuff_shape_from_planes(tuff_context *context, const tuff_plane *planes,
                                            size_t count, tuff_shape **out);
/** Everything that is inside any of the shapes. */
TUFF_API tuff_status tuff_shape_union(tuff_context *context, const tuff_shape *const *shapes,
                                      size_t count, tuff_shape **out);
/** Turns a shape about the unit cell's centre by right-handed quarter turns: one about Y takes +Z
 * to +X. Negative counts turn the other way. */
TUFF_API tuff_status tuff_shape_turn(tuff_context *context, const tuff_shape *shape, tuff_axis axis,
                                     int quarter_turns, tuff_shape **out);
/** Mirrors a shape across the middle of the unit cell: coordinate c on `axis` becomes 1 - c. */
TUFF_API tuff_status tuff_shape_mirror(tuff_context *context, const tuff_shape *shape,
                                       tuff_axis axis, tuff_shape **out);

#define TUFF_MAX_MESH_TRIANGLES ((size_t)1 << 20)

/** A closed triangle mesh. Vertices at equal positions are welded, and either winding will do. */
typedef struct tuff_mesh {
    const tuff_dvec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices; /**< Three for each triangle. */
    size_t triangle_count;
    bool fit_cell; /**< Scale it evenly into the unit cell: on its floor, centred in X and Z. */
} tuff_mesh;

/** Builds a balanced tree that is the mesh's solid. A mesh that is not closed is refused, with the
 *  number of open edges and the place of one. */
TUFF_API tuff_status tuff_shape_from_mesh(tuff_context *context, const tuff_mesh *mesh,
                                          tuff_shape **out);

#endif
