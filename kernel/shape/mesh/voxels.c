/* The last resort for triangles that cut through each other too often: a grid of cubes, as fine as
 * still makes few enough boxes for a block part. */
#include "shape/mesh/steps.h"

#define FINEST_GRID 64
#define COARSEST_GRID 8
/* Among large triangles, every voxel must look at them all. Past this, no finer grid is begun. */
#define MOST_WORK ((uint64_t)1 << 26)
/* The boxes' own tree cuts some of them again. */
#define MOST_BOXES (TUFF_MAX_PIECES / 4)

typedef struct voxel_grid {
    mesh_point origin;
    double step;
    int counts[3];
    bool *solid;
} voxel_grid;

static bool *voxel_at(const voxel_grid *grid, const int at[3]) {
    return &grid->solid[(at[2] * grid->counts[1] + at[1]) * grid->counts[0] + at[0]];
}

static size_t voxel_count(const voxel_grid *grid) {
    return (size_t)grid->counts[0] * (size_t)grid->counts[1] * (size_t)grid->counts[2];
}

static void coordinates_of(const voxel_grid *grid, size_t index, int at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = (int)(index % (size_t)grid->counts[axis]);
        index /= (size_t)grid->counts[axis];
    }
}

/** A voxel is solid if a face could pass through it, or if its centre is inside. */
static tuff_status fill_grid(mesh_job *job, winding_field *field, int cells, voxel_grid *out) {
    begin_step(job);
    *out = (voxel_grid){.step = job->size / cells};
    for (int axis = 0; axis < 3; axis++) {
        double side = job->bounds.max.at[axis] - job->bounds.min.at[axis];
        out->counts[axis] = (int)(side / out->step * (1 - 0x1p-20)) + 1;
        out->origin.at[axis] =
            job->bounds.min.at[axis] - (out->counts[axis] * out->step - side) / 2;
    }
    TAKE(job, passing, out->solid, voxel_count(out));
    for (size_t i = 0; i < voxel_count(out); i++) {
        int at[3];
        coordinates_of(out, i, at);
        mesh_point centre = mesh_advance(
            out->origin, (mesh_point){{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5}}, out->step);
        out->solid[i] = tuff_field_is_near(field, centre, out->step * 0.8661) ||
                        fabs(tuff_field_winding(field, centre)) > 0.5;
    }
    return TUFF_OK;
}

/** Whether all the voxels from `low` up to `high` are solid. With `take`, it also empties them. */
static bool visit_block(const voxel_grid *grid, const int low[3], const int high[3], bool take) {
    int at[3];
    for (at[2] = low[2]; at[2] < high[2]; at[2]++) {
        for (at[1] = low[1]; at[1] < high[1]; at[1]++) {
            for (at[0] = low[0]; at[0] < high[0]; at[0]++) {
                if (!*voxel_at(grid, at)) {
                    return false;
                }
                *voxel_at(grid, at) = !take;
            }
        }
    }
    return true;
}

static tuff_vec3 grid_corner(const voxel_grid *grid, const int at[3]) {
    mesh_point corner = mesh_advance(grid->origin, (mesh_point){{at[0], at[1], at[2]}}, grid->step);
    return (tuff_vec3){(float)corner.at[0], (float)corner.at[1], (float)corner.at[2]};
}

/** Grows a box from a solid voxel along each axis in turn, and takes its voxels. */
static tuff_bounds take_box(const voxel_grid *grid, const int low[3]) {
    int high[3] = {low[0] + 1, low[1] + 1, low[2] + 1};
    for (int axis = 0; axis < 3; axis++) {
        int layer[3] = {low[0], low[1], low[2]};
        do {
            layer[axis] = high[axis]++;
        } while (high[axis] <= grid->counts[axis] && visit_block(grid, layer, high, false));
        high[axis]--;
    }
    visit_block(grid, low, high, true);
    return (tuff_bounds){grid_corner(grid, low), grid_corner(grid, high)};
}

/** Returns their number, which is MOST_BOXES when they did not all fit. */
static size_t take_boxes(const voxel_grid *grid, tuff_bounds *boxes) {
    size_t count = 0;
    for (size_t i = 0; i < voxel_count(grid) && count < MOST_BOXES; i++) {
        int at[3];
        coordinates_of(grid, i, at);
        if (grid->solid[i]) {
            boxes[count++] = take_box(grid, at);
        }
    }
    return count;
}

tuff_status tuff_mesh_voxelize(mesh_job *job, const indexed_mesh *mesh, tuff_shape **out) {
    begin_step(job);
    winding_field field;
    TRY(tuff_field_build(job, mesh, &field));
    tuff_bounds *kept = NULL;
    size_t kept_count = 0;
    /* The coarsest grid has too few voxels to need more boxes than there is room for. */
    for (int cells = COARSEST_GRID; cells <= FINEST_GRID && field.work < MOST_WORK;
         cells = cells * 3 / 2) {
        voxel_grid grid;
        tuff_bounds *boxes;
        TRY(fill_grid(job, &field, cells, &grid));
        TAKE(job, lasting, boxes, MOST_BOXES);
        size_t count = take_boxes(&grid, boxes);
        if (count == MOST_BOXES) {
            break;
        }
        kept = boxes;
        kept_count = count;
        job->report.voxel_size = (float)grid.step;
    }
    return tuff_shape_from_boxes(job->context, kept, kept_count, out);
}
