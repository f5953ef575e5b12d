// The bytes go into a file with no name (Linux's O_TMPFILE), so that even a killed process leaves nothing
// half written. The finished file gets a hidden name beside its target, and is renamed over it.
// Where the system has no nameless files, it has the hidden name from the start.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for O_TMPFILE

#include "cli/whole_file.h"

#include "formats/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_folders(gr_arena *arena, const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno == ENOENT && strchr(folder, '/')) {
        make_folders(arena, gr_path_folder(arena, folder));
        mkdir(folder, 0777);
    }
}

int cli_write_all(int file, const void *bytes, size_t size) {
    const uint8_t *data = bytes;
    while (size > 0) {
        ssize_t written = write(file, data, size);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        data += GR_MAX(written, 0);
        size -= (size_t)GR_MAX(written, 0);
    }
    return 0;
}

// A device or a pipe, such as /dev/stdout, cannot be replaced.
static int write_in_place(const char *path, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int failure = cli_write_all(file, data, size);
    close(file);
    return failure;
}

static int open_nameless(const char *folder) {
#ifdef O_TMPFILE
    return access("/proc/self/fd", F_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
#else
    (void)folder;
    return -1;
#endif
}

static int give_name(int file, const char *name) {
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

static int write_hidden(const char *folder, const char *hidden, const struct stat *old, const void *data,
                        size_t size) {
    unlink(hidden);
    int file = open_nameless(folder);
    bool nameless = file >= 0;
    if (!nameless) {
        file = open(hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0) {
        return errno;
    }
    if (old) {
        fchmod(file, old->st_mode & 0777);
    }
    int failure = cli_write_all(file, data, size);
    if (!failure && nameless) {
        failure = give_name(file, hidden);
    }
    return close(file) != 0 && !failure ? errno : failure;
}

int cli_write_whole_file(gr_arena *arena, const char *path, const void *data, size_t size) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return write_in_place(path, data, size);
    }
    // A symbolic link stays one: its target is what changes.
    char real[PATH_MAX];
    const char *target = exists && realpath(path, real) ? real : path;
    const char *folder = gr_path_folder(arena, target);
    const char *hidden = gr_arena_format(arena, "%s/.grouser-%ld.tmp", folder, (long)getpid());
    make_folders(arena, folder);

    // Ctrl-C waits until the hidden name is gone.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int failure = write_hidden(folder, hidden, exists ? &old : NULL, data, size);
    if (!failure && rename(hidden, target) != 0) {
        failure = errno;
    }
    if (failure) {
        unlink(hidden);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}
