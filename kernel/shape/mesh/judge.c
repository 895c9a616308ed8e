/* Whether a leaf of an open mesh is solid.
 *
 * The capped parts give a first answer, which has clean edges. It stands unless the true winding
 * number clearly says otherwise somewhere in the cell. That number has no peak or dip away from the
 * surface, so the search keeps near the cell's walls. */
#include "shape/hash.h"
#include "shape/mesh/steps.h"
#include "shape/mesh/tree.h"

/* An error is how far the winding number is from the answer's: 1 for solid, and 0 for empty. */
#define CLEAR_ERROR 0.86
#define NEARLY_CLEAR_ERROR 0.78
#define SUSPECT_ERROR 0.6
/* A part that is wound inwards counts as solid below this. Above, it may be a dip in a floor. */
#define CLEARLY_REVERSED (-0.6)
#define MOST_CORNER_SAMPLES 16
#define MOST_WALL_SAMPLES 48
/* A wall sample for each square of this many margins. */
#define SAMPLE_SPACING 6
/* In margins: the space round the bounds that is searched closely, and the radius of the largest
 * cell that is passed with a nearly clear error. */
#define NEIGHBOURHOOD 24
#define WIDEST_SUSPECT 16
#define BISECTIONS 8
#define FIELD_WORK_PER_FRAGMENT 4

typedef enum placing { WITHIN, ACROSS, BEYOND } placing;

typedef struct sample {
    mesh_point at;
    double winding;
} sample;

typedef struct inquiry {
    open_parts *open;
    const level *leaf;
    double sign;
    sample samples[1 + MOST_CORNER_SAMPLES + MOST_WALL_SAMPLES];
    uint32_t count;
} inquiry;

static sample sample_at(const inquiry *cell, mesh_point at) {
    double winding = cell->leaf->winding + tuff_field_winding(&cell->open->remainder, at);
    return (sample){at, cell->sign * winding};
}

static double error_of(sample point, bool is_solid) {
    return is_solid ? 1 - point.winding : point.winding;
}

static bool is_clearly_not(sample point, bool is_solid) {
    return error_of(point, is_solid) > CLEAR_ERROR;
}

static bool is_clear_of_surface(const inquiry *cell, mesh_point at) {
    return !tuff_field_is_near(&cell->open->whole, at, cell->open->margin);
}

/** Samples a little way in from a point on the walls. */
static void sample_wall(inquiry *cell, mesh_point on_wall) {
    double wanted = 2 * cell->open->margin;
    double distance = mesh_distance(on_wall, cell->leaf->inner);
    double share = distance > 2 * wanted ? wanted / distance : 0.5;
    cell->samples[cell->count++] = sample_at(cell, mesh_between(on_wall, cell->leaf->inner, share));
}

static uint32_t corner_samples(polytope walls) {
    return walls.count < MOST_CORNER_SAMPLES ? walls.count : MOST_CORNER_SAMPLES;
}

static mesh_point sampled_corner(polytope walls, uint32_t index) {
    return corner_of(walls, (uint32_t)((uint64_t)index * walls.count / corner_samples(walls)));
}

static void sample_walls(inquiry *cell) {
    polytope walls = cell->leaf->cell;
    for (uint32_t i = 0; i < corner_samples(walls); i++) {
        sample_wall(cell, sampled_corner(walls, i));
    }
    double across = cell->leaf->radius / (SAMPLE_SPACING * cell->open->margin);
    for (uint32_t i = 0; i < MOST_WALL_SAMPLES && i + 1 < across * across; i++) {
        uint64_t random = hash_mix(walls.count, i);
        uint32_t corner = (uint32_t)((random & 0xFFFFFF) * walls.count >> 24);
        uint32_t slot = (uint32_t)(random >> 24 & 0xFF) % 3;
        const uint32_t *edges = walls.corners[corner].twin;
        mesh_point across_corner = mesh_between(corner_of(walls, edges[slot] / 3),
                                                corner_of(walls, edges[(slot + 1) % 3] / 3),
                                                (double)(random >> 32 & 0xFFFF) / 0xFFFF);
        sample_wall(cell, mesh_between(across_corner, corner_of(walls, corner),
                                       (double)(random >> 48) / 0x20000));
    }
}

