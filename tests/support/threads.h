/* A host's job system, on plain POSIX threads. */
#ifndef TESTS_SUPPORT_THREADS_H
#define TESTS_SUPPORT_THREADS_H

#include "support/common.h"

typedef struct thread_team {
    size_t threads; /**< Up to 8. */
    size_t tasks;   /**< How many it has been given. */
} thread_team;

/** A tuff_parallel_for whose `user` is a thread_team. Tasks start from the last, on new threads
 *  that inherit the caller's floating-point mode and then round upwards. */
void run_on_threads(void *user, size_t count, tuff_task task, void *data);

#endif
