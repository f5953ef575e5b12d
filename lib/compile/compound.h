// The ways in which a model's compound collider gets its children.
#pragma once

#include "compile/stages.h"
#include "geometry/collider.h"

typedef GR_ARRAY(gr_compound_child) gr_children;

static inline uint32_t gr_hull_budget(const gr_compilation *job) {
    return job->settings->hull_vertices ? job->settings->hull_vertices : GR_DEFAULT_HULL_BUDGET;
}

// A hull for each node; or, if there is only one, for each of its loose pieces.
void gr_add_part_hulls(gr_compilation *job, const gr_joined_surface *surface, uint32_t budget,
                       gr_children *children);

// The model's rigid parts: what no joint turns, and then what each joint does. They share its positions.
gr_joined_surface *gr_split_at_joints(gr_arena *arena, const gr_model *model,
                                      const gr_joined_surface *surface);

// What the model file asks of a decomposition.
gr_decomposition_goal gr_decomposition_goal_for(const gr_compilation *job, const gr_joined_surface *surface);

// Decomposes each rigid part by itself.
void gr_add_decomposed_hulls(gr_compilation *job, const gr_joined_surface *surface,
                             gr_decomposition_goal goal, uint32_t most_for_a_joint, gr_children *children);

// The model file's box, sphere, capsule or hull, for what each joint turns and for the rest.
void gr_add_jointed_solids(gr_compilation *job, const gr_joined_surface *surface, gr_children *children);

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
