/* Sets the scene: the ground, the areas and the crowd. */
#include "cli/hash.h"
#include "cli/simulate/simulate.h"
#include "demo/generate.h"

enum {
    /** The least ground for each walker, in cells. The ground grows to give it, up to MAX_SIDE. */
    ROOM = 2,
    MAX_SIDE = 2048,
    MIN_SIDE = 32,
    FLOOR_MARGIN = 4,
    WALKERS_FOR_AN_AREA = 500
};

/** A multiple of MIN_SIDE. */
static int side_needed(size_t walkers) {
    int side = MIN_SIDE;
    while (side < MAX_SIDE && (size_t)side * (size_t)side < walkers * ROOM) {
        side += MIN_SIDE;
    }
    return side;
}

static tuff_status generate_ground(tuff_context *context, const cli_world *world, arena *place) {
    int side = side_needed(place->walkers);
    side = side > SCENERY_SIZE ? side : SCENERY_SIZE;
    place->ground = (region){.max = {side, DEMO_HEIGHT, side}};
    place->brick = DEMO_BRICKS;
    CLI_TRY(scenery_generate(context, world, place->seed, side, &place->sight));
    place->sight = scenery_village_heart(place->sight);
    return TUFF_OK;
}

static tuff_status define_brick(tuff_context *context, tuff_blocks *blocks, tuff_block *brick) {
    const tuff_part cube = tuff_default_part();
    for (*brick = UINT16_MAX; *brick != TUFF_AIR; --*brick) {
        if (!tuff_blocks_get_info(blocks, *brick).defined) {
            return tuff_blocks_define(context, blocks, *brick, &cube, 1);
        }
    }
    return tuff_context_fail(context, TUFF_ERROR_LIMIT, "the file leaves no block id for a floor");
}

/** A model may be tiny or full of holes, and a scene has no blocks, so each gets a floor. */
static tuff_status lay_floor(tuff_context *context, const cli_world *world, arena *place) {
    region held = scenery_bounds(world->world, world->entities);
    if (region_is_empty(held)) {
        held = (region){.max = {1, 1, 1}};
    }
    const tuff_dvec3 center = region_center(held), size = minus(held.max, held.min);
    const double least = side_needed(place->walkers);
    const tuff_dvec3 reach = {fmin(fmax(size.x + 2 * FLOOR_MARGIN, least), MAX_SIDE) / 2, 0,
                              fmin(fmax(size.z + 2 * FLOOR_MARGIN, least), MAX_SIDE) / 2};
    region ground = {minus(center, reach), along(center, reach, 1)};
    ground.min.y = floor(held.min.y) - 1;
    ground.max.y = held.max.y;
    tuff_cell first = region_first_cell(ground), last = region_last_cell(ground);
    place->ground = region_of_cells(first, last);
    place->sight = region_grown(held, FLOOR_MARGIN);
    last.y = first.y;
    CLI_TRY(define_brick(context, world->blocks, &place->brick));
    return tuff_world_fill(context, world->world, first, last, place->brick);
}

static tuff_status add_areas(tuff_context *context, const cli_world *world, const arena *place) {
    tuff_entity_def area = tuff_default_entity_def();
    area.kind = TUFF_ENTITY_AREA;
    area.half = (tuff_vec3){3, 2, 3};
    area.collision_layers = area.render_layers = TUFF_LAYERS(3);
    const uint64_t seed = hash_word(0, (uint64_t)place->seed);
    return scenery_add_standing(context, world, place->ground, &area, 1, seed, place->areas);
}

/** A deck with a mast, and a rail along each side. */
static tuff_status build_hull(tuff_context *context, tuff_world *hull, tuff_block id) {
    static const tuff_cell boxes[][2] = {{{-6, -1, -3}, {5, -1, 2}},
                                         {{0, 0, 0}, {0, 5, 0}},
                                         {{-4, 0, -3}, {3, 0, -3}},
                                         {{-4, 0, 2}, {3, 0, 2}}};
    for (size_t i = 0; i < CLI_COUNT(boxes); i++) {
        CLI_TRY(tuff_world_fill(context, hull, boxes[i][0], boxes[i][1], id));
    }
    return TUFF_OK;
}

static tuff_status add_ships(tuff_context *context, const cli_world *world, const arena *place) {
    const size_t first = tuff_entities_view(world->entities).count;
    const uint64_t seed = hash_word(1, (uint64_t)place->seed);
    tuff_entity_def solid = tuff_default_entity_def();
    tuff_world *hull = NULL;
    solid.kind = TUFF_ENTITY_SOLID;
    CLI_TRY(scenery_add_standing(context, world, place->ground, &solid, 1, seed, place->ships));
    CLI_TRY(tuff_world_create(context, world->blocks, &hull));
    tuff_status status = build_hull(context, hull, place->brick);
    const tuff_entity *ids = tuff_entities_view(world->entities).id + first;
    for (size_t i = 0; status == TUFF_OK && i < place->ships; i++) {
        const tuff_dvec3 random = game_random_offset(hash_word(seed, i));
        const tuff_vec3 turn = narrow(unit((tuff_dvec3){random.x, random.y, random.y / 16}));
        tuff_ship ship = tuff_default_ship();
        ship.grid = hull;
        ship.rotation = (tuff_quat){0, turn.x, turn.z, turn.y};
        ship.spin.y = (float)random.z / 2;
        status = tuff_entities_set_ships(context, world->entities, &ids[i], &ship, 1);
    }
    tuff_world_destroy(hull);
    return status;
}

tuff_status arena_build(tuff_context *context, const cli_world *world, arena *place) {
    const size_t loaded = tuff_entities_view(world->entities).count + place->ships;
    const size_t wanted = place->walkers / WALKERS_FOR_AN_AREA + 1;
    if (loaded + place->walkers > TUFF_MAX_ENTITIES) {
        return tuff_context_fail(context, TUFF_ERROR_LIMIT,
                                 "--entities and the file's own are more than a store holds");
    }
    const size_t room = TUFF_MAX_ENTITIES - loaded - place->walkers;
    place->areas = wanted < room ? wanted : room;
    place->first_walker = loaded + place->areas;
    CLI_TRY((place->path ? lay_floor : generate_ground)(context, world, place));
    CLI_TRY(place->ships > 0 ? add_ships(context, world, place) : TUFF_OK);
    CLI_TRY(add_areas(context, world, place));
    return scenery_add_walkers(context, world, place->ground, place->seed, place->walkers);
}
