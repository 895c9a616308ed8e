/* Dividing space until no cell holds any of the surface.
 *
 * A leaf is not judged by the way that its last face looks, which rounding and overlapping parts
 * would both get wrong, but by the winding number at a point inside it. That number is carried down
 * from cell to cell, by counting the triangles between a cell's point and its child's. */
#include <math.h>

#include "shape/hash.h"
#include "shape/mesh/tree.h"

/* In tolerances: a plane that would cut off less is not worth a test. */
#define SLACK 4
/* In diagonals. Behind holes that lie one over another, the winding number stays high a long way.
 */
#define CLOSED_MARGIN 0.125
#define OPEN_MARGIN 4
#define MOST_LEVELS 256
/* About what 64 MiB of bytecode holds. */
#define MOST_TESTS ((size_t)3 << 20)
#define MOST_POINTS ((size_t)1 << 25)
/* Fragments visited, for each triangle and besides. It ends the work on a hopeless tangle. */
#define WORK_PER_TRIANGLE 2048
#define SPARE_WORK ((size_t)1 << 26)
/* What choosing a plane costs, counted in the same way. */
#define WORK_PER_CHOICE 64

/** Uneven weights keep it off the lines and planes on which a regular mesh has its edges. */
static mesh_point inner_point(polytope cell) {
    mesh_point sum = {{0}};
    double total = 0;
    for (uint32_t i = 0; i < cell.count; i++) {
        double weight = 2 + (double)(hash_mix(cell.count, i) >> 11) * 0x1p-53;
        total += weight;
        for (int axis = 0; axis < 3; axis++) {
            sum.at[axis] += weight * cell.corners[i].at[axis];
        }
    }
    return (mesh_point){{sum.at[0] / total, sum.at[1] / total, sum.at[2] / total}};
}

static double radius_about(polytope cell, mesh_point inner) {
    double largest = 0;
    for (uint32_t i = 0; i < cell.count; i++) {
        mesh_point offset = mesh_minus(corner_of(cell, i), inner);
        largest = mesh_dot(offset, offset) > largest ? mesh_dot(offset, offset) : largest;
    }
    return sqrt(largest);
}

static fragment clip_fragment(surface *skin, fragment whole, const divider *by, plane_side side) {
    fragment part = {whole.triangle, (uint32_t)skin->point_count, 0};
    const mesh_point *points = skin->points + whole.first_point;
    double sign = side == SIDE_ABOVE ? 1 : -1;
    mesh_point from = points[whole.point_count - 1];
    double from_height = sign * plane_height(&by->plane, from.at);
    for (uint32_t i = 0; i < whole.point_count; i++) {
        double height = sign * plane_height(&by->plane, points[i].at);
        if ((from_height < 0 && height > 0) || (from_height > 0 && height < 0)) {
            mesh_point *crossing = &skin->points[skin->point_count++];
            double share = from_height / (from_height - height);
            for (int axis = 0; axis < 3; axis++) {
                crossing->at[axis] = from.at[axis] + share * (points[i].at[axis] - from.at[axis]);
            }
        }
        if (height >= 0) {
            skin->points[skin->point_count++] = points[i];
        }
        from = points[i];
        from_height = height;
    }
    part.point_count = (uint32_t)skin->point_count - part.first_point;
    return part;
}

/** Moves the fragment at `index` to the end of the live ones. */
static void keep_live(surface *skin, fragment_range *range, size_t index) {
    fragment *fragments = skin->fragments + range->first;
    fragment part = fragments[index];
    fragments[index] = fragments[range->live];
    fragments[range->live++] = part;
}

