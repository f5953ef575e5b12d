// Part of lanes.h: SSE2, AVX2 and AVX-512. A wide register is a row of quads, and shuffles work within each
// quad, so one 4 x 4 transposition serves every width.
#pragma once

#if GR_LANES == 4
#include <emmintrin.h>
#define GR_X86(name) _mm_##name##_ps
#elif GR_LANES == 8
#include <immintrin.h>
#define GR_X86(name) _mm256_##name##_ps
#else
#include <immintrin.h>
#define GR_X86(name) _mm512_##name##_ps
#endif

GR_INLINE gr_lanes gr_lanes_min(gr_lanes a, gr_lanes b) { return GR_X86(min)(a, b); }
GR_INLINE gr_lanes gr_lanes_max(gr_lanes a, gr_lanes b) { return GR_X86(max)(a, b); }
GR_INLINE gr_lanes gr_lanes_sqrt(gr_lanes a) { return GR_X86(sqrt)(a); }

GR_INLINE gr_lanes4 gr_transpose_quads(gr_lanes a, gr_lanes b, gr_lanes c, gr_lanes d) {
    enum { LOW_HALVES = 0x44, HIGH_HALVES = 0xee };
    gr_lanes low_ab = GR_X86(unpacklo)(a, b);
    gr_lanes low_cd = GR_X86(unpacklo)(c, d);
    gr_lanes high_ab = GR_X86(unpackhi)(a, b);
    gr_lanes high_cd = GR_X86(unpackhi)(c, d);
    return (gr_lanes4){{GR_X86(shuffle)(low_ab, low_cd, LOW_HALVES),
                        GR_X86(shuffle)(low_ab, low_cd, HIGH_HALVES),
                        GR_X86(shuffle)(high_ab, high_cd, LOW_HALVES)},
                       GR_X86(shuffle)(high_ab, high_cd, HIGH_HALVES)};
}

GR_INLINE __m128 gr_load_quad(const void *field, size_t offset) {
    return _mm_loadu_ps((const float *)((const char *)field + offset));
}

GR_INLINE void gr_store_quad(void *field, size_t offset, __m128 quad) {
    _mm_storeu_ps((float *)((char *)field + offset), quad);
}

// The quads of every fourth index.
GR_INLINE gr_lanes gr_load_quads(const void *field, size_t stride, const uint32_t *indices) {
    __m128 first = gr_load_quad(field, indices[0] * stride);
#if GR_LANES == 4
    return first;
#elif GR_LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), gr_load_quad(field, indices[4] * stride), 1);
#else
    __m512 quads = _mm512_castps128_ps512(first);
    quads = _mm512_insertf32x4(quads, gr_load_quad(field, indices[4] * stride), 1);
    quads = _mm512_insertf32x4(quads, gr_load_quad(field, indices[8] * stride), 2);
    return _mm512_insertf32x4(quads, gr_load_quad(field, indices[12] * stride), 3);
#endif
}

GR_INLINE void gr_store_quads(void *field, size_t stride, const uint32_t *indices, gr_lanes quads) {
#if GR_LANES == 4
    gr_store_quad(field, indices[0] * stride, quads);
#elif GR_LANES == 8
    gr_store_quad(field, indices[0] * stride, _mm256_castps256_ps128(quads));
    gr_store_quad(field, indices[4] * stride, _mm256_extractf128_ps(quads, 1));
#else
    gr_store_quad(field, indices[0] * stride, _mm512_castps512_ps128(quads));
    gr_store_quad(field, indices[4] * stride, _mm512_extractf32x4_ps(quads, 1));
    gr_store_quad(field, indices[8] * stride, _mm512_extractf32x4_ps(quads, 2));
    gr_store_quad(field, indices[12] * stride, _mm512_extractf32x4_ps(quads, 3));
#endif
}

GR_INLINE gr_lanes4 gr_gather(const void *field, size_t stride, const uint32_t *indices) {
    return gr_transpose_quads(
        gr_load_quads(field, stride, indices), gr_load_quads(field, stride, indices + 1),
        gr_load_quads(field, stride, indices + 2), gr_load_quads(field, stride, indices + 3));
}

GR_INLINE void gr_scatter(void *field, size_t stride, const uint32_t *indices, gr_lanes4 values) {
    gr_lanes4 turned = gr_transpose_quads(values.v.x, values.v.y, values.v.z, values.w);
    gr_store_quads(field, stride, indices, turned.v.x);
    gr_store_quads(field, stride, indices + 1, turned.v.y);
    gr_store_quads(field, stride, indices + 2, turned.v.z);
    gr_store_quads(field, stride, indices + 3, turned.w);
}
