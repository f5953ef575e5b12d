#include "base/name_map.h"

#include "base/random.h"
#include "base/text.h"

typedef struct gr_name_slot slot;

// FNV-1a, mixed at the end so that the low bits depend on every letter.
uint32_t gr_hash_name(const char *name) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (; *name; name++) {
        hash = (hash ^ (uint8_t)*name) * 0x100000001b3u;
    }
    return (uint32_t)gr_mix_bits(hash);
}

// The slot that holds the name, or the empty one where it belongs.
static slot *probe(const gr_name_map *map, const char *name, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        slot *candidate = &map->slots[at & (map->capacity - 1)];
        if (!candidate->name || (candidate->hash == hash && strcmp(candidate->name, name) == 0)) {
            return candidate;
        }
    }
}

static void grow(gr_name_map *map) {
    gr_name_map old = *map;
    map->capacity = GR_MAX(2 * old.capacity, 16);
    map->slots = gr_new(map->arena, slot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].name) {
            *probe(map, old.slots[i].name, old.slots[i].hash) = old.slots[i];
        }
    }
    gr_arena_release(map->arena, old.slots, old.capacity, sizeof(slot));
}

int32_t gr_name_map_find(const gr_name_map *map, const char *name) {
    const slot *found = map->count ? probe(map, name, gr_hash_name(name)) : NULL;
    return found && found->name ? found->index : GR_NONE;
}

int32_t gr_name_map_add(gr_name_map *map, const char *name, uint32_t index) {
    if (2 * map->count >= map->capacity) {
        grow(map);
    }
    uint32_t hash = gr_hash_name(name);
    slot *found = probe(map, name, hash);
    if (found->name) {
        return found->index;
    }
    *found = (slot){name, hash, (int32_t)index};
    map->count++;
    return GR_NONE;
}

const char *gr_name_map_nearest(const gr_name_map *map, const char *name) {
    gr_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].name) {
            gr_nearest_offer(&nearest, map->slots[i].name);
        }
    }
    return nearest.best;
}
