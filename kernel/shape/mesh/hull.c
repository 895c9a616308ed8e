/* The convex hull, by way of its dual. About a point within the hull, each vertex v stands for the
 * half-space dot(v, x) <= 1, and each corner of what they all leave is the normal of a face. So the
 * polytope clipper, which no rounding can tangle, does the work. */
#include "shape/bytecode/draft.h"
#include "shape/convex/polytope.h"
#include "shape/mesh/steps.h"
#include "shape/rounding.h"
#include <string.h>

/* A hull with more triangles is wrapped more loosely, as a query tests every plane of a piece. */
#define MOST_FACES 2048
/* In the mesh's own order, each vertex tends to stand just outside the hull so far. */
#define SHUFFLING_PRIME 2654435761u
/* A smaller part of a unit normal is rounding noise. */
#define LEAST_SLOPE 0x1p-30

typedef struct hull_job {
    mesh_point *points;
    uint32_t count;
    mesh_point simplex[4], centre;
    double height; /**< Of the simplex, over its base. */
    clipper cutter;
    polytope dual;
} hull_job;

/** The point that is farthest from `origin`, leaving aside the given unit directions. Returns the
 *  offset that is left, as a further such direction, and its length. */
static double find_farthest(const hull_job *hull, mesh_point origin, mesh_point *directions,
                            int count, mesh_point *farthest) {
    double longest = -1;
    for (uint32_t i = 0; i < hull->count; i++) {
        mesh_point offset = mesh_minus(hull->points[i], origin);
        for (int j = 0; j < count; j++) {
            offset = mesh_advance(offset, directions[j], -mesh_dot(offset, directions[j]));
        }
        if (mesh_dot(offset, offset) > longest) {
            longest = mesh_dot(offset, offset);
            directions[count] = offset;
            *farthest = hull->points[i];
        }
    }
    mesh_normalize(&directions[count]);
    return sqrt(longest);
}

/** A flat mesh is given a back, for which `points` has room. */
static tuff_status find_simplex(mesh_job *job, const indexed_mesh *mesh, hull_job *hull) {
    mesh_point axes[3] = {0};
    mesh_point *simplex = hull->simplex;
    find_farthest(hull, hull->points[0], axes, 0, &simplex[0]);
    find_farthest(hull, simplex[0], axes, 0, &simplex[1]);
    double width = find_farthest(hull, simplex[0], axes, 1, &simplex[2]);
    if (width < 8 * job->tolerance) {
        return FAIL(job->context, TUFF_ERROR_FORMAT, "the mesh's triangles have no area");
    }
    hull->height = find_farthest(hull, simplex[0], axes, 2, &simplex[3]);
    if (hull->height < job->thickness / 8) {
        mesh_point normal = mesh_cross(axes[0], axes[1]);
        double facing = 0;
        for (uint32_t face = 0; face < mesh->face_count; face++) {
            facing += mesh_dot(normal, face_area_vector(mesh, face));
        }
        double back = facing < 0 ? job->thickness : -job->thickness;
        for (uint32_t i = 0; i < mesh->point_count; i++) {
            hull->points[hull->count++] = mesh_advance(hull->points[i], normal, back);
        }
        hull->height = find_farthest(hull, simplex[0], axes, 2, &simplex[3]);
        job->report.thickness = (float)job->thickness;
    }
    hull->height = width < hull->height ? width : hull->height;
    hull->centre =
        mesh_between(mesh_centroid(simplex[0], simplex[1], simplex[2]), simplex[3], 0.25);
    return TUFF_OK;
}

/** Whether the point is more than `slack` beyond one of the faces so far. */
static bool stands_out(const hull_job *hull, mesh_point offset, double slack) {
    for (uint32_t i = 0; i < hull->dual.count; i++) {
        const double *at = hull->dual.corners[i].at;
        mesh_point face = {{at[0], at[1], at[2]}};
        double excess = mesh_dot(face, offset) - 1;
        if (excess > 0 && excess > slack * mesh_length(face)) {
            return true;
        }
    }
    return false;
}

