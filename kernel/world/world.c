/* Making, reading, copying and hashing worlds. */
#include "world/world.h"

static void free_contents(tuff_world *world) {
    for (size_t i = 0; world->chunks.records && i < world->chunks.record_count; i++) {
        tuff_release(&world->heap, world->chunks.records[i].blocks);
    }
    tuff_directory_free(&world->heap, &world->chunks);
    tuff_release(&world->heap, world->planes.slots);
}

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
    world->marked = range_of_nothing();
    world->seen[0] = 1u << TUFF_AIR;
    if (!tuff_directory_init(&world->heap, &world->chunks) ||
        !tuff_planes_reserve(&world->heap, &world->planes, 1)) {
        tuff_world_destroy(world);
        return FAIL_MEMORY(context, "a world");
    }
    world->planes.slots[world->planes.slot_count++] = (bit_plane){0};
    *out = world;
    return TUFF_OK;
}

void tuff_world_destroy(tuff_world *world) {
    if (world) {
        free_contents(world);
        tuff_release(&world->heap, world);
    }
}

usage tuff_usage_with(usage used, const tuff_blocks *blocks, tuff_block id) {
    const block_type *type = &blocks->types[id];
    used.cube_classes |= type->cube_class;
    used.reached |= type->marked[SPECIAL_PLANE];
    used.special |= type->marked[SPECIAL_PLANE] != 0;
    for (uint32_t i = 0; i < type->part_count; i++) {
        const solid *shape = type->parts[i].solid;
        used.sensors |= type->parts[i].sensor;
        for (int a = 0; a < 3; a++) {
            used.reach_down[a] |= shape->min[a] < 0.0;
            used.reach_up[a] |= shape->max[a] > 1.0;
        }
    }
    return used;
}

void tuff_world_use(tuff_world *world, tuff_block id) {
    if (!world_has_seen(world, id)) {
        world->seen[id / 32] |= 1u << id % 32;
        world->usage = tuff_usage_with(world->usage, world->blocks, id);
        atomic_fetch_or_explicit(&world->blocks->used[id / 32], 1u << id % 32,
                                 memory_order_relaxed);
    }
}

tuff_status tuff_check_block(tuff_context *context, const tuff_world *world, tuff_block id) {
    return block_has(world->blocks, id, TRAIT_DEFINED)
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_NOT_FOUND, "block type %u is not defined", id);
}

tuff_status tuff_check_cell(tuff_context *context, const int64_t cell[3]) {
    return cell_in_world(cell)
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_LIMIT,
                      "cell (%lld, %lld, %lld) is outside the world, which ends at %lld",
                      (long long)cell[0], (long long)cell[1], (long long)cell[2],
                      (long long)WORLD_CELLS);
}

tuff_block tuff_world_get_cell(const tuff_world *world, tuff_cell cell) {
    return world ? world_block_at(world, (int64_t[3]){cell.x, cell.y, cell.z}) : TUFF_AIR;
}

tuff_status tuff_world_get_cells(tuff_context *context, const tuff_world *world,
                                 const tuff_cell *cells, size_t count, tuff_block *ids) {
    REQUIRE(context, world);
    if (count > 0) {
        REQUIRE(context, cells);
        REQUIRE(context, ids);
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = tuff_world_get_cell(world, cells[i]);
    }
    return TUFF_OK;
}

bool tuff_world_has_chunk(const tuff_world *world, tuff_chunk chunk) {
    const int64_t at[3] = {chunk_signed(chunk.x), chunk_signed(chunk.y), chunk_signed(chunk.z)};
    return world && directory_read(&world->chunks, SOLID_PLANE, at) & ENTRY_LOADED;
}

bool tuff_world_next_chunk(const tuff_world *world, size_t *cursor, tuff_chunk *chunk) {
    while (world && cursor && chunk && *cursor < world->chunks.record_count) {
        const chunk_record *record = &world->chunks.records[(*cursor)++];
        if (record->loaded) {
            *chunk = tuff_chunk_at((int32_t)record->at[0], (int32_t)record->at[1],
                                   (int32_t)record->at[2]);
            return true;
        }
    }
    return false;
}

