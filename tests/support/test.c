#include "tests/support/test.h"

#include <stdlib.h>

void check_between(double value, double low, double high, const char *name, const char *file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.9g, not between %.9g and %.9g\n", name, value, low, high);
        _fail(file, line);
    }
}

void check_near3(gr_vec3 value, gr_vec3 expected, double tolerance, const char *name, const char *file,
                 int line) {
    if (!((double)gr_distance(value, expected) <= tolerance)) {
        print_error("%s is (%g, %g, %g), not within %g of (%g, %g, %g)\n", name, (double)value.x,
                    (double)value.y, (double)value.z, tolerance, (double)expected.x, (double)expected.y,
                    (double)expected.z);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}

int create_test_arena(void **state) {
    *state = gr_arena_create(NULL);
    return *state ? 0 : -1;
}

int destroy_test_arena(void **state) {
    gr_arena_destroy(*state);
    return 0;
}

const char *shared_path(gr_arena *arena, const char *relative) {
    const char *folder = getenv("GROUSER_SHARED");
    if (!folder || !*folder) {
        skip();
    }
    return gr_arena_format(arena, "%s/%s", folder, relative);
}

static void *counted_allocate(void *user, size_t size, size_t alignment) {
    test_heap *heap = user;
    if (++heap->allocations == heap->fail_at) {
        return NULL;
    }
    heap->live_bytes += size;
    heap->peak_bytes = GR_MAX(heap->peak_bytes, heap->live_bytes);
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void counted_release(void *user, void *memory, size_t size) {
    test_heap *heap = user;
    heap->live_bytes -= size;
    free(memory);
}

gr_allocator test_allocator(test_heap *heap) {
    return (gr_allocator){counted_allocate, counted_release, heap};
}
