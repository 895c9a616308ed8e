#include "support/common.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void must_succeed(const tuff_context *context, tuff_status status, const char *file, int line) {
    if (status != TUFF_OK) {
        fprintf(stderr, "%s:%d: %s: %s\n", file, line, tuff_status_name(status),
                tuff_context_error(context));
        abort();
    }
}

void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

uint64_t seed_count(uint64_t usual) {
    const char *text = getenv("TUFF_TEST_EFFORT");
    const double effort = text ? strtod(text, NULL) : 0;
    return effort > 0 ? (uint64_t)ceil((double)usual * effort) : usual;
}

tuff_vec3 vec3_of(vec a) {
    return (tuff_vec3){(float)a.v[0], (float)a.v[1], (float)a.v[2]};
}

tuff_dvec3 dvec3_of(vec a) {
    return (tuff_dvec3){a.v[0], a.v[1], a.v[2]};
}

/* SplitMix64. */
uint64_t random_bits(generator *g) {
    uint64_t bits = g->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

int random_int(generator *g, int low, int high) {
    return low + (int)(random_bits(g) % (uint64_t)(high - low + 1));
}

bool random_one_in(generator *g, int n) {
    return random_int(g, 1, n) == 1;
}

double random_real(generator *g, double low, double high) {
    return low + (high - low) * (double)(random_bits(g) >> 11) * 0x1p-53;
}

vec random_vec(generator *g, double low, double high) {
    vec result;
    for (int axis = 0; axis < 3; axis++) {
        result.v[axis] = random_real(g, low, high);
    }
    return result;
}

vec vec_snap(vec a, double grain) {
    for (int axis = 0; axis < 3; axis++) {
        a.v[axis] = floor(a.v[axis] / grain) * grain;
    }
    return a;
}

/* FNV-1a. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3u;
    }
    return hash;
}
