#include "bits/general_path.h"

#include "motion/job.h"
#include "query/contacts.h"

static int defer_rows(size_t first, int count, uint32_t *deferred) {
    for (int i = 0; i < count; i++) {
        deferred[i] = (uint32_t)first + (uint32_t)i;
    }
    return count;
}

static int defer_overlaps(const query *asked, size_t first, int count, uint32_t *deferred) {
    (void)asked;
    return defer_rows(first, count, deferred);
}

static int defer_paths(const query *asked, size_t first, int count, path_tile *tile,
                       uint32_t *deferred) {
    (void)asked;
    *tile = (path_tile){.pieces = tile->pieces};
    for (int i = 0; i < count; i++) {
        tile->face[i] = FACE_DEFERRED;
    }
    return defer_rows(first, count, deferred);
}

static int defer_moves(const move_job *job, size_t first, int count, uint32_t *deferred) {
    int movers = 0;
    for (size_t row = first; row < first + (size_t)count; row++) {
        deferred[movers] = (uint32_t)row;
        movers += !job->kinds || job->kinds[row] == TUFF_ENTITY_MOVER;
    }
    return movers;
}

static void list_each_row(const void *job, size_t first, int count, list_sink *sink) {
    for (int i = 0; i < count; i++) {
        tuff_contact_row(job, (uint32_t)first + (uint32_t)i, sink);
    }
}

void use_general_path(tuff_context *context) {
    static tuff_kernels kernels;
    kernels = tuff_kernels_scalar;
    kernels.name = "general";
    kernels.test_points = kernels.overlap_boxes = defer_overlaps;
    kernels.cast_rays = kernels.cast_boxes = defer_paths;
    kernels.move_boxes = defer_moves;
    kernels.find_contacts = list_each_row;
    context->kernels = &kernels;
}
