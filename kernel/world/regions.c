/* The calls that fill, read and write boxes of cells, whole chunks among them. */
#include "world/regions.h"

#include "tuff/region.h"

/** A box this small is quicker cell by cell than by building its chunks anew. */
#define SMALL_BOX 125

tuff_status tuff_check_box(tuff_context *context, const char *what, tuff_cell from, tuff_cell to,
                           range *box) {
    const range first = range_of_one((int64_t[3]){from.x, from.y, from.z});
    const range last = range_of_one((int64_t[3]){to.x, to.y, to.z});
    TRY(check_cell(context, first.min));
    TRY(check_cell(context, last.min));
    *box = range_union(first, &last);
    const range chunks = chunks_of_cells(*box);
    if (range_volume(&chunks) > (int64_t)TUFF_MAX_FILL_CHUNKS) {
        int64_t sides[3];
        sides_of(&chunks, sides);
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "the %s touches %lld x %lld x %lld chunks; the limit is %zu in all", what,
                    (long long)sides[0], (long long)sides[1], (long long)sides[2],
                    TUFF_MAX_FILL_CHUNKS);
    }
    return TUFF_OK;
}

void tuff_read_region(const tuff_world *world, const range *box, tuff_block missing,
                      loose_block *target, layout to) {
    const range chunks = chunks_of_cells(*box);
    FOR_RANGE (at, chunks) {
        tuff_read_chunk(world_entry_of_chunk(world, at), at, missing, box, target, to);
    }
}

void tuff_entry_read_ids(const chunk_entry *entry, tuff_block ids[CHUNK_CELLS]) {
    if (entry->blocks) {
        memcpy(ids, entry->blocks->ids, sizeof entry->blocks->ids);
        return;
    }
    const tuff_block id = entry->uniform;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        ids[i] = id;
    }
}

tuff_status tuff_write_chunks(tuff_context *context, tuff_world *world, const range *box,
                              chunk_writer write, const void *user) {
    const range chunks = chunks_of_cells(*box);
    transaction edit;
    tuff_transaction_begin(&edit, context, world, *box);
    FOR_RANGE (at, chunks) {
        const range part = range_intersection(cells_of_chunks(range_of_one(at)), box);
        const tuff_status status = write(&edit, at, &part, user);
        if (status != TUFF_OK) {
            return tuff_transaction_end(&edit, status);
        }
    }
    return tuff_transaction_end(&edit, TUFF_OK);
}

/** An array that holds a box of cells. With steps of zero, one id stands for them all. */
typedef struct box_array {
    range box;
    const loose_block *ids;
    layout cells;
} box_array;

static tuff_status write_cell_by_cell(tuff_context *context, tuff_world *world,
                                      const box_array *array) {
    tuff_cell cells[SMALL_BOX];
    tuff_block ids[SMALL_BOX];
    size_t count = 0;
    FOR_RANGE (at, array->box) {
        const range one = range_of_one(at);
        cells[count] = (tuff_cell){at[0], at[1], at[2]};
        ids[count++] = array->ids[layout_of_part(array->cells, &array->box, &one).first];
    }
    return count ? tuff_world_set_cells(context, world, cells, count, ids) : TUFF_OK;
}

static tuff_status fill_chunk(transaction *edit, const int64_t chunk[3], const range *part,
                              const void *user) {
    const tuff_block id = *(const tuff_block *)user;
    const chunk_entry *entry = world_entry_of_chunk(edit->world, chunk);
    if (range_volume(part) == CHUNK_CELLS || (!entry->blocks && entry->uniform == id)) {
        return tuff_transaction_set_uniform(edit, chunk, id);
    }
    tuff_block ids[CHUNK_CELLS];
    tuff_entry_read_ids(entry, ids);
    const chunk_entry filling = {.flags = ENTRY_LOADED, .uniform = id};
    const range cells = cells_of_chunks(range_of_one(chunk));
    tuff_read_chunk(&filling, chunk, id, part, ids, layout_of_part(chunk_layout(), &cells, part));
    return tuff_transaction_set_ids(edit, chunk, ids);
}

tuff_status tuff_world_fill(tuff_context *context, tuff_world *world, tuff_cell from, tuff_cell to,
                            tuff_block id) {
    REQUIRE(context, world);
    box_array array = {.ids = &id};
    TRY(tuff_check_box(context, "fill", from, to, &array.box));
    return range_volume(&array.box) <= SMALL_BOX
               ? write_cell_by_cell(context, world, &array)
               : tuff_write_chunks(context, world, &array.box, fill_chunk, &id);
}

