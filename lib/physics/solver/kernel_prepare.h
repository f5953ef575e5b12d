// Part of kernel.h: turns contacts into rows, and applies last step's forces as a first guess.
#pragma once

#include "physics/solver/kernel_batch.h"

// Friction acts among the points that touch. One that is this far away, in metres, counts half.
#define HALF_WEIGHT_GAP 0.002f

typedef struct body_indices {
    uint32_t a[GR_LANES], b[GR_LANES];
} body_indices;

GR_INLINE void set_angular_row(row *direction, const frames *both, gr_lanes3 axis) {
    set_row(direction, both, axis, axis, gr_lanes_of(TINY));
}

// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
GR_INLINE void set_tangents(batch *lanes) {
    gr_lanes3 n = lanes->normal;
    gr_lanes sign = gr_select(n.y < 0.0f, gr_lanes_of(-1.0f), gr_lanes_of(1.0f));
    gr_lanes a = -1.0f / (sign + n.y);
    gr_lanes b = n.z * n.x * a;
    lanes->tangents[0] = (gr_lanes3){sign * b, -sign * n.z, 1.0f + sign * n.z * n.z * a};
    lanes->tangents[1] = (gr_lanes3){sign + n.x * n.x * a, -n.x, b};
}

SHARED gr_lanes3x3 load_rotations(const gr_body *bodies, const uint32_t *indices) {
    return gr_wmatrix_from_quat(GATHER(bodies, rotation, indices));
}

// Fills in the normal and the points' rows, and the points' arms from B's centre.
GR_INLINE void prepare_points(const pass *run, batch *lanes, const body_indices *bodies, const frames *both,
                              gr_lanes3 *arms) {
    gr_lanes3x3 rotation_a = load_rotations(run->bodies, bodies->a);
    gr_lanes3x3 rotation_b = load_rotations(run->bodies, bodies->b);
    gr_lanes4 normal_and_radius = SHARED_GATHER(run->contacts, normal, lanes->contacts);
    gr_lanes3 normal = gr_wapply(&rotation_a, normal_and_radius.v);
    gr_lanes radius = normal_and_radius.w;
    gr_lanes height = gr_wdot(both->offset, normal) - radius;
    gr_lanes4 stored = SHARED_GATHER(run->contacts, loads, lanes->contacts);
    const gr_lanes loads[GR_MANIFOLD_POINTS] = {stored.v.x, stored.v.y, stored.v.z, stored.w};

    lanes->normal = normal;
    for (uint32_t i = 0; i < run->point_count; i++) {
        point_row *point = &lanes->points[i];
        gr_lanes4 anchor_and_plane = GATHER(run->contacts, points[i], lanes->contacts);
        gr_lanes3 anchor = gr_wapply(&rotation_b, anchor_and_plane.v);
        point->separation = height - anchor_and_plane.w + gr_wdot(anchor, normal);
        point->first_separation = point->separation;
        arms[i] = gr_wsub_scaled(anchor, normal, radius);
        set_linear_row(&point->row, both, arms[i], normal);
        point->row.impulse = loads[i] * run->substep;
    }
}

GR_INLINE void prepare_friction(const pass *run, batch *lanes, const frames *both, const gr_lanes3 *arms) {
    gr_lanes3 center = gr_lanes3_of(gr_splat(0.0f));
    gr_lanes weights = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        gr_lanes weight =
            1.0f / (gr_lanes_max(lanes->points[i].separation, gr_lanes_of(0.0f)) + HALF_WEIGHT_GAP);
        center = gr_wadd_scaled(center, arms[i], weight);
        weights += weight;
    }
    center = gr_wscale(center, 1.0f / weights);
    for (uint32_t i = 0; i < run->point_count; i++) {
        gr_lanes3 lever = gr_wsub(arms[i], center);
        lanes->points[i].lever = gr_lanes_sqrt(gr_wdot(lever, lever));
    }

    set_tangents(lanes);
    gr_lanes4 slide_and_twist = SHARED_GATHER(run->contacts, slide, lanes->contacts);
    for (int i = 0; i < 2; i++) {
        set_linear_row(&lanes->slide[i], both, center, lanes->tangents[i]);
        lanes->slide[i].impulse = gr_wdot(slide_and_twist.v, lanes->tangents[i]) * run->substep;
    }
    share_mass(lanes->slide);
    lanes->twist.impulse = gr_lanes_of(0.0f);
    if (run->twists) {
        set_angular_row(&lanes->twist, both, lanes->normal);
        lanes->twist.impulse = slide_and_twist.w * run->substep;
    }
}

GR_INLINE void prepare_rolling(const pass *run, batch *lanes, const frames *both) {
    extended_rows *extended = extended_part(run, lanes);
    gr_lanes3 torque = SHARED_GATHER(run->contacts, roll, lanes->contacts).v;
    for (int i = 0; i < 2; i++) {
        set_angular_row(&extended->roll[i], both, lanes->tangents[i]);
        extended->roll[i].impulse = gr_wdot(torque, lanes->tangents[i]) * run->substep;
    }
    share_mass(extended->roll);
}

