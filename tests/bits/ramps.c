/* The quick pass takes many moves on ramps, and must round them just as the full pass does. */
#include <criterion/criterion.h>
#include <string.h>

#include "bits/general_path.h"
#include "support/scene.h"

#define WALKERS 400
#define TICKS 30
#define SIDE 24
#define PATCH 4

enum { ROCK = 1, LOW_SLAB, PUDDLE, FIRST_RAMP };

/** Each one's top is at `foot + rise[0] * x + rise[1] * z`, before it is turned. */
static const struct {
    float foot, rise[2];
} slopes[] = {{0, {1, 0}},        {0, {0.5f, 0}},       {0.5f, {0.5f, 0}}, {0.37f, {0.3f, 0}},
              {0.1f, {0.05f, 0}}, {0.2f, {0.3f, 0.4f}}, {0, {2, 0}},       {0.25f, {1, 0}}};

typedef struct walkers {
    tuff_dvec3 center[WALKERS];
    tuff_vec3 velocity[WALKERS];
    uint16_t flags[WALKERS];
    tuff_layers sensed[WALKERS];
} walkers;

typedef struct hillside {
    generator random;
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
} hillside;

static void define_ramp(const hillside *h, tuff_block id, size_t slope, int turns) {
    tuff_plane plane = {{-slopes[slope].rise[0], 1, -slopes[slope].rise[1]}, slopes[slope].foot};
    for (int turn = 0; turn < turns; turn++) {
        plane = (tuff_plane){{plane.normal.z, 1, -plane.normal.x}, plane.distance - plane.normal.x};
    }
    tuff_shape *shape = NULL;
    tuff_part part = tuff_default_part();
    MUST(h->context, tuff_shape_from_planes(h->context, &plane, 1, &shape));
    part.form = TUFF_PART_SHAPE;
    part.shape = shape;
    MUST(h->context, tuff_blocks_define(h->context, h->blocks, id, &part, 1));
    tuff_shape_destroy(shape);
}

static void define_types(const hillside *h) {
    const tuff_bounds low = {{0, 0, 0}, {1, 0.375f, 1}};
    tuff_part part = tuff_default_part();
    MUST(h->context, tuff_blocks_define(h->context, h->blocks, ROCK, &part, 1));
    part.form = TUFF_PART_BOXES;
    part.boxes = &low;
    part.box_count = 1;
    MUST(h->context, tuff_blocks_define(h->context, h->blocks, LOW_SLAB, &part, 1));
    part.sensor = true;
    MUST(h->context, tuff_blocks_define(h->context, h->blocks, PUDDLE, &part, 1));
    for (size_t i = 0; i < 4 * COUNT_OF(slopes); i++) {
        define_ramp(h, (tuff_block)(FIRST_RAMP + i), i / 4, (int)(i % 4));
    }
}

/** Patches of like ramps, some of them stepped into one long slope, with a little clutter. */
static void build_patch(hillside *h, int x0, int z0) {
    const int last_ramp = FIRST_RAMP + 4 * (int)COUNT_OF(slopes) - 1,
              is_long = random_int(&h->random, 0, 1);
    const int ramp = is_long ? FIRST_RAMP : random_int(&h->random, FIRST_RAMP, last_ramp);
    for (int i = 0; i < PATCH * PATCH; i++) {
        const tuff_cell foot = {x0 + i % PATCH, -1, z0 + i / PATCH};
        tuff_cell top = {foot.x, is_long * (i % PATCH), foot.z};
        MUST(h->context, tuff_world_fill(h->context, h->world, foot, top, ROCK));
        MUST(h->context, tuff_world_set_cell(h->context, h->world, top, (tuff_block)ramp));
        top.y += random_int(&h->random, 0, 3);
        if (random_int(&h->random, 0, 11) == 0) {
            const int clutter = random_int(&h->random, ROCK, FIRST_RAMP + 3);
            MUST(h->context, tuff_world_set_cell(h->context, h->world, top, (tuff_block)clutter));
        }
    }
}

