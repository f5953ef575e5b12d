// What a player does to a vehicle, for any model at any rate of stepping. Unlike the proving ground, these
// start from rest, and come at things askew as well.
#pragma once

#include "tests/support/plain_tank.h"

// Flat ground, and the most that any tank on it has risen and tilted.
typedef struct drill {
    yard place;
    const gr_model *model;
    float length, height, top_speed; // of a track
    gr_aabb bounds;                  // of the collider, in rig space
    float rise, tilt;                // in track heights, and in degrees
} drill;

drill open_drill(gr_arena *arena, const gr_model *model, float rate);

// `heading` is in degrees to the left of -Z. With no throttle, it brakes.
yard_tank add_driver(drill *d, gr_vec3 position, float heading, float throttle);

// Time is in units of sqrt(track length / g). A usual tank takes 4 to reach top speed.
int steps_in(const drill *d, float time);
void run_drill(drill *d, float time);

typedef struct drill_result {
    float rise, tilt; // the rise is over the kerb, if there is one
    bool ended_well;  // it reached its speed, and then crossed the kerb, or was held by the wall or the twin
} drill_result;

enum { DRILL_KERBS = 6, DRILL_MEETINGS = 6 };

// At top speed, but for one of the meetings, which is a crawl.
drill_result hit_kerb(gr_arena *arena, const gr_model *model, float rate, int kind);
drill_result hit_wall(gr_arena *arena, const gr_model *model, float rate);
drill_result meet_twin(gr_arena *arena, const gr_model *model, float rate, int kind);

// The highest speed of the light boxes that it drives into at half throttle, over its own. Infinite if they
// stop it.
float scatter_debris(gr_arena *arena, const gr_model *model, float rate);

typedef struct debris_result {
    float depth;   // the furthest that the box was ever inside the hull, in track heights
    float speed;   // the box's highest, over the vehicle's
    float carried; // how far it was moved, in track lengths
} debris_result;

// Drives at half throttle into one light cube on its centre line, whose side is `size` track heights.
debris_result meet_box(gr_arena *arena, const gr_model *model, float rate, float size);

// How much lower it stands on a plate of a ten-thousandth of its mass than on firm ground, in track heights.
// Infinite if it does not fall asleep there.
float park_on_plate(gr_arena *arena, const gr_model *model, float rate);

// The worst of each of those, at 30, 60 and 144 Hz.
typedef struct drill_sheet {
    drill_result kerb, wall, twin;
    float debris, plate;
} drill_sheet;

drill_sheet run_every_drill(gr_arena *parent, const gr_model *model);

// The limits that docs/vehicles.md states.
bool passes_drills(const drill_sheet *sheet);
