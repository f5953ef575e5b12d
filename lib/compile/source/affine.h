// Transforms that may scale, shear and mirror. Double precision keeps a deep hierarchy from adding error.
#pragma once

#include "base/dvec3.h"

// Columns.
typedef struct gr_affine {
    gr_dvec3 x, y, z, origin;
} gr_affine;

static inline gr_affine gr_affine_scaling(gr_dvec3 scale) {
    return (gr_affine){.x.x = scale.x, .y.y = scale.y, .z.z = scale.z};
}

static inline gr_affine gr_affine_identity(void) { return gr_affine_scaling((gr_dvec3){1.0, 1.0, 1.0}); }

static inline gr_affine gr_affine_translation(gr_dvec3 offset) {
    return (gr_affine){.x.x = 1.0, .y.y = 1.0, .z.z = 1.0, .origin = offset};
}

static inline gr_dvec3 gr_affine_turn(const gr_affine *m, gr_dvec3 v) {
    return gr_dadd(gr_dadd(gr_dscale(m->x, v.x), gr_dscale(m->y, v.y)), gr_dscale(m->z, v.z));
}

static inline gr_dvec3 gr_affine_point(const gr_affine *m, gr_dvec3 p) {
    return gr_dadd(gr_affine_turn(m, p), m->origin);
}

static inline double gr_affine_determinant(const gr_affine *m) {
    return gr_ddot(m->x, gr_dcross(m->y, m->z));
}

static inline bool gr_affine_mirrors(const gr_affine *m) { return gr_affine_determinant(m) < 0.0; }

// b, and then a.
gr_affine gr_affine_mul(gr_affine a, gr_affine b);

// From the sixteen numbers of a 4 x 4 matrix.
gr_affine gr_affine_from_columns(const double *numbers);
gr_affine gr_affine_from_rows(const double *numbers);

// The quaternion (axis, w) need not have unit length. Zero turns nothing.
gr_affine gr_affine_rotation(gr_dvec3 axis, double w);
gr_affine gr_affine_rotation_about(gr_dvec3 axis, double degrees);

// What the transform does to normals, up to their length.
gr_affine gr_affine_for_normals(const gr_affine *m);

// Splits a transform into a rigid one and the stretch that comes before it. Z keeps its direction, so that a
// mirrored muzzle still points the way it did.
gr_transform gr_affine_split(const gr_affine *m, gr_affine *stretch);

// One that flattens gives the identity.
gr_affine gr_affine_inverse(const gr_affine *m);

// A share of the way from one to another, turning at an even rate and the short way round.
gr_quat gr_slerp(gr_quat from, gr_quat to, float share);
gr_affine gr_affine_between(gr_affine from, gr_affine to, double share);

// By more than that share of the first one's size.
bool gr_affines_differ(const gr_affine *a, const gr_affine *b, double noise);
