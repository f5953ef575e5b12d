// The solver's passes over bodies: into solver bodies, and along through the substeps.
#include "physics/solver/integrate.h"

GR_ALWAYS_INLINE void coast(gr_coasting *coasting, gr_float4 velocity, gr_float4 spin) {
    const gr_int4 xyz = {-1, -1, -1, 0};
    coasting->velocity =
        (velocity + (gr_float4)((gr_int4)coasting->velocity_gain & xyz)) * coasting->velocity_gain[3];
    coasting->spin = (spin + (gr_float4)((gr_int4)coasting->spin_gain & xyz)) * coasting->spin_gain[3];
}

GR_ALWAYS_INLINE void advance(gr_solver_body *body, float h) {
    body->shift = body->shift + body->velocity * h;
    body->turn = body->turn + body->spin * h;
}

// Nothing acts on it but gravity, forces and damping, so it takes all its substeps at once.
static void fly(gr_solver_body *body, const gr_coasting *coasting, float h, uint32_t substeps) {
    gr_solver_body now = *body;
    gr_coasting next = *coasting;
    advance(&now, h);
    for (uint32_t i = 1; i < substeps; i++) {
        coast(&next, now.velocity, now.spin);
        now.velocity = next.velocity;
        now.spin = next.spin;
        advance(&now, h);
    }
    *body = now;
}

void gr_mark_held_bodies(const gr_physics *physics) {
    uint8_t *held = physics->solver->held.items;
    memset(held, false, physics->regions.slot_bodies.count);
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact != GR_END) {
            held[gr_slot_of(physics, report->a)] = held[gr_slot_of(physics, report->b)] = true;
        }
    }
    for (uint32_t i = 0; i < physics->ties.count; i++) {
        const gr_tie *tie = &physics->ties.items[i];
        held[gr_slot_of(physics, tie->a)] = held[gr_slot_of(physics, tie->b)] = true;
    }
}

uint32_t gr_release_free_bodies(const gr_physics *physics, gr_range slots) {
    const gr_solver *solver = physics->solver;
    uint32_t end = slots.begin;
    for (uint32_t i = slots.begin; i < slots.end; i++) {
        if (solver->held.items[i]) {
            solver->held_slots.items[end++] = i;
        } else {
            fly(&solver->solver_bodies.items[i], &solver->coasting.items[i], solver->substep,
                physics->def.substeps);
        }
    }
    return end;
}

void gr_begin_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    float h = physics->solver->substep;
    for (uint32_t i = begin; i < end; i++) {
        gr_prefetch(body_ahead(physics, i, end), sizeof(gr_body));
        const gr_body *body = &physics->bodies.items[physics->regions.slot_bodies.items[i]];
        gr_coasting *coasting = &physics->solver->coasting.items[i];
        assert(body->awake && (body->motion == GR_DYNAMIC) == (body->inverse_mass > 0.0f));
        *coasting = (gr_coasting){{0.0f, 0.0f, 0.0f, 1.0f}, .spin_gain = {0.0f, 0.0f, 0.0f, 1.0f}};
        if (body->motion == GR_DYNAMIC) {
            gr_vec3 gravity = gr_scale(physics->def.gravity, body->def.gravity_scale);
            gravity = body->braced ? gr_scale(gravity, body->def.mass.mass * body->inverse_mass) : gravity;
            coasting->velocity_gain =
                gr_float4_of(gr_scale(gr_add_scaled(gravity, body->force, body->inverse_mass), h));
            if (!gr_is_within(body->torque, 0.0f)) {
                gr_vec3 torque =
                    gr_mul(gr_unrotate(body->principal, body->torque), body->inverse_root_inertia);
                coasting->spin_gain = gr_float4_of(gr_scale(torque, h));
            }
            coasting->velocity_gain[3] = 1.0f / (1.0f + h * body->def.linear_damping);
            coasting->spin_gain[3] = 1.0f / (1.0f + h * body->def.angular_damping);
        }
        physics->solver->flags.items[i] = 0;
        physics->solver->leans.items[i] = gr_float4_of(body->lean);
        gr_vec3 spin = gr_unrotate(body->principal, body->spin);
        coast(coasting, gr_float4_of(body->velocity),
              (gr_float4){spin.x / body->inverse_root_inertia.x, spin.y / body->inverse_root_inertia.y,
                          spin.z / body->inverse_root_inertia.z, 0.0f});
        physics->solver->solver_bodies.items[i] =
            (gr_solver_body){.velocity = coasting->velocity, .spin = coasting->spin};
    }
}

void gr_advance_bodies(const gr_solver *solver, gr_range held) {
    gr_solver_body *bodies = solver->solver_bodies.items;
    const uint32_t *slots = solver->held_slots.items;
    float h = solver->substep;
    for (uint32_t i = held.begin; i < held.end; i++) {
        advance(&bodies[slots[i]], h);
    }
}

void gr_restart_bodies(const gr_solver *solver, gr_range held) {
    for (uint32_t i = held.begin; i < held.end; i++) {
        gr_solver_body *solver_body = &solver->solver_bodies.items[solver->held_slots.items[i]];
        gr_coasting *coasting = &solver->coasting.items[solver->held_slots.items[i]];
        gr_float4 velocity_change = solver_body->velocity - coasting->velocity;
        gr_float4 spin_change = solver_body->spin - coasting->spin;
        coast(coasting, solver_body->velocity, solver_body->spin);
        solver_body->velocity = coasting->velocity + velocity_change;
        solver_body->spin = coasting->spin + spin_change;
    }
}
