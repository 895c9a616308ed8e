/* Pastes a box of cells from one world into another. */
#include "tuff/region.h"
#include "world/regions.h"

typedef struct pasting {
    const tuff_world *source;
    const tuff_paste *paste;
    unsigned turns;
    int64_t
        shift[3]; /**< From a source cell, turned about the origin, to its place in the target. */
} pasting;

static range shifted(range box, const int64_t shift[3], int sign) {
    for (int a = 0; a < 3; a++) {
        box.min[a] += sign * shift[a];
        box.max[a] += sign * shift[a];
    }
    return box;
}

/** Translates the ids that have come for `part` of a chunk, and lays them over those it has. */
static tuff_status merge(tuff_context *context, const tuff_paste *paste, const range *part,
                         const tuff_block incoming[CHUNK_CELLS], tuff_block ids[CHUNK_CELLS]) {
    range rows = *part;
    rows.max[0] = rows.min[0];
    FOR_RANGE (at, rows) {
        const int first = cell_index_of(at), last = first + (int)(part->max[0] - part->min[0]);
        for (int i = first; i <= last; i++) {
            tuff_block id = incoming[i];
            if (paste->translation) {
                if (id >= paste->translation_count) {
                    return FAIL(context, TUFF_ERROR_NOT_FOUND,
                                "the source holds block type %u, but the translation has only %zu "
                                "entries",
                                id, paste->translation_count);
                }
                id = paste->translation[id];
            }
            ids[i] = id == TUFF_AIR && paste->skip_air ? ids[i] : id;
        }
    }
    return TUFF_OK;
}

static tuff_status paste_chunk(transaction *edit, const int64_t chunk[3], const range *part,
                               const void *user) {
    const pasting *job = user;
    const unsigned back = 4 - job->turns;
    const bool verbatim = !job->paste->translation && !job->paste->skip_air;
    const range cells = cells_of_chunks(range_of_one(chunk));
    const range wanted = tuff_turn_box(shifted(*part, job->shift, -1), back);
    const range sources = chunks_of_cells(wanted);
    tuff_block ids[CHUNK_CELLS], incoming[CHUNK_CELLS];
    bool touched = false;
    FOR_RANGE (at, sources) {
        const chunk_entry *entry = world_entry_of_chunk(job->source, at);
        if (!(entry->flags & ENTRY_LOADED)) {
            continue;
        }
        if (!touched) {
            tuff_entry_read_ids(world_entry_of_chunk(edit->world, chunk), ids);
            touched = true;
        }
        const range from = range_intersection(cells_of_chunks(range_of_one(at)), &wanted);
        const range to = shifted(tuff_turn_box(from, job->turns), job->shift, 1);
        int64_t sides[3];
        sides_of(&to, sides);
        tuff_read_chunk(entry, at, TUFF_AIR, &from, verbatim ? ids : incoming,
                        tuff_turn_layout(layout_of_part(chunk_layout(), &cells, &to), sides, back));
        if (!verbatim) {
            TRY(merge(edit->context, job->paste, &to, incoming, ids));
        }
    }
    return touched ? tuff_transaction_set_ids(edit, chunk, ids) : TUFF_OK;
}

/** Finds and checks the box in the target, and the way there. */
static tuff_status aim(tuff_context *context, pasting *job, range *box) {
    const tuff_paste *paste = job->paste;
    const int64_t at[3] = {paste->at.x, paste->at.y, paste->at.z};
    TRY(tuff_check_box(context, "paste", paste->from, paste->to, box));
    TRY(check_cell(context, at));
    job->turns = (unsigned)paste->turns % 4;
    *box = tuff_turn_box(*box, job->turns);
    for (int a = 0; a < 3; a++) {
        job->shift[a] = at[a] - box->min[a];
    }
    *box = shifted(*box, job->shift, 1);
    return tuff_check_box(context, "paste", paste->at,
                          (tuff_cell){box->max[0], box->max[1], box->max[2]}, box);
}

/** Reads from a copy, so that no cell is read after it has been written. */
static tuff_status paste_within(tuff_context *context, tuff_world *world, pasting job,
                                const range *box) {
    tuff_world before = {.chunks = tuff_empty_directory(), .heap = heap_like(&world->heap)};
    job.source = &before;
    const tuff_status status = tuff_directory_share(&before.heap, &before.chunks, &world->chunks)
                                   ? tuff_write_chunks(context, world, box, paste_chunk, &job)
                                   : FAIL_MEMORY(context, "a copy of the world");
    tuff_world_clear(&before);
    return status;
}

tuff_paste tuff_default_paste(void) {
    return (tuff_paste){.size = sizeof(tuff_paste)};
}

tuff_status tuff_world_paste(tuff_context *context, tuff_world *target, const tuff_world *source,
                             const tuff_paste *paste) {
    REQUIRE(context, target);
    REQUIRE(context, source);
    REQUIRE(context, paste);
    REQUIRE_SIZE(context, paste, tuff_default_paste);
    pasting job = {.source = source, .paste = paste};
    range box;
    TRY(aim(context, &job, &box));
    if (target->blocks != source->blocks && !paste->translation) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the two worlds use different block tables, so the paste needs a translation: "
                    "see tuff_blocks_translate()");
    }
    return target == source ? paste_within(context, target, job, &box)
                            : tuff_write_chunks(context, target, &box, paste_chunk, &job);
}