/** Pushes the parts of the fragments on one side of the plane. */
static tuff_status take_side(tree_builder *tree, fragment_range range, const divider *by,
                             plane_side side, fragment_range *out) {
    surface *skin = tree->skin;
    heap *memory = &tree->made->context->heap;
    *out = (fragment_range){.first = range.first + range.count};
    bool room = tuff_reserve(memory, &skin->fragments, &skin->fragment_capacity,
                             out->first + range.count, sizeof(fragment));
    tree->work += range.count;
    for (size_t i = 0; room && i < range.count; i++) {
        fragment whole = skin->fragments[range.first + i];
        unsigned sides = fragment_sides(skin, whole, &by->plane, tree->cutter.noise);
        size_t needed = skin->point_count + 2 * (size_t)whole.point_count;
        room = sides != 3 || tuff_reserve(memory, &skin->points, &skin->point_capacity, needed,
                                          sizeof(mesh_point));
        if (room && sides >> side & 1) {
            skin->fragments[out->first + out->count++] =
                sides == 3 ? clip_fragment(skin, whole, by, side) : whole;
            if (i < range.live && live_sides(skin, whole, by) >> side & 1) {
                keep_live(skin, out, out->count - 1);
            }
        }
    }
    return room ? TUFF_OK : FAIL_MEMORY(tree->made->context, "a mesh");
}

/** For a plane that runs along a wall, which then stands in for it. */
static void retire_fragments(tree_builder *tree, fragment_range *range, const divider *by,
                             plane_side side) {
    size_t live = range->live;
    tree->work += live;
    range->live = 0;
    for (size_t i = 0; i < live; i++) {
        if (live_sides(tree->skin, tree->skin->fragments[range->first + i], by) >> side & 1) {
            keep_live(tree->skin, range, i);
        }
    }
}

static tuff_status check_limits(tree_builder *tree, size_t depth) {
    tuff_context *context = tree->made->context;
    if (tree->made->count > MOST_TESTS) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the mesh needs more planes than bytecode can hold");
    }
    tree->work += WORK_PER_CHOICE;
    if (depth + 1 == MOST_LEVELS || tree->skin->point_count > MOST_POINTS ||
        tree->work > SPARE_WORK + (uint64_t)WORK_PER_TRIANGLE * tree->skin->triangle_count) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "the mesh's triangles cut through each other too often to build a tree");
    }
    return TUFF_OK;
}

static tuff_status divide(tree_builder *tree, size_t depth, uint32_t *root);

/** Builds the subtree on one side. */
static tuff_status descend(tree_builder *tree, size_t depth, const divider *by, plane_side side,
                           polytope cell, uint32_t *root) {
    const level *parent = &tree->levels[depth];
    size_t point_count = tree->skin->point_count;
    level *child = &tree->levels[depth + 1];
    *child = (level){.cell = cell, .inner = inner_point(cell)};
    child->radius = radius_about(cell, child->inner);
    child->winding = parent->winding +
                     tuff_mesh_crossings(tree->skin, parent->range, parent->inner, child->inner);
    TRY(take_side(tree, parent->range, by, side, &child->range));
    TRY(divide(tree, depth + 1, root));
    tree->skin->point_count = point_count;
    return TUFF_OK;
}

static tuff_status branch(tree_builder *tree, size_t depth, const divider *by, uint32_t *root) {
    level *here = &tree->levels[depth];
    here->wall = by->plane;
    polytope parts[2] = {0};
    tuff_status status = TUFF_OK;
    if (!tuff_polytope_part(&tree->cutter, here->cell, SIDE_BELOW, 0, &parts[SIDE_BELOW]) ||
        !tuff_polytope_part(&tree->cutter, here->cell, SIDE_ABOVE, 0, &parts[SIDE_ABOVE])) {
        status = FAIL_MEMORY(tree->made->context, "a mesh");
    }
    uint32_t next[2] = {DRAFT_MISS, DRAFT_MISS};
    for (int side = SIDE_BELOW; side <= SIDE_ABOVE; side++) {
        if (status == TUFF_OK) {
            status = descend(tree, depth, by, (plane_side)side, parts[side], &next[side]);
        }
        tuff_polytope_release(&tree->cutter, &parts[side]);
    }
    TRY(status);
    *root = tuff_draft_test(tree->made, by->stored, next[SIDE_BELOW], next[SIDE_ABOVE]);
    return tree->made->status;
}

/** Where a mesh is open, inside turns to outside with no surface between, so a cell that holds none
 *  may have to be cut all the same. */
