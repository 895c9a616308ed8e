/* The generalised winding number: the solid angle of a mesh's faces, in whole spheres. It is 1
 * within a closed mesh and 0 outside, and goes smoothly from one to the other through a hole. */
#ifndef TUFF_SHAPE_MESH_WINDING_H
#define TUFF_SHAPE_MESH_WINDING_H

#include "shape/mesh/box_tree.h"
#include "shape/mesh/topology.h"

/** From far enough away, all the faces under a node look like one small one. */
typedef struct dipole {
    mesh_point centre, area;
    double far_squared;
} dipole;

typedef struct winding_field {
    indexed_mesh mesh;
    box_tree tree;
    dipole *dipoles; /**< By node. */
    uint64_t work;   /**< Grows with the time spent in questions, by 4 for each face. */
} winding_field;

/** Positive behind the face. */
double tuff_face_winding(const indexed_mesh *mesh, uint32_t face, mesh_point point);

/** The field reads the mesh's arrays for as long as it is used. */
tuff_status tuff_field_build(mesh_job *job, const indexed_mesh *mesh, winding_field *out);
/** Right to about 0.02. */
double tuff_field_winding(winding_field *field, mesh_point point);
/** Whether a face comes within `reach` of the point. */
bool tuff_field_is_near(winding_field *field, mesh_point point, double reach);

#endif