// The speed at which each point will meet: what the bodies began the step with, and what falling through the
// gap adds to that.
GR_INLINE void measure_approach(const pass *run, batch *lanes, const body_indices *bodies, const frames *both,
                                const gr_lanes3 *arms, gr_lanes gravity_scale) {
    extended_rows *extended = extended_part(run, lanes);
    extended->pushed = gr_lanes_of(0.0f);
    gr_lanes fall = -2.0f * gravity_scale * gr_wdot(gr_lanes3_of(run->gravity), lanes->normal);
    gr_lanes3 closing = gr_wsub(SHARED_GATHER(run->bodies, velocity, bodies->a).v,
                                SHARED_GATHER(run->bodies, velocity, bodies->b).v);
    gr_lanes3 spin_a = SHARED_GATHER(run->bodies, spin, bodies->a).v;
    gr_lanes3 spin_b = SHARED_GATHER(run->bodies, spin, bodies->b).v;
    for (uint32_t i = 0; i < run->point_count; i++) {
        gr_lanes3 turning =
            gr_wsub(gr_wcross(spin_a, gr_wadd(arms[i], both->offset)), gr_wcross(spin_b, arms[i]));
        gr_lanes speed = gr_lanes_max(gr_wdot(gr_wadd(closing, turning), lanes->normal), gr_lanes_of(0.0f));
        gr_lanes gap = gr_lanes_min(lanes->points[i].separation, speed * run->step);
        extended->approach[i] = gr_lanes_sqrt(gr_lanes_max(speed * speed + fall * gap, gr_lanes_of(0.0f)));
    }
}

// A contact is a spring, and a tall column of springs buckles: as it leans, its weight bends it further.
// Stone would not. So a face pushes along the directions that it had before its body's latest small turn, and
// that turn adds no bending moment. Friction could make up the difference, so a slippery face is left as it
// is.
GR_INLINE void overlook_lean(const pass *run, batch *lanes) {
    gr_lanes share = gr_select(lanes->friction > 4.0f * GR_MAX_LEAN, gr_lanes_of(1.0f), gr_lanes_of(0.0f));
    gr_lanes3 lean = gr_wscale(shared_gather(run->leans, sizeof *run->leans, lanes->a).v, share);
    lanes->normal = gr_wsub(lanes->normal, gr_wcross(lean, lanes->normal));
    for (int i = 0; i < 2; i++) {
        lanes->tangents[i] = gr_wsub(lanes->tangents[i], gr_wcross(lean, lanes->tangents[i]));
    }
}

GR_INLINE void warm_start(const pass *run, batch *lanes, bool anchored) {
    motion now = shared_load_motion(run->solver_bodies, lanes);
    gr_lanes load = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        load += lanes->points[i].row.impulse;
        apply_spin(&lanes->points[i].row, lanes->points[i].row.impulse, &now, anchored);
    }
    for (int i = 0; i < 2; i++) {
        apply_spin(&lanes->slide[i], lanes->slide[i].impulse, &now, anchored);
        if (run->extended) {
            const row *roll = &extended_part(run, lanes)->roll[i];
            apply_spin(roll, roll->impulse, &now, anchored);
        }
    }
    if (run->twists) {
        apply_spin(&lanes->twist, lanes->twist.impulse, &now, anchored);
    }
    apply_force(lanes, gr_wadd_scaled(tangent_impulse(lanes, lanes->slide), lanes->normal, load), &now,
                anchored);
    shared_store_motion(run->solver_bodies, lanes, &now, anchored);
}

// Contacts lie anywhere in memory, so those of the next batch are asked for now.
GR_INLINE void prefetch_contacts(const pass *run, bool with_points) {
    for (int i = GR_LANES; i < 2 * GR_LANES && i < run->last - run->first; i++) {
        const gr_contact *contact = &run->contacts[run->first[i]];
        __builtin_prefetch(&contact->normal);
        if (with_points) {
            __builtin_prefetch(&contact->points);
        }
    }
}

GR_INLINE void take_contacts(const pass *run, batch *lanes, body_indices *bodies) {
    for (int i = 0; i < GR_LANES; i++) {
        uint32_t index = run->first[GR_MIN(i, run->end - run->first - 1)];
        lanes->contacts[i] = index;
        bodies->a[i] = run->contacts[index].a;
        bodies->b[i] = run->contacts[index].b;
        lanes->a[i] = run->body_slots[bodies->a[i]].slot;
        lanes->b[i] = run->body_slots[bodies->b[i]].slot;
        assert(lanes->b[i] != 0 && run->contacts[index].point_count == run->point_count);
    }
}

GR_INLINE void prepare_batch(const pass *run, batch *lanes, bool anchored) {
    body_indices bodies;
    prefetch_contacts(run, true);
    take_contacts(run, lanes, &bodies);
    gr_lanes4 a = SHARED_GATHER(run->bodies, center, bodies.a);
    gr_lanes4 b = SHARED_GATHER(run->bodies, center, bodies.b);
    lanes->inverse_mass_a = a.w;
    lanes->inverse_mass_b = b.w;
    frames both = {load_axes(run->bodies, bodies.a), load_axes(run->bodies, bodies.b), gr_wsub(b.v, a.v),
                   a.w + b.w, anchored};

    gr_lanes3 arms[GR_MANIFOLD_POINTS];
    prepare_points(run, lanes, &bodies, &both, arms);
    prepare_friction(run, lanes, &both, arms);
    lanes->friction = SHARED_GATHER(run->contacts, friction, lanes->contacts).v.x;
    if (run->extended) {
        extended_rows *extended = extended_part(run, lanes);
        gr_lanes4 material = SHARED_GATHER(run->contacts, restitution, lanes->contacts);
        extended->restitution = material.v.x;
        extended->rolling = material.v.y;
        extended->strength = gr_select(material.w > 0.0f, material.w, gr_lanes_of(FLT_MAX));
        prepare_rolling(run, lanes, &both);
        measure_approach(run, lanes, &bodies, &both, arms, material.v.z);
    }
    if (!anchored && run->point_count > 2) {
        overlook_lean(run, lanes);
    }
    warm_start(run, lanes, anchored);
}
