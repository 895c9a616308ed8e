/* Lanes: all that differs by instruction set. A file that includes this is compiled once for each
 * back end, and must give the same bits on all of them.
 *
 * lane_i32 and lane_f32 take C's own + - * / & | ^ << >>, with a lane or a number on the right, and
 * integers wrap. Masks take &, | and ^. Everything else goes through the functions here. Each file
 * in isa/ supplies the same few primitives; this one builds the rest from them. */
#ifndef TUFF_SIMD_LANES_H
#define TUFF_SIMD_LANES_H

#include <string.h>

#include "base/grid.h"

#if defined(TUFF_LANES_AVX512)
#include "simd/isa/avx512.h"
#elif defined(TUFF_LANES_AVX2)
#include "simd/isa/avx2.h"
#elif defined(TUFF_LANES_SSE4) || defined(TUFF_LANES_NEON) || defined(TUFF_LANES_WASM)
#include "simd/isa/width4.h"
#else
#include "simd/isa/scalar.h"
#endif

#define LANE_JOIN_(name, backend) name##_##backend
#define LANE_JOIN(name, backend) LANE_JOIN_(name, backend)
#define LANE_TEXT_(backend) #backend
#define LANE_TEXT(backend) LANE_TEXT_(backend)
/** The name of an external function in this back end. */
#define LANE_NAME(name) LANE_JOIN(tuff_##name, LANE_BACKEND)

#define ALL_LANE_BITS ((1u << LANES) - 1)

/** A vector made of an array's first elements, in registers and not by way of memory. */
#define LANE_LIST(type, count, a) ((type){LANE_JOIN(LANE_LIST, count)(a, 0)})
#define LANE_LIST_1(a, i) (a)[i]
#define LANE_LIST_2(a, i) LANE_LIST_1(a, i), LANE_LIST_1(a, (i) + 1)
#define LANE_LIST_4(a, i) LANE_LIST_2(a, i), LANE_LIST_2(a, (i) + 2)
#define LANE_LIST_8(a, i) LANE_LIST_4(a, i), LANE_LIST_4(a, (i) + 4)
#define LANE_LIST_16(a, i) LANE_LIST_8(a, i), LANE_LIST_8(a, (i) + 8)

/* These take floats or integers, and `b` may be a plain number. With NaN, comparisons are false;
 * min and max must not be given one. */
#define LANE_PICK(name, a) _Generic((a), lane_f32 : name##_f32, lane_i32 : name##_i32)
#define LANE_LIKE(a, b) ((b) - (__typeof__(a)){0})
#define lane_less(a, b) LANE_PICK(lane_less, a)(a, LANE_LIKE(a, b))
#define lane_greater(a, b) LANE_PICK(lane_less, a)(LANE_LIKE(a, b), a)
#define lane_at_most(a, b) LANE_PICK(lane_at_most, a)(a, LANE_LIKE(a, b))
#define lane_at_least(a, b) LANE_PICK(lane_at_most, a)(LANE_LIKE(a, b), a)
#define lane_equal(a, b) LANE_PICK(lane_equal, a)(a, LANE_LIKE(a, b))
#define lane_min(a, b) LANE_PICK(lane_min, a)(a, LANE_LIKE(a, b))
#define lane_max(a, b) LANE_PICK(lane_max, a)(a, LANE_LIKE(a, b))
#define lane_abs(a) LANE_PICK(lane_abs, a)(a)
#define lane_select(mask, a, b) LANE_PICK(lane_select, a)(mask, a, LANE_LIKE(a, b))

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_AXES(a)                                                                                \
    UNROLLED                                                                                       \
    for (int a = 0; (a) < 3; (a)++)
