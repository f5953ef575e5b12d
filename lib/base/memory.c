#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for madvise

#include "base/memory.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { USUAL_ALIGNMENT = 16 };

// Large arrays are swept whole, again and again. In huge pages they take far fewer faults and TLB misses.
static void ask_for_huge_pages(uint8_t *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    size_t skipped = (huge_page - (uintptr_t)block % huge_page) % huge_page;
    if (size >= skipped + huge_page) {
        madvise(block + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#else
    (void)block, (void)size;
#endif
}

// The C library's heap, aligned by hand because Windows has no aligned_alloc. The byte before the
// memory holds its distance from the start of the block.
static void *heap_allocate(size_t size, size_t alignment) {
    uint8_t *block = malloc(size + alignment);
    if (!block) {
        return NULL;
    }
    ask_for_huge_pages(block, size);
    size_t offset = alignment - (uintptr_t)block % alignment;
    block[offset - 1] = (uint8_t)offset;
    return block + offset;
}

static void heap_release(uint8_t *memory) { free(memory - memory[-1]); }

// Hooks are never asked for nothing, so NULL from them always means failure.
static size_t byte_count(size_t count, size_t item_size) { return GR_MAX(count * item_size, 1); }

void *gr_allocate_raw(const gr_allocator *allocator, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    size_t size = byte_count(count, item_size);
    size_t alignment = item_size % GR_CACHE_LINE == 0 ? GR_CACHE_LINE : USUAL_ALIGNMENT;
    if (allocator && allocator->allocate) {
        return allocator->allocate(allocator->user, size, alignment);
    }
    return heap_allocate(size, alignment);
}

void *gr_allocate(const gr_allocator *allocator, size_t count, size_t item_size) {
    void *memory = gr_allocate_raw(allocator, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void gr_release(const gr_allocator *allocator, void *memory, size_t count, size_t item_size) {
    if (!memory) {
        return;
    }
    if (!allocator || !allocator->allocate) {
        heap_release(memory);
    } else if (allocator->release) {
        allocator->release(allocator->user, memory, byte_count(count, item_size));
    }
}

bool gr_array_grow(const gr_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                   size_t item_size) {
    size_t grown = gr_grown_capacity(*capacity, needed);
    void *fresh = grown <= INT32_MAX ? gr_allocate(allocator, grown, item_size) : NULL;
    if (!fresh) {
        return false;
    }
    void *old;
    memcpy(&old, items, sizeof old);
    if (old) {
        memcpy(fresh, old, *capacity * item_size);
    }
    gr_release(allocator, old, *capacity, item_size);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (uint32_t)grown;
    return true;
}
