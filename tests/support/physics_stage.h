// A simulation for tests to put bodies in, with gravity 10 and steps of 1/60 s.
#pragma once

#include <grouser/physics.h>

#include "tests/support/test.h"

#define STAGE_GRAVITY 10.0f
#define STAGE_STEP (1.0f / 60.0f)

gr_physics_def stage_def(void);

// Lasts as long as the arena. A NULL definition means stage_def's.
gr_physics *new_stage(gr_arena *arena, const gr_physics_def *def);
gr_physics *new_sleepless_stage(gr_arena *arena);
gr_physics *new_weightless_stage(gr_arena *arena); // and sleepless

gr_body_def box_def(gr_motion motion, gr_vec3 half_extents);
gr_body_def cube_def(float size); // dynamic, as is a ball
gr_body_def ball_def(float radius);

gr_body_id add_body(gr_physics *physics, gr_body_def def, gr_vec3 position);
gr_body_id add_turned_body(gr_physics *physics, gr_body_def def, gr_vec3 position, gr_quat rotation);

gr_body_id add_weighed_box(gr_physics *physics, gr_vec3 half_extents, float mass, gr_vec3 position);

gr_constraint_id add_constraint(gr_physics *physics, gr_constraint_def def);
gr_constraint_state state_of(const gr_physics *physics, gr_constraint_id constraint);

// Each type in turn by `number`, midway between two bodies, with and without each of its features.
gr_constraint_def assorted_constraint(const gr_physics *physics, uint32_t number, gr_body_id a, gr_body_id b);

// A static box whose top is at y = 0.
gr_body_id add_ground(gr_physics *physics);

// A square mesh or heightfield of 1 m cells, centred on the origin, whose hills rise to about `height`.
gr_body_def terrain_def(gr_arena *arena, gr_shape_type type, uint32_t cells, float height);

// A dynamic sphere, capsule, box, hull or compound, in turn by `number`, about a metre across.
gr_body_def assorted_def(gr_arena *arena, uint32_t number);

// Terrain, a sensor, a turning kinematic paddle, and `count` assorted bodies of all materials that fall on
// them, some in jointed rows. Body i has user value i, and `shapes[i]` if that is not NULL; there are count +
// JUMBLE_FIXTURES.
enum { JUMBLE_FIXTURES = 3 };
void add_jumble(gr_arena *arena, gr_physics *physics, uint32_t count, gr_shape *shapes);

void run_steps(gr_physics *physics, uint32_t steps);
void launch(gr_physics *physics, gr_body_id body, gr_vec3 velocity);
gr_vec3 position_of(const gr_physics *physics, gr_body_id body);
