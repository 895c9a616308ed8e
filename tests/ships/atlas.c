/* A large batch of rays walks copies of the ships' grids, and must give the same bits for it. */
#include "bits/general_path.h"
#include "ships/yard.h"

#define RAYS 5000
#define MOST_GRIDS 6

FIXTURE(ship_atlas);

typedef struct volley {
    tuff_dvec3 origin[RAYS];
    tuff_vec3 direction[RAYS];
    float length[RAYS];
} volley;

typedef struct answers {
    tuff_dvec3 point[RAYS];
    tuff_cell cell[RAYS];
    tuff_entity entity[RAYS];
    tuff_vec3 normal[RAYS];
    float distance[RAYS];
    uint8_t flags[RAYS], any[RAYS];
} answers;

typedef struct allowance {
    bool refuses;
    int requests;
} allowance;

static void *allocate(void *user, size_t size) {
    allowance *memory = user;
    memory->requests++;
    return memory->refuses ? NULL : malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

/** Of any proportions, and some too tall or too wide to be copied. */
static tuff_world *random_grid(generator *g, int last_type, vec *low, vec *high) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    for (int a = 0; a < 3; a++) {
        const int most = random_one_in(g, 12) ? 140 : a == 1 ? 31 : 47;
        low->v[a] = a == 1 || random_one_in(g, 2) ? 0 : -random_int(g, 1, 20);
        high->v[a] = low->v[a] + (random_one_in(g, 3) ? most : random_int(g, 1, most));
    }
    /* Rays that start on seams in here are buried. */
    const tuff_cell corner = CELL((int64_t)low->v[0], 0, (int64_t)low->v[2]);
    OK(tuff_world_fill(context, grid, corner, CELL(corner.x + 7, 5, corner.z + 7), STONE));
    for (int i = random_int(g, 20, 1500); i > 0; i--) {
        int64_t at[3];
        for (int a = 0; a < 3; a++) {
            const int first = (int)low->v[a], last = (int)high->v[a];
            at[a] = random_one_in(g, 8) ? (i % 2 ? first : last) : random_int(g, first, last);
        }
        const int id = random_one_in(g, 2) ? STONE : random_int(g, STONE, last_type);
        OK(tuff_world_set_cell(context, grid, CELL(at[0], at[1], at[2]), (tuff_block)id));
    }
    return grid;
}

/** Half of the rays start on edges and corners, and run along axes and diagonals. Some start a
 *  touch away from corners. */
static void aim(generator *g, volley *rays, int row, pose ship, vec low, vec high) {
    vec from, towards = random_vec(g, -1, 1);
    for (int a = 0; a < 3; a++) {
        from.v[a] = random_real(g, low.v[a] - 4, high.v[a] + 5);
    }
    if (row % 2) {
        from = vec_snap(from, row % 4 == 1 ? 1 : 0.5);
        towards = vec_snap(vec_scale(towards, 2), 1);
    }
    if (row % 8 < 2) {
        from = vec_add(vec_snap(from, 1), random_vec(g, -2 * TUFF_TOUCH, 2 * TUFF_TOUCH));
    }
    rays->origin[row] = dvec3_of(in_world(ship, from));
    rays->direction[row] = vec3_of(turned(ship.rotation, towards));
    rays->length[row] = (float)random_int(g, 0, row % 3 ? 200 : 6);
}

static void launch_fleet(generator *g, int last_type, volley *rays) {
    const int count = random_int(g, 1, MOST_GRIDS);
    for (int i = 0; i < count; i++) {
        vec low, high;
        tuff_world *grid = random_grid(g, last_type, &low, &high);
        for (int twin = random_int(g, 0, 1); twin < 2; twin++) {
            const pose ship = {vec_snap(random_vec(g, -50, 50), 1),
                               random_one_in(g, 2) ? UPRIGHT : random_turn(g)};
            launch(TUFF_ENTITY_SOLID, grid, NULL, dvec3_of(ship.at), ship.rotation);
            for (int row = 0; row < RAYS; row++) {
                if (i == 0 || random_one_in(g, i + 2)) {
                    aim(g, rays, row, ship, low, high);
                }
            }
        }
        tuff_world_destroy(grid);
    }
}

/** Returns how many hit. */
static int shoot(tuff_context *own, const volley *from, answers *to) {
    const tuff_rays rays = {RAYS, tuff_positions_interleaved(from->origin, sizeof *from->origin),
                            tuff_vectors_interleaved(from->direction, sizeof *from->direction),
                            .lengths = from->length};
    const tuff_hits hits = {to->flags,
                            to->distance,
                            tuff_positions_out_interleaved(to->point, 0),
                            tuff_vectors_out_interleaved(to->normal, 0),
                            to->cell,
                            .entity = to->entity};
    int count = 0;
    MUST(own, tuff_cast_rays(own, NULL, entities, &rays, &filter, &hits));
    MUST(own, tuff_test_rays(own, NULL, entities, &rays, &filter, &(tuff_hits){.flags = to->any}));
    for (int row = 0; row < RAYS; row++) {
        count += to->flags[row] & TUFF_HIT;
    }
    return count;
}

Test(ship_atlas, changes_no_bit_whether_or_not_there_is_memory_for_it) {
    static const int last_types[] = {LAST_PLAIN_CUBE, LAST_CUBE, LAST_PLAIN_CUBE, SPLIT_CUBE};
    volley *rays = must_allocate(1, sizeof *rays);
    answers *found = must_allocate(2, sizeof *found), *wanted = found + 1;
    const uint64_t seeds = seed_count(24);
    uint64_t copied = 0, hits = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        generator g = {seed};
        tuff_entities_destroy(entities);
        OK(tuff_entities_create(context, &entities));
        launch_fleet(&g, last_types[seed % 4], rays);
        filter.mask = seed % 3 == 1 ? GLASS_LAYER : 0;
        filter.sensors = seed % 5 == 1;
        use_general_path(context, true);
        hits += (uint64_t)shoot(context, rays, wanted);

        allowance memory = {0};
        tuff_context *own = NULL;
        tuff_context_def def = {.allocator = {allocate, release, &memory}};
        OK(tuff_context_create(&def, &own));
        for (size_t i = 0; i <= tuff_backend_count(); i++) {
            memory = (allowance){.refuses = i == 0};
            MUST(own, tuff_context_set_backend(own, tuff_backend_name(i - (i > 0))));
            shoot(own, rays, found);
            copied += i == 1 && memory.requests > 0;
            cr_assert(hash_bytes(0, found, sizeof *found) == hash_bytes(0, wanted, sizeof *wanted),
                      "seed %d, turn %zu", (int)seed, i);
        }
        tuff_context_destroy(own);
    }
    cr_expect(copied * 2 > seeds && hits * 8 > seeds * RAYS, "%d copied, %d hits", (int)copied,
              (int)hits);
    free(found);
    free(rays);
}
