#include "physics/loading.h"

#include "physics/bodies.h"

bool gr_begin_loading_bodies(gr_physics *physics, uint32_t expected_count) {
    gr_dynamic_tree_hold(&physics->static_tree);
    gr_dynamic_tree_hold(&physics->moving_tree);
    return expected_count == 0 || gr_reserve_body(physics, GR_MIN(expected_count, GR_MAX_BODIES) - 1);
}

bool gr_end_loading_bodies(gr_physics *physics) {
    return gr_dynamic_tree_build(&physics->def.allocator, &physics->static_tree) &&
           gr_dynamic_tree_build(&physics->def.allocator, &physics->moving_tree);
}
