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

/** How many threads the hook uses. `user` points to an int, which must last as long as the hook is
 *  set. With NULL or a number below 1, OpenMP chooses. */
static inline int tuff_openmp_threads(const void *user) {
#ifdef _OPENMP
    return user && *(const int *)user > 0 ? *(const int *)user : omp_get_max_threads();
#else
    (void)user;
    return 1;
#endif
}

static inline void tuff_openmp_parallel_for(void *user, size_t count, tuff_task task, void *data) {
    (void)user;
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(tuff_openmp_threads(user))
#endif
    for (ptrdiff_t index = 0; index < (ptrdiff_t)count; index++) {
        task(data, (size_t)index);
    }
}

#endif