/** False when memory runs out. */
static bool take_in(hull_job *hull, mesh_point point, double slack) {
    mesh_point offset = mesh_minus(point, hull->centre);
    if (!stands_out(hull, offset, slack)) {
        return true;
    }
    double length = mesh_length(offset);
    unit_plane plane = {{offset.at[0] / length, offset.at[1] / length, offset.at[2] / length},
                        1 / length};
    if (tuff_polytope_side(&hull->cutter, hull->dual, &plane) != SIDE_BOTH) {
        return true;
    }
    polytope whole = hull->dual;
    hull->dual = (polytope){0};
    bool room = tuff_polytope_part(&hull->cutter, whole, SIDE_BELOW, 0, &hull->dual);
    tuff_polytope_release(&hull->cutter, &whole);
    return room;
}

/** Stops early once there are too many faces. False when memory runs out. */
static bool wrap(hull_job *hull, double slack) {
    /* The simplex holds a ball of more than this radius, so its dual is within the box. */
    double bound = 64 / hull->height;
    tuff_polytope_release(&hull->cutter, &hull->dual);
    bool room = tuff_polytope_box(&hull->cutter, (double[3]){-bound, -bound, -bound},
                                  (double[3]){bound, bound, bound}, (uint32_t[6]){0}, &hull->dual);
    for (int i = 0; i < 4 && room; i++) {
        room = take_in(hull, hull->simplex[i], 0);
    }
    for (uint64_t i = 0; i < hull->count && room && hull->dual.count <= MOST_FACES; i++) {
        room = take_in(hull, hull->points[i * SHUFFLING_PRIME % hull->count], slack);
    }
    return room;
}

/** The float plane with this normal that just holds every point. */
static void supporting_plane(const hull_job *hull, mesh_point normal, float plane[4]) {
    mesh_normalize(&normal);
    for (int axis = 0; axis < 3; axis++) {
        plane[axis] = fabs(normal.at[axis]) < LEAST_SLOPE ? 0 : (float)normal.at[axis];
        normal.at[axis] = plane[axis];
    }
    double highest = -INFINITY;
    for (uint32_t i = 0; i < hull->count; i++) {
        double height = mesh_dot(normal, hull->points[i]);
        highest = height > highest ? height : highest;
    }
    plane[3] = float_at_least(highest);
}

/** The six axis planes come first, and turn most points away. */
static tuff_status make_shape(mesh_job *job, const hull_job *hull, tuff_shape **out) {
    uint32_t count = 6 + hull->dual.count;
    float(*planes)[4];
    mesh_key *keys;
    uint32_t *firsts;
    TAKE(job, passing, planes, count);
    TAKE(job, passing, keys, count);
    for (uint32_t i = 0; i < count; i++) {
        mesh_point normal = {{0}};
        if (i < 6) {
            normal.at[i / 2] = i % 2 ? 1 : -1;
        } else {
            memcpy(normal.at, hull->dual.corners[i - 6].at, sizeof normal.at);
        }
        supporting_plane(hull, normal, planes[i]);
        memcpy(&keys[i], planes[i], sizeof *planes);
    }
    TRY(tuff_mesh_match_keys(job, keys, count, &firsts));
    draft made = {.context = job->context};
    uint32_t root = DRAFT_HIT;
    for (uint32_t i = count; i-- > 0;) {
        root = firsts[i] == i ? tuff_draft_test(&made, planes[i], root, DRAFT_MISS) : root;
    }
    return tuff_draft_finish(&made, root, out);
}

tuff_status tuff_mesh_hull(mesh_job *job, const indexed_mesh *mesh, tuff_shape **out) {
    begin_step(job);
    hull_job hull = {.count = mesh->point_count,
                     .cutter = {.heap = heap_like(&job->context->heap)}};
    TAKE(job, passing, hull.points, 2 * (size_t)mesh->point_count);
    memcpy(hull.points, mesh->points, mesh->point_count * sizeof *hull.points);
    TRY(find_simplex(job, mesh, &hull));
    double slack = job->tolerance;
    bool room = wrap(&hull, slack);
    while (room && hull.dual.count > MOST_FACES) {
        slack = slack < job->size * 0x1p-14 ? job->size * 0x1p-14 : 2 * slack;
        room = wrap(&hull, slack);
    }
    tuff_status status = room ? make_shape(job, &hull, out) : FAIL_MEMORY(job->context, "a mesh");
    tuff_polytope_release(&hull.cutter, &hull.dual);
    tuff_clipper_release(&hull.cutter);
    return status;
}
