/* What all test programs share: seeded numbers, a hash, and stopping when set-up fails. */
#ifndef TESTS_SUPPORT_COMMON_H
#define TESTS_SUPPORT_COMMON_H

#include "oracle/vec.h"
#include "tuff/tuff.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/** The world's cells run from -WORLD_EDGE to WORLD_EDGE - 1. */
#define WORLD_EDGE ((int64_t)TUFF_CHUNK_DIM << 31)

/** Aborts with the context's message unless the call succeeds. */
#define MUST(context, call) must_succeed(context, call, __FILE__, __LINE__)
void must_succeed(const tuff_context *context, tuff_status status, const char *file, int line);
/** Zeroed memory, or an abort. */
void *must_allocate(size_t count, size_t size);

/** How many seeds to try: `usual`, times the environment's TUFF_TEST_EFFORT if that is set. */
uint64_t seed_count(uint64_t usual);

tuff_vec3 vec3_of(vec a);
tuff_dvec3 dvec3_of(vec a);

/** Draw one number in each statement: C leaves the order within one to the compiler. */
typedef struct generator {
    uint64_t state;
} generator;

uint64_t random_bits(generator *g);
/** From `low` to `high`, both included. */
int random_int(generator *g, int low, int high);
bool random_one_in(generator *g, int n);
double random_real(generator *g, double low, double high);
vec random_vec(generator *g, double low, double high);
/** Each coordinate rounded down to a multiple of `grain`. */
vec vec_snap(vec a, double grain);

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
