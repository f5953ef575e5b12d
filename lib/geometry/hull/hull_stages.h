// The steps by which hull.c gets from many points to a small hull.
#pragma once

#include "base/arena.h"
#include "geometry/hull/point_frame.h"
#include "geometry/hull/polyhedron.h"

// sieve.c

typedef struct gr_sieved_points {
    const gr_vec3 *points; // among them, every vertex of the hull
    size_t count;
    size_t telling; // the hull of this many of the first is nearly the same
} gr_sieved_points;

// The frame must have a volume, and need only roughly follow the points.
gr_sieved_points gr_sieve_points(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points,
                                 size_t count);

// rough_hull.c

// The hull of at most `most` of the points, those that stand out farthest and by more than `slack`. They must
// have a volume and lie near the origin. False if rounding left it in doubt, which only qhull can settle.
// With slack it starts from a sample of the points, so the first four should have a volume by themselves.
bool gr_wrap_roughly(gr_arena *arena, const gr_dvec3 *points, uint32_t count, uint32_t most, double slack,
                     gr_polyhedron *shape);

// The hull of all the points, by that or else by qhull.
gr_polyhedron gr_wrap_unmerged(gr_arena *arena, const gr_dvec3 *points, uint32_t count);

// collapse.c

// A polyhedron of at most `budget` vertices around `shape`, which lies in the cube from -1 to 1.
// If it runs out of edges that can collapse, it has more.
gr_polyhedron gr_collapse_outward(gr_arena *arena, gr_polyhedron shape, uint32_t budget);
