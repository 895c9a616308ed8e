/* Leaves, and the surface that rounding leaves in them.
 *
 * Planes are floats, so slivers of the surface remain just inside a leaf's walls. That is harmless
 * in a stout cell. But between two nearly parallel walls a cell thins out to a blade, all of which
 * is near a wall, and a blade that is taken for solid could stand far out from the mesh. */
#include <math.h>

#include "shape/mesh/tree.h"
#include "shape/rounding.h"

/* In tolerances: how far from the surface a leaf may be wrong. */
#define MOST_STRAY 64
/* In tolerances: a cell that reaches no further past a triangle's plane only grazes it. */
#define GRAZE 8
/* In the mesh's own order, each plane tends to shave a little more than the last. */
#define SHUFFLING_PRIME 2654435761u

/** What lies behind a fragment, seen from the inner point, is at most the fragment's relative depth
 *  times the cell's radius away from it. That depth is 0 on a wall, and 1 at the inner point. */
static bool may_stray(const tree_builder *tree, size_t depth, fragment part) {
    const level *leaf = &tree->levels[depth];
    mesh_point middle = tuff_fragment_middle(tree->skin, part);
    double least = MOST_STRAY * tree->skin->tolerance / leaf->radius;
    for (size_t i = depth; i-- > 0;) {
        const unit_plane *wall = &tree->levels[i].wall;
        if (!(plane_height(wall, middle.at) / plane_height(wall, leaf->inner.at) > least)) {
            return false;
        }
    }
    return least < 1;
}

bool tuff_leaf_pierces(const tree_builder *tree, size_t depth, fragment part) {
    if (!may_stray(tree, depth, part)) {
        return false;
    }
    const level *leaf = &tree->levels[depth];
    const mesh_triangle *triangle = &tree->skin->triangles[part.triangle];
    bool in_front = mesh_dot(triangle->normal, mesh_minus(leaf->inner, triangle->corners[0])) > 0;
    for (uint32_t i = 0; i < leaf->cell.count; i++) {
        mesh_point offset = mesh_minus(corner_of(leaf->cell, i), triangle->corners[0]);
        double height = mesh_dot(triangle->normal, offset);
        if ((in_front ? -height : height) > GRAZE * tree->skin->tolerance) {
            return true;
        }
    }
    return false;
}

/** The fragment's plane, facing away from the inner point, and moved just enough to leave the whole
 *  fragment above it. */
static divider trimming_plane(const surface *skin, fragment part, mesh_point inner) {
    divider by = tuff_fragment_plane(skin, part);
    float sign = plane_height(&by.plane, inner.at) > 0 ? -1.0f : 1.0f;
    mesh_point normal;
    for (int axis = 0; axis < 3; axis++) {
        normal.at[axis] = by.stored[axis] = by.stored[axis] * sign + 0;
    }
    double lowest = INFINITY;
    for (uint32_t i = 0; i < part.point_count; i++) {
        double height = mesh_dot(normal, skin->points[part.first_point + i]);
        lowest = height < lowest ? height : lowest;
    }
    by.stored[3] = float_at_most(lowest);
    by.plane = tuff_unit_plane(by.stored);
    return by;
}

/** Whether one of the draft's tests from `first` on leaves the whole fragment above it. */
static bool is_shaved_off(const tree_builder *tree, size_t first, fragment part) {
    for (size_t i = first; i < tree->made->count; i++) {
        unit_plane plane = tuff_unit_plane(tree->made->nodes[i].plane);
        if (!(fragment_sides(tree->skin, part, &plane, 0) & 1)) {
            return true;
        }
    }
    return false;
}

/** Shaves off what lies behind the fragments that a solid leaf grazes. It is only a few roundings
 *  thick, so that as a miss it does no harm, wherever it lies. */
static tuff_status trim(tree_builder *tree, size_t depth, uint32_t *root) {
    const level *leaf = &tree->levels[depth];
    polytope trimmed = {0};
    size_t first_test = tree->made->count;
    bool room = true;
    tree->cutter.slack = 0;
    for (size_t i = 0; i < leaf->range.count && room && *root != DRAFT_MISS; i++) {
        size_t index = (size_t)((uint64_t)i * SHUFFLING_PRIME % leaf->range.count);
        fragment part = tree->skin->fragments[leaf->range.first + index];
        if (!may_stray(tree, depth, part) || is_shaved_off(tree, first_test, part)) {
            continue;
        }
        divider by = trimming_plane(tree->skin, part, leaf->inner);
        polytope before = trimmed;
        polytope cell = before.corners ? before : leaf->cell;
        plane_side side = tuff_polytope_side(&tree->cutter, cell, &by.plane);
        if (side == SIDE_ABOVE) {
            *root = DRAFT_MISS;
        } else if (side == SIDE_BOTH) {
            *root = tuff_draft_test(tree->made, by.stored, *root, DRAFT_MISS);
            trimmed = (polytope){0};
            room = tuff_polytope_part(&tree->cutter, cell, SIDE_BELOW, 0, &trimmed);
            tuff_polytope_release(&tree->cutter, &before);
        }
    }
    tuff_polytope_release(&tree->cutter, &trimmed);
    return room ? tree->made->status : FAIL_MEMORY(tree->made->context, "a mesh");
}

bool tuff_leaf_is_bounded(const tree_builder *tree, polytope cell) {
    double min[3];
    double max[3];
    tuff_polytope_bounds(cell, min, max);
    for (int axis = 0; axis < 3; axis++) {
        if (min[axis] < tree->skin->min.at[axis] - tree->margin / 2 ||
            max[axis] > tree->skin->max.at[axis] + tree->margin / 2) {
            return false;
        }
    }
    return true;
}

tuff_status tuff_leaf_finish(tree_builder *tree, size_t depth, bool is_solid, uint32_t *root) {
    *root =
        is_solid && tuff_leaf_is_bounded(tree, tree->levels[depth].cell) ? DRAFT_HIT : DRAFT_MISS;
    return trim(tree, depth, root);
}
