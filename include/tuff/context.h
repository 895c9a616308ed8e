/* The context: allocator, back end, scratch space, last error and threading hook. */
#ifndef TUFF_CONTEXT_H
#define TUFF_CONTEXT_H

#include "tuff/types.h"

/** Where memory comes from. Every object keeps the allocator of the context that made it, so `user`
 *  must outlive them all. Tasks run through `parallel_for` never call it. */
typedef struct tuff_allocator {
    /** Returns `size` bytes aligned as malloc's are, or NULL. */
    void *(*allocate)(void *user, size_t size);
    /** Takes back a block, with the size that it was asked for. Never given NULL. */
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} tuff_allocator;

typedef void (*tuff_task)(void *data, size_t index);

/** Must call `task(data, i)` once for each i below `count`, in any order and on any threads, and
 *  return when all have finished. A task, like any call, may use 256 KiB of stack, or 512 KiB among
 *  ships. */
typedef void (*tuff_parallel_for)(void *user, size_t count, tuff_task task, void *data);

typedef struct tuff_context_def {
    tuff_allocator allocator;       /**< All zero for malloc and free. */
    const char *backend;            /**< A name from tuff_backend_name(), or NULL for the best. */
    tuff_parallel_for parallel_for; /**< NULL to do all work on the calling thread. */
    void *parallel_user;
} tuff_context_def;

TUFF_API tuff_context_def tuff_default_context_def(void);

/** Makes a context; `def` may be NULL. With no context to hold a message, the status is the cause:
 *  UNSUPPORTED for the back end's name, ARGUMENT for half an allocator, or MEMORY. */
TUFF_API tuff_status tuff_context_create(const tuff_context_def *def, tuff_context **out);
/** Objects made through the context live on. NULL is fine, as for every destroy call. */
TUFF_API void tuff_context_destroy(tuff_context *context);

/** The cause of the last failed call, or "". Valid until the next call on this context. */
TUFF_API const char *tuff_context_error(const tuff_context *context);
/** Stores a copy of `message` as the last error and returns `status`: for code built on Tuff. */
TUFF_API tuff_status tuff_context_fail(tuff_context *context, tuff_status status,
                                       const char *message);
/** The allocator in use, with the defaults filled in. */
TUFF_API tuff_allocator tuff_context_allocator(const tuff_context *context);

/** Switches to the named back end, or with NULL to the best. Results never depend on it. */
TUFF_API tuff_status tuff_context_set_backend(tuff_context *context, const char *name);
/** The name of the back end in use, as a static string. */
TUFF_API const char *tuff_context_backend(const tuff_context *context);
/** Sets the hook through which large batches are split, or with NULL removes it. */
TUFF_API void tuff_context_set_parallel_for(tuff_context *context, tuff_parallel_for parallel_for,
                                            void *user);

/** How many back ends this build can run on this CPU. */
TUFF_API size_t tuff_backend_count(void);
/** Their names from narrowest to widest: "scalar", "sse4" or "neon" or "wasm", "avx2", "avx512".
 *  NULL past the end. */
TUFF_API const char *tuff_backend_name(size_t index);

#endif
