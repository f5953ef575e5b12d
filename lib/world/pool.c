#include "world/pool.h"

bool gr_pool_reserve(const gr_allocator *allocator, gr_pool *pool, uint32_t count) {
    return pool->item_size == 0 || count <= pool->item_capacity ||
           gr_array_grow(allocator, &pool->items, &pool->item_capacity, count, pool->item_size);
}

bool gr_pool_add(const gr_allocator *allocator, gr_pool *pool, gr_entity owner) {
    if (gr_pool_has(pool, owner.index)) {
        // An owner must leave every pool before its index is used again.
        assert(gr_same_entity(pool->owners.items[pool->slots.items[owner.index] - 1], owner));
        return true;
    }
    uint32_t place = pool->owners.count;
    if (!gr_pool_reserve(allocator, pool, place + 1) ||
        !gr_array_reserve(allocator, &pool->slots, owner.index + 1) ||
        !gr_array_push(allocator, &pool->owners, owner)) {
        return false;
    }
    pool->slots.items[owner.index] = place + 1;
    if (pool->item_size > 0) {
        memset(gr_pool_at(pool, place), 0, pool->item_size);
    }
    return true;
}

void gr_pool_remove(gr_pool *pool, uint32_t index) {
    if (!gr_pool_has(pool, index)) {
        return;
    }
    uint32_t place = pool->slots.items[index] - 1;
    uint32_t last = pool->owners.count - 1;
    assert(place <= last && pool->owners.items[place].index == index);
    gr_entity moved = pool->owners.items[last];
    pool->owners.items[place] = moved;
    pool->slots.items[moved.index] = place + 1;
    pool->slots.items[index] = 0;
    if (pool->item_size > 0 && place != last) {
        memcpy(gr_pool_at(pool, place), gr_pool_at(pool, last), pool->item_size);
    }
    pool->owners.count = last;
}

void gr_pool_swap(gr_pool *pool, uint32_t a, uint32_t b) {
    if (a == b) {
        return;
    }
    gr_entity *owners = pool->owners.items;
    GR_SWAP(gr_entity, owners[a], owners[b]);
    pool->slots.items[owners[a].index] = a + 1;
    pool->slots.items[owners[b].index] = b + 1;
    uint8_t *first = gr_pool_at(pool, a);
    uint8_t *second = gr_pool_at(pool, b);
    for (uint32_t i = 0; i < pool->item_size; i++) {
        GR_SWAP(uint8_t, first[i], second[i]);
    }
}

void gr_pool_release(const gr_allocator *allocator, gr_pool *pool) {
    gr_array_release(allocator, &pool->owners);
    gr_array_release(allocator, &pool->slots);
    gr_release(allocator, pool->items, pool->item_capacity, pool->item_size);
}
