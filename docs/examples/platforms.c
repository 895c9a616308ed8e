/* A player rides a lift, is pushed off it by a piston, and jumps up through a ledge. */
#include <math.h>
#include <stdio.h>
#include <tuff/tuff.h>

enum { STONE = 1, LEDGE = 2, PLAYER = 0, LIFT = 1, PISTON = 2 };

static tuff_context *context;
static tuff_blocks *blocks;
static tuff_world *world;
static tuff_entities *entities;

static tuff_entity_def solid(tuff_dvec3 center, tuff_vec3 half) {
    tuff_entity_def def = tuff_default_entity_def();
    def.kind = TUFF_ENTITY_SOLID;
    def.center = center;
    def.half = half;
    return def;
}

/** A balcony at height 4, with a ledge two blocks over it. Any status but TUFF_OK is true. */
static bool build(void) {
    const tuff_bounds board = {{0, 0.875f, 0}, {1, 1, 1}};
    tuff_part stone = tuff_default_part(), ledge = tuff_default_part();
    ledge.form = TUFF_PART_BOXES;
    ledge.boxes = &board;
    ledge.box_count = 1;
    tuff_entity_def defs[3] = {tuff_default_entity_def(),
                               solid((tuff_dvec3){0, -0.25, 0}, (tuff_vec3){1, 0.25f, 1}),
                               solid((tuff_dvec3){-1.5, 5, 0}, (tuff_vec3){0.5f, 0.5f, 1})};
    defs[PLAYER].center.y = 0.9;
    return !(tuff_context_create(NULL, &context) || tuff_blocks_create(context, &blocks) ||
             tuff_blocks_define(context, blocks, STONE, &stone, 1) ||
             tuff_blocks_add_one_way_part(context, blocks, LEDGE, &ledge) ||
             tuff_world_create(context, blocks, &world) ||
             tuff_world_fill(context, world, (tuff_cell){1, 3, -1}, (tuff_cell){5, 3, 0}, STONE) ||
             tuff_world_fill(context, world, (tuff_cell){2, 5, -1}, (tuff_cell){5, 5, 0}, LEDGE) ||
             tuff_entities_create(context, &entities) ||
             tuff_entities_add(context, entities, defs, 3, NULL));
}

/** Plays two seconds with these speeds, and checks where the player then stands. */
static bool play(const char *story, float lift, float piston, float jump, double x, double feet) {
    const tuff_entity_arrays rows = tuff_entities_edit(entities);
    rows.velocity_y[LIFT] = lift;
    rows.velocity_x[PISTON] = piston;
    rows.velocity_y[PLAYER] = jump;
    for (int tick = 0; tick < 40; tick++) {
        if (tuff_tick_entities(context, world, entities, NULL, NULL) != TUFF_OK) {
            return false;
        }
    }
    const tuff_entity_view now = tuff_entities_view(entities);
    printf("%s, to x = %.1f with feet at %.1f.\n", story, now.x[PLAYER], now.y[PLAYER] - 0.9);
    return now.move_flags[PLAYER] & TUFF_MOVE_GROUNDED && fabs(now.x[PLAYER] - x) < 1e-3 &&
           fabs(now.y[PLAYER] - 0.9 - feet) < 1e-3;
}

int main(void) {
    const bool worked = build() && play("The lift carries the player", 2, 0, 0, 0, 4) &&
                        play("The piston pushes", 0, 2, 0, 3.3, 4) &&
                        play("A jump goes through the ledge", 0, 0, 13, 3.3, 6);
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(context));
    }
    tuff_entities_destroy(entities);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return worked ? 0 : 1;
}
