// The exact convex hull, to measure budgeted ones against.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"

// A closed, convex surface of triangles, counter-clockwise from outside, with any number of vertices.
typedef struct polytope {
    gr_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    double volume;
} polytope;

// The exact hull. Points that lie in a plane, on a line or in one place get a little thickness, so there
// is always a volume.
polytope exact_hull(gr_arena *arena, const gr_vec3 *points, size_t count);
