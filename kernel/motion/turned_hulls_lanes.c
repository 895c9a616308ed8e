/* Keeps the turned hulls that the slots point at. */
#include "motion/aboard.h"

/** Forgets the turned pieces and the slots that may point at them. */
static void make_room(surroundings *around, nearby *asking) {
    turned_store *store = around->turned;
    if (around->asked) {
        around->fold(around->asked, asking);
    }
    for (nearby *near = around->gathered; near < around->gathered_end; near++) {
        near->lacks_solids = near->lacks_sensors = (1u << WIDE) - 1;
        for (int list = LIST_CONVEXES; list <= LIST_SENSORS; list++) {
            near->used[list] = near->opened[list] = 0;
            memset(near->count[list], 0, sizeof near->count[list]);
        }
    }
    store->count = store->plane_count = 0;
    store->clearings++;
}

const piece *turned_hull(surroundings *around, int row, const ship *frame, int32_t number) {
    turned_store *store = around->turned;
    for (int i = store->count - 1; i >= 0; i--) {
        if (store->pieces[i].frame == frame && store->pieces[i].number == number) {
            return &store->pieces[i].hull;
        }
    }
    if (store->count == TURNED_PIECES || store->plane_count > TURNED_PLANES - MAX_TURNED_PLANES) {
        make_room(around, &around->near[row / WIDE]);
    }
    turned_piece *made = &store->pieces[store->count++];
    tuff_turn_piece(frame, number, store->planes + store->plane_count, made);
    store->plane_count += (int)made->hull.plane_count;
    return &made->hull;
}

void restore_hulls(const body *box, const obstacle_name names[WIDE], wide_mask mask,
                   wide_convex *shape) {
    surroundings *around = box->around;
    /* After one more clearing they all fit. */
    for (unsigned seen = 0; seen != around->turned->clearings;) {
        seen = around->turned->clearings;
        FOR_LANES (lane, wide_bits(mask)) {
            if (names[lane].piece < 0) {
                put_hull(shape, (int)lane,
                         turned_hull(around, row_of_lane(box, (int)lane),
                                     ship_at_end(around->job, entity_row_of(&names[lane])),
                                     number_of_name(&names[lane])));
            }
        }
    }
}
