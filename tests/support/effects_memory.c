#include "tests/support/effects_memory.h"

#include "tests/support/test.h"

void starve_effects(const gr_assets *assets, void (*before_step)(const gr_world *world)) {
    test_heap heap = {0};
    do {
        heap = (test_heap){.fail_at = heap.fail_at + 1};
        gr_world_def def = gr_default_world_def();
        def.allocator = test_allocator(&heap);
        gr_world *world;
        gr_error error;
        gr_status status = gr_world_create(&def, &world, &error);
        status = status == GR_OK ? gr_effects_attach(world, NULL, &error) : status;
        status = status == GR_OK ? gr_world_start(world, assets, assets->scenes, &error) : status;
        for (int step = 0; step < 4 && status == GR_OK; step++) {
            if (before_step) {
                before_step(world);
            }
            status = gr_world_step(world, 1.0f / 60, &error);
        }
        assert_true(status == GR_OK || status == GR_ERROR_MEMORY);
        gr_world_destroy(world);
        assert_int_equal(heap.live_bytes, 0);
    } while (heap.allocations >= heap.fail_at);
}
