/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "tuff/shape_io.h"

#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/** Each target defines this. The context is new, and its allocator refuses to pass 64 MiB. */
void fuzz_one(tuff_context *context, const uint8_t *data, size_t size);

/** Whether a call succeeded. One that failed must have said why. */
bool succeeded(const tuff_context *context, tuff_status status);

/** Makes a block type of the shape, if it will do as one. */
void try_as_block(tuff_context *context, const tuff_shape *shape);

#endif
