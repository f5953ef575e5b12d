// Four floats side by side, in the compiler's own vectors: SSE2 on x86, NEON on ARM, scalar code elsewhere.
// Each lane does plain IEEE arithmetic, so all three give the same bits.
//
// This is for data that comes in fours, such as a node's children. Code that runs at any width uses lanes.h.
#pragma once

#include <grouser/math.h>

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float gr_float4 __attribute__((vector_size(16)));
typedef int32_t gr_int4 __attribute__((vector_size(16)));

typedef struct gr_vec3x4 {
    gr_float4 x, y, z;
} gr_vec3x4;

static inline gr_float4 gr_splat4(float a) { return (gr_float4){a, a, a, a}; }

static inline gr_vec3x4 gr_splat_vector(gr_vec3 v) {
    return (gr_vec3x4){gr_splat4(v.x), gr_splat4(v.y), gr_splat4(v.z)};
}
static inline gr_float4 gr_float4_of(gr_vec3 v) { return (gr_float4){v.x, v.y, v.z, 0.0f}; }
static inline gr_vec3 gr_vec3_of(gr_float4 v) { return gr_v3(v[0], v[1], v[2]); }
// Y, Z and X in place of X, Y and Z.
static inline gr_float4 gr_next_lanes(gr_float4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); }
static inline gr_float4 gr_abs4(gr_float4 a) { return (gr_float4)((gr_int4)a & INT32_MAX); }

static inline gr_float4 gr_load4(const void *floats) {
    gr_float4 lanes;
    memcpy(&lanes, floats, sizeof lanes);
    return lanes;
}

static inline gr_int4 gr_select4(gr_int4 mask, gr_int4 yes, gr_int4 no) {
    return (mask & yes) | (~mask & no);
}

#ifdef __SSE2__

static inline gr_float4 gr_min4(gr_float4 a, gr_float4 b) { return _mm_min_ps(a, b); }
static inline gr_float4 gr_max4(gr_float4 a, gr_float4 b) { return _mm_max_ps(a, b); }
static inline uint32_t gr_mask_bits(gr_int4 mask) { return (uint32_t)_mm_movemask_ps((gr_float4)mask); }

static inline gr_float4 gr_sqrt4(gr_float4 a) { return _mm_sqrt_ps(a); }

static inline gr_float4 gr_widen4(const uint16_t *values) {
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadl_epi64((const void *)values), _mm_setzero_si128()));
}

#else

static inline gr_float4 gr_min4(gr_float4 a, gr_float4 b) {
    return (gr_float4)gr_select4(a < b, (gr_int4)a, (gr_int4)b);
}
static inline gr_float4 gr_max4(gr_float4 a, gr_float4 b) {
    return (gr_float4)gr_select4(a > b, (gr_int4)a, (gr_int4)b);
}

