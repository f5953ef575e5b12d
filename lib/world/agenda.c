#include "world/agenda.h"

static bool precedes(gr_appointment a, gr_appointment b) {
    return a.due != b.due ? a.due < b.due : a.order < b.order;
}

static void put(gr_agenda *agenda, uint32_t place, gr_appointment entry) {
    gr_touch_slot(&agenda->stamps, place);
    agenda->heap.items[place] = entry;
    agenda->places.items[entry.id] = place + 1;
}

// Fills the hole at `place` with an entry, which rises or sinks to where it belongs.
static void settle(gr_agenda *agenda, uint32_t place, gr_appointment entry) {
    const gr_appointment *heap = agenda->heap.items;
    while (place > 0 && precedes(entry, heap[(place - 1) / 2])) {
        put(agenda, place, heap[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    for (uint32_t child = 2 * place + 1; child < agenda->heap.count; child = 2 * place + 1) {
        if (child + 1 < agenda->heap.count && precedes(heap[child + 1], heap[child])) {
            child++;
        }
        if (!precedes(heap[child], entry)) {
            break;
        }
        put(agenda, place, heap[child]);
        place = child;
    }
    put(agenda, place, entry);
}

bool gr_agenda_add(const gr_allocator *allocator, gr_agenda *agenda, uint32_t id, double due) {
    if (!gr_array_reserve(allocator, &agenda->places, id + 1) ||
        !gr_array_reserve(allocator, &agenda->heap, agenda->heap.count + 1)) {
        return false;
    }
    assert(agenda->places.items[id] == 0);
    agenda->places.items[id] = ++agenda->heap.count;
    gr_agenda_move(agenda, id, due);
    return true;
}

void gr_agenda_move(gr_agenda *agenda, uint32_t id, double due) {
    assert(id < agenda->places.capacity && agenda->places.items[id] != 0);
    settle(agenda, agenda->places.items[id] - 1, (gr_appointment){due, agenda->next_order++, id});
}

void gr_agenda_remove(gr_agenda *agenda, uint32_t id) {
    if (id >= agenda->places.capacity || agenda->places.items[id] == 0) {
        return;
    }
    uint32_t place = agenda->places.items[id] - 1;
    agenda->places.items[id] = 0;
    gr_touch_slot(&agenda->stamps, agenda->heap.count - 1);
    if (place != --agenda->heap.count) {
        settle(agenda, place, agenda->heap.items[agenda->heap.count]);
    }
}

uint32_t gr_agenda_vacate(gr_agenda *agenda, uint32_t place) {
    uint32_t id = agenda->heap.items[place].id;
    agenda->places.items[id] = 0;
    return id;
}

bool gr_agenda_fill(const gr_allocator *allocator, gr_agenda *agenda, uint32_t place, gr_appointment entry) {
    assert(place <= agenda->heap.count);
    if (!gr_array_reserve(allocator, &agenda->places, entry.id + 1) ||
        !gr_array_reserve(allocator, &agenda->heap, place + 1)) {
        return false;
    }
    agenda->heap.count = GR_MAX(agenda->heap.count, place + 1);
    put(agenda, place, entry);
    return true;
}

void gr_agenda_release(const gr_allocator *allocator, gr_agenda *agenda) {
    gr_array_release(allocator, &agenda->stamps);
    gr_array_release(allocator, &agenda->heap);
    gr_array_release(allocator, &agenda->places);
}
