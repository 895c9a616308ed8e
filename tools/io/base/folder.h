/* Paths and folders. */
#ifndef TUFF_IO_FOLDER_H
#define TUFF_IO_FOLDER_H

#include "base/support.h"

enum { PATH_SIZE = 4096 };

typedef struct file_path {
    char text[PATH_SIZE];
} file_path;

/** `folder`, a slash and a formatted name. One that is too long stays too long to open. */
PRINTF_LIKE(2, 3) file_path tuff_io_path(const char *folder, const char *format, ...);
bool tuff_io_is_folder(const char *path);
/** Whether `folder` has an entry at the relative path `name`. */
bool tuff_io_has_entry(const char *folder, const char *name);
/** How much of a path names the folder of its last part, the slash included. */
size_t tuff_io_folder_length(const char *path);

typedef tuff_status entry_visitor(void *user, const char *name);
/** Visits a folder's entries in no fixed order, until a visit fails. */
tuff_status tuff_io_list_folder(tuff_context *context, const char *folder, entry_visitor *visit,
                                void *user);
/** Reads up to `capacity` bytes from the start of a file, and gives the whole file's size. */
tuff_status tuff_io_read_start(tuff_context *context, const char *path, uint8_t *bytes,
                               size_t capacity, uint64_t *file_size);
/** An IO error for an errno value: "`path`: cannot `action`: ...". */
tuff_status tuff_io_system_error(tuff_context *context, const char *path, const char *action,
                                 int code);

#endif
