// Hulls of triangles for the steps on the way to a finished hull. Those make dozens of small ones, and qhull
// takes several times as long over each, for merged faces that they do not need.
#pragma once

#include "geometry/polyhedron.h"

// The hull of at most `most` of the points, those that stand out farthest. They must have a volume and lie
// within a few units of the origin. False if rounding left it in doubt, which only qhull can settle.
bool gr_wrap_roughly(gr_arena *arena, const gr_dvec3 *points, uint32_t count, uint32_t most,
                     gr_polyhedron *shape);

// The hull of all the points, by that or else by qhull.
gr_polyhedron gr_wrap_unmerged(gr_arena *arena, const gr_dvec3 *points, uint32_t count);
