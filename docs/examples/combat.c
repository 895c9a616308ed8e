/* A sword swing, a shot through a plank and two enemies, and an explosion that spares bedrock. */
#include <math.h>
#include <stdio.h>
#include <tuff/tuff.h>

#define ENEMY_LAYER TUFF_LAYERS(2)

enum { WOOD = 1, STONE, BEDROCK, TYPE_COUNT };
enum { ENEMY_COUNT = 5, BLAST_RAYS = 512, MOST_BLASTED = 4096 };

/** What a block takes from a bullet or a blast, for each block of its thickness. */
static const float toughness[TYPE_COUNT] = {[WOOD] = 1, [STONE] = 3, [BEDROCK] = INFINITY};

typedef struct game {
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    tuff_entity enemies[ENEMY_COUNT];
} game;

static bool fill(const game *g, tuff_cell from, tuff_cell to, tuff_block id) {
    return tuff_world_fill(g->context, g->world, from, to, id) == TUFF_OK;
}

/** The enemies stand in a row along X, with a stone wall before the last and a plank at x = -3. */
static bool set_up(game *g) {
    const tuff_part cube = tuff_default_part();
    tuff_entity_def enemies[ENEMY_COUNT];
    for (int i = 0; i < ENEMY_COUNT; i++) {
        enemies[i] = tuff_default_entity_def();
        enemies[i].center = (tuff_dvec3){i + 1 < ENEMY_COUNT ? 0.5 * i : 4.5, 0.9, 0.5};
        enemies[i].collision_layers = ENEMY_LAYER;
    }
    bool made =
        !(tuff_context_create(NULL, &g->context) || tuff_blocks_create(g->context, &g->blocks));
    for (int id = WOOD; made && id < TYPE_COUNT; id++) {
        made = tuff_blocks_define(g->context, g->blocks, (tuff_block)id, &cube, 1) == TUFF_OK;
    }
    return made &&
           !(tuff_world_create(g->context, g->blocks, &g->world) ||
             tuff_entities_create(g->context, &g->entities) ||
             tuff_entities_add(g->context, g->entities, enemies, ENEMY_COUNT, g->enemies) ||
             tuff_entities_commit(g->context, g->entities)) &&
           fill(g, (tuff_cell){-9, -2, -9}, (tuff_cell){9, -2, 9}, BEDROCK) &&
           fill(g, (tuff_cell){-9, -1, -9}, (tuff_cell){9, -1, 9}, STONE) &&
           fill(g, (tuff_cell){3, 0, 0}, (tuff_cell){3, 2, 0}, STONE) &&
           fill(g, (tuff_cell){-3, 0, 0}, (tuff_cell){-3, 2, 0}, WOOD);
}

static bool check(const char *claim, bool holds) {
    printf("%s: %s\n", claim, holds ? "yes" : "NO");
    return holds;
}

/** The blade is a capsule, swept sideways until it strikes a block. It cuts every enemy in the slab
 *  that it passed through. */
static bool swing_sword(const game *g) {
    tuff_collider blade = tuff_default_collider();
    blade.kind = TUFF_COLLIDER_CAPSULE;
    blade.center = (tuff_dvec3){-1, 1.25, 0};
    blade.axis = (tuff_vec3){0, 0, 0.75f};
    blade.radius = 0.05f;
    blade.direction = (tuff_vec3){1, 0, 0};
    blade.length = 6;
    tuff_hit clang;
    if (tuff_cast_collider(g->context, g->world, NULL, &blade, NULL, &clang) != TUFF_OK) {
        return false;
    }

    tuff_collider swept = tuff_default_collider();
    swept.kind =
        TUFF_COLLIDER_TURNED_BOX; /* Give it the swing's rotation, for any other bearing. */
    swept.center = blade.center;
    swept.center.x += clang.distance / 2;
    swept.half = (tuff_vec3){clang.distance / 2 + blade.radius, blade.radius, blade.axis.z};
    tuff_filter enemies = tuff_default_filter();
    enemies.layers = ENEMY_LAYER;
    tuff_entity cut[ENEMY_COUNT];
    tuff_contact_list list = tuff_default_contact_list();
    list.capacity = ENEMY_COUNT;
    list.entity = cut;
    return !tuff_list_collider_contacts(g->context, NULL, g->entities, &swept, &enemies, &list) &&
           check("The sword strikes the wall", clang.block == STONE) &&
           check("It cuts the four enemies before it", list.count == 4);
}

