/* The sections of a save, which docs/save-format.md describes. Each is written and read in one
 * file. */
#ifndef TUFF_IO_SECTIONS_H
#define TUFF_IO_SECTIONS_H

#include "save/stream.h"
#include "scene/scene.h"
#include "tuff/save.h"

#define BAD_SAVE(in, ...) FAIL((in)->context, TUFF_ERROR_FORMAT, __VA_ARGS__)
/** For what only a later release can have written. */
#define NEWER_SAVE(in, format, ...)                                                                \
    FAIL((in)->context, TUFF_ERROR_UNSUPPORTED, format " needs a newer release of Tuff",           \
         __VA_ARGS__)

typedef tuff_status section_writer(save_writer *out, const tuff_save_def *def);
typedef tuff_status section_reader(save_reader *in, tuff_scene *scene);

section_writer tuff_write_types, tuff_write_cells, tuff_write_entities, tuff_write_ships,
    tuff_write_names;
section_reader tuff_read_types, tuff_read_cells, tuff_read_entities, tuff_read_ships,
    tuff_read_names;

#endif
