// The parts of a tank, each made in a file of its own.
#pragma once

#include "shapes.h"

// A wheel in the side view, with x = Z.
typedef struct tank_circle {
    gr_wheel_role role;
    gr_vec2 center;
    float radius; // to the belt's inner face
} tank_circle;

// One side's running gear.
typedef struct tank_gear {
    float x;
    tank_circle wheels[TANK_MAX_WHEELS]; // in the order that the track meets them, from the idler
    uint32_t wheel_count;
    float inner, outer;     // the belt's thickness either side of its path
    GR_ARRAY(gr_vec2) path; // closed, and counter-clockwise
    float top;              // the highest point of the track
} tank_gear;

// layout.c. `side` is -1 for the left and 1 for the right, and `z` is where the gear's middle is.
tank_gear tank_lay_out_gear(gr_arena *arena, const tank_plan *plan, float side, float z);

// track.c
void tank_add_track(tank_shop *shop, const tank_plan *plan, const tank_gear *gear);

// wheels.c. Returns the wheel's outermost radius.
float tank_add_wheel(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, uint32_t index);

// body.c. `deck` is the height of the fenders.
void tank_add_body(tank_shop *shop, const tank_plan *plan, float deck);

// turrets.c. Any but the sample's.
void tank_add_odd_turret(tank_shop *shop, const tank_plan *plan, float deck);

// odd_parts.c

// A pair of tyres with loose lugs, on the ground.
void tank_add_axle(tank_shop *shop, const tank_plan *plan, float z, float radius);

// Returns its pivot.
gr_vec3 tank_add_arm(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, const tank_circle *wheel);

// A road wheel that shares vertices with the next, or with a bar that leads to it.
void tank_add_welded_wheel(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, uint32_t index);

// Both tracks and the belly between them, as one surface.
void tank_add_welded_hull(tank_shop *shop, const tank_plan *plan, const tank_gear *gear);

// Any body but those that body.c makes.
void tank_add_odd_body(tank_shop *shop, const tank_plan *plan, float deck);

// tank.c. All that the shop has made, with no materials yet.
gr_model tank_gather_model(gr_arena *arena, const tank_shop *shop);

// paint.c
void tank_add_materials(gr_arena *arena, const tank_plan *plan, gr_model *model);
