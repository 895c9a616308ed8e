/* Lanes of doubles, half as many to a vector, for sloped and turned geometry. Like lane_f32 they
 * take C's own arithmetic, and their masks take &, | and ~. */
#ifndef TUFF_SIMD_WIDE_H
#define TUFF_SIMD_WIDE_H

#include "simd/lanes.h"

#if LANES == 16
#define WIDE 8
#elif LANES == 8
#define WIDE 4
#elif LANES == 4
#define WIDE 2
#else
#define WIDE 1
#endif

/* wide_flags holds an integer in each lane. */
#if LANES == 1
typedef double wide;
typedef int64_t wide_flags, wide_mask;
#define WIDE_TEST(a, operator, predicate, b) (-(wide_mask)((a) operator(b)))
#else
typedef half_f64 wide;
typedef int64_t wide_flags __attribute__((vector_size(sizeof(wide))));
#if LANES == 16
/** A bit for each lane. As a vector, it is not promoted to an int. */
typedef uint8_t wide_mask __attribute__((vector_size(1)));
#define WIDE_TEST(a, operator, predicate, b) ((wide_mask){_mm512_cmp_pd_mask(a, b, predicate)})
#else
typedef wide_flags wide_mask;
#define WIDE_TEST(a, operator, predicate, b) ((wide_mask)((a) operator(b)))
#endif
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare. */
#define FOR_WIDE(i)                                                                                \
    UNROLLED                                                                                       \
    for (int i = 0; (i) < WIDE; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* In these, either side may be a plain number. */
#define WIDE_LIKE(a) ((a) - (wide){0})
#define wide_less(a, b) WIDE_TEST(WIDE_LIKE(a), <, _CMP_LT_OQ, WIDE_LIKE(b))
#define wide_greater(a, b) wide_less(b, a)
#define wide_at_most(a, b) WIDE_TEST(WIDE_LIKE(a), <=, _CMP_LE_OQ, WIDE_LIKE(b))
#define wide_at_least(a, b) wide_at_most(b, a)
#define wide_equal(a, b) WIDE_TEST(WIDE_LIKE(a), ==, _CMP_EQ_OQ, WIDE_LIKE(b))
#define wide_select(mask, a, b) wide_blend(mask, WIDE_LIKE(a), WIDE_LIKE(b))
#define wide_min(a, b) wide_lesser(WIDE_LIKE(a), WIDE_LIKE(b))
#define wide_max(a, b) wide_larger(WIDE_LIKE(a), WIDE_LIKE(b))

ALWAYS_INLINE wide wide_number(double value) {
    return WIDE_LIKE(value);
}

/** For values that were just worked out one by one. */
ALWAYS_INLINE wide wide_of(const double values[WIDE]) {
    return LANE_LIST(wide, WIDE, values);
}

ALWAYS_INLINE wide wide_load(const void *from) {
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE void wide_store(void *to, wide value) {
    memcpy(to, &value, sizeof value);
}

#if LANES == 1
typedef int32_t wide_i32;
typedef float wide_f32;
#define WIDE_CONVERT(value, type) ((type)(value))
#else
typedef int32_t wide_i32 __attribute__((vector_size(4 * WIDE)));
typedef float wide_f32 __attribute__((vector_size(4 * WIDE)));
#define WIDE_CONVERT(value, type) __builtin_convertvector(value, type)
#endif

/* These convert as they load or store. GCC would do it in halves. */
ALWAYS_INLINE wide wide_load_i32(const int32_t *from) {
    wide_i32 value;
    memcpy(&value, from, sizeof value);
#if LANES == 16
    return _mm512_cvtepi32_pd((__m256i)value);
#elif LANES == 8
    return SIMD(cvtepi32_pd)((simde__m128i)value);
#else
    return WIDE_CONVERT(value, wide);
#endif
}

/** The lanes of a full vector from `first`. */
ALWAYS_INLINE wide wide_of_lanes(const lane_i32 *from, int first) {
    return wide_load_i32((const int32_t *)from + first);
}

ALWAYS_INLINE wide wide_load_f32(const float *from) {
    wide_f32 value;
    memcpy(&value, from, sizeof value);
#if LANES == 16
    return _mm512_cvtps_pd((__m256)value);
#elif LANES == 8
    return SIMD(cvtps_pd)((simde__m128)value);
#else
    return WIDE_CONVERT(value, wide);
#endif
}

/** The values must fit, and lose any fraction. */
ALWAYS_INLINE void wide_store_i32(int32_t *to, wide value) {
    const wide_i32 whole = WIDE_CONVERT(value, wide_i32);
    memcpy(to, &whole, sizeof whole);
}

ALWAYS_INLINE void wide_store_f32(float *to, wide value) {
    const wide_f32 narrow = WIDE_CONVERT(value, wide_f32);
    memcpy(to, &narrow, sizeof narrow);
}

ALWAYS_INLINE wide_flags wide_load_flags(const int32_t *from) {
    wide_i32 value;
    memcpy(&value, from, sizeof value);
    return WIDE_CONVERT(value, wide_flags);
}

ALWAYS_INLINE double wide_get(wide value, int lane) {
    double values[WIDE];
    wide_store(values, value);
    return values[lane];
}

ALWAYS_INLINE void wide_put(wide *to, int lane, double value) {
    memcpy((double *)to + lane, &value, sizeof value);
}

ALWAYS_INLINE int64_t wide_get_flags(wide_flags flags, int lane) {
    int64_t values[WIDE];
    memcpy(values, &flags, sizeof flags);
    return values[lane];
}

ALWAYS_INLINE void wide_put_flags(wide_flags *to, int lane, int64_t flags) {
    memcpy((int64_t *)to + lane, &flags, sizeof flags);
}

#if LANES == 16
ALWAYS_INLINE void wide_put_mask(wide_mask *to, int lane, bool value) {
    (*to)[0] = (uint8_t)(((*to)[0] & ~(1 << lane)) | value << lane);
}
/** `flags` where the mask is set, and zero elsewhere. */
ALWAYS_INLINE wide_flags wide_keep(wide_mask mask, wide_flags flags) {
    return (wide_flags)_mm512_maskz_mov_epi64(mask[0], (simd_int)flags);
}
ALWAYS_INLINE wide_mask wide_nonzero(wide_flags flags) {
    return (wide_mask){_mm512_test_epi64_mask((simd_int)flags, (simd_int)flags)};
}
ALWAYS_INLINE wide_mask wide_where(bool condition) {
    return (wide_mask){(uint8_t)-condition};
}
#else
ALWAYS_INLINE void wide_put_mask(wide_mask *to, int lane, bool value) {
    wide_put_flags(to, lane, -(int64_t)value);
}
ALWAYS_INLINE wide_flags wide_keep(wide_mask mask, wide_flags flags) {
    return mask & flags;
}
ALWAYS_INLINE wide_mask wide_nonzero(wide_flags flags) {
    return WIDE_TEST(flags, !=, _CMP_NEQ_OQ, 0);
}
ALWAYS_INLINE wide_mask wide_where(bool condition) {
    return (wide_mask){0} - (int64_t)condition;
}
#endif

/** wide_keep() for one number. */
ALWAYS_INLINE wide_flags wide_flag(wide_mask mask, int64_t flags) {
    return wide_keep(mask, flags - (wide_flags){0});
}

#if LANES == 1
ALWAYS_INLINE wide wide_blend(wide_mask mask, wide a, wide b) {
    return mask ? a : b;
}
ALWAYS_INLINE wide wide_lesser(wide a, wide b) {
    return a < b ? a : b;
}
ALWAYS_INLINE wide wide_larger(wide a, wide b) {
    return a > b ? a : b;
}
ALWAYS_INLINE wide wide_abs(wide a) {
    return fabs(a);
}
ALWAYS_INLINE wide wide_sqrt(wide a) {
    return sqrt(a);
}
ALWAYS_INLINE unsigned wide_bits(wide_mask mask) {
    return (unsigned)mask & 1;
}
#else
ALWAYS_INLINE wide wide_blend(wide_mask mask, wide a, wide b) {
#if LANES == 16
    return SIMD(mask_blend_pd)(mask[0], b, a);
#else
    return (wide)SIMD(blendv_pd)((simd_double)b, (simd_double)a, (simd_double)mask);
#endif
}
ALWAYS_INLINE wide wide_lesser(wide a, wide b) {
#if defined(__x86_64__) || defined(__wasm__)
    return (wide)SIMD(min_pd)((simd_double)a, (simd_double)b);
#else
    return wide_blend(wide_less(a, b), a, b);
#endif
}
ALWAYS_INLINE wide wide_larger(wide a, wide b) {
#if defined(__x86_64__) || defined(__wasm__)
    return (wide)SIMD(max_pd)((simd_double)a, (simd_double)b);
#else
    return wide_blend(wide_greater(a, b), a, b);
#endif
}
ALWAYS_INLINE wide wide_abs(wide a) {
    return (wide)((wide_flags)a & INT64_MAX);
}
ALWAYS_INLINE wide wide_sqrt(wide a) {
    return (wide)SIMD(sqrt_pd)((simd_double)a);
}
ALWAYS_INLINE unsigned wide_bits(wide_mask mask) {
#if LANES == 16
    return mask_bits(mask[0]);
#else
    return (unsigned)SIMD(movemask_pd)((simd_double)mask);
#endif
}
#endif

ALWAYS_INLINE bool wide_any(wide_mask mask) {
#if LANES == 16
    return mask[0] != 0;
#else
    return wide_bits(mask) != 0;
#endif
}

/** To the nearest multiple of a power of two, and the even one on a tie. */
ALWAYS_INLINE wide wide_round(wide value, double unit) {
    return value + 0x1.8p52 * unit - 0x1.8p52 * unit;
}

/** grid_nearest() in lanes. */
ALWAYS_INLINE wide wide_on_grid(wide value) {
    return wide_round(value, GRID_STEP);
}

ALWAYS_INLINE wide wide_dot(const wide a[3], const wide b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** The low 32 bits of each of a full vector's doubles. */
ALWAYS_INLINE lane_i32 lane_low_words(const wide halves[LANES / WIDE]) {
#if LANES == 1
    return lane_load(halves);
#elif !defined(__clang__)
    /* GCC would take the words out one by one. */
    return __builtin_shuffle((lane_i32)halves[0], (lane_i32)halves[1], lane_numbers() * 2);
#else
    int32_t words[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        words[i] = ((lane_i32)halves[i / WIDE])[i % WIDE * 2];
    }
    return LANE_LIST(lane_i32, LANES, words);
#endif
}

/** Some lanes of a full vector, picked out to be worked on as doubles. The last is repeated to fill
 *  the places that are left. */
typedef struct wide_pick {
    int32_t lane[LANES];
    int count;
    unsigned bits;
} wide_pick;

/** Takes up to WIDE of the lanes whose bits are set. There must be one. */
ALWAYS_INLINE wide_pick pick_lanes(unsigned *bits) {
    wide_pick pick = {0};
#if LANES >= 8
    pick.count = (int)min_i64(__builtin_popcount(*bits), WIDE);
    lane_pack(pick.lane, lane_numbers(), lane_packing_of(mask_from_bits(*bits)));
    lane_store(pick.lane,
               lane_permute(lane_load(pick.lane), lane_min(lane_numbers(), pick.count - 1)));
    pick.bits = *bits & ((2u << pick.lane[WIDE - 1]) - 1);
    *bits ^= pick.bits;
#else
    int lane = 0;
    FOR_WIDE(i) {
        lane = *bits ? __builtin_ctz(*bits) : lane;
        pick.lane[i] = lane;
        pick.count += *bits != 0;
        *bits &= *bits - 1;
    }
#endif
    return pick;
}

ALWAYS_INLINE wide wide_from_i32(const lane_i32 *from, const wide_pick *pick) {
#if LANES >= 8
    return lower_half_from_i32(lane_permute(*from, lane_load(pick->lane)));
#else
    double values[WIDE];
    FOR_WIDE(i) {
        int32_t value;
        memcpy(&value, (const int32_t *)from + pick->lane[i], sizeof value);
        values[i] = value;
    }
    return wide_of(values);
#endif
}

ALWAYS_INLINE wide wide_from_f32(const lane_f32 *from, const wide_pick *pick) {
#if LANES >= 8
    return lower_half_from_f32(
        lane_from_bits(lane_permute(lane_load(from), lane_load(pick->lane))));
#else
    double values[WIDE];
    FOR_WIDE(i) {
        float value;
        memcpy(&value, (const float *)from + pick->lane[i], sizeof value);
        values[i] = value;
    }
    return wide_of(values);
#endif
}

/** The bits, in the full vector, of the picked lanes where the mask is set. */
ALWAYS_INLINE unsigned unpick_bits(wide_mask mask, const wide_pick *pick) {
#if LANES == 16
    return _pdep_u32(wide_bits(mask), pick->bits);
#else
    const unsigned set = wide_bits(mask);
    unsigned bits = 0;
    FOR_WIDE(i) {
        bits |= (set >> i & 1) << pick->lane[i];
    }
    return bits;
#endif
}

/** Double number `index` after each lane's address. */
ALWAYS_INLINE wide wide_gather_at(const double *const addresses[WIDE], int index) {
    double values[WIDE];
    FOR_WIDE(i) {
        values[i] = addresses[i][index];
    }
    return wide_of(values);
}

/** The first four doubles at each lane's address, such as a plane. */
ALWAYS_INLINE void wide_gather_quads(const double *const addresses[WIDE], wide out[4]) {
#if LANES >= 8
    half_gather_quads(addresses, out);
#else
    UNROLLED
    for (int i = 0; i < 4; i++) {
        out[i] = wide_gather_at(addresses, i);
    }
#endif
}

#endif
