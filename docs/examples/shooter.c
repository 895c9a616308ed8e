/* Enemy fire passes through other enemies, but stops at the player and at walls. */
#include <stdio.h>
#include <tuff/tuff.h>

#define PLAYER_LAYER TUFF_LAYERS(1)
#define ENEMY_LAYER TUFF_LAYERS(2)

enum { PLAYER, GRUNT, SNIPER, BODY_COUNT };
enum { STONE = 1 };

typedef struct game {
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    tuff_entity ids[BODY_COUNT];
} game;

/** The three stand in a row, with the grunt between the sniper and the player. */
static bool set_up(game *g) {
    const tuff_part stone = tuff_default_part();
    tuff_entity_def bodies[BODY_COUNT];
    for (int i = 0; i < BODY_COUNT; i++) {
        bodies[i] = tuff_default_entity_def();
        bodies[i].center = (tuff_dvec3){0.5 + 5 * i, 0.9, 0.5};
        bodies[i].collision_layers = i == PLAYER ? PLAYER_LAYER : ENEMY_LAYER;
    }
    return !(tuff_context_create(NULL, &g->context) || tuff_blocks_create(g->context, &g->blocks) ||
             tuff_blocks_define(g->context, g->blocks, STONE, &stone, 1) ||
             tuff_world_create(g->context, g->blocks, &g->world) ||
             tuff_entities_create(g->context, &g->entities) ||
             tuff_entities_add(g->context, g->entities, bodies, BODY_COUNT, g->ids) ||
             tuff_entities_commit(g->context, g->entities));
}

/** The sniper fires along the row, at whatever is on `layers`. */
static tuff_hit fire(const game *g, tuff_layers layers) {
    const tuff_ray shot = {.origin = {10.5, 1.5, 0.5},
                           .direction = {-1, 0, 0},
                           .length = 100,
                           .ignore = g->ids[SNIPER]};
    tuff_filter filter = tuff_default_filter();
    filter.layers = layers;
    tuff_hit hit = {0};
    if (tuff_cast_ray(g->context, g->world, g->entities, &shot, &filter, &hit) != TUFF_OK) {
        fprintf(stderr, "%s\n", tuff_context_error(g->context));
    }
    return hit;
}

static bool check(const char *claim, bool holds) {
    printf("%s: %s\n", claim, holds ? "yes" : "NO");
    return holds;
}

static bool play(const game *g) {
    /* Blocks are on layer 32 unless their type says otherwise. */
    const tuff_layers hittable = PLAYER_LAYER | TUFF_LAYERS_WORLD;
    return check("An unfiltered shot hits the grunt",
                 fire(g, TUFF_LAYERS_ALL).entity == g->ids[GRUNT]) &&
           check("Enemy fire hits the player", fire(g, hittable).entity == g->ids[PLAYER]) &&
           tuff_world_set_cell(g->context, g->world, (tuff_cell){2, 1, 0}, STONE) == TUFF_OK &&
           check("A new wall stops it", fire(g, hittable).block == STONE);
}

int main(void) {
    game g = {0};
    bool worked = set_up(&g) && play(&g);
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(g.context));
    }
    tuff_entities_destroy(g.entities);
    tuff_world_destroy(g.world);
    tuff_blocks_destroy(g.blocks);
    tuff_context_destroy(g.context);
    return worked ? 0 : 1;
}