static inline uint32_t gr_mask_bits(gr_int4 mask) {
    gr_int4 bits = mask & (gr_int4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static inline gr_float4 gr_sqrt4(gr_float4 a) {
    return (gr_float4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

static inline gr_float4 gr_widen4(const uint16_t *values) {
    return __builtin_convertvector((gr_int4){values[0], values[1], values[2], values[3]}, gr_float4);
}

#endif

static inline gr_float4 gr_dot4(gr_vec3x4 a, gr_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline gr_float4 gr_pick4(gr_int4 mask, gr_float4 yes, gr_float4 no) {
    return (gr_float4)gr_select4(mask, (gr_int4)yes, (gr_int4)no);
}

static inline gr_float4 gr_clamp4(gr_float4 a, gr_float4 low, gr_float4 high) {
    return gr_min4(gr_max4(a, low), high);
}

static inline gr_float4 gr_least_of(gr_float4 a, gr_float4 b, gr_float4 c) {
    return gr_min4(a, gr_min4(b, c));
}
static inline gr_float4 gr_most_of(gr_float4 a, gr_float4 b, gr_float4 c) {
    return gr_max4(a, gr_max4(b, c));
}

// Negates the lanes of `a` in which `sign` is negative.
static inline gr_float4 gr_times_sign4(gr_float4 a, gr_float4 sign) {
    return (gr_float4)((gr_int4)a ^ ((gr_int4)sign & INT32_MIN));
}

// One over a speed. It stays finite, which keeps zero times infinity out of a slab test.
static inline gr_float4 gr_slowness4(gr_float4 speed) {
    return gr_times_sign4(1.0f / gr_max4(gr_abs4(speed), gr_splat4(1e-20f)), speed);
}

// Four vectors at once

// The vector in the first three lanes, four times.
static inline gr_vec3x4 gr_splat_lanes(gr_float4 v) {
    return (gr_vec3x4){gr_splat4(v[0]), gr_splat4(v[1]), gr_splat4(v[2])};
}

static inline gr_vec3 gr_lane_x4(const gr_vec3x4 *a, int lane) {
    return gr_v3(a->x[lane], a->y[lane], a->z[lane]);
}

static inline gr_vec3x4 gr_add_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline gr_vec3x4 gr_sub_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline gr_vec3x4 gr_mul_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline gr_vec3x4 gr_scale_x4(gr_vec3x4 a, gr_float4 s) {
    return (gr_vec3x4){a.x * s, a.y * s, a.z * s};
}
static inline gr_float4 gr_dot_x4(gr_vec3x4 a, gr_vec3x4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline gr_vec3x4 gr_min_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){gr_min4(a.x, b.x), gr_min4(a.y, b.y), gr_min4(a.z, b.z)};
}

static inline gr_vec3x4 gr_max_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){gr_max4(a.x, b.x), gr_max4(a.y, b.y), gr_max4(a.z, b.z)};
}

static inline gr_vec3x4 gr_cross_x4(gr_vec3x4 a, gr_vec3x4 b) {
    return (gr_vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero stays zero.
static inline gr_vec3x4 gr_normalize_x4(gr_vec3x4 a) {
    return gr_scale_x4(a, 1.0f / gr_sqrt4(gr_max4(gr_dot_x4(a, a), gr_splat4(FLT_MIN))));
}

// Four vectors from anywhere in memory.
static inline gr_vec3x4 gr_gather_vectors(const gr_vec3 *const p[4]) {
    typedef uint64_t pairs __attribute__((vector_size(16)));
    uint64_t xy[4];
    uint64_t yz[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        memcpy(&xy[i], p[i], sizeof xy[i]);
        memcpy(&yz[i], (const char *)p[i] + sizeof(float), sizeof yz[i]);
    }
    gr_float4 xy01 = (gr_float4)(pairs){xy[0], xy[1]};
    gr_float4 xy23 = (gr_float4)(pairs){xy[2], xy[3]};
    return (gr_vec3x4){__builtin_shufflevector(xy01, xy23, 0, 2, 4, 6),
                       __builtin_shufflevector(xy01, xy23, 1, 3, 5, 7),
                       __builtin_shufflevector((gr_float4)(pairs){yz[0], yz[1]},
                                               (gr_float4)(pairs){yz[2], yz[3]}, 1, 3, 5, 7)};
}

// Four vectors that follow each other in memory.
static inline gr_vec3x4 gr_load_vectors(const gr_vec3 *vectors) {
    const char *bytes = (const char *)vectors;
    gr_float4 a = gr_load4(bytes);
    gr_float4 b = gr_load4(bytes + sizeof a);
    gr_float4 c = gr_load4(bytes + 2 * sizeof a);
    gr_float4 early = __builtin_shufflevector(a, b, 1, 2, 4, 5);
    gr_float4 late = __builtin_shufflevector(b, c, 2, 3, 5, 6);
    return (gr_vec3x4){__builtin_shufflevector(a, late, 0, 3, 4, 6),
                       __builtin_shufflevector(early, late, 0, 2, 5, 7),
                       __builtin_shufflevector(early, c, 1, 3, 4, 7)};
}

typedef struct gr_plane4 {
    gr_vec3x4 normal;
    gr_float4 offset;
} gr_plane4;

// Four planes that follow each other in memory.
static inline gr_plane4 gr_load_planes(const gr_plane *planes) {
    gr_float4 xy01 = __builtin_shufflevector(gr_load4(planes), gr_load4(planes + 1), 0, 4, 1, 5);
    gr_float4 zw01 = __builtin_shufflevector(gr_load4(planes), gr_load4(planes + 1), 2, 6, 3, 7);
    gr_float4 xy23 = __builtin_shufflevector(gr_load4(planes + 2), gr_load4(planes + 3), 0, 4, 1, 5);
    gr_float4 zw23 = __builtin_shufflevector(gr_load4(planes + 2), gr_load4(planes + 3), 2, 6, 3, 7);
    return (gr_plane4){{__builtin_shufflevector(xy01, xy23, 0, 1, 4, 5),
                        __builtin_shufflevector(xy01, xy23, 2, 3, 6, 7),
                        __builtin_shufflevector(zw01, zw23, 0, 1, 4, 5)},
                       __builtin_shufflevector(zw01, zw23, 2, 3, 6, 7)};
}

// How far a point lies in front of each of four such planes.
static inline gr_float4 gr_plane_distances(const gr_plane *planes, gr_vec3 point) {
    gr_plane4 four = gr_load_planes(planes);
    return gr_dot4(four.normal, point) - four.offset;
}

// The largest value, in every lane.
static inline gr_float4 gr_top4(gr_float4 values) {
    gr_float4 top = gr_max4(values, __builtin_shufflevector(values, values, 1, 0, 3, 2));
    return gr_max4(top, __builtin_shufflevector(top, top, 2, 3, 0, 1));
}

// The box around four boxes, moved by `shift`.
static inline gr_aabb gr_aabb_of_lanes(gr_vec3x4 low, gr_vec3x4 high, gr_vec3 shift) {
    return gr_aabb_between(gr_sub(shift, gr_v3(gr_top4(-low.x)[0], gr_top4(-low.y)[0], gr_top4(-low.z)[0])),
                           gr_add(shift, gr_v3(gr_top4(high.x)[0], gr_top4(high.y)[0], gr_top4(high.z)[0])));
}

// The first lane that holds the largest value.
static inline int gr_largest_lane(gr_float4 values) {
    return __builtin_ctz(gr_mask_bits(values == gr_top4(values)) | 8);
}
