// Bakes a scale into a collider, since the runtime scales only uniformly.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"

// Takes any collider but a heightfield, and positive factors. The density stays. A sphere, a capsule or a
// turned box that is stretched becomes a hull. GR_SHAPE_NONE if the scale leaves a mesh no triangle.
gr_collider gr_scale_collider(gr_arena *arena, const gr_collider *collider, gr_vec3 scale);
