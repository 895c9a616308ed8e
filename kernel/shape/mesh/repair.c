/* Any triangles to a solid: tidy them, fill what has an inside, and back what is left with slabs.
 */
#include "shape/mesh/steps.h"

static tuff_status measure_openings(mesh_job *job, const indexed_mesh *mesh, double *length) {
    begin_step(job);
    edge_table edges;
    TRY(tuff_mesh_find_edges(job, mesh, &edges));
    *length = edges.open_length;
    return TUFF_OK;
}

/** Two closed parts may each need their own copy of a face, so repeats go only if that opens
 *  nothing. */
static tuff_status drop_repeats(mesh_job *job, indexed_mesh *mesh) {
    indexed_mesh fewer;
    double before;
    double after;
    TRY(tuff_mesh_without_repeats(job, mesh, &fewer));
    if (fewer.face_count == mesh->face_count) {
        return TUFF_OK;
    }
    TRY(measure_openings(job, mesh, &before));
    TRY(measure_openings(job, &fewer, &after));
    if (after <= before * (1 + 0x1p-30)) {
        job->report.duplicate_triangles += mesh->face_count - fewer.face_count;
        *mesh = fewer;
    }
    return TUFF_OK;
}

/** Welding across wider cracks bends faces, which costs pieces. It pays when the mesh is in shreds.
 */
static tuff_status close_wide_cracks(mesh_job *job, indexed_mesh *mesh) {
    double before;
    TRY(measure_openings(job, mesh, &before));
    indexed_mesh joined = *mesh;
    stitches done;
    TRY(tuff_mesh_stitch(job, &joined, job->size * MESH_LEEWAY / 2, &done));
    if (!(done.edges.open_length < before / 2)) {
        return TUFF_OK;
    }
    job->report.welded_vertices += done.welded_vertices;
    job->report.t_junctions += done.t_junctions;
    *mesh = joined;
    return tuff_mesh_orient(job, mesh);
}

static tuff_status fill_insides(mesh_job *job, const indexed_mesh *visible, tuff_shape **out) {
    indexed_mesh mesh;
    double openings;
    TRY(tuff_mesh_without_opposites(job, visible, &mesh));
    TRY(close_wide_cracks(job, &mesh));
    TRY(measure_openings(job, &mesh, &openings));
    if (openings == 0) {
        return tuff_mesh_solidify(job, &mesh, NULL, out);
    }
    open_parts open;
    TRY(tuff_mesh_close_parts(job, &mesh, &open));
    return tuff_mesh_solidify(job, &open.faces, &open, out);
}

/** Replaces `*shape` with its union with the sheets' slabs. The solid is tried first, so that slabs
 *  do not cut it into more pieces. */
static tuff_status add_slabs(mesh_job *job, const indexed_mesh *sheets, bool mitred,
                             tuff_shape **shape) {
    indexed_mesh shell;
    tuff_shape *slabs = NULL;
    tuff_shape *before = *shape;
    TRY(tuff_mesh_make_slabs(job, sheets, mitred, &shell));
    TRY(tuff_mesh_solidify(job, &shell, NULL, &slabs));
    tuff_status status =
        tuff_shape_union(job->context, (const tuff_shape *[]){before, slabs}, 2, shape);
    tuff_shape_destroy(slabs);
    tuff_shape_destroy(status == TUFF_OK ? before : NULL);
    return status;
}

static tuff_status follow_faces(mesh_job *job, const indexed_mesh *mesh, tuff_shape **shape) {
    indexed_mesh sheets;
    indexed_mesh still_lost;
    TRY(fill_insides(job, mesh, shape));
    TRY(tuff_mesh_find_sheets(job, mesh, *shape, &sheets));
    if (sheets.face_count == 0) {
        return TUFF_OK;
    }
    job->report.sheet_triangles = sheets.face_count;
    job->report.thickness = (float)job->thickness;
    TRY(add_slabs(job, &sheets, true, shape));
    /* A shell can cancel itself where a sheet curls more tightly than it is thick. A prism cannot.
     */
    TRY(tuff_mesh_find_sheets(job, &sheets, *shape, &still_lost));
    return still_lost.face_count > 0 ? add_slabs(job, &still_lost, false, shape) : TUFF_OK;
}

tuff_status tuff_mesh_repair(mesh_job *job, indexed_mesh *mesh, tuff_shape **out) {
    if (job->report.open_edges > 0) {
        TRY(drop_repeats(job, mesh));
        TRY(tuff_mesh_orient(job, mesh));
    }
    const tuff_mesh_report tidied = job->report;
    tuff_status status = follow_faces(job, mesh, out);
    if (status != TUFF_ERROR_LIMIT) {
        return status;
    }
    tuff_shape_destroy(*out);
    *out = NULL;
    job->report = tidied;
    return tuff_mesh_voxelize(job, mesh, out);
}