/** Runs the statement that follows for each lane whose bit is set. */
#define FOR_LANES(lane, bits)                                                                      \
    for (unsigned left_##lane = (bits), lane = 0;                                                  \
         left_##lane && ((lane) = (unsigned)__builtin_ctz(left_##lane), true);                     \
         left_##lane &= left_##lane - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

ALWAYS_INLINE lane_i32 lane_int(int32_t value) {
    return value - (lane_i32){0};
}

ALWAYS_INLINE lane_f32 lane_float(float value) {
    return value - (lane_f32){0};
}

ALWAYS_INLINE lane_i32 lane_load(const void *from) {
    lane_i32 value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE void lane_store(void *to, lane_i32 value) {
    memcpy(to, &value, sizeof value);
}

ALWAYS_INLINE lane_f32 lane_load_f32(const void *from) {
    lane_f32 value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE void lane_store_f32(void *to, lane_f32 value) {
    memcpy(to, &value, sizeof value);
}

/** The same bits, seen as the other type. */
ALWAYS_INLINE lane_i32 lane_bits_of(lane_f32 value) {
    return lane_load(&value);
}

ALWAYS_INLINE lane_f32 lane_from_bits(lane_i32 value) {
    return lane_load_f32(&value);
}

static const int32_t lanes_in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

ALWAYS_INLINE lane_i32 lane_numbers(void) {
    return lane_load(lanes_in_order);
}

ALWAYS_INLINE void lane_gather_quads(const void *quads, const int32_t index[LANES],
                                     lane_f32 out[4]) {
    lane_gather_spaced_quads(quads, 1, index, out);
}

/* AVX-512 has an instruction or two for each of these. */
#if LANES < 16
ALWAYS_INLINE lane_mask lane_at_most_i32(lane_i32 a, lane_i32 b) {
    return mask_not(lane_less_i32(b, a));
}

/** 0 <= value < limit. */
ALWAYS_INLINE lane_mask lane_within(lane_i32 value, int32_t limit) {
#if LANES == 1
    return (uint32_t)value < (uint32_t)limit;
#else
    return lane_less(value + INT32_MIN, limit + INT32_MIN);
#endif
}

ALWAYS_INLINE lane_mask lane_share_bits(lane_i32 a, lane_i32 b) {
    return mask_not(lane_equal(a & b, 0));
}

/** `value` where the mask is set, and zero elsewhere. */
ALWAYS_INLINE lane_i32 lane_keep(lane_mask mask, lane_i32 value) {
#if LANES == 1
    return -(int32_t)mask & value;
#else
    return mask & value;
#endif
}

/** lane_gather_quads() for those that lie side by side. */
ALWAYS_INLINE void lane_load_quads(const void *quads, lane_f32 out[4]) {
    lane_gather_quads(quads, lanes_in_order, out);
}
#endif

ALWAYS_INLINE void lane_bits_of_quads(const lane_f32 words[4], lane_i32 out[4]) {
    UNROLLED
    for (int i = 0; i < 4; i++) {
        out[i] = lane_bits_of(words[i]);
    }
}

/** lane_load_quads() for integers. */
ALWAYS_INLINE void lane_load_records(const void *records, lane_i32 out[4]) {
    lane_f32 words[4];
    lane_load_quads(records, words);
    lane_bits_of_quads(words, out);
}

/** lane_gather_quads() for integers. */
ALWAYS_INLINE void lane_gather_records(const void *records, const void *index, lane_i32 out[4]) {
    lane_f32 words[4];
    lane_gather_quads(records, index, words);
    lane_bits_of_quads(words, out);
}

/** Stores lanes that are about to be read one by one, as addresses are. */
ALWAYS_INLINE void lane_spill(void *to, lane_i32 value) {
#if LANES == 16
    lane_store_halves(to, value);
#else
    lane_store(to, value);
#endif
#if LANES > 1
    KEEP_IN_MEMORY(*(int32_t(*)[LANES])to);
#endif
}

/** lane_store_quads() for integers. */
ALWAYS_INLINE void lane_store_records(void *records, lane_i32 x, lane_i32 y, lane_i32 z,
                                      lane_i32 w) {
    lane_store_quads(records, (const lane_f32[4]){lane_from_bits(x), lane_from_bits(y),
                                                  lane_from_bits(z), lane_from_bits(w)});
}

/** The word that lies `offset` bytes after each lane's address. */
ALWAYS_INLINE lane_i32 lane_gather_at(const uint8_t *const addresses[LANES], ptrdiff_t offset) {
    int32_t words[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): an earlier pass filled them. */
        memcpy(&words[i], addresses[i] + offset, sizeof *words);
    }
    return LANE_LIST(lane_i32, LANES, words);
}

ALWAYS_INLINE lane_mask mask_first(int count) {
    return lane_less(lane_numbers(), count);
}

ALWAYS_INLINE lane_mask mask_where(bool condition) {
#if LANES == 1 || LANES == 16
    return mask_from_bits(0 - (unsigned)condition);
#else
    return lane_int(-(int32_t)condition);
#endif
}

ALWAYS_INLINE bool mask_any(lane_mask mask) {
#if LANES == 16
    return mask != 0;
#else
    return mask_bits(mask) != 0;
#endif
}

ALWAYS_INLINE bool mask_all(lane_mask mask) {
    return mask_bits(mask) == ALL_LANE_BITS;
}

ALWAYS_INLINE int mask_count(lane_mask mask) {
    return LANES == 1 ? (int)mask_bits(mask) : __builtin_popcount(mask_bits(mask));
}

ALWAYS_INLINE lane_mask mask_without(lane_mask mask, lane_mask other) {
    return mask & mask_not(other);
}

ALWAYS_INLINE lane_mask lane_nonzero(lane_i32 value) {
    return lane_share_bits(value, value);
}

ALWAYS_INLINE lane_f32 lane_abs_f32(lane_f32 value) {
#if LANES == 1
    return fabsf(value);
#else
    return lane_from_bits(lane_bits_of(value) & INT32_MAX);
#endif
}

/** lane_keep() for one number. */
ALWAYS_INLINE lane_i32 lane_flag(lane_mask mask, int32_t value) {
    return lane_keep(mask, lane_int(value));
}

ALWAYS_INLINE lane_i32 lane_shift_unsigned(lane_i32 value, int bits) {
    return (lane_i32)((lane_u32)value >> bits);
}

/** The number of the highest set bit, read off a float's exponent. So the value must be below 2^24,
 *  or have only one bit set. */
ALWAYS_INLINE lane_i32 lane_highest_bit(lane_i32 value) {
#if LANES == 1
    return 31 - __builtin_clz((uint32_t)value | 1);
#else
    return (lane_bits_of(lane_to_f32(value)) >> 23 & 0xFF) - 127;
#endif
}

ALWAYS_INLINE lane_i32 lane_lowest_bit(lane_i32 value) {
    return lane_highest_bit(value & -value);
}

/** The result must fit. */
ALWAYS_INLINE lane_i32 lane_floor(lane_f32 value) {
    const lane_i32 whole = lane_truncate(value);
    return whole - lane_flag(lane_greater(lane_to_f32(whole), value), 1);
}

ALWAYS_INLINE lane_f32 lane_dot(const lane_f32 a[3], const lane_f32 b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

ALWAYS_INLINE lane_f32 lane_largest(const lane_f32 a[3]) {
    return lane_max(lane_max(a[0], a[1]), a[2]);
}

ALWAYS_INLINE lane_f32 lane_least(const lane_f32 a[3]) {
    return lane_min(lane_min(a[0], a[1]), a[2]);
}

ALWAYS_INLINE int32_t lane_get(lane_i32 value, unsigned lane) {
    int32_t values[LANES];
    lane_store(values, value);
    return values[lane];
}

ALWAYS_INLINE uint32_t lane_bits_in_any(lane_i32 value) {
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        bits |= (uint32_t)lane_get(value, lane);
    }
    return bits;
}

#endif
