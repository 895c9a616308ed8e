#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

file_path tuff_io_path(const char *folder, const char *format, ...) {
    file_path path;
    bool ends_well = folder[0] == 0 || tuff_io_folder_length(folder) == strlen(folder);
    size_t length = (size_t)snprintf(path.text, PATH_SIZE, "%s%s", folder, ends_well ? "" : "/");
    if (length < PATH_SIZE) {
        va_list arguments;
        va_start(arguments, format);
        length += (size_t)vsnprintf(path.text + length, PATH_SIZE - length, format, arguments);
        va_end(arguments);
    }
    if (length >= PATH_SIZE) {
        memset(path.text + PATH_SIZE / 2, '.', PATH_SIZE / 2 - 1); /* No name is that long. */
    }
    return path;
}

bool tuff_io_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool tuff_io_has_entry(const char *folder, const char *name) {
    struct stat facts;
    return stat(tuff_io_path(folder, "%s", name).text, &facts) == 0;
}

size_t tuff_io_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
#ifdef _WIN32
    const char *backslash = strrchr(slash ? slash : path, '\\');
    slash = backslash ? backslash : slash;
#endif
    return slash ? (size_t)(slash - path) + 1 : 0;
}

tuff_status tuff_io_system_error(tuff_context *context, const char *path, const char *action,
                                 int code) {
    char cause[128] = "unknown error";
#ifdef _WIN32
    (void)strerror_s(cause, sizeof cause, code);
#else
    (void)strerror_r(code, cause, sizeof cause);
#endif
    tuff_io_set_error(context, "cannot %s: %s", action, cause);
    return tuff_io_locate_error(context, TUFF_ERROR_IO, path);
}

tuff_status tuff_io_list_folder(tuff_context *context, const char *folder, entry_visitor *visit,
                                void *user) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return tuff_io_system_error(context, folder, "open", errno);
    }
    tuff_status status = TUFF_OK;
    for (const struct dirent *entry; status == TUFF_OK && (entry = readdir(listing));) {
        status = visit(user, entry->d_name);
    }
    closedir(listing);
    return status;
}

tuff_status tuff_io_read_start(tuff_context *context, const char *path, uint8_t *bytes,
                               size_t capacity, uint64_t *file_size) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "rb") : NULL;
    if (!file) {
        return tuff_io_system_error(context, path, "open", errno);
    }
    *file_size = (uint64_t)facts.st_size;
    int error = fread(bytes, 1, capacity, file) < capacity && ferror(file) ? errno : 0;
    fclose(file);
    return error == 0 ? TUFF_OK : tuff_io_system_error(context, path, "read", error);
}
