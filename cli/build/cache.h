// Compiled models and textures, kept by what they were made from.
//
// An entry's name is a digest of the program, its libraries, the settings and the source's bytes. The entry
// lists every other file that was read or looked for, and is used only while all of that still holds.
// Entries appear whole and carry a checksum, so builds share the folder with no lock. A cache that cannot
// be read or written only makes a build slower.
#pragma once

#include <grouser/scene.h>

#include "cli/build/workers.h"

// What one model, or one batch of a layout's, is wanted from.
typedef struct cli_cache_query {
    gr_model_settings settings;
    const gr_model_settings *pieces; // of a layout, which make one pack; `settings` then stands for them all
    uint32_t piece_count;
    const char *entry; // that it would be in; NULL if there is no cache or no source
} cli_cache_query;

// Completes the queries, on all cores. The job beside one that the cache can answer gets its
// outcome, and so needs no worker.
void cli_cache_look_up(cli *context, cli_cache_query *queries, cli_job *jobs, uint32_t count);

// Tries a completed query again, since another build may have made the entry meanwhile.
bool cli_cache_fetch(const cli_cache_query *query, cli_outcome *outcome);

void cli_cache_store(cli *context, const cli_cache_query *query, const cli_outcome *outcome);

// The path of the entry for a key, which need not tell of the program. NULL if there is no cache.
const char *cli_cache_entry(cli *context, gr_arena *arena, gr_digest key);

// Removes the entries that were used longest ago, until the rest fit the cache's limit.
void cli_cache_trim(cli *context);

// texture_cache.c

// The functions of a gr_build_host, whose user is the context.
bool cli_recall_texture(void *context, gr_digest key, gr_bytes data);
void cli_keep_texture(void *user, gr_digest key, gr_bytes data);

// occlusion.c

// Fills in the occlusion of a linked scene that asks for it. The models must have their geometry.
gr_status cli_bake_occlusion(cli *context, gr_arena *arena, const gr_scene *scene,
                             const gr_model *const *models, uint32_t model_count, gr_error *error);
