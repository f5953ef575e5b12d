// What a world needs of its simulation, beyond the public calls.
#pragma once

#include <grouser/physics.h>

// Has each tree built once, instead of growing body by body. For a simulation that has never had a body.
// Makes room for about so many; false if memory ran out. Until loading ends, queries find nothing and no step
// may be taken.
bool gr_begin_loading_bodies(gr_physics *physics, uint32_t expected_count);

// False if memory ran out, and then the simulation is only fit to be destroyed.
bool gr_end_loading_bodies(gr_physics *physics);

// Moves `body` on to the next awake body that has supports. Start with a zeroed id. False after the last.
bool gr_next_awake_rider(const gr_physics *physics, gr_body_id *body);