static tuff_status write_chunk(transaction *edit, const int64_t chunk[3], const range *part,
                               const void *user) {
    const box_array *array = user;
    const layout from = layout_of_part(array->cells, &array->box, part), own = chunk_layout();
    const loose_block *first = array->ids + from.first;
    tuff_block ids[CHUNK_CELLS];
    if (range_volume(part) < CHUNK_CELLS) {
        tuff_entry_read_ids(world_entry_of_chunk(edit->world, chunk), ids);
    } else if (memcmp(from.steps, own.steps, sizeof own.steps) == 0 &&
               (uintptr_t)first % sizeof(tuff_block) == 0) {
        return tuff_transaction_set_ids(edit, chunk, (const void *)first);
    }
    const range cells = cells_of_chunks(range_of_one(chunk));
    int64_t sides[3];
    sides_of(part, sides);
    tuff_copy_box(ids, layout_of_part(own, &cells, part), array->ids, from, sides);
    return tuff_transaction_set_ids(edit, chunk, ids);
}

/** Checks an array against its box, and finds its layout. */
static tuff_status check_array(tuff_context *context, box_array *array, size_t count,
                               tuff_axis_order order) {
    int64_t sides[3];
    sides_of(&array->box, sides);
    TRY(tuff_check_order(context, order));
    if ((uint64_t)range_volume(&array->box) != count) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the array has %zu ids, but the region has %lld x %lld x %lld cells", count,
                    (long long)sides[0], (long long)sides[1], (long long)sides[2]);
    }
    array->cells = tuff_layout_in_order(order, sides);
    return TUFF_OK;
}

tuff_status tuff_world_get_region(tuff_context *context, const tuff_world *world, tuff_cell from,
                                  tuff_cell to, tuff_block *ids, size_t count,
                                  tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    box_array array;
    TRY(tuff_check_box(context, "region", from, to, &array.box));
    TRY(check_array(context, &array, count, order));
    tuff_read_region(world, &array.box, TUFF_AIR, ids, array.cells);
    return TUFF_OK;
}

tuff_status tuff_world_set_region(tuff_context *context, tuff_world *world, tuff_cell from,
                                  tuff_cell to, const tuff_block *ids, size_t count,
                                  tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    box_array array = {.ids = ids};
    TRY(tuff_check_box(context, "region", from, to, &array.box));
    TRY(check_array(context, &array, count, order));
    return count <= SMALL_BOX ? write_cell_by_cell(context, world, &array)
                              : tuff_write_chunks(context, world, &array.box, write_chunk, &array);
}

static range range_of_chunk(tuff_chunk chunk) {
    return range_of_one(
        (int64_t[3]){chunk_signed(chunk.x), chunk_signed(chunk.y), chunk_signed(chunk.z)});
}

tuff_status tuff_world_set_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk,
                                 const tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    box_array array = {.box = cells_of_chunks(range_of_chunk(chunk)), .ids = ids};
    TRY(check_array(context, &array, CHUNK_CELLS, order));
    return tuff_write_chunks(context, world, &array.box, write_chunk, &array);
}

tuff_status tuff_world_get_chunk(tuff_context *context, const tuff_world *world, tuff_chunk chunk,
                                 tuff_block *ids, tuff_axis_order order) {
    REQUIRE(context, world);
    REQUIRE(context, ids);
    const range wanted = range_of_chunk(chunk);
    box_array array = {.box = cells_of_chunks(wanted)};
    TRY(check_array(context, &array, CHUNK_CELLS, order));
    if (!tuff_world_has_chunk(world, chunk)) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "chunk (%lld, %lld, %lld) is not loaded",
                    (long long)wanted.min[0], (long long)wanted.min[1], (long long)wanted.min[2]);
    }
    tuff_read_region(world, &array.box, TUFF_AIR, ids, array.cells);
    return TUFF_OK;
}

tuff_status tuff_world_drop_chunk(tuff_context *context, tuff_world *world, tuff_chunk chunk) {
    REQUIRE(context, world);
    transaction edit;
    tuff_transaction_begin(&edit, context, world, cells_of_chunks(range_of_chunk(chunk)));
    return tuff_transaction_end(&edit, tuff_transaction_drop(&edit, range_of_chunk(chunk).min));
}
