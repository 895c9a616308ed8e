/* A tuff_parallel_for on OpenMP, for programs with no job system of their own. It is all in this
 * header, so the library itself starts no thread. Compile the file that includes it with OpenMP
 * (-fopenmp, or CMake's OpenMP::OpenMP_C): without that, the tasks run on the calling thread.
 *
 *     tuff_context_set_parallel_for(context, tuff_openmp_parallel_for, NULL);
 */
#ifndef TUFF_OPENMP_H
#define TUFF_OPENMP_H

#include "tuff/context.h"

#ifdef _OPENMP
#include <omp.h>
#endif

/** `user` points to an int, the number of threads, and must last as long as the hook is set. With
 *  NULL or a number below 1, OpenMP chooses. */
static inline void tuff_openmp_parallel_for(void *user, size_t count, tuff_task task, void *data) {
    (void)user;
#ifdef _OPENMP
    int wanted = user ? *(const int *)user : 0;
#pragma omp parallel for schedule(dynamic) num_threads(wanted > 0 ? wanted : omp_get_max_threads())
#endif
    for (ptrdiff_t index = 0; index < (ptrdiff_t)count; index++) {
        task(data, (size_t)index);
    }
}

#endif
