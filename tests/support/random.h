// Seeded points, directions and rotations.
#pragma once

#include "base/random.h"

// A point in the cube from -reach to reach.
static inline gr_vec3 gr_random_point(gr_random *random, float reach) {
    float x = gr_random_between(random, -reach, reach);
    float y = gr_random_between(random, -reach, reach);
    return gr_v3(x, y, gr_random_between(random, -reach, reach));
}

static inline gr_vec3 gr_random_direction(gr_random *random) {
    float z = gr_random_between(random, -1.0f, 1.0f);
    float angle = gr_random_between(random, -GR_PI, GR_PI);
    float ring = sqrtf(1.0f - z * z);
    return gr_v3(ring * gr_cos(angle), ring * gr_sin(angle), z);
}

static inline gr_quat gr_random_rotation(gr_random *random) {
    gr_vec3 axis = gr_random_direction(random);
    return gr_quat_from_axis_angle(axis, gr_random_between(random, -GR_PI, GR_PI));
}
