/* One conversion of a mesh: its scale, its report and its memory. */
#ifndef TUFF_SHAPE_MESH_JOB_H
#define TUFF_SHAPE_MESH_JOB_H

#include "base/context.h"
#include "shape/mesh/point.h"
#include "tuff/shape.h"

/** Blocks of memory that are all freed together. Starts as zero. */
typedef struct mesh_pool {
    union pool_block *last;
} mesh_pool;

typedef struct mesh_job {
    tuff_context *context;
    mesh_pool lasting; /**< Until the job ends. */
    mesh_pool passing; /**< Until the next step begins. */
    mesh_box bounds;
    double size;      /**< The longest side of the bounds. */
    double tolerance; /**< How far rounding to floats may move a plane. */
    double thickness; /**< Of a slab. */
    tuff_mesh_report report;
} mesh_job;

/** How far a repair may stray from the mesh, as a share of its size. */
#define MESH_LEEWAY (1.0 / 512)

/** Cleared memory, or NULL. */
void *tuff_pool_take(mesh_job *job, mesh_pool *pool, size_t count, size_t size);
void tuff_pool_empty(mesh_job *job, mesh_pool *pool);

/** Points `array` at `count` cleared elements from one of the job's pools, or returns the error. */
#define TAKE(job, pool, array, count)                                                              \
    do {                                                                                           \
        (array) = tuff_pool_take(job, &(job)->pool, count, sizeof *(array));                       \
        if (!(array)) {                                                                            \
            return FAIL_MEMORY((job)->context, "a mesh");                                          \
        }                                                                                          \
    } while (0)

static inline void begin_step(mesh_job *job) {
    tuff_pool_empty(job, &job->passing);
}

#endif
