// A sparse set: items in a dense array, each found in constant time from its owner's index.
#pragma once

#include <grouser/world.h>

#include "base/memory.h"

// Start with `gr_pool pool = {.item_size = size};`. With a size of 0 it is a set of entities.
typedef struct gr_pool {
    uint32_t item_size;
    GR_ARRAY(gr_entity) owners;
    GR_ARRAY(uint32_t) slots; // by entity index: the item's place plus one, or 0
    uint8_t *items;
    uint32_t item_capacity;
} gr_pool;

static inline bool gr_pool_has(const gr_pool *pool, uint32_t index) {
    return index < pool->slots.capacity && pool->slots.items[index] != 0;
}

static inline void *gr_pool_at(const gr_pool *pool, uint32_t place) {
    assert(place < pool->owners.count);
    return pool->items + (size_t)place * pool->item_size;
}

// For these two, the entity must be in the pool.
static inline uint32_t gr_pool_place(const gr_pool *pool, uint32_t index) {
    assert(gr_pool_has(pool, index) && pool->owners.items[pool->slots.items[index] - 1].index == index);
    return pool->slots.items[index] - 1;
}

static inline void *gr_pool_item(const gr_pool *pool, uint32_t index) {
    return gr_pool_at(pool, gr_pool_place(pool, index));
}

// Finding an item can miss the cache twice: for its slot, then for the item. This prefetches the slot of an
// entity that is needed later, and the item of one that is needed sooner.
GR_PREFETCHER void gr_pool_prefetch(const gr_pool *pool, uint32_t later, uint32_t sooner) {
    if (later < pool->slots.capacity) {
        __builtin_prefetch(&pool->slots.items[later]);
    }
    if (gr_pool_has(pool, sooner)) {
        const uint8_t *item = gr_pool_item(pool, sooner);
        __builtin_prefetch(item);
        __builtin_prefetch(item + pool->item_size / 2);
        __builtin_prefetch(item + pool->item_size - 1);
    }
}

// Makes room for so many items in all. False if memory ran out.
bool gr_pool_reserve(const gr_allocator *allocator, gr_pool *pool, uint32_t count);

// Adds a zeroed item unless the entity has one. False if memory ran out.
bool gr_pool_add(const gr_allocator *allocator, gr_pool *pool, gr_entity owner);

// The last item takes its place.
void gr_pool_remove(gr_pool *pool, uint32_t index);

// Exchanges the entities at two places, with their items.
void gr_pool_swap(gr_pool *pool, uint32_t a, uint32_t b);

void gr_pool_release(const gr_allocator *allocator, gr_pool *pool);
