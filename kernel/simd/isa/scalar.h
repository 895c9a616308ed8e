/* One lane, in plain C. The comments here say what each primitive means on every back end. */
#ifndef TUFF_SIMD_ISA_SCALAR_H
#define TUFF_SIMD_ISA_SCALAR_H

#define LANE_BACKEND scalar
#define LANES 1
#define LANE_BYTES 8

typedef int32_t lane_i32;
typedef uint32_t lane_u32;
typedef float lane_f32;
/** 0 or 1. */
typedef uint32_t lane_mask;
typedef uint32_t lane_packing;

ALWAYS_INLINE unsigned mask_bits(lane_mask mask) {
    return mask;
}
ALWAYS_INLINE lane_mask mask_from_bits(unsigned bits) {
    return bits & 1;
}
ALWAYS_INLINE lane_mask mask_not(lane_mask mask) {
    return mask ^ 1;
}
ALWAYS_INLINE lane_mask lane_less_i32(lane_i32 a, lane_i32 b) {
    return a < b;
}
ALWAYS_INLINE lane_mask lane_equal_i32(lane_i32 a, lane_i32 b) {
    return a == b;
}
ALWAYS_INLINE lane_mask lane_less_f32(lane_f32 a, lane_f32 b) {
    return a < b;
}
ALWAYS_INLINE lane_mask lane_at_most_f32(lane_f32 a, lane_f32 b) {
    return a <= b;
}
ALWAYS_INLINE lane_mask lane_equal_f32(lane_f32 a, lane_f32 b) {
    return a == b;
}

/** `a` where the mask is set, else `b`. Written without a branch, which would often be
 * mispredicted. */
ALWAYS_INLINE lane_i32 lane_select_i32(lane_mask mask, lane_i32 a, lane_i32 b) {
    return b ^ ((a ^ b) & -(int32_t)mask);
}

ALWAYS_INLINE lane_f32 lane_select_f32(lane_mask mask, lane_f32 a, lane_f32 b) {
    union {
        float number;
        int32_t bits;
    } first = {a}, second = {b};
    first.bits = lane_select_i32(mask, first.bits, second.bits);
    return first.number;
}

ALWAYS_INLINE lane_i32 lane_min_i32(lane_i32 a, lane_i32 b) {
    return a < b ? a : b;
}
ALWAYS_INLINE lane_i32 lane_max_i32(lane_i32 a, lane_i32 b) {
    return a > b ? a : b;
}
ALWAYS_INLINE lane_i32 lane_abs_i32(lane_i32 a) {
    return a < 0 ? -a : a;
}
ALWAYS_INLINE lane_f32 lane_min_f32(lane_f32 a, lane_f32 b) {
    return a < b ? a : b;
}
ALWAYS_INLINE lane_f32 lane_max_f32(lane_f32 a, lane_f32 b) {
    return a > b ? a : b;
}
ALWAYS_INLINE lane_f32 lane_sqrt(lane_f32 a) {
    return sqrtf(a);
}
ALWAYS_INLINE lane_f32 lane_to_f32(lane_i32 a) {
    return (float)a;
}

/** Towards zero. The result must fit. */
ALWAYS_INLINE lane_i32 lane_truncate(lane_f32 a) {
    return (int32_t)a;
}
/** To the nearest, and the even one on a tie. The result must fit. */
ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (int32_t)__builtin_lrintf(a);
}
/** 1 << number, for numbers from 0 to 31. Any other gives junk. */
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    return (int32_t)(1u << (number & 31));
}

/** The word at each byte offset, which need not be aligned. */
ALWAYS_INLINE lane_i32 lane_gather_bytes(const void *base, lane_i32 offset) {
    int32_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

ALWAYS_INLINE lane_i32 lane_gather(const void *words, lane_i32 index) {
    int32_t word;
    memcpy(&word, (const int32_t *)words + index, sizeof word);
    return word;
}

/** Reads the four words that each lane's index names, such as a plane, and spreads them over four
 *  vectors. That is much quicker than four gathers. An index counts in `spacing` quads. */
ALWAYS_INLINE void lane_gather_spaced_quads(const void *quads, size_t spacing,
                                            const int32_t index[LANES], lane_f32 out[4]) {
    const float *words = quads;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        memcpy(&out[i], words + (size_t)index[0] * spacing * 4 + i, sizeof *out);
    }
}

