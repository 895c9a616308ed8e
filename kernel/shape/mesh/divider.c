/* Choosing the plane that divides a cell. A face's own plane uses that face up, but on a convex
 * stretch it leaves all the others on one side. So planes that stand upright on an edge, and axis
 * planes, compete with it. Each is judged on a sample, so a choice costs the same in any cell. */
#include <math.h>

#include "base/sort.h"
#include "shape/hash.h"
#include "shape/mesh/surface.h"

#define MOST_SAMPLES 96
/* The samples whose faces and edges are tried. */
#define MOST_TRIED 12
/* With fewer fragments, the planes that they offer are enough. */
#define FEWEST_FOR_AXES 12
#define MOST_IN_SMALL_CELL 24
/* A smaller part of a unit normal is rounding noise, and would cost a longer instruction. */
#define LEAST_SLOPE 0x1p-40

typedef struct contest {
    const surface *skin;
    fragment samples[MOST_SAMPLES];
    uint32_t sample_count;
    divider best;
    uint32_t least_cost;
} contest;

/** Axis planes face the positive way, for which the format has its shortest tests. */
divider tuff_divider_through(mesh_point point, mesh_point normal, uint32_t triangle) {
    for (int axis = 0; axis < 3; axis++) {
        normal.at[axis] = fabs(normal.at[axis]) < LEAST_SLOPE ? 0 : (float)normal.at[axis];
    }
    int axis = normal_axis(normal.at);
    if (axis >= 0) {
        normal.at[axis] = 1;
    }
    divider made = {.stored = {(float)normal.at[0], (float)normal.at[1], (float)normal.at[2],
                               (float)(mesh_dot(normal, point) + 0.0)},
                    .triangle = triangle};
    made.plane = tuff_unit_plane(made.stored);
    return made;
}

/** A plane costs the sum of this for both sides, which rises with imbalance and with cuts. A large
 *  cell weighs balance more, as shaving a face off it at each level would make the tree deep. */
static uint32_t side_cost(const contest *choice, uint32_t count) {
    return count * count * (choice->sample_count > MOST_IN_SMALL_CELL ? count * count : 1);
}

static void enter(contest *choice, divider tried) {
    uint32_t below = 0;
    uint32_t above = 0;
    for (uint32_t i = 0; i < choice->sample_count; i++) {
        unsigned sides = live_sides(choice->skin, choice->samples[i], &tried);
        below += sides & 1;
        above += sides >> 1;
        if (side_cost(choice, below) + side_cost(choice, above) >= choice->least_cost) {
            return;
        }
    }
    choice->best = tried;
    choice->least_cost = side_cost(choice, below) + side_cost(choice, above);
}

mesh_point tuff_fragment_middle(const surface *skin, fragment part) {
    mesh_point middle = {{0}};
    for (uint32_t i = 0; i < part.point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            middle.at[axis] += skin->points[part.first_point + i].at[axis] / part.point_count;
        }
    }
    return middle;
}

divider tuff_fragment_plane(const surface *skin, fragment part) {
    return tuff_divider_through(tuff_fragment_middle(skin, part),
                                skin->triangles[part.triangle].normal, part.triangle);
}

static void enter_edges(contest *choice, fragment part) {
    const mesh_triangle *triangle = &choice->skin->triangles[part.triangle];
    for (int edge = 0; edge < 3; edge++) {
        mesh_point from = triangle->corners[edge];
        mesh_point along = mesh_minus(triangle->corners[(edge + 1) % 3], from);
        mesh_point normal = mesh_cross(along, triangle->normal);
        if (mesh_normalize(&normal)) {
            enter(choice, tuff_divider_through(from, normal, NO_TRIANGLE));
        }
    }
}

/** Tries the plane through the median of the samples' corners, one from each. */
static void enter_axis(contest *choice, int axis) {
    keyed places[MOST_SAMPLES];
    for (uint32_t i = 0; i < choice->sample_count; i++) {
        fragment part = choice->samples[i];
        places[i] =
            (keyed){choice->skin->points[part.first_point + i % part.point_count].at[axis], i};
    }
    tuff_sort_keyed(places, choice->sample_count);
    mesh_point point = {{0}};
    mesh_point normal = {{0}};
    point.at[axis] = places[choice->sample_count / 2].key;
    normal.at[axis] = 1;
    enter(choice, tuff_divider_through(point, normal, NO_TRIANGLE));
}

/** One of the `index`th of `strata` equal runs. The jitter keeps it out of step with a regular
 * mesh. */
static size_t pick(size_t count, uint32_t index, uint32_t strata) {
    size_t first = (size_t)((uint64_t)count * index / strata);
    size_t end = (size_t)((uint64_t)count * (index + 1) / strata);
    return end - first < 2 ? first : first + (size_t)(hash_mix(count, index) % (end - first));
}

divider tuff_mesh_choose_divider(const surface *skin, fragment_range range) {
    contest choice = {.skin = skin, .least_cost = UINT32_MAX};
    choice.sample_count = (uint32_t)(range.live < MOST_SAMPLES ? range.live : MOST_SAMPLES);
    for (uint32_t i = 0; i < choice.sample_count; i++) {
        choice.samples[i] = skin->fragments[range.first + pick(range.live, i, choice.sample_count)];
    }
    uint32_t tried = choice.sample_count < MOST_TRIED ? choice.sample_count : MOST_TRIED;
    /* Faces go first, and so win ties. */
    for (uint32_t i = 0; i < tried; i++) {
        enter(&choice,
              tuff_fragment_plane(skin, choice.samples[pick(choice.sample_count, i, tried)]));
    }
    /* Any other plane must beat this, or it could leave a side with every fragment. */
    uint32_t no_progress = side_cost(&choice, choice.sample_count);
    choice.least_cost = choice.least_cost < no_progress ? choice.least_cost : no_progress;
    for (int axis = 0; axis < 3 && range.live >= FEWEST_FOR_AXES; axis++) {
        enter_axis(&choice, axis);
    }
    for (uint32_t i = 0; i < tried && range.live > 2; i++) {
        enter_edges(&choice, choice.samples[pick(choice.sample_count, i, tried)]);
    }
    return choice.best;
}
