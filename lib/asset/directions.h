// Normals and tangents as a pack stores them.
#pragma once

#include <grouser/math.h>

// Directions lie on an octahedron that is unfolded into a square (Meyer and others, 2010).
enum { GR_OCTAHEDRAL_ONE = 127 };

typedef struct gr_folded_direction {
    int8_t u, v;
} gr_folded_direction;

// Zero becomes +Z.
static inline gr_folded_direction gr_fold_direction(gr_vec3 direction) {
    gr_vec3 size = gr_abs(direction);
    float sum = size.x + size.y + size.z;
    size = sum > 1e-30f && gr_finite(sum) ? gr_scale(size, GR_OCTAHEDRAL_ONE / sum) : gr_splat(0);
    int u = (int)(0.5f + (direction.z < 0 ? GR_OCTAHEDRAL_ONE - size.y : size.x));
    int v = (int)(0.5f + (direction.z < 0 ? GR_OCTAHEDRAL_ONE - size.x : size.y));
    return (gr_folded_direction){(int8_t)(direction.x < 0 ? -u : u), (int8_t)(direction.y < 0 ? -v : v)};
}

static inline gr_vec3 gr_unfold_direction(gr_folded_direction folded) {
    float x = folded.u;
    float y = folded.v;
    float z = GR_OCTAHEDRAL_ONE - fabsf(x) - fabsf(y);
    float under = 0.5f * (fabsf(z) - z);
    gr_vec3 direction = gr_v3(x - copysignf(under, x), y - copysignf(under, y), z);
    return gr_scale(direction, 1.0f / gr_length(direction));
}
