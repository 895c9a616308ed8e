/* Seeded numbers that are the same on every machine (SplitMix64). */
#ifndef TUFF_DEMO_GENERATE_RANDOM_H
#define TUFF_DEMO_GENERATE_RANDOM_H

#include <stdint.h>

#define DEMO_STRIDE 0x9E3779B97F4A7C15u

static inline uint64_t demo_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

static inline uint64_t demo_next_bits(uint64_t *state) {
    return demo_mix(*state += DEMO_STRIDE);
}

/** From 0 up to, but not including, `limit`. */
static inline int demo_next_below(uint64_t *state, int limit) {
    return (int)(demo_next_bits(state) % (uint64_t)limit);
}

/** In [0, 1). */
static inline float demo_next_unit(uint64_t *state) {
    return (float)(demo_next_bits(state) >> 40) / 16777216.0f;
}

/** A state of its own for each lattice point, so that places can be made in any order. */
static inline uint64_t demo_state_at(uint64_t seed, int x, int y, int z) {
    uint64_t state = seed ^ ((uint64_t)x << 42) ^ ((uint64_t)y << 32) ^ (uint32_t)z;
    return demo_next_bits(&state) + seed * 0xD1342543DE82EF95u;
}

#endif
