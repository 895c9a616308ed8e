/* The stored form of a plane test, as the loader and the writer both know it. */
#ifndef TUFF_SHAPE_BYTECODE_H
#define TUFF_SHAPE_BYTECODE_H

#include <stddef.h>
#include <stdint.h>

enum {
    FLAG_ABOVE_HITS = 0x8000,
    FLAG_BELOW_HITS = 0x4000,
    FLAG_OFFSET_LAST = 0x2000,
    TYPE_BITS = 0x1FFF,
    TYPE_MISS = 0x0802,
    TYPE_HIT = 0x0803,
    LONGEST_JUMP = 0xFFFF,
    TEST_TYPE_COUNT = 7
};

#define FLOAT_BITS_ONE 0x3F800000u
#define FLOAT_BITS_INFINITY 0x7F800000u
#define FLOAT_BITS_SIGN 0x80000000u

/** A bridge carries a jump further. Its test, x > -infinity, is true of every point, so the side
 *  below can be a hit, which needs no further bytes. */
#define BRIDGE_PLANE_BITS                                                                          \
    { FLOAT_BITS_ONE, 0, 0, FLOAT_BITS_SIGN | FLOAT_BITS_INFINITY }

/** A test stores a coefficient for each of `stored_axes` (bit 0 is X), then its distance. On
 *  `unit_axes` the coefficient is 1, and elsewhere 0. */
typedef struct test_type {
    uint16_t type;
    uint8_t stored_axes, unit_axes;
    uint8_t parameter_count;
} test_type;

/** Shortest first. */
static inline test_type test_type_at(size_t index) {
    static const test_type types[TEST_TYPE_COUNT] = {
        {0x1000, 0, 1, 1}, {0x1400, 0, 2, 1}, {0x1800, 0, 4, 1}, {0x0001, 3, 0, 3},
        {0x0002, 6, 0, 3}, {0x0003, 5, 0, 3}, {0x0000, 7, 0, 4}};
    return types[index];
}

#endif
