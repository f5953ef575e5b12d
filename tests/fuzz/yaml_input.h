// A fuzzer's bytes as a YAML file that lies among tests/fuzz/files, and can read nothing else.
#pragma once

#include "cli/os/os.h"
#include "formats/yaml/keys.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

#define FUZZ_FILES GROUSER_SOURCE_DIR "/tests/fuzz/files"
#define FUZZ_PATH FUZZ_FILES "/input.yaml"

static inline gr_reader fuzz_reader(gr_arena *arena) {
    gr_reader reader = {arena, gr_new(arena, gr_diagnostics, 1), gr_new(arena, gr_files, 1), NULL};
    reader.diagnostics->arena = arena;
    *reader.files = (gr_files){.arena = arena, .disk = &cli_disk, .root = FUZZ_FILES};
    return reader;
}

static inline gr_bytes fuzz_text(gr_arena *arena, const uint8_t *data, size_t size) {
    return (gr_bytes){(uint8_t *)gr_arena_substring(arena, (const char *)data, size), size};
}

static inline void fuzz_require_that(bool promise, const char *otherwise) {
    if (!promise) {
        fprintf(stderr, "%s\n", otherwise);
        abort();
    }
}
