#include "shape/convex/polytope.h"

#include <math.h>

/* What a long run of cuts may lose, relative to the terms of a corner's height. */
#define ROUNDING 0x1p-44
#define REMOVED UINT32_MAX

typedef struct corner_note {
    double height;
    uint32_t renamed;
} corner_note;

unit_plane tuff_unit_plane(const float plane[4]) {
    double a = plane[0];
    double b = plane[1];
    double c = plane[2];
    double length = sqrt(a * a + b * b + c * c);
    return (unit_plane){{a / length, b / length, c / length}, plane[3] / length};
}

/** Also makes room to measure the new polytope, so that measuring cannot fail. */
static bool make_polytope(clipper *cutter, uint32_t count, polytope *out) {
    if (!tuff_reserve(&cutter->heap, &cutter->notes, &cutter->note_capacity, count,
                      sizeof *cutter->notes)) {
        return false;
    }
    *out = (polytope){tuff_allocate(&cutter->heap, count, sizeof *out->corners), count};
    return out->corners != NULL;
}

/** Neighbouring corners of a box list their edges in opposite orders. */
static uint32_t box_slot(uint32_t corner, uint32_t axis) {
    return __builtin_parity(corner) ? (3 - axis) % 3 : axis;
}

bool tuff_polytope_box(clipper *cutter, const double min[3], const double max[3],
                       const uint32_t labels[6], polytope *out) {
    if (!make_polytope(cutter, 8, out)) {
        return false;
    }
    for (uint32_t i = 0; i < 8; i++) {
        polytope_corner *corner = &out->corners[i];
        corner->weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t high = i >> axis & 1;
            uint32_t neighbour = i ^ 1u << axis;
            corner->at[axis] = high ? max[axis] : min[axis];
            corner->twin[box_slot(i, axis)] = 3 * neighbour + box_slot(neighbour, axis);
            corner->face[(box_slot(i, axis) + 1) % 3] = labels[2 * axis + high];
        }
    }
    return true;
}

bool tuff_polytope_octant(clipper *cutter, unsigned octant, polytope *out) {
    static const polytope_corner tetrahedron[4] = {{.twin = {3, 6, 9}, .weight = 1},
                                                   {.twin = {0, 11, 7}},
                                                   {.twin = {1, 5, 10}},
                                                   {.twin = {2, 8, 4}}};
    if (!make_polytope(cutter, 4, out)) {
        return false;
    }
    out->corners[0] = tetrahedron[0];
    for (unsigned axis = 0; axis < 3; axis++) {
        out->corners[axis + 1] = tetrahedron[axis + 1];
        out->corners[axis + 1].at[axis] = octant >> axis & 1 ? -1 : 1;
    }
    return true;
}

plane_side tuff_polytope_side(clipper *cutter, polytope whole, const unit_plane *plane) {
    cutter->plane = *plane;
    cutter->work += whole.count + 8;
    double lowest = 0;
    double highest = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        const polytope_corner *corner = &whole.corners[i];
        double x = plane->normal[0] * corner->at[0];
        double y = plane->normal[1] * corner->at[1];
        double z = plane->normal[2] * corner->at[2];
        double height = x + y + z - plane->distance * corner->weight;
        double doubt = cutter->noise + ROUNDING * (fabs(x) + fabs(y) + fabs(z));
        height = fabs(height) > doubt ? height : 0;
        cutter->notes[i].height = height;
        lowest = height < lowest ? height : lowest;
        highest = height > highest ? height : highest;
    }
    if (lowest < -cutter->slack && highest > cutter->slack) {
        return SIDE_BOTH;
    }
    return highest > -lowest ? SIDE_ABOVE : SIDE_BELOW;
}

/** Where the plane crosses the edge from a kept corner to a removed one. */
static polytope_corner crossing(const clipper *cutter, polytope whole, uint32_t kept,
                                uint32_t removed) {
    const polytope_corner *from = &whole.corners[kept];
    const polytope_corner *to = &whole.corners[removed];
    polytope_corner made = *to;
    double from_share = fabs(cutter->notes[removed].height);
    double to_share = fabs(cutter->notes[kept].height);
    if (from_share == 0) {
        return made;
    }
    double total = from_share * from->weight + to_share * to->weight;
    made.weight = total > 0;
    total = total > 0 ? total : from_share + to_share;
    for (int axis = 0; axis < 3; axis++) {
        if (from->at[axis] != to->at[axis] || from->weight != to->weight) {
            made.at[axis] = (from_share * from->at[axis] + to_share * to->at[axis]) / total;
        }
    }
    int axis = normal_axis(cutter->plane.normal);
    if (axis >= 0) {
        made.at[axis] = cutter->plane.normal[axis] * cutter->plane.distance * made.weight;
    }
    return made;
}

