/* Filling, setting, reading and dropping whole chunks. */
#include "world/marks.h"

/** A fill this small is quicker cell by cell than by marking its chunks anew. */
#define SMALL_FILL 64

static void set_loaded(tuff_world *world, chunk_record *chunk, bool loaded) {
    world->loaded_count = world->loaded_count + loaded - chunk->loaded;
    chunk->loaded = loaded;
}

static void make_uniform(tuff_world *world, chunk_record *chunk, tuff_block id) {
    tuff_release(&world->heap, chunk->blocks);
    chunk->blocks = NULL;
    chunk->uniform = id;
    chunk->overhangs = block_has(world->blocks, id, TRAIT_OVERHANG);
}

/** Starts the description of a change, from the blocks that are there now. */
static chunk_change change_to(const tuff_world *world, range chunks) {
    chunk_change change = {.chunks = chunks, .usage = world->usage};
    FOR_RANGE (at, chunks) {
        const chunk_record *chunk = directory_find(&world->chunks, at);
        change.overhangs |= chunk && chunk->overhangs;
    }
    return change;
}

static void change_adds(chunk_change *change, unsigned traits) {
    change->adds_marks |= (traits & MARK_BITS) != 0;
    change->overhangs |= (traits & TRAIT_OVERHANG) != 0;
}

static range cells_filled(const int64_t chunk_at[3], const range *cells) {
    return range_intersection(cells_of_chunks(range_of_one(chunk_at)), cells);
}

static bool prepare_fill(tuff_world *world, const range *cells, tuff_block id,
                         chunk_change *change) {
    FOR_RANGE (at, change->chunks) {
        chunk_record *chunk = tuff_directory_ensure(&world->heap, &world->chunks, at);
        range part = cells_filled(at, cells);
        if (!chunk) {
            return false;
        }
        if (range_volume(&part) < CHUNK_CELLS && (chunk->blocks || chunk->uniform != id)) {
            change->mixed_count++;
            if (!tuff_chunk_expand(&world->heap, chunk)) {
                return false;
            }
        }
    }
    return tuff_marks_prepare_chunks(world, change);
}

static void fill_chunk(tuff_world *world, chunk_record *chunk, const range *cells, tuff_block id) {
    range part = cells_filled(chunk->at, cells);
    set_loaded(world, chunk, true);
    if (range_volume(&part) == CHUNK_CELLS) {
        make_uniform(world, chunk, id);
    } else if (chunk->blocks) {
        FOR_RANGE (at, part) {
            chunk->blocks->ids[cell_index_of(at)] = id;
        }
        chunk->overhangs |= block_has(world->blocks, id, TRAIT_OVERHANG);
        tuff_chunk_pack(chunk->blocks);
        tuff_chunk_collapse(&world->heap, chunk);
    }
}

static tuff_status fill_cell_by_cell(tuff_context *context, tuff_world *world, const range *cells,
                                     tuff_block id) {
    tuff_cell list[SMALL_FILL];
    tuff_block ids[SMALL_FILL];
    size_t count = 0;
    FOR_RANGE (at, *cells) {
        list[count] = (tuff_cell){at[0], at[1], at[2]};
        ids[count++] = id;
    }
    return count ? tuff_world_set_cells(context, world, list, count, ids) : TUFF_OK;
}

tuff_status tuff_world_fill(tuff_context *context, tuff_world *world, tuff_cell from, tuff_cell to,
                            tuff_block id) {
    REQUIRE(context, world);
    const int64_t first[3] = {from.x, from.y, from.z}, last[3] = {to.x, to.y, to.z};
    range cells = range_of_one(first), corner = range_of_one(last);
    TRY(tuff_check_cell(context, cells.min));
    TRY(tuff_check_cell(context, corner.min));
    TRY(tuff_check_block(context, world, id));
    cells = range_union(cells, &corner);
    if (range_volume(&cells) <= SMALL_FILL) {
        return fill_cell_by_cell(context, world, &cells, id);
    }
    range chunks = chunks_of_cells(cells);
    if (range_volume(&chunks) > (int64_t)TUFF_MAX_FILL_CHUNKS) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "the fill touches %lld x %lld x %lld chunks; the limit is %zu in all",
                    (long long)(chunks.max[0] - chunks.min[0] + 1),
                    (long long)(chunks.max[1] - chunks.min[1] + 1),
                    (long long)(chunks.max[2] - chunks.min[2] + 1), TUFF_MAX_FILL_CHUNKS);
    }
    chunk_change change = change_to(world, chunks);
    change.usage = tuff_usage_with(change.usage, world->blocks, id);
    change_adds(&change, world->blocks->traits[id]);
    bool prepared = prepare_fill(world, &cells, id, &change);
    if (prepared) {
        tuff_world_use(world, id);
        FOR_RANGE (at, chunks) {
            fill_chunk(world, directory_find(&world->chunks, at), &cells, id);
        }
    }
    tuff_marks_update_chunks(world, &change, prepared);
    return prepared ? TUFF_OK : FAIL_MEMORY(context, "the chunks of a fill");
}

