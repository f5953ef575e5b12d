// Part of lanes.h: four lanes on 64-bit ARM.
#pragma once

#include <arm_neon.h>

// NEON's own minimum and maximum treat NaN and the sign of zero differently from x86's.
GR_INLINE gr_lanes gr_lanes_min(gr_lanes a, gr_lanes b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
GR_INLINE gr_lanes gr_lanes_max(gr_lanes a, gr_lanes b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
GR_INLINE gr_lanes gr_lanes_sqrt(gr_lanes a) { return vsqrtq_f32(a); }

GR_INLINE gr_lanes4 gr_transpose_quads(gr_lanes a, gr_lanes b, gr_lanes c, gr_lanes d) {
    gr_lanes low_ac = vzip1q_f32(a, c);
    gr_lanes low_bd = vzip1q_f32(b, d);
    gr_lanes high_ac = vzip2q_f32(a, c);
    gr_lanes high_bd = vzip2q_f32(b, d);
    return (gr_lanes4){{vzip1q_f32(low_ac, low_bd), vzip2q_f32(low_ac, low_bd), vzip1q_f32(high_ac, high_bd)},
                       vzip2q_f32(high_ac, high_bd)};
}

GR_INLINE gr_lanes4 gr_gather(const void *field, size_t stride, const uint32_t *indices) {
    gr_lanes quads[4];
    for (int i = 0; i < 4; i++) {
        memcpy(&quads[i], (const char *)field + indices[i] * stride, sizeof quads[i]);
    }
    return gr_transpose_quads(quads[0], quads[1], quads[2], quads[3]);
}

GR_INLINE void gr_scatter(void *field, size_t stride, const uint32_t *indices, gr_lanes4 values) {
    gr_lanes4 turned = gr_transpose_quads(values.v.x, values.v.y, values.v.z, values.w);
    const gr_lanes quads[4] = {turned.v.x, turned.v.y, turned.v.z, turned.w};
    for (int i = 0; i < 4; i++) {
        memcpy((char *)field + indices[i] * stride, &quads[i], sizeof quads[i]);
    }
}
