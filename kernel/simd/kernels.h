/* The table of functions that each back end provides. Each is written once, in a *_lanes.c file,
 * and expects the standard floating-point mode. */
#ifndef TUFF_SIMD_KERNELS_H
#define TUFF_SIMD_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct entity_group;
struct entity_index;
struct left_moves;
struct list_sink;
struct row_survey;
struct small_world;
struct sort_job;
struct tuff_entities;
struct tuff_world;

/* `void *job` is a struct in the kernel's own header. */
#define TUFF_KERNELS(X)                                                                            \
    X(void, filter_layers, (const void *job, size_t first, int count))                             \
    X(void, test_shape_points, (const void *job, size_t first, int count))                         \
    X(void, cast_shape_rays, (const void *job, size_t first, int count))                           \
    X(void, overlap_tile, (const void *job, size_t first, int count))                              \
    X(void, cast_tile, (const void *job, size_t first, int count))                                 \
    X(void, copy_small_world,                                                                      \
      (const struct tuff_world *world, struct small_world *to, int32_t *columns))                  \
    X(void, contact_tile, (const void *job, size_t first, int count, struct list_sink *sink))      \
    X(int, settle_moves, (const void *job, size_t first, int count, struct left_moves *left))      \
    X(void, measure_fluids, (const void *job, size_t first, int count))                            \
    X(void, list_crossings,                                                                        \
      (const void *entities, size_t first, int count, struct list_sink *sink))                     \
    X(int, finish_moves, (const void *job, size_t base, const uint16_t *rows, int count))          \
    X(int, list_awake,                                                                             \
      (const uint8_t *kinds, const float *reach, size_t first, int count, uint32_t *rows,          \
       int *sleeping))                                                                             \
    X(void, distance_tile, (const void *job, size_t first, int count))                             \
    X(void, camera_tile, (const void *job, size_t first, int count))                               \
    X(void, pierce_tile, (const void *job, size_t first, int count, struct list_sink *sink))       \
    X(void, drawing_tile, (const void *job, size_t first, int count, struct list_sink *sink))      \
    X(void, sail, (void *job))                                                                     \
    X(void, survey_entities,                                                                       \
      (struct tuff_entities * entities, size_t begin, size_t end, struct row_survey * out))        \
    X(void, list_members,                                                                          \
      (const struct entity_index *index, uint32_t group, size_t first, uint32_t count,             \
       uint32_t *to))                                                                              \
    X(void, key_entities,                                                                          \
      (const struct entity_index *index, const struct entity_group *group,                         \
       const uint32_t *members, size_t begin, size_t end, uint32_t *keys))                         \
    X(void, sort_entities, (const struct sort_job *job, size_t task))                              \
    X(void, size_entities, (struct tuff_entities * entities, size_t begin, size_t end))            \
    X(void, spread_heights, (const struct entity_group *group))                                    \
    X(void, list_pairs, (const void *job, size_t first, int count, struct list_sink *sink))        \
    X(void, list_neighbors, (const void *job, size_t first, int count, struct list_sink *sink))    \
    X(void, measure_pairs, (const void *job, size_t first, int count))                             \
    X(void, find_pushes, (const void *job, size_t first, int count))                               \
    X(void, nearest_tile, (const void *job, size_t first, int count))                              \
    X(void, list_visits, (const void *entities, size_t first, int count, struct list_sink *sink))  \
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
    tuff_kernels_wasm, tuff_kernels_avx2, tuff_kernels_avx512;

#endif
