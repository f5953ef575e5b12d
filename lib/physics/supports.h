// Supports in the solver. They go through the same passes as contacts, one body at a time.
#pragma once

#include "physics/solver.h"

typedef struct gr_supported_body {
    uint32_t body;
    uint32_t first_row, row_count;
} gr_supported_body;

// One direction in which a support acts.
typedef struct gr_support_axis {
    gr_vec3 direction;
    gr_vec3 turn, ground_turn; // the angular Jacobians, as a gr_mover takes them
    float impulse;
} gr_support_axis;

typedef struct gr_support_row {
    gr_support *support;
    gr_mover *ground;          // NULL if it is not moving
    float ground_inverse_mass; // zero if it is not dynamic
    gr_support_axis normal, forward, side;
    float stop_impulse; // the part of the normal's that is not the spring's
    float response;     // the change in speed along the normal that a unit impulse makes
    float stiffness, gap_rate, yielding, spring_mass; // of the spring and damper, integrated implicitly
    float friction_mass;
    float compression;
} gr_support_row;

bool gr_support_is_valid(const gr_support *support);

// Wakes the dynamic bodies that awake ones stand on.
void gr_wake_grounds(gr_physics *physics);

// Fills in the solver's `supported`. False if memory ran out.
bool gr_list_supports(gr_physics *physics);

// support_solver.c: the passes over `supported`.
gr_range_function gr_prepare_supports, gr_push_supports, gr_relax_supports, gr_finish_supports;
