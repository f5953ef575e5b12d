// Polygons to triangles.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"

// Writes count - 2 triangles that wind as the polygon does. `corners` are indices into `positions`, and so is
// the result. The polygon may be concave, may reach round a hole and touch itself, and need not be quite
// flat.
void gr_triangulate_polygon(gr_arena *arena, const gr_vec3 *positions, const uint32_t *corners,
                            uint32_t count, uint32_t *triangles);
