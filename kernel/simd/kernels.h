/* The table of functions that each back end provides. Each is written once, in a *_lanes.c file,
 * and expects the standard floating-point mode. */
#ifndef TUFF_SIMD_KERNELS_H
#define TUFF_SIMD_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct chunk_blocks;
struct coarse_box;
struct entity_group;
struct list_sink;
struct tuff_entities;

/** Returns false to end a search. */
typedef bool (*row_visitor)(void *user, uint32_t row);

/* `void *job` is a struct in the kernel's own header. */
#define TUFF_KERNELS(X)                                                                            \
    X(void, filter_layers, (const void *job, size_t first, int count))                             \
    X(void, test_shape_points, (const void *job, size_t first, int count))                         \
    X(void, cast_shape_rays, (const void *job, size_t first, int count))                           \
    X(void, overlap_tile, (const void *job, size_t first, int count))                              \
    X(void, cast_tile, (const void *job, size_t first, int count))                                 \
    X(int, scan_list,                                                                              \
      (const struct chunk_blocks *blocks, const int low[3], const int high[3], uint16_t *cells))   \
    X(size_t, survey_entities, (struct tuff_entities * entities))                                  \
    X(void, key_group, (struct tuff_entities * entities, const struct entity_group *group))        \
    X(void, sort_group, (struct tuff_entities * entities, const struct entity_group *group))       \
    X(bool, search_group,                                                                          \
      (const struct tuff_entities *entities, const struct entity_group *group,                     \
       const struct coarse_box *box, row_visitor visit, void *user))                               \
    X(void, pair_group,                                                                            \
      (const struct tuff_entities *entities, const struct entity_group *group, uint32_t first,     \
       int count, struct list_sink *sink))                                                         \
    X(void, cull_entities, (const void *job, size_t first, int count, struct list_sink *sink))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type, a name and a parameter list.
 */
#define KERNEL_FIELD(result, name, parameters) result(*name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct tuff_kernels {
    const char *name;
    TUFF_KERNELS(KERNEL_FIELD)
} tuff_kernels;

extern const tuff_kernels tuff_kernels_scalar, tuff_kernels_sse4, tuff_kernels_neon,
    tuff_kernels_avx2, tuff_kernels_avx512;

#endif
