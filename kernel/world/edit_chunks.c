/* Filling, setting, reading and dropping whole chunks. */
#include "world/transaction.h"

/** A fill this small is quicker cell by cell than by building its chunks anew. */
#define SMALL_FILL 64

static void read_ids(const chunk_entry *entry, tuff_block ids[CHUNK_CELLS]) {
    if (entry->blocks) {
        memcpy(ids, entry->blocks->ids, sizeof entry->blocks->ids);
        return;
    }
    const tuff_block id = entry->uniform;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        ids[i] = id;
    }
}

static tuff_status fill_chunk(transaction *edit, const int64_t chunk[3], const range *cells,
                              tuff_block id) {
    const chunk_entry *entry = world_entry_of_chunk(edit->world, chunk);
    const range part = range_intersection(cells_of_chunks(range_of_one(chunk)), cells);
    if (range_volume(&part) == CHUNK_CELLS || (!entry->blocks && entry->uniform == id)) {
        return tuff_transaction_set_uniform(edit, chunk, id);
    }
    tuff_block ids[CHUNK_CELLS];
    read_ids(entry, ids);
    FOR_RANGE (at, part) {
        ids[cell_index_of(at)] = id;
    }
    return tuff_transaction_set_ids(edit, chunk, ids);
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
    TRY(check_cell(context, cells.min));
    TRY(check_cell(context, corner.min));
    TRY(check_block(context, world->blocks, id));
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
    transaction edit;
    tuff_transaction_begin(&edit, context, world);
    FOR_RANGE (at, chunks) {
        const tuff_status status = fill_chunk(&edit, at, &cells, id);
        if (status != TUFF_OK) {
            return tuff_transaction_end(&edit, status);
        }
    }
    return tuff_transaction_end(&edit, TUFF_OK);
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

tuff_status tuff_world_set_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk,
                                 const tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    int strides[3] = {0};
    TRY(find_strides(context, order, strides));
    tuff_block ordered[CHUNK_CELLS];
    if (order != TUFF_ORDER_YZX) {
        for (int i = 0; i < CHUNK_CELLS; i++) {
            ordered[i] = ids[caller_index(strides, i)];
        }
        ids = ordered;
    }
    transaction edit;
    tuff_transaction_begin(&edit, context, world);
    return tuff_transaction_end(&edit,
                                tuff_transaction_set_ids(&edit, range_of_chunk(chunk).min, ids));
}

tuff_status tuff_world_get_chunk(tuff_context *context, const tuff_world *world, tuff_chunk chunk,
                                 tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    int strides[3] = {0};
    TRY(find_strides(context, order, strides));
    const range wanted = range_of_chunk(chunk);
    const chunk_entry *entry = world_entry_of_chunk(world, wanted.min);
    if (!(entry->flags & ENTRY_LOADED)) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "chunk (%lld, %lld, %lld) is not loaded",
                    (long long)wanted.min[0], (long long)wanted.min[1], (long long)wanted.min[2]);
    }
    if (order == TUFF_ORDER_YZX || !entry->blocks) {
        read_ids(entry, ids);
        return TUFF_OK;
    }
    for (int i = 0; i < CHUNK_CELLS; i++) {
        ids[caller_index(strides, i)] = entry->blocks->ids[i];
    }
    return TUFF_OK;
}

tuff_status tuff_world_drop_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk) {
    REQUIRE(context, world);
    transaction edit;
    tuff_transaction_begin(&edit, context, world);
    return tuff_transaction_end(&edit, tuff_transaction_drop(&edit, range_of_chunk(chunk).min));
}
