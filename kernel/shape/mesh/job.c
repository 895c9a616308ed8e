#include "shape/mesh/job.h"

typedef union pool_block {
    union pool_block *previous;
    max_align_t alignment;
} pool_block;

void *tuff_pool_take(mesh_job *job, mesh_pool *pool, size_t count, size_t size) {
    if (count > (SIZE_MAX - sizeof(pool_block)) / size) {
        return NULL;
    }
    pool_block *block = tuff_allocate_zeroed(&job->context->heap, 1, sizeof *block + count * size);
    if (!block) {
        return NULL;
    }
    block->previous = pool->last;
    pool->last = block;
    return block + 1;
}

void tuff_pool_empty(mesh_job *job, mesh_pool *pool) {
    while (pool->last) {
        pool_block *block = pool->last;
        pool->last = block->previous;
        tuff_release(&job->context->heap, block);
    }
}
