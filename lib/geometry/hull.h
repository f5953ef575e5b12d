// Convex hulls of points. The points must be finite, and there must be at least one.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"

enum { GR_MIN_HULL_BUDGET = 8, GR_DEFAULT_HULL_BUDGET = 64 };

// A hull of at most `budget` vertices (GR_MIN_HULL_BUDGET to GR_MAX_HULL_VERTICES) that holds all the points.
// Points that lie in a plane, on a line or in one place get a little thickness, so there is always a volume.
const gr_hull *gr_make_hull(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t budget);