/** The reverse: writes LANES quads side by side. */
ALWAYS_INLINE void lane_store_quads(void *quads, const lane_f32 words[4]) {
    memcpy(quads, words, 4 * sizeof *words);
}

/** lane_pack() writes the mask's lanes side by side, and may write junk up to LANES words in all.
 */
ALWAYS_INLINE lane_packing lane_packing_of(lane_mask mask) {
    return mask;
}

ALWAYS_INLINE void lane_pack(void *to, lane_i32 value, lane_packing packing) {
    (void)packing;
    memcpy(to, &value, sizeof value);
}

/** The values must fit. */
ALWAYS_INLINE void lane_store_u8(uint8_t *to, lane_i32 value) {
    *to = (uint8_t)value;
}

ALWAYS_INLINE void lane_store_u16(uint16_t *to, lane_i32 value) {
    uint16_t narrow = (uint16_t)value;
    memcpy(to, &narrow, sizeof narrow);
}

/** A bit for each of LANE_BYTES list entries whose X lies outside a range. Each end of that is
 * given in all four bytes of a word. */
ALWAYS_INLINE uint32_t lane_reject_entries(const uint8_t *entries, int32_t lows, int32_t highs) {
    const uint64_t ones = 0x0101010101010101u, twice = 0x100000001u;
    uint64_t x;
    memcpy(&x, entries, sizeof x);
    x &= DIM_MASK * ones;
    /* A difference below zero borrows its byte's top bit, and the product gathers those bits. */
    x = ~((x + 128 * ones - (uint32_t)lows * twice) & ((uint32_t)highs * twice + 128 * ones - x));
    return (uint32_t)((x >> 7 & ones) * 0x0102040810204080u >> 56);
}

/** Rounds doubles down. NaN and whatever does not fit give INT32_MIN or INT32_MAX. */
ALWAYS_INLINE lane_i32 lane_floor_f64(const void *from) {
    double value;
    memcpy(&value, from, sizeof value);
    return fabs(value) < INT32_MAX ? (int32_t)floor_i64(value) : INT32_MIN;
}

/** Splits coordinates into a signed chunk and a place in it on the grid. NaN and anything outside
 * the world get a chunk within 32 of INT32_MIN or INT32_MAX. */
ALWAYS_INLINE void lane_split_f64(const void *from, lane_i32 *chunk, lane_i32 *local) {
    double value;
    memcpy(&value, from, sizeof value);
    int64_t at = fabs(value) < (double)WORLD_CELLS ? grid_floor(value) : -WORLD_CELLS * GRID_ONE;
    *chunk = (int32_t)(at >> (GRID_BITS + DIM_BITS));
    *local = (int32_t)(at & (DIM * GRID_ONE - 1));
}

/** The reverse, for the mask's lanes. `local` may lie outside its chunk. */
ALWAYS_INLINE void lane_join_f64(void *to, lane_mask mask, lane_i32 chunk, lane_i32 local) {
    if (mask) {
        double value = (double)((int64_t)chunk * DIM * GRID_ONE + local) * GRID_STEP;
        memcpy(to, &value, sizeof value);
    }
}

ALWAYS_INLINE lane_i32 lane_load_u8(const uint8_t *from) {
    return *from;
}

/** Each lane plus all those before it. */
ALWAYS_INLINE lane_i32 lane_running_sum(lane_i32 value) {
    return value;
}

/** The last lane, in every lane. */
ALWAYS_INLINE lane_i32 lane_last(lane_i32 value) {
    return value;
}

#endif
