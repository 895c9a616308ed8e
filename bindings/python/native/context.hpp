// A context for each thread, which follows the settings of the process.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <new>
#include <thread>
#include <vector>

#include "tuff/tuff.h"

inline std::atomic<const char *> chosen_backend{nullptr};
inline std::atomic<size_t> thread_count{1};

/** Its threads last for one call, so that a process may fork at any time between calls. */
inline void run_on_threads(void *, size_t count, tuff_task task, void *data) {
    std::atomic<size_t> next{0};
    auto work = [&] {
        for (size_t index = next++; index < count; index = next++) {
            task(data, index);
        }
    };
    std::vector<std::thread> helpers;
    try {
        while (helpers.size() + 1 < std::min(count, thread_count.load())) {
            helpers.emplace_back(work);
        }
    } catch (const std::exception &) {
        // The threads that did start share the tasks.
    }
    work();
    for (std::thread &helper : helpers) {
        helper.join();
    }
}

inline tuff_context *thread_context() {
    thread_local std::unique_ptr<tuff_context, void (*)(tuff_context *)> context(
        nullptr, tuff_context_destroy);
    if (!context) {
        tuff_context *made = nullptr;
        if (tuff_context_create(nullptr, &made) != TUFF_OK) {
            throw std::bad_alloc();
        }
        context.reset(made);
    }
    const char *backend = chosen_backend;
    if (backend && backend != tuff_context_backend(context.get())) {
        tuff_context_set_backend(context.get(), backend);
    }
    tuff_context_set_parallel_for(context.get(), thread_count > 1 ? run_on_threads : nullptr,
                                  nullptr);
    return context.get();
}
