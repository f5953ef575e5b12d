// What contacts and constraints share in the solver: Jacobian rows, for one pair of bodies in each lane.
// Define GR_LANES before including this.
#pragma once

#include "base/lanes.h"
#include "physics/solver/solver.h"

// Keeps a divisor from zero, and is too small to change any other.
#define TINY 1e-30f

// Four floats, starting at a member of the structs that `indices` pick from an array.
#define OFFSET(array, member) offsetof(__typeof__(*(array)), member)
#define GATHER(array, member, indices) \
    gr_gather((const char *)(array) + OFFSET(array, member), sizeof *(array), indices)
#define SCATTER(array, member, indices, values) \
    gr_scatter((char *)(array) + OFFSET(array, member), sizeof *(array), indices, values)

// A gather is hundreds of bytes of code, so all but the busiest passes share one copy of it.
#define SHARED __attribute__((noinline, unused)) static
#define SHARED_GATHER(array, member, indices) \
    shared_gather((const char *)(array) + OFFSET(array, member), sizeof *(array), indices)
#define SHARED_SCATTER(array, member, indices, values) \
    shared_scatter((char *)(array) + OFFSET(array, member), sizeof *(array), indices, values)

SHARED void shared_scatter(void *field, size_t stride, const uint32_t *indices, const gr_lanes4 *values) {
    gr_scatter(field, stride, indices, *values);
}

SHARED gr_lanes4 shared_gather(const void *field, size_t stride, const uint32_t *indices) {
    return gr_gather(field, stride, indices);
}

// One direction in which a constraint acts.
typedef struct row {
    gr_lanes3 turn_a, turn_b; // the angular Jacobians, as a gr_solver_body takes them
    gr_lanes mass, impulse;
} row;

typedef struct motion {
    gr_lanes3 velocity_a, spin_a, velocity_b, spin_b;
} motion;

GR_INLINE gr_lanes spin_speed(const row *direction, const motion *now) {
    return gr_wdot(direction->turn_b, now->spin_b) - gr_wdot(direction->turn_a, now->spin_a);
}

GR_INLINE void apply_spin(const row *direction, gr_lanes impulse, motion *now, bool anchored) {
    if (!anchored) {
        now->spin_a = gr_wsub_scaled(now->spin_a, direction->turn_a, impulse);
    }
    now->spin_b = gr_wadd_scaled(now->spin_b, direction->turn_b, impulse);
}

// Loads A's shift and turn so far into `moved`, so that a row gives a distance where it would give a speed.
GR_INLINE void load_travel_of_a(const gr_solver_body *solver_bodies, const uint32_t *slots, bool anchored,
                                float elapsed, motion *moved) {
    if (anchored) {
        moved->velocity_a = gr_wscale(GATHER(solver_bodies, velocity, slots).v, gr_lanes_of(elapsed));
        moved->spin_a = gr_wscale(GATHER(solver_bodies, spin, slots).v, gr_lanes_of(elapsed));
    } else {
        moved->velocity_a = GATHER(solver_bodies, shift, slots).v;
        moved->spin_a = GATHER(solver_bodies, turn, slots).v;
    }
}

// The two bodies of each lane.
typedef struct frames {
    gr_lanes3x3 axes_a, axes_b; // principal axes times inverse root inertia
    gr_lanes3 offset;           // from A's centre to B's
    gr_lanes response;          // the sum of the inverse masses
    bool anchored;
} frames;

SHARED gr_lanes3x3 load_axes(const gr_body *bodies, const uint32_t *indices) {
    gr_lanes3x3 axes = gr_wmatrix_from_quat(GATHER(bodies, principal, indices));
    gr_lanes3 inverse_root_inertia = GATHER(bodies, inverse_root_inertia, indices).v;
    return (gr_lanes3x3){gr_wscale(axes.x, inverse_root_inertia.x), gr_wscale(axes.y, inverse_root_inertia.y),
                         gr_wscale(axes.z, inverse_root_inertia.z)};
}

GR_INLINE void set_row(row *direction, const frames *both, gr_lanes3 torque_a, gr_lanes3 torque_b,
                       gr_lanes response) {
    direction->turn_a = gr_wapply_transposed(&both->axes_a, torque_a);
    direction->turn_b = gr_wapply_transposed(&both->axes_b, torque_b);
    response += gr_wdot(direction->turn_b, direction->turn_b);
    if (!both->anchored) {
        response += gr_wdot(direction->turn_a, direction->turn_a);
    }
    direction->mass = 1.0f / response;
}

GR_INLINE void set_linear_row(row *direction, const frames *both, gr_lanes3 arm_b, gr_lanes3 axis) {
    gr_lanes3 arm_a = gr_wadd(arm_b, both->offset);
    set_row(direction, both, gr_wcross(arm_a, axis), gr_wcross(arm_b, axis), both->response);
}

// Two rows that are limited together share a mass. With unequal ones, the force would not oppose the slip.
GR_INLINE void share_mass(row rows[2]) {
    rows[0].mass = gr_lanes_min(rows[0].mass, rows[1].mass);
    rows[1].mass = rows[0].mass;
}
