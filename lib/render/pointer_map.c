#include "render/pointer_map.h"

#include "base/random.h"

typedef struct gr_pointer_slot slot;

static slot *probe(const gr_pointer_map *map, const void *key, uint64_t variant) {
    for (uint64_t at = gr_mix_bits((uintptr_t)key + gr_mix_bits(variant));; at++) {
        slot *candidate = &map->slots[at & (map->capacity - 1)];
        if (!candidate->record || (candidate->key == key && candidate->variant == variant)) {
            return candidate;
        }
    }
}

void *gr_pointer_record(gr_pointer_map *map, const void *key, uint64_t variant, size_t size) {
    if (2 * map->count >= map->capacity) {
        gr_pointer_map grown = {map->arena, NULL, map->count, GR_MAX(2 * map->capacity, 64)};
        grown.slots = gr_new(map->arena, slot, grown.capacity);
        for (uint32_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].record) {
                *probe(&grown, map->slots[i].key, map->slots[i].variant) = map->slots[i];
            }
        }
        *map = grown;
    }
    slot *found = probe(map, key, variant);
    if (!found->record) {
        *found = (slot){key, variant, gr_arena_allocate(map->arena, 1, size)};
        map->count++;
    }
    return found->record;
}
