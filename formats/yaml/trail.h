// The chain of files or prefabs that led to the one being read, to catch cycles and runaway depth.
#pragma once

#include "formats/yaml/keys.h"

enum { GR_MAX_TRAIL = 32 };

typedef struct gr_trail {
    const struct gr_trail *before;
    const char *name;     // as the user knows it
    const char *identity; // equal for two spellings of one thing
} gr_trail;

// A step to a file.
gr_trail gr_trail_to_file(const gr_reader *reader, const gr_trail *before, const char *path);

// Reports a step that closes a cycle, showing the cycle, or that is one too many. `what` is the key that took
// it.
bool gr_trail_is_sound(gr_reader *reader, const gr_trail *step, gr_location location, const char *what);
