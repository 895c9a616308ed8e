/* A mesh on its way in: checked, stitched, fitted to the cell, and handed to its mode. */
#include "base/float_mode.h"
#include "shape/mesh/steps.h"
#include "shape/shape.h"

/* Planes are stored as floats, which set these three. */
#define LARGEST_COORDINATE 1e30
#define SMALLEST_SIZE 1e-25
#define FARTHEST_IN_SIZES 1024
/* In tolerances: a thinner slab would be lost to rounding. */
#define THINNEST_SLAB 16
/* Of the size: cracks that six digits leave, and the widest that is put down to rounding. */
#define ROUNDING_CRACK 0x1p-16
#define WIDEST_ROUNDING_CRACK 0x1p-12

#define REPAIR_OPTION "--repair (TUFF_MESH_REPAIR)"

static tuff_status measure(mesh_job *job, const tuff_mesh *mesh) {
    job->bounds = mesh_empty_box();
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t index = mesh->indices[corner];
        if (index >= mesh->vertex_count) {
            return FAIL(job->context, TUFF_ERROR_ARGUMENT,
                        "triangle %zu uses vertex %u of only %zu", corner / 3, index,
                        mesh->vertex_count);
        }
        mesh_point point = mesh_point_of(mesh->vertices[index]);
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabs(point.at[axis]) <= LARGEST_COORDINATE)) {
                return FAIL(job->context, TUFF_ERROR_ARGUMENT,
                            "vertex %u has a coordinate that is NaN or beyond 1e30", index);
            }
        }
        mesh_box_include(&job->bounds, point);
    }
    job->size = mesh_minus(job->bounds.max, job->bounds.min).at[mesh_longest_axis(job->bounds)];
    return job->size < SMALLEST_SIZE
               ? FAIL(job->context, TUFF_ERROR_LIMIT, "the mesh is less than 1e-25 across")
               : TUFF_OK;
}

static double farthest_coordinate(mesh_box bounds) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = -bounds.min.at[axis] > farthest ? -bounds.min.at[axis] : farthest;
        farthest = bounds.max.at[axis] > farthest ? bounds.max.at[axis] : farthest;
    }
    return farthest;
}

static tuff_status refuse_open(mesh_job *job, const indexed_mesh *mesh, const edge_table *edges) {
    uint32_t first = NO_INDEX;
    bool only_turned = true;
    for (uint32_t corner = 3 * mesh->face_count; corner-- > 0;) {
        first = edges->uses[corner].balance != 0 ? corner : first;
        only_turned &= edges->uses[corner].balance % 2 == 0;
    }
    mesh_point from = corner_point(mesh, first);
    mesh_point to = corner_point(mesh, next_corner(first));
    indexed_mesh fewer;
    TRY(tuff_mesh_without_repeats(job, mesh, &fewer));
    const char *cause = fewer.face_count < mesh->face_count ? "; some faces are listed twice"
                        : only_turned ? "; the faces that meet there are wound in opposite ways"
                                      : "";
    return FAIL(job->context, TUFF_ERROR_FORMAT,
                "the mesh is not closed: it has %zu open edges, one from (%.9g, %.9g, %.9g) to "
                "(%.9g, %.9g, %.9g)%s. Convert it with " REPAIR_OPTION,
                job->report.open_edges, from.at[0], from.at[1], from.at[2], to.at[0], to.at[1],
                to.at[2], cause);
}

static tuff_status stitch(mesh_job *job, indexed_mesh *mesh, tuff_mesh_mode mode) {
    double reach = job->size * ROUNDING_CRACK + 2 * FLT_EPSILON * farthest_coordinate(job->bounds);
    reach = reach < job->size * WIDEST_ROUNDING_CRACK ? reach : job->size * WIDEST_ROUNDING_CRACK;
    stitches done;
    TRY(tuff_mesh_stitch(job, mesh, reach, &done));
    job->report.welded_vertices = done.welded_vertices;
    job->report.t_junctions = done.t_junctions;
    job->report.open_edges = done.edges.open_count;
    return done.edges.open_count > 0 && mode == TUFF_MESH_CLOSED
               ? refuse_open(job, mesh, &done.edges)
               : TUFF_OK;
}

static mesh_point fitted(const mesh_job *job, mesh_point point) {
    const mesh_box *from = &job->bounds;
    for (int axis = 0; axis < 3; axis++) {
        double spare = 1 - (from->max.at[axis] - from->min.at[axis]) / job->size;
        point.at[axis] = (point.at[axis] - from->min.at[axis]) / job->size +
                         (axis == TUFF_AXIS_Y ? 0 : spare / 2);
    }
    return point;
}

static void fit_to_cell(mesh_job *job, indexed_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        mesh->points[i] = fitted(job, mesh->points[i]);
    }
    job->bounds = (mesh_box){fitted(job, job->bounds.min), fitted(job, job->bounds.max)};
    job->size = 1;
}

