// Part of lanes.h: any width, on any processor.
#pragma once

GR_INLINE gr_lanes gr_lanes_min(gr_lanes a, gr_lanes b) {
    for (int i = 0; i < GR_LANES; i++) {
        a[i] = gr_min(a[i], b[i]);
    }
    return a;
}

GR_INLINE gr_lanes gr_lanes_max(gr_lanes a, gr_lanes b) {
    for (int i = 0; i < GR_LANES; i++) {
        a[i] = gr_max(a[i], b[i]);
    }
    return a;
}

GR_INLINE gr_lanes gr_lanes_sqrt(gr_lanes a) {
    for (int i = 0; i < GR_LANES; i++) {
        a[i] = sqrtf(a[i]);
    }
    return a;
}

GR_INLINE gr_lanes4 gr_gather(const void *field, size_t stride, const uint32_t *indices) {
    gr_lanes4 values = {0};
    for (int i = 0; i < GR_LANES; i++) {
        gr_vec4 quad;
        memcpy(&quad, (const char *)field + indices[i] * stride, sizeof quad);
        values.v.x[i] = quad.x;
        values.v.y[i] = quad.y;
        values.v.z[i] = quad.z;
        values.w[i] = quad.w;
    }
    return values;
}

GR_INLINE void gr_scatter(void *field, size_t stride, const uint32_t *indices, gr_lanes4 values) {
    for (int i = 0; i < GR_LANES; i++) {
        gr_vec4 quad = {values.v.x[i], values.v.y[i], values.v.z[i], values.w[i]};
        memcpy((char *)field + indices[i] * stride, &quad, sizeof quad);
    }
}
