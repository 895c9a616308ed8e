/* Every compiler extension that the kernel uses, apart from vector types. */
#ifndef TUFF_BASE_COMPILER_H
#define TUFF_BASE_COMPILER_H

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Tuff reads its occupancy bytes a word at a time, and needs a little-endian CPU"
#endif

/* A build that turns inlining off, as -O0 does, wants to be quick to compile or to debug. */
#if defined(__NO_INLINE__)
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define NOINLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/** Before a short loop, so that arrays indexed by its counter can stay in registers. */
#define UNROLLED _Pragma("GCC unroll 32")

/** Makes the compiler keep a local array in memory. Loading its elements back is quicker than
 * taking them out of a vector register one by one. */
#define KEEP_IN_MEMORY(array) __asm__("" : "+m"(array))
/** Makes it read memory again. */
#define FORGET_MEMORY() __asm__("" ::: "memory")
/** Keeps a number in a scalar register, so that the compiler builds no vector out of such numbers.
 */
#define KEEP_SCALAR(value) __asm__("" : "+r"(value))

#endif
