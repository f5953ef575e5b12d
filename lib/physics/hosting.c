#include "physics/hosting.h"

#include "physics/bodies.h"
#include "physics/constraints/supports.h"

bool gr_begin_loading_bodies(gr_physics *physics, uint32_t expected_count) {
    gr_dynamic_tree_hold(&physics->static_tree);
    gr_dynamic_tree_hold(&physics->moving_tree);
    return expected_count == 0 || gr_reserve_body(physics, GR_MIN(expected_count, GR_MAX_BODIES) - 1);
}

bool gr_end_loading_bodies(gr_physics *physics) {
    return gr_dynamic_tree_build(&physics->def.allocator, &physics->static_tree) &&
           gr_dynamic_tree_build(&physics->def.allocator, &physics->moving_tree);
}

bool gr_next_awake_rider(const gr_physics *physics, gr_body_id *body) {
    uint32_t index = gr_next_rider(physics, body->generation ? body->index + 1 : 0);
    *body = index == GR_END ? (gr_body_id){0} : gr_id_of_body(physics, index);
    return index != GR_END;
}
