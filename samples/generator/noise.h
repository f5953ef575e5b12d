// What procedural textures are made of.
#pragma once

#include "base/random.h"

static inline float lattice(uint64_t seed, uint32_t x, uint32_t y, uint32_t cells) {
    gr_random random = {seed ^ ((uint64_t)cells << 40 | (uint64_t)(y % cells) << 20 | x % cells)};
    return gr_random_between(&random, -1.0f, 1.0f);
}

// Smooth noise from -1 to 1 that tiles the unit square.
static inline float noise(uint64_t seed, gr_vec2 uv, uint32_t cells) {
    gr_vec2 at = gr_scale2(uv, (float)cells);
    uint32_t x = (uint32_t)at.x;
    uint32_t y = (uint32_t)at.y;
    gr_vec2 t = gr_v2(at.x - (float)x, at.y - (float)y);
    t = gr_v2(t.x * t.x * (3.0f - 2.0f * t.x), t.y * t.y * (3.0f - 2.0f * t.y));
    return gr_lerp(gr_lerp(lattice(seed, x, y, cells), lattice(seed, x + 1, y, cells), t.x),
                   gr_lerp(lattice(seed, x, y + 1, cells), lattice(seed, x + 1, y + 1, cells), t.x), t.y);
}

static inline float edge(float value, float at, float softness) {
    return gr_clamp((value - at) / softness + 0.5f, 0.0f, 1.0f);
}
