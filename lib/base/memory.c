#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for madvise

#include "base/long_array.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { USUAL_ALIGNMENT = 16 };

// Large arrays are swept whole, again and again. In huge pages they take far fewer faults and TLB misses. A
// list of bodies past the second size is mostly at rest, and fresh huge pages can be slow to come by.
static void ask_for_huge_pages(uint8_t *block, size_t size, bool is_list) {
#ifdef MADV_HUGEPAGE
    // All of its pages, for the kernel cannot move a mapping that has been split.
    const size_t huge_page = (size_t)2 << 20;
    const size_t least_page = 4096;
    const size_t too_long = (size_t)24 << 20;
    if (size >= huge_page) {
        size_t before = (uintptr_t)block % least_page;
        madvise(block - before, before + size, is_list && size > too_long ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    }
#else
    (void)block, (void)size, (void)is_list;
#endif
}

// The C library's heap, aligned by hand because Windows has no aligned_alloc. The byte before the
// memory holds its distance from the start of the block.
// It keeps the first `kept` bytes of any old memory.
static void *heap_resize(uint8_t *old, size_t kept, size_t size, size_t alignment, bool is_list) {
    size_t old_offset = old ? old[-1] : 0;
    uint8_t *block = realloc(old ? old - old_offset : NULL, size + alignment);
    if (!block) {
        return NULL;
    }
    ask_for_huge_pages(block, size + alignment, is_list);
    size_t offset = alignment - (uintptr_t)block % alignment;
    if (old && offset != old_offset) {
        memmove(block + offset, block + old_offset, kept);
    }
    block[offset - 1] = (uint8_t)offset;
    return block + offset;
}

static size_t alignment_for(size_t item_size) {
    return item_size % GR_CACHE_LINE == 0 ? GR_CACHE_LINE : USUAL_ALIGNMENT;
}

static void heap_release(uint8_t *memory) { free(memory - memory[-1]); }

// Hooks are never asked for nothing, so NULL from them always means failure.
static size_t byte_count(size_t count, size_t item_size) { return GR_MAX(count * item_size, 1); }

void *gr_allocate_raw(const gr_allocator *allocator, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    size_t size = byte_count(count, item_size);
    size_t alignment = alignment_for(item_size);
    if (allocator && allocator->allocate) {
        return allocator->allocate(allocator->user, size, alignment);
    }
    return heap_resize(NULL, 0, size, alignment, false);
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

bool gr_array_grow_raw(const gr_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                       size_t item_size) {
    size_t grown = gr_grown_capacity(*capacity, needed);
    if ((allocator && allocator->allocate) || grown > GR_MIN((size_t)INT32_MAX, SIZE_MAX / 2 / item_size)) {
        return gr_array_grow(allocator, items, capacity, needed, item_size);
    }
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = heap_resize(memory, *capacity * item_size, grown * item_size, alignment_for(item_size), true);
    if (memory) {
        memcpy(items, &memory, sizeof memory);
        *capacity = (uint32_t)grown;
    }
    return memory != NULL;
}
