#include "base/recycler.h"

// Where the sanitizer's header exists, its macros do nothing in other builds.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#endif

enum { SIZE_STEP = 16, MOST_SMALL_BYTES = 1 << 20, LARGEST_SPARE = 128 << 10 };

typedef struct gr_spare_block {
    struct gr_spare_block *next;
} spare_block;

static size_t size_class(size_t size) { return (GR_MAX(size, 1) - 1) / SIZE_STEP; }
static size_t class_size(size_t number) { return (number + 1) * SIZE_STEP; }

static bool is_in_slab(const gr_recycler *recycler, const void *block) {
    return (uintptr_t)block - (uintptr_t)recycler->slab < recycler->slab_used;
}

static void *take_large(const gr_allocator *allocator, gr_recycler *recycler, size_t size) {
    for (uint32_t i = recycler->large_count; i-- > 0;) {
        if (recycler->large[i].size == size) {
            void *block = recycler->large[i].block;
            recycler->large[i] = recycler->large[--recycler->large_count];
            ASAN_UNPOISON_MEMORY_REGION(block, size);
            return block;
        }
    }
    return gr_allocate_raw(allocator, size, 1);
}

void *gr_take_block(const gr_allocator *allocator, gr_recycler *recycler, size_t size) {
    size_t number = size_class(size);
    if (number >= GR_SMALL_SIZES) {
        return take_large(allocator, recycler, size);
    }
    size = class_size(number);
    spare_block *spare = recycler->small[number];
    if (spare) {
        ASAN_UNPOISON_MEMORY_REGION(spare, size);
        recycler->small[number] = spare->next;
        assert(is_in_slab(recycler, spare) || recycler->small_bytes >= size);
        recycler->small_bytes -= is_in_slab(recycler, spare) ? 0 : size;
        return spare;
    }
    if (recycler->slab_used + size > recycler->slab_size) {
        return gr_allocate_raw(allocator, size, 1);
    }
    recycler->slab = recycler->slab ? recycler->slab : gr_allocate_raw(allocator, recycler->slab_size, 1);
    if (!recycler->slab) {
        return NULL;
    }
    recycler->slab_used += size;
    return recycler->slab + recycler->slab_used - size;
}

static void release_large(const gr_allocator *allocator, struct gr_large_spare spare) {
    ASAN_UNPOISON_MEMORY_REGION(spare.block, spare.size);
    gr_release(allocator, spare.block, spare.size, 1);
}

static void return_large(const gr_allocator *allocator, gr_recycler *recycler, void *block, size_t size) {
    if (size > LARGEST_SPARE) {
        gr_release(allocator, block, size, 1);
        return;
    }
    uint32_t place = recycler->large_count;
    if (place == GR_LARGE_SPARES) {
        place = recycler->next_evicted++ % GR_LARGE_SPARES;
        release_large(allocator, recycler->large[place]);
    } else {
        recycler->large_count++;
    }
    recycler->large[place] = (struct gr_large_spare){block, size};
    ASAN_POISON_MEMORY_REGION(block, size);
}

void gr_return_block(const gr_allocator *allocator, gr_recycler *recycler, void *block, size_t size) {
    size_t number = size_class(size);
    if (!block) {
        return;
    }
    if (number >= GR_SMALL_SIZES) {
        return_large(allocator, recycler, block, size);
        return;
    }
    size = class_size(number);
    if (!is_in_slab(recycler, block)) {
        if (recycler->small_bytes + size > MOST_SMALL_BYTES) {
            gr_release(allocator, block, size, 1);
            return;
        }
        recycler->small_bytes += size;
    }
    spare_block *spare = block;
    assert(spare != recycler->small[number]);
    spare->next = recycler->small[number];
    recycler->small[number] = spare;
    // The leak checker follows no pointer in poisoned memory.
    ASAN_POISON_MEMORY_REGION(spare + 1, size - sizeof *spare);
}

void gr_empty_recycler(const gr_allocator *allocator, gr_recycler *recycler) {
    for (size_t number = 0; number < GR_SMALL_SIZES; number++) {
        while (recycler->small[number]) {
            void *block = gr_take_block(allocator, recycler, class_size(number));
            gr_release(allocator, is_in_slab(recycler, block) ? NULL : block, class_size(number), 1);
        }
    }
    assert(recycler->small_bytes == 0);
    for (uint32_t i = 0; i < recycler->large_count; i++) {
        release_large(allocator, recycler->large[i]);
    }
    gr_release(allocator, recycler->slab, recycler->slab_size, 1);
    *recycler = (gr_recycler){0};
}
