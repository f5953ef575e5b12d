// A hash table from an address and a number to a record, in an arena.
#pragma once

#include "base/arena.h"

// Start with `gr_pointer_map map = {.arena = arena};`.
typedef struct gr_pointer_map {
    gr_arena *arena;
    struct gr_pointer_slot {
        const void *key;
        uint64_t variant;
        void *record;
    } * slots;
    uint32_t count, capacity;
} gr_pointer_map;

// The key's record, which is zeroed the first time and never moves.
void *gr_pointer_record(gr_pointer_map *map, const void *key, uint64_t variant, size_t size);
