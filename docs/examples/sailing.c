/* A raft sails in a curve with a rider on its deck, until it runs aground. */
#include <math.h>
#include <stdio.h>
#include <tuff/tuff.h>

enum { STONE = 1, RAFT = 0, RIDER = 1 };

static tuff_context *context;
static tuff_blocks *blocks;
static tuff_world *world, *hull;
static tuff_entities *entities;
static tuff_entity raft;

/** A shore at x = 30, and a raft of 8 by 4 blocks. Any status but TUFF_OK is true. */
static bool build(void) {
    const tuff_part stone = tuff_default_part();
    if (tuff_context_create(NULL, &context) || tuff_blocks_create(context, &blocks) ||
        tuff_blocks_define(context, blocks, STONE, &stone, 1) ||
        tuff_world_create(context, blocks, &world) || tuff_world_create(context, blocks, &hull) ||
        tuff_world_fill(context, world, (tuff_cell){30, -4, -20}, (tuff_cell){40, -1, 20}, STONE) ||
        tuff_world_fill(context, hull, (tuff_cell){-4, -1, -2}, (tuff_cell){3, -1, 1}, STONE) ||
        tuff_entities_create(context, &entities)) {
        return false;
    }
    tuff_entity_def body = tuff_default_entity_def(), rider = tuff_default_entity_def();
    tuff_ship ship = tuff_default_ship();
    body.kind = TUFF_ENTITY_SOLID;
    body.velocity.x = 4;
    ship.grid = hull;
    ship.spin.y = 0.1f;
    rider.center = (tuff_dvec3){3, 0.9, 0};
    return !(tuff_entities_add_ships(context, entities, &body, &ship, 1, &raft) ||
             tuff_entities_add(context, entities, &rider, 1, NULL) ||
             tuff_entities_commit(context, entities));
}

/** A ship goes through anything, so the game looks ahead by more than a tick's way. */
static bool sail(void) {
    for (int tick = 0; tick < 400; tick++) {
        tuff_hit ahead;
        if (tuff_cast_ship(context, world, entities, raft, (tuff_vec3){1, 0, 0}, 0.25f, NULL,
                           &ahead)) {
            return false;
        }
        if (ahead.flags & TUFF_HIT) {
            const tuff_entity_view now = tuff_entities_view(entities);
            const double x = now.x[RIDER] - now.x[RAFT], z = now.z[RIDER] - now.z[RAFT];
            printf("Aground after %d ticks, with the rider at %.2f, %.2f from the middle.\n", tick,
                   x, z);
            return now.move_flags[RIDER] & TUFF_MOVE_GROUNDED && z < -1 &&
                   fabs(x * x + z * z - 9) < 0.01;
        }
        if (tuff_tick_entities(context, world, entities, NULL, NULL)) {
            return false;
        }
    }
    return false;
}

int main(void) {
    const bool worked = build() && sail();
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(context));
    }
    tuff_entities_destroy(entities);
    tuff_world_destroy(hull);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
    return worked ? 0 : 1;
}
