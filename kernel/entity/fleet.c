/* Adding, changing, copying and hashing ships. */
#include "base/float_mode.h"
#include "base/rotation.h"
#include "entity/store.h"

tuff_ship tuff_default_ship(void) {
    return (tuff_ship){.size = sizeof(tuff_ship), .rotation = {0, 0, 0, 1}};
}

bool tuff_reserve_fleet(tuff_entities *entities, size_t ships, size_t rows) {
    fleet *all = &entities->fleet;
    heap *owner = &entities->heap;
    if (ships == 0) {
        return true;
    }
    bool fits = tuff_reserve(owner, &all->ships, &all->capacity, ships, sizeof(ship)) &&
                tuff_reserve(owner, &all->watched, &all->watched_capacity, ships, sizeof(void *));
    for (int a = 0; a < 3 && fits; a++) {
        fits = tuff_reserve(owner, &all->center[a], &all->center_capacity[a], rows + MAX_LANES,
                            sizeof(double)) &&
               tuff_reserve(owner, &all->half[a], &all->half_capacity[a], rows + MAX_LANES,
                            sizeof(float));
    }
    return fits;
}

static void release_grid(const ship *one) {
    tuff_world_destroy((tuff_world *)one->grid);
}

void tuff_drop_ship(tuff_entities *entities, size_t row) {
    fleet *all = &entities->fleet;
    ship *dropped = ship_of_row(entities, row);
    if (dropped) {
        release_grid(dropped);
        *dropped = all->ships[--all->count];
        all->number[dropped->row] = all->number[row];
        all->number[row] = 0;
    }
}

void tuff_follow_rows(tuff_entities *entities, size_t first, size_t count) {
    for (size_t row = first; entities->fleet.count > 0 && row < first + count; row++) {
        ship *moved = ship_of_row(entities, row);
        if (moved) {
            moved->row = (uint32_t)row;
        }
    }
}

void tuff_copy_fleet(tuff_entities *target, const tuff_entities *source) {
    fleet *all = &target->fleet;
    for (size_t i = 0; i < all->count; i++) {
        release_grid(&all->ships[i]);
    }
    for (all->count = 0; all->count < source->fleet.count; all->count++) {
        const ship *from = &source->fleet.ships[all->count];
        tuff_world_retain(from->grid);
        all->ships[all->count] = (ship){
            .grid = from->grid, .rotation = from->rotation, .spin = from->spin, .row = from->row};
    }
}

uint64_t tuff_hash_fleet(uint64_t hash, const tuff_entities *entities) {
    for (size_t row = 0; entities->fleet.count > 0 && row < entities->rows.count; row++) {
        const ship *one = ship_of_row(entities, row);
        if (one) {
            const tuff_prop *prop = one->grid->prop;
            hash = hash_mix(hash_mix(hash, row), prop ? prop->hash : tuff_world_hash(one->grid));
            hash = tuff_hash_bytes(hash, &one->rotation, sizeof one->rotation);
            hash = tuff_hash_bytes(hash, &one->spin, sizeof one->spin);
        }
    }
    return hash;
}

void tuff_release_fleet(tuff_entities *entities) {
    fleet *all = &entities->fleet;
    for (size_t i = 0; i < all->count; i++) {
        release_grid(&all->ships[i]);
    }
    tuff_release(&entities->heap, all->ships);
    tuff_release(&entities->heap, (void *)all->watched);
    for (int a = 0; a < 3; a++) {
        tuff_release(&entities->heap, all->center[a]);
        tuff_release(&entities->heap, all->half[a]);
    }
}

const char *tuff_ship_fault(const ship *one, tuff_dvec3 position, int kind) {
    const double at[3] = {position.x, position.y, position.z};
    const range cells = tuff_world_cell_bounds(one->grid);
    if (kind == TUFF_ENTITY_MOVER) {
        return "an entity with a grid or a prop must be a solid or an area, not a mover";
    }
    if (!rotation_is_valid(one->rotation)) {
        return "the rotation is not a quaternion of unit length";
    }
    if (!isfinite(one->spin.x) || !isfinite(one->spin.y) || !isfinite(one->spin.z)) {
        return "the spin is NaN or infinite";
    }
    for (int a = 0; a < 3; a++) {
        if (cells.min[a] < -TUFF_MAX_SHIP_REACH || cells.max[a] >= TUFF_MAX_SHIP_REACH) {
            return "its grid has a block more than 2048 from the grid's origin";
        }
        if (!coordinate_in_world(fabs(at[a]) + TUFF_MAX_SIZE)) {
            return "the position is NaN, or less than 4096 inside the world's edge";
        }
    }
    return NULL;
}

static ship ship_from(const tuff_ship *given, size_t row) {
    return (ship){.grid = given->prop ? given->prop->grid : given->grid,
                  .rotation = given->rotation,
                  .spin = given->spin,
                  .row = (uint32_t)row};
}

