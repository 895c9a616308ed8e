/* Works out each ship's frame and upright bounds, and keeps them true as its grid is edited. */
#include <string.h>

#include "base/float_mode.h"
#include "base/rotation.h"
#include "entity/store.h"

/** Added to upright bounds, for the rounding of their floats and of what is turned to meet them. */
#define BOUNDS_MARGIN 0x1p-9
#define RECENT_GRIDS 61

static void measure(ship *one) {
    const tuff_world *grid = one->grid;
    const tuff_prop *prop = grid->prop;
    const range cells = tuff_world_cell_bounds(grid);
    const bool is_empty = range_is_empty(&cells);
    for (int a = 0; a < 3; a++) {
        one->cells[0][a] = is_empty ? 0.0f : prop ? (float)prop->min[a] : (float)cells.min[a];
        one->cells[1][a] = is_empty ? 0.0f : prop ? (float)prop->max[a] : (float)(cells.max[a] + 1);
        one->bounds[0][a] = one->cells[0][a] - grid->usage.reach_down[a];
        one->bounds[1][a] = one->cells[1][a] + grid->usage.reach_up[a];
    }
}

void tuff_place_ship(ship *one, tuff_dvec3 position) {
    int zeros = 0;
    place_from_f64(position.x, position.y, position.z, &one->origin);
    for (int a = 0; a < 3; a++) {
        one->position[a] = (double)one->origin.at[a] * GRID_STEP;
    }
    rotation_matrix(one->rotation, one->turn);
    for (int i = 0; i < 9; i++) {
        zeros += one->turn[i / 3][i % 3] == 0.0;
    }
    one->is_aligned = zeros == 6;
    for (int i = 0; one->is_aligned && i < 9; i++) {
        double *part = &one->turn[i / 3][i % 3];
        *part = (*part > 0.0) - (*part < 0.0);
    }
    one->is_prop = one->grid->prop != NULL;
    measure(one);
}

static void find_bounds(const ship *one, double upright_center[3], float upright_half[3]) {
    double middle[3], half[3];
    for (int a = 0; a < 3; a++) {
        middle[a] = (one->bounds[0][a] + one->bounds[1][a]) / 2;
        half[a] = (one->bounds[1][a] - one->bounds[0][a]) / 2;
    }
    const place center = place_of_ship_point(one, middle);
    for (int a = 0; a < 3; a++) {
        upright_center[a] = grid_to_f64(center.at[a]);
        upright_half[a] = (float)(turned_reach(one->turn[a], half) + BOUNDS_MARGIN);
    }
}

static void write_bounds(fleet *all, const ship *one) {
    double center[3];
    float half[3];
    find_bounds(one, center, half);
    for (int a = 0; a < 3; a++) {
        all->center[a][one->row] = center[a];
        all->half[a][one->row] = half[a];
    }
}

static uint64_t sum_versions(const fleet *all) {
    uint64_t sum = 0;
    for (size_t i = 0; i < all->watched_count; i++) {
        sum += all->watched[i]->version;
    }
    return sum;
}

static void compare_ships(fleet *all) {
    all->is_alike = true;
    for (size_t i = 1; i < all->count; i++) {
        all->is_alike &= ships_are_alike(all->ships, all->ships + i);
    }
}

/** Many ships tend to share a few grids. To miss a twin only costs time. */
static void find_twins(fleet *all) {
    uint32_t recent[RECENT_GRIDS] = {0};
    for (uint32_t i = 0; i < all->count; i++) {
        ship *one = all->ships + i;
        uint32_t *slot = &recent[(uintptr_t)one->grid % RECENT_GRIDS];
        one->twin = *slot = all->ships[*slot].grid == one->grid ? *slot : i;
    }
}

static void watch_grids(fleet *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (!all->ships[i].is_prop && all->ships[i].twin == i) {
            all->watched[all->watched_count++] = all->ships[i].grid;
        }
    }
    atomic_store_explicit(&all->versions, sum_versions(all), memory_order_relaxed);
}

size_t tuff_place_fleet(tuff_entities *entities) {
    fleet *all = &entities->fleet;
    const tuff_entity_arrays *rows = &entities->rows;
    const double *const centers[3] = {rows->x, rows->y, rows->z};
    const float *const halves[3] = {rows->half_x, rows->half_y, rows->half_z};
    all->watched_count = 0;
    if (all->count == 0) {
        return SIZE_MAX;
    }
    for (int a = 0; a < 3; a++) {
        memcpy(all->center[a], centers[a], (rows->count + MAX_LANES) * sizeof(double));
        memcpy(all->half[a], halves[a], (rows->count + MAX_LANES) * sizeof(float));
    }
    for (ship *one = all->ships; one < all->ships + all->count; one++) {
        if (tuff_row_fault(entities, one->row)) {
            return one->row;
        }
        tuff_place_ship(one, position_of_row(entities, one->row));
        one->is_area = rows->kind[one->row] == TUFF_ENTITY_AREA;
        write_bounds(all, one);
    }
    compare_ships(all);
    find_twins(all);
    watch_grids(all);
    return SIZE_MAX;
}

