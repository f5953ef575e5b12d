// What every part of grouser shares: results, errors, memory hooks and task hooks.
//
// These hold for every header, unless it says otherwise:
// - A NULL definition means the default one. A definition is copied, but not what it points to.
// - What a call creates is the caller's to destroy, and is NULL if the call fails. NULL may be destroyed.
// - Any other pointer that a call hands out belongs to the object that it came from.
// - Calls that take an object as const may run on several threads at once, while no other call uses it.
// - Two objects share only what they were given, so each may have a thread of its own.
#ifndef GROUSER_BASE_H
#define GROUSER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GR_VERSION "0.2.0"

#ifdef __cplusplus
#define GR_BEGIN_DECLS extern "C" {
#define GR_END_DECLS }
#else
#define GR_BEGIN_DECLS
#define GR_END_DECLS
#endif

// A program needs no setting to use a DLL: its import library has every function.
#if defined(_WIN32) && defined(GR_BUILDING_DLL)
#define GR_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GR_API __attribute__((visibility("default")))
#else
#define GR_API
#endif

// The index that refers to nothing.
#define GR_NONE (-1)

GR_BEGIN_DECLS

typedef enum gr_status {
    GR_OK = 0,
    GR_ERROR_MEMORY,      // the allocator refused
    GR_ERROR_ARGUMENT,    // a non-finite or absurd value, or a stale id
    GR_ERROR_INPUT,       // damaged or invalid data
    GR_ERROR_UNSUPPORTED, // valid, but newer than this version or left out of this build
    GR_ERROR_LIMIT,       // past a stated limit
    GR_ERROR_NOT_FOUND,
    GR_ERROR_IO,
    GR_ERROR_SCRIPT,
} gr_status;

// Filled in on failure by every function that takes one. NULL is always accepted.
typedef struct gr_error {
    gr_status status;
    char message[1020]; // "what is wrong; what to do"
} gr_error;

// Zeroed hooks mean the C library's heap. `alignment` is a power of two, at most 64.
// `allocate` returns NULL to refuse, and `release` is told the size that was asked for.
// Hooks that several threads use, by way of gr_tasks or of separate objects, must be safe for that.
typedef struct gr_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} gr_allocator;

// One share of a parallel job. `worker` is below gr_tasks.workers.
typedef void gr_task_function(void *context, uint32_t worker);

// The engine's threads. Zeroed hooks mean that all work happens on the calling thread.
// `run` calls `function` once for each worker index, and returns when all those calls have returned.
// The calls may overlap or follow each other in any order: the result is the same.
typedef struct gr_tasks {
    void (*run)(void *user, gr_task_function *function, void *context);
    uint32_t workers;
    void *user;
} gr_tasks;

// Where a system or a component keeps its part of a saved world.
typedef struct gr_stream gr_stream;

// If memory runs out, the save fails later.
GR_API void gr_stream_write(gr_stream *stream, const void *bytes, size_t size);

// False if fewer bytes are left, and then it gives zeros.
GR_API bool gr_stream_read(gr_stream *stream, void *bytes, size_t size);

// The version of the library that is linked. Its major and minor numbers must be those of GR_VERSION.
GR_API const char *gr_version(void);

GR_END_DECLS

#endif
