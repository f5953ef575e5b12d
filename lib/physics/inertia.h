// Inertia about principal axes.
#pragma once

#include <grouser/shape.h>

typedef struct gr_inertia {
    gr_quat axes;
    gr_vec3 inverse_root_inertia; // one over the root of each moment
} gr_inertia;

// Symmetric, positive, and of a size that some body of this mass could have.
bool gr_inertia_is_valid(const gr_mass *mass);

gr_inertia gr_principal_inertia(gr_mat3 tensor);

// The rotation about a vector by its length.
gr_quat gr_rotation_by(gr_vec3 turn);

static inline bool gr_is_isotropic(gr_vec3 inverse_root_inertia) {
    return inverse_root_inertia.x == inverse_root_inertia.y &&
           inverse_root_inertia.y == inverse_root_inertia.z;
}

// The rotation of a free body that starts with a spin of `turn` in a unit of time, after that time. It also
// takes `*spin`, which may differ from that, into the turned axes. All are about the principal axes.
gr_quat gr_tumble(gr_vec3 inverse_root_inertia, gr_vec3 turn, gr_vec3 *spin);
