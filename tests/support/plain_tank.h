// A vehicle whose rig is written out by hand, so that tests of the runtime do not depend on the rigger.
#pragma once

#include <grouser/vehicle.h>

#include "base/arena.h"

// A track's wheels, front to back.
enum { PLAIN_SPROCKET = 0, PLAIN_FIRST_ROAD = 1, PLAIN_LAST_ROAD = 7, PLAIN_IDLER = 8, PLAIN_WHEELS = 9 };

// Tracks of that length, with a front sprocket, and a box for a hull. Model space is rig space.
gr_model *plain_tank(gr_arena *arena, float length);

// Puts each road wheel on an arm that trails from a pivot ahead of it.
void give_arms(gr_model *tank);

// Adds two tyres that steer, ahead of the tracks, with the weight to match.
void give_tyres(gr_arena *arena, gr_model *tank);

// The same hull on four tracks of less than half the length.
gr_model *four_track_tank(gr_arena *arena, float length);

// The same hull on tracks with 50 wheels and 173 chain points each.
gr_model *intricate_tank(gr_arena *arena, float length);

// A physics world with vehicles in it. All of it goes with the arena.
typedef struct yard {
    gr_arena *arena;
    gr_physics *physics;
    float dt; // a sixtieth of a second at first
    GR_ARRAY(struct yard_tank {
        gr_vehicle *vehicle;
        gr_body_id hull;
        const gr_rig *rig;
    })
    tanks;
    GR_ARRAY(gr_fleet_member) fleet; // the same, as they are stepped
} yard;

typedef struct yard_tank yard_tank;

yard open_yard(gr_arena *arena);
gr_body_id add_block(yard *place, gr_motion motion, gr_vec3 size, gr_transform at);
yard_tank add_tank(yard *place, const gr_model *model, gr_transform at, float scale);

void run_yard(yard *place, float seconds);
