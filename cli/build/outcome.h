// What a worker hands back, and the bytes that carry it through a pipe and into the cache.
#pragma once

#include "base/diagnostics.h"
#include "cli/build/timings.h"
#include "compile/files.h"

typedef struct cli_outcome {
    gr_bytes bytes;
    gr_diagnostics diagnostics; // it failed if these hold an error
    gr_files files;
    cli_timings timings;
    uint32_t encoded_textures;
    bool reused; // it came from the cache
} cli_outcome;

gr_bytes cli_encode_outcome(gr_arena *arena, const cli_outcome *outcome);

// False if the bytes are cut short or damaged. The outcome points into them.
bool cli_decode_outcome(gr_arena *arena, gr_bytes encoded, cli_outcome *outcome);

void cli_append_diagnostics(gr_diagnostics *to, const gr_diagnostics *from);