static tuff_status conclude(tree_builder *tree, size_t depth, uint32_t *root) {
    const level *here = &tree->levels[depth];
    if (!tree->skin->open) {
        return tuff_leaf_finish(tree, depth, here->winding != 0, root);
    }
    TRY(check_limits(tree, depth));
    leaf_verdict verdict = tuff_leaf_judge(tree, depth);
    tree->cutter.slack = SLACK * tree->skin->tolerance;
    if (verdict.is_mixed &&
        tuff_polytope_side(&tree->cutter, here->cell, &verdict.cut.plane) == SIDE_BOTH) {
        return branch(tree, depth, &verdict.cut, root);
    }
    return tuff_leaf_finish(tree, depth, verdict.is_solid, root);
}

/** Ends in a leaf, unless the cell pierces fragments, which then come back to life. */
static tuff_status settle(tree_builder *tree, size_t depth, uint32_t *root) {
    level *here = &tree->levels[depth];
    surface *skin = tree->skin;
    tree->work += here->range.count;
    for (size_t i = 0; i < here->range.count; i++) {
        if (tuff_leaf_pierces(tree, depth, skin->fragments[here->range.first + i])) {
            keep_live(skin, &here->range, i);
        }
    }
    tree->cutter.slack = 0;
    for (int attempt = 0; attempt < 2 && here->range.live > 0; attempt++) {
        TRY(check_limits(tree, depth));
        divider by = attempt == 0 ? tuff_mesh_choose_divider(skin, here->range)
                                  : tuff_fragment_plane(skin, skin->fragments[here->range.first]);
        if (tuff_polytope_side(&tree->cutter, here->cell, &by.plane) == SIDE_BOTH) {
            return branch(tree, depth, &by, root);
        }
    }
    here->range.live = 0;
    return conclude(tree, depth, root);
}

static tuff_status divide(tree_builder *tree, size_t depth, uint32_t *root) {
    level *here = &tree->levels[depth];
    while (here->range.live > 0) {
        TRY(check_limits(tree, depth));
        divider by = tuff_mesh_choose_divider(tree->skin, here->range);
        tree->cutter.slack = SLACK * tree->skin->tolerance;
        plane_side side = tuff_polytope_side(&tree->cutter, here->cell, &by.plane);
        if (side == SIDE_BOTH) {
            return branch(tree, depth, &by, root);
        }
        retire_fragments(tree, &here->range, &by, side);
    }
    return settle(tree, depth, root);
}

static tuff_status divide_all(tree_builder *tree, uint32_t *root) {
    const surface *skin = tree->skin;
    mesh_point diagonal = mesh_minus(skin->max, skin->min);
    tree->margin = sqrt(mesh_dot(diagonal, diagonal)) * (skin->open ? OPEN_MARGIN : CLOSED_MARGIN);
    /* A point outside the mesh, in no special place. */
    static const double outset[3] = {0.6180339887, 0.4142135624, 0.7320508076};
    level top = {.range = {0, skin->fragment_count, skin->fragment_count}};
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = skin->min.at[axis] - tree->margin;
        max[axis] = skin->max.at[axis] + tree->margin;
        top.inner.at[axis] = skin->min.at[axis] - outset[axis] * tree->margin;
    }
    if (!tree->levels || !tuff_polytope_box(&tree->cutter, min, max, (uint32_t[6]){0}, &top.cell)) {
        return FAIL_MEMORY(tree->made->context, "a mesh");
    }
    tree->levels[0] = top;
    tuff_status status = divide(tree, 0, root);
    tuff_polytope_release(&tree->cutter, &top.cell);
    return status;
}

uint32_t tuff_mesh_build_tree(draft *made, surface *skin) {
    heap *memory = &made->context->heap;
    tree_builder tree = {.made = made,
                         .skin = skin,
                         .cutter = {.heap = heap_like(memory), .noise = skin->tolerance * 0x1p-24},
                         .levels = tuff_allocate(memory, MOST_LEVELS, sizeof(level))};
    uint32_t root = DRAFT_MISS;
    made->status = divide_all(&tree, &root);
    tuff_clipper_release(&tree.cutter);
    tuff_release(memory, tree.levels);
    return root;
}