static const char *given_fault(const tuff_ship *given, tuff_dvec3 position, int kind) {
    if (given->size != sizeof *given) {
        return "it has an unknown size: start from tuff_default_ship()";
    }
    if (given->grid && given->prop) {
        return "it has both a grid and a prop";
    }
    const ship one = ship_from(given, 0);
    if (one.grid) {
        return tuff_ship_fault(&one, position, kind);
    }
    const float turn[6] = {one.rotation.x, one.rotation.y, one.rotation.z,
                           one.spin.x,     one.spin.y,     one.spin.z};
    bool is_upright = rotation_is_valid(one.rotation);
    for (int i = 0; i < 6; i++) {
        is_upright &= turn[i] == 0.0f;
    }
    return is_upright ? NULL : "a box cannot turn: give it a grid or a prop";
}

/** There must be room. The caller may hold its grids only through the ships that they replace, so
 *  all are retained first. */
static void board(tuff_entities *entities, const tuff_entity *ids, const tuff_ship *ships,
                  size_t count) {
    fleet *all = &entities->fleet;
    for (size_t i = 0; i < count; i++) {
        if (ships[i].grid || ships[i].prop) {
            tuff_world_retain(ship_from(&ships[i], 0).grid);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const ship one = ship_from(&ships[i], (size_t)entities->slots[ids[i] & SLOT_MASK].row);
        tuff_drop_ship(entities, one.row);
        if (one.grid) {
            all->ships[all->count++] = one;
            all->number[one.row] = (uint32_t)all->count;
        }
    }
    entities->editing = true;
}

static NOINLINE tuff_status add(tuff_context *context, tuff_entities *entities,
                                const tuff_entity_def *defs, const tuff_ship *ships, size_t count,
                                tuff_entity *ids) {
    const size_t first = entities->rows.count;
    size_t total = entities->fleet.count;
    for (size_t i = 0; i < count && count <= TUFF_MAX_ENTITIES; i++) {
        const char *fault = given_fault(&ships[i], defs[i].center, (int)defs[i].kind);
        if (fault) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "new entity %zu: %s", i, fault);
        }
        total += ships[i].grid || ships[i].prop;
    }
    if (!tuff_reserve_fleet(entities, total, first + min_size(count, TUFF_MAX_ENTITIES))) {
        return FAIL_MEMORY(context, "ships");
    }
    TRY(tuff_entities_add(context, entities, defs, count, ids));
    board(entities, entities->rows.id + first, ships, count);
    return TUFF_OK;
}

tuff_status tuff_entities_add_ships(tuff_context *context, tuff_entities *entities,
                                    const tuff_entity_def *defs, const tuff_ship *ships,
                                    size_t count, tuff_entity *ids) {
    REQUIRE(context, entities);
    if (count > 0) {
        REQUIRE(context, defs);
        REQUIRE(context, ships);
    }
    WITH_STANDARD_FLOATS(tuff_status, add(context, entities, defs, ships, count, ids));
}

static NOINLINE tuff_status set(tuff_context *context, tuff_entities *entities,
                                const tuff_entity *ids, const tuff_ship *ships, size_t count) {
    size_t total = entities->fleet.count;
    for (size_t i = 0, row; i < count; i++) {
        if (!tuff_entities_find(entities, ids[i], &row)) {
            return FAIL(context, TUFF_ERROR_NOT_FOUND, "entity id %llu, at index %zu, is stale",
                        (unsigned long long)ids[i], i);
        }
        const char *fault =
            given_fault(&ships[i], position_of_row(entities, row), entities->rows.kind[row]);
        if (fault) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "ship %zu: %s", i, fault);
        }
        total += (ships[i].grid || ships[i].prop) && !ship_of_row(entities, row);
    }
    if (!tuff_reserve_fleet(entities, total, entities->rows.count)) {
        return FAIL_MEMORY(context, "ships");
    }
    board(entities, ids, ships, count);
    return TUFF_OK;
}

tuff_status tuff_entities_set_ships(tuff_context *context, tuff_entities *entities,
                                    const tuff_entity *ids, const tuff_ship *ships, size_t count) {
    REQUIRE(context, entities);
    if (count > 0) {
        REQUIRE(context, ids);
        REQUIRE(context, ships);
    }
    WITH_STANDARD_FLOATS(tuff_status, set(context, entities, ids, ships, count));
}

tuff_ship tuff_entities_get_ship(const tuff_entities *entities, tuff_entity id) {
    tuff_ship out = tuff_default_ship();
    size_t row;
    const ship *one = tuff_entities_find(entities, id, &row) ? ship_of_row(entities, row) : NULL;
    if (one) {
        out.prop = one->grid->prop;
        out.grid = out.prop ? NULL : one->grid;
        out.rotation = one->rotation;
        out.spin = one->spin;
    }
    return out;
}