static uint32_t renamed(const clipper *cutter, uint32_t edge_end) {
    return cutter->notes[edge_end / 3].renamed;
}

/** Copies the kept corners, and ends each edge that leaves them in a new corner. */
static void cut_edges(const clipper *cutter, polytope whole, uint32_t kept_count, uint32_t label,
                      polytope part) {
    uint32_t fresh = kept_count;
    for (uint32_t i = 0; i < whole.count; i++) {
        uint32_t name = cutter->notes[i].renamed;
        if (name == REMOVED) {
            continue;
        }
        const polytope_corner *old = &whole.corners[i];
        part.corners[name] = *old;
        for (uint32_t slot = 0; slot < 3; slot++) {
            uint32_t far = old->twin[slot];
            if (renamed(cutter, far) != REMOVED) {
                part.corners[name].twin[slot] = 3 * renamed(cutter, far) + far % 3;
                continue;
            }
            polytope_corner *made = &part.corners[fresh];
            *made = crossing(cutter, whole, i, far / 3);
            made->twin[0] = 3 * name + slot;
            made->twin[2] = far; /* Where the walk that closes the face sets out. */
            made->face[0] = old->face[(slot + 2) % 3];
            made->face[1] = label;
            made->face[2] = old->face[slot];
            part.corners[name].twin[slot] = 3 * fresh++;
        }
    }
}

/** Joins each new corner to the next, by walking round the removed part of their old face. */
static void close_faces(const clipper *cutter, polytope whole, uint32_t kept_count, polytope part) {
    for (uint32_t i = kept_count; i < part.count; i++) {
        uint32_t end = part.corners[i].twin[2];
        while (renamed(cutter, end) == REMOVED) {
            end = whole.corners[end / 3].twin[(end + 2) % 3];
        }
        uint32_t next = part.corners[renamed(cutter, end)].twin[end % 3] / 3;
        part.corners[i].twin[2] = 3 * next + 1;
        part.corners[next].twin[1] = 3 * i + 2;
    }
}

bool tuff_polytope_part(clipper *cutter, polytope whole, plane_side side, uint32_t label,
                        polytope *out) {
    cutter->work += 4 * (size_t)whole.count + 64;
    /* Corners on the plane go too, and come back as new ones: so no face without area survives. */
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        double height = cutter->notes[i].height;
        bool kept = side == SIDE_ABOVE ? height > 0 : height < 0;
        cutter->notes[i].renamed = kept ? kept_count++ : REMOVED;
    }
    uint32_t count = kept_count;
    for (uint32_t i = 0; i < whole.count; i++) {
        for (int slot = 0; slot < 3 && cutter->notes[i].renamed == REMOVED; slot++) {
            count += renamed(cutter, whole.corners[i].twin[slot]) != REMOVED;
        }
    }
    polytope part;
    if (!make_polytope(cutter, count, &part)) {
        return false;
    }
    cut_edges(cutter, whole, kept_count, label, part);
    close_faces(cutter, whole, kept_count, part);
    *out = part;
    return true;
}

void tuff_polytope_bounds(polytope whole, double min[3], double max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = INFINITY;
        max[axis] = -INFINITY;
        for (uint32_t i = 0; i < whole.count; i++) {
            double at = whole.corners[i].at[axis];
            if (whole.corners[i].weight == 0) {
                at *= INFINITY; /* NaN across the direction, which no comparison takes. */
            }
            min[axis] = at < min[axis] ? at : min[axis];
            max[axis] = at > max[axis] ? at : max[axis];
        }
    }
}

void tuff_polytope_release(clipper *cutter, polytope *whole) {
    tuff_release(&cutter->heap, whole->corners);
    *whole = (polytope){0};
}

void tuff_clipper_release(clipper *cutter) {
    tuff_release(&cutter->heap, cutter->notes);
    cutter->notes = NULL;
    cutter->note_capacity = 0;
}
