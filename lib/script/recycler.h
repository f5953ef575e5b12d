// Scripts make and drop small objects in every step. Until it is full, these come from one slab and are
// reused, which spares the host's allocator and keeps them on a few warm pages, however large the scene
// around them is.
#pragma once

#include "base/memory.h"

enum { GR_RECYCLED_SIZES = 32 };

// Zeroed, it is empty.
typedef struct gr_recycler {
    uint8_t *slab;
    size_t used;
    struct gr_spare_block *spares[GR_RECYCLED_SIZES];
} gr_recycler;

// NULL if memory ran out. The size must be above zero.
void *gr_take_block(const gr_allocator *allocator, gr_recycler *recycler, size_t size);

// Takes the size that the block was asked for with. NULL is ignored.
void gr_return_block(const gr_allocator *allocator, gr_recycler *recycler, void *block, size_t size);

// All blocks must have been returned.
void gr_empty_recycler(const gr_allocator *allocator, gr_recycler *recycler);
