#include "physics/hosting.h"

#include "physics/bodies.h"
#include "physics/constraints/supports.h"

bool gr_next_awake_rider(const gr_physics *physics, gr_body_id *body) {
    uint32_t index = gr_next_rider(physics, body->generation ? body->index + 1 : 0);
    *body = index == GR_END ? (gr_body_id){0} : gr_id_of_body(physics, index);
    return index != GR_END;
}
