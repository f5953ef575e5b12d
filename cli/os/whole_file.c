// The bytes go into a file with no name (Linux's O_TMPFILE), so that even a killed process leaves nothing
// half written. The finished file gets a hidden name beside its target, and is renamed over it.
// Where the system has no nameless files, it has the hidden name from the start.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for O_TMPFILE

#include "cli/os/os.h"

#include "compile/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void cli_make_folders(gr_arena *arena, const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno == ENOENT && strchr(folder, '/')) {
        cli_make_folders(arena, gr_path_folder(arena, folder));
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

typedef struct replacement {
    const cli_whole_file *file;
    const char *target, *folder, *hidden;
    bool exists;
    mode_t mode; // of the file that exists
} replacement;

// The hidden name is random, because processes in two containers may share a folder and a process number.
static replacement plan_replacement(gr_arena *arena, const cli_whole_file *file) {
    struct stat old = {0};
    replacement plan = {.file = file, .exists = stat(file->path, &old) == 0};
    plan.mode = old.st_mode;
    // A symbolic link stays one: its target is what changes.
    char real[PATH_MAX];
    plan.target = plan.exists && realpath(file->path, real) ? gr_arena_string(arena, real) : file->path;
    plan.folder = gr_path_folder(arena, plan.target);
    uint64_t mark = 0;
    mark = getentropy(&mark, sizeof mark) == 0 ? mark : (uintptr_t)file;
    plan.hidden = gr_arena_format(arena, "%s/.grouser-%016" PRIx64 ".tmp", plan.folder, mark);
    return plan;
}

static int write_hidden(const replacement *plan) {
    int file = open_nameless(plan->folder);
    bool nameless = file >= 0;
    if (!nameless) {
        file = open(plan->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0) {
        return errno;
    }
    if (plan->exists) {
        fchmod(file, plan->mode & 0777);
    }
    int failure = cli_write_all(file, plan->file->data, plan->file->size);
    if (!failure && nameless) {
        failure = give_name(file, plan->hidden);
    }
    return close(file) != 0 && !failure ? errno : failure;
}

static int replace_all(const replacement *plans, uint32_t count, const char **failed) {
    // Ctrl-C waits until the hidden names are gone.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int failure = 0;
    for (uint32_t i = 0; !failure && i < count; i++) {
        *failed = plans[i].file->path;
        failure = write_hidden(&plans[i]);
    }
    for (uint32_t i = 0; !failure && i < count; i++) {
        *failed = plans[i].file->path;
        failure = rename(plans[i].hidden, plans[i].target) == 0 ? 0 : errno;
    }
    for (uint32_t i = 0; failure && i < count; i++) {
        unlink(plans[i].hidden);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int cli_write_whole_files(gr_arena *arena, const cli_whole_file *files, uint32_t count, const char **failed) {
    GR_ARRAY(replacement) plans = {0};
    int failure = 0;
    for (uint32_t i = 0; !failure && i < count; i++) {
        replacement plan = plan_replacement(arena, &files[i]);
        if (plan.exists && !S_ISREG(plan.mode)) {
            *failed = files[i].path;
            failure = write_in_place(files[i].path, files[i].data, files[i].size);
        } else {
            cli_make_folders(arena, plan.folder);
            gr_push(arena, &plans, plan);
        }
    }
    return failure ? failure : replace_all(plans.items, plans.count, failed);
}

int cli_write_whole_file(gr_arena *arena, const char *path, const void *data, size_t size) {
    const char *failed;
    return cli_write_whole_files(arena, &(cli_whole_file){path, data, size}, 1, &failed);
}

static void close_descriptor(void *descriptor) { close(*(int *)descriptor); }

int cli_lock_for_edit(gr_arena *arena, const char *path, double seconds) {
    const struct timespec pause = {.tv_nsec = 5000000};
    const char *folder = plan_replacement(arena, &(cli_whole_file){.path = path}).folder;
    int *descriptor = gr_new(arena, int, 1);
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0) {
        return errno;
    }
    gr_arena_defer(arena, close_descriptor, descriptor);
    for (double deadline = cli_clock() + seconds; flock(*descriptor, LOCK_EX | LOCK_NB) != 0;) {
        if (errno != EWOULDBLOCK || cli_clock() > deadline) {
            return errno;
        }
        nanosleep(&pause, NULL);
    }
    return 0;
}
