#include "query/layer_filter.h"

#include "base/tasks.h"
#include "batch/arrays.h"
#include "simd/kernels.h"

#define FILTER_GRAIN 128

static tuff_status run_filter(tuff_context *context, layer_filter filter, const tuff_layers *layers,
                              size_t count, uint8_t *accepted) {
    REQUIRE(context, context);
    TRY(tuff_check_row_count(context, count));
    if (count > 0 && (!layers || !accepted)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the array of %s is NULL",
                    layers ? "results" : "layers");
    }
    filter.other_layers = layers;
    filter.accepted = accepted;
    tuff_run_tiles(context, count, FILTER_GRAIN, context->kernels->filter_layers, &filter);
    return TUFF_OK;
}

tuff_status tuff_physics_filter(tuff_context *context, tuff_layers layers, tuff_layers mask,
                                const tuff_layers *other_layers, const tuff_layers *other_masks,
                                size_t count, uint8_t *accepted) {
    if (count > 0) {
        REQUIRE(context, other_masks);
    }
    layer_filter filter = {.possible = mask != TUFF_LAYERS_ALL,
                           .layers = layers,
                           .mask = mask,
                           .other_masks = other_masks};
    return run_filter(context, filter, other_layers, count, accepted);
}

tuff_status tuff_query_filter(tuff_context *context, tuff_layers layers, tuff_layers mask,
                              const tuff_layers *collider_layers, size_t count, uint8_t *accepted) {
    layer_filter filter = {.possible = true, .needs_match = true, .layers = layers, .mask = mask};
    return run_filter(context, filter, collider_layers, count, accepted);
}

tuff_status tuff_render_filter(tuff_context *context, tuff_layers render_mask,
                               const tuff_layers *render_layers, size_t count, uint8_t *accepted) {
    layer_filter filter = {.possible = true, .mask = render_mask};
    return run_filter(context, filter, render_layers, count, accepted);
}

tuff_status tuff_audio_filter(tuff_context *context, tuff_layers audio_mask,
                              const tuff_layers *audio_layers, size_t count, uint8_t *accepted) {
    layer_filter filter = {.possible = audio_mask != TUFF_LAYERS_ALL, .mask = audio_mask};
    return run_filter(context, filter, audio_layers, count, accepted);
}

tuff_status tuff_blend_filter(tuff_context *context, bool enabled, tuff_layers layers,
                              tuff_layers mask, const tuff_layers *target_layers, size_t count,
                              uint8_t *accepted) {
    layer_filter filter = {.possible = tuff_blend_accepts(enabled, layers, mask, TUFF_LAYERS_NONE),
                           .mask = mask};
    return run_filter(context, filter, target_layers, count, accepted);
}
