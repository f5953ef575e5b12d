// The one way that the compiler reads files. It keeps a list of what it read and what it looked for, which
// the cache and the depfile are made from, and it enforces the size limit and the bounds on reading.
#pragma once

#include "base/arena.h"

#define GR_MAX_FILE_SIZE ((size_t)2 << 30)

// A NUL follows the last byte of a file that was read.
typedef struct gr_bytes {
    uint8_t *data;
    size_t size;
} gr_bytes;

typedef struct gr_digest {
    uint64_t low, high;
} gr_digest;

typedef enum gr_use_kind {
    GR_USE_READ,    // the digest is of the file's bytes
    GR_USE_MISSING, // it was not there
    GR_USE_SOUGHT,  // in any letter case; the digest is of the paths that matched
    GR_USE_LISTED,  // a folder that such a search went through. It is for the depfile, and always holds
} gr_use_kind;

typedef struct gr_file_use {
    gr_use_kind kind;
    const char *path;
    gr_digest digest;
    const char *model; // that named it; NULL if the user did
} gr_file_use;

typedef GR_ARRAY(const char *) gr_strings;

typedef struct gr_disk_entry {
    bool is_file, is_folder;
    uint64_t size;
    uint64_t device, inode; // together they name it, by whatever path it was reached
    int64_t modified;       // in nanoseconds
} gr_disk_entry;

typedef void gr_chunk_function(void *user, gr_bytes piece);

// The host's files. The compiler makes no system call of its own.
typedef struct gr_disk {
    // Follows links. A missing entry is GR_ERROR_NOT_FOUND.
    gr_status (*inspect)(const char *path, gr_disk_entry *entry, gr_error *error);
    // Reads `size` bytes, a bufferful at a time. `take` gets each, unless it is NULL.
    gr_status (*read)(const char *path, size_t size, gr_bytes buffer, gr_chunk_function *take, void *user,
                      gr_error *error);
    // The names in a folder, in no order; none if it cannot be read.
    gr_strings (*list)(gr_arena *arena, const char *folder);
    // The path from the root, through no links; NULL if it is missing.
    const char *(*real_path)(gr_arena *arena, const char *path);
    // The same for names that differ only in letter case, in any alphabet.
    const char *(*fold_case)(gr_arena *arena, const char *name);
} gr_disk;

// What else the host does for a build. Any function may be NULL.
typedef struct gr_build_host {
    void *user;
    // The work since the last call was of this stage.
    void (*end_stage)(void *user, const char *name);
    const struct gr_texture_targets *textures; // NULL for the defaults
    // Fills `data` with the very bytes that were kept under the key. If it cannot, the caller must make them
    // and keep them, and other workers that want them wait until then.
    bool (*recall)(void *user, gr_digest key, gr_bytes data);
    void (*keep)(void *user, gr_digest key, gr_bytes data);
} gr_build_host;

// Start with `gr_files files = {.arena = arena, .disk = disk};`.
typedef struct gr_files {
    gr_arena *arena;
    const gr_disk *disk;
    gr_build_host host;
    const char *root;  // a real path that every read must lie under, in place of the default bound; or NULL
    gr_strings search; // folders that the user adds to the default bound
    GR_ARRAY(gr_file_use) uses;
    struct gr_made_textures *made_textures; // that models which are compiled in a row share; or NULL
    struct gr_listings *listings;           // each folder is listed once
} gr_files;

// The same disk, host and bounds, with no uses yet.
static inline gr_files gr_files_like(const gr_files *files, gr_arena *arena) {
    return (gr_files){.arena = arena,
                      .disk = files->disk,
                      .host = files->host,
                      .root = files->root,
                      .search = files->search};
}

static inline void gr_end_stage(const gr_files *files, const char *name) {
    if (files->host.end_stage) {
        files->host.end_stage(files->host.user, name);
    }
}

static inline gr_bytes gr_bytes_of(gr_arena *arena, const char *text) {
    return (gr_bytes){(uint8_t *)gr_arena_string(arena, text), strlen(text)};
}

gr_digest gr_digest_of(const void *data, size_t size);

static inline bool gr_same_digest(gr_digest a, gr_digest b) { return a.low == b.low && a.high == b.high; }

// Reads a whole file that the user named, in a command or in YAML. A missing file is GR_ERROR_NOT_FOUND.
// The message does not repeat the path: "cannot read it: No such file or directory".
gr_status gr_read_file(gr_files *files, const char *path, gr_arena *arena, gr_bytes *bytes, gr_error *error);

// The same for a file that `model` or one of its materials names: a buffer, a material library or an image.
// Models come from strangers, so with no root its real path must lie under the working folder, the model's
// own, one of an asset's usual siblings such as ../textures, or one of `search`.
gr_status gr_read_named_file(gr_files *files, const char *model, const char *path, gr_arena *arena,
                             gr_bytes *bytes, gr_error *error);

// Holds a path that `model` names to the same bound, without reading it. One that is missing passes.
gr_status gr_admit_named_path(const gr_files *files, const char *model, const char *path, gr_error *error);

// Reads a file just for its digest, a piece at a time. False if gr_read_file would fail.
bool gr_digest_file(gr_files *files, const char *path, gr_digest *digest);

// The files that `path` names if letter case is ignored, sorted. If one has exactly that path, just that one.
gr_strings gr_seek_file(gr_files *files, const char *path);

// Adds a use, such as one that another process made.
void gr_note_use(gr_files *files, gr_file_use use);

// Whether the same use now would have the same outcome. It is noted like any other.
bool gr_use_still_holds(gr_files *files, gr_file_use use);
