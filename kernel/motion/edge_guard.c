/* The edge guard: a box keeps something under it, no more than its step below. */
#include "motion/body.h"

/** How far short of the edge it stops. */
#define EDGE_MARGIN (1.0 / 32)

typedef struct footing_search {
    search search;
    double center[3], half[3];
    const double *direction;
    double reach; /**< How far the best footing lasts; negative when there is none. */
} footing_search;

static bool visit_footing(search *self, const obstacle *found) {
    footing_search *footing = (footing_search *)self;
    if (found->kind != OBSTACLE_MISSING && tuff_obstacle_meets(found, self)) {
        double exit =
            tuff_overlap_span(found, footing->center, footing->half, footing->direction, TOUCH)
                .exit;
        footing->reach = max_f64(footing->reach, max_f64(exit, 0.0));
    }
    return true;
}

/** The box is stretched down, and not just lowered, so that rising ground counts too. */
static double find_footing(const body *box, const double at[3], const double direction[3]) {
    const double down = (box->mover.step + 3 * TOUCH) / 2;
    footing_search footing = {{.visit = visit_footing},
                              {at[0], at[1] - down, at[2]},
                              {box->half[0], box->half[1] + down, box->half[2]},
                              direction,
                              -1.0};
    search_core(&footing.search, footing.center, footing.half);
    tuff_body_search(box, &footing.search);
    return footing.reach;
}

bool tuff_has_footing(const body *box, const double at[3]) {
    return find_footing(box, at, (double[3]){0.0, 0.0, 0.0}) >= 0.0;
}

/** The share of a level motion that can be made, going from one footing to the next. */
static double safe_share(const body *box, const double at[3], double x, double z) {
    const double length = sqrt(x * x + z * z);
    if (length == 0.0) {
        return 1.0;
    }
    const double direction[3] = {x / length, 0.0, z / length};
    for (double gone = 0.0;;) {
        double reach = find_footing(
            box, (double[3]){at[0] + direction[0] * gone, at[1], at[2] + direction[2] * gone},
            direction);
        if (reach < 0.0) {
            return max_f64(gone - EDGE_MARGIN, 0.0) / length;
        }
        if (gone + reach >= length) {
            return 1.0;
        }
        gone = min_f64(gone + reach + TOUCH / 4, length);
    }
}

/** When the straight way is unsafe it takes each axis by itself, so that it can go along an edge.
 */
void tuff_guard_edges(const body *box, const double at[3], double motion[3]) {
    if (safe_share(box, at, motion[0], motion[2]) < 1.0) {
        motion[0] = grid_nearest(motion[0] * safe_share(box, at, motion[0], 0.0));
        motion[2] =
            grid_nearest(motion[2] * safe_share(box, (double[3]){at[0] + motion[0], at[1], at[2]},
                                                0.0, motion[2]));
    }
}