void tuff_note_fleet_groups(tuff_entities *entities) {
    fleet *all = &entities->fleet;
    uint32_t counts[MAX_GROUPS] = {0};
    all->groups = all->whole_groups = 0;
    for (size_t i = 0; i < all->count; i++) {
        const uint8_t group = entities->index.group[all->ships[i].row];
        all->groups |= 1u << group;
        all->whole_groups |=
            (uint32_t)(++counts[group] == entities->index.groups[group].totals.count) << group;
    }
}

static NOINLINE tuff_status measure_again(tuff_context *context, tuff_entities *entities) {
    fleet *all = &entities->fleet;
    bool changed = false;
    for (size_t i = 0; i < all->count; i++) {
        const size_t row = all->ships[i].row;
        const char *fault = all->ships[i].is_prop ? NULL : tuff_row_fault(entities, row);
        if (fault) {
            return FAIL(context, TUFF_ERROR_LIMIT, "the entity in row %zu: %s", row, fault);
        }
    }
    for (ship *one = all->ships; one < all->ships + all->count; one++) {
        const ship old = *one;
        measure(one);
        for (int i = 0; i < 6; i++) {
            changed |= old.bounds[i / 3][i % 3] != one->bounds[i / 3][i % 3];
        }
        write_bounds(all, one);
    }
    if (changed) {
        /* Not through the host's hook, whose threads may be the ones that wait. */
        tuff_index_build(&(tuff_context){.kernels = context->kernels}, entities, ALL_KINDS);
        tuff_note_fleet_groups(entities);
    }
    return TUFF_OK;
}

tuff_status tuff_follow_grids(tuff_context *context, const tuff_entities *entities) {
    /* The frames and the index are a cache, which no query reads before it has been here. */
    tuff_entities *cache = (tuff_entities *)entities;
    fleet *all = &cache->fleet;
    const uint64_t versions = sum_versions(all);
    tuff_status status = TUFF_OK;
    while (status == TUFF_OK &&
           atomic_load_explicit(&all->versions, memory_order_acquire) != versions) {
        if (atomic_exchange_explicit(&all->is_measuring, true, memory_order_acquire)) {
            continue;
        }
        if (atomic_load_explicit(&all->versions, memory_order_relaxed) != versions) {
            const float_mode host = float_mode_enter();
            status = measure_again(context, cache);
            float_mode_leave(host);
        }
        if (status == TUFF_OK) {
            atomic_store_explicit(&all->versions, versions, memory_order_release);
        }
        atomic_store_explicit(&all->is_measuring, false, memory_order_release);
    }
    return status;
}

tuff_status tuff_check_not_aboard(tuff_context *context, const tuff_world *world,
                                  const tuff_entities *entities) {
    for (size_t i = 0; entities && i < entities->fleet.watched_count; i++) {
        if (entities->fleet.watched[i] == world) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "the world would contain itself: it is the grid of one of its entities");
        }
    }
    return TUFF_OK;
}

static NOINLINE bool find_corners(const tuff_entities *entities, size_t row, tuff_dvec3 *min,
                                  tuff_dvec3 *max) {
    const tuff_entity_arrays *rows = &entities->rows;
    const ship *stored = ship_of_row(entities, row);
    double center[3] = {rows->x[row], rows->y[row], rows->z[row]};
    float half[3] = {rows->half_x[row], rows->half_y[row], rows->half_z[row]};
    if (tuff_row_fault(entities, row)) {
        return false;
    }
    if (stored) {
        ship one = {.grid = stored->grid, .rotation = stored->rotation};
        tuff_place_ship(&one, position_of_row(entities, row));
        find_bounds(&one, center, half);
    }
    *min = (tuff_dvec3){center[0] - half[0], center[1] - half[1], center[2] - half[2]};
    *max = (tuff_dvec3){center[0] + half[0], center[1] + half[1], center[2] + half[2]};
    return true;
}

bool tuff_entities_get_bounds(const tuff_entities *entities, tuff_entity id, tuff_dvec3 *min,
                              tuff_dvec3 *max) {
    size_t row;
    if (!min || !max || !tuff_entities_find(entities, id, &row)) {
        return false;
    }
    WITH_STANDARD_FLOATS(bool, find_corners(entities, row, min, max));
}
