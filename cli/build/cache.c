#include "cli/build/cache.h"

#include "cli/whole_file.h"
#include "formats/path.h"
#include "formats/scene/model_keys.h"

#include <assimp/version.h>
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libqhull_r/libqhull_r.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

static const char entry_extension[] = ".gcache";

static gr_digest digest_of_text(const char *text) { return gr_digest_of(text, strlen(text)); }

// Zero if it cannot be read.
static gr_digest digest_of_file(gr_arena *arena, const char *root, const char *path) {
    gr_files files = {.arena = gr_arena_scratch(arena), .root = root};
    gr_bytes bytes;
    bool readable = gr_read_file(&files, path, files.arena, &bytes, NULL) == GR_OK;
    gr_digest digest = readable ? files.uses.items[0].digest : (gr_digest){0};
    gr_arena_destroy(files.arena);
    return digest;
}

// The program's own bytes cover its version and those of the headers that it was compiled against.
gr_digest cli_toolchain_digest(gr_arena *arena) {
    gr_digest program = digest_of_file(arena, NULL, "/proc/self/exe");
    return digest_of_text(gr_arena_format(arena, "%s %" PRIx64 " assimp %u.%u.%u.%x zstd %u qhull %s",
                                          gr_version(), program.low, aiGetVersionMajor(), aiGetVersionMinor(),
                                          aiGetVersionPatch(), aiGetVersionRevision(), ZSTD_versionNumber(),
                                          qh_version));
}

const char *cli_cache_entry(cli *context, gr_digest toolchain, const gr_model_settings *settings) {
    gr_arena *arena = context->arena;
    gr_digest source =
        context->build.cache ? digest_of_file(arena, context->files.root, settings->source) : (gr_digest){0};
    if (source.low == 0 && source.high == 0) {
        return NULL;
    }
    const char *root = context->files.root ? context->files.root : "";
    gr_digest key = digest_of_text(gr_arena_format(arena, "%" PRIx64 " %" PRIx64 " %" PRIx64 "\n%s\n%s\n%s",
                                                   toolchain.low, source.low, source.high, root,
                                                   settings->source, settings->fingerprint));
    return gr_arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64 "%s", context->build.cache, key.high,
                           key.low, entry_extension);
}

bool cli_cache_fetch(cli *context, const char *entry, const gr_model_settings *settings,
                     cli_outcome *outcome) {
    gr_files own = {.arena = context->arena};
    gr_bytes bytes;
    cli_outcome stored;
    if (gr_read_file(&own, entry, context->arena, &bytes, NULL) != GR_OK ||
        !cli_decode_outcome(context->arena, bytes, &stored)) {
        return false;
    }
    for (uint32_t i = 0; i < stored.files.uses.count; i++) {
        gr_file_use use = stored.files.uses.items[i];
        bool is_in_key = use.kind == GR_USE_READ && strcmp(use.path, settings->source) == 0;
        if (!is_in_key && !gr_use_still_holds(&outcome->files, use)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < stored.diagnostics.list.count; i++) {
        gr_location *location = &stored.diagnostics.list.items[i].location;
        *location = location->file ? *location : settings->location;
    }
    utimensat(AT_FDCWD, entry, NULL, 0);
    *outcome = stored;
    outcome->reused = true;
    return true;
}

static bool same_place(gr_location a, gr_location b) {
    return a.file && b.file && strcmp(a.file, b.file) == 0 && a.line == b.line && a.column == b.column;
}

// Lines of a YAML file move without changing the key. So a warning at the model's own line is stored without
// its place, and a model with a warning at any other line of YAML is not stored.
void cli_cache_store(cli *context, const char *entry, const gr_model_settings *settings,
                     const cli_outcome *outcome) {
    cli_outcome stored = *outcome;
    stored.diagnostics = (gr_diagnostics){.arena = context->arena};
    cli_append_diagnostics(&stored.diagnostics, &outcome->diagnostics);
    for (uint32_t i = 0; i < stored.diagnostics.list.count; i++) {
        gr_location *location = &stored.diagnostics.list.items[i].location;
        if (same_place(*location, settings->location)) {
            *location = gr_in_file(NULL);
        } else if (location->file && gr_is_yaml_path(location->file)) {
            return;
        }
    }
    // A source that changed while it was compiled does not belong under this key.
    for (uint32_t i = 0; i < outcome->files.uses.count; i++) {
        gr_file_use use = outcome->files.uses.items[i];
        if (strcmp(use.path, settings->source) == 0 && !gr_use_still_holds(&stored.files, use)) {
            return;
        }
    }
    gr_bytes bytes = cli_encode_outcome(context->arena, &stored);
    cli_write_whole_file(context->arena, entry, bytes.data, bytes.size);
}

typedef struct entry_facts {
    const char *path;
    uint64_t size;
    double used;
} entry_facts;

static int latest_first(const void *a, const void *b) {
    double difference = ((const entry_facts *)b)->used - ((const entry_facts *)a)->used;
    return (difference > 0.0) - (difference < 0.0);
}

static void close_folder(void *folder) { closedir(folder); }

void cli_cache_trim(cli *context) {
    gr_arena *scratch = gr_arena_scratch(context->arena);
    GR_ARRAY(entry_facts) entries = {0};
    DIR *folder = context->build.cache ? opendir(context->build.cache) : NULL;
    if (folder) {
        gr_arena_defer(scratch, close_folder, folder);
        for (struct dirent *item = readdir(folder); item; item = readdir(folder)) {
            const char *path = gr_arena_format(scratch, "%s/%s", context->build.cache, item->d_name);
            struct stat facts;
            if (gr_path_has_extension(path, entry_extension) && stat(path, &facts) == 0) {
                double used = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
                gr_push(scratch, &entries, (entry_facts){path, (uint64_t)facts.st_size, used});
            }
        }
    }
    if (entries.count > 1) {
        qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        total += entries.items[i].size;
        if (total > context->build.cache_limit) {
            unlink(entries.items[i].path);
        }
    }
    gr_arena_destroy(scratch);
}
