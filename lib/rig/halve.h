// Cuts a mesh with a plane.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// What lies behind the plane, with attributes interpolated at the cut, which is left open.
gr_mesh gr_mesh_behind(gr_arena *arena, const gr_mesh *mesh, gr_plane plane);
