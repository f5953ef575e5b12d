#include "base/name_map.h"
#include "base/text.h"
#include "tests/support/test.h"

typedef struct job {
    gr_arena *arena;
    int deferred, cleaned;
} job;

static void count_cleanup(void *object) { ((job *)object)->cleaned++; }

static gr_status fill(void *context) {
    job *j = context;
    gr_arena *scratch = gr_arena_scratch(j->arena);
    gr_name_map names = {.arena = scratch};
    gr_text text = {.arena = j->arena};
    j->deferred++;
    gr_arena_defer(scratch, count_cleanup, j);
    for (uint32_t i = 0; i < 300; i++) {
        assert_int_equal(gr_name_map_add(&names, gr_arena_format(scratch, "name %u", i), i), GR_NONE);
        gr_text_format(&text, "%20u", i);
    }
    assert_int_equal(gr_name_map_find(&names, "name 123"), 123);
    assert_string_equal(gr_name_map_nearest(&names, "nmae 299"), "name 299");
    assert_int_equal(strlen(text.data), 6000);
    return GR_OK;
}

static void running_out_anywhere_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    gr_status status = GR_ERROR_MEMORY;
    size_t fail_at = 2;
    for (; status != GR_OK; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        gr_allocator allocator = test_allocator(&heap);
        job j = {.arena = gr_arena_create(&allocator)};
        status = gr_arena_guard(j.arena, fill, &j, NULL);
        assert_int_equal(status, heap.allocations >= fail_at ? GR_ERROR_MEMORY : GR_OK);
        gr_arena_destroy(j.arena);
        assert_int_equal(heap.live_bytes, 0);
        assert_int_equal(j.cleaned, j.deferred);
    }
    assert_true(fail_at > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_anywhere_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
