#include "base/tasks.h"

#include <string.h>

#include "base/float_mode.h"
#include "base/numbers.h"

#define MAX_TASKS 256
#define LIST_GRAIN 4

typedef struct batch_plan {
    size_t rows, rows_per_task, task_count, span;
    const void *job;
    tile_work work;
    list_work append;
    list_sink *whole;
    list_sink *parts; /**< One for each task. */
    size_t *starts;   /**< Where each part goes in the whole. */
} batch_plan;

static batch_plan plan_batch(const tuff_context *context, size_t rows, size_t grain,
                             const void *job) {
    batch_plan plan = {
        .rows = rows, .rows_per_task = rows, .task_count = 1, .span = TILE_ROWS, .job = job};
    if (context->parallel_for && rows > grain * TILE_ROWS) {
        size_t tiles = rows / TILE_ROWS / MAX_TASKS + 1;
        plan.rows_per_task = (tiles > grain ? tiles : grain) * TILE_ROWS;
        plan.task_count = (rows + plan.rows_per_task - 1) / plan.rows_per_task;
    }
    return plan;
}

static void run_rows(const batch_plan *plan, size_t task, list_sink *sink) {
    size_t end = min_size(plan->rows, (task + 1) * plan->rows_per_task);
    float_mode host = float_mode_enter();
    for (size_t first = task * plan->rows_per_task; first < end; first += plan->span) {
        int count = (int)min_size(plan->span, end - first);
        if (plan->append) {
            plan->append(plan->job, first, count, sink);
        } else if (plan->work) {
            plan->work(plan->job, first, count);
        }
    }
    float_mode_leave(host);
}

static void run_task(void *data, size_t task) {
    const batch_plan *plan = data;
    run_rows(plan, task, plan->parts ? &plan->parts[task] : NULL);
}

void tuff_run_tiles(const tuff_context *context, size_t rows, size_t grain, tile_work work,
                    const void *job) {
    tuff_run_spans(context, rows, grain, TILE_ROWS, work, job);
}

void tuff_run_spans(const tuff_context *context, size_t rows, size_t grain, size_t span,
                    tile_work work, const void *job) {
    batch_plan plan = plan_batch(context, rows, grain, job);
    plan.span = span;
    plan.work = work;
    if (plan.task_count > 1) {
        context->parallel_for(context->parallel_user, plan.task_count, run_task, &plan);
    } else {
        run_rows(&plan, 0, NULL);
    }
}

/** Moves a task's part into place. One that outgrew its buffer is worked out again there. */
static void place_part(void *data, size_t task) {
    const batch_plan *plan = data;
    const list_sink *part = &plan->parts[task];
    list_sink whole = *plan->whole;
    whole.count = plan->starts[task];
    size_t wanted = min_size(part->count, whole.capacity - min_size(whole.count, whole.capacity));
    if (wanted > part->capacity) {
        whole.capacity = whole.count + wanted;
        run_rows(plan, task, &whole);
        return;
    }
    for (int i = 0; wanted > 0 && i < MAX_LIST_COLUMNS; i++) {
        if (whole.columns[i]) {
            memcpy((char *)whole.columns[i] + whole.count * whole.sizes[i], part->columns[i],
                   wanted * whole.sizes[i]);
        }
    }
}

/** Gives each task a buffer in the scratch space, with room for twice its share. */
static bool make_parts(tuff_context *context, batch_plan *plan) {
    const list_sink *whole = plan->whole;
    size_t share = min_size(whole->capacity / plan->task_count * 2, plan->rows_per_task * 16);
    size_t capacity = (share + 64) / 8 * 8, bytes = sizeof(list_sink) + sizeof(size_t);
    for (int i = 0; i < MAX_LIST_COLUMNS; i++) {
        bytes += whole->columns[i] ? capacity * whole->sizes[i] : 0;
    }
    plan->parts =
        bytes <= SIZE_MAX / MAX_TASKS ? tuff_scratch(context, bytes * plan->task_count) : NULL;
    if (!plan->parts) {
        return false;
    }
    plan->starts = (size_t *)(plan->parts + plan->task_count);
    char *next = (char *)(plan->starts + plan->task_count);
    for (list_sink *part = plan->parts; part < plan->parts + plan->task_count; part++) {
        *part = *whole;
        part->capacity = capacity;
        part->count = 0;
        for (int i = 0; i < MAX_LIST_COLUMNS; i++) {
            if (whole->columns[i]) {
                part->columns[i] = next;
                next += capacity * whole->sizes[i];
            }
        }
    }
    return true;
}

tuff_status tuff_run_list(tuff_context *context, size_t rows, list_work work, const void *job,
                          list_sink *sink) {
    batch_plan plan = plan_batch(context, rows, LIST_GRAIN, job);
    plan.append = work;
    plan.whole = sink;
    if (plan.task_count == 1) {
        run_rows(&plan, 0, sink);
        return TUFF_OK;
    }
    if (!make_parts(context, &plan)) {
        return FAIL_MEMORY(context, "the threads' lists");
    }
    context->parallel_for(context->parallel_user, plan.task_count, run_task, &plan);
    size_t total = sink->count;
    for (size_t task = 0; task < plan.task_count; task++) {
        plan.starts[task] = total;
        total += plan.parts[task].count;
    }
    context->parallel_for(context->parallel_user, plan.task_count, place_part, &plan);
    sink->count = total;
    return TUFF_OK;
}
