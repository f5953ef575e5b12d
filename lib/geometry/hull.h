// Convex hulls of points. The points must be finite, and there must be at least one.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"

enum { GR_MIN_HULL_BUDGET = 8, GR_DEFAULT_HULL_BUDGET = 64 };

// A closed, convex surface of triangles, counter-clockwise from outside, with any number of vertices.
typedef struct gr_polytope {
    gr_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    double volume;
} gr_polytope;

// The exact hull. Points that lie in a plane, on a line or in one place get a little thickness, so there
// is always a volume.
gr_polytope gr_exact_hull(gr_arena *arena, const gr_vec3 *points, size_t count);

// A hull of at most `budget` vertices (GR_MIN_HULL_BUDGET to GR_MAX_HULL_VERTICES) that holds all the points.
const gr_hull *gr_make_hull(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t budget);
