// How far a point is from a triangle.
#pragma once

#include "base/polygon.h"

static inline float gr_squared_distance_to_edge(gr_vec3 offset, gr_vec3 edge) {
    float t = gr_clamp(gr_dot(offset, edge) / gr_max(gr_length_squared(edge), FLT_MIN), 0.0f, 1.0f);
    return gr_length_squared(gr_add_scaled(offset, edge, -t));
}

static inline float gr_distance_to_triangle(gr_vec3 point, const gr_vec3 corners[3]) {
    gr_vec3 normal = gr_normalize(gr_triangle_area(corners));
    float least = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        gr_vec3 edge = gr_sub(corners[(i + 1) % 3], corners[i]);
        gr_vec3 offset = gr_sub(point, corners[i]);
        if (gr_dot(gr_cross(edge, offset), normal) <= 0.0f) {
            least = gr_min(least, gr_squared_distance_to_edge(offset, edge));
        }
    }
    return least < FLT_MAX ? sqrtf(least) : fabsf(gr_dot(gr_sub(point, corners[0]), normal));
}
