// What the physics benchmark needs of an engine. Every scene runs at 60 Hz with gravity 10 and friction 0.6.
#pragma once

#include <grouser/math.h>

#define BENCH_STEP (1.0f / 60.0f)
#define BENCH_GRAVITY 10.0f
#define BENCH_FRICTION 0.6f

enum { BENCH_HULL_POINTS = 16 };

typedef enum bench_shape { BENCH_BOX, BENCH_SPHERE, BENCH_HULL } bench_shape;

typedef struct bench_body {
    bench_shape shape;
    gr_vec3 half_extents; // a sphere's radius is the first
    gr_vec3 position, velocity;
    bool dynamic;
} bench_body;

typedef struct bench_scene {
    bench_body *bodies;
    uint32_t body_count;
    gr_vec3 hull[BENCH_HULL_POINTS];
    bool sleep;
    uint32_t threads; // peers use one
} bench_scene;

typedef struct bench_engine {
    const char *name;
    void *(*create)(const bench_scene *scene);
    void (*step)(void *world);
    gr_vec3 (*position)(void *world, uint32_t body);
    void (*destroy)(void *world);
} bench_engine;
