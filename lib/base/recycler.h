// Keeps released blocks for their next use, so that what comes and goes in every step or rollback does not
// go to the host's allocator each time. It holds on to a few megabytes at most, and is for one thread.
//
// It saves no time over glibc's malloc. It is here so that a rollback allocates nothing: without it, a
// restore in `world_bench rollback` allocates 46 times.
#pragma once

#include "base/memory.h"

enum { GR_SMALL_SIZES = 32, GR_LARGE_SPARES = 64 };

// Zeroed, it is empty. If `slab_size` is set, small blocks are cut from one slab until that is full.
typedef struct gr_recycler {
    size_t slab_size, slab_used;
    uint8_t *slab;
    struct gr_spare_block *small[GR_SMALL_SIZES]; // a list for each size
    size_t small_bytes;                           // in those lists, but not in the slab
    struct gr_large_spare {
        void *block;
        size_t size;
    } large[GR_LARGE_SPARES];
    uint32_t large_count, next_evicted;
} gr_recycler;

// Not zeroed, and aligned to 16 bytes. NULL if memory ran out.
void *gr_take_block(const gr_allocator *allocator, gr_recycler *recycler, size_t size);

// Takes the size that the block was asked for with. NULL is ignored.
void gr_return_block(const gr_allocator *allocator, gr_recycler *recycler, void *block, size_t size);

// All blocks must have been returned.
void gr_empty_recycler(const gr_allocator *allocator, gr_recycler *recycler);
