// What every C test includes: cmocka, and assertions about floats.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_near(value, expected, tolerance) \
    check_between((double)(value), (double)(expected) - (double)(tolerance), \
                  (double)(expected) + (double)(tolerance), #value, __FILE__, __LINE__)
#define assert_between(value, low, high) \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_near3(value, expected, tolerance) \
    check_near3(value, expected, (double)(tolerance), #value, __FILE__, __LINE__)
#define assert_ok(status) assert_int_equal(status, GR_OK)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *name, const char *file, int line);
void check_near3(gr_vec3 value, gr_vec3 expected, double tolerance, const char *name, const char *file,
                 int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// A test whose `*state` is a fresh gr_arena.
#define arena_test(function) cmocka_unit_test_setup_teardown(function, create_test_arena, destroy_test_arena)
int create_test_arena(void **state);
int destroy_test_arena(void **state);

// A path under the folder of outside models that GROUSER_SHARED names. Skips the test if that is not set.
const char *shared_path(gr_arena *arena, const char *relative);

// Counts what is live, and refuses the allocation whose number is `fail_at` (from 1; 0 refuses none).
typedef struct test_heap {
    size_t allocations, fail_at, live_bytes, peak_bytes;
} test_heap;

gr_allocator test_allocator(test_heap *heap);
