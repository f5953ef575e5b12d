// Compiled models, kept by what they were made from.
//
// An entry's name is a digest of the program, its libraries, the settings and the source's bytes. The entry
// lists every other file that was read or looked for, and is used only while all of that still holds.
// Entries appear whole and carry a checksum, so builds share the folder with no lock. A cache that cannot
// be read or written only makes a build slower.
#pragma once

#include "cli/build/outcome.h"
#include "cli/command.h"

// Tells this build of the program and its libraries from any other.
gr_digest cli_toolchain_digest(gr_arena *arena);

// The path of the entry for a model, or NULL if there is no cache or no source.
const char *cli_cache_entry(cli *context, gr_digest toolchain, const gr_model_settings *settings);

bool cli_cache_fetch(cli *context, const char *entry, const gr_model_settings *settings,
                     cli_outcome *outcome);
void cli_cache_store(cli *context, const char *entry, const gr_model_settings *settings,
                     const cli_outcome *outcome);

// Removes the entries that were used longest ago, until the rest fit the cache's limit.
void cli_cache_trim(cli *context);
