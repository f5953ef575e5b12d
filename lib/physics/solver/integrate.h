// What the passes over bodies share.
#pragma once

#include "physics/solver/solver.h"

enum { BODIES_AHEAD = 6 };

static inline gr_vec3 limit_length(gr_vec3 v, float limit) {
    float square = gr_length_squared(v);
    return square > limit * limit ? gr_scale(v, limit / sqrtf(square)) : v;
}

// In a large scene the awake bodies lie far apart and out of the cache, so a pass asks ahead for them.
static inline const gr_body *body_ahead(const gr_physics *physics, uint32_t slot, uint32_t end) {
    return &physics->bodies.items[physics->regions.slot_bodies.items[GR_MIN(slot + BODIES_AHEAD, end - 1)]];
}

// stillness.c: follows a body's move, given the motion that it began the step with. True if it is ready to
// sleep.
bool gr_settle_body(const gr_physics *physics, gr_body *body, uint32_t slot, gr_vec3 old_velocity,
                    gr_vec3 old_spin);
