/* Small arithmetic helpers. None calls libm, whose results differ between platforms. */
#ifndef TUFF_BASE_NUMBERS_H
#define TUFF_BASE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

static inline int64_t min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline double min_f64(double a, double b) {
    return a < b ? a : b;
}

static inline double max_f64(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp_f64(double value, double low, double high) {
    return min_f64(max_f64(value, low), high);
}

/** `value` must fit. */
static inline int64_t floor_i64(double value) {
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** Stirs `value` into a hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 29;
}

/** Stirs in any bytes. */
uint64_t tuff_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
