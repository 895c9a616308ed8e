#include "cli/mesh.h"

#include <stdio.h>

typedef struct repair_text {
    char text[512];
} repair_text;

/** Lists what was done, or leaves the text empty. */
static repair_text describe_repair(const tuff_mesh_report *report) {
    char slabs[64];
    snprintf(slabs, sizeof slabs, " into slabs %.3g thick", report->thickness);
    const struct {
        const char *verb;
        size_t count;
        const char *one, *many, *result;
    } deeds[] = {
        {"welded", report->welded_vertices, "vertex", "vertices", ""},
        {"joined", report->t_junctions, "T-junction", "T-junctions", ""},
        {"found", report->open_edges, "open edge", "open edges", ""},
        {"dropped", report->duplicate_triangles, "repeated triangle", "repeated triangles", ""},
        {"flipped", report->flipped_triangles, "triangle", "triangles", ""},
        {"closed", report->closed_holes, "hole", "holes", ""},
        {"made", report->sheet_triangles, "sheet triangle", "sheet triangles", slabs}};
    repair_text made = {""};
    size_t length = 0;
    for (size_t i = 0; i < CLI_COUNT(deeds); i++) {
        if (deeds[i].count > 0) {
            length += (size_t)snprintf(
                made.text + length, sizeof made.text - length, "%s%s %zu %s%s",
                length > 0 ? ", " : "", deeds[i].verb, deeds[i].count,
                deeds[i].count == 1 ? deeds[i].one : deeds[i].many, deeds[i].result);
        }
    }
    return made;
}

static void warn_of_voxels(const char *path, const tuff_mesh_report *report) {
    if (report->voxel_size > 0) {
        cli_warn(
            "%s: its triangles are too tangled to follow, and were covered with cubes %.3g wide",
            path, report->voxel_size);
    }
}

tuff_status cli_convert_mesh(tuff_context *context, const char *path, const tuff_mesh *mesh,
                             const tuff_mesh_def *options, tuff_shape **out) {
    tuff_mesh_report report = tuff_default_mesh_report();
    CLI_TRY(tuff_shape_convert_mesh(context, mesh, options, &report, out));
    if (options->mode == TUFF_MESH_REPAIR) {
        repair_text done = describe_repair(&report);
        fprintf(stderr, "tuff: %s: %s\n", path, done.text[0] ? done.text : "closed as it is");
        warn_of_voxels(path, &report);
    } else if (report.sheet_triangles > 0) {
        cli_warn("%s: %s", path, tuff_context_error(context));
    }
    return TUFF_OK;
}

tuff_status cli_convert_any_mesh(tuff_context *context, const char *path, const tuff_mesh *mesh,
                                 tuff_shape **out) {
    tuff_mesh_def options = tuff_default_mesh_def();
    options.mode = TUFF_MESH_REPAIR;
    tuff_mesh_report report = tuff_default_mesh_report();
    CLI_TRY(tuff_shape_convert_mesh(context, mesh, &options, &report, out));
    if (report.open_edges > 0 || report.sheet_triangles > 0) {
        cli_warn("%s %s, and is taken as `tuff shape from-mesh --repair` takes it: %s", path,
                 report.open_edges > 0 ? "is not closed" : "has sheets with no inside",
                 describe_repair(&report).text);
    }
    warn_of_voxels(path, &report);
    return TUFF_OK;
}
