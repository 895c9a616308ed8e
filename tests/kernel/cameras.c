#include "kernel/fixture.h"

FIXTURE(cameras);

enum { SIDE = 4, PIXELS = SIDE * SIDE, AGENTS = 20 };

static float depth[AGENTS * PIXELS];
static tuff_block seen[AGENTS * PIXELS];
static tuff_entity met[AGENTS * PIXELS];
static uint8_t flags[AGENTS * PIXELS];
static const tuff_hits images = {.flags = flags, .distance = depth, .block = seen, .entity = met};

static tuff_ray_pattern small_pinhole(void) {
    tuff_ray_pattern pattern = tuff_default_ray_pattern();
    pattern.width = pattern.height = SIDE;
    return pattern;
}

Test(cameras, an_image_runs_from_the_top_left) {
    put(-3, 2, -4, DIRT);
    const tuff_entity self = add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER),
                      other = add_body(TUFF_ENTITY_MOVER, AT(3, -3, -4), CUBE(0.5));
    const tuff_ray_pattern pattern = small_pinhole();
    OK(tuff_cast_camera(context, world, entities,
                        &(tuff_camera_pose){.rotation.w = 1, .ignore = self}, &pattern, NULL,
                        &images));
    EXPECT(seen[0] == DIRT && met[PIXELS - 1] == other);
    EXPECT_NEAR(depth[0], 3 * sqrt(2.125));
    for (int i = 1; i < PIXELS - 1; i++) {
        EXPECT(flags[i] == 0 && depth[i] == 64);
    }
}

Test(cameras, a_wall_has_one_planar_depth) {
    fill(CELL(-6, -9, -9), CELL(-6, 2, 9), STONE);
    tuff_ray_pattern pattern = small_pinhole();
    pattern.planar_depth = true;
    const tuff_camera_pose turned_left = {.rotation = {0, 3, 0, 3}};
    OK(tuff_cast_camera(context, world, NULL, &turned_left, &pattern, NULL, &images));
    for (int i = 0; i < PIXELS; i++) {
        EXPECT_NEAR(depth[i], i < SIDE ? 64 : 5);
    }
}

Test(cameras, a_bad_direction_spoils_only_its_own_ray) {
    lay_floor();
    const tuff_vec3 fan[] = {{0, -1e-40f, 0}, {0, 0, 0}, {3e38f, -3e38f, 0}, {NAN, 1, 0}};
    tuff_ray_pattern pattern = small_pinhole();
    pattern.height = 1;
    pattern.directions = tuff_vectors_interleaved(fan, 0);
    OK(tuff_cast_camera(context, world, NULL, &(tuff_camera_pose){{0, 2, 0}, {0, 1, 0, 2}, 0},
                        &pattern, NULL, &images));
    EXPECT(depth[0] == 2 && flags[1] == TUFF_HIT_INVALID && flags[3] == TUFF_HIT_INVALID);
    EXPECT_NEAR(depth[2], 2 * sqrt(2));
}

Test(cameras, each_agent_sees_its_own_world) {
    tuff_world *worlds[AGENTS] = {0};
    const tuff_dvec3 eyes[AGENTS] = {{0}};
    for (int i = 1; i < AGENTS; i++) {
        OK(tuff_world_create(context, blocks, &worlds[i]));
        OK(tuff_world_fill(context, worlds[i], CELL(-20, -20, -1 - i), CELL(20, 20, -1 - i),
                           i % 2 ? STONE : SPLIT_CUBE));
    }
    tuff_cameras cameras = tuff_default_cameras();
    cameras.count = AGENTS;
    cameras.position = tuff_positions_interleaved(eyes, 0);
    cameras.worlds = (const tuff_world *const *)worlds;
    tuff_ray_pattern pattern = small_pinhole();
    pattern.planar_depth = true;
    OK(tuff_cast_cameras(context, NULL, NULL, &cameras, &pattern, NULL, &images));
    for (int i = 0; i < AGENTS * PIXELS; i++) {
        const int agent = i / PIXELS;
        EXPECT_NEAR(depth[i], agent ? agent : 64);
        EXPECT(seen[i] == (!agent ? TUFF_AIR : agent % 2 ? STONE : SPLIT_CUBE));
    }
    for (int i = 1; i < AGENTS; i++) {
        tuff_world_destroy(worlds[i]);
    }
}

Test(cameras, bad_calls_name_their_cause) {
    const tuff_camera_pose pose = {.rotation.w = 1};
    tuff_ray_pattern pattern = small_pinhole();
#define TRY_WITH(pose, pattern) tuff_cast_camera(context, world, NULL, pose, pattern, NULL, &images)
    REFUSED(TRY_WITH(&(tuff_camera_pose){0}, &pattern), ARGUMENT, "rotation");
    EXPECT(flags[0] == TUFF_HIT_INVALID && flags[PIXELS - 1] == TUFF_HIT_INVALID);
    REFUSED(TRY_WITH(&pose, &(tuff_ray_pattern){0}), ARGUMENT, "tuff_default_ray_pattern");
    pattern.half_width = NAN;
    REFUSED(TRY_WITH(&pose, &pattern), ARGUMENT, "half_width");
    pattern.length = -1;
    REFUSED(TRY_WITH(&pose, &pattern), ARGUMENT, "length");
    pattern.width = pattern.height = 65536;
    REFUSED(TRY_WITH(&pose, &pattern), LIMIT, "rays");
}
