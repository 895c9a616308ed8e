/* Finding the faces that a solid has lost. Each face is sent down the shape's tests, from just
 * behind itself, and what ends in a miss is probed for solid nearby. */
#include "shape/mesh/steps.h"
#include "shape/shape.h"

/* In tolerances: past what rounding does to a face's plane. */
#define JUST_BEHIND 8
/* A polygon that would have more corners loses a sliver. */
#define MOST_CORNERS 16

typedef struct polygon {
    mesh_point corners[MOST_CORNERS];
    uint32_t count;
    uint32_t node; /**< Where it waits. */
} polygon;

typedef struct face_probe {
    const tuff_shape *shape;
    polygon *waiting; /**< A stack with room for the shape's depth. */
    double behind, reach;
    mesh_point normal, centroid;
} face_probe;

static double height_above(const float plane[4], mesh_point point) {
    return mesh_dot((mesh_point){{plane[0], plane[1], plane[2]}}, point) - plane[3];
}

static bool is_inside(const tuff_shape *shape, mesh_point point) {
    uint32_t node = shape->root;
    while (node < shape->node_count) {
        node = shape->next[node][height_above(shape->planes[node], point) > 0];
    }
    return node == SHAPE_HIT(shape);
}

static bool is_near_solid(const face_probe *face, mesh_point point) {
    /* A step into the face finds the solid behind a knife's edge. */
    double inwards = mesh_distance(point, face->centroid);
    mesh_point further_in =
        mesh_between(point, face->centroid, inwards > face->reach ? face->reach / inwards : 1);
    const double offsets[] = {2 * face->behind, 0, face->reach, -face->reach};
    for (size_t i = 0; i < 2 * sizeof offsets / sizeof *offsets; i++) {
        mesh_point from = i % 2 ? further_in : point;
        if (is_inside(face->shape, mesh_advance(from, face->normal, offsets[i / 2]))) {
            return true;
        }
    }
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        mesh_point direction = {{steps[0], steps[1], steps[2]}};
        if (mesh_normalize(&direction) &&
            is_inside(face->shape, mesh_advance(point, direction, face->reach))) {
            return true;
        }
    }
    return false;
}

static bool is_lost(const face_probe *face, const polygon *part) {
    mesh_point middle = part->corners[0];
    for (uint32_t i = 1; i < part->count; i++) {
        middle = mesh_between(middle, part->corners[i], 1.0 / (i + 1));
    }
    bool lost = !is_near_solid(face, middle);
    for (uint32_t i = 0; i < part->count && !lost; i++) {
        lost = mesh_distance(middle, part->corners[i]) > face->reach &&
               !is_near_solid(face, mesh_between(middle, part->corners[i], 0.75));
    }
    return lost;
}

static void add_corner(polygon *part, mesh_point corner) {
    if (part->count < MOST_CORNERS) {
        part->corners[part->count++] = corner;
    }
}

/** Sends the polygon through its test. Returns true if it was cut, with the part above in `rest`.
 */
static bool pass_test(const tuff_shape *shape, polygon *part, polygon *rest) {
    const uint32_t *next = shape->next[part->node];
    double heights[MOST_CORNERS];
    uint32_t above = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        heights[i] = height_above(shape->planes[part->node], part->corners[i]);
        above += heights[i] > 0;
    }
    if (above == 0 || above == part->count) {
        part->node = next[above > 0];
        return false;
    }
    const polygon whole = *part;
    part->count = rest->count = 0;
    part->node = next[0];
    rest->node = next[1];
    for (uint32_t from = whole.count - 1, to = 0; to < whole.count; from = to++) {
        if ((heights[from] > 0) != (heights[to] > 0)) {
            mesh_point crossing = mesh_between(whole.corners[from], whole.corners[to],
                                               heights[from] / (heights[from] - heights[to]));
            add_corner(part, crossing);
            add_corner(rest, crossing);
        }
        add_corner(heights[to] > 0 ? rest : part, whole.corners[to]);
    }
    return true;
}

static bool has_lost_part(const face_probe *face) {
    const tuff_shape *shape = face->shape;
    for (size_t count = 1; count > 0;) {
        polygon *part = &face->waiting[count - 1];
        if (part->node < shape->node_count) {
            count += pass_test(shape, part, part + 1);
        } else if (part->node == SHAPE_MISS(shape) && is_lost(face, part)) {
            return true;
        } else {
            count--;
        }
    }
    return false;
}

tuff_status tuff_mesh_find_sheets(mesh_job *job, const indexed_mesh *mesh, const tuff_shape *shape,
                                  indexed_mesh *out) {
    begin_step(job);
    face_probe probe = {
        .shape = shape, .behind = JUST_BEHIND * job->tolerance, .reach = job->size * MESH_LEEWAY};
    /* A cap that runs close along a sheet leaves a film of solid, which is no stand-in for a slab.
     */
    double film = (job->thickness < probe.reach ? job->thickness : probe.reach) / 8;
    probe.behind = job->report.closed_holes > 0 && film > probe.behind ? film : probe.behind;
    TAKE(job, passing, probe.waiting, (size_t)shape->depth + 2);
    TRY(tuff_mesh_begin(job, mesh, mesh->face_count, out));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        probe.normal = face_normal(mesh, face);
        probe.centroid = mesh_advance(face_centroid(mesh, face), probe.normal, -probe.behind);
        polygon *whole = probe.waiting;
        whole->count = 0;
        whole->node = shape->root;
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            add_corner(whole,
                       mesh_advance(corner_point(mesh, corner), probe.normal, -probe.behind));
        }
        if (mesh_dot(probe.normal, probe.normal) > 0 && has_lost_part(&probe)) {
            copy_face(out, mesh, face);
        }
    }
    return TUFF_OK;
}
