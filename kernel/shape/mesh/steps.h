/* The steps from a mesh to a shape. Each begins by emptying the job's passing pool. */
#ifndef TUFF_SHAPE_MESH_STEPS_H
#define TUFF_SHAPE_MESH_STEPS_H

#include "shape/mesh/winding.h"

typedef struct stitches {
    size_t welded_vertices, t_junctions;
    edge_table edges; /**< Of the result. */
} stitches;

/** Closes cracks up to `reach` wide: welds the ends of open edges to each other, and splits open
 *  edges where such an end lies on them. A closed mesh stays as it is. */
tuff_status tuff_mesh_stitch(mesh_job *job, indexed_mesh *mesh, double reach, stitches *out);
/** Flips patches that are wound against the surface round them, and adds their faces to the
 *  report. */
tuff_status tuff_mesh_orient(mesh_job *job, indexed_mesh *mesh);

/** An open mesh's winding number, as a whole number and a remainder. */
typedef struct open_parts {
    /** Parts that have an inside, closed with caps, and from `first_sheet` on the other faces.
     *  Crossing the closed parts gives the whole number. */
    indexed_mesh faces;
    uint32_t first_sheet;
    winding_field remainder; /**< Of the sheets, and of the caps in reverse. */
    winding_field whole;     /**< Of the mesh as it came. */
    double margin;           /**< This near the mesh, either answer will do. */
} open_parts;

/** Flips the mesh first if it is inside out. Adds the holes that it closes to the report. */
tuff_status tuff_mesh_close_parts(mesh_job *job, indexed_mesh *mesh, open_parts *out);
/** Triangles that span a loop of vertices, and run against it. It reorders the loop. */
tuff_status tuff_mesh_cap_loop(mesh_job *job, uint32_t *loop, uint32_t count, indexed_mesh *caps);

/** The solid of a closed mesh, with `open` NULL, or of `open->faces`. It may be empty. */
tuff_status tuff_mesh_solidify(mesh_job *job, const indexed_mesh *mesh, open_parts *open,
                               tuff_shape **out);
/** The faces of which some part is not within the leeway of the shape's solid. */
tuff_status tuff_mesh_find_sheets(mesh_job *job, const indexed_mesh *mesh, const tuff_shape *shape,
                                  indexed_mesh *out);
/** A closed mesh of slabs behind the sheets. Neighbours share their back corners if `mitred`. */
tuff_status tuff_mesh_make_slabs(mesh_job *job, const indexed_mesh *sheets, bool mitred,
                                 indexed_mesh *out);
/** Cubes that cover the faces and what they enclose, however tangled they are. */
tuff_status tuff_mesh_voxelize(mesh_job *job, const indexed_mesh *mesh, tuff_shape **out);

/** The mesh has been stitched, and the report holds its open edges. */
tuff_status tuff_mesh_repair(mesh_job *job, indexed_mesh *mesh, tuff_shape **out);
tuff_status tuff_mesh_hull(mesh_job *job, const indexed_mesh *mesh, tuff_shape **out);

#endif
