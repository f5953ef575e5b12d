// The ways in which a model's compound collider gets its children.
#pragma once

#include "compile/stages.h"

typedef GR_ARRAY(gr_compound_child) gr_children;

// A hull for each node; or, if there is only one, for each of its loose pieces.
void gr_add_part_hulls(gr_compilation *job, const gr_joined_surface *surface, uint32_t budget,
                       gr_children *children);

// A hull for what each joint turns, and up to `chunks` for the rest.
void gr_add_jointed_hulls(gr_compilation *job, const gr_joined_surface *surface, uint32_t budget,
                          uint32_t chunks, gr_children *children);

// The colliders that the artist made.
void gr_add_authored_shapes(gr_compilation *job, gr_children *children);

// A vehicle's hulls: of all but its running gear, and of each track.
void gr_add_body_hulls(gr_compilation *job, gr_children *children);
void gr_add_track_hulls(gr_compilation *job, gr_children *children);

// A vehicle rides on its wheels' springs, so its hulls must leave them room to travel.
void gr_raise_off_ground(gr_compilation *job, gr_children *children);

// Real vehicles are heavy at the bottom, so the centre of mass is drawn down and in between the wheels.
// The rig notes by how much.
void gr_ballast(gr_rig *rig, gr_mass *mass);
