// What the tank benchmark needs of an engine. Each brings its own tank of 18 wheels, about 6.4 m long, and
// steps at 60 Hz with gravity 10.
#pragma once

#include <grouser/math.h>

typedef struct tank_ground {
    const gr_vec3 *vertices;
    const uint32_t *indices; // three for each triangle
    uint32_t vertex_count, triangle_count;
    gr_aabb kerb; // none if it has no height
} tank_ground;

typedef struct tank_engine {
    const char *name;
    void *(*create)(const tank_ground *ground);
    // It faces -Z with its tracks at `position`, and drives at full throttle up to `speed`; or up to its own
    // top speed, if that is zero.
    void (*add_tank)(void *world, gr_vec3 position, float speed);
    void (*step)(void *world);
    gr_transform (*transform)(void *world, uint32_t tank); // of the hull
    void (*destroy)(void *world);
} tank_engine;
