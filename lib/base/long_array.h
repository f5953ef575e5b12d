// Growth for a GR_ARRAY that may reach hundreds of megabytes, where touching memory is most of the cost.
#pragma once

#include "base/memory.h"

// As gr_array_reserve, but the new room is not zeroed, and the default allocator need not copy the rest.
#define gr_array_reserve_raw(allocator, array, needed) \
    ((size_t)(needed) <= (array)->capacity || \
     gr_array_grow_raw(allocator, (void *)&(array)->items, &(array)->capacity, needed, \
                       sizeof *(array)->items))

bool gr_array_grow_raw(const gr_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                       size_t item_size);
