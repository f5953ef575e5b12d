// Saves a large array at the cost of what has changed in it.
//
// A table holds each slot of the array as a record of bytes, and beside it a stamp: the record's checksum.
// The live array keeps stamps too, and zeroes one whenever its slot may have changed. Saving writes only the
// slots whose stamps differ from the table's, and restoring reads only those. Since a stamp depends on
// nothing but the record, any table can be compared with any array.
#pragma once

#include "base/stream.h"

// Zeroed, it knows nothing, and touching it costs a comparison.
typedef GR_ARRAY(uint64_t) gr_stamps;

// Call it for each slot that may have changed.
static inline void gr_touch_slot(const gr_stamps *stamps, uint32_t slot) {
    if (slot < stamps->count) {
        stamps->items[slot] = 0;
    }
}

// Where a record lies in its table's bytes.
typedef struct gr_slot_record {
    uint32_t offset, size, capacity;
} gr_slot_record;

// Zeroed, it is empty.
typedef struct gr_slot_table {
    gr_stamps stamps; // their count is the table's
    GR_ARRAY(gr_slot_record) records;
    GR_ARRAY(uint8_t) bytes;
    bool foreign; // it was read from bytes, so a record may not be just as saving would write it
} gr_slot_table;

enum { GR_MAX_SLOT_TABLES = 96, GR_USUAL_SPARE_BYTES = 48 << 10 };

// Those of one saved state, whose stream refers to them by number.
typedef struct gr_slot_tables {
    gr_slot_table items[GR_MAX_SLOT_TABLES];
    uint32_t count;
    gr_stream scratch; // its allocator is the tables' too
} gr_slot_tables;

// Writing, takes the next table, with whatever it held before. Reading, finds the table that was taken here.
gr_slot_table *gr_stream_table(gr_stream *stream);

// The first slot from `slot` on whose stamps differ, or that either side lacks.
uint32_t gr_next_change(const gr_stamps *live, const gr_slot_table *table, uint32_t slot);

// Visits each such slot below `limit`.
#define GR_FOR_CHANGES(slot, live, table, limit) \
    for (uint32_t slot = gr_next_change(live, table, 0); (slot) < (limit); \
         (slot) = gr_next_change(live, table, (slot) + 1))

typedef void gr_slot_writer(void *context, uint32_t slot, gr_stream *stream);

typedef struct gr_live_slots {
    const gr_allocator *allocator; // of the stamps
    gr_stamps *stamps;
    uint32_t count;
    gr_slot_writer *write;
    void *context;
    uint32_t spare_bytes; // that a new table gets, besides a quarter of its size
} gr_live_slots;

// Brings one of the tables up to date. False if memory ran out.
bool gr_save_slots(gr_slot_tables *tables, gr_slot_table *table, gr_live_slots live);

// A stream that reads one record.
gr_stream gr_read_slot(const gr_slot_table *table, uint32_t slot);

// Follows a restore of all that differed. False if memory ran out.
bool gr_adopt_stamps(const gr_allocator *allocator, gr_stamps *live, const gr_slot_table *table);

// All the tables as plain bytes, and back into empty ones. False if memory ran out.
void gr_write_tables(const gr_slot_tables *tables, gr_stream *stream);
bool gr_read_tables(gr_slot_tables *tables, gr_stream *stream);

void gr_release_tables(gr_slot_tables *tables);
