// Turning a whole model, so that quarter turns lose no bits.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"
#include "rig/hints.h"

// The signed coordinate axis that is nearest to a direction.
gr_vec3 gr_nearest_axis(gr_vec3 direction);

// "x", "-y" and so on, for the nearest axis.
const char *gr_axis_name(gr_vec3 direction);

// The turn that takes a signed coordinate axis to +Y. It is about X, unless `up` lies along X.
gr_mat3 gr_turn_up(gr_vec3 up);

// Turns the nodes and the nearest level of a model, then shifts them. Links stay in link space. What the
// model pointed to is left as it was, so a copy of it may be moved.
void gr_move_model(gr_arena *arena, gr_model *model, gr_mat3 turn, gr_vec3 shift);

// Whether the hints have any place or side, and so depend on which end is the front.
bool gr_hints_have_places(const gr_rig_hints *hints);

// A copy of the hints whose places and sides mean the same when they are measured from the other end.
gr_rig_hints *gr_reverse_hints(gr_arena *arena, const gr_rig_hints *hints);
