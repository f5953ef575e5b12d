// Reading files, and what else is known of them.
#include "cli/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static gr_status fail_to_read(gr_status status, gr_error *error) {
    return gr_fail(error, status, "cannot read it: %s", strerror(errno));
}

static gr_status inspect(const char *path, gr_disk_entry *entry, gr_error *error) {
    struct stat facts;
    *entry = (gr_disk_entry){0};
    if (stat(path, &facts) != 0) {
        return fail_to_read(errno == ENOENT || errno == ENOTDIR ? GR_ERROR_NOT_FOUND : GR_ERROR_IO, error);
    }
    *entry = (gr_disk_entry){
        .is_file = S_ISREG(facts.st_mode),
        .is_folder = S_ISDIR(facts.st_mode),
        .size = (uint64_t)facts.st_size,
        .device = facts.st_dev,
        .inode = facts.st_ino,
        .modified = (int64_t)((uint64_t)facts.st_mtim.tv_sec * 1000000000 + (uint64_t)facts.st_mtim.tv_nsec),
    };
    return GR_OK;
}

static gr_status fill(int file, gr_bytes bytes, gr_error *error) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t got = read(file, bytes.data + done, bytes.size - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            return gr_fail(error, GR_ERROR_IO, "cannot read it: it shrank meanwhile");
        } else if (errno != EINTR) {
            return fail_to_read(GR_ERROR_IO, error);
        }
    }
    return GR_OK;
}

static gr_status read_pieces(const char *path, size_t size, gr_bytes buffer, gr_chunk_function *take,
                             void *user, gr_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_to_read(GR_ERROR_IO, error);
    }
    gr_status status = GR_OK;
    for (; status == GR_OK && size > 0; size -= buffer.size) {
        buffer.size = GR_MIN(size, buffer.size);
        status = fill(file, buffer, error);
        if (status == GR_OK && take) {
            take(user, buffer);
        }
    }
    close(file);
    return status;
}

static void close_folder(void *folder) { closedir(folder); }

static gr_strings list(gr_arena *arena, const char *folder) {
    gr_strings names = {0};
    gr_arena *scratch = gr_arena_scratch(arena);
    DIR *listing = opendir(folder);
    if (listing) {
        gr_arena_defer(scratch, close_folder, listing);
        for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
            gr_push(arena, &names, gr_arena_string(arena, entry->d_name));
        }
    }
    gr_arena_destroy(scratch);
    return names;
}

static const char *real_path(gr_arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? gr_arena_string(arena, real) : NULL;
}

const gr_disk cli_disk = {inspect, read_pieces, list, real_path, cli_fold_case};

gr_disk_entry cli_inspect(const char *path) {
    gr_disk_entry entry;
    inspect(path, &entry, NULL);
    return entry;
}

bool cli_exists(const char *path) { return access(path, F_OK) == 0; }

bool cli_touch(const char *path) { return utimensat(AT_FDCWD, path, NULL, 0) == 0; }

void cli_remove(const char *path) { unlink(path); }

bool cli_glob_finds_another(const char *path) {
    glob_t matches = {0};
    bool found = glob(path, 0, NULL, &matches) == 0 && strcmp(matches.gl_pathv[0], path) != 0;
    globfree(&matches);
    return found;
}
