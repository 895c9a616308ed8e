/* Making worlds, and reading their cells and chunks. */
#include "tuff/restore.h"
#include "world/patterns.h"
#include "world/prop.h"

tuff_status tuff_world_create(tuff_context *context, tuff_blocks *blocks, tuff_world **out) {
    REQUIRE(context, context);
    REQUIRE(context, blocks);
    REQUIRE(context, out);
    heap own = heap_like(&context->heap);
    tuff_world *world = tuff_allocate_zeroed(&own, 1, sizeof *world);
    if (!world) {
        return FAIL_MEMORY(context, "a world");
    }
    world->heap = own;
    world->blocks = blocks;
    atomic_fetch_add_explicit(&blocks->worlds, 1, memory_order_relaxed);
    world->chunks = tuff_empty_directory();
    world->occupied = range_of_nothing();
    atomic_init(&world->references, 1);
    *out = world;
    return TUFF_OK;
}

void tuff_world_clear(tuff_world *world) {
    tuff_directory_clear(&world->heap, &world->chunks);
    tuff_patterns_release(&world->heap.allocator, world->patterns);
    world->patterns = NULL;
    tuff_stock_clear(&world->heap.allocator, &world->stock);
    world->occupied = range_of_nothing();
    world->loaded_count = 0;
    world->page_lost_at = world->version;
}

void tuff_world_prune(tuff_world *world, uint32_t number) {
    directory *chunks = &world->chunks;
    if (number < chunks->list_count && chunks->list[number].page &&
        !chunks->list[number].page->used) {
        tuff_directory_remove(&world->heap, chunks, number);
        world->page_lost_at = world->version;
    }
}

void tuff_world_retain(const tuff_world *world) {
    atomic_fetch_add_explicit(&((tuff_world *)world)->references, 1, memory_order_relaxed);
}

void tuff_world_destroy(tuff_world *world) {
    if (world && atomic_fetch_sub_explicit(&world->references, 1, memory_order_acq_rel) == 1) {
        tuff_world_clear(world);
        tuff_blocks_destroy(world->blocks);
        tuff_shape_destroy(world->prop ? world->prop->shape : NULL);
        tuff_release(&world->heap, world->prop);
        tuff_release(&world->heap, world);
    }
}

const tuff_blocks *tuff_world_get_blocks(const tuff_world *world) {
    return world ? world->blocks : NULL;
}

void tuff_usage_add(usage *used, const block_type *type) {
    used->cube_classes |= type->cube_class;
    used->fluid_classes |= type->sensor_class & ~OTHER_SENSORS;
    used->sensors_overhang |=
        (type->reached[PARTIAL_BITS] & ~type->reached[SOLID_BITS] & ~(1u << NEIGHBOR_SELF)) != 0;
    used->reached |= type->reached[PARTIAL_BITS];
    used->partial = used->reached != 0;
    used->partial_solids |= !type->cube_class && type->reached[SOLID_BITS];
    for (uint32_t i = 0; !type->cube_class && i < type->part_count; i++) {
        const solid *shape = type->parts[i].solid;
        used->sensors |= type->parts[i].sensor;
        for (int a = 0; a < 3; a++) {
            used->reach_down[a] |= shape->min[a] < 0.0;
            used->reach_up[a] |= shape->max[a] > 1.0;
        }
    }
}

tuff_status tuff_refuse_cell(tuff_context *context, const int64_t cell[3]) {
    return FAIL(context, TUFF_ERROR_LIMIT,
                "cell (%lld, %lld, %lld) is outside the world, which ends at %lld",
                (long long)cell[0], (long long)cell[1], (long long)cell[2], (long long)WORLD_CELLS);
}

ALWAYS_INLINE tuff_block read_cell(const tuff_world *world, const tuff_cell *cell) {
    const int64_t at[3] = {cell->x, cell->y, cell->z};
    return cell_in_world(at) ? world_block_at(world, at) : TUFF_AIR;
}

tuff_block tuff_world_get_cell(const tuff_world *world, tuff_cell cell) {
    return world ? read_cell(world, &cell) : TUFF_AIR;
}

tuff_status tuff_world_get_cells(tuff_context *context, const tuff_world *world,
                                 const tuff_cell *cells, size_t count, tuff_block *ids) {
    REQUIRE(context, world);
    if (count > 0) {
        REQUIRE(context, cells);
        REQUIRE(context, ids);
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = read_cell(world, &cells[i]);
    }
    return TUFF_OK;
}

bool tuff_world_has_chunk(const tuff_world *world, tuff_chunk chunk) {
    const int64_t at[3] = {chunk_signed(chunk.x), chunk_signed(chunk.y), chunk_signed(chunk.z)};
    return world && world_entry_of_chunk(world, at)->flags & ENTRY_LOADED;
}

