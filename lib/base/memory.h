// Allocation for the runtime, where every failure is returned to the caller.
#pragma once

#include "base/common.h"

// Zeroed memory for `count` items, or NULL. Items of 64 bytes or a multiple are aligned to 64, others to 16.
// A NULL allocator means the default one.
void *gr_allocate(const gr_allocator *allocator, size_t count, size_t item_size);

// The same, for memory that the caller will fill.
void *gr_allocate_raw(const gr_allocator *allocator, size_t count, size_t item_size);

// Takes the count and size that the memory was allocated with. NULL is ignored.
void gr_release(const gr_allocator *allocator, void *memory, size_t count, size_t item_size);

// A growable array. Zeroed, it is empty.
#define GR_ARRAY(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }

// Makes room for `needed` items in all. False if memory ran out, and then the array is as it was.
#define gr_array_reserve(allocator, array, needed) \
    ((size_t)(needed) <= (array)->capacity || \
     gr_array_grow(allocator, (void *)&(array)->items, &(array)->capacity, needed, sizeof *(array)->items))

// False if memory ran out.
#define gr_array_push(allocator, array, ...) \
    (gr_array_reserve(allocator, array, (size_t)(array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define gr_array_release(allocator, array) \
    (gr_release(allocator, (array)->items, (array)->capacity, sizeof *(array)->items), \
     (void)memset(array, 0, sizeof *(array)))

// `items` is the address of the array's pointer. The new room is zeroed.
bool gr_array_grow(const gr_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                   size_t item_size);

// The capacity that follows `capacity` when `needed` items must fit.
static inline size_t gr_grown_capacity(size_t capacity, size_t needed) {
    size_t ample = GR_MIN(capacity + capacity / 2 + 8, (size_t)INT32_MAX);
    return GR_MAX(needed, ample);
}
