// What the physics benchmark needs of an engine, and the scenes that it describes to one. Every scene runs at
// 60 Hz with gravity 10. An engine keeps its own default solver settings.
#pragma once

#include <grouser/shape.h>

#define BENCH_STEP (1.0f / 60.0f)
#define BENCH_GRAVITY 10.0f

typedef struct bench_part {
    uint32_t shape; // an earlier one of the scene's, and convex
    gr_transform at;
} bench_part;

// A heightfield is square, centred and above zero, with its cell in size.x and its number of rows in size.y.
// It is also given as a mesh.
typedef struct bench_shape {
    gr_shape_type type;
    gr_vec3 size; // a box's half extents; or a radius in x, and half a capsule's upright segment in y
    const gr_vec3 *points; // of a hull or a mesh
    uint32_t point_count;
    const uint32_t *indices; // three for each triangle of a mesh
    uint32_t triangle_count;
    const bench_part *parts; // of a compound
    uint32_t part_count;
} bench_shape;

typedef struct bench_body {
    uint32_t shape;
    gr_motion motion;
    gr_transform at;
    gr_vec3 velocity, spin;
    float density, friction, restitution, rolling_resistance;
    bool aloof;  // it meets no other that is aloof
    bool bullet; // for an engine that must be told to sweep it against moving bodies too
    bool sensor;
    uint32_t step; // it is added before this one; bodies come in that order
} bench_body;

// A ball joint or a hinge, about the X axes of two frames. It is added with B, which comes after A.
typedef struct bench_joint {
    bool hinge;
    uint32_t a, b;
    gr_transform frame_a, frame_b;
    bool limited; // and then also sprung and stiff
    float lower, upper, swing;
    float frequency, damping_ratio, friction_torque;
} bench_joint;

typedef struct bench_scene {
    const bench_shape *shapes;
    const bench_body *bodies;
    const bench_joint *joints; // in the order of their B
    uint32_t shape_count, body_count, joint_count;
    bool sleep;
    bool fast;        // for an engine that must be told to sweep its bodies
    uint32_t threads; // peers use one
    bool counted;     // grouser counts its memory
    bool profile;     // grouser times its stages
    // If `orbit` is not zero, this kinematic body circles the Y axis at so many radians a second.
    uint32_t orbiter;
    float orbit;
} bench_scene;

typedef struct bench_engine {
    const char *name;
    void *(*create)(const bench_scene *scene); // makes the shapes, and no body
    void (*add_body)(void *world, uint32_t body);
    void (*add_joint)(void *world, uint32_t joint); // NULL if it has none
    void (*loaded)(void *world);                    // follows the first bodies; may be NULL
    void (*set_velocity)(void *world, uint32_t body, gr_vec3 velocity);
    void (*step)(void *world);
    gr_transform (*transform)(void *world, uint32_t body);
    void (*destroy)(void *world);
} bench_engine;