bool tuff_world_next_chunk(const tuff_world *world, size_t *cursor, tuff_chunk *chunk) {
    while (world && cursor && chunk && *cursor / PAGE_CHUNKS < world->chunks.list_count) {
        const listed_page *listed = &world->chunks.list[*cursor / PAGE_CHUNKS];
        const size_t index = (*cursor)++ % PAGE_CHUNKS;
        if (listed->page && listed->page->entries[index].flags & ENTRY_LOADED) {
            int64_t at[3];
            listed_chunk(listed, index, at);
            *chunk = tuff_chunk_at((int32_t)at[0], (int32_t)at[1], (int32_t)at[2]);
            return true;
        }
    }
    return false;
}

static void count_cells(const tuff_world *world, const chunk_entry *entry, tuff_world_info *info) {
    const chunk_blocks *blocks = entry->blocks;
    info->cells += (uint64_t)entry_block_count(entry);
    if (!blocks) {
        info->solid_cells +=
            block_has(world->blocks, entry->uniform, TRAIT_SOLID) ? TUFF_CHUNK_CELLS : 0;
        return;
    }
    info->mixed_chunks++;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        info->solid_cells += block_has(world->blocks, blocks->ids[i], TRAIT_SOLID);
    }
}

/** Grows `bounds` to hold a chunk's blocks. */
static range add_blocks(range bounds, const int64_t at[3], const chunk_entry *entry) {
    const chunk_blocks *blocks = entry->blocks;
    const range cells = cells_of_chunks(range_of_one(at));
    if (!blocks || (range_holds(&bounds, cells.min) && range_holds(&bounds, cells.max))) {
        return entry_block_count(entry) ? range_union(bounds, &cells) : bounds;
    }
    for (int row = 0; row < CHUNK_ROWS; row++) {
        int first = blocks->row_start[row], end = blocks->row_start[row + 1];
        if (first < end) {
            int64_t y = cells.min[1] + row / DIM, z = cells.min[2] + row % DIM;
            range line = {{cells.min[0] + (blocks->list[first] & DIM_MASK), y, z},
                          {cells.min[0] + (blocks->list[end - 1] & DIM_MASK), y, z}};
            bounds = range_union(bounds, &line);
        }
    }
    return bounds;
}

static range find_cell_bounds(const tuff_world *world) {
    range bounds = range_of_nothing();
    for (size_t number = 0; number < world->chunks.list_count; number++) {
        const listed_page *listed = &world->chunks.list[number];
        FOR_USED (index, listed->page ? listed->page : &tuff_empty_page) {
            int64_t at[3];
            listed_chunk(listed, (size_t)index, at);
            bounds = add_blocks(bounds, at, &listed->page->entries[index]);
        }
    }
    return bounds;
}

range tuff_world_cell_bounds(const tuff_world *world) {
    /* Threads that measure at once all store the same. */
    tuff_world *cache = (tuff_world *)world;
    const bool known =
        atomic_load_explicit(&cache->measured_at, memory_order_acquire) == world->version + 1;
    range bounds = known ? range_of_nothing() : find_cell_bounds(world);
    for (int i = 0; i < 6; i++) {
        int64_t *end = i < 3 ? &bounds.min[i] : &bounds.max[i - 3];
        if (known) {
            *end = atomic_load_explicit(&cache->cell_bounds[i / 3][i % 3], memory_order_relaxed);
        } else {
            atomic_store_explicit(&cache->cell_bounds[i / 3][i % 3], *end, memory_order_relaxed);
        }
    }
    if (!known) {
        atomic_store_explicit(&cache->measured_at, world->version + 1, memory_order_release);
    }
    return bounds;
}

tuff_world_info tuff_world_get_info(const tuff_world *world) {
    tuff_world_info info = {0};
    if (!world) {
        return info;
    }
    info.chunks = world->loaded_count;
    info.memory_bytes =
        world->heap.bytes + tuff_patterns_bytes(world->patterns) + tuff_stock_bytes(&world->stock);
    const range bounds = find_cell_bounds(world);
    for (size_t number = 0; number < world->chunks.list_count; number++) {
        const listed_page *listed = &world->chunks.list[number];
        if (!listed->page) {
            continue;
        }
        info.memory_bytes += tuff_page_bytes(listed->page);
        FOR_USED (index, listed->page) {
            count_cells(world, &listed->page->entries[index], &info);
        }
    }
    if (info.cells > 0) {
        info.min = (tuff_cell){bounds.min[0], bounds.min[1], bounds.min[2]};
        info.max = (tuff_cell){bounds.max[0], bounds.max[1], bounds.max[2]};
    }
    return info;
}
