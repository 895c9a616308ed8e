/* What the tests of libtuff-io share. Each test has a process of its own, and one context. */
#ifndef TESTS_IO_HARNESS_H
#define TESTS_IO_HARNESS_H

#include "io/minecraft_samples.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define IO_SUITE(name) TestSuite(name, .init = harness_begin, .fini = harness_end)
#define SUCCEEDS(call) cr_assert((call) == TUFF_OK, "%s", tuff_context_error(context))
#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

extern tuff_context *context;
/** What the context's allocator has given out and not had back. */
extern size_t live_bytes;
/** If not zero, counts down at each allocation, which fails when it reaches zero. */
extern size_t failing_allocation;

void harness_begin(void);
/** Frees what `load` and `sample_table` made, and aborts if anything else is left. */
void harness_end(void);

/** The sample table. */
const tuff_block_table *sample_table(void);
/** Reads and frees a file that must be good. The scene lasts until the next call. */
tuff_scene *load(bytes file, const tuff_block_table *table);
/** Imports a world that must be good. The scene lasts until the next call, of this or of `load`. */
tuff_scene *import(tuff_import_def def);
/** A path in a folder of the test's own, whose folders are made. Valid until the next call. */
const char *test_path(const char *name);
/** Writes and frees a file at such a path. */
void write_file(const char *name, bytes file);
/** Reads and frees a file that must fail with `status`, and a message that holds `cause`. */
void expect_refused(bytes file, tuff_status status, const char *cause);
void expect_error(tuff_status got, tuff_status status, const char *cause);
/** The scene must have exactly these warnings, each given by a part of it, with NULL last. */
void expect_warnings(const tuff_scene *scene, const char *const *parts);
#define EXPECT_WARNINGS(scene, ...) expect_warnings(scene, (const char *const[]){__VA_ARGS__, NULL})

tuff_block block_at(tuff_scene *scene, int64_t x, int64_t y, int64_t z);
/** A copy of `text` with the first `old` replaced. */
bytes replaced(const char *text, const char *old, const char *fresh);

#endif
