/* What the shape tests share. Criterion runs each test in a process of its own. */
#ifndef TUFF_TESTS_SHAPE_FIXTURE_H
#define TUFF_TESTS_SHAPE_FIXTURE_H

#include <criterion/criterion.h>
#include <string.h>

#include "tuff/tuff.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TURN 6.283185307179586

/** A test with a context. Criterion ignores a failure in a teardown, so leaks are sought in here.
 */
#define SHAPE_TEST(suite, name)                                                                    \
    static void suite##_##name(void);                                                              \
    Test(suite, name) {                                                                            \
        open_context();                                                                            \
        suite##_##name();                                                                          \
        close_context();                                                                           \
    }                                                                                              \
    static void suite##_##name(void)

/** Unlike cr_assert, it costs nothing while it holds, so it suits loops. */
#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            cr_assert_fail(__VA_ARGS__);                                                           \
        }                                                                                          \
    } while (0)
#define SUCCEEDS(call) CHECK((call) == TUFF_OK, "%s: %s", #call, tuff_context_error(context))
#define FAILS(call, status, words)                                                                 \
    CHECK((call) == (status) && strstr(tuff_context_error(context), words),                        \
          "wanted %s with `%s`, and the message is `%s`", #status, words,                          \
          tuff_context_error(context))

extern tuff_context *context;
void open_context(void);
/** Also frees all that `kept` and `scratch` were given or gave, and checks that nothing leaked. */
void close_context(void);
tuff_shape *kept(tuff_shape *shape);
void *scratch(size_t size);

/** Calls `attempt` with each of its allocations refused in turn. It must fail cleanly every time.
 */
void refuse_each_allocation(tuff_status (*attempt)(void *), void *data);

uint32_t random_below(uint32_t limit);
float random_between(float low, float high);
tuff_vec3 random_point(float low, float high);

typedef struct program {
    uint8_t *bytes;
    size_t size;
} program;

program from_hex(const char *hex);
void put_word(program *code, size_t word);
void put_float(program *code, float value);
/** Every type and flag, shared targets and stray bytes, with planes that pass near the origin. */
program random_program(size_t tests);
/** Tests in pairs that both lead to the next pair, so the paths double with each. The last pair
 *  leads to the two halves of `ending`. */
program random_ladder(size_t rungs, const char *ending);
tuff_shape *loaded(program code);
program written(const tuff_shape *shape);

/** Runs raw bytes, sharing no code with the kernel. `steps` may be NULL. */
bool interpret(program code, tuff_vec3 point, size_t *steps);

typedef struct test_mesh {
    tuff_dvec3 *vertices;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} test_mesh;

test_mesh empty_mesh(void);
tuff_mesh mesh_of(const test_mesh *mesh);
void turn_inside_out(test_mesh *mesh, size_t first, size_t end);
/** With vertices of its own. */
void add_loose_triangle(test_mesh *mesh, tuff_dvec3 a, tuff_dvec3 b, tuff_dvec3 c);
/** `sides` has a bit for the low and then the high side of each axis. */
void add_box(test_mesh *mesh, tuff_dvec3 min, tuff_dvec3 max, unsigned sides);
enum { BOTTOM = 4, TOP = 8, ALL_SIDES = 63 };
/** Loose triangles, with each coordinate off by up to `noise`. */
test_mesh shredded(const test_mesh *whole, float noise);
/** A star with `points` corners between two radii, drawn out from z = 0 to 1, capped with fans. */
void add_prism(test_mesh *mesh, uint32_t points, double inner, double outer, tuff_dvec3 centre);
void add_torus(test_mesh *mesh, uint32_t around, uint32_t across);
/** By solid angles. */
double winding_number(const tuff_mesh *mesh, tuff_vec3 point);

/** The shape is kept. `report` may be NULL. */
tuff_shape *converted(const test_mesh *made, tuff_mesh_mode mode, tuff_mesh_report *report);
tuff_status try_converting(const test_mesh *made, tuff_mesh_mode mode);
/** Every triangle lies within 0.5% of the mesh's size of the solid. */
void check_keeps_surface(const test_mesh *mesh, const tuff_shape *shape);
/** To within 1% of that size, the solid has the winding numbers over 0.9 and none near 0. */
void check_follows_winding(const test_mesh *made, const tuff_shape *shape);

#endif
