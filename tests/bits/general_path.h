/* Lets a test compare the short cuts with the whole pipeline. */
#ifndef TESTS_BITS_GENERAL_PATH_H
#define TESTS_BITS_GENERAL_PATH_H

#include "tuff/context.h"

/** Turns the short cuts for plain cubes off, or on again. */
void use_general_path(tuff_context *context, bool wanted);

#endif
