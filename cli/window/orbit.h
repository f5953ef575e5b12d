// A camera that circles a point, or follows a vehicle from behind.
#pragma once

#include <grouser/render.h>

typedef struct cli_orbit {
    gr_vec3 target;
    float yaw, pitch, distance;
    float heading; // of what it follows, which `yaw` counts from
} cli_orbit;

// On an entity, or with no entity, on everything. It keeps its direction.
void cli_orbit_frame(cli_orbit *orbit, const gr_world *world, gr_entity subject, gr_frame_def frame);

// As `render` frames a scene, so that `pick` tells what a click will select.
void cli_orbit_reset(cli_orbit *orbit, const gr_world *world, gr_frame_def frame);

void cli_orbit_behind(cli_orbit *orbit, const gr_entity_view *vehicle);
void cli_orbit_follow(cli_orbit *orbit, const gr_world *world, gr_entity vehicle, float blend, float seconds);

// By a mouse's pixels and notches.
void cli_orbit_turn(cli_orbit *orbit, float right, float down);
void cli_orbit_pan(cli_orbit *orbit, const gr_frame_def *frame, float right, float down);
void cli_orbit_zoom(cli_orbit *orbit, float notches);

void cli_orbit_aim(const cli_orbit *orbit, const gr_world *world, gr_frame_def *frame);
