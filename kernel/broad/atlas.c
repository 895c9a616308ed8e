#include "broad/atlas.h"

#include "simd/kernels.h"

/** Copying this many columns costs a fraction of what the atlas saves one ray. */
#define COLUMNS_A_RAY 12
#define FEWEST_RAYS_A_SHIP 8
/** A larger atlas would not stay in the cache. */
#define MOST_COLUMNS (1 << 18)
#define LONGEST_SIDE 512

bool tuff_measure_small_world(const tuff_world *world, small_world *out) {
    static const int64_t most[3] = {ATLAS_PITCH - 2 * ATLAS_BORDER, ATLAS_HEIGHT, LONGEST_SIDE};
    const range *chunks = &world->occupied;
    bool fits = !range_is_empty(chunks) && !world->prop;
    for (int a = 0; a < 3 && fits; a++) {
        const int64_t size = (chunks->max[a] + 1 - chunks->min[a]) * DIM;
        fits = size <= most[a];
        out->chunk[a] = (int32_t)chunks->min[a];
        out->size[a] = (int32_t)size;
    }
    if (!fits) {
        *out = (small_world){.size = {-2 * ATLAS_BORDER}};
    }
    return fits;
}

/** Worlds lie side by side on shelves, each as deep as its deepest. */
typedef struct shelves {
    int32_t x, z;  /**< Where the next world would go. */
    int32_t lines; /**< How many are in use. */
} shelves;

static void shelve(shelves *used, small_world *world) {
    if (used->x + world->size[0] + 2 * ATLAS_BORDER > ATLAS_PITCH) {
        used->x = 0;
        used->z = used->lines;
    }
    world->x = used->x + ATLAS_BORDER;
    world->z = used->z + ATLAS_BORDER;
    used->x = world->x + world->size[0] + ATLAS_BORDER;
    used->lines = (int32_t)max_i64(used->lines, world->z + world->size[2] + ATLAS_BORDER);
}

/** It stops counting once they are more than `room`. */
static size_t count_columns(const fleet *all, size_t room) {
    shelves used = {0};
    for (size_t i = 0; i < all->count && (size_t)used.lines * ATLAS_PITCH <= room; i++) {
        small_world world;
        if (all->ships[i].twin == i && tuff_measure_small_world(all->ships[i].grid, &world)) {
            shelve(&used, &world);
        }
    }
    return (size_t)used.lines * ATLAS_PITCH;
}

static void copy_grids(const tuff_context *context, const fleet *all, small_world *worlds,
                       int32_t *columns) {
    shelves used = {0};
    for (size_t i = 0; i < all->count; i++) {
        const ship *one = all->ships + i;
        if (one->twin != i) {
            worlds[i] = worlds[one->twin];
        } else if (tuff_measure_small_world(one->grid, &worlds[i])) {
            shelve(&used, &worlds[i]);
            context->kernels->copy_small_world(one->grid, &worlds[i], columns);
        }
    }
}

static bool grids_share_usage(const fleet *all) {
    const usage *first = &all->ships->grid->usage;
    for (size_t i = 1; i < all->count; i++) {
        /* NOLINTNEXTLINE(bugprone-*,cert-*): padding that differs would only cost time. */
        if (memcmp(first, &all->ships[i].grid->usage, sizeof *first) != 0) {
            return false;
        }
    }
    return true;
}

bool tuff_make_fleet_atlas(tuff_context *context, const scene *seen, size_t rays, atlas *out) {
    const fleet *all = &seen->ships->fleet;
    if (seen->skips_short_cuts || rays / FEWEST_RAYS_A_SHIP < all->count) {
        return false;
    }
    const size_t room = min_size(rays, MOST_COLUMNS / COLUMNS_A_RAY) * COLUMNS_A_RAY,
                 count = count_columns(all, room), bytes = (count + MAX_LANES) * sizeof(int32_t);
    int32_t *columns = count > 0 && count <= room
                           ? tuff_scratch(context, bytes + all->count * sizeof(small_world))
                           : NULL;
    if (!columns) {
        return false;
    }
    small_world *worlds = (void *)(columns + count + MAX_LANES);
    memset(columns, 0, bytes);
    copy_grids(context, all, worlds, columns);
    *out = (atlas){columns, worlds, grids_share_usage(all)};
    return true;
}
