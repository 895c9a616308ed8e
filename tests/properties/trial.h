/* Runs random rows through Tuff, and hands each answer to a judge that consults the oracle.
 *
 * Rounding makes some rows too close to call, so a judge brackets the truth: it asks once with the
 * solids shrunk, for what is sure, and once with them grown, for what is possible. */
#ifndef TESTS_PROPERTIES_TRIAL_H
#define TESTS_PROPERTIES_TRIAL_H

#include "support/batch.h"

#define TOUCH ((double)TUFF_TOUCH)
#define ACCURACY 1e-4
#define SKIN 0x1p-12

typedef struct trial {
    const scene *scene;
    const batch *batch;
    const row *row;
    const answer *answer;
    probe path;
    rule rule;
    colliders near; /**< All that the path comes close to. */
} trial;

/** Returns what is wrong with the answer, or NULL. */
typedef const char *(*judge)(trial *t);

#define DEMAND(condition, complaint)                                                               \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return complaint;                                                                      \
        }                                                                                          \
    } while (0)

/** Judges rows in many scenes, with edits in between. A fair share of the answers must have the
 *  flag `common`, and a fair share must not. */
void run_trials(query_kind kind, judge verdict, unsigned common);

/** A box with no thickness on some axis: a ray, for one. */
bool is_flat(const probe *p);
/** Whether the answer names the block part or body that this piece belongs to. */
bool is_named(const answer *a, const collider *thing);
/** Whether the point has blocks all around it, though it may lie on a seam. */
bool is_buried(const colliders *near, vec point);
bool names_nothing(const answer *a);

/** The stretch of the path where it surely, or possibly, overlaps the collider. */
bool surely_meets(const trial *t, const collider *thing, probe path, span *out);
bool possibly_meets(const trial *t, const collider *thing, probe path, span *out);

#endif
