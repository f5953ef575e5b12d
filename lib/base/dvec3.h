// Vectors in double precision, for sums and determinants that single precision would ruin.
#pragma once

#include <grouser/math.h>

typedef struct gr_dvec3 {
    double x, y, z;
} gr_dvec3;

static inline gr_dvec3 gr_widen(gr_vec3 a) { return (gr_dvec3){(double)a.x, (double)a.y, (double)a.z}; }
static inline gr_vec3 gr_narrow(gr_dvec3 a) { return (gr_vec3){(float)a.x, (float)a.y, (float)a.z}; }
static inline gr_dvec3 gr_dadd(gr_dvec3 a, gr_dvec3 b) { return (gr_dvec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline gr_dvec3 gr_dsub(gr_dvec3 a, gr_dvec3 b) { return (gr_dvec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline gr_dvec3 gr_dscale(gr_dvec3 a, double s) { return (gr_dvec3){a.x * s, a.y * s, a.z * s}; }
static inline double gr_ddot(gr_dvec3 a, gr_dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double gr_dlength(gr_dvec3 a) { return sqrt(gr_ddot(a, a)); }

static inline gr_dvec3 gr_dcross(gr_dvec3 a, gr_dvec3 b) {
    return (gr_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero stays zero.
static inline gr_dvec3 gr_dnormalize(gr_dvec3 a) {
    double length = gr_dlength(a);
    return length > 0.0 ? gr_dscale(a, 1.0 / length) : a;
}

// trig.c

double gr_sin_double(double angle);
double gr_cos_double(double angle);
double gr_atan2_double(double y, double x);
