// Seeded shapes, and slow, plain answers about them to hold the collision routines against.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"
#include "tests/support/random.h"

// About a metre across, and not quite at its origin. A mesh is a soup, and a heightfield is rough.
gr_shape random_shape(gr_arena *arena, gr_random *random, gr_shape_type type);
gr_transform random_transform(gr_random *random, float reach);

gr_shape box_shape(gr_vec3 half_extents);
gr_shape sphere_shape(float radius);

// Checks a shape and all that it points to, as the pack reader does piece by piece.
gr_status validate_whole_shape(const gr_shape *shape);

// A square of `cells` by `cells`, centred on the origin and facing up.
typedef struct grid_mesh {
    gr_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
} grid_mesh;

grid_mesh make_grid(gr_arena *arena, uint32_t cells, float cell_size, float (*height)(float x, float z));
gr_shape grid_shape(gr_arena *arena, grid_mesh grid);
gr_shape heightfield_shape(gr_arena *arena, uint32_t cells, float cell_size,
                           float (*height)(float x, float z));

// A surface's triangles, by the indices that hits give.
uint32_t surface_triangle_count(const gr_shape *surface);
void surface_triangle(const gr_shape *surface, uint32_t index, gr_vec3 *corners);

// The distance between the nearest pieces of two shapes; or, negated, the depth of the deepest.
// Found by trying every axis that two of their vertices, edges or faces could give.
double brute_separation(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b);

// The same for a point.
double brute_point_distance(const gr_shape *shape, gr_transform at, gr_vec3 point);
