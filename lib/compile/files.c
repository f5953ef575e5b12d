#include "compile/files.h"

#include "compile/path.h"

#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

enum { LONGEST_PATH = 4096 };

gr_digest gr_digest_of(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (gr_digest){hash.low64, hash.high64};
}

void gr_note_use(gr_files *files, gr_file_use use) {
    use.path = gr_arena_string(files->arena, use.path);
    gr_push(files->arena, &files->uses, use);
}

static bool lies_outside_root(const gr_files *files, gr_arena *arena, const char *path) {
    if (!files->root || strcmp(files->root, "/") == 0) {
        return false;
    }
    const char *real = files->disk->real_path(arena, path);
    size_t length = strlen(files->root);
    return real && (strncmp(real, files->root, length) != 0 || (real[length] != '/' && real[length] != '\0'));
}

// The size of a file that may be read.
static gr_status admit_file(gr_files *files, const char *path, size_t *size, gr_error *error) {
    gr_disk_entry entry;
    gr_status status = files->disk->inspect(path, &entry, error);
    if (status == GR_ERROR_NOT_FOUND) {
        gr_note_use(files, (gr_file_use){.kind = GR_USE_MISSING, .path = path});
    }
    GR_TRY(status);
    if (lies_outside_root(files, files->arena, path)) {
        return gr_fail(error, GR_ERROR_IO, "it lies outside %s; move it there, or widen --root", files->root);
    }
    if (!entry.is_file) {
        return gr_fail(error, GR_ERROR_IO, "it is %s; name a file",
                       entry.is_folder ? "a folder" : "not a regular file");
    }
    if (entry.size > GR_MAX_FILE_SIZE) {
        return gr_fail(error, GR_ERROR_LIMIT, "it is past the limit of %zu GiB for a file; split it",
                       GR_MAX_FILE_SIZE >> 30);
    }
    *size = (size_t)entry.size;
    return GR_OK;
}

gr_status gr_read_file(gr_files *files, const char *path, gr_arena *arena, gr_bytes *bytes, gr_error *error) {
    *bytes = (gr_bytes){0};
    gr_bytes whole = {0};
    GR_TRY(admit_file(files, path, &whole.size, error));
    whole.data = gr_arena_allocate_raw(arena, whole.size + 1, 1);
    whole.data[whole.size] = 0;
    GR_TRY(files->disk->read(path, whole.size, whole, NULL, NULL, error));
    gr_note_use(files, (gr_file_use){GR_USE_READ, path, gr_digest_of(whole.data, whole.size)});
    *bytes = whole;
    return GR_OK;
}

static void free_hasher(void *hasher) { XXH3_freeState(hasher); }

static void hash_piece(void *hasher, gr_bytes piece) { XXH3_128bits_update(hasher, piece.data, piece.size); }

bool gr_digest_file(gr_files *files, const char *path, gr_digest *digest) {
    const size_t piece_size = 64 << 10; // stays in the processor's cache
    size_t size = 0;
    if (admit_file(files, path, &size, NULL) != GR_OK) {
        return false;
    }
    gr_arena *scratch = gr_arena_scratch(files->arena);
    XXH3_state_t *hasher = XXH3_createState();
    if (!hasher) {
        gr_arena_fail(scratch);
    }
    gr_arena_defer(scratch, free_hasher, hasher);
    XXH3_128bits_reset(hasher);
    gr_bytes buffer = {gr_arena_allocate_raw(scratch, piece_size, 1), piece_size};
    bool readable = files->disk->read(path, size, buffer, hash_piece, hasher, NULL) == GR_OK;
    if (readable) {
        XXH128_hash_t hash = XXH3_128bits_digest(hasher);
        *digest = (gr_digest){hash.low64, hash.high64};
        gr_note_use(files, (gr_file_use){GR_USE_READ, path, *digest});
    }
    gr_arena_destroy(scratch);
    return readable;
}

static bool is_file(const gr_disk *disk, const char *path) {
    gr_disk_entry entry;
    return disk->inspect(path, &entry, NULL) == GR_OK && entry.is_file;
}

static void add_entries_called(const gr_disk *disk, gr_arena *arena, const char *folder, const char *name,
                               gr_strings *found) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_strings names = disk->list(scratch, folder);
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], name) == 0) {
            gr_push(arena, found, gr_path_join(arena, folder, names.items[i]));
        }
    }
    gr_arena_destroy(scratch);
}

// The files and folders that a path names in any letter case, in its folders' names too.
static gr_strings match_any_case(const gr_disk *disk, gr_arena *arena, const char *path) {
    gr_strings found = {0};
    if (disk->inspect(path, &(gr_disk_entry){0}, NULL) == GR_OK) {
        gr_push(arena, &found, gr_arena_string(arena, path));
    } else if (strlen(path) < LONGEST_PATH && strcmp(path, ".") != 0 && strcmp(path, "/") != 0) {
        gr_strings folders = match_any_case(disk, arena, gr_path_folder(arena, path));
        for (uint32_t i = 0; i < folders.count; i++) {
            add_entries_called(disk, arena, folders.items[i], gr_path_name(path), &found);
        }
    }
    return found;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gr_strings gr_seek_file(gr_files *files, const char *path) {
    gr_strings matches = match_any_case(files->disk, files->arena, path);
    gr_strings found = {0};
    gr_digest digest = {0};
    for (uint32_t i = 0; i < matches.count; i++) {
        if (is_file(files->disk, matches.items[i])) {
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
    gr_files again = gr_files_like(files, gr_arena_scratch(files->arena));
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
