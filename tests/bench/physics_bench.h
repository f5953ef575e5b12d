// The parts of the physics benchmark.
#pragma once

#include <grouser/physics.h>

#include "base/arena.h"
#include "base/random.h"
#include "physics_engine.h"

#include <time.h>

// physics_builder.c: makes scenes. Sizes of boxes are half extents.

typedef struct scene_builder {
    gr_arena *arena;
    gr_random random;
    GR_ARRAY(bench_shape) shapes;
    GR_ARRAY(bench_body) bodies;
    GR_ARRAY(bench_joint) joints;
    bench_scene settings;
    bench_body material; // what each new body starts as
} scene_builder;

// With density 1000, friction 0.6 and sleep on.
scene_builder begin_scene(gr_arena *arena);
bench_scene end_scene(const scene_builder *scene);

uint32_t add_shape(scene_builder *scene, bench_shape shape);
uint32_t box_shape(scene_builder *scene, gr_vec3 size);
uint32_t ball_shape(scene_builder *scene, float radius);
uint32_t capsule_shape(scene_builder *scene, float radius, float half_height);
uint32_t hull_shape(scene_builder *scene, const gr_vec3 *points, uint32_t count);
uint32_t compound_shape(scene_builder *scene, const bench_part *parts, uint32_t count);
// The hull of points on a Fibonacci spiral over a sphere.
uint32_t rock_shape(scene_builder *scene, uint32_t points, float radius);
// Upright, with its foot at the origin.
uint32_t prism_shape(scene_builder *scene, float height, float radius, uint32_t sides);
// A mesh of nx by nz cells, whose vertex (i, j) is where `vertex` says.
typedef gr_vec3 grid_vertex(float i, float j, float parameter);
uint32_t grid_shape(scene_builder *scene, uint32_t nx, uint32_t nz, grid_vertex *vertex, float parameter);

// The pointer lasts until the next body is added.
bench_body *place_body(scene_builder *scene, uint32_t shape, gr_motion motion, gr_vec3 position);
// A static box whose top is at y = 0.
void place_ground(scene_builder *scene, float half_width);
// Ground, and four walls around |x| <= size.x and |z| <= size.z that are 2 size.y tall.
void place_bin(scene_builder *scene, gr_vec3 size);

// Cell `index` of a lattice of unit pitch with nx by nz cells in each layer, centred in X and Z.
gr_vec3 lattice_cell(uint32_t index, uint32_t nx, uint32_t nz);
// Dynamic bodies on a lattice whose lowest layer is at height `floor`. The shapes take turns.
void place_lattice(scene_builder *scene, const uint32_t *shapes, uint32_t shape_count, uint32_t nx,
                   uint32_t nz, uint32_t layers, gr_vec3 pitch, float floor);

// physics_scenes.c

typedef struct scene_row {
    const char *name;
    uint32_t steps;
    void (*build)(scene_builder *scene, uint32_t parameter);
    uint32_t parameter;
    uint32_t untimed_steps; // they come first; a scene that has any is left out of the mean
} scene_row;

extern const scene_row scene_rows[];
extern const uint32_t scene_row_count;

// Ten layers of balls, boxes and rocks in a bin.
void build_pile_of(scene_builder *scene, uint32_t columns, uint32_t rows);
void build_junkyard(scene_builder *scene, uint32_t layers);

// physics_joint_scenes.c
void build_joint_grid(scene_builder *scene, uint32_t side);
void build_rain(scene_builder *scene, uint32_t side);
void build_ragdoll_piles(scene_builder *scene, uint32_t side);
void build_chains(scene_builder *scene, uint32_t side);

// physics_sample_scenes.c
void build_rounds_on_field(scene_builder *scene, uint32_t side);
void build_sensors(scene_builder *scene, uint32_t side);
void build_falling_boxes(scene_builder *scene, uint32_t layers);
void build_cups(scene_builder *scene, uint32_t side);
void build_explosion(scene_builder *scene, uint32_t side);

// physics_grouser.c

extern const bench_engine grouser_engine;
gr_physics *physics_of(const void *world);
size_t peak_bytes_of(const void *world);

// Ends the program unless the status is GR_OK.
void require(gr_status status);

// physics_race.c

typedef struct runner {
    const bench_engine *engine;
    const bench_scene *scene;
    void *world;
    uint32_t steps, bodies, joints; // so far
    double load_seconds;            // to add the first bodies
    double seconds;                 // in the timed steps
} runner;

double seconds_on(clockid_t clock);

runner start_runner(const bench_engine *engine, const bench_scene *scene);
void run_step(runner *run);

// The runners take turns of a few steps each, so that a change in the machine's load falls on all alike.
void race(runner *runners, uint32_t count, uint32_t steps, clockid_t clock);

// physics_scaling.c: grouser alone.
void measure_threads(void);
void measure_scaling(void);
void measure_large_scaling(void);

// physics_quality.c
void measure_quality(const bench_engine *engines, uint32_t count);
