/* What a move does about solids that it begins in. */
#include "motion/body.h"

#define MAX_PUSHES 8

typedef struct start_search {
    search search;
    const body *box;
    const double *at;
    unsigned flags;
    double depth, normal[3]; /**< Of the deepest contact. */
} start_search;

static bool visit_overlap(search *self, const obstacle *found) {
    start_search *start = (start_search *)self;
    if (!tuff_obstacle_meets(found, self)) {
        return true;
    }
    double normal[3], depth = tuff_obstacle_depth(found, start->at, start->box->half, normal);
    if (depth > CONTACT_DEPTH) {
        start->flags |= found->kind == OBSTACLE_MISSING ? TUFF_MOVE_UNLOADED : TUFF_MOVE_STUCK;
    } else if (depth > start->depth || (depth == start->depth && normal[1] > start->normal[1])) {
        start->depth = depth;
        memcpy(start->normal, normal, sizeof normal);
    }
    return !(start->flags & TUFF_MOVE_UNLOADED);
}

static start_search find_overlaps(const body *box, const double at[3]) {
    start_search start = {.search.visit = visit_overlap, .box = box, .at = at};
    search_core(&start.search, at, box->half);
    tuff_body_search(box, &start.search);
    return start;
}

/** The deepest contact goes first: a box sunk into a floor may graze the next tile more shallowly
 * from the side, and must not be pushed that way. */
void tuff_resolve_start(const body *box, progress *state) {
    double at[3] = {state->at[0], state->at[1], state->at[2]};
    start_search start = find_overlaps(box, at);
    const unsigned flags = start.flags;
    state->flags |= flags;
    for (int push = 0; start.depth > 0.0 && push < MAX_PUSHES; push++) {
        for (int a = 0; a < 3; a++) {
            at[a] = grid_nearest(at[a] + start.normal[a] * start.depth);
        }
        start = find_overlaps(box, at);
    }
    /* Wedged, it stays where it is, and its contacts still block. */
    if (start.depth == 0.0 && !(start.flags & ~flags) && !(flags & TUFF_MOVE_UNLOADED)) {
        memcpy(state->at, at, sizeof at);
    }
}
