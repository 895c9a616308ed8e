/* 32-bit layer sets, their text form, and the five rules that use them.
 *
 * Layers say what a thing is. A MASK LISTS WHAT TO IGNORE, the reverse of most engines. Masks
 * default to none and layers to all, so any non-empty mask ignores a default entity.
 * Nothing here keeps state: every call is safe on any thread. */
#ifndef TUFF_LAYERS_H
#define TUFF_LAYERS_H

#include "tuff/types.h"

/** A set of layers. They are numbered 1 to 32, and layer n is bit n - 1. */
typedef uint32_t tuff_layers;

#define TUFF_LAYERS_NONE ((tuff_layers)0)
#define TUFF_LAYERS_ALL ((tuff_layers)0xFFFFFFFFu)
/** Layer 32, where block parts are by default. */
#define TUFF_LAYERS_WORLD ((tuff_layers)0x80000000u)

/** A constant set, as in TUFF_LAYERS(1, 32). A number outside 1 to 32 fails to compile. */
#define TUFF_LAYERS(...)                                                                           \
    ((tuff_layers)TUFF_LAYER_BITS_(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , ,  \
                                   , , , , , , , ))
/** Every layer but these, as a constant. */
#define TUFF_LAYERS_WITHOUT(...) ((tuff_layers)~TUFF_LAYERS(__VA_ARGS__))

