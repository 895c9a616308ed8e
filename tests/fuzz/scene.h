/* Loads a world, and checks what it loaded against what the file said of itself. */
#ifndef TESTS_FUZZ_SCENE_H
#define TESTS_FUZZ_SCENE_H

#include "fuzz/fuzz.h"

/** The low bits of `choice` pick the table and the area. */
void fuzz_scene(tuff_context *context, const uint8_t *data, size_t size, size_t choice);

#endif
