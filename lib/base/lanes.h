// Floats side by side. Define GR_LANES as 1, 4, 8 or 16 before including this.
//
// Arithmetic is the compiler's vector extension, so `a * b + c` reads as it does for one float. Every
// operation rounds each lane as scalar IEEE arithmetic would, so the width never changes a result. A width
// that the target has no instructions for falls back to plain loops.
#pragma once

#include <grouser/math.h>

#include <string.h>

// Only inlined functions pass vectors, so the calling convention that this warns of is never used.
#pragma GCC diagnostic ignored "-Wpsabi"

// Code that works on one lane is better small than fast. So is a fallback, whose file defines this as 1.
#ifndef GR_SMALL_LANES
#define GR_SMALL_LANES (GR_LANES == 1)
#endif

#if GR_SMALL_LANES
#define GR_INLINE static inline __attribute__((unused))
#else
#define GR_INLINE static inline __attribute__((always_inline, unused))
#endif

typedef float gr_lanes __attribute__((vector_size(4 * GR_LANES)));
// What a comparison gives: all ones or all zeros in each lane.
typedef int32_t gr_lane_mask __attribute__((vector_size(4 * GR_LANES)));

typedef struct gr_lanes3 {
    gr_lanes x, y, z;
} gr_lanes3;

typedef struct gr_lanes4 {
    gr_lanes3 v;
    gr_lanes w;
} gr_lanes4;

// Each of these defines gr_lanes_min, _max and _sqrt, and:
//
// gr_gather(field, stride, indices), which reads four floats from each of GR_LANES structs of an array.
//     `field` points into the array's first struct.
// gr_scatter(field, stride, indices, values), which writes them.
#if GR_LANES == 16 && defined(__AVX512F__) || GR_LANES == 8 && defined(__AVX2__) || \
    GR_LANES == 4 && defined(__SSE2__)
#include "base/lanes_x86.h"
#elif GR_LANES == 4 && defined(__aarch64__)
#include "base/lanes_neon.h"
#else
#include "base/lanes_portable.h"
#endif

GR_INLINE gr_lanes gr_lanes_of(float a) { return a - (gr_lanes){0.0f}; }

GR_INLINE gr_lanes gr_select(gr_lane_mask mask, gr_lanes yes, gr_lanes no) {
    return (gr_lanes)((mask & (gr_lane_mask)yes) | (~mask & (gr_lane_mask)no));
}

GR_INLINE gr_lanes gr_lanes_abs(gr_lanes a) { return (gr_lanes)((gr_lane_mask)a & INT32_MAX); }

// Bit i is set if lane i is.
GR_INLINE uint32_t gr_lane_bits(gr_lane_mask mask) {
#if GR_LANES == 4 && defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((__m128)mask);
#elif GR_LANES == 8 && defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
#elif GR_LANES == 16 && defined(__AVX512F__)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#else
    uint32_t bits = 0;
    for (int i = 0; i < GR_LANES; i++) {
        bits |= (uint32_t)mask[i] & 1u << i;
    }
    return bits;
#endif
}

GR_INLINE gr_lanes3 gr_lanes3_of(gr_vec3 a) {
    return (gr_lanes3){gr_lanes_of(a.x), gr_lanes_of(a.y), gr_lanes_of(a.z)};
}

GR_INLINE gr_lanes3 gr_wadd(gr_lanes3 a, gr_lanes3 b) { return (gr_lanes3){a.x + b.x, a.y + b.y, a.z + b.z}; }
GR_INLINE gr_lanes3 gr_wsub(gr_lanes3 a, gr_lanes3 b) { return (gr_lanes3){a.x - b.x, a.y - b.y, a.z - b.z}; }
GR_INLINE gr_lanes3 gr_wscale(gr_lanes3 a, gr_lanes s) { return (gr_lanes3){a.x * s, a.y * s, a.z * s}; }
GR_INLINE gr_lanes3 gr_wadd_scaled(gr_lanes3 a, gr_lanes3 b, gr_lanes s) {
    return gr_wadd(a, gr_wscale(b, s));
}
GR_INLINE gr_lanes3 gr_wsub_scaled(gr_lanes3 a, gr_lanes3 b, gr_lanes s) {
    return gr_wsub(a, gr_wscale(b, s));
}
GR_INLINE gr_lanes gr_wdot(gr_lanes3 a, gr_lanes3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

GR_INLINE gr_lanes3 gr_wselect(gr_lane_mask mask, gr_lanes3 yes, gr_lanes3 no) {
    return (gr_lanes3){gr_select(mask, yes.x, no.x), gr_select(mask, yes.y, no.y),
                       gr_select(mask, yes.z, no.z)};
}

GR_INLINE gr_lanes3 gr_wcross(gr_lanes3 a, gr_lanes3 b) {
    return (gr_lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Quaternions, as in math.h.
GR_INLINE gr_lanes4 gr_wquat_mul(gr_lanes4 a, gr_lanes4 b) {
    return (gr_lanes4){gr_wadd_scaled(gr_wadd_scaled(gr_wcross(a.v, b.v), b.v, a.w), a.v, b.w),
                       a.w * b.w - gr_wdot(a.v, b.v)};
}

GR_INLINE gr_lanes3 gr_wrotate(gr_lanes4 q, gr_lanes3 v) {
    gr_lanes3 twice = gr_wcross(gr_wadd(q.v, q.v), v);
    return gr_wadd(gr_wadd_scaled(v, twice, q.w), gr_wcross(q.v, twice));
}

// Columns.
typedef struct gr_lanes3x3 {
    gr_lanes3 x, y, z;
} gr_lanes3x3;

GR_INLINE gr_lanes3x3 gr_wmatrix_from_quat(gr_lanes4 q) {
    gr_lanes3 u = q.v;
    gr_lanes3 d = gr_wadd(u, u);
    return (gr_lanes3x3){{1.0f - d.y * u.y - d.z * u.z, d.x * u.y + d.z * q.w, d.x * u.z - d.y * q.w},
                         {d.x * u.y - d.z * q.w, 1.0f - d.x * u.x - d.z * u.z, d.y * u.z + d.x * q.w},
                         {d.x * u.z + d.y * q.w, d.y * u.z - d.x * q.w, 1.0f - d.x * u.x - d.y * u.y}};
}

GR_INLINE gr_lanes3 gr_wapply(const gr_lanes3x3 *m, gr_lanes3 v) {
    return gr_wadd_scaled(gr_wadd_scaled(gr_wscale(m->x, v.x), m->y, v.y), m->z, v.z);
}

GR_INLINE gr_lanes3 gr_wapply_transposed(const gr_lanes3x3 *m, gr_lanes3 v) {
    return (gr_lanes3){gr_wdot(m->x, v), gr_wdot(m->y, v), gr_wdot(m->z, v)};
}