/** A point on the surface, or within the margin of it, does not count. */
static void keep_if_worse(const inquiry *cell, sample point, bool is_solid, sample *worst) {
    if (error_of(point, is_solid) > error_of(*worst, is_solid) &&
        is_clear_of_surface(cell, point.at)) {
        *worst = point;
    }
}

/** The point that most nearly contradicts the answer, or one with no error if none is suspect. It
 *  climbs from the worst sample by steps towards the corners, which keep it in the cell. */
static sample find_worst(const inquiry *cell, bool is_solid) {
    const double no_worse = is_solid ? 1 - SUSPECT_ERROR : SUSPECT_ERROR;
    sample worst = {.winding = no_worse};
    for (uint32_t i = 0; i < cell->count; i++) {
        sample point = cell->samples[i];
        keep_if_worse(cell, point, is_solid, &worst);
        if (error_of(point, is_solid) > error_of(worst, is_solid) && i > 0) {
            mesh_point deeper = mesh_between(point.at, cell->leaf->inner, 0.3);
            keep_if_worse(cell, sample_at(cell, deeper), is_solid, &worst);
        }
    }
    static const double steps[] = {0.4, 0.2, 0.1, 0.05, 0.025};
    polytope walls = cell->leaf->cell;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && worst.winding != no_worse; i++) {
        for (uint32_t corner = 0;
             corner < corner_samples(walls) && !is_clearly_not(worst, is_solid); corner++) {
            mesh_point next = mesh_between(worst.at, sampled_corner(walls, corner), steps[i]);
            keep_if_worse(cell, sample_at(cell, next), is_solid, &worst);
        }
    }
    return worst.winding != no_worse ? worst : (sample){.winding = is_solid};
}

/** The inner point stands for the cell's depths, and weighs as much as all the others. */
static double mean_error(const inquiry *cell, bool is_solid) {
    double sum = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        sum += error_of(cell->samples[i], is_solid);
    }
    return (sum / cell->count + error_of(cell->samples[0], is_solid)) / 2;
}

static sample extreme_sample(const inquiry *cell, bool is_solid) {
    sample worst = cell->samples[0];
    for (uint32_t i = 1; i < cell->count; i++) {
        bool worse = error_of(cell->samples[i], is_solid) > error_of(worst, is_solid);
        worst = worse ? cell->samples[i] : worst;
    }
    return worst;
}

/** The plane that touches a contour of the error, between `wrong` and `right`. */
static bool cut_between(const inquiry *cell, bool is_solid, sample wrong, sample right,
                        double contour, divider *out) {
    mesh_point apart = mesh_minus(wrong.at, right.at);
    if (!mesh_normalize(&apart)) {
        return false;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        sample middle = sample_at(cell, mesh_between(wrong.at, right.at, 0.5));
        *(error_of(middle, is_solid) > contour ? &wrong : &right) = middle;
    }
    sample crossing = sample_at(cell, mesh_between(wrong.at, right.at, 0.5));
    mesh_point slope;
    for (int axis = 0; axis < 3; axis++) {
        mesh_point beside = crossing.at;
        beside.at[axis] += cell->open->margin / 1024;
        slope.at[axis] = error_of(sample_at(cell, beside), is_solid) - error_of(crossing, is_solid);
    }
    bool parts_them = mesh_normalize(&slope) && mesh_dot(slope, apart) > 0.1;
    *out = tuff_divider_through(crossing.at, parts_them ? slope : apart, NO_TRIANGLE);
    return true;
}

static divider axis_cut(mesh_point through, int axis) {
    mesh_point normal = {{0}};
    normal.at[axis] = 1;
    return tuff_divider_through(through, normal, NO_TRIANGLE);
}

/** Where the cell lies against the mesh's bounds, widened by `room`. If across, `cut` is a wall
 * that it crosses. */
