// A hash table from names to indices, in an arena.
#pragma once

#include "base/arena.h"

// Start with `gr_name_map map = {.arena = arena};`. The names are not copied.
typedef struct gr_name_map {
    gr_arena *arena;
    struct gr_name_slot {
        const char *name;
        uint32_t hash;
        int32_t index;
    } * slots;
    uint32_t count, capacity;
} gr_name_map;

// GR_NONE if the name is absent.
int32_t gr_name_map_find(const gr_name_map *map, const char *name);

// Adds the name and returns GR_NONE; or, if it is there already, leaves it and returns its index.
int32_t gr_name_map_add(gr_name_map *map, const char *name, uint32_t index);

// The name in the map that is nearest to `name`, or NULL if the map is empty.
const char *gr_name_map_nearest(const gr_name_map *map, const char *name);

uint32_t gr_hash_name(const char *name);
