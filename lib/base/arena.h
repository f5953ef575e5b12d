// Allocation for compiling and loading, where many pieces share one lifetime.
//
// An arena never returns NULL. When memory runs out it jumps back to the innermost gr_arena_guard, which
// reports GR_ERROR_MEMORY. So an algorithm reads as its steps, and its one cleanup is to destroy the
// arena. Code under a guard must therefore own nothing but arena memory, or hand it to gr_arena_defer.
// An arena and its scratch arenas belong to one thread at a time.
#pragma once

#include "base/memory.h"

#include <stdarg.h>

typedef struct gr_arena gr_arena;

// NULL if memory ran out. A NULL allocator means the default one.
gr_arena *gr_arena_create(const gr_allocator *allocator);

// An arena for temporary work, under the same guard. It goes with its parent if not destroyed before.
gr_arena *gr_arena_scratch(gr_arena *parent);

void gr_arena_destroy(gr_arena *arena);

// Runs `work` and returns its status, or GR_ERROR_MEMORY if this arena or a relative ran out meanwhile.
// Running out with no guard aborts.
gr_status gr_arena_guard(gr_arena *arena, gr_status (*work)(void *context), void *context, gr_error *error);

// Gives up as a failed allocation does, for when a library reports that it ran out of memory.
_Noreturn void gr_arena_fail(gr_arena *arena);

// Calls `cleanup(object)` when the arena is destroyed, latest first; or at once, if memory runs out here.
void gr_arena_defer(gr_arena *arena, void (*cleanup)(void *object), void *object);

const gr_allocator *gr_arena_allocator(const gr_arena *arena);

// Zeroed, and aligned as gr_allocate's memory is.
void *gr_arena_allocate(gr_arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));
// The same but not zeroed, for a caller that fills it.
void *gr_arena_allocate_raw(gr_arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));
void *gr_arena_copy(gr_arena *arena, const void *items, size_t count, size_t item_size)
    __attribute__((returns_nonnull));

// Gives a large allocation back early. Small ones wait for the arena's end.
void gr_arena_release(gr_arena *arena, void *memory, size_t count, size_t item_size);

char *gr_arena_string(gr_arena *arena, const char *text) __attribute__((returns_nonnull));
char *gr_arena_substring(gr_arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *gr_arena_format(gr_arena *arena, const char *format, ...) GR_PRINTF(2) __attribute__((returns_nonnull));
char *gr_arena_vformat(gr_arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0), returns_nonnull));

#define gr_new(arena, type, count) ((type *)gr_arena_allocate(arena, count, sizeof(type)))
#define gr_copy(arena, type, items, count) ((type *)gr_arena_copy(arena, items, count, sizeof(type)))

// Growth of a GR_ARRAY whose items live in an arena. Always pass the same arena for one array.
#define gr_reserve(arena, array, needed) \
    gr_arena_reserve(arena, (void *)&(array)->items, &(array)->capacity, needed, sizeof *(array)->items)

#define gr_push(arena, array, ...) \
    ((array)->count < (array)->capacity ? (void)0 : gr_reserve(arena, array, (size_t)(array)->count + 1), \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

void gr_arena_reserve(gr_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);
