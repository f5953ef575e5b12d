#include "formats/files.h"

#include "formats/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

gr_digest gr_digest_of(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (gr_digest){hash.low64, hash.high64};
}

void gr_note_use(gr_files *files, gr_file_use use) {
    use.path = gr_arena_string(files->arena, use.path);
    gr_push(files->arena, &files->uses, use);
}

static bool lies_outside_root(const gr_files *files, const char *path) {
    char real[PATH_MAX];
    if (!files->root || strcmp(files->root, "/") == 0 || !realpath(path, real)) {
        return false;
    }
    size_t length = strlen(files->root);
    return strncmp(real, files->root, length) != 0 || (real[length] != '/' && real[length] != '\0');
}

static gr_status measure_file(const gr_files *files, const char *path, size_t *size, gr_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        gr_status status = errno == ENOENT || errno == ENOTDIR ? GR_ERROR_NOT_FOUND : GR_ERROR_IO;
        return gr_fail(error, status, "cannot read it: %s", strerror(errno));
    }
    if (lies_outside_root(files, path)) {
        return gr_fail(error, GR_ERROR_IO, "it lies outside %s; move it there, or widen --root", files->root);
    }
    if (!S_ISREG(facts.st_mode)) {
        return gr_fail(error, GR_ERROR_IO, "it is %s; name a file",
                       S_ISDIR(facts.st_mode) ? "a folder" : "not a regular file");
    }
    if ((uint64_t)facts.st_size > GR_MAX_FILE_SIZE) {
        return gr_fail(error, GR_ERROR_LIMIT, "it is past the limit of %zu GiB for a file; split it",
                       GR_MAX_FILE_SIZE >> 30);
    }
    *size = (size_t)facts.st_size;
    return GR_OK;
}

static void close_file(void *file) { close(*(int *)file); }

// The file closes with `arena`.
static gr_status open_file(gr_files *files, const char *path, gr_arena *arena, int *file, size_t *size,
                           gr_error *error) {
    gr_status status = measure_file(files, path, size, error);
    if (status == GR_ERROR_NOT_FOUND) {
        gr_note_use(files, (gr_file_use){.kind = GR_USE_MISSING, .path = path});
    }
    GR_TRY(status);
    int *kept = gr_new(arena, int, 1);
    *file = *kept = open(path, O_RDONLY | O_CLOEXEC);
    if (*file < 0) {
        return gr_fail(error, GR_ERROR_IO, "cannot read it: %s", strerror(errno));
    }
    gr_arena_defer(arena, close_file, kept);
    return GR_OK;
}

static gr_status fill_from_file(int file, gr_bytes bytes, gr_error *error) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t got = read(file, bytes.data + done, bytes.size - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return gr_fail(error, GR_ERROR_IO, "cannot read it: %s",
                           got ? strerror(errno) : "it shrank meanwhile");
        }
    }
    return GR_OK;
}

gr_status gr_read_file(gr_files *files, const char *path, gr_arena *arena, gr_bytes *bytes, gr_error *error) {
    *bytes = (gr_bytes){0};
    gr_arena *scratch = gr_arena_scratch(arena);
    int file = -1;
    gr_bytes whole = {0};
    gr_status status = open_file(files, path, scratch, &file, &whole.size, error);
    if (status == GR_OK) {
        whole.data = gr_arena_allocate_raw(arena, whole.size + 1, 1);
        whole.data[whole.size] = 0;
        status = fill_from_file(file, whole, error);
    }
    gr_arena_destroy(scratch);
    GR_TRY(status);
    gr_note_use(files, (gr_file_use){GR_USE_READ, path, gr_digest_of(whole.data, whole.size)});
    *bytes = whole;
    return GR_OK;
}

static void free_hasher(void *hasher) { XXH3_freeState(hasher); }

static gr_status digest_pieces(gr_arena *scratch, int file, size_t size, gr_digest *digest) {
    const size_t piece_size = 64 << 10; // stays in the processor's cache
    XXH3_state_t *hasher = XXH3_createState();
    if (!hasher) {
        gr_arena_fail(scratch);
    }
    gr_arena_defer(scratch, free_hasher, hasher);
    XXH3_128bits_reset(hasher);
    gr_bytes piece = {gr_arena_allocate_raw(scratch, piece_size, 1), 0};
    for (; size > 0; size -= piece.size) {
        piece.size = GR_MIN(size, piece_size);
        GR_TRY(fill_from_file(file, piece, NULL));
        XXH3_128bits_update(hasher, piece.data, piece.size);
    }
    XXH128_hash_t hash = XXH3_128bits_digest(hasher);
    *digest = (gr_digest){hash.low64, hash.high64};
    return GR_OK;
}

bool gr_digest_file(gr_files *files, const char *path, gr_digest *digest) {
    gr_arena *scratch = gr_arena_scratch(files->arena);
    int file = -1;
    size_t size = 0;
    bool readable = open_file(files, path, scratch, &file, &size, NULL) == GR_OK &&
                    digest_pieces(scratch, file, size, digest) == GR_OK;
    gr_arena_destroy(scratch);
    if (readable) {
        gr_note_use(files, (gr_file_use){GR_USE_READ, path, *digest});
    }
    return readable;
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static void close_folder(void *folder) { closedir(folder); }

gr_strings gr_list_folder(gr_arena *arena, const char *folder) {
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

static void add_entries_called(gr_arena *arena, const char *folder, const char *name, gr_strings *found) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_strings names = gr_list_folder(scratch, folder);
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], name) == 0) {
            gr_push(arena, found, gr_path_join(arena, folder, names.items[i]));
        }
    }
    gr_arena_destroy(scratch);
}

// The files and folders that a path names in any letter case, in its folders' names too.
static gr_strings match_any_case(gr_arena *arena, const char *path) {
    gr_strings found = {0};
    if (access(path, F_OK) == 0) {
        gr_push(arena, &found, gr_arena_string(arena, path));
    } else if (strlen(path) < PATH_MAX && strcmp(path, ".") != 0 && strcmp(path, "/") != 0) {
        gr_strings folders = match_any_case(arena, gr_path_folder(arena, path));
        for (uint32_t i = 0; i < folders.count; i++) {
            add_entries_called(arena, folders.items[i], gr_path_name(path), &found);
        }
    }
    return found;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gr_strings gr_seek_file(gr_files *files, const char *path) {
    gr_strings matches = match_any_case(files->arena, path);
    gr_strings found = {0};
    gr_digest digest = {0};
    for (uint32_t i = 0; i < matches.count; i++) {
        if (is_file(matches.items[i])) {
            gr_push(files->arena, &found, matches.items[i]);
            const char *name = gr_path_name(matches.items[i]);
            gr_digest one = gr_digest_of(name, strlen(name));
            digest = (gr_digest){digest.low + one.low, digest.high + one.high};
        }
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof *found.items, compare_strings);
    }
    gr_note_use(files, (gr_file_use){GR_USE_SOUGHT, path, digest});
    return found;
}

bool gr_use_still_holds(gr_files *files, gr_file_use use) {
    gr_files again = {.arena = gr_arena_scratch(files->arena), .root = files->root};
    if (use.kind == GR_USE_SOUGHT) {
        gr_seek_file(&again, use.path);
    } else {
        gr_digest_file(&again, use.path, &(gr_digest){0});
    }
    const gr_file_use *now = again.uses.items;
    bool holds = now && now->kind == use.kind && gr_same_digest(now->digest, use.digest);
    gr_arena_destroy(again.arena);
    return holds;
}
