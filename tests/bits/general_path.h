/* A back end for comparison, which leaves every row to the general path. */
#ifndef TESTS_BITS_GENERAL_PATH_H
#define TESTS_BITS_GENERAL_PATH_H

#include "tuff/context.h"

/** Lasts until the context's back end is next set. */
void use_general_path(tuff_context *context);

#endif
