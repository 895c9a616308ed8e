#include "motion/legacy/geometry.h"

/** Rounding allowed when a point is projected onto a face. */
#define ON_FACE 1e-9

bool tuff_obstacle_holds(const obstacle *found, const double point[3]) {
    float local[3];
    for (int a = 0; a < 3; a++) {
        if (point[a] < found->min[a] || point[a] >= found->max[a]) {
            return false;
        }
        local[a] = (float)(point[a] - found->cell[a]);
    }
    for (uint32_t i = 0; found->sloped && i < found->sloped->face_count; i++) {
        const float *plane = found->sloped->tests[i].plane;
        if ((plane[0] * local[0] + plane[1] * local[1] + plane[2] * local[2] > plane[3]) !=
            found->sloped->tests[i].above) {
            return false;
        }
    }
    return true;
}

bool tuff_obstacle_meets(const obstacle *found, const search *region) {
    if (!search_touches(region, found->min, found->max)) {
        return false;
    }
    if (!found->sloped) {
        return true;
    }
    double center[3], half[3];
    for (int a = 0; a < 3; a++) {
        center[a] = (region->max[a] + region->min[a]) / 2;
        half[a] = (region->max[a] - region->min[a]) / 2;
    }
    const piece_plane *planes = found->sloped->planes;
    for (const piece_plane *plane = planes; plane < planes + found->sloped->plane_count; plane++) {
        if (plane_height(found, plane, center) > box_reach(plane->normal, half)) {
            return false;
        }
    }
    return true;
}

double tuff_obstacle_depth(const obstacle *found, const double center[3], const double half[3],
                           double normal[3]) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < obstacle_plane_count(found); i++) {
        piece_plane plane = obstacle_plane(found, i);
        double depth = box_reach(plane.normal, half) - plane_height(found, &plane, center);
        if (depth < least) {
            least = depth;
            memcpy(normal, plane.normal, sizeof plane.normal);
        }
    }
    return least;
}

/** The plane that the point lies furthest outside of, bevels aside. */
static double highest_face(const obstacle *found, const double point[3], piece_plane *face) {
    double highest = -HUGE_VAL;
    for (uint32_t i = 0; i < obstacle_face_count(found); i++) {
        piece_plane plane = obstacle_plane(found, i);
        double height = plane_height(found, &plane, point);
        if (height > highest) {
            highest = height;
            *face = plane;
        }
    }
    return highest;
}

/** An edge as a start and a step, in the scene's coordinates. */
static void read_edge(const obstacle *found, uint32_t number, double from[3], double along[3]) {
    const piece_edge *edge = &found->sloped->edges[number];
    for (int a = 0; a < 3; a++) {
        from[a] = edge->from[a] + found->cell[a];
        along[a] = edge->to[a] - edge->from[a];
    }
}

static double distance_squared(const double one[3], const double other[3]) {
    const double apart[3] = {one[0] - other[0], one[1] - other[1], one[2] - other[2]};
    return dot3(apart, apart);
}

static void nearest_on_edges(const obstacle *found, const double point[3], double nearest[3]) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < found->sloped->edge_count; i++) {
        double from[3], along[3];
        read_edge(found, i, from, along);
        const double offset[3] = {point[0] - from[0], point[1] - from[1], point[2] - from[2]};
        double length = dot3(along, along),
               share = length > 0.0 ? clamp_f64(dot3(offset, along) / length, 0.0, 1.0) : 0.0;
        const double foot[3] = {from[0] + along[0] * share, from[1] + along[1] * share,
                                from[2] + along[2] * share};
        if (distance_squared(point, foot) < least) {
            least = distance_squared(point, foot);
            memcpy(nearest, foot, sizeof foot);
        }
    }
}

double tuff_obstacle_nearest(const obstacle *found, const double point[3], double nearest[3]) {
    piece_plane face = {{0}, 0};
    double height = found->sloped ? max_f64(highest_face(found, point, &face), 0.0) : 0.0;
    for (int a = 0; a < 3; a++) {
        nearest[a] = found->sloped ? point[a] - face.normal[a] * height
                                   : clamp_f64(point[a], found->min[a], found->max[a]);
    }
    if (height > 0.0 && highest_face(found, nearest, &face) > ON_FACE) {
        nearest_on_edges(found, point, nearest);
    }
    return sqrt(distance_squared(point, nearest));
}

/** The middle of the part of an edge that lies in the box, if any does. */
static bool edge_in_box(const obstacle *found, uint32_t number, const double center[3],
                        const double half[3], double point[3]) {
    box_path edge = {.horizon = 1.0};
    double min[3], max[3], begin = 0.0, end = 1.0;
    read_edge(found, number, edge.center, edge.direction);
    for (int a = 0; a < 3; a++) {
        edge.inverse[a] = fabs(edge.direction[a]) > ON_FACE ? 1.0 / edge.direction[a] : 0.0;
        min[a] = center[a] - half[a];
        max[a] = center[a] + half[a];
    }
    bool inside = tuff_clip_path(&edge, min, max, &begin, &end);
    for (int a = 0; inside && a < 3; a++) {
        point[a] = edge.center[a] + edge.direction[a] * (begin + end) / 2;
    }
    return inside;
}

void tuff_obstacle_contact(const obstacle *found, const double center[3], const double half[3],
                           const double normal[3], double point[3]) {
    for (uint32_t i = 0; found->sloped && i < found->sloped->edge_count; i++) {
        if (edge_in_box(found, i, center, half, point)) {
            return;
        }
    }
    /* No edge is met, so the box's foremost corner, edge or face lies within one face. */
    for (int a = 0; a < 3; a++) {
        double foremost = normal[a] > 0.0 ? -half[a] : normal[a] < 0.0 ? half[a] : 0.0;
        point[a] = clamp_f64(center[a] + foremost, found->min[a], found->max[a]);
    }
}

bool tuff_obstacle_precedes(const obstacle *one, const obstacle *other) {
    static const int order[3] = {2, 0, 1};
    if (one->kind != other->kind) {
        return one->kind < other->kind;
    }
    for (int i = 0; i < 3; i++) {
        if (one->cell[order[i]] != other->cell[order[i]]) {
            return one->cell[order[i]] < other->cell[order[i]];
        }
    }
    return one->number < other->number;
}
