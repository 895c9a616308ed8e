/* A load of one region or many: its passes, and what it says of the columns that it left out. */
#include "minecraft/anvil.h"

#include <stdio.h>

tuff_status tuff_anvil_skip_damage(anvil_reader *work, tuff_status status, const char *what) {
    tuff_context *context = work->in->context;
    if (status == TUFF_ERROR_MEMORY) {
        return status;
    }
    if (work->surveying) {
        return TUFF_OK;
    }
    if (work->damaged++ == 0) {
        snprintf(work->first_damage, MESSAGE_SIZE, "%s: %s", what, tuff_context_error(context));
    }
    return tuff_scene_warn(context, work->in->scene, "%s is skipped: %s", what,
                           tuff_context_error(context));
}

/** Nothing was loaded: a failure, unless the world is only empty here. */
static tuff_status explain_nothing(anvil_reader *work) {
    tuff_context *context = work->in->context;
    if (work->columns[COLUMN_TOO_OLD] > 0) {
        return TOO_OLD(context, "this world");
    }
    if (work->columns[COLUMN_WITHOUT_BLOCKS] > 0) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "these chunks hold no blocks, as in a save's entities and poi folders: the "
                    "blocks are in its region folder");
    }
    if (work->damaged > 0) {
        return FAIL(context, TUFF_ERROR_FORMAT, "no finished chunk can be read: %s",
                    work->first_damage);
    }
    TRY(tuff_importer_begin(work->in, 0));
    return tuff_has_area(work->in->def)
               ? TUFF_OK
               : tuff_scene_warn(context, work->in->scene,
                                 "the game has finished none of these chunks, so none is loaded");
}

static tuff_status warn_of_skipped(anvil_reader *work) {
    static const char *const reasons[COLUMN_KINDS] = {
        [COLUMN_HALF_UPGRADED] = "that the game has not finished upgrading to 1.18",
        [COLUMN_TOO_OLD] = "from before Minecraft 1.13",
        [COLUMN_WITHOUT_BLOCKS] = "that hold no blocks"};
    for (int kind = 0; kind < COLUMN_KINDS; kind++) {
        if (reasons[kind] && work->columns[kind] > 0) {
            TRY(tuff_scene_warn(work->in->context, work->in->scene, "chunks %s are skipped (%zu)",
                                reasons[kind], work->columns[kind]));
        }
    }
    return TUFF_OK;
}

static tuff_status run_passes(anvil_reader *work, size_t columns, anvil_pass *pass, void *regions) {
    const char *tables = work->in->def->table_folder;
    work->surveying = tables && tuff_table_folder_has_versions(tables);
    work->steps = work->surveying ? columns * 2 : columns;
    TRY(work->surveying ? pass(work, regions) : TUFF_OK);
    work->surveying = false;
    TRY(pass(work, regions));
    work->in->scene->info.data_version = work->newest;
    TRY(work->columns[COLUMN_FINISHED] > 0 ? TUFF_OK : explain_nothing(work));
    return warn_of_skipped(work);
}

tuff_status tuff_anvil_read(importer *in, size_t columns, anvil_pass *pass, void *regions) {
    anvil_reader *work = tuff_io_allocate(in->context, 1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(in->context);
    }
    work->in = in;
    tuff_status status = run_passes(work, columns, pass, regions);
    tuff_buffer_release(&work->unpacked);
    tuff_buffer_release(&work->outside);
    tuff_io_release(work);
    return status;
}
