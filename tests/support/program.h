/* Writes small bytecode programs without the kernel's writer. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include "support/common.h"

typedef struct program {
    size_t size;
    uint8_t bytes[512];
} program;

/** The solid below all the planes. */
program program_convex(const tuff_plane *planes, size_t count);
/** A tree of sloped planes through the unit cell, in every encoding that the format has. */
program program_random(generator *g);
tuff_shape *program_load(tuff_context *context, const program *code);

#endif