/** Adds a chunk's cells to the counts, and returns their bounds. */
static range survey_chunk(const tuff_world *world, const chunk_record *chunk,
                          tuff_world_info *info) {
    range cells = cells_of_chunks(range_of_one(chunk->at)), bounds = range_of_nothing();
    info->cells += (uint64_t)chunk_block_count(chunk);
    if (!chunk->blocks) {
        info->solid_cells +=
            block_has(world->blocks, chunk->uniform, MARK_SOLID) ? TUFF_CHUNK_CELLS : 0;
        return chunk->uniform ? cells : bounds;
    }
    info->mixed_chunks++;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        info->solid_cells += block_has(world->blocks, chunk->blocks->ids[i], MARK_SOLID);
    }
    for (int row = 0; row < CHUNK_ROWS; row++) {
        int first = chunk->blocks->row_start[row], end = chunk->blocks->row_start[row + 1];
        if (first < end) {
            int64_t y = cells.min[1] + row / DIM, z = cells.min[2] + row % DIM;
            range line = {{cells.min[0] + (chunk->blocks->list[first] & DIM_MASK), y, z},
                          {cells.min[0] + (chunk->blocks->list[end - 1] & DIM_MASK), y, z}};
            bounds = range_union(bounds, &line);
        }
    }
    return bounds;
}

tuff_world_info tuff_world_get_info(const tuff_world *world) {
    tuff_world_info info = {0};
    if (!world) {
        return info;
    }
    range bounds = range_of_nothing();
    for (size_t i = 0; i < world->chunks.record_count; i++) {
        if (world->chunks.records[i].loaded) {
            range cells = survey_chunk(world, &world->chunks.records[i], &info);
            bounds = range_union(bounds, &cells);
        }
    }
    if (info.cells > 0) {
        info.min = (tuff_cell){bounds.min[0], bounds.min[1], bounds.min[2]};
        info.max = (tuff_cell){bounds.max[0], bounds.max[1], bounds.max[2]};
    }
    info.chunks = world->loaded_count;
    info.memory_bytes = world->heap.bytes;
    return info;
}

/** On failure `copy` holds only memory of its own, ready to be freed. */
static bool copy_contents(tuff_world *copy, const tuff_world *source) {
    bool copied = tuff_directory_copy(&copy->heap, &copy->chunks, &source->chunks);
    copy->planes.slots = tuff_duplicate(&copy->heap, source->planes.slots,
                                        source->planes.slot_count, sizeof(bit_plane));
    copy->planes.slot_capacity = source->planes.slot_count;
    copied &= copy->planes.slots != NULL;
    for (size_t i = 0; copy->chunks.records && i < copy->chunks.record_count; i++) {
        chunk_record *chunk = &copy->chunks.records[i];
        if (chunk->blocks) {
            chunk->blocks =
                copied ? tuff_duplicate(&copy->heap, chunk->blocks, 1, sizeof(chunk_blocks)) : NULL;
            copied = chunk->blocks != NULL;
        }
    }
    return copied;
}

tuff_status tuff_world_copy(tuff_context *context, tuff_world *target, const tuff_world *source) {
    REQUIRE(context, target);
    REQUIRE(context, source);
    if (target->blocks != source->blocks) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the two worlds use different block tables");
    }
    tuff_world copy = *source;
    copy.heap = heap_like(&target->heap);
    if (!copy_contents(&copy, source)) {
        free_contents(&copy);
        return FAIL_MEMORY(context, "a copy of the world");
    }
    free_contents(target);
    copy.heap.bytes += target->heap.bytes;
    *target = copy;
    return TUFF_OK;
}

uint64_t tuff_world_hash(const tuff_world *world) {
    /* A sum, so that the order of the records does not matter. */
    uint64_t sum = 0;
    for (size_t i = 0; world && i < world->chunks.record_count; i++) {
        const chunk_record *chunk = &world->chunks.records[i];
        if (chunk->loaded) {
            uint64_t hash = tuff_hash_bytes(0, chunk->at, sizeof chunk->at);
            sum += chunk->blocks
                       ? tuff_hash_bytes(hash, chunk->blocks->ids, sizeof chunk->blocks->ids)
                       : hash_mix(hash, chunk->uniform);
        }
    }
    return hash_mix(sum, world ? world->loaded_count : 0);
}
