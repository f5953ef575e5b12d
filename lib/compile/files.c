#include "compile/files.h"

#include "compile/path.h"

#include <strings.h>
#include <xxhash.h>

// Where modellers and asset stores put what belongs to the models of the folder next door.
static const char *const usual_siblings[] = {"textures", "texture",   "tex",      "maps",
                                             "images",   "materials", "material", "sourceimages"};

gr_digest gr_digest_of(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (gr_digest){hash.low64, hash.high64};
}

void gr_note_use(gr_files *files, gr_file_use use) {
    use.path = gr_arena_string(files->arena, use.path);
    use.model = use.model ? gr_arena_string(files->arena, use.model) : NULL;
    gr_push(files->arena, &files->uses, use);
}

// What follows a real folder in a real path, or NULL if the path is not under it.
static const char *path_below(const char *folder, const char *path) {
    if (!folder) {
        return NULL;
    }
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

// A sibling counts by its name, so one that is a link to elsewhere opens nothing.
static bool lies_with_asset(gr_arena *arena, const char *home, const char *real) {
    const char *below_parent = home ? path_below(gr_path_folder(arena, home), real) : NULL;
    for (size_t i = 0; below_parent && i < GR_COUNT(usual_siblings); i++) {
        size_t length = strlen(usual_siblings[i]);
        if (strncasecmp(below_parent, usual_siblings[i], length) == 0 && below_parent[length] == '/') {
            return true;
        }
    }
    return path_below(home, real) != NULL;
}

// A model that is itself a link, as in a sandbox, has two folders of its own.
static bool lies_in_default_bound(const gr_files *files, gr_arena *arena, const char *model,
                                  const char *real) {
    const gr_disk *disk = files->disk;
    bool inside = path_below(disk->real_path(arena, "."), real) ||
                  lies_with_asset(arena, disk->real_path(arena, gr_path_folder(arena, model)), real);
    for (uint32_t i = 0; !inside && i < files->search.count; i++) {
        inside = path_below(disk->real_path(arena, files->search.items[i]), real) != NULL;
    }
    const char *real_model = inside ? NULL : disk->real_path(arena, model);
    return inside || (real_model && lies_with_asset(arena, gr_path_folder(arena, real_model), real));
}

static gr_status check_bounds(const gr_files *files, const char *model, const char *path, gr_error *error) {
    if (!files->root && !model) {
        return GR_OK;
    }
    gr_arena *scratch = gr_arena_scratch(files->arena);
    const char *real = files->disk->real_path(scratch, path);
    bool inside = real && (files->root ? path_below(files->root, real) != NULL
                                       : lies_in_default_bound(files, scratch, model, real));
    gr_arena_destroy(scratch);
    if (inside) {
        return GR_OK;
    }
    if (files->root) {
        return gr_fail(error, GR_ERROR_IO, "it lies outside %s; move it there, or widen --root", files->root);
    }
    return gr_fail(
        error, GR_ERROR_IO,
        "a model names it, but it lies outside the working folder and the model's own; if it belongs "
        "in the pack, add its folder to textures.search, or set another bound with --root");
}

gr_status gr_admit_named_path(const gr_files *files, const char *model, const char *path, gr_error *error) {
    gr_disk_entry entry;
    bool missing = files->disk->inspect(path, &entry, NULL) == GR_ERROR_NOT_FOUND;
    return missing ? GR_OK : check_bounds(files, model, path, error);
}

// The size of a file that may be read.
static gr_status admit_file(gr_files *files, const char *model, const char *path, size_t *size,
                            gr_error *error) {
    gr_disk_entry entry;
    gr_status status = files->disk->inspect(path, &entry, error);
    if (status == GR_ERROR_NOT_FOUND) {
        gr_note_use(files, (gr_file_use){.kind = GR_USE_MISSING, .path = path});
    }
    GR_TRY(status);
    GR_TRY(check_bounds(files, model, path, error));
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

gr_status gr_read_named_file(gr_files *files, const char *model, const char *path, gr_arena *arena,
                             gr_bytes *bytes, gr_error *error) {
    *bytes = (gr_bytes){0};
    gr_bytes whole = {0};
    GR_TRY(admit_file(files, model, path, &whole.size, error));
    whole.data = gr_arena_allocate_raw(arena, whole.size + 1, 1);
    whole.data[whole.size] = 0;
    GR_TRY(files->disk->read(path, whole.size, whole, NULL, NULL, error));
    gr_note_use(files, (gr_file_use){GR_USE_READ, path, gr_digest_of(whole.data, whole.size), model});
    *bytes = whole;
    return GR_OK;
}

gr_status gr_read_file(gr_files *files, const char *path, gr_arena *arena, gr_bytes *bytes, gr_error *error) {
    return gr_read_named_file(files, NULL, path, arena, bytes, error);
}

static void free_hasher(void *hasher) { XXH3_freeState(hasher); }

static void hash_piece(void *hasher, gr_bytes piece) { XXH3_128bits_update(hasher, piece.data, piece.size); }

static bool digest_named_file(gr_files *files, const char *model, const char *path, gr_digest *digest) {
    const size_t piece_size = 64 << 10; // stays in the processor's cache
    size_t size = 0;
    if (admit_file(files, model, path, &size, NULL) != GR_OK) {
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
        gr_note_use(files, (gr_file_use){GR_USE_READ, path, *digest, model});
    }
    gr_arena_destroy(scratch);
    return readable;
}

bool gr_digest_file(gr_files *files, const char *path, gr_digest *digest) {
    return digest_named_file(files, NULL, path, digest);
}

bool gr_use_still_holds(gr_files *files, gr_file_use use) {
    uint32_t before = files->uses.count;
    if (use.kind == GR_USE_LISTED) {
        return true;
    }
    if (use.kind == GR_USE_SOUGHT) {
        gr_seek_file(files, use.path);
    } else {
        digest_named_file(files, use.model, use.path, &(gr_digest){0});
    }
    const gr_file_use *now = files->uses.count > before ? &files->uses.items[files->uses.count - 1] : NULL;
    return now && now->kind == use.kind && gr_same_digest(now->digest, use.digest);
}
