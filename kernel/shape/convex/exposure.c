#include "shape/convex/exposure.h"

#include <string.h>

#include "base/numbers.h"

/** Well past the slivers that rounding leaves between a mesh's planes. */
#define LIFT 0x1p-18
#define TOWARDS_CORNER 0.875
/** Bounds the work in a very deep shape. */
#define MOST_TESTS 256

static bool is_solid_at(const cell_list *cells, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (point[axis] < cells->min[axis] || point[axis] > cells->max[axis]) {
            return false;
        }
    }
    uint32_t test = cells->cut.root;
    for (int depth = 0; test >= DRAFT_FIRST_TEST && depth < MOST_TESTS; depth++) {
        const draft_node *node = &cells->cut.tests.nodes[test - DRAFT_FIRST_TEST];
        const float *plane = node->plane;
        test =
            node->next[plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] > plane[3]];
    }
    return test == DRAFT_HIT;
}

static bool is_on_face(const polytope_corner *corner, uint32_t label) {
    return corner->face[0] == label || corner->face[1] == label || corner->face[2] == label;
}

/** Whether all of a face lies along one line through its middle, as when a plane only skims an
 * edge. */
static bool is_sliver(polytope cell, uint32_t label, const double middle[3]) {
    double longest[3] = {0.0, 0.0, 0.0}, widest = 0.0;
    for (const polytope_corner *corner = cell.corners; corner < cell.corners + cell.count;
         corner++) {
        if (!is_on_face(corner, label)) {
            continue;
        }
        const double out[3] = {corner->at[0] - middle[0], corner->at[1] - middle[1],
                               corner->at[2] - middle[2]};
        const double length = dot3(out, out), other = dot3(longest, longest),
                     along = dot3(out, longest);
        widest = max_f64(widest, (length * other - along * along) /
                                     max_f64(max_f64(length, other), LIFT * LIFT));
        if (length > other) {
            memcpy(longest, out, sizeof out);
        }
    }
    return widest < LIFT * LIFT;
}

bool tuff_face_is_exposed(const cell_list *cells, polytope cell, uint32_t label) {
    const unit_plane face = tuff_cut_face(&cells->cut, label);
    double middle[3] = {0.0, 0.0, 0.0}, corners = 0.0;
    for (const polytope_corner *corner = cell.corners; corner < cell.corners + cell.count;
         corner++) {
        if (is_on_face(corner, label)) {
            corners++;
            for (int axis = 0; axis < 3; axis++) {
                middle[axis] += (corner->at[axis] - middle[axis]) / corners;
            }
        }
    }
    if (is_sliver(cell, label, middle)) {
        return false;
    }
    for (uint32_t i = 0; i <= cell.count; i++) {
        const bool at_middle = i == cell.count;
        if (!at_middle && !is_on_face(&cell.corners[i], label)) {
            continue;
        }
        double point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] =
                middle[axis] + face.normal[axis] * LIFT +
                (at_middle ? 0.0 : (cell.corners[i].at[axis] - middle[axis]) * TOWARDS_CORNER);
        }
        if (!is_solid_at(cells, point)) {
            return true;
        }
    }
    return false;
}
