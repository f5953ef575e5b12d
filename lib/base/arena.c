#include "base/arena.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER
#endif

enum { ALIGNMENT = 16, CACHE_LINE = 64, FIRST_SHARED_BLOCK = 4096, LARGEST_SHARED_BLOCK = 256 * 1024 };

// Allocations of this size and above get a block each. Under ASan all do, so that it sees overruns.
#ifdef ADDRESS_SANITIZER
static const size_t LARGE_SIZE = 1;
#else
static const size_t LARGE_SIZE = 4096;
#endif

// The header takes a cache line, so that the memory after it is aligned for any use.
typedef struct block {
    struct block *next, **link;
    size_t lines;
} block;

typedef struct deferred {
    struct deferred *next;
    void (*cleanup)(void *object);
    void *object;
} deferred;

struct gr_arena {
    gr_allocator allocator;
    gr_arena *root;
    jmp_buf *guard; // of the root
    gr_arena *first_child, *next_sibling, **link;
    block *blocks;
    deferred *cleanups;
    uint8_t *shared;
    size_t shared_used, shared_size;
};

gr_arena *gr_arena_create(const gr_allocator *allocator) {
    gr_arena *arena = gr_allocate(allocator, 1, sizeof *arena);
    if (arena) {
        arena->allocator = allocator ? *allocator : (gr_allocator){0};
        arena->root = arena;
    }
    return arena;
}

gr_arena *gr_arena_scratch(gr_arena *parent) {
    gr_arena *arena = gr_arena_create(&parent->allocator);
    if (!arena) {
        gr_arena_fail(parent);
    }
    arena->root = parent->root;
    arena->next_sibling = parent->first_child;
    if (arena->next_sibling) {
        arena->next_sibling->link = &arena->next_sibling;
    }
    arena->link = &parent->first_child;
    parent->first_child = arena;
    return arena;
}

void gr_arena_destroy(gr_arena *arena) {
    if (!arena) {
        return;
    }
    for (deferred *entry = arena->cleanups; entry; entry = entry->next) {
        entry->cleanup(entry->object);
    }
    while (arena->first_child) {
        gr_arena_destroy(arena->first_child);
    }
    if (arena->link) {
        *arena->link = arena->next_sibling;
        if (arena->next_sibling) {
            arena->next_sibling->link = arena->link;
        }
    }
    gr_allocator allocator = arena->allocator;
    for (block *next, *current = arena->blocks; current; current = next) {
        next = current->next;
        gr_release(&allocator, current, current->lines, CACHE_LINE);
    }
    gr_release(&allocator, arena, 1, sizeof *arena);
}

gr_status gr_arena_guard(gr_arena *arena, gr_status (*work)(void *context), void *context, gr_error *error) {
    gr_arena *root = arena->root;
    jmp_buf *outer = root->guard;
    jmp_buf guard;
    if (setjmp(guard)) {
        root->guard = outer;
        return gr_fail_memory(error);
    }
    root->guard = &guard;
    gr_status status = work(context);
    root->guard = outer;
    return status;
}

void gr_arena_fail(gr_arena *arena) {
    if (!arena->root->guard) {
        abort();
    }
    longjmp(*arena->root->guard, 1);
}

const gr_allocator *gr_arena_allocator(const gr_arena *arena) { return &arena->allocator; }

static uint8_t *try_add_block(gr_arena *arena, size_t size) {
    size_t lines = 1 + (size + CACHE_LINE - 1) / CACHE_LINE;
    block *fresh = gr_allocate_raw(&arena->allocator, lines, CACHE_LINE);
    if (!fresh) {
        return NULL;
    }
    *fresh = (block){.next = arena->blocks, .link = &arena->blocks, .lines = lines};
    if (fresh->next) {
        fresh->next->link = &fresh->next;
    }
    arena->blocks = fresh;
    return (uint8_t *)fresh + CACHE_LINE;
}

static void *try_take(gr_arena *arena, size_t size, size_t alignment) {
    if (size >= LARGE_SIZE) {
        return try_add_block(arena, size);
    }
    size_t start = (arena->shared_used + alignment - 1) / alignment * alignment;
    if (!arena->shared || start + size > arena->shared_size) {
        size_t block_size = GR_MIN(2 * arena->shared_size + FIRST_SHARED_BLOCK, (size_t)LARGEST_SHARED_BLOCK);
        uint8_t *shared = try_add_block(arena, block_size);
        if (!shared) {
            return NULL;
        }
        arena->shared = shared;
        arena->shared_size = block_size;
        start = 0;
    }
    arena->shared_used = start + size;
    return arena->shared + start;
}

void *gr_arena_allocate_raw(gr_arena *arena, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 4 / item_size) {
        gr_arena_fail(arena);
    }
    void *memory = try_take(arena, count * item_size, item_size % CACHE_LINE == 0 ? CACHE_LINE : ALIGNMENT);
    if (!memory) {
        gr_arena_fail(arena);
    }
    return memory;
}

void gr_arena_defer(gr_arena *arena, void (*cleanup)(void *object), void *object) {
    deferred *entry = try_take(arena, sizeof *entry, ALIGNMENT);
    if (!entry) {
        cleanup(object);
        gr_arena_fail(arena);
    }
    *entry = (deferred){arena->cleanups, cleanup, object};
    arena->cleanups = entry;
}

void *gr_arena_allocate(gr_arena *arena, size_t count, size_t item_size) {
    return memset(gr_arena_allocate_raw(arena, count, item_size), 0, count * item_size);
}

void *gr_arena_copy(gr_arena *arena, const void *items, size_t count, size_t item_size) {
    void *memory = gr_arena_allocate_raw(arena, count, item_size);
    return count ? memcpy(memory, items, count * item_size) : memory;
}

void gr_arena_release(gr_arena *arena, void *memory, size_t count, size_t item_size) {
    if (!memory || count * item_size < LARGE_SIZE) {
        return;
    }
    block *own = (void *)((uint8_t *)memory - CACHE_LINE);
    *own->link = own->next;
    if (own->next) {
        own->next->link = own->link;
    }
    gr_release(&arena->allocator, own, own->lines, CACHE_LINE);
}

void gr_arena_reserve(gr_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return;
    }
    size_t grown = gr_grown_capacity(*capacity, needed);
    if (grown > INT32_MAX) {
        gr_arena_fail(arena);
    }
    uint8_t *fresh = gr_arena_allocate_raw(arena, grown, item_size);
    void *old;
    memcpy(&old, items, sizeof old);
    size_t kept = old ? *capacity * item_size : 0;
    if (old) {
        memcpy(fresh, old, kept);
    }
    memset(fresh + kept, 0, grown * item_size - kept);
    gr_arena_release(arena, old, *capacity, item_size);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (uint32_t)grown;
}

char *gr_arena_substring(gr_arena *arena, const char *text, size_t length) {
    char *copy = gr_new(arena, char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *gr_arena_string(gr_arena *arena, const char *text) {
    return gr_arena_substring(arena, text, strlen(text));
}

char *gr_arena_vformat(gr_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = (size_t)GR_MAX(length, 0) + 1;
    char *text = gr_new(arena, char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *gr_arena_format(gr_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = gr_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