/* How the macros work: the list is padded with empty arguments, whose text has size 1. */
#define TUFF_LAYER_BITS_(l1, l2, l3, l4, l5, l6, l7, l8, l9, l10, l11, l12, l13, l14, l15, l16,    \
                         l17, l18, l19, l20, l21, l22, l23, l24, l25, l26, l27, l28, l29, l30,     \
                         l31, l32, extra, ...)                                                     \
    (TUFF_LAYER_BIT_(l1) | TUFF_LAYER_BIT_(l2) | TUFF_LAYER_BIT_(l3) | TUFF_LAYER_BIT_(l4) |       \
     TUFF_LAYER_BIT_(l5) | TUFF_LAYER_BIT_(l6) | TUFF_LAYER_BIT_(l7) | TUFF_LAYER_BIT_(l8) |       \
     TUFF_LAYER_BIT_(l9) | TUFF_LAYER_BIT_(l10) | TUFF_LAYER_BIT_(l11) | TUFF_LAYER_BIT_(l12) |    \
     TUFF_LAYER_BIT_(l13) | TUFF_LAYER_BIT_(l14) | TUFF_LAYER_BIT_(l15) | TUFF_LAYER_BIT_(l16) |   \
     TUFF_LAYER_BIT_(l17) | TUFF_LAYER_BIT_(l18) | TUFF_LAYER_BIT_(l19) | TUFF_LAYER_BIT_(l20) |   \
     TUFF_LAYER_BIT_(l21) | TUFF_LAYER_BIT_(l22) | TUFF_LAYER_BIT_(l23) | TUFF_LAYER_BIT_(l24) |   \
     TUFF_LAYER_BIT_(l25) | TUFF_LAYER_BIT_(l26) | TUFF_LAYER_BIT_(l27) | TUFF_LAYER_BIT_(l28) |   \
     TUFF_LAYER_BIT_(l29) | TUFF_LAYER_BIT_(l30) | TUFF_LAYER_BIT_(l31) | TUFF_LAYER_BIT_(l32) |   \
     TUFF_LAYER_CHECK_(sizeof(#extra) == 1))
/* NOLINTBEGIN(bugprone-macro-parentheses): `n` may be empty. */
#define TUFF_LAYER_BIT_(n)                                                                         \
    (TUFF_LAYER_CHECK_(sizeof(#n) == 1 || ((n + 0) >= 1 && (n + 0) <= 32)) |                       \
     (tuff_layers)(sizeof(#n) > 1) << (((n + 0) + 31) & 31))
/* NOLINTEND(bugprone-macro-parentheses) */
#ifdef __cplusplus
extern "C++" {
template <bool valid> struct tuff_layer_check_ {
    static_assert(valid, "layers are numbered 1 to 32");
    static const tuff_layers zero = 0;
};
}
#define TUFF_LAYER_CHECK_(valid) (tuff_layer_check_<(valid)>::zero)
#else
#define TUFF_LAYER_CHECK_(valid)                                                                   \
    ((tuff_layers)(0 * sizeof(struct { int layers_are_numbered_1_to_32 : (valid) ? 1 : -1; })))
#endif

TUFF_API tuff_layers tuff_layers_from_bits(uint32_t bits);
TUFF_API uint32_t tuff_layers_bits(tuff_layers layers);
TUFF_API bool tuff_layers_intersect(tuff_layers a, tuff_layers b);

/* These take layer numbers at run time. One outside 1 to 32 is an error and leaves the result as it
 * was. `context` only receives the message, and may be NULL. */

/** The set of one layer. */
TUFF_API tuff_status tuff_layers_one(tuff_context *context, int number, tuff_layers *out);
/** The listed layers. */
TUFF_API tuff_status tuff_layers_with(tuff_context *context, const int *numbers, size_t count,
                                      tuff_layers *out);
/** Every layer but the listed ones. */
TUFF_API tuff_status tuff_layers_without(tuff_context *context, const int *numbers, size_t count,
                                         tuff_layers *out);
/** Adds the listed layers in place. */
TUFF_API tuff_status tuff_layers_push(tuff_context *context, tuff_layers *layers,
                                      const int *numbers, size_t count);
/** Removes the listed layers in place. */
TUFF_API tuff_status tuff_layers_pop(tuff_context *context, tuff_layers *layers, const int *numbers,
                                     size_t count);
/** A copy with the listed layers added. */
TUFF_API tuff_status tuff_layers_pushed(tuff_context *context, tuff_layers layers,
                                        const int *numbers, size_t count, tuff_layers *out);
/** A copy with the listed layers removed. */
TUFF_API tuff_status tuff_layers_popped(tuff_context *context, tuff_layers layers,
                                        const int *numbers, size_t count, tuff_layers *out);

/** Reads `all`, `none`, `[1, 2]`, `only(1, 2)`, `without(1)`, or either call around a list, from
 *  `size` bytes of text. Case and spaces do not matter, and a layer may be written `2.0`. */
TUFF_API tuff_status tuff_layers_parse(tuff_context *context, const char *text, size_t size,
                                       tuff_layers *out);

/** Room for any set as text, with its terminator. */
#define TUFF_LAYERS_TEXT_SIZE 96
/** Writes text that parses back to the same set, and returns its length. */
TUFF_API size_t tuff_layers_format(tuff_layers layers, char text[TUFF_LAYERS_TEXT_SIZE]);

/** Two colliders interact when neither mask meets the other's layers, and neither mask is all. */
TUFF_API bool tuff_physics_accepts(tuff_layers layers, tuff_layers mask, tuff_layers other_layers,
                                   tuff_layers other_mask);
/** A query hits a collider when its layers meet the collider's and its mask does not. */
TUFF_API bool tuff_query_accepts(tuff_layers layers, tuff_layers mask, tuff_layers collider_layers);
/** A camera draws a thing when its mask does not meet the thing's layers. */
TUFF_API bool tuff_render_accepts(tuff_layers render_mask, tuff_layers render_layers);
/** A wall or listener applies to a sound when its mask does not meet the sound's layers, and is not
 *  all. */
TUFF_API bool tuff_audio_accepts(tuff_layers audio_mask, tuff_layers audio_layer);
/** A mesh blends with a target when it is enabled, has layers of its own, and its mask is not all
 *  and does not meet the target's layers. */
TUFF_API bool tuff_blend_accepts(bool enabled, tuff_layers layers, tuff_layers mask,
                                 tuff_layers target_layers);

/* The same rules for one thing against `count` others, on vector code. Each writes 1 or 0 to
 * `accepted[i]`. These need a context, and follow its thread rule. */

TUFF_API tuff_status tuff_physics_filter(tuff_context *context, tuff_layers layers,
                                         tuff_layers mask, const tuff_layers *other_layers,
                                         const tuff_layers *other_masks, size_t count,
                                         uint8_t *accepted);
TUFF_API tuff_status tuff_query_filter(tuff_context *context, tuff_layers layers, tuff_layers mask,
                                       const tuff_layers *collider_layers, size_t count,
                                       uint8_t *accepted);
TUFF_API tuff_status tuff_render_filter(tuff_context *context, tuff_layers render_mask,
                                        const tuff_layers *render_layers, size_t count,
                                        uint8_t *accepted);
TUFF_API tuff_status tuff_audio_filter(tuff_context *context, tuff_layers audio_mask,
                                       const tuff_layers *audio_layers, size_t count,
                                       uint8_t *accepted);
TUFF_API tuff_status tuff_blend_filter(tuff_context *context, bool enabled, tuff_layers layers,
                                       tuff_layers mask, const tuff_layers *target_layers,
                                       size_t count, uint8_t *accepted);

#endif
