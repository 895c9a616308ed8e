/* Shapes: solids described by a bytecode of plane tests. A shape never changes once made, so any
 * number of threads may use it. The caller destroys each shape that a call hands out. */
#ifndef TUFF_SHAPE_H
#define TUFF_SHAPE_H

#include "tuff/types.h"

/** For tuff_shape_load(): refuse a reachable instruction of unknown type, which is otherwise a
 *  miss. */
#define TUFF_LOAD_STRICT 1u

/** Checks bytecode and flattens it into a branch table. An error names the byte offset. */
TUFF_API tuff_status tuff_shape_load(tuff_context *context, const void *bytes, size_t size,
                                     uint32_t flags, tuff_shape **out);
TUFF_API void tuff_shape_destroy(tuff_shape *shape);

/** Writes bytecode for the shape and sets `*size` to its length. With `bytes` NULL it only
 *  measures; a `capacity` that is too small is an error that still sets `*size`. */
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
 *  to +X. Negative counts turn the other way. */
TUFF_API tuff_status tuff_shape_turn(tuff_context *context, const tuff_shape *shape, tuff_axis axis,
                                     int quarter_turns, tuff_shape **out);
/** Mirrors a shape across the middle of the unit cell: coordinate c on `axis` becomes 1 - c. */
TUFF_API tuff_status tuff_shape_mirror(tuff_context *context, const tuff_shape *shape,
                                       tuff_axis axis, tuff_shape **out);

/** Scales along the shape's own axes, then turns about its origin, then moves. */
typedef struct tuff_transform {
    size_t size;           /**< Set by tuff_default_transform(). */
    tuff_vec3 scale;       /**< Not zero. A negative factor mirrors. */
    tuff_quat rotation;    /**< Its squared length must be within 0.002 of 1. */
    tuff_vec3 translation; /**< In the shape's units. */
} tuff_transform;

/** The transform that changes nothing. */
TUFF_API tuff_transform tuff_default_transform(void);

/** A moved, scaled and freely turned copy, as quick to query as the original. Its planes are
 *  rounded to floats once more, so transform the original rather than an earlier copy. */
TUFF_API tuff_status tuff_shape_transform(tuff_context *context, const tuff_shape *shape,
                                          const tuff_transform *transform, tuff_shape **out);

#define TUFF_MAX_MESH_TRIANGLES ((size_t)1 << 20)

/** Triangles, in arrays that stay the caller's. They need not share vertices, and either winding
 *  will do. */
typedef struct tuff_mesh {
    const tuff_dvec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices; /**< Three for each triangle. */
    size_t triangle_count;
    bool fit_cell; /**< Scale it evenly into the unit cell: on its floor, centred in X and Z. */
} tuff_mesh;

typedef enum tuff_mesh_mode {
    /** The mesh must be closed, but for rounding and T-junctions. Sheets are left out. */
    TUFF_MESH_CLOSED = 0,
    /** Any triangles: what has an inside becomes solid, and sheets become thin slabs. */
    TUFF_MESH_REPAIR = 1,
    /** The convex hull of any triangles, which is one convex piece. */
    TUFF_MESH_HULL = 2
} tuff_mesh_mode;

typedef struct tuff_mesh_def {
    size_t size; /**< Set by tuff_default_mesh_def(). */
    tuff_mesh_mode mode;
    /** Of the slab behind a sheet, or of a flat hull, in the shape's units: so after `fit_cell`.
     *  At most the mesh's longest side. 0 means 1/512 of that side. */
    float thickness;
} tuff_mesh_def;

TUFF_API tuff_mesh_def tuff_default_mesh_def(void);

/** What a conversion did. Lengths are in the shape's units. */
typedef struct tuff_mesh_report {
    size_t size;                /**< Set by tuff_default_mesh_report(). */
    size_t welded_vertices;     /**< Moved onto a near neighbour, to close a crack. */
    size_t t_junctions;         /**< Vertices that were joined to an edge on which they lay. */
    size_t open_edges;          /**< Still open after that. 0 means that the mesh is closed. */
    size_t duplicate_triangles; /**< Dropped, as repeats of another. */
    size_t flipped_triangles;   /**< Wound the other way, to agree with their neighbours. */
    size_t closed_holes;
    /** With no solid on either side: given slabs by TUFF_MESH_REPAIR, and left out by
     *  TUFF_MESH_CLOSED, which deserves a warning. */
    size_t sheet_triangles;
    float thickness; /**< Of the slabs or the flat hull, or 0 when there are none. */
    /** Not 0 when the triangles were too tangled to follow, and were covered with cubes of this
     *  size instead. */
    float voxel_size;
} tuff_mesh_report;

TUFF_API tuff_mesh_report tuff_default_mesh_report(void);

/** Builds the solid of a mesh, with the same bits on every machine. `def` may be NULL for the
 *  default, and so may `report`, which is written only on success. TUFF_MESH_CLOSED refuses an open
 *  mesh with FORMAT, giving the number of open edges and the place of one. When it succeeds but
 *  leaves sheets out, tuff_context_error() holds a warning; after any other success it is "". */
TUFF_API tuff_status tuff_shape_convert_mesh(tuff_context *context, const tuff_mesh *mesh,
                                             const tuff_mesh_def *def, tuff_mesh_report *report,
                                             tuff_shape **out);
/** The same with TUFF_MESH_CLOSED and no report. */
TUFF_API tuff_status tuff_shape_from_mesh(tuff_context *context, const tuff_mesh *mesh,
                                          tuff_shape **out);

#endif
