// Hulls and mesh trees as an engine makes them.
#include <grouser/bake.h>

#include "tests/support/shapes.h"
#include "tests/support/test.h"

static const gr_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {NAN, 0, 0}};
static const uint32_t indices[] = {0, 0, 1, 0, 1, 2, 0, 1, 4};

static void each_failed_allocation_is_an_error_and_no_leak(void **state) {
    (void)state;
    for (int mesh = 0; mesh < 2; mesh++) {
        gr_status status = GR_ERROR_MEMORY;
        for (size_t fail_at = 1; status == GR_ERROR_MEMORY; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            gr_allocator allocator = test_allocator(&heap);
            gr_baked *baked;
            status = mesh ? gr_bake_mesh(points, 4, indices, 2, &allocator, &baked, NULL)
                          : gr_bake_hull(points, 4, 0, &allocator, &baked, NULL);
            if (status == GR_OK) {
                gr_shape shape = gr_baked_shape(baked);
                assert_true(fail_at > heap.allocations);
                assert_ok(validate_whole_shape(&shape));
                assert_true(mesh ? shape.mesh->triangle_count == 1 && shape.mesh->tags[0] == 1
                                 : shape.hull->face_count == 4);
            }
            gr_baked_destroy(baked);
            assert_int_equal(heap.live_bytes, 0);
        }
        assert_ok(status);
    }
}

static void bad_geometry_is_refused(void **state) {
    (void)state;
    gr_baked *baked;
    gr_error error;
    assert_int_equal(gr_bake_hull(points, 5, 0, NULL, &baked, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, "point 4");
    assert_int_equal(gr_bake_hull(points, 4, 7, NULL, &baked, &error), GR_ERROR_ARGUMENT);
    assert_int_equal(gr_bake_hull(points, 0, 0, NULL, &baked, &error), GR_ERROR_ARGUMENT);
    assert_int_equal(gr_bake_mesh(points, 4, indices, 3, NULL, &baked, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, "triangle 2");
    assert_int_equal(gr_bake_mesh(points, 4, indices, 1, NULL, &baked, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, "area");
    assert_null(baked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_an_error_and_no_leak),
        cmocka_unit_test(bad_geometry_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
