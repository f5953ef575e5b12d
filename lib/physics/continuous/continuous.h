// Continuous collision: keeps a body from passing through another within a step.
//
// The solver moves each body along a path, and the path is then cut short at the first thing in its way. The
// body keeps its velocity, and the next step's contact deals with the impact. A body that is slow for its
// thickness is never swept. Sensors stop nothing; the next step tests them against each body's `trail`.
#pragma once

#include "collision/queries/queries.h"
#include "physics/state.h"

// A body is fast if its surface moves by more than this share of its thickness in a step.
#define GR_FAST_SHARE 0.5f

// A body is jammed if its centre is held within this share of its path. It overlaps something so deeply that
// the contact does not slow it, and it would hang there at full speed. So it keeps only this much of its
// spin, and of its speed toward that thing. A shell that glances off keeps the rest.
#define GR_JAMMED_SHARE 0.02f
#define GR_KEPT_IN_A_JAM 0.5f

// Well within the contact margin, so that the next step finds the contact.
static inline float gr_stopping_gap(const gr_body *body) { return 0.25f * gr_contact_margin(body); }

// static_impacts.c

// Whether B's centre, if it is there, is well clear of the planes of the pair's contacts.
bool gr_contacts_have_held(const gr_physics *physics, const gr_pair *pair, gr_vec3 center);

// Lifts a dynamic body's path a little off the static and kinematic surfaces that it slides along. It then
// passes over the rim of the next flush tile, and does not stop there.
void gr_lift_path(const gr_physics *physics, const gr_body *body, gr_path *path);

// Cuts a dynamic body's path short at the first static body. Returns whether it is jammed, and the direction
// of what jams it.
bool gr_stop_at_static_bodies(const gr_physics *physics, const gr_body *body, gr_path *path, gr_vec3 *toward);

// moving_impacts.c

// False if memory ran out.
bool gr_reserve_impacts(gr_physics *physics);

// Follows gr_solve: moves back the bodies that have gone into or through dynamic and kinematic ones.
void gr_stop_at_moving_bodies(gr_physics *physics);
