#include "base/slot_table.h"

// Stamps are compared this many at a time.
enum { RUN = 32 };

// Spare room, so that saving a world that goes on living need not allocate.
enum { SPARE_SLOTS = 256, RECORD_STEP = 64 };

gr_slot_table *gr_stream_table(gr_stream *stream) {
    gr_slot_tables *tables = stream->tables;
    assert(stream->input || tables->count < GR_MAX_SLOT_TABLES);
    return &tables->items[gr_stream_choice(stream, stream->input ? 0 : tables->count++,
                                           GR_MAX_SLOT_TABLES - 1)];
}

uint32_t gr_next_change(const gr_stamps *live, const gr_slot_table *table, uint32_t slot) {
    const uint64_t *ours = live->items;
    const uint64_t *theirs = table->stamps.items;
    uint32_t shared = GR_MIN(live->count, table->stamps.count);
    while (slot < shared && ours[slot] == theirs[slot]) {
        slot++;
        while (slot % RUN == 0 && slot + RUN <= shared &&
               memcmp(ours + slot, theirs + slot, RUN * sizeof *ours) == 0) {
            slot += RUN;
        }
    }
    return slot;
}

static size_t with_spare(size_t needed, uint32_t capacity, size_t spare) {
    return needed <= capacity && capacity > 0 ? needed : needed + needed / 4 + spare;
}

// New slots have no stamp.
static bool resize_stamps(const gr_allocator *allocator, gr_stamps *stamps, uint32_t count) {
    if (!gr_array_reserve(allocator, stamps, with_spare(count, stamps->capacity, SPARE_SLOTS))) {
        return false;
    }
    for (uint32_t i = stamps->count; i < count; i++) {
        stamps->items[i] = 0;
    }
    stamps->count = count;
    return true;
}

static bool reserve_slots(const gr_allocator *allocator, gr_slot_table *table, uint32_t count) {
    size_t room = with_spare(count, table->records.capacity, SPARE_SLOTS);
    return gr_array_reserve(allocator, &table->stamps, room) &&
           gr_array_reserve(allocator, &table->records, room);
}

static uint64_t stamp_of(const uint8_t *bytes, size_t size) {
    uint64_t checksum = gr_checksum(size ? bytes : (const uint8_t *)"", size);
    return GR_MAX(checksum, 1);
}

// A record that outgrows its place moves to the end and takes twice the room, so under half is ever waste.
static bool store(const gr_allocator *allocator, gr_slot_table *table, uint32_t slot, const uint8_t *bytes,
                  size_t size) {
    gr_slot_record *record = &table->records.items[slot];
    if (size > record->capacity) {
        size_t capacity =
            GR_MAX(size + RECORD_STEP - 1, 2 * (size_t)record->capacity) / RECORD_STEP * RECORD_STEP;
        if (!gr_array_reserve(allocator, &table->bytes, table->bytes.count + capacity)) {
            return false;
        }
        *record = (gr_slot_record){.offset = table->bytes.count, .capacity = (uint32_t)capacity};
        table->bytes.count += (uint32_t)capacity;
    }
    if (size > 0) {
        memcpy(table->bytes.items + record->offset, bytes, size);
    }
    record->size = (uint32_t)size;
    table->stamps.items[slot] = stamp_of(bytes, size);
    table->stamps.count = GR_MAX(table->stamps.count, slot + 1);
    return true;
}

bool gr_save_slots(gr_slot_tables *tables, gr_slot_table *table, gr_live_slots live) {
    gr_stream *scratch = &tables->scratch;
    bool is_new = table->records.capacity == 0;
    if (!resize_stamps(live.allocator, live.stamps, live.count) ||
        !reserve_slots(scratch->allocator, table, live.count)) {
        return false;
    }
    table->foreign = false;
    table->stamps.count = GR_MIN(table->stamps.count, live.count);
    GR_FOR_CHANGES(slot, live.stamps, table, live.count) {
        scratch->offset = 0;
        live.write(live.context, slot, scratch);
        if (scratch->offset > scratch->size ||
            !store(scratch->allocator, table, slot, scratch->output, scratch->offset)) {
            return false;
        }
        // If this fails, something changed the slot and did not touch it.
        assert(live.stamps->items[slot] == 0 || live.stamps->items[slot] == table->stamps.items[slot]);
        live.stamps->items[slot] = table->stamps.items[slot];
    }
    return !is_new || gr_array_reserve(scratch->allocator, &table->bytes,
                                       with_spare(table->bytes.count, 0, live.spare_bytes));
}

gr_stream gr_read_slot(const gr_slot_table *table, uint32_t slot) {
    assert(slot < table->stamps.count);
    gr_slot_record record = table->records.items[slot];
    return (gr_stream){.input = record.size ? table->bytes.items + record.offset : (const uint8_t *)"",
                       .size = record.size};
}

bool gr_adopt_stamps(const gr_allocator *allocator, gr_stamps *live, const gr_slot_table *table) {
    if (!resize_stamps(allocator, live, table->stamps.count)) {
        return false;
    }
    if (live->count > 0 && table->foreign) {
        memset(live->items, 0, live->count * sizeof *live->items);
    } else if (live->count > 0) {
        memcpy(live->items, table->stamps.items, live->count * sizeof *live->items);
    }
    return true;
}

void gr_write_tables(const gr_slot_tables *tables, gr_stream *stream) {
    gr_stream_choice(stream, tables->count, GR_MAX_SLOT_TABLES);
    for (const gr_slot_table *table = tables->items; table < tables->items + tables->count; table++) {
        gr_stream_length(stream, table->stamps.count, sizeof(uint32_t));
        for (uint32_t slot = 0; slot < table->stamps.count; slot++) {
            gr_stream record = gr_read_slot(table, slot);
            gr_stream_length(stream, (uint32_t)record.size, 1);
            gr_stream_write(stream, record.input, record.size);
        }
    }
}

bool gr_read_tables(gr_slot_tables *tables, gr_stream *stream) {
    tables->count = gr_stream_choice(stream, 0, GR_MAX_SLOT_TABLES);
    for (gr_slot_table *table = tables->items; table < tables->items + tables->count; table++) {
        uint32_t count = gr_stream_length(stream, 0, sizeof(uint32_t));
        table->foreign = true;
        if (!reserve_slots(tables->scratch.allocator, table, count)) {
            return false;
        }
        for (uint32_t slot = 0; slot < count; slot++) {
            gr_stream record = gr_read_section(stream);
            if (!store(tables->scratch.allocator, table, slot, record.input, record.size)) {
                return false;
            }
        }
    }
    return true;
}

void gr_release_tables(gr_slot_tables *tables) {
    for (gr_slot_table *table = tables->items; table < tables->items + GR_MAX_SLOT_TABLES; table++) {
        gr_array_release(tables->scratch.allocator, &table->stamps);
        gr_array_release(tables->scratch.allocator, &table->records);
        gr_array_release(tables->scratch.allocator, &table->bytes);
    }
    gr_release_stream(&tables->scratch);
}
