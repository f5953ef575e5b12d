// Files that appear whole or not at all.
#pragma once

#include "base/arena.h"

// Makes the file's folder if need be. Returns 0 or an errno value, and on failure leaves what was there.
int cli_write_whole_file(gr_arena *arena, const char *path, const void *data, size_t size);

// Writes to an open file until all is written. Returns 0 or an errno value.
int cli_write_all(int file, const void *bytes, size_t size);
