// Reading and validating records by their tables.
#pragma once

#include "base/arena.h"
#include "formats/pack/records.h"

typedef struct gr_view {
    const uint8_t *data;
    size_t size;
} gr_view;

// A shape that stays GR_SHAPE_NONE until its section is loaded.
typedef struct gr_awaited_surface {
    gr_shape *shape;
    gr_shape_type type;
} gr_awaited_surface;

// What carries over from one section of a model or scene to the next. Start it zeroed, with its arena and
// the counts of the scopes that lie outside.
typedef struct gr_record_reader {
    gr_arena *arena; // for lists and pointers; a record of nothing but numbers and blocks needs none
    const gr_effect_records *effects; // NULL skips them
    uint32_t counts[GR_SCOPE_COUNT];
    GR_ARRAY(gr_awaited_surface) surfaces;
} gr_record_reader;

// Fills in a zeroed struct from a section that is one record. Texts and blocks point into the section,
// which must be aligned to 64 bytes. `error` must not be NULL; its message says where the fault lies.
gr_status gr_read_record(gr_record_reader *reader, gr_view section, const gr_record *record, void *object,
                         gr_error *error);
