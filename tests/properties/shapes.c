#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"
#include "support/program.h"

#define ROWS 200

/** Where the path first meets the solid, when that is grown by `margin`. */
static double first_contact(const oracle_solid *solid, const probe *path, double margin) {
    double first = INFINITY;
    for (size_t i = 0; i < solid->count; i++) {
        span when;
        first =
            convex_span(&solid->pieces[i], path, margin, &when) ? fmin(first, when.enter) : first;
    }
    return first;
}

static void check_points(tuff_context *context, const program *code, const tuff_shape *shape,
                         const oracle_solid *solid, const tuff_vec3 *points) {
    uint8_t flags[ROWS];
    MUST(context,
         tuff_shape_test_points(context, shape, tuff_vectors_interleaved(points, 0), ROWS, flags));
    for (size_t i = 0; i < ROWS; i++) {
        const probe point = {.center = VEC_OF(points[i])};
        bool inside = bytecode_holds(code->bytes, point.center);
        /* The oracle's pieces, on which all other judges rely, must agree with its interpreter. */
        cr_assert_eq(inside, isfinite(first_contact(solid, &point, 0)));
        if (isfinite(first_contact(solid, &point, inside ? -1e-5 : 1e-5)) == inside) {
            cr_assert_eq(flags[i], inside ? TUFF_HIT : 0);
        }
        cr_assert_eq(flags[i], tuff_shape_test_point(shape, points[i]));
    }
}

static void check_ray(tuff_context *context, const program *code, const tuff_shape *shape,
                      const oracle_solid *solid, tuff_ray ray) {
    const probe path = {.center = VEC_OF(ray.origin),
                        .direction = vec_unit(VEC_OF(ray.direction)),
                        .length = ray.length};
    tuff_hit hit;
    MUST(context, tuff_shape_cast_ray(context, shape, &ray, &hit));
    cr_assert_leq(hit.flags ? hit.distance : INFINITY, first_contact(solid, &path, -ACCURACY));
    cr_assert(!hit.flags || hit.distance >= first_contact(solid, &path, ACCURACY));
    if (hit.flags == TUFF_HIT) {
        const vec point = VEC_OF(hit.point), normal = VEC_OF(hit.normal);
        cr_assert_lt(vec_distance(point, probe_at(&path, hit.distance).center), ACCURACY);
        cr_assert_lt(vec_dot(normal, path.direction), 0);
        cr_assert_float_eq(vec_length(normal), 1, 1e-5);
    } else if (hit.flags) {
        cr_assert(hit.flags == (TUFF_HIT | TUFF_HIT_INSIDE) && hit.distance == 0);
        cr_assert(bytecode_holds(code->bytes, path.center));
    }
}

Test(oracle, points_and_rays_on_a_lone_shape) {
    tuff_context *context = NULL;
    MUST(NULL, tuff_context_create(NULL, &context));
    for (uint64_t seed = 0; seed < seed_count(60); seed++) {
        generator g = {seed};
        MUST(context,
             tuff_context_set_backend(context, tuff_backend_name(seed % tuff_backend_count())));
        const program code = program_random(&g);
        tuff_shape *shape = program_load(context, &code);
        oracle_solid solid;
        bytecode_cut(code.bytes, VEC(-20, -20, -20), VEC(20, 20, 20), &solid);
        tuff_vec3 points[ROWS];
        for (size_t i = 0; i < ROWS; i++) {
            points[i] = vec3_of(random_vec(&g, -2, 3));
            check_ray(
                context, &code, shape, &solid,
                (tuff_ray){dvec3_of(VEC_OF(points[i])), vec3_of(random_vec(&g, -1, 1)), 8, 0});
        }
        check_points(context, &code, shape, &solid, points);
        free(solid.hulls);
        tuff_shape_destroy(shape);
    }
    tuff_context_destroy(context);
}
