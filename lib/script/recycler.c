#include "script/recycler.h"

enum { SIZE_STEP = 16, SLAB_BYTES = 256 << 10 };

typedef struct gr_spare_block {
    struct gr_spare_block *next;
} spare_block;

static size_t size_class(size_t size) { return (size - 1) / SIZE_STEP; }

void *gr_take_block(const gr_allocator *allocator, gr_recycler *recycler, size_t size) {
    size_t number = size_class(size);
    if (number < GR_RECYCLED_SIZES && recycler->spares[number]) {
        spare_block *spare = recycler->spares[number];
        recycler->spares[number] = spare->next;
        return spare;
    }
    size_t rounded = (number + 1) * SIZE_STEP;
    if (number >= GR_RECYCLED_SIZES || recycler->used + rounded > SLAB_BYTES) {
        return gr_allocate_raw(allocator, size, 1);
    }
    recycler->slab = recycler->slab ? recycler->slab : gr_allocate_raw(allocator, SLAB_BYTES, 1);
    if (!recycler->slab) {
        return NULL;
    }
    recycler->used += rounded;
    return recycler->slab + recycler->used - rounded;
}

void gr_return_block(const gr_allocator *allocator, gr_recycler *recycler, void *block, size_t size) {
    if ((uintptr_t)block - (uintptr_t)recycler->slab >= recycler->used) {
        gr_release(allocator, block, size, 1);
        return;
    }
    spare_block *spare = block;
    spare->next = recycler->spares[size_class(size)];
    recycler->spares[size_class(size)] = spare;
}

void gr_empty_recycler(const gr_allocator *allocator, gr_recycler *recycler) {
    gr_release(allocator, recycler->slab, SLAB_BYTES, 1);
    *recycler = (gr_recycler){0};
}
