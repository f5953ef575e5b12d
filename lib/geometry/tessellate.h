// Collision shapes as meshes.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Positions and normals of any shape but a compound, in the shape's own space.
gr_mesh gr_tessellate_shape(gr_arena *arena, const gr_shape *shape);
