/* What each worked case starts with: the palette's block types, an empty world and an empty store.
 */
#ifndef TESTS_KERNEL_FIXTURE_H
#define TESTS_KERNEL_FIXTURE_H

#include <criterion/criterion.h>

#include "support/palette.h"

extern tuff_context *context;
extern tuff_blocks *blocks;
extern tuff_world *world;
extern tuff_entities *entities;
/** The helpers below pass these, which begin as the defaults. */
extern tuff_filter filter;
extern tuff_mover mover;

void set_up(void);
void tear_down(void);
#define FIXTURE(suite) TestSuite(suite, .init = set_up, .fini = tear_down)

#define AT(x, y, z) ((tuff_dvec3){x, y, z})
#define BY(x, y, z) ((tuff_vec3){(float)(x), (float)(y), (float)(z)})
#define CELL(x, y, z) ((tuff_cell){x, y, z})
#define CUBE(half) BY(half, half, half)
#define PLAYER BY(0.3, 0.9, 0.3)
#define DIM ((int64_t)TUFF_CHUNK_DIM)
#define TOUCH ((double)TUFF_TOUCH)

#define OK(call) MUST(context, call)
/** The call fails with this status, and with a message that holds `words`. */
#define REFUSED(call, status, words) expect_refusal(call, TUFF_ERROR_##status, words, __LINE__)
#define EXPECT(condition) expect_that(condition, #condition, __LINE__)
#define EXPECT_NEAR(value, wanted) expect_near(VEC(value, 0, 0), VEC(wanted, 0, 0), __LINE__)
/** For any struct with the members x, y and z. It is evaluated once for each. */
#define EXPECT_XYZ(value, x, y, z) expect_near(VEC_OF(value), VEC(x, y, z), __LINE__)

void expect_refusal(tuff_status got, tuff_status wanted, const char *words, int line);
void expect_that(bool holds, const char *text, int line);
void expect_near(vec got, vec wanted, int line);

void put(int64_t x, int64_t y, int64_t z, int id);
void fill(tuff_cell from, tuff_cell to, int id);
/** Stone with its top at y = 0, reaching 40 blocks each way. */
void lay_floor(void);
/** Adds an entity with the default layers, and commits. */
tuff_entity add_body(tuff_entity_kind kind, tuff_dvec3 center, tuff_vec3 half);
tuff_entity add_defined(const tuff_entity_def *def);

tuff_hit test_point(tuff_dvec3 at);
bool box_overlaps(tuff_dvec3 at, tuff_vec3 half);
bool sphere_overlaps(tuff_dvec3 at, double radius);
tuff_hit cast_ray(tuff_dvec3 from, tuff_vec3 direction, double length);
tuff_hit cast_box(tuff_dvec3 from, tuff_vec3 half, tuff_vec3 direction, double length);
tuff_hit cast_sphere(tuff_dvec3 from, double radius, tuff_vec3 direction, double length);
/** The velocity is the motion. */
tuff_move_result move_box(tuff_dvec3 from, tuff_vec3 half, tuff_vec3 motion);
/** A player makes the same motion `ticks` times. */
tuff_move_result walk(tuff_dvec3 from, tuff_vec3 motion, int ticks);

#endif
