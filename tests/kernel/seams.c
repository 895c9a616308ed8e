/* Rays and casts aimed exactly at the seams of a slope that is built of blocks, in all its turns
 * and mirrors, and at the vertices of a mesh. */
#include "kernel/fixture.h"

FIXTURE(seams);

enum { FIRST_SLOPE = 900, SLOPE_REACH = 6 };

/** Takes the slope's own axes, along, up and across, to the world's. */
typedef struct frame {
    int axis[3];
    double sign[3];
} frame;

static frame frame_number(int number) {
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    frame made;
    for (int a = 0; a < 3; a++) {
        made.axis[a] = orders[number / 8][a];
        made.sign[a] = number >> a & 1 ? -1 : 1;
    }
    return made;
}

static vec turned(const frame *f, vec own) {
    vec result = {{0}};
    for (int a = 0; a < 3; a++) {
        result.v[f->axis[a]] = own.v[a] * f->sign[a];
    }
    return result;
}

static tuff_dvec3 place_of(vec v) {
    return AT(v.v[0], v.v[1], v.v[2]);
}

/** Builds the solid below `up = along / run`, with `run` block types to each step. */
static void build_slope(const frame *f, int run, int first_id) {
    const vec normal = turned(f, VEC(-1, run, 0));
    for (int along = -SLOPE_REACH * run; along < SLOPE_REACH * run; along++) {
        const int up = (along + SLOPE_REACH * run) / run - SLOPE_REACH,
                  id = first_id + along - up * run;
        for (int cell = 0; cell < 8; cell++) {
            const vec middle = turned(f, VEC(along + 0.5, up + 0.5 - cell % 2, (cell >> 1) - 1.5));
            const vec corner = vec_step(middle, VEC(1, 1, 1), -0.5);
            if (cell == 0 && along < (1 - SLOPE_REACH) * run) {
                const tuff_plane plane = {vec3_of(normal), (float)-vec_dot(normal, corner)};
                tuff_part part = tuff_default_part();
                tuff_shape *shape = NULL;
                OK(tuff_shape_from_planes(context, &plane, 1, &shape));
                part.form = TUFF_PART_SHAPE;
                part.shape = shape;
                OK(tuff_blocks_define(context, blocks, (tuff_block)id, &part, 1));
                tuff_shape_destroy(shape);
            }
            put((int64_t)corner.v[0], (int64_t)corner.v[1], (int64_t)corner.v[2],
                cell % 2 ? STONE : id);
        }
    }
}

typedef void (*seam_check)(const frame *f, vec seam, vec direction, vec normal);

/** Runs a check on each seam near the middle, for directions that head into the slope. */
static void on_every_seam(seam_check check) {
    static const double directions[][3] = {{1, -1, 0}, {1, 0, 0},  {0, -1, 0},
                                           {1, -1, 1}, {2, -1, 0}, {-0.25, -1, 0}};
    for (int number = 0; number < 48 * 2; number++) {
        const frame f = frame_number(number / 2);
        const int run = 1 + number % 2;
        fill(CELL(-16, -16, -16), CELL(15, 15, 15), TUFF_AIR);
        build_slope(&f, run, FIRST_SLOPE + 2 * number);
        const vec normal =
            vec_step(VEC(0, 0, 0), turned(&f, VEC(-1, run, 0)), 1 / sqrt(1 + run * run));
        for (int i = 0; i < 6 * 6; i++) {
            const double *d = directions[i % 6], along = i / 6 % 3 - 1;
            check(&f, turned(&f, VEC(along, along / run, i < 18 ? 0 : 0.5)),
                  turned(&f, VEC(d[0], d[1], d[2])), normal);
        }
    }
}

static void expect_slope(tuff_hit hit, double distance, vec normal) {
    EXPECT(hit.flags == TUFF_HIT);
    EXPECT_NEAR(hit.distance, distance);
    EXPECT_XYZ(hit.normal, normal.v[0], normal.v[1], normal.v[2]);
}

static void check_rays(const frame *f, vec seam, vec direction, vec normal) {
    (void)f;
    const vec back = vec_step(VEC(0, 0, 0), direction, -1);
    const tuff_hit hit = cast_ray(place_of(vec_step(seam, back, 2)), vec3_of(direction), 9);
    expect_slope(hit, 2 * vec_length(direction), normal);
    expect_slope(cast_ray(place_of(seam), vec3_of(direction), 1), 0, normal);
    EXPECT(!cast_ray(place_of(seam), vec3_of(back), 2).flags);
    EXPECT(!cast_ray(hit.point,
                     vec3_of(vec_step(direction, normal, -2 * vec_dot(direction, normal))), 1)
                .flags);
}

Test(seams, rays_meet_the_slope_and_can_leave_it) {
    on_every_seam(check_rays);
}

