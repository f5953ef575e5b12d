// Files that appear whole or not at all.
#pragma once

#include "base/arena.h"

// Makes the file's folder if need be. Returns 0 or an errno value, and on failure leaves what was there.
int cli_write_whole_file(gr_arena *arena, const char *path, const void *data, size_t size);

typedef struct cli_whole_file {
    const char *path;
    const void *data;
    size_t size;
} cli_whole_file;

// The same for files that belong together: none is replaced until all are written, and then they are in
// order. On failure, `*failed` is the path that it was at.
int cli_write_whole_files(gr_arena *arena, const cli_whole_file *files, uint32_t count, const char **failed);

// Writes to an open file until all is written. Returns 0 or an errno value.
int cli_write_all(int file, const void *bytes, size_t size);
