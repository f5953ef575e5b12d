// Inertia about principal axes.
#pragma once

#include <grouser/shape.h>

typedef struct gr_inertia {
    gr_quat axes;
    gr_vec3 inverse_root_inertia; // one over the root of each moment
    gr_vec3 gyroscopic;           // the coefficients of Euler's equations; zero if all moments are the same
} gr_inertia;

// Symmetric, positive, and of a size that some body of this mass could have.
bool gr_inertia_is_valid(const gr_mass *mass);

gr_inertia gr_principal_inertia(gr_mat3 tensor);

// What a spin about the principal axes has become after `dt`, with no torque.
gr_vec3 gr_precess(gr_vec3 spin, gr_vec3 inverse_root_inertia, gr_vec3 gyroscopic, float dt);
