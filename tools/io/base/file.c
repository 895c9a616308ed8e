/* Whole files in and out. */
#include "base/folder.h"

#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum { MOST_LINKS = 40, READ_STEP = 1 << 16, WRITE_STEP = 1 << 30 };

static tuff_status too_large(tuff_context *context, const char *path, size_t limit) {
    tuff_io_set_error(context, "the file is larger than the limit of %zu bytes", limit);
    return tuff_io_locate_error(context, TUFF_ERROR_LIMIT, path);
}

static tuff_status read_to_end(tuff_context *context, const char *path, int file, size_t limit,
                               tuff_buffer *out) {
    struct stat facts;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode)) {
        if ((uint64_t)facts.st_size > limit) {
            return too_large(context, path, limit);
        }
        TRY(tuff_io_reserve(context, &out->data, (size_t)facts.st_size + READ_STEP + 1, 1));
    }
    for (;;) {
        TRY(tuff_io_reserve(context, &out->data, out->size + READ_STEP + 1, 1));
        ssize_t got = read(file, out->data + out->size, READ_STEP);
        if (got == 0) {
            out->data[out->size] = 0;
            return TUFF_OK;
        }
        if (got < 0 && errno != EINTR) {
            return tuff_io_system_error(context, path, "read", errno);
        }
        out->size += got > 0 ? (size_t)got : 0;
        if (out->size > limit) {
            return too_large(context, path, limit);
        }
    }
}

tuff_status tuff_file_read(tuff_context *context, const char *path, size_t limit,
                           tuff_buffer *out) {
    if (!context || !path || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the path or the output is NULL");
    }
    int file = open(path, O_RDONLY | OPEN_PLAINLY);
    if (file < 0) {
        return tuff_io_system_error(context, path, "open", errno);
    }
    tuff_buffer contents = {0};
    tuff_status status = read_to_end(context, path, file, limit, &contents);
    close(file);
    if (status == TUFF_OK) {
        *out = contents;
    } else {
        tuff_buffer_release(&contents);
    }
    return status == TUFF_ERROR_MEMORY ? tuff_io_locate_error(context, status, path) : status;
}

/* From here on, a function that writes returns an errno value, or 0. */

static int write_all(int file, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t wrote = write(file, bytes, size < WRITE_STEP ? (unsigned)size : WRITE_STEP);
        if (wrote < 0 && errno != EINTR) {
            return errno;
        }
        if (wrote > 0) {
            bytes += wrote;
            size -= (size_t)wrote;
        }
    }
    return 0;
}

static int close_after(int file, int error) {
    return close(file) != 0 && error == 0 ? errno : error;
}

/** The open descriptor that a path such as /dev/fd/1 stands for, or -1. */
static int named_descriptor(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0) {
            char *end;
            long number = strtol(path + length, &end, 10);
            bool whole = end != path + length && *end == 0;
            return whole && number >= 0 && number <= INT32_MAX ? (int)number : -1;
        }
    }
    return -1;
}

/** Follows symbolic links in place, even to a file that does not exist yet. */
static int follow_links(char path[PATH_SIZE]) {
    for (int hop = 0; hop < MOST_LINKS; hop++) {
        char target[PATH_SIZE];
        ssize_t length = named_descriptor(path) < 0 ? read_link(path, target, sizeof target) : -1;
        if (length <= 0) {
            return 0;
        }
        size_t kept = target[0] == '/' ? 0 : tuff_io_folder_length(path);
        if (kept + (size_t)length >= PATH_SIZE) {
            return ENAMETOOLONG;
        }
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = 0;
    }
    return ELOOP;
}

static int create_beside(const char *path, char name[PATH_SIZE + 64]) {
    for (unsigned attempt = 0;; attempt++) {
        snprintf(name, PATH_SIZE + 64, "%.*s.tuff-%ld-%u", (int)tuff_io_folder_length(path), path,
                 (long)getpid(), attempt);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | OPEN_PLAINLY, 0666);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
}

static int replace_file(const char *path, const struct stat *old, const void *bytes, size_t size) {
    /* Renaming needs no right to the old file, but its owner made it read-only for a reason. */
    if (old && access(path, W_OK) != 0) {
        return errno;
    }
    char temporary[PATH_SIZE + 64];
    int file = create_beside(path, temporary);
    if (file < 0) {
        return errno;
    }
    if (old) {
        copy_mode(file, old);
    }
    int error = write_all(file, bytes, size);
    if (error == 0 && sync_file(file) != 0 && errno != EINVAL) {
        error = errno;
    }
    error = close_after(file, error);
    if (error == 0 && move_over(temporary, path) != 0) {
        error = errno;
    }
    if (error != 0) {
        unlink(temporary);
    }
    return error;
}

static int write_to_path(const char *given, const void *bytes, size_t size) {
    char path[PATH_SIZE];
    if (snprintf(path, sizeof path, "%s", given) >= PATH_SIZE) {
        return ENAMETOOLONG;
    }
    int error = follow_links(path);
    if (error != 0) {
        return error;
    }
    int descriptor = named_descriptor(path);
    if (descriptor >= 0) {
        return write_all(descriptor, bytes, size);
    }
    struct stat old;
    bool exists = stat(given, &old) == 0;
    if (!exists || S_ISREG(old.st_mode)) {
        return replace_file(path, exists ? &old : NULL, bytes, size);
    }
    int device = open(given, O_WRONLY | OPEN_PLAINLY);
    return device < 0 ? errno : close_after(device, write_all(device, bytes, size));
}

tuff_status tuff_file_write(tuff_context *context, const char *path, const void *bytes,
                            size_t size) {
    if (!context || !path || (!bytes && size > 0)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the path or the bytes are NULL");
    }
    int error = write_to_path(path, bytes, size);
    return error == 0 ? TUFF_OK : tuff_io_system_error(context, path, "write", error);
}
