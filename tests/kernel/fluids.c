/* What movers sense among fluids, which a chunk can tell by its classes until an edit mixes them.
 */
#include <math.h>

#include "kernel/fixture.h"

FIXTURE(fluids);

/** More fluids than there are classes for, and one sensor that fills the lower half of its cell. */
enum { FIRST_FLUID = 900, FLUIDS = 5, PUDDLE = FIRST_FLUID + FLUIDS, REACH = 6, BOXES = 96 };

static tuff_layers layers_of(int id) {
    return id < FIRST_FLUID ? 0 : 1u << (id - FIRST_FLUID + 8);
}

static void define_sensors(void) {
    const tuff_bounds lower_half = {{0, 0, 0}, {1, 0.5f, 1}};
    for (int id = FIRST_FLUID; id <= PUDDLE; id++) {
        const tuff_part part = {.form = id == PUDDLE ? TUFF_PART_BOXES : TUFF_PART_CUBE,
                                .boxes = id == PUDDLE ? &lower_half : NULL,
                                .box_count = id == PUDDLE,
                                .collision_layers = layers_of(id),
                                .sensor = true};
        OK(tuff_blocks_define(context, blocks, (tuff_block)id, &part, 1));
    }
}

static tuff_layers layers_around(double x, double y, double z) {
    tuff_layers found = 0;
    for (int corner = 0; corner < 8; corner++) {
        const tuff_cell cell = {(int64_t)floor(x + (corner & 1 ? 0.25 : -0.25)),
                                (int64_t)floor(y + (corner & 2 ? 0.25 : -0.25)),
                                (int64_t)floor(z + (corner & 4 ? 0.25 : -0.25))};
        const int id = tuff_world_get_cell(world, cell);
        found |= id == PUDDLE && y - 0.25 > (double)cell.y + 0.5 ? 0 : layers_of(id);
    }
    return found;
}

static void expect_what_the_cells_say(generator *g, int around) {
    double at[3][BOXES];
    tuff_layers sensed[BOXES];
    for (int i = 0; i < 3 * BOXES; i++) {
        at[i % 3][i / 3] = around + random_int(g, -16, 15) / 8.0 + 1 / 16.0;
    }
    static const float still[BOXES];
    const tuff_moves resting = {.count = BOXES,
                                .center = tuff_positions_f64(at[0], at[1], at[2]),
                                .half = CUBE(0.25),
                                .motion = tuff_vectors_f32(still, still, still)};
    for (size_t backend = 0; backend < tuff_backend_count(); backend++) {
        OK(tuff_context_set_backend(context, tuff_backend_name(backend)));
        OK(tuff_move_boxes(context, world, NULL, &resting, &mover,
                           &(tuff_move_results){.sensed = sensed}));
        for (int i = 0; i < BOXES; i++) {
            EXPECT(sensed[i] == (layers_around(at[0][i], at[1][i], at[2][i]) & ~mover.mask));
        }
    }
}

Test(fluids, movers_sense_each_fluid_as_edits_mix_them_at_a_corner_of_chunks) {
    define_sensors();
    for (uint64_t seed = 0; seed < seed_count(30); seed++) {
        generator g = {seed};
        const int around = random_int(&g, -2, 2);
        tuff_world_destroy(world);
        OK(tuff_world_create(context, blocks, &world));
        mover.mask = seed % 3 ? 0 : layers_of(FIRST_FLUID + 1);
        fill(CELL(-REACH, -REACH, -REACH), CELL(REACH, around, REACH),
             FIRST_FLUID + (int)(seed % FLUIDS));
        for (int edit = 0; edit < 8; edit++) {
            expect_what_the_cells_say(&g, around);
            const tuff_cell cell = {around + random_int(&g, -2, 1), around + random_int(&g, -2, 1),
                                    around + random_int(&g, -2, 1)};
            const int id = random_one_in(&g, 4) ? TUFF_AIR : random_int(&g, FIRST_FLUID, PUDDLE);
            if (edit % 3 == 2) {
                fill(cell, CELL(cell.x + 1, cell.y, cell.z + 1), id);
            } else {
                put(cell.x, cell.y, cell.z, id);
            }
        }
    }
}
