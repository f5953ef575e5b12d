// Simplifying a convex polyhedron outward.
#pragma once

#include "geometry/polyhedron.h"

// A polyhedron of at most `budget` vertices around `shape`, which lies in the cube from -1 to 1.
// If it runs out of edges that can collapse, it has more.
gr_polyhedron gr_collapse_outward(gr_arena *arena, gr_polyhedron shape, uint32_t budget);
