/* The oracle's own reading of shape bytecode. It trusts its input. */
#ifndef TESTS_ORACLE_BYTECODE_H
#define TESTS_ORACLE_BYTECODE_H

#include <stdint.h>

#include "oracle/convex.h"

#define SOLID_MAX_PIECES 16

/** A union of convex pieces. They point into `hulls`, so it cannot be copied. */
typedef struct oracle_solid {
    size_t count;
    convex pieces[SOLID_MAX_PIECES];
    hull *hulls;
} oracle_solid;

/** Interprets the program for one point. */
bool bytecode_holds(const uint8_t *program, vec point);
/** One piece for each path that ends in a hit, clipped to a box. Free `out->hulls` afterwards. */
void bytecode_cut(const uint8_t *program, vec min, vec max, oracle_solid *out);

#endif
