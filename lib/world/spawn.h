// Making entities from what a scene says of them.
#pragma once

#include "world/state.h"

// The definition's `what` and `motion` are not read.
gr_status gr_spawn_prefab(gr_world *world, gr_origin origin, const gr_prefab *prefab, const gr_spawn_def *def,
                          gr_entity *spawned, gr_error *error);
