// Creating a scene's bodies all at once, so that each tree is built once instead of growing body by body.
#pragma once

#include <grouser/physics.h>

// For a simulation that has never had a body. Makes room for about so many; false if memory ran out.
// Until loading ends, queries find nothing and no step may be taken.
bool gr_begin_loading_bodies(gr_physics *physics, uint32_t expected_count);

// False if memory ran out, and then the simulation is only fit to be destroyed.
bool gr_end_loading_bodies(gr_physics *physics);
