// The solver's passes over bodies: into solver bodies, and along through the substeps.
#include "physics/solver/integrate.h"

static void coast(gr_coasting *coasting, gr_vec4 velocity, gr_vec4 spin) {
    coasting->velocity = scale4(add4(velocity, coasting->velocity_gain), coasting->velocity_kept);
    coasting->spin = scale4(add4(spin, coasting->spin_gain), coasting->spin_kept);
}

void gr_begin_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    float h = physics->solver->substep;
    for (uint32_t i = begin; i < end; i++) {
        gr_prefetch(body_ahead(physics, i, end), sizeof(gr_body));
        const gr_body *body = &physics->bodies.items[physics->regions.slot_bodies.items[i]];
        gr_coasting *coasting = &physics->solver->coasting.items[i];
        assert(body->awake && (body->motion == GR_DYNAMIC) == (body->inverse_mass > 0.0f));
        *coasting = (gr_coasting){.velocity_kept = 1.0f, .spin_kept = 1.0f};
        if (body->motion == GR_DYNAMIC) {
            gr_vec3 gravity = gr_scale(physics->def.gravity, body->def.gravity_scale);
            gravity = body->braced ? gr_scale(gravity, body->def.mass.mass * body->inverse_mass) : gravity;
            coasting->velocity_gain =
                padded(gr_scale(gr_add_scaled(gravity, body->force, body->inverse_mass), h));
            if (!gr_is_within(body->torque, 0.0f)) {
                gr_vec3 torque =
                    gr_mul(gr_unrotate(body->principal, body->torque), body->inverse_root_inertia);
                coasting->spin_gain = padded(gr_scale(torque, h));
            }
            coasting->velocity_kept = 1.0f / (1.0f + h * body->def.linear_damping);
            coasting->spin_kept = 1.0f / (1.0f + h * body->def.angular_damping);
        }
        physics->solver->flags.items[i] = 0;
        physics->solver->leans.items[i] = padded(body->lean);
        gr_vec3 spin = gr_unrotate(body->principal, body->spin);
        coast(coasting, padded(body->velocity),
              (gr_vec4){spin.x / body->inverse_root_inertia.x, spin.y / body->inverse_root_inertia.y,
                        spin.z / body->inverse_root_inertia.z, 0.0f});
        physics->solver->solver_bodies.items[i] =
            (gr_solver_body){.velocity = coasting->velocity, .spin = coasting->spin};
    }
}

void gr_advance_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    float h = physics->solver->substep;
    for (uint32_t i = begin; i < end; i++) {
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        solver_body->shift = add4(solver_body->shift, scale4(solver_body->velocity, h));
        solver_body->turn = add4(solver_body->turn, scale4(solver_body->spin, h));
    }
}

void gr_restart_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    for (uint32_t i = begin; i < end; i++) {
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        gr_coasting *coasting = &physics->solver->coasting.items[i];
        gr_vec4 velocity_change = sub4(solver_body->velocity, coasting->velocity);
        gr_vec4 spin_change = sub4(solver_body->spin, coasting->spin);
        coast(coasting, solver_body->velocity, solver_body->spin);
        solver_body->velocity = add4(coasting->velocity, velocity_change);
        solver_body->spin = add4(coasting->spin, spin_change);
    }
}
