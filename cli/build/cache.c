#include "cli/build/cache.h"

#include "cli/os/os.h"
#include "compile/path.h"
#include "formats/model_file/model_file.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

static const char entry_extension[] = ".gcache";

// Those that have a say in a pack's bytes.
static const char *const shaping_libraries[] = {"libassimp", "libmeshoptimizer", "libqhull",
                                                "libstb",    "libzstd",          "libastcenc"};

static gr_digest digest_of_text(const char *text) { return gr_digest_of(text, strlen(text)); }

// The bytes of the program and of its libraries stand for their versions, which some of them do not tell.
static gr_digest toolchain_digest(gr_arena *arena) {
    gr_files files = cli_files(arena);
    gr_digest digests[2 + GR_COUNT(shaping_libraries)] = {digest_of_text(gr_version())};
    gr_digest_file(&files, cli_program_path(), &digests[1]);
    for (size_t i = 0; i < GR_COUNT(shaping_libraries); i++) {
        const char *path = cli_library_path(shaping_libraries[i]);
        if (path) {
            gr_digest_file(&files, path, &digests[2 + i]);
        }
    }
    return gr_digest_of(digests, sizeof digests);
}

const char *cli_cache_entry(cli *context, gr_arena *arena, gr_digest key) {
    if (!context->build.cache) {
        return NULL;
    }
    if (gr_same_digest(context->toolchain, (gr_digest){0})) {
        context->toolchain = toolchain_digest(arena);
    }
    const gr_digest both[] = {context->toolchain, key};
    gr_digest name = gr_digest_of(both, sizeof both);
    return gr_arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64 "%s", context->build.cache, name.high,
                           name.low, entry_extension);
}

static const char *entry_for(cli *context, gr_arena *arena, const cli_cache_query *query, gr_digest source) {
    const char *root = context->files.root ? context->files.root : "";
    gr_texture_targets targets = gr_targets_of(&context->files);
    const char *key = gr_arena_format(arena, "%" PRIx64 " %" PRIx64 " %d %d %u\n%s\n%s\n%s", source.low,
                                      source.high, targets.bc, targets.astc, targets.quality, root,
                                      query->settings.source, query->settings.fingerprint);
    return cli_cache_entry(context, arena, digest_of_text(key));
}

static bool is_read_of_source(const cli_cache_query *query, gr_file_use use) {
    return use.kind == GR_USE_READ && strcmp(use.path, query->settings.source) == 0;
}

static bool uses_still_hold(const cli_cache_query *query, const gr_files *then, const gr_files *now) {
    gr_files again = gr_files_like(now, gr_arena_scratch(now->arena));
    again.search = query->settings.textures.search;
    bool hold = true;
    for (uint32_t i = 0; hold && i < then->uses.count; i++) {
        hold =
            is_read_of_source(query, then->uses.items[i]) || gr_use_still_holds(&again, then->uses.items[i]);
    }
    gr_arena_destroy(again.arena);
    return hold;
}

bool cli_cache_fetch(const cli_cache_query *query, cli_outcome *outcome) {
    gr_files own = cli_files(outcome->files.arena);
    gr_bytes bytes;
    cli_outcome stored;
    if (!query->entry || gr_read_file(&own, query->entry, own.arena, &bytes, NULL) != GR_OK ||
        !cli_decode_outcome(own.arena, bytes, &stored)) {
        return false;
    }
    if (!uses_still_hold(query, &stored.files, &outcome->files)) {
        return false;
    }
    for (uint32_t i = 0; i < stored.diagnostics.list.count; i++) {
        gr_location *location = &stored.diagnostics.list.items[i].location;
        *location = location->file ? *location : query->settings.location;
    }
    cli_touch(query->entry);
    *outcome = stored;
    outcome->reused = true;
    return true;
}

typedef struct look_up {
    cli *context;
    cli_cache_query *queries;
    cli_job *jobs;
    uint32_t count;
    gr_arena **arenas; // one for each thread
    atomic_uint next;
} look_up;

typedef struct look_up_share {
    look_up *all;
    gr_arena *arena;
} look_up_share;

static gr_status answer_queries(void *argument) {
    const look_up_share *share = argument;
    look_up *all = share->all;
    for (uint32_t i = all->next++; i < all->count; i = all->next++) {
        cli_cache_query *query = &all->queries[i];
        gr_files files = gr_files_like(&all->context->files, share->arena);
        gr_digest source;
        if (gr_digest_file(&files, query->settings.source, &source)) {
            query->entry = entry_for(all->context, share->arena, query, source);
            all->jobs[i].outcome.files = files;
            cli_cache_fetch(query, &all->jobs[i].outcome);
        }
    }
    return GR_OK;
}

