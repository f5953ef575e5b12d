// The hull as a body in grouser's physics, and the steps that push it:
//
//   drive.c       reads the hull, casts the rays, and runs the other two
//   drivetrain.c  the tracks' speeds, and the force that the engine has for each
//   springs.c     the running gear's contacts as the solver's supports
#pragma once

#include "vehicle/gear.h"

typedef struct gr_hull_body {
    const gr_physics *physics;
    gr_query_filter filter; // it ignores the hull
    gr_transform pose;      // of rig space
    gr_ground_trail *trail;
    bool kinematic;
    float mass;
    gr_vec3 center;  // of mass, in rig space and the rig's units
    gr_mat3 inertia; // about that, in model space
} gr_hull_body;

// The hull's velocity over the ground at a point.
static inline gr_vec3 gr_slip_at(const gr_hull_body *hull, gr_body_id ground, gr_vec3 point) {
    return gr_sub(gr_body_velocity_at(hull->physics, hull->filter.ignore, point),
                  gr_body_velocity_at(hull->physics, ground, point));
}

// Before a step: sets the tracks' speeds, then `supports`, and then how hard each of those may drive.
void gr_govern_tracks(gr_vehicle *vehicle, const gr_hull_body *hull, float dt);
void gr_place_supports(const gr_vehicle *vehicle, const gr_hull_body *hull, float dt, gr_support *supports);
void gr_power_supports(const gr_vehicle *vehicle, const gr_hull_body *hull, gr_support *supports);

// After it: takes in the supports' results, and slows a track that the engine could not keep up.
void gr_load_tracks(gr_vehicle *vehicle, const gr_hull_body *hull, const gr_support *results);
