// Small tools that all internal code uses.
#pragma once

#include <grouser/base.h>

#include <assert.h> // on in debug and sanitizer builds
#include <string.h>

enum { GR_CACHE_LINE = 64 };

#define GR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GR_MAX(a, b) ((a) > (b) ? (a) : (b))

#define GR_SWAP(type, a, b) \
    do { \
        type swapped_ = (a); \
        (a) = (b); \
        (b) = swapped_; \
    } while (0)

// Hands a failure on to the caller. Only for functions that have nothing to clean up.
#define GR_TRY(call) \
    do { \
        gr_status tried_ = (call); \
        if (tried_ != GR_OK) { \
            return tried_; \
        } \
    } while (0)

#ifdef __MINGW32__
#define GR_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define GR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

// For the few functions whose constant arguments or vectors must not go through a call.
#define GR_ALWAYS_INLINE __attribute__((always_inline, unused)) static inline

// For a function that only asks ahead for memory. GCC would drop a call to it, unless it is inlined.
#define GR_PREFETCHER __attribute__((always_inline, unused)) static inline

GR_PREFETCHER void gr_prefetch(const void *memory, size_t size) {
    for (size_t offset = 0; offset < size; offset += GR_CACHE_LINE) {
        __builtin_prefetch((const char *)memory + offset);
    }
}

// XXH64.
uint64_t gr_checksum(const void *data, size_t size) __attribute__((nonnull));

void gr_set_error(gr_error *error, gr_status status, const char *format, ...) GR_PRINTF(3);

// Fills in `error` and yields `status`: `return gr_fail(error, GR_ERROR_INPUT, "...")`.
// A macro, so that static analysis sees which status comes back.
#define gr_fail(error, status, ...) (gr_set_error(error, status, __VA_ARGS__), (gr_status)(status))
#define gr_fail_memory(error) gr_fail(error, GR_ERROR_MEMORY, "out of memory")
