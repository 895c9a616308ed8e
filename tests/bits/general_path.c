#include "bits/general_path.h"

#include "base/context.h"

void use_general_path(tuff_context *context, bool wanted) {
    context->skips_short_cuts = wanted;
}