// Running out of memory is just a miss.
static void answer_share(void *all, uint32_t thread) {
    look_up_share share = {all, ((look_up *)all)->arenas[thread]};
    if (share.arena) {
        gr_arena_guard(share.arena, answer_queries, &share, NULL);
    }
}

static void destroy_arena(void *arena) { gr_arena_destroy(arena); }

void cli_cache_look_up(cli *context, cli_cache_query *queries, cli_job *jobs, uint32_t count) {
    if (!context->build.cache || count == 0) {
        return;
    }
    cli_cache_entry(context, context->arena,
                    (gr_digest){0}); // takes the toolchain's digest before threads need it
    uint32_t thread_count = GR_MIN(GR_MAX(context->build.jobs, 1), count);
    look_up all = {context, queries, jobs, count, gr_new(context->arena, gr_arena *, thread_count), 0};
    for (uint32_t i = 0; i < thread_count; i++) {
        all.arenas[i] = gr_arena_create(NULL);
        gr_arena_defer(context->arena, destroy_arena, all.arenas[i]);
    }
    gr_tasks threads = cli_start_threads(thread_count);
    if (threads.run) {
        threads.run(threads.user, answer_share, &all);
    } else {
        answer_share(&all, 0);
    }
    cli_stop_threads(&threads);
}

// The bytes that were compiled name the entry, whatever the file held before or holds now. NULL if the source
// was read twice and changed in between.
static const char *entry_for_outcome(cli *context, const cli_cache_query *query, const gr_files *files) {
    const gr_digest *source = NULL;
    for (uint32_t i = 0; i < files->uses.count; i++) {
        const gr_file_use *use = &files->uses.items[i];
        if (is_read_of_source(query, *use)) {
            if (source && !gr_same_digest(*source, use->digest)) {
                return NULL;
            }
            source = &use->digest;
        }
    }
    return source ? entry_for(context, context->arena, query, *source) : NULL;
}

static bool same_place(gr_location a, gr_location b) {
    return a.file && b.file && strcmp(a.file, b.file) == 0 && a.line == b.line && a.column == b.column;
}

// Lines of a YAML file move without changing the key. So a warning at the model's own line is stored without
// its place, and a model with a warning at any other line of YAML is not stored.
void cli_cache_store(cli *context, const cli_cache_query *query, const cli_outcome *outcome) {
    const char *entry = query->entry ? entry_for_outcome(context, query, &outcome->files) : NULL;
    if (!entry) {
        return;
    }
    cli_outcome stored = *outcome;
    stored.diagnostics = (gr_diagnostics){.arena = context->arena};
    cli_append_diagnostics(&stored.diagnostics, &outcome->diagnostics);
    for (uint32_t i = 0; i < stored.diagnostics.list.count; i++) {
        gr_location *location = &stored.diagnostics.list.items[i].location;
        if (same_place(*location, query->settings.location)) {
            *location = gr_in_file(NULL);
        } else if (location->file && gr_is_yaml_path(location->file)) {
            return;
        }
    }
    gr_bytes bytes = cli_encode_outcome(context->arena, &stored);
    cli_write_whole_file(context->arena, entry, bytes.data, bytes.size);
}

typedef struct entry_facts {
    const char *path;
    uint64_t size;
    int64_t used;
} entry_facts;

static int latest_first(const void *a, const void *b) {
    int64_t first = ((const entry_facts *)a)->used;
    int64_t second = ((const entry_facts *)b)->used;
    return (second > first) - (second < first);
}

void cli_cache_trim(cli *context) {
    gr_arena *scratch = gr_arena_scratch(context->arena);
    GR_ARRAY(entry_facts) entries = {0};
    gr_strings names = context->build.cache ? cli_disk.list(scratch, context->build.cache) : (gr_strings){0};
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = gr_arena_format(scratch, "%s/%s", context->build.cache, names.items[i]);
        if (gr_path_has_extension(path, entry_extension)) {
            gr_disk_entry entry = cli_inspect(path);
            gr_push(scratch, &entries, (entry_facts){path, entry.size, entry.modified});
        }
    }
    if (entries.count > 1) {
        qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        total += entries.items[i].size;
        if (total > context->build.cache_limit) {
            cli_remove(entries.items[i].path);
        }
    }
    gr_arena_destroy(scratch);
}