static hillside build_hillside(uint64_t seed) {
    hillside h = {.random = {seed}};
    MUST(NULL, tuff_context_create(NULL, &h.context));
    MUST(h.context, tuff_blocks_create(h.context, &h.blocks));
    define_types(&h);
    MUST(h.context, tuff_world_create(h.context, h.blocks, &h.world));
    for (int i = 0; i < SIDE * SIDE / (PATCH * PATCH); i++) {
        build_patch(&h, i % (SIDE / PATCH) * PATCH, i / (SIDE / PATCH) * PATCH);
    }
    MUST(h.context, tuff_entities_create(h.context, &h.entities));
    if (seed % 4 == 3) {
        tuff_entity_def beam = tuff_default_entity_def();
        beam.kind = TUFF_ENTITY_SOLID;
        beam.center = (tuff_dvec3){SIDE / 2.0, 3.3, 2};
        beam.half = (tuff_vec3){SIDE, 0.25f, 0.5f};
        MUST(h.context, tuff_entities_add(h.context, h.entities, &beam, 1, NULL));
    }
    MUST(h.context, tuff_entities_commit(h.context, h.entities));
    return h;
}

static walkers move_walkers(const hillside *h, const walkers *from, const tuff_mover *mover,
                            tuff_vec3 half, bool knows_ground) {
    walkers to;
    memset(&to, 0, sizeof to);
    tuff_characters rows = tuff_default_characters();
    tuff_character_results out = tuff_default_character_results();
    rows.moves = (tuff_moves){.count = WALKERS,
                              .center = tuff_positions_interleaved(from->center, 0),
                              .half = half,
                              .motion = tuff_vectors_interleaved(from->velocity, 0)};
    rows.previous_flags = knows_ground ? from->flags : NULL;
    out.moved.center = tuff_positions_out_interleaved(to.center, 0);
    out.moved.velocity = tuff_vectors_out_interleaved(to.velocity, 0);
    out.moved.flags = to.flags;
    out.moved.sensed = knows_ground ? to.sensed : NULL;
    MUST(h->context, tuff_move_characters(h->context, h->world, h->entities, &rows, mover, &out));
    return to;
}

/** On a `grid`, edges often end exactly on seams. */
static void steer(hillside *h, walkers *all, int i, double grid) {
    static const double falls[] = {-0.08, -0.08, -0.08, -0.25, -0.5, -0.001, 0, 0.125};
    vec motion = vec_snap(random_vec(&h->random, -0.3, 0.3), grid);
    motion.v[random_int(&h->random, 0, 1) ? 0 : 2] *= random_int(&h->random, 0, 5) > 0;
    motion.v[1] = falls[random_int(&h->random, 0, 7)];
    all->velocity[i] = vec3_of(motion);
}

static void walk_hillside(uint64_t seed) {
    hillside h = build_hillside(seed);
    const double grid = seed % 3 ? 0x1p-24 : 0x1p-5;
    const tuff_vec3 half =
        seed % 3 ? (tuff_vec3){0.3f, 0.9f, 0.3f} : (tuff_vec3){0.25f, 0.75f, 0.125f};
    tuff_mover mover = tuff_default_mover();
    walkers all = {0};
    int grounded = 0;
    mover.step = seed % 5 ? 0.6f : 0.1f;
    mover.max_slope = seed % 7 < 5 ? 46.0f : seed % 7 == 5 ? 20.0f : 70.0f;
    for (int i = 0; i < WALKERS; i++) {
        all.center[i] = dvec3_of(vec_snap(random_vec(&h.random, 1, SIDE - 1), grid));
        all.center[i].y = 7;
        all.velocity[i] = (tuff_vec3){0, -9, 0};
    }
    for (int tick = 0; tick < TICKS; tick++) {
        mover.mode = (seed + (uint64_t)tick / 5) % 2 ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
        use_general_path(h.context, true);
        const walkers wanted = move_walkers(&h, &all, &mover, half, tick % 3 == 0);
        use_general_path(h.context, false);
        MUST(h.context,
             tuff_context_set_backend(
                 h.context, tuff_backend_name((seed + (size_t)tick) % tuff_backend_count())));
        const walkers got = move_walkers(&h, &all, &mover, half, tick % 3 == 0);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point. */
        cr_assert(memcmp(&got, &wanted, sizeof got) == 0, "seed %d, tick %d", (int)seed, tick);
        all = wanted;
        for (int i = 0; i < WALKERS; i++) {
            grounded += (all.flags[i] & TUFF_MOVE_GROUNDED) != 0;
            steer(&h, &all, i, grid);
        }
    }
    cr_assert_gt(grounded, WALKERS * TICKS / 6);
    tuff_entities_destroy(h.entities);
    tuff_world_destroy(h.world);
    tuff_blocks_destroy(h.blocks);
    tuff_context_destroy(h.context);
}

Test(same_bits, on_the_general_path_over_ramps) {
    for (uint64_t seed = 0; seed < seed_count(14); seed++) {
        walk_hillside(seed);
    }
}
