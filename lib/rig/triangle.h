// Measures of one triangle.
#pragma once

#include <grouser/math.h>

static inline gr_vec3 gr_triangle_middle(const gr_vec3 corners[3]) {
    return gr_scale(gr_add(gr_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
}

// Along the normal, and as long as the triangle's area.
static inline gr_vec3 gr_triangle_area(const gr_vec3 corners[3]) {
    return gr_scale(gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0])), 0.5f);
}