static placing place_cell(const surface *skin, mesh_box cell, double room, divider *cut) {
    const mesh_point outwards = {{room, room, room}};
    mesh_point low = mesh_advance(skin->min, outwards, -1);
    mesh_point high = mesh_advance(skin->max, outwards, 1);
    double slack = 8 * skin->tolerance;
    placing found = WITHIN;
    for (int axis = 0; axis < 3; axis++) {
        bool below = cell.min.at[axis] < low.at[axis] - slack;
        bool above = cell.max.at[axis] > high.at[axis] + slack;
        if ((below && cell.max.at[axis] < low.at[axis] + slack) ||
            (above && cell.min.at[axis] > high.at[axis] - slack)) {
            return BEYOND;
        }
        if (below || above) {
            found = ACROSS;
            *cut = axis_cut(below ? low : high, axis);
        }
    }
    return found;
}

static void take_samples(inquiry *cell) {
    cell->samples[cell->count++] = sample_at(cell, cell->leaf->inner);
    if (cell->leaf->winding < 0 && cell->samples[0].winding < CLEARLY_REVERSED) {
        cell->sign = -1;
        cell->samples[0].winding *= -1;
    }
    if (cell->leaf->radius > cell->open->margin) {
        sample_walls(cell);
    }
}

/** For a cell that seems all one thing, but is too large for its samples to be sure. If its parts
 *  then agree, the cut leaves no test behind. */
static bool look_closer(const inquiry *cell, const surface *skin, mesh_box box, double worst_error,
                        divider *cut) {
    double margin = cell->open->margin;
    placing place = place_cell(skin, box, NEIGHBOURHOOD * margin, cut);
    if (place == ACROSS) {
        return true;
    }
    *cut = axis_cut(mesh_between(box.min, box.max, 0.5), mesh_longest_axis(box));
    return worst_error > NEARLY_CLEAR_ERROR ? cell->leaf->radius > WIDEST_SUSPECT * margin
                                            : place == WITHIN && worst_error > SUSPECT_ERROR &&
                                                  cell->leaf->radius > 4 * WIDEST_SUSPECT * margin;
}

static leaf_verdict judge(const tree_builder *tree, const level *leaf) {
    inquiry cell = {.open = tree->skin->open, .leaf = leaf, .sign = 1};
    take_samples(&cell);
    leaf_verdict verdict = {0};
    mesh_box box;
    tuff_polytope_bounds(leaf->cell, box.min.at, box.max.at);
    placing place = place_cell(tree->skin, box, 0, &verdict.cut);
    bool bounded = tuff_leaf_is_bounded(tree, leaf->cell);
    verdict.is_solid = bounded && cell.sign * leaf->winding > 0;
    sample wrong = find_worst(&cell, verdict.is_solid);
    /* Within the bounds a sample near the surface counts too, or small cells would never change. */
    sample extreme = place == BEYOND ? wrong : extreme_sample(&cell, verdict.is_solid);
    bool doubted =
        is_clearly_not(wrong, verdict.is_solid) || is_clearly_not(extreme, verdict.is_solid);
    if (doubted && place == ACROSS) {
        verdict.is_mixed = true;
        return verdict;
    }
    /* Beyond them, nothing is filled that need not be. */
    double contour = place == BEYOND ? NEARLY_CLEAR_ERROR : SUSPECT_ERROR;
    if (doubted && bounded &&
        mean_error(&cell, verdict.is_solid) > (place == BEYOND ? contour : 0.5)) {
        verdict.is_solid = !verdict.is_solid;
        wrong = find_worst(&cell, verdict.is_solid);
    }
    sample right = extreme_sample(&cell, !verdict.is_solid);
    verdict.is_mixed =
        is_clearly_not(wrong, verdict.is_solid) && error_of(right, verdict.is_solid) < contour
            ? cut_between(&cell, verdict.is_solid, wrong, right, contour, &verdict.cut)
            : look_closer(&cell, tree->skin, box, error_of(wrong, verdict.is_solid), &verdict.cut);
    return verdict;
}

leaf_verdict tuff_leaf_judge(tree_builder *tree, size_t depth) {
    open_parts *open = tree->skin->open;
    open->remainder.work = open->whole.work = 0;
    leaf_verdict verdict = judge(tree, &tree->levels[depth]);
    tree->work += (open->remainder.work + open->whole.work) / FIELD_WORK_PER_FRAGMENT;
    return verdict;
}
