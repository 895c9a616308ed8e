/* Sends a polytope down a shape, cutting it at each plane, to find the convex cells that hit. */
#ifndef TUFF_SHAPE_CUT_H
#define TUFF_SHAPE_CUT_H

#include "shape/bytecode/draft.h"
#include "shape/convex/polytope.h"

typedef struct shape_cut shape_cut;

/** What to do with the cells. Any of these may be NULL. */
typedef struct cut_visitor {
    /** Takes over a cell that hits, or leaves it in `*cell` to be released. */
    tuff_status (*hit)(shape_cut *cut, polytope *cell);
    /** Says that all cells on both sides of `test` are in: those from hit number `first_hit` on. */
    tuff_status (*joined)(shape_cut *cut, uint32_t test, size_t first_hit);
    /** False for a cell that need not be cut any further. */
    bool (*wanted)(shape_cut *cut, polytope cell);
    void *data;
    bool stop_at_miss;
} cut_visitor;

/** A face's label is twice its test's number in `tests`, plus the side that the cell is on. */
struct shape_cut {
    tuff_context *context;
    draft tests;
    uint32_t root;
    clipper cutter;
    cut_visitor visitor;
    size_t hit_count; /**< The visitor's to keep. */
    bool met_miss;
};

/** Pair it with tuff_cut_end(), even when it fails. */
tuff_status tuff_cut_begin(tuff_context *context, const tuff_shape *shape, shape_cut *cut);
/** Takes over `space`. Fails with LIMIT once all runs together have taken a second or two. */
tuff_status tuff_cut_run(shape_cut *cut, polytope space);
void tuff_cut_end(shape_cut *cut);

static inline const float *face_test(const shape_cut *cut, uint32_t label) {
    return cut->tests.nodes[label / 2 - DRAFT_FIRST_TEST].plane;
}

/** The face's plane, with its normal pointing out of the cell. */
unit_plane tuff_cut_face(const shape_cut *cut, uint32_t label);

#endif
