// The files of a landscape, for the test and the benchmark of foliage.
#pragma once

#include "base/arena.h"

// Writes them to a new folder of that name in the build's, and returns its path:
//
//   tuft.obj   three crossed cards of blades, 1 m wide and 0.5 m high
//   hills.png  rolling ground
//   turf.png   a density map of ragged patches, which is empty toward -X and -Z
//
// Both maps have `side` pixels each way, and a smaller one is the middle of a larger.
const char *write_meadow(gr_arena *arena, const char *name, uint32_t side);

// Writes a file, or aborts.
void write_file_in(gr_arena *arena, const char *folder, const char *name, const void *data, size_t size);
