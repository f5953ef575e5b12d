// Two moving bodies over one step, as the larger sees the smaller.
#pragma once

#include "physics/continuous/continuous.h"

typedef struct gr_encounter {
    const gr_body *swept, *target;
    gr_path swept_path, target_path;
    // Their bounding balls overlap for `span` of the step, from `begin`. Seen from a target that turns, the
    // swept shape's path is curved, so that time is cut into pieces in which it counts as straight.
    float begin, span;
    uint32_t pieces;
} gr_encounter;

// False if the bodies never come near. The order of the two makes no difference.
bool gr_begin_encounter(const gr_physics *physics, uint32_t a, uint32_t b, gr_encounter *meeting);

// The share of the step after which they meet. It is 1 if they do not, or if the swept shape goes on by no
// more than `harmless` metres. `by_core` is set if it is its centre that must stop, and then it may turn on.
float gr_time_of_encounter(const gr_encounter *meeting, float harmless, bool *by_core);

// Where the swept shape is in the target's space.
gr_transform gr_encounter_pose(const gr_encounter *meeting, float time, bool by_core);

// The direction in the world from the swept shape's centre to what stops it at that time.
gr_vec3 gr_encounter_normal(const gr_encounter *meeting, float time);

// The path that a body has taken in this step.
gr_path gr_path_of_body(const gr_physics *physics, uint32_t index);
