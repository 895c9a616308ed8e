/* The POSIX file calls, with stand-ins for those that Windows lacks. */
#ifndef TUFF_IO_SYSTEM_H
#define TUFF_IO_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

/** For every open(): bytes pass unchanged, and child processes do not inherit the file. */
#define OPEN_PLAINLY (O_BINARY | O_NOINHERIT)

static inline ssize_t read_link(const char *path, char *target, size_t size) {
    (void)path, (void)target, (void)size;
    return -1;
}

static inline void copy_mode(int file, const struct stat *from) {
    (void)file, (void)from;
}

static inline int sync_file(int file) {
    return _commit(file);
}

/** rename() would refuse to replace a file. */
static inline int move_over(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}

#else

#define OPEN_PLAINLY O_CLOEXEC

static inline ssize_t read_link(const char *path, char *target, size_t size) {
    return readlink(path, target, size);
}

static inline void copy_mode(int file, const struct stat *from) {
    (void)fchmod(file, from->st_mode & 0777); /* Some file systems have no modes. */
}

static inline int sync_file(int file) {
    return fsync(file);
}

static inline int move_over(const char *from, const char *to) {
    return rename(from, to);
}

#endif

#endif
