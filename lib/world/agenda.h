// Things that fall due, earliest first: a binary heap whose entries can be moved and removed by their ids.
// It is how a system leaves an idle entity alone until its moment comes.
#pragma once

#include "base/slot_table.h"

typedef struct gr_appointment {
    double due;
    uint64_t order; // of those due together, the one that was set first comes first
    uint32_t id;
} gr_appointment;

// Zeroed, it is empty. Ids should be small, since they index an array.
typedef struct gr_agenda {
    GR_ARRAY(gr_appointment) heap;
    GR_ARRAY(uint32_t) places; // by id: the place in the heap plus one, or 0
    uint64_t next_order;
    gr_stamps stamps; // by place in the heap, for one that is saved
} gr_agenda;

// False if memory ran out.
bool gr_agenda_add(const gr_allocator *allocator, gr_agenda *agenda, uint32_t id, double due);

// The id must be on the agenda.
void gr_agenda_move(gr_agenda *agenda, uint32_t id, double due);

// Moves it only if that brings it forward.
static inline void gr_agenda_hasten(gr_agenda *agenda, uint32_t id, double due) {
    if (due < agenda->heap.items[agenda->places.items[id] - 1].due) {
        gr_agenda_move(agenda, id, due);
    }
}

void gr_agenda_remove(gr_agenda *agenda, uint32_t id);

// The earliest entry, if it is due before `now`.
static inline const gr_appointment *gr_agenda_next(const gr_agenda *agenda, double now) {
    return agenda->heap.count > 0 && agenda->heap.items[0].due < now ? agenda->heap.items : NULL;
}

// For restoring the heap place by place: the first takes the id at a place off the agenda, and the second
// puts an entry at a vacant place or just past the last. False if memory ran out.
uint32_t gr_agenda_vacate(gr_agenda *agenda, uint32_t place);
bool gr_agenda_fill(const gr_allocator *allocator, gr_agenda *agenda, uint32_t place, gr_appointment entry);

void gr_agenda_release(const gr_allocator *allocator, gr_agenda *agenda);
