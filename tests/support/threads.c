#include "support/threads.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

#define MAX_THREADS 8

typedef struct share {
    size_t first, step, count;
    tuff_task task;
    void *data;
} share;

static void *run_share(void *argument) {
    const share *work = argument;
    fesetround(FE_UPWARD);
    for (size_t i = work->first; i < work->count; i += work->step) {
        work->task(work->data, work->count - 1 - i);
    }
    return NULL;
}

void run_on_threads(void *user, size_t count, tuff_task task, void *data) {
    thread_team *team = user;
    const size_t size = team->threads;
    pthread_t threads[MAX_THREADS];
    share shares[MAX_THREADS];
    team->tasks += count;
    for (size_t i = 0; i < size; i++) {
        shares[i] = (share){i, size, count, task, data};
        if (pthread_create(&threads[i], NULL, run_share, &shares[i]) != 0) {
            abort();
        }
    }
    for (size_t i = 0; i < size; i++) {
        pthread_join(threads[i], NULL);
    }
}
