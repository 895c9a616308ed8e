/* Layer sets and the five rules, for one item at a time. */
#include "tuff/layers.h"

#include "base/context.h"

tuff_layers tuff_layers_from_bits(uint32_t bits) {
    return bits;
}

uint32_t tuff_layers_bits(tuff_layers layers) {
    return layers;
}

bool tuff_layers_intersect(tuff_layers a, tuff_layers b) {
    return (a & b) != 0;
}

tuff_status tuff_layers_one(tuff_context *context, int number, tuff_layers *out) {
    return tuff_layers_with(context, &number, 1, out);
}

tuff_status tuff_layers_with(tuff_context *context, const int *numbers, size_t count,
                             tuff_layers *out) {
    return tuff_layers_pushed(context, TUFF_LAYERS_NONE, numbers, count, out);
}

tuff_status tuff_layers_without(tuff_context *context, const int *numbers, size_t count,
                                tuff_layers *out) {
    return tuff_layers_popped(context, TUFF_LAYERS_ALL, numbers, count, out);
}

tuff_status tuff_layers_push(tuff_context *context, tuff_layers *layers, const int *numbers,
                             size_t count) {
    REQUIRE(context, layers);
    return tuff_layers_pushed(context, *layers, numbers, count, layers);
}

tuff_status tuff_layers_pop(tuff_context *context, tuff_layers *layers, const int *numbers,
                            size_t count) {
    REQUIRE(context, layers);
    return tuff_layers_popped(context, *layers, numbers, count, layers);
}

tuff_status tuff_layers_pushed(tuff_context *context, tuff_layers layers, const int *numbers,
                               size_t count, tuff_layers *out) {
    REQUIRE(context, out);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(context, numbers);
        if (numbers[i] < 1 || numbers[i] > 32) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "there is no layer %d: layers are numbered 1 to 32", numbers[i]);
        }
        layers |= (tuff_layers)1 << (numbers[i] - 1);
    }
    *out = layers;
    return TUFF_OK;
}

tuff_status tuff_layers_popped(tuff_context *context, tuff_layers layers, const int *numbers,
                               size_t count, tuff_layers *out) {
    REQUIRE(context, out);
    tuff_layers listed = TUFF_LAYERS_NONE;
    TRY(tuff_layers_with(context, numbers, count, &listed));
    *out = layers & ~listed;
    return TUFF_OK;
}

/** A mask of all ignores even a thing that is on no layer. */
static bool lets_through(tuff_layers mask, tuff_layers layers) {
    return mask != TUFF_LAYERS_ALL && !(mask & layers);
}

bool tuff_physics_accepts(tuff_layers layers, tuff_layers mask, tuff_layers other_layers,
                          tuff_layers other_mask) {
    return lets_through(mask, other_layers) && lets_through(other_mask, layers);
}

bool tuff_query_accepts(tuff_layers layers, tuff_layers mask, tuff_layers collider_layers) {
    return (layers & collider_layers) && !(mask & collider_layers);
}

bool tuff_render_accepts(tuff_layers render_mask, tuff_layers render_layers) {
    return !(render_mask & render_layers);
}

bool tuff_audio_accepts(tuff_layers audio_mask, tuff_layers audio_layer) {
    return lets_through(audio_mask, audio_layer);
}

bool tuff_blend_accepts(bool enabled, tuff_layers layers, tuff_layers mask,
                        tuff_layers target_layers) {
    return enabled && layers != TUFF_LAYERS_NONE && lets_through(mask, target_layers);
}
