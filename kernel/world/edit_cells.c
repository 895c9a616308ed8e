/* Setting single cells. */
#include "world/marks.h"

/** An edit writes to a dozen cache lines. Asking for them all at once overlaps the misses. */
ALWAYS_INLINE void prefetch(const chunk_blocks *blocks, int index) {
    __builtin_prefetch(&blocks->ids[index]);
    UNROLLED
    for (int row = 0; row <= CHUNK_ROWS; row += 32) {
        __builtin_prefetch(&blocks->row_start[max_i64(row, index / DIM)]);
    }
    __builtin_prefetch(&blocks->list[blocks->row_start[index / DIM]]);
    __builtin_prefetch(&blocks->list[blocks->row_start[CHUNK_ROWS]]);
}

static bool prepare(tuff_world *world, const int64_t cell[3], tuff_block id) {
    chunk_record *chunk = world_chunk_at(world, cell);
    if (!chunk) {
        range owner = chunks_of_cells(range_of_one(cell));
        chunk = tuff_directory_ensure(&world->heap, &world->chunks, owner.min);
    }
    if (!chunk) {
        return false;
    }
    if (chunk->blocks) {
        prefetch(chunk->blocks, cell_index_of(cell));
    }
    tuff_block old = chunk_get(chunk, cell_index_of(cell));
    return old == id || (tuff_chunk_expand(&world->heap, chunk) &&
                         tuff_marks_prepare_cell(world, cell, old, id));
}

static void apply(tuff_world *world, const int64_t cell[3], tuff_block id) {
    chunk_record *chunk = world_chunk_at(world, cell);
    if (!chunk->loaded) {
        chunk->loaded = true;
        world->loaded_count++;
        tuff_directory_publish(&world->chunks, chunk);
    }
    int index = cell_index_of(cell);
    tuff_block old = chunk_get(chunk, index);
    if (old != id) {
        tuff_world_use(world, id);
        chunk->overhangs |= block_has(world->blocks, id, TRAIT_OVERHANG);
        tuff_chunk_set(chunk->blocks, index, id);
        tuff_marks_update_cell(world, cell, old, id);
    }
}

tuff_status tuff_world_set_cells(tuff_context *context, tuff_world *world, const tuff_cell *cells,
                                 size_t count, const tuff_block *ids) {
    REQUIRE(context, world);
    if (count > 0) {
        REQUIRE(context, cells);
        REQUIRE(context, ids);
    }
    for (size_t i = 0; i < count; i++) {
        TRY(tuff_check_cell(context, (int64_t[3]){cells[i].x, cells[i].y, cells[i].z}));
        TRY(tuff_check_block(context, world, ids[i]));
    }
    bool prepared = true;
    for (size_t i = 0; i < count && prepared; i++) {
        prepared = prepare(world, (int64_t[3]){cells[i].x, cells[i].y, cells[i].z}, ids[i]);
    }
    for (size_t i = 0; i < count && prepared; i++) {
        apply(world, (int64_t[3]){cells[i].x, cells[i].y, cells[i].z}, ids[i]);
    }
    for (size_t i = 0; i < count; i++) {
        chunk_record *chunk =
            world_chunk_at(world, (int64_t[3]){cells[i].x, cells[i].y, cells[i].z});
        if (chunk) {
            tuff_chunk_collapse(&world->heap, chunk);
        }
    }
    return prepared ? TUFF_OK : FAIL_MEMORY(context, "a chunk");
}

/** Most edits need no memory and touch no overhang, and so need no preparing. */
static bool set_at_once(tuff_world *world, const int64_t cell[3], tuff_block id) {
    chunk_record *chunk = cell_in_world(cell) ? world_chunk_at(world, cell) : NULL;
    if (!chunk || !chunk->blocks || !chunk->loaded || chunk->overhangs ||
        (id != TUFF_AIR && !world_has_seen(world, id))) {
        return false;
    }
    prefetch(chunk->blocks, cell_index_of(cell));
    if (!tuff_marks_repaint_cell(world, chunk, cell, id)) {
        return false;
    }
    tuff_chunk_set(chunk->blocks, cell_index_of(cell), id);
    tuff_chunk_collapse(&world->heap, chunk);
    return true;
}

tuff_status tuff_world_set_cell(tuff_context *context, tuff_world *world, tuff_cell cell,
                                tuff_block id) {
    return world && set_at_once(world, (int64_t[3]){cell.x, cell.y, cell.z}, id)
               ? TUFF_OK
               : tuff_world_set_cells(context, world, &cell, 1, &id);
}
