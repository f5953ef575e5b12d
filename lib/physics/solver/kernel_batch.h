// Part of kernel.h: how a batch of contacts is laid out, and how it reaches its bodies.
#pragma once

#include "physics/solver/rows.h"

typedef struct point_row {
    row row;
    gr_lanes first_separation, separation;
    gr_lanes lever; // from the centre of friction
} point_row;

// What the push reads comes last, next to the points.
typedef struct batch {
    uint32_t contacts[GR_LANES];
    row twist, slide[2];
    gr_lanes3 tangents[2];
    gr_lanes friction;
    uint32_t a[GR_LANES], b[GR_LANES]; // slots
    gr_lanes3 normal;
    gr_lanes inverse_mass_a, inverse_mass_b;
    point_row points[];
} batch;

// Follows the points of an extended batch.
typedef struct extended_rows {
    row roll[2];
    gr_lanes rolling, restitution;
    gr_lanes pushed;   // above zero once any point has
    gr_lanes strength; // the impulse that it can still take in this step
    gr_lanes approach[GR_MANIFOLD_POINTS];
} extended_rows;

static uint32_t batch_vectors(uint32_t kind) {
    size_t points = ((kind & GR_KIND_POINTS) + 1) * sizeof(point_row);
    size_t extended = kind & GR_KIND_EXTENDED ? sizeof(extended_rows) : 0;
    return (uint32_t)((sizeof(batch) + points + extended) / sizeof(gr_lanes));
}

// What the batches of a block have in common.
typedef struct pass {
    const gr_body *bodies;
    gr_contact *contacts;
    const gr_body_slot *body_slots;
    gr_solver_body *solver_bodies;
    const gr_float4 *leans;
    const uint32_t *first, *end; // the contacts that are still to do
    const uint32_t *last;        // the end of the blocks in this pass
    uint32_t point_count;
    bool extended, twists;
    float step, substep, rate, elapsed;
    gr_vec3 gravity;
    gr_softness softness;
} pass;

GR_INLINE pass begin_pass(gr_physics *physics, const gr_block *block, const gr_block *last, float elapsed) {
    const gr_solver *solver = physics->solver;
    return (pass){.bodies = physics->bodies.items,
                  .contacts = physics->contacts.items,
                  .body_slots = physics->regions.body_slots.items,
                  .solver_bodies = solver->solver_bodies.items,
                  .leans = solver->leans.items,
                  .first = solver->order.items + block->first,
                  .end = solver->order.items + block->first + block->count,
                  .last = solver->order.items + last->first + last->count,
                  .point_count = (block->kind & GR_KIND_POINTS) + 1,
                  .extended = block->kind & GR_KIND_EXTENDED,
                  .twists = block->kind & (GR_KIND_EXTENDED | GR_KIND_POINTS),
                  .step = physics->dt,
                  .substep = solver->substep,
                  .rate = 1.0f / solver->substep,
                  .elapsed = elapsed,
                  .gravity = physics->def.gravity,
                  .softness = solver->softness[(block->kind & GR_KIND_ANCHORED) != 0]};
}

GR_INLINE extended_rows *extended_part(const pass *run, batch *lanes) {
    return (extended_rows *)&lanes->points[run->point_count];
}

GR_INLINE motion load_motion(const gr_solver_body *bodies, const batch *lanes) {
    return (motion){GATHER(bodies, velocity, lanes->a).v, GATHER(bodies, spin, lanes->a).v,
                    GATHER(bodies, velocity, lanes->b).v, GATHER(bodies, spin, lanes->b).v};
}

// An anchor may be in many batches at once, and is never written.
GR_INLINE void store_motion(gr_solver_body *bodies, const batch *lanes, const motion *now, bool anchored) {
    if (!anchored) {
        SCATTER(bodies, velocity, lanes->a, (gr_lanes4){.v = now->velocity_a});
        SCATTER(bodies, spin, lanes->a, (gr_lanes4){.v = now->spin_a});
    }
    SCATTER(bodies, velocity, lanes->b, (gr_lanes4){.v = now->velocity_b});
    SCATTER(bodies, spin, lanes->b, (gr_lanes4){.v = now->spin_b});
}

SHARED motion shared_load_motion(const gr_solver_body *bodies, const batch *lanes) {
    return load_motion(bodies, lanes);
}

SHARED void shared_store_motion(gr_solver_body *bodies, const batch *lanes, const motion *now,
                                bool anchored) {
    store_motion(bodies, lanes, now, anchored);
}

GR_INLINE void apply_force(const batch *lanes, gr_lanes3 impulse, motion *now, bool anchored) {
    if (!anchored) {
        now->velocity_a = gr_wsub_scaled(now->velocity_a, impulse, lanes->inverse_mass_a);
    }
    now->velocity_b = gr_wadd_scaled(now->velocity_b, impulse, lanes->inverse_mass_b);
}

GR_INLINE gr_lanes3 tangent_impulse(const batch *lanes, const row rows[2]) {
    return gr_wadd_scaled(gr_wscale(lanes->tangents[0], rows[0].impulse), lanes->tangents[1],
                          rows[1].impulse);
}
