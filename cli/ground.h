// Drops an entity onto what is beneath it, for `grouser scene drop` and the editor.
#pragma once

#include <grouser/world.h>

#include "base/arena.h"

// The position, in its parent's space, at which the entity and its children first touch something when moved
// straight down, or up if they are sunk in it. False if there is nothing to stand on. Either way the entity
// is left out of its place, so the world is good for nothing more.
bool cli_find_rest(gr_arena *arena, gr_world *world, gr_entity entity, gr_vec3 *position);