static range range_of_chunk(tuff_chunk chunk) {
    return range_of_one(
        (int64_t[3]){chunk_signed(chunk.x), chunk_signed(chunk.y), chunk_signed(chunk.z)});
}

/** How far apart neighbours on X, Y and Z lie in an array of that order. */
static tuff_status find_strides(tuff_context *context, tuff_axis_order order, int strides[3]) {
    static const char names[][4] = {"YZX", "YXZ", "XYZ", "XZY", "ZXY", "ZYX"};
    if ((size_t)order >= sizeof names / sizeof *names) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%d is not an axis order", (int)order);
    }
    for (int i = 0, stride = DIM * DIM; i < 3; i++, stride /= DIM) {
        strides[names[order][i] - 'X'] = stride;
    }
    return TUFF_OK;
}

static int caller_index(const int strides[3], int index) {
    return (index & DIM_MASK) * strides[0] + (index >> 2 * DIM_BITS) * strides[1] +
           (index >> DIM_BITS & DIM_MASK) * strides[2];
}

/** Checks the ids and takes them into `change`. Sets `unseen` if any is new to the world. */
static tuff_status survey_ids(tuff_context *context, const tuff_world *world, const tuff_block *ids,
                              chunk_change *change, bool *unseen) {
    unsigned traits = 0, seen = 1;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        traits |= world->blocks->traits[ids[i]];
        seen &= world_has_seen(world, ids[i]);
    }
    for (int i = 0; !seen && i < CHUNK_CELLS; i++) {
        if (i == 0 || ids[i] != ids[i - 1]) {
            TRY(tuff_check_block(context, world, ids[i]));
            change->usage = tuff_usage_with(change->usage, world->blocks, ids[i]);
        }
    }
    change_adds(change, traits);
    *unseen = !seen;
    return TUFF_OK;
}

static void store_ids(chunk_blocks *blocks, const tuff_block *ids, tuff_axis_order order,
                      const int strides[3]) {
    if (order == TUFF_ORDER_YZX) {
        memcpy(blocks->ids, ids, sizeof blocks->ids);
    } else {
        for (int i = 0; i < CHUNK_CELLS; i++) {
            blocks->ids[i] = ids[caller_index(strides, i)];
        }
    }
    tuff_chunk_pack(blocks);
}

tuff_status tuff_world_set_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk,
                                 const tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    int strides[3] = {0};
    TRY(find_strides(context, order, strides));
    if (memcmp(ids, ids + 1, (CHUNK_CELLS - 1) * sizeof *ids) == 0) {
        tuff_cell low = tuff_chunk_corner(chunk);
        return tuff_world_fill(context, world, low,
                               (tuff_cell){low.x + DIM_MASK, low.y + DIM_MASK, low.z + DIM_MASK},
                               ids[0]);
    }
    chunk_change change = {
        .chunks = range_of_chunk(chunk), .usage = world->usage, .mixed_count = 1};
    bool unseen = false;
    TRY(survey_ids(context, world, ids, &change, &unseen));
    bool overhangs = change.overhangs;
    change.overhangs |= change_to(world, change.chunks).overhangs;
    chunk_record *record =
        tuff_marks_prepare_chunks(world, &change)
            ? tuff_directory_ensure(&world->heap, &world->chunks, change.chunks.min)
            : NULL;
    bool prepared = record && tuff_chunk_expand(&world->heap, record);
    if (prepared) {
        for (int i = 0; unseen && i < CHUNK_CELLS; i++) {
            tuff_world_use(world, ids[i]);
        }
        store_ids(record->blocks, ids, order, strides);
        record->overhangs = overhangs;
        set_loaded(world, record, true);
    }
    tuff_marks_update_chunks(world, &change, prepared);
    return prepared ? TUFF_OK : FAIL_MEMORY(context, "a chunk");
}

tuff_status tuff_world_get_chunk(tuff_context *context, const tuff_world *world, tuff_chunk chunk,
                                 tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    int strides[3] = {0};
    TRY(find_strides(context, order, strides));
    range wanted = range_of_chunk(chunk);
    const chunk_record *record = directory_find(&world->chunks, wanted.min);
    if (!record || !record->loaded) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "chunk (%lld, %lld, %lld) is not loaded",
                    (long long)wanted.min[0], (long long)wanted.min[1], (long long)wanted.min[2]);
    }
    for (int i = 0; i < CHUNK_CELLS; i++) {
        ids[caller_index(strides, i)] = chunk_get(record, i);
    }
    return TUFF_OK;
}

tuff_status tuff_world_drop_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk) {
    REQUIRE(context, world);
    if (!tuff_world_has_chunk(world, chunk)) {
        return TUFF_OK;
    }
    chunk_change change = change_to(world, range_of_chunk(chunk));
    if (!tuff_marks_prepare_chunks(world, &change)) {
        return FAIL_MEMORY(context, "the neighbours of a dropped chunk");
    }
    chunk_record *record = directory_find(&world->chunks, change.chunks.min);
    make_uniform(world, record, TUFF_AIR);
    set_loaded(world, record, false);
    tuff_marks_update_chunks(world, &change, true);
    return TUFF_OK;
}
