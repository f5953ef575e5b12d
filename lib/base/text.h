// Text that grows in an arena, and the search for the name that a user meant.
#pragma once

#include "base/arena.h"

// Start with `gr_text text = {.arena = arena};`. Once written to, `data` ends with a NUL. It may hold any
// bytes.
typedef struct gr_text {
    gr_arena *arena;
    char *data;
    size_t size, capacity;
} gr_text;

void gr_text_append(gr_text *text, const void *bytes, size_t size);
void gr_text_add(gr_text *text, const char *string);
void gr_text_format(gr_text *text, const char *format, ...) GR_PRINTF(2);

static inline const char *gr_text_string(const gr_text *text) { return text->data ? text->data : ""; }

// Offer each candidate in turn to `gr_nearest nearest = {.wanted = name};`. Then `best` is the one with
// the fewest edits from the wanted name, and stays NULL if none was offered.
typedef struct gr_nearest {
    const char *wanted, *best;
    uint32_t edits;
} gr_nearest;

void gr_nearest_offer(gr_nearest *nearest, const char *candidate);