static tuff_piercing with_budget(float budget) {
    tuff_piercing piercing = tuff_default_piercing();
    piercing.budget = budget;
    piercing.block_costs = toughness;
    piercing.block_cost_count = TYPE_COUNT;
    return piercing;
}

static bool shoot(const game *g) {
    const tuff_ray shot = {.origin = {-8, 1.5, 0.5}, .direction = {1, 0, 0}, .length = 100};
    tuff_piercing bullet = with_budget(2.5f);
    bullet.entity_cost = 1;
    tuff_entity victims[8];
    tuff_block ids[8];
    tuff_pierced list = tuff_default_pierced();
    list.capacity = 8;
    list.entity = victims;
    list.block = ids;
    return !tuff_pierce_ray(g->context, g->world, g->entities, &shot, &bullet, NULL, &list) &&
           check("The bullet goes through the plank and one enemy, and stays in the next",
                 list.count == 3 && ids[0] == WOOD && victims[1] == g->enemies[0] &&
                     victims[2] == g->enemies[1]);
}

/** Rays go out evenly in every direction, and break each block that they get all the way through.
 */
static bool explode(const game *g, tuff_dvec3 at) {
    static tuff_dvec3 origins[BLAST_RAYS];
    static tuff_vec3 directions[BLAST_RAYS];
    static float reach[BLAST_RAYS], exits[MOST_BLASTED];
    static uint32_t rows[MOST_BLASTED];
    static tuff_cell cells[MOST_BLASTED];
    static tuff_block ids[MOST_BLASTED];
    for (int i = 0; i < BLAST_RAYS; i++) {
        const float y = (float)(2 * i + 1) / BLAST_RAYS - 1, angle = 2.399963f * (float)i;
        origins[i] = at;
        directions[i] =
            (tuff_vec3){sqrtf(1 - y * y) * cosf(angle), y, sqrtf(1 - y * y) * sinf(angle)};
    }
    const tuff_rays rays = {.count = BLAST_RAYS,
                            .origin = tuff_positions_interleaved(origins, 0),
                            .direction = tuff_vectors_interleaved(directions, 0),
                            .length = 4};
    const tuff_piercing blast = with_budget(4);
    tuff_pierced list = tuff_default_pierced();
    list.capacity = MOST_BLASTED;
    list.row = rows;
    list.cell = cells;
    list.block = ids;
    list.exit = exits;
    list.distance = reach;
    bool worked = !tuff_pierce_rays(g->context, g->world, NULL, &rays, &blast, NULL, &list) &&
                  list.count <= list.capacity;
    for (size_t i = 0; worked && i < list.count; i++) {
        const bool got_through =
            exits[i] <= reach[rows[i]] && exits[i] < rays.length && ids[i] != BEDROCK;
        worked = !got_through || !tuff_world_set_cell(g->context, g->world, cells[i], TUFF_AIR);
    }
    return worked &&
           check("The blast digs a crater",
                 tuff_world_get_cell(g->world, (tuff_cell){-5, -1, 5}) == TUFF_AIR) &&
           check("The bedrock under it holds",
                 tuff_world_get_cell(g->world, (tuff_cell){-5, -2, 5}) == BEDROCK);
}

int main(void) {
    game g = {0};
    bool worked =
        set_up(&g) && swing_sword(&g) && shoot(&g) && explode(&g, (tuff_dvec3){-4.5, 0.5, 5.5});
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(g.context));
    }
    tuff_entities_destroy(g.entities);
    tuff_world_destroy(g.world);
    tuff_blocks_destroy(g.blocks);
    tuff_context_destroy(g.context);
    return worked ? 0 : 1;
}
