/* Sweeps a box or a sphere against obstacles.
 *
 * Two times matter. The core's entry says what is hit, and by which face: the core has to go truly
 * into the solid, so it cannot catch on a face that is buried between neighbours. The true box's
 * first touch says where it stops. */
#ifndef TUFF_QUERY_SWEEP_H
#define TUFF_QUERY_SWEEP_H

#include "motion/legacy/geometry.h"

/** For a mover, a starting overlap up to this deep is contact. */
#define CONTACT_DEPTH 0x1p-8

typedef enum sweep_kind {
    SWEEP_BOX,    /**< The limit is included, and starting inside is a hit. */
    SWEEP_SPHERE, /**< Likewise. The radius is `half[0]`. */
    SWEEP_MOVE,   /**< It must be cut short to hit, and passes through what it is deep inside. */
    SWEEP_GROUND  /**< As a move, but the limit is included, and the cell underfoot wins a tie. */
} sweep_kind;

typedef struct impact {
    obstacle what;
    double core_time, time;
    double normal[3];
    /** When the stop is at an axis plane: which, and how far off it was. Otherwise the axis is -1.
     */
    int stop_axis;
    double gap;
    bool inside;
    bool on_edge; /**< The core entered by two planes at once. */
} impact;

typedef struct sweep {
    search search;
    box_path path;
    sweep_kind kind;
    double limit;
    bool found;
    impact first;
} sweep;

/** Slower than this across a plane is along it. */
#define PARALLEL 1e-30

/** Half extents are raised to TOUCH, so that even a particle has a margin around its core. */
static inline void begin_path(box_path *path, const double center[3], const double half[3],
                              const double direction[3], double horizon) {
    for (int a = 0; a < 3; a++) {
        path->center[a] = center[a];
        path->half[a] = max_f64(half[a], TOUCH);
        path->direction[a] = direction[a];
        path->inverse[a] = fabs(direction[a]) > PARALLEL ? 1.0 / direction[a] : 0.0;
    }
    path->horizon = horizon;
}

void tuff_sweep_begin(sweep *moving, const scene *seen, sweep_kind kind, const double center[3],
                      const double half[3], const double direction[3], double limit);

#endif
