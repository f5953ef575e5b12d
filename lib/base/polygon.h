// Measurements of a triangle, and of a closed polygon in the plane.
#pragma once

#include <grouser/math.h>

static inline gr_vec3 gr_triangle_middle(const gr_vec3 corners[3]) {
    return gr_scale(gr_add(gr_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
}

static inline gr_aabb gr_triangle_box(const gr_vec3 corners[3]) {
    return gr_aabb_between(gr_min3(corners[0], gr_min3(corners[1], corners[2])),
                           gr_max3(corners[0], gr_max3(corners[1], corners[2])));
}

// Along the normal, and as long as the triangle's area.
static inline gr_vec3 gr_triangle_area(const gr_vec3 corners[3]) {
    return gr_scale(gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0])), 0.5f);
}

static inline float gr_distance_to_segment(gr_vec2 point, gr_vec2 a, gr_vec2 b) {
    gr_vec2 edge = gr_sub2(b, a);
    float t = gr_dot2(gr_sub2(point, a), edge) / gr_max(gr_dot2(edge, edge), FLT_MIN);
    return gr_distance2(point, gr_lerp2(a, b, gr_clamp(t, 0.0f, 1.0f)));
}

static inline float gr_loop_length(const gr_vec2 *points, uint32_t count) {
    float length = 0.0f;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        length += gr_distance2(points[before], points[i]);
    }
    return length;
}

// How far inside the loop a point is; negative outside.
static inline float gr_depth_in_loop(const gr_vec2 *points, uint32_t count, gr_vec2 point) {
    float distance = FLT_MAX;
    bool inside = false;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        gr_vec2 a = points[before];
        gr_vec2 b = points[i];
        distance = gr_min(distance, gr_distance_to_segment(point, a, b));
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < gr_lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y))) {
            inside = !inside;
        }
    }
    return inside ? distance : -distance;
}