static tuff_status set_scale(mesh_job *job, double thickness) {
    double farthest = farthest_coordinate(job->bounds);
    if (farthest > FARTHEST_IN_SIZES * job->size) {
        return FAIL(job->context, TUFF_ERROR_LIMIT,
                    "the mesh lies over %d times its size from the origin, too far for 32-bit "
                    "planes to follow it: move it nearer, or fit it to the cell",
                    FARTHEST_IN_SIZES);
    }
    if (!(thickness >= 0 && thickness <= job->size)) {
        return FAIL(job->context, TUFF_ERROR_ARGUMENT,
                    "the thickness is %g, and must be from 0 to the mesh's longest side, %g",
                    thickness, job->size);
    }
    job->tolerance = farthest * FLT_EPSILON;
    double thinnest = THINNEST_SLAB * job->tolerance;
    thickness = thickness > 0 ? thickness : job->size * MESH_LEEWAY;
    job->thickness = thickness > thinnest ? thickness : thinnest;
    return TUFF_OK;
}

static bool is_empty(const tuff_shape *shape) {
    return shape->root == SHAPE_MISS(shape);
}

static tuff_status convert_closed(mesh_job *job, const indexed_mesh *mesh, tuff_shape **shape) {
    TRY(tuff_mesh_solidify(job, mesh, NULL, shape));
    if (is_empty(*shape)) {
        return FAIL(job->context, TUFF_ERROR_FORMAT,
                    "the mesh encloses no volume. Give its sheets some with " REPAIR_OPTION);
    }
    indexed_mesh sheets;
    TRY(tuff_mesh_find_sheets(job, mesh, *shape, &sheets));
    job->report.sheet_triangles = sheets.face_count;
    return TUFF_OK;
}

/** May leave a shape behind when it fails. */
static NOINLINE tuff_status convert(mesh_job *job, const tuff_mesh *mesh, const tuff_mesh_def *def,
                                    tuff_shape **shape) {
    indexed_mesh indexed;
    TRY(measure(job, mesh));
    TRY(tuff_mesh_index(job, mesh, &indexed));
    TRY(def->mode == TUFF_MESH_HULL ? TUFF_OK : stitch(job, &indexed, def->mode));
    if (mesh->fit_cell) {
        fit_to_cell(job, &indexed);
    }
    TRY(set_scale(job, def->thickness));
    if (def->mode == TUFF_MESH_CLOSED) {
        return convert_closed(job, &indexed, shape);
    }
    TRY(def->mode == TUFF_MESH_HULL ? tuff_mesh_hull(job, &indexed, shape)
                                    : tuff_mesh_repair(job, &indexed, shape));
    return is_empty(*shape)
               ? FAIL(job->context, TUFF_ERROR_FORMAT, "the mesh's triangles have no area")
               : TUFF_OK;
}

tuff_mesh_def tuff_default_mesh_def(void) {
    return (tuff_mesh_def){.size = sizeof(tuff_mesh_def), .mode = TUFF_MESH_CLOSED};
}

tuff_mesh_report tuff_default_mesh_report(void) {
    return (tuff_mesh_report){.size = sizeof(tuff_mesh_report)};
}

static tuff_status check_request(tuff_context *context, const tuff_mesh *mesh,
                                 const tuff_mesh_def *def, const tuff_mesh_report *report) {
    REQUIRE_SIZE(context, def, tuff_default_mesh_def);
    if (report) {
        REQUIRE_SIZE(context, report, tuff_default_mesh_report);
    }
    if ((unsigned)def->mode > TUFF_MESH_HULL) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "there is no mesh mode %d", (int)def->mode);
    }
    if (mesh->triangle_count == 0) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the mesh has no triangles");
    }
    if (mesh->triangle_count > TUFF_MAX_MESH_TRIANGLES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the mesh has %zu triangles; the limit is %zu",
                    mesh->triangle_count, TUFF_MAX_MESH_TRIANGLES);
    }
    return TUFF_OK;
}

tuff_status tuff_shape_convert_mesh(tuff_context *context, const tuff_mesh *mesh,
                                    const tuff_mesh_def *def, tuff_mesh_report *report,
                                    tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, mesh);
    REQUIRE(context, out);
    const tuff_mesh_def defaults = tuff_default_mesh_def();
    def = def ? def : &defaults;
    TRY(check_request(context, mesh, def, report));
    REQUIRE(context, mesh->vertices);
    REQUIRE(context, mesh->indices);
    mesh_job job = {.context = context, .report = tuff_default_mesh_report()};
    tuff_shape *shape = NULL;
    float_mode host = float_mode_enter();
    tuff_status status = convert(&job, mesh, def, &shape);
    float_mode_leave(host);
    tuff_pool_empty(&job, &job.passing);
    tuff_pool_empty(&job, &job.lasting);
    if (status != TUFF_OK) {
        tuff_shape_destroy(shape);
        return status;
    }
    *out = shape;
    if (report) {
        *report = job.report;
    }
    context->error[0] = 0;
    if (def->mode == TUFF_MESH_CLOSED && job.report.sheet_triangles > 0) {
        tuff_set_error(
            context,
            "%zu triangles are two-sided sheets with no inside, and were left out: " REPAIR_OPTION
            " keeps them",
            job.report.sheet_triangles);
    }
    return TUFF_OK;
}

tuff_status tuff_shape_from_mesh(tuff_context *context, const tuff_mesh *mesh, tuff_shape **out) {
    return tuff_shape_convert_mesh(context, mesh, NULL, NULL, out);
}