static void check_boxes(const frame *f, vec seam, vec direction, vec normal) {
    const vec center = vec_step(seam, turned(f, VEC(-1, 1, 0)), 0.25);
    expect_slope(
        cast_box(place_of(vec_step(center, direction, -2)), CUBE(0.25), vec3_of(direction), 9),
        2 * vec_length(direction), normal);
    expect_slope(cast_box(place_of(center), CUBE(0.25), vec3_of(direction), 1), 0, normal);
    EXPECT(
        !cast_box(place_of(center), CUBE(0.25), vec3_of(vec_step(VEC(0, 0, 0), direction, -1)), 2)
             .flags);
}

Test(seams, a_box_whose_edge_lands_on_one_meets_the_slope) {
    on_every_seam(check_boxes);
}

static void check_spheres(const frame *f, vec seam, vec direction, vec normal) {
    (void)f;
    const vec start = vec_step(vec_step(seam, normal, 0.25), direction, -2);
    expect_slope(cast_sphere(place_of(start), 0.25, vec3_of(direction), 9),
                 2 * vec_length(direction), normal);
}

Test(seams, a_sphere_that_lands_on_one_meets_the_slope) {
    on_every_seam(check_spheres);
}

enum { SIDE = 5, TOP_VERTICES = SIDE * SIDE };

static void add_quad(uint32_t *indices, size_t *count, bool flipped, int a, int b, int c, int d) {
    const int corners[6] = {a, flipped ? d : b, c, a, c, flipped ? b : d};
    for (int i = 0; i < 6; i++) {
        indices[(*count)++] = (uint32_t)corners[i];
    }
}

/** A block whose top is a field of random heights, none steeper than 0.5 along an axis. */
static void define_rough_ground(tuff_block id, uint64_t seed,
                                tuff_dvec3 vertices[2 * TOP_VERTICES]) {
    uint32_t indices[6 * (2 * (SIDE - 1) * (SIDE - 1) + 4 * (SIDE - 1))];
    generator heights = {seed};
    size_t count = 0;
    for (int i = 0; i < TOP_VERTICES; i++) {
        const int x = i % SIDE, z = i / SIDE;
        vertices[i] = AT(x * 0.25, 0.5 + random_int(&heights, 0, 4) / 32.0, z * 0.25);
        vertices[TOP_VERTICES + i] = AT(x * 0.25, 0, z * 0.25);
        for (int level = 0; x > 0 && z > 0 && level <= TOP_VERTICES; level += TOP_VERTICES) {
            add_quad(indices, &count, level > 0, level + i, level + i - 1, level + i - 1 - SIDE,
                     level + i - SIDE);
        }
        if (x > 0 && z % (SIDE - 1) == 0) {
            add_quad(indices, &count, z > 0, i, i - 1, TOP_VERTICES + i - 1, TOP_VERTICES + i);
        }
        if (z > 0 && x % (SIDE - 1) == 0) {
            add_quad(indices, &count, x == 0, i, i - SIDE, TOP_VERTICES + i - SIDE,
                     TOP_VERTICES + i);
        }
    }
    tuff_part part = tuff_default_part();
    tuff_shape *shape = NULL;
    OK(tuff_shape_from_mesh(
        context, &(tuff_mesh){vertices, 2 * (size_t)TOP_VERTICES, indices, count / 3, false},
        &shape));
    part.form = TUFF_PART_SHAPE;
    part.shape = shape;
    OK(tuff_blocks_define(context, blocks, id, &part, 1));
    tuff_shape_destroy(shape);
}

Test(seams, a_ray_through_a_vertex_of_a_mesh_meets_its_surface_and_can_leave_it) {
    static const double directions[][3] = {
        {0, -1, 0}, {0.25, -1, 0}, {0, -1, -0.5}, {-0.25, -1, 0.25}};
    for (int seed = 0; seed < 40; seed++) {
        tuff_dvec3 vertices[2 * TOP_VERTICES];
        define_rough_ground((tuff_block)(FIRST_SLOPE + seed), (uint64_t)seed, vertices);
        put(0, 0, 0, FIRST_SLOPE + seed);
        for (int i = 0; i < 9 * 4; i++) {
            const tuff_dvec3 vertex = vertices[(1 + i / 12) * SIDE + 1 + i / 4 % 3];
            const vec direction =
                VEC(directions[i % 4][0], directions[i % 4][1], directions[i % 4][2]);
            const tuff_hit hit =
                cast_ray(place_of(vec_step(VEC_OF(vertex), direction, -1)), vec3_of(direction), 3);
            EXPECT(hit.flags == TUFF_HIT && hit.normal.y > 0.81);
            EXPECT_XYZ(hit.point, vertex.x, vertex.y, vertex.z);
            EXPECT(!cast_ray(hit.point, BY(0.1, 1, -0.2), 3).flags);
        }
    }
}
